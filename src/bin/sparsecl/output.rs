//! What the subcommands print.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use sparsecl::__private::write_file;
use sparsecl::io::Vertices;
use sparsecl::{ClVector, Element};

use crate::console::is_standard;
use crate::{Console, Result};

/// A vector whose entries can be printed.
pub trait Pairs<T> {
    /// Gives `visit` the entries in order, in any number of batches.
    fn visit(&self, visit: impl FnMut(Vec<(usize, T)>) -> Result) -> Result;
}

impl<T: Element> Pairs<T> for ClVector<T> {
    fn visit(&self, mut visit: impl FnMut(Vec<(usize, T)>) -> Result) -> Result {
        visit(self.to_pairs()?)
    }
}

/// Prints `vertex<TAB>value` for each entry. Floats get the fewest digits that read back exactly.
pub fn vertex_values<T: Display>(
    out: &mut impl Write,
    vertices: &Vertices,
    values: &impl Pairs<T>,
) -> Result {
    values.visit(|pairs| {
        for (index, value) in pairs {
            writeln!(out, "{}\t{value}", name(vertices, index)?)?;
        }
        Ok(())
    })
}

/// Prints `vertex<TAB>vertex` for each entry, whose value is an index.
pub fn vertex_pairs(
    out: &mut impl Write,
    vertices: &Vertices,
    indices: &impl Pairs<u32>,
) -> Result {
    named_pairs(out, [vertices; 2], indices)
}

/// The same, where the entries and their values have names of their own.
pub fn named_pairs(
    out: &mut impl Write,
    [own, other]: [&Vertices; 2],
    indices: &impl Pairs<u32>,
) -> Result {
    indices.visit(|pairs| {
        for (index, value) in pairs {
            let (own, other) = (name(own, index)?, name(other, value as usize)?);
            writeln!(out, "{own}\t{other}")?;
        }
        Ok(())
    })
}

/// Prints `source<TAB>vertex<TAB>value` for each entry.
#[cfg(feature = "mpi")]
pub fn source_values<T: Display>(
    out: &mut impl Write,
    vertices: &Vertices,
    source: usize,
    values: &impl Pairs<T>,
) -> Result {
    values.visit(|pairs| {
        pair_values(
            out,
            vertices,
            pairs.into_iter().map(|(to, value)| (source, to, value)).collect(),
        )
    })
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
    Ok(vertices.name(index).ok_or("the result has too many vertices")?)
}

/// Replaces a file once the new one is complete, or prints it if there is no `path` or it is `-`.
pub fn file(
    console: &mut Console,
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result {
    match path.filter(|path| !is_standard(path) && !console.is_quiet) {
        Some(path) => Ok(write_file(path, fill)?),
        None => Ok(fill(console).and_then(|()| console.flush())?),
    }
}
