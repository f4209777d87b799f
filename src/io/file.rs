//! Telling which kind a file is, and what every kind gives.

use std::path::Path;

use npyz::TypeChar;

use super::element::Parse;
use super::file_name::ending;
use super::input::Content;
use super::matrix_market::{self, Banner, Field, Header, Symmetry};
use super::npz::{Dtype, Npz};
use super::options::Hints;
use super::share::Share;
use super::text::{Fault, Line, Text, words};
use super::{GraphReader, Triplets, Vertices, dimacs, edge_list, metis};
use crate::storage::widen_shape;

/// A file of a known kind, whose shape suits its reader.
pub enum Source<'a> {
    Text(Opened, Box<Text<'a>>),
    Npz(Box<Npz<'a>>),
}

impl<'a> Source<'a> {
    pub fn new(reader: &GraphReader, content: Content<'a>, name: &Path) -> Result<Self, Fault> {
        match content {
            Content::Text(mut text) => Ok(Self::Text(Opened::new(reader, &mut text, name)?, text)),
            Content::Npz(_) if reader.hints.columns.is_some() => {
                let reason = "an .npz file has no columns to choose; leave out `--columns`";
                Err(Fault::Values(reason.into()))
            }
            Content::Npz(npz) => {
                reader.check_shape(widen_shape(npz.shape)).map_err(Fault::Values)?;
                Ok(Self::Npz(npz))
            }
        }
    }

    /// What kind of numbers the file says that it has.
    pub fn field(&self) -> Option<Field> {
        match self {
            Self::Text(Opened::MatrixMarket(header), _) => Some(header.banner.field),
            Self::Text(..) => None,
            Self::Npz(npz) => Some(match npz.dtype.kind() {
                TypeChar::Bool => Field::Pattern,
                TypeChar::Float => Field::Real,
                TypeChar::Complex => Field::Complex,
                _ => Field::Integer,
            }),
        }
    }

    pub fn read<T: Parse>(
        &mut self,
        reader: &GraphReader,
        share: Share,
    ) -> Result<GraphFile<T>, Fault> {
        match self {
            Self::Text(opened, text) => opened.read(reader, text, share),
            Self::Npz(npz) => {
                Ok(GraphFile { facts: npz.facts(reader, share)?, edges: npz.triplets(share)? })
            }
        }
    }

    /// The comments that have been read.
    pub fn comments(&self) -> impl Iterator<Item = Line<'_>> {
        let text = if let Self::Text(_, text) = self { Some(text) } else { None };
        text.into_iter().flat_map(|text| text.comments())
    }
}

/// A text whose entries come next.
pub enum Opened {
    MatrixMarket(Header),
    Dimacs(dimacs::Problem),
    Metis(metis::Sizes),
    EdgeList(Declared),
}

impl Opened {
    /// Reads as much as tells which kind of file it is.
    pub fn new(reader: &GraphReader, text: &mut Text, name: &Path) -> Result<Self, Fault> {
        let hints = &reader.hints;
        text.skip_lines(hints.skip, false)?;
        if text.peek()?.is_none() {
            return Err(text.fault_at_end("the file is empty"));
        }
        let ending = ending(name);
        if let Some(banner) = Banner::find(text)? {
            if hints.columns.is_some() {
                let reason = "a Matrix Market file has no columns to choose; leave out `--columns`";
                return Err(Fault::Line(banner.line, reason.into()));
            }
            let header = Header::read(text, banner)?;
            reader.check_shape(header.shape).map_err(|why| Fault::Line(header.size_line, why))?;
            return Ok(Self::MatrixMarket(header));
        }
        if hints.columns.is_none() {
            if matches!(&*ending, "mtx" | "mm") {
                return Err(Banner::missing());
            }
            if let Some(problem) = dimacs::Problem::find(text)? {
                return Ok(Self::Dimacs(problem));
            }
            if matches!(&*ending, "graph" | "metis")
                && let Some(sizes) = metis::Sizes::find(text)?
            {
                return Ok(Self::Metis(sizes));
            }
        }
        Declared::read(text, hints).map(Self::EdgeList)
    }

    pub fn read<T: Parse>(
        &self,
        reader: &GraphReader,
        text: &mut Text,
        share: Share,
    ) -> Result<GraphFile<T>, Fault> {
        let share = Share { encoding: reader.hints.validate().unwrap_or_default(), ..share };
        let file = match self {
            Self::MatrixMarket(header) => {
                read_matrix(header, text, share, reader.takes_any_shape())
            }
            Self::Dimacs(problem) => problem.read(text, share),
            Self::Metis(sizes) if share.is_whole() => sizes.read(text),
            Self::Metis(_) => Err(Fault::Values(
                "several processes cannot share a METIS file; convert it to .npz first".into(),
            )),
            Self::EdgeList(declared) => edge_list::read(text, share, &reader.hints, *declared),
        }?;
        reader.check_sets(&file.facts)?;
        let Triplets { shape, entries } = &file.edges;
        if file.facts.is_edge_list && entries.len().max(shape.0).max(shape.1) > u32::MAX as usize {
            let reason = format!("the edges or vertices pass the limit of {}", u32::MAX);
            return Err(Fault::Values(reason));
        }
        Ok(file)
    }
}

/// What the caller, and the lines above an edge list's rows, say about it.
#[derive(Clone, Copy)]
pub struct Declared {
    pub delimiter: Option<u8>,
    pub is_undirected: bool,
    pub is_bipartite: bool,
    /// KONECT's columns are the source, the target, the weight and a time.
    pub is_konect: bool,
}

impl Declared {
    /// Consumes the lines before the first row: comments, bare delimiters and Excel's `sep=;`.
    fn read(text: &mut Text, hints: &Hints) -> Result<Self, Fault> {
        let mut delimiter = hints.delimiter.map(|given| given as u8);
        let mut is_undirected = text.comments().any(says_undirected);
        while let Some(line) = text.peek()? {
            if line.text.to_ascii_lowercase().starts_with(b"*vertices ") {
                return Err(line.fault("Pajek's format is not read; export an edge list instead"));
            }
            let is_bare = line.text.iter().all(|byte| b",;| \t".contains(byte));
            match line.text.strip_prefix(b"sep=") {
                Some([]) => delimiter = delimiter.or(Some(b'\t')),
                Some(&[declared]) => delimiter = delimiter.or(Some(declared)),
                _ if says_undirected(line) => is_undirected = true,
                _ if is_bare || line.is_comment() => {}
                _ => break,
            }
            text.advance();
        }
        // KONECT's first line is `% sym unweighted` or the like.
        let opening = text.comments().next().unwrap_or(Line::new(1, b""));
        let konect = match words(opening.text).collect::<Vec<_>>()[..] {
            [b"%", b"sym" | b"asym" | b"bip", b"dynamic"] if hints.columns.is_none() => {
                let advice = "to read every row as an edge, give `--columns 1,2`";
                return Err(opening.fault(format!(
                    "a `dynamic` network also lists the edges that were removed; {advice}"
                )));
            }
            [b"%", kind @ (b"sym" | b"asym" | b"bip"), _] => Some(kind),
            _ => None,
        };
        Ok(Self {
            delimiter,
            is_undirected: is_undirected || konect == Some(b"sym"),
            is_bipartite: hints.bipartite || konect == Some(b"bip"),
            is_konect: konect.is_some(),
        })
    }
}

/// Whether a title or a comment is `undirected`, or starts as SNAP's `# Undirected graph` does.
fn says_undirected(line: Line) -> bool {
    let text = String::from_utf8_lossy(line.text).to_lowercase();
    let rest = text.trim_start_matches(['#', '%', ' ']).strip_prefix("undirected");
    rest.is_some_and(|rest| {
        rest.is_empty()
            || [" graph", " network", " weighted"].iter().any(|word| rest.starts_with(word))
    })
}

fn read_matrix<T: Parse>(
    header: &Header,
    text: &mut Text,
    share: Share,
    keeps_zeros: bool,
) -> Result<GraphFile<T>, Fault> {
    let (mut edges, banner) = (matrix_market::read_entries(text, header, share)?, header.banner);
    if banner.is_array && !keeps_zeros {
        edges.entries.retain(|entry| entry.2 != T::from_small(0));
    }
    let direction = match banner.symmetry {
        Symmetry::Symmetric => Direction::Mirrored,
        _ => Direction::OneWay,
    };
    let vertices = Vertices::one_to(header.shape.0.max(header.shape.1));
    let has_weights = banner.field != Field::Pattern;
    let mut file = GraphFile::new(edges.entries, vertices, direction, has_weights);
    file.edges.shape = header.shape;
    (file.facts.is_edge_list, file.facts.is_array) = (false, banner.is_array);
    Ok(file)
}

/// A graph as its file lists it.
pub struct GraphFile<T> {
    pub edges: Triplets<T>,
    pub facts: Facts,
}

impl<T> GraphFile<T> {
    /// An edge list over these vertices, which says nothing else.
    pub fn new(
        entries: Vec<(usize, usize, T)>,
        vertices: Vertices,
        direction: Direction,
        has_weights: bool,
    ) -> Self {
        let shape = (vertices.len(), vertices.columns().len());
        let facts = Facts::new(vertices, direction, has_weights);
        Self { edges: Triplets { shape, entries }, facts }
    }

    pub fn split<R>(self, wrap: impl FnOnce(Triplets<T>) -> R) -> (R, Facts) {
        (wrap(self.edges), self.facts)
    }
}

/// Which ways a file says that its edges run.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    OneWay,
    /// An entry stands for its reverse too.
    BothWays,
    /// The same, and the entries already include the reverses.
    Mirrored,
}

/// What a file says besides its entries.
pub struct Facts {
    pub vertices: Vertices,
    pub direction: Direction,
    pub has_weights: bool,
    /// Whether it is of any kind but Matrix Market and `.npz`.
    pub is_edge_list: bool,
    pub is_array: bool,
    /// The type of an `.npz` file's values.
    pub dtype: Option<Dtype>,
    /// The lines above an edge list's table.
    pub titles: Vec<String>,
    /// The line of its header, which may be a comment.
    pub header_line: Option<u64>,
    pub unread_columns: Vec<String>,
    pub assumptions: Vec<String>,
}

impl Facts {
    /// Those of an edge list that says nothing else.
    pub fn new(vertices: Vertices, direction: Direction, has_weights: bool) -> Self {
        Self {
            vertices,
            direction,
            has_weights,
            is_edge_list: true,
            is_array: false,
            dtype: None,
            titles: Vec::new(),
            header_line: None,
            unread_columns: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// Whether a repeat says nothing new, as among edges without weights and NumPy's booleans.
    pub fn counts_repeats_once(&self) -> bool {
        !self.has_weights || self.dtype == Some(Dtype::Bool)
    }
}
