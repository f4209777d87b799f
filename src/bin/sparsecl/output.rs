//! What the subcommands print.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use sparsecl::__private::write_file;
use sparsecl::io::{MatrixMarketWriter, Vertices};
use sparsecl::{ClMatrix, ClVector, Element};

use crate::console::is_standard;
use crate::export::FileFormat;
use crate::{Console, Result};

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

/// Prints `vertex<TAB>vertex<TAB>value` for each triplet.
pub fn pair_values<T: Display>(
    out: &mut impl Write,
    vertices: &Vertices,
    triplets: Vec<(usize, usize, T)>,
) -> Result {
    for (first, second, value) in triplets {
        let (first, second) = (name(vertices, first)?, name(vertices, second)?);
        writeln!(out, "{first}\t{second}\t{value}")?;
    }
    Ok(())
}

fn name(vertices: &Vertices, index: usize) -> Result<impl Display> {
    Ok(vertices
        .name(index)
        .ok_or("the result has too many vertices")?)
}

/// Refuses to put Matrix Market text under a name that promises an edge list.
pub fn check_matrix_name(path: Option<&Path>) -> Result {
    match path.filter(|path| FileFormat::of(path).is_some_and(|format| format != FileFormat::Mtx)) {
        Some(path) => Err(format!(
            "the result is Matrix Market, but {} names an edge list; end the name in .mtx, or \
             pipe the result into `sparsecl convert - -o FILE`",
            path.display()
        )
        .into()),
        None => Ok(()),
    }
}

/// Writes a Matrix Market file, as [`file`] does.
pub fn matrix(console: &mut Console, path: Option<&Path>, matrix: &ClMatrix<f64>) -> Result {
    let writer = MatrixMarketWriter::new(matrix)?;
    file(console, path, |out| writer.write_to(out))
}

/// Replaces a file once the new one is complete, or prints it if there is no `path` or it is `-`.
pub fn file(
    console: &mut Console,
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result {
    match path.filter(|path| !is_standard(path)) {
        Some(path) => Ok(write_file(path, fill)?),
        None => Ok(fill(console).and_then(|()| console.flush())?),
    }
}
