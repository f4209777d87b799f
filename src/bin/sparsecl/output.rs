//! What the subcommands print.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use sparsecl::io::{MatrixMarketWriter, Vertices};
use sparsecl::{ClMatrix, ClVector, Element};

use crate::Result;

/// Prints `vertex<TAB>value` for each entry. Floats get the fewest digits that read back exactly.
pub fn vertex_values<T: Element + Display>(
    out: &mut impl Write,
    vertices: &Vertices,
    values: &ClVector<T>,
) -> Result {
    for (index, value) in values.to_pairs()? {
        writeln!(out, "{}\t{value}", name(vertices, index)?)?;
    }
    Ok(())
}

/// Prints `vertex<TAB>vertex` for each entry, whose value is an index.
pub fn vertex_pairs(out: &mut impl Write, vertices: &Vertices, indices: &ClVector<u32>) -> Result {
    for (index, other) in indices.to_pairs()? {
        let (own, other) = (name(vertices, index)?, name(vertices, other as usize)?);
        writeln!(out, "{own}\t{other}")?;
    }
    Ok(())
}

fn name(vertices: &Vertices, index: usize) -> Result<impl Display> {
    Ok(vertices
        .name(index)
        .ok_or("the result has too many vertices")?)
}

/// Writes a Matrix Market file, or prints one if there is no `file` or it is `-`.
pub fn matrix(out: &mut impl Write, file: Option<&Path>, matrix: &ClMatrix<f64>) -> Result {
    let writer = MatrixMarketWriter::new(matrix)?;
    match file.filter(|file| file.as_os_str() != "-") {
        Some(file) => Ok(writer.write(file)?),
        None => Ok(writer.write_to(out)?),
    }
}

/// Prints a line on standard error. Unlike `eprintln!`, it survives a closed one.
pub fn tell(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}
