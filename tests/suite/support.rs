//! The contexts that tests share. With no OpenCL device, they fail.

use std::sync::{LazyLock, OnceLock};

use sparsecl::{Context, ContextBuilder, Schedule};

/// A small, strict device, on which a few dozen entries already span several work-groups.
///
/// `SPARSECL_TEST_WORK_ITEMS` and `SPARSECL_TEST_LOCAL_BYTES` give it other sizes.
pub fn builder(schedule: Schedule) -> ContextBuilder {
    let size = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    // For a binary to store, PoCL compiles all of a program's kernels. Without, it compiles only
    // those that run, and keeps them in a cache of its own.
    let builder = (Context::builder().schedule(schedule).no_cache_dir())
        .work_group_size(size("SPARSECL_TEST_WORK_ITEMS", 16))
        .local_memory(size("SPARSECL_TEST_LOCAL_BYTES", 16 << 10) as u64)
        .allow_shared_memory(false)
        .grain(16)
        .compiler_options("-Werror");
    if std::env::var_os("SPARSECL_EXPECT_DEVICE").is_some() {
        return crate::simulator::watched(builder);
    }
    // PoCL takes long to optimise kernels with barriers, which no user would run on it.
    if schedule == Schedule::Gpu && *IS_POCL {
        return builder.compiler_options("-cl-opt-disable");
    }
    builder
}

static IS_POCL: LazyLock<bool> =
    LazyLock::new(|| open(Context::builder()).device().platform == "Portable Computing Language");

pub fn open(builder: ContextBuilder) -> Context {
    let ctx = builder.build().unwrap_or_else(|error| panic!("{error}"));
    if let Ok(expected) = std::env::var("SPARSECL_EXPECT_DEVICE") {
        assert!(ctx.device().name.contains(&expected), "{ctx:?}");
    }
    ctx
}

/// One context for each schedule: cpu, then gpu.
pub fn contexts() -> [Context; 2] {
    static SHARED: OnceLock<[Context; 2]> = OnceLock::new();
    let schedules = [Schedule::Cpu, Schedule::Gpu];
    let shared = SHARED.get_or_init(|| schedules.map(|schedule| open(builder(schedule))));
    shared.clone()
}

/// A context of the test's own, for counting builds, launches or memory.
pub fn fresh_context() -> Context {
    contexts(); // While one context lives, PoCL keeps its compiler loaded.
    open(builder(Schedule::Cpu))
}

/// The same for each schedule: cpu, then gpu.
pub fn fresh_contexts() -> [Context; 2] {
    [fresh_context(), open(builder(Schedule::Gpu))]
}

/// Asserts that a result is an error that matches a pattern, and has the message if one is given.
macro_rules! assert_error {
    ($result:expr, $kind:pat $(, $message:expr)?) => {{
        let error = $result.unwrap_err();
        assert!(matches!(error, $kind), "{error:?}");
        $(assert_eq!(error.to_string(), $message);)?
    }};
}
pub(crate) use assert_error;
