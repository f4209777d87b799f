//! What a written file calls its rows and columns.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use sparsecl::io::{Triplets, Vertices};

/// The names of the rows, or of the columns.
pub enum Names<'a> {
    /// Numbers that start at this one.
    Counted(usize),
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
            Self::Counted(first) => (first + index).fmt(f),
            Self::Of(vertices) => Display::fmt(&name(vertices, index)?, f),
            Self::Pairs {
                left,
                right,
                right_length,
            } => {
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

    /// Whether any name passes `test`, which is not to pass numbers that count from 1.
    pub fn any(&self, test: impl Fn(&str) -> bool) -> bool {
        match *self {
            Self::Of(vertices) if !vertices.count_from_one() => {
                (0..vertices.len()).any(|index| test(&self.get(index).to_string()))
            }
            Self::Pairs { .. } => test("(,)"),
            _ => false,
        }
    }
}

/// The comments that give the names in a Matrix Market file, unless its own numbers do.
pub fn listing<T>(
    [rows, columns]: &[Names; 2],
    matrix: &Triplets<T>,
    is_bipartite: bool,
) -> Vec<String> {
    let list = |kind: &str, names: &Names, sides: &[usize]| -> Vec<String> {
        let indices: BTreeSet<_> = match names {
            _ if !names.any(|_| true) => return Vec::new(),
            Names::Of(vertices) => (0..vertices.len()).collect(),
            _ => (matrix.entries.iter())
                .flat_map(|e| sides.iter().map(|&side| [e.0, e.1][side]))
                .collect(),
        };
        indices
            .into_iter()
            .map(|index| format!("{kind} {} {}", index + 1, names.get(index)))
            .collect()
    };
    match is_bipartite {
        true => [list("row", rows, &[0]), list("column", columns, &[1])].concat(),
        false => list("vertex", rows, &[0, 1]),
    }
}
