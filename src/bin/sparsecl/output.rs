//! What the subcommands print.

use std::fmt::Display;
use std::io::{self, Write};

use sparsecl::io::Vertices;
use sparsecl::{ClVector, Element};

use crate::Result;

/// Prints `vertex<TAB>value` for each entry. Floats get the fewest digits that read back exactly.
pub fn vertex_values<T: Element + Display>(
    out: &mut impl Write,
    vertices: &Vertices,
    values: &ClVector<T>,
) -> Result {
    for (index, value) in values.to_pairs()? {
        let name = vertices
            .name(index)
            .ok_or("the result has too many vertices")?;
        writeln!(out, "{name}\t{value}")?;
    }
    Ok(())
}

/// Prints a line on standard error. Unlike `eprintln!`, it survives a closed one.
pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}
