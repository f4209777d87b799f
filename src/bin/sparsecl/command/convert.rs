//! `sparsecl convert`

use std::collections::HashSet;

use sparsecl::__private::Batches;
use sparsecl::io::Triplets;

use crate::export::{Export, Extras, FileFormat};
use crate::input::{AnyInput, Input};
use crate::names::{Names, listing, numbered_from};
use crate::reading::read_on_host;
use crate::value::{FileValue, with_triplets};
use crate::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  sparsecl convert friends.csv --merge sum -o friends.mtx
  sparsecl convert roads.mtx.gz -o roads.csv.gz --pattern
  sparsecl convert roads.mtx.gz -o roads.npz
  cat links.txt.gz | sparsecl convert - --undirected --to tsv";

/// Convert between Matrix Market files, SciPy's .npz files and edge lists
///
/// Values keep their type and every digit. A Matrix Market file lists the names of an edge list's
/// vertices in its comments, and an .npz file in an array. Edge lists keep repeats, and the others
/// need --merge for weighted ones.
/// Whatever else the new file cannot hold gets a note, or is an error.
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
        let mut format = self.export.format(FileFormat::Mtx)?;
        let AnyInput { input: Input { file: path, reading }, pattern } = self.input;
        let is_matrix = matches!(format, FileFormat::Mtx | FileFormat::Npz);
        let reader = reading.reader().rectangular(true).keep_repeats(!is_matrix);
        let file = read_on_host(console, &path, &reader, pattern)?;
        let (names, is_bipartite) = (Names::of(&file.vertices), file.vertices.is_bipartite());
        let numbered_from = numbered_from(&file);
        let (mut comments, mut notes) = (file.comments, Vec::new());
        if file.repeats > 0 {
            notes.push(format!("repeats merged: {}", file.repeats));
        }
        if !file.unread_columns.is_empty() {
            notes.push(format!("columns left out: {:?}", file.unread_columns));
        }
        if !matches!(format, FileFormat::Mtx | FileFormat::Txt) && !comments.is_empty() {
            notes
                .push("the comments and titles are left out; .txt and .mtx files keep them".into());
        } else if comments.iter().any(|comment| comment.contains('\u{fffd}')) {
            notes.push("a comment is not UTF-8, and has lost characters; give --encoding".into());
        }
        with_triplets!(file.triplets, |triplets| {
            let mut triplets = triplets;
            if format == FileFormat::Mtx {
                let listed = match numbered_from {
                    Some(_) => Vec::new(),
                    None => {
                        let (count, entries) = (triplets.entries.len() as u64, &triplets.entries);
                        listing(
                            &names,
                            Batches { count, pass: &|visit| visit(entries) },
                            is_bipartite,
                        )?
                    }
                };
                let now =
                    format!("the vertices are now 1 to {}", triplets.shape.0.max(triplets.shape.1));
                if numbered_from == Some(0) {
                    notes.push(format!("{now}; they counted from 0"));
                } else if !listed.is_empty() {
                    notes.push(format!("{now}; the file's comments give their names"));
                }
                comments.extend(listed);
                if file.is_array && !pattern {
                    format = FileFormat::Array;
                }
            }
            if file.is_array && format != FileFormat::Array {
                triplets.entries.retain(|entry| entry.2.parts() != (0.0, 0.0));
            }
            if is_bipartite && !is_matrix {
                notes.push(
                    "an edge list does not say that it is bipartite; read it with --bipartite"
                        .into(),
                );
            } else if !is_matrix {
                notes.extend(lost_shape(&triplets));
            }
            if self.export.replaces(&path) {
                if pattern {
                    notes.push("--pattern drops any values".into());
                }
                if reading.drops_text() {
                    notes.push("--skip and --columns drop what is not read".into());
                }
                if !notes.is_empty() {
                    let losses = notes.join("\n  ");
                    let advice = "write another file, since the input would be lost";
                    return Err(format!("{advice} to these changes:\n  {losses}").into());
                }
            }
            let extras = Extras { comments, is_bipartite, dtype: file.dtype.filter(|_| !pattern) };
            (self.export).write(console, format, (triplets, &names), extras)
        })?;
        notes.iter().for_each(|note| console.note(note));
        Ok(())
    }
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
