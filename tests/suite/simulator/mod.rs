//! What only `scripts/oclgrind` runs: planted faults, the check that no kernel is left out, and
//! tests whose point is that the simulator finds nothing in them.

mod coverage;
mod kernels;
mod planted;
mod records;

use sparsecl::ContextBuilder;

/// Settings for a memory checker, which must see each buffer's true end.
pub fn watched(builder: ContextBuilder) -> ContextBuilder {
    let Some(folder) = records::folder() else {
        return builder.pool_limit(0);
    };
    records::keep_in(&folder);
    // Each test has a process of its own.
    builder.pool_limit(0).cache_dir(folder.join("cache"))
}
