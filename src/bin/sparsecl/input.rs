//! The arguments of every subcommand that reads a graph or a matrix.

use std::path::{Path, PathBuf};

use sparsecl::io::{FileContents, Graph, GraphReader, Vertices};
use sparsecl::op;

use crate::console::name_of;
use crate::numbers::Weighted;
use crate::operand::Operand;
use crate::{Console, Result};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// A Matrix Market file or an edge list (text or CSV), plain or gzipped; `-` is standard input
    file: PathBuf,

    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Let each edge run both ways
    #[arg(short, long)]
    undirected: bool,

    /// Take the edge list's first row as a header, where the file leaves that in doubt
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// Take the edge list's first row as an edge
    #[arg(long)]
    no_header: bool,

    /// Read the edge list's vertices as text, even those that look like numbers
    #[arg(long)]
    text_names: bool,
}

impl Reading {
    pub fn reader(&self) -> GraphReader {
        let reader = GraphReader::new()
            .undirected(self.undirected)
            .text_names(self.text_names);
        match self.header || self.no_header {
            true => reader.header(self.header),
            false => reader,
        }
    }

    /// A matrix of any shape, in the type that holds its values.
    pub fn contents(&self, console: &mut Console, file: &Path) -> Result<FileContents> {
        let contents = self
            .reader()
            .rectangular(true)
            .read_any(console.open(file)?)?;
        note_guesses(console, file, &contents);
        Ok(contents)
    }

    /// The same in `f64`.
    pub fn operand(&self, console: &mut Console, file: &Path, may_round: bool) -> Result<Operand> {
        let contents = self.contents(console, file)?;
        Operand::upload(&console.context()?, contents, may_round)
    }
}

pub fn note_assumptions(console: &Console, file: &Path, assumptions: &[String]) {
    for assumption in assumptions {
        console.note(format_args!("{}: {assumption}", name_of(file)));
    }
}

/// Also names the columns that were passed over, since one may have been meant as the weight.
pub fn note_guesses(console: &Console, file: &Path, contents: &FileContents) {
    note_assumptions(console, file, &contents.assumptions);
    if !contents.unread_columns.is_empty() {
        let (file, columns) = (name_of(file), &contents.unread_columns);
        console.note(format_args!(
            "{file}: columns not read: {columns:?}; a column called `weight` gives the weights"
        ));
    }
}

impl Input {
    /// The graph, for an algorithm that asks only where the edges are.
    pub fn read_unweighted(&self, console: &mut Console) -> Result<Graph<bool>> {
        let (ctx, input) = (console.context()?, console.open(&self.file)?);
        let graph = (self.reading.reader()).read_with(&ctx, input, &op!(|a, b| a || b))?;
        note_assumptions(console, &self.file, &graph.assumptions);
        Ok(graph)
    }

    /// The graph, with its weights as exact as the device allows.
    pub fn read_weighted(&self, console: &mut Console) -> Result<(Weighted, Vertices)> {
        let file = self.reading.reader().read_any(console.open(&self.file)?)?;
        note_guesses(console, &self.file, &file);
        if file.repeats > 0 && !file.is_edge_list {
            console.note("the weights of a repeated Matrix Market entry are summed");
        }
        Ok((Weighted::upload(console, file.triplets)?, file.vertices))
    }

    /// A matrix of any shape, with the names of its rows and columns.
    pub fn read_matrix(&self, console: &mut Console) -> Result<FileContents> {
        self.reading.contents(console, &self.file)
    }

    /// The index of each vertex in `names`.
    pub fn find_all(&self, vertices: &Vertices, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.find(vertices, name)).collect()
    }

    /// The index of the vertex called `name`.
    pub fn find(&self, vertices: &Vertices, name: &str) -> Result<usize> {
        vertices.index_of(name).ok_or_else(|| {
            let last = vertices.name(vertices.len().saturating_sub(1));
            let known = match vertices.name(0).zip(last) {
                Some((first, last)) => format!("its first is `{first}` and its last `{last}`"),
                None => "it has none at all".into(),
            };
            format!("{} has no vertex `{name}`; {known}", name_of(&self.file)).into()
        })
    }
}

/// A file that is read on the host, in whatever type holds its values.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct AnyInput {
    #[command(flatten)]
    input: Input,

    /// Read only where the entries are, and ignore their values
    #[arg(long)]
    pub pattern: bool,
}

impl AnyInput {
    pub fn file(&self) -> &Path {
        &self.input.file
    }

    pub fn read(&self, console: &mut Console) -> Result<FileContents> {
        let reader = self.input.reading.reader().rectangular(true);
        let input = console.open(&self.input.file)?;
        Ok(match self.pattern {
            true => reader.read_pattern(input),
            false => reader.read_any(input),
        }?)
    }
}
