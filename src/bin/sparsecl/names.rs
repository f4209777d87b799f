//! What a written file calls its rows and columns.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::io;

use sparsecl::__private::{Batches, starts_as_formula};
use sparsecl::io::{FileContents, Vertices};

/// The names of the rows, or of the columns.
pub enum Names<'a> {
    /// Numbers that start at this one.
    Counted(u64),
    Of(&'a Vertices),
    /// A Kronecker product's, such as `(ann, x)`. The right factor has `right_length` of them.
    Pairs {
        left: &'a Vertices,
        right: &'a Vertices,
        right_length: usize,
    },
}

impl<'a> Names<'a> {
    /// Those of a file's rows and of its columns.
    pub fn of(vertices: &'a Vertices) -> [Self; 2] {
        [Self::Of(vertices), Self::Of(vertices.columns())]
    }

    pub fn get(&self, index: usize) -> impl Display {
        let name = |vertices: &Vertices, index| vertices.name(index).ok_or(fmt::Error);
        fmt::from_fn(move |f| match *self {
            Self::Counted(first) => (first + index as u64).fmt(f),
            Self::Of(vertices) => Display::fmt(&name(vertices, index)?, f),
            Self::Pairs { left, right, right_length } => {
                let (left, right) = (
                    name(left, index / right_length)?.to_string(),
                    name(right, index % right_length)?,
                );
                // The quotes keep two pairs from having one name.
                match left.contains(", ") || left.starts_with('"') {
                    true => write!(f, "({left:?}, {right})"),
                    false => write!(f, "({left}, {right})"),
                }
            }
        })
    }

    /// The first, if they only count up from 0 or 1.
    pub fn counts_from(&self) -> Option<u64> {
        match *self {
            Self::Counted(first) => Some(first),
            Self::Of(vertices) => vertices.counts_from(),
            Self::Pairs { .. } => None,
        }
    }

    /// Whether any name is not a number.
    pub fn has_text(&self) -> bool {
        matches!(self, Self::Pairs { .. }) || self.listed().any(|name| !is_number(&name))
    }

    /// Whether a spreadsheet would evaluate any name.
    pub fn has_formula(&self) -> bool {
        (self.listed()).any(|name| is_formula(&name) && !name.starts_with('\''))
    }

    /// The names that come straight from a file, unless they only count.
    fn listed(&self) -> impl Iterator<Item = String> {
        let count = match self {
            Self::Of(vertices) if vertices.counts_from().is_none() => vertices.len(),
            _ => 0,
        };
        (0..count).map(|index| self.get(index).to_string())
    }
}

/// The number of a file's first row and column, if it is a matrix that gives them no other names.
pub fn numbered_from(file: &FileContents) -> Option<u64> {
    let first = file.vertices.counts_from().filter(|_| !file.is_edge_list);
    first.filter(|_| first == file.vertices.columns().counts_from())
}

fn is_number(name: &str) -> bool {
    name.parse().is_ok_and(|number: i128| number.to_string() == name)
}

/// Whether a name is a spreadsheet's formula, or looks like an escaped one.
pub fn is_formula(name: &str) -> bool {
    starts_as_formula(name.as_bytes()) && !is_number(name)
}

/// The comments that give the names in a Matrix Market file, unless its own numbers do.
pub fn listing<T>(
    [rows, columns]: &[Names; 2],
    entries: Batches<T>,
    is_bipartite: bool,
) -> io::Result<Vec<String>> {
    let list = |kind: &str, names: &Names, sides: &[usize]| -> io::Result<Vec<String>> {
        let mut indices = BTreeSet::new();
        match names {
            Names::Counted(_) => {}
            Names::Of(vertices) if vertices.count_from_one() => {}
            Names::Of(vertices) if !is_bipartite || vertices.counts_from().is_none() => {
                indices = (0..vertices.len()).collect();
            }
            // Pairs, and a side that only counts, may far outnumber the entries.
            _ => (entries.pass)(&mut |batch| {
                indices
                    .extend(batch.iter().flat_map(|e| sides.iter().map(|&side| [e.0, e.1][side])));
                Ok(())
            })?,
        }
        let line = |index| format!("{kind} {} {}", index + 1, names.get(index));
        Ok(indices.into_iter().map(line).collect())
    };
    match is_bipartite {
        true => Ok([list("row", rows, &[0])?, list("column", columns, &[1])?].concat()),
        false => list("vertex", rows, &[0, 1]),
    }
}
