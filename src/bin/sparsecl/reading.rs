//! The options for what a file cannot say itself.

use std::path::Path;

use sparsecl::io::{FileContents, GraphReader, Merge};

use crate::console::name_of;
#[cfg(feature = "mpi")]
use crate::distributed::Spread;
use crate::{Console, Result};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Let each edge run both ways
    #[arg(short, long)]
    pub undirected: bool,

    /// Take sources and targets as separate sets: the rows and columns of a rectangular matrix
    #[arg(long, conflicts_with = "undirected")]
    pub bipartite: bool,

    /// The edge list's columns to read, by title or by number from 1
    #[arg(long, value_name = "SOURCE,TARGET[,WEIGHT]")]
    columns: Option<String>,

    /// What a repeated edge means [default: the lightest for paths and forests, else the sum]
    #[arg(long, value_name = "RULE")]
    merge: Option<Rule>,

    /// Pass over this many lines at the start
    #[arg(long, value_name = "N")]
    skip: Option<usize>,

    /// The character between fields, `tab` or `space` [default: as the file shows]
    #[arg(long, value_name = "C", value_parser = delimiter)]
    delimiter: Option<char>,

    /// The decimal mark, `.` or `,`, for weights such as 1,234 [default: as the file shows]
    #[arg(long, value_name = "C")]
    decimal: Option<char>,

    /// The file's encoding, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,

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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rule {
    Sum,
    Min,
    Max,
    First,
    Last,
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().or(Err("give one character, `tab` or `space`")),
    }
}

impl Reading {
    /// A reader of graphs.
    pub fn reader(&self) -> GraphReader {
        let mut reader = GraphReader::new()
            .undirected(self.undirected)
            .bipartite(self.bipartite)
            .skip(self.skip.unwrap_or(0))
            .text_names(self.text_names);
        if let Some(columns) = &self.columns {
            reader = reader.columns(columns.split(','));
        }
        if let Some(rule) = self.merge {
            reader = reader.merge(match rule {
                Rule::Sum => Merge::Sum,
                Rule::Min => Merge::Min,
                Rule::Max => Merge::Max,
                Rule::First => Merge::First,
                Rule::Last => Merge::Last,
            });
        }
        if let Some(delimiter) = self.delimiter {
            reader = reader.delimiter(delimiter);
        }
        if let Some(mark) = self.decimal {
            reader = reader.decimal(mark);
        }
        if let Some(label) = &self.encoding {
            reader = reader.encoding(label);
        }
        if self.header || self.no_header {
            reader = reader.header(self.header);
        }
        reader
    }

    /// Whether part of a file may be passed over.
    pub fn drops_text(&self) -> bool {
        self.skip.is_some() || self.columns.is_some()
    }

    pub fn merges(&self) -> bool {
        self.merge.is_some()
    }

    /// A reader of matrices, which have any shape and add up their repeats.
    pub fn matrix_reader(&self) -> GraphReader {
        self.reader().rectangular(true).default_merge(Merge::Sum)
    }

    /// A matrix, in the type that holds its values.
    pub fn matrix(&self, console: &mut Console, file: &Path) -> Result<FileContents> {
        self.contents(console, file, &self.matrix_reader())
    }

    pub fn contents(
        &self,
        console: &mut Console,
        file: &Path,
        reader: &GraphReader,
    ) -> Result<FileContents> {
        let contents = read_on_host(console, file, reader, false)?;
        self.note_unread(console, file, &contents.unread_columns);
        Ok(contents)
    }

    /// Names the columns that were passed over unasked, since one may be meant as the weight.
    pub fn note_unread(&self, console: &Console, file: &Path, columns: &[String]) {
        if !columns.is_empty() && self.columns.is_none() {
            let file = name_of(file);
            console.note(format_args!(
                "{file}: columns not read: {columns:?}; `--columns` chooses others"
            ));
        }
    }
}

/// A file in whatever type holds its values, or only where its entries are. Each of several
/// processes gets a share.
pub fn read_on_host(
    console: &mut Console,
    file: &Path,
    reader: &GraphReader,
    as_pattern: bool,
) -> Result<FileContents> {
    let contents = match (console.is_distributed(), as_pattern) {
        #[cfg(feature = "mpi")]
        (true, true) => reader.read_pattern_distributed(&Spread::readers(console, file)?, file)?,
        #[cfg(feature = "mpi")]
        (true, false) => reader.read_any_distributed(&Spread::readers(console, file)?, file)?,
        (_, true) => reader.read_pattern(console.open(file)?)?,
        (_, false) => reader.read_any(console.open(file)?)?,
    };
    note_assumptions(console, file, &contents.assumptions);
    Ok(contents)
}

pub fn note_assumptions(console: &Console, file: &Path, assumptions: &[String]) {
    for assumption in assumptions {
        console.note(format_args!("{}: {assumption}", name_of(file)));
    }
}
