//! `sparsecl convert`

use std::collections::HashSet;

use sparsecl::io::{Triplets, Vertices};

use crate::export::{Export, FileFormat};
use crate::input::{AnyInput, note_assumptions};
use crate::value::{FileValue, with_triplets};
use crate::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  sparsecl convert friends.csv -o friends.mtx
  sparsecl convert roads.mtx.gz -o roads.csv.gz --pattern
  cat links.txt.gz | sparsecl convert - --undirected --to tsv";

/// Convert between Matrix Market files and edge lists
///
/// Values keep their type and every digit. A Matrix Market file lists the names of an edge list's
/// vertices in its comments. Whatever the new file cannot hold gets a note, or is an error.
/// Standard output gets Matrix Market unless --to is given. No OpenCL device is needed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[command(flatten)]
    input: AnyInput,

    #[command(flatten)]
    export: Export,
}

impl Convert {
    pub fn run(self, console: &mut Console) -> Result {
        let format = self.export.format(FileFormat::Mtx)?;
        let file = self.input.read(console)?;
        note_assumptions(console, self.input.file(), &file.assumptions);
        let (vertices, mut comments, mut notes) = (&file.vertices, file.comments, Vec::new());
        if file.repeats > 0 {
            let rule = match file.is_edge_list {
                true => "a repeated edge has its least weight",
                false => "values at one position are summed, and a mirrored pair has the lesser",
            };
            notes.push(format!("repeats merged: {}; {rule}", file.repeats));
        }
        if !file.unread_columns.is_empty() {
            notes.push(format!("columns left out: {:?}", file.unread_columns));
        }
        if matches!(format, FileFormat::Csv | FileFormat::Tsv) && !comments.is_empty() {
            notes.push("the comments are left out; .txt and .mtx files keep them".into());
        }
        if format == FileFormat::Mtx && file.is_edge_list && !counts_from_one(vertices) {
            let count = vertices.len();
            notes.push(format!(
                "the vertices are now 1 to {count}; the file's comments give their names"
            ));
            comments
                .extend(names(vertices).map(|(number, name)| format!("vertex {number} {name}")));
        }
        with_triplets!(file.triplets, |triplets| {
            if format != FileFormat::Mtx && !file.is_edge_list {
                notes.extend(lost_shape(&triplets));
            }
            if self.export.replaces(self.input.file()) {
                notes.extend(
                    self.input
                        .pattern
                        .then(|| "--pattern drops any values".into()),
                );
                if !notes.is_empty() {
                    let losses = notes.join("\n  ");
                    let advice = "write another file, since the input would be lost";
                    return Err(format!("{advice} to these changes:\n  {losses}").into());
                }
            }
            (self.export).write(console, format, (triplets, Some(vertices)), &comments)
        })?;
        notes.iter().for_each(|note| console.note(note));
        Ok(())
    }
}

/// Each vertex's number in a Matrix Market file, and its name.
fn names(vertices: &Vertices) -> impl Iterator<Item = (usize, String)> {
    (0..).map_while(|index| Some((index + 1, vertices.name(index)?.to_string())))
}

fn counts_from_one(vertices: &Vertices) -> bool {
    names(vertices).all(|(number, name)| number.to_string() == name)
}

/// An edge list stands for a square matrix over the vertices that occur in it.
fn lost_shape<T: FileValue>(triplets: &Triplets<T>) -> Option<String> {
    let (rows, columns) = triplets.shape;
    let used: HashSet<_> = triplets.entries.iter().flat_map(|e| [e.0, e.1]).collect();
    let used = used.len();
    ((rows, columns) != (used, used)).then(|| {
        format!(
            "the shape {rows}×{columns} is lost: an edge list has only the {used} vertices in use"
        )
    })
}
