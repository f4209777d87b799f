//! Graphs from either kind of file.

use std::path::Path;

use super::edge_list::{self, Hints};
use super::element::Parse;
use super::matrix_market::{self, Banner, Field, Header, Symmetry};
use super::text::{Fault, Text, has_extension};
use super::{FileElement, Input, Triplets, Vertices};
use crate::{ClMatrix, Context, Element, Op, Result};

/// A graph on the device, with the names that its file gave the vertices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Graph<T: Element> {
    /// The weight of the edge from vertex i to vertex j, at (i, j).
    pub adjacency: ClMatrix<T>,
    /// The name of each row and column.
    pub vertices: Vertices,
    /// What was guessed about an edge list's header or weights, as sentences for the user.
    pub assumptions: Vec<String>,
}

/// Reads a graph from a Matrix Market file or an edge list, plain or gzipped, given as a path or
/// another [`Input`].
///
/// A file is Matrix Market if it has the banner or is named `.mtx` or `.mm`. An entry (i, j) is
/// an edge from i to j.
///
/// ```
/// use sparsecl::io::GraphReader;
///
/// let ctx = sparsecl::Context::new()?;
/// let graph = GraphReader::new().undirected(true).read::<u32>(&ctx, "fixtures/friends.csv")?;
/// assert_eq!(graph.vertices.index_of("bob"), Some(2));
/// assert_eq!(graph.adjacency.to_triplets()?[0], (0, 2, 2));
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GraphReader {
    undirected: bool,
    rectangular: bool,
    hints: Hints,
}

impl GraphReader {
    /// A reader for directed graphs that works out each file's layout.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether each edge also runs the other way.
    #[must_use]
    pub fn undirected(mut self, undirected: bool) -> Self {
        self.undirected = undirected;
        self
    }

    /// Whether a Matrix Market file may have any shape, unless the graph is undirected.
    /// The vertices then name both its rows and its columns.
    #[must_use]
    pub fn rectangular(mut self, rectangular: bool) -> Self {
        self.rectangular = rectangular;
        self
    }

    /// Whether an edge list's first row is a header. Only a file that leaves it in doubt needs this.
    #[must_use]
    pub fn header(mut self, header: bool) -> Self {
        self.hints.header = Some(header);
        self
    }

    /// Whether an edge list's vertices are text even if they look like numbers, so that `007` and
    /// `7` differ.
    #[must_use]
    pub fn text_names(mut self, text_names: bool) -> Self {
        self.hints.text_names = text_names;
        self
    }

    /// Reads a graph onto the device.
    ///
    /// Repeated Matrix Market entries are summed. In an edge list, and when mirroring, a repeated
    /// edge is one edge with the least weight.
    pub fn read<'a, T: FileElement>(
        &self,
        ctx: &Context,
        input: impl Into<Input<'a>>,
    ) -> Result<Graph<T>> {
        let input = input.into();
        let name = input.name.clone();
        let mut file = self.parse(input)?;
        if file.facts.symmetry.is_some() {
            let adjacency =
                (file.edges).summed(ctx, |reason| Fault::Values(reason).in_file(&name))?;
            if !self.mirrors(&file.facts) {
                return Ok(file.facts.into_graph(adjacency));
            }
            file.edges.entries = adjacency.to_triplets()?;
        }
        self.upload(ctx, file, &T::least_of_repeats())
    }

    /// Reads a graph onto the device, and combines all repeats of an edge, mirrored ones too, with
    /// an associative closure. It sees them in the file's order.
    pub fn read_with<'a, T: FileElement>(
        &self,
        ctx: &Context,
        input: impl Into<Input<'a>>,
        combine: &Op<(T, T), T>,
    ) -> Result<Graph<T>> {
        self.upload(ctx, self.parse(input.into())?, combine)
    }

    /// Reads the edges on the host, with no device: mirrored if the graph is undirected, and
    /// with their repeats.
    pub fn read_edges<'a, T: FileElement>(
        &self,
        input: impl Into<Input<'a>>,
    ) -> Result<(Triplets<T>, Vertices)> {
        input.into().read(|text, name| {
            let GraphFile { mut edges, facts } = self.open(text, name)?.read(text)?;
            if self.mirrors(&facts) {
                mirror(&mut edges.entries)?;
            }
            Ok((edges, facts.vertices))
        })
    }

    fn upload<T: FileElement>(
        &self,
        ctx: &Context,
        GraphFile { edges, facts }: GraphFile<T>,
        combine: &Op<(T, T), T>,
    ) -> Result<Graph<T>> {
        let Triplets { shape, entries } = edges;
        let adjacency = match self.mirrors(&facts) {
            true => ClMatrix::from_triplets_with(ctx, shape, mirrored(&entries), combine),
            false => ClMatrix::from_triplets_with(ctx, shape, entries, combine),
        }?;
        Ok(facts.into_graph(adjacency))
    }

    pub(super) fn mirrors(&self, facts: &Facts) -> bool {
        self.undirected && facts.symmetry != Some(Symmetry::Symmetric)
    }

    fn parse<T: FileElement>(&self, input: Input) -> Result<GraphFile<T>> {
        input.read(|text, name| self.open(text, name)?.read(text))
    }

    /// Reads as much as tells which kind of file it is.
    pub(super) fn open(&self, text: &mut Text, name: &Path) -> Result<Opened, Fault> {
        if text.peek()?.is_none() {
            return Err(text.fault_at_end("the file is empty"));
        }
        let header = match Banner::find(text)? {
            Some(banner) => Header::read(text, banner)?,
            None if is_named_matrix_market(name) => return Err(Banner::missing()),
            None => return Ok(Opened::EdgeList(self.hints)),
        };
        let (rows, columns) = header.shape;
        if rows != columns && (self.undirected || !self.rectangular) {
            let reason = format!("a graph's matrix is square, but this one is {rows}×{columns}");
            return Err(Fault::Line(header.size_line, reason));
        }
        Ok(Opened::MatrixMarket(header))
    }
}

/// A file whose entries come next.
pub(super) enum Opened {
    MatrixMarket(Header),
    EdgeList(Hints),
}

impl Opened {
    pub fn field(&self) -> Option<Field> {
        match self {
            Self::MatrixMarket(header) => Some(header.banner.field),
            Self::EdgeList(_) => None,
        }
    }

    pub fn read<T: Parse>(self, text: &mut Text) -> Result<GraphFile<T>, Fault> {
        match self {
            Self::EdgeList(hints) => edge_list::read(text, hints),
            Self::MatrixMarket(header) => Ok(GraphFile {
                edges: matrix_market::read_entries(text, &header)?,
                facts: Facts {
                    vertices: Vertices::one_to(header.shape.0.max(header.shape.1)),
                    symmetry: Some(header.banner.symmetry),
                    lacks_weights: false,
                    unread_columns: Vec::new(),
                    assumptions: Vec::new(),
                },
            }),
        }
    }
}

/// A graph as its file lists it.
pub(super) struct GraphFile<T> {
    pub edges: Triplets<T>,
    pub facts: Facts,
}

impl<T> GraphFile<T> {
    pub fn split<R>(self, wrap: impl FnOnce(Triplets<T>) -> R) -> (R, Facts) {
        (wrap(self.edges), self.facts)
    }
}

/// What a file says besides its entries.
pub(super) struct Facts {
    pub vertices: Vertices,
    /// What a Matrix Market banner says; `None` for an edge list.
    pub symmetry: Option<Symmetry>,
    /// Whether it is an edge list with no column of weights.
    pub lacks_weights: bool,
    pub unread_columns: Vec<String>,
    pub assumptions: Vec<String>,
}

impl Facts {
    fn into_graph<T: Element>(self, adjacency: ClMatrix<T>) -> Graph<T> {
        Graph {
            adjacency,
            vertices: self.vertices,
            assumptions: self.assumptions,
        }
    }
}

fn is_named_matrix_market(path: &Path) -> bool {
    let unzipped = match path.file_stem() {
        Some(stem) if has_extension(path, "gz") => Path::new(stem),
        _ => path,
    };
    has_extension(unzipped, "mtx") || has_extension(unzipped, "mm")
}

/// Replaces the edges with their [`mirrored`] list.
pub(super) fn mirror<T: Copy>(edges: &mut Vec<(usize, usize, T)>) -> Result<(), Fault> {
    let mut both_ways = Vec::new();
    both_ways.try_reserve_exact(2 * edges.len())?;
    both_ways.extend(mirrored(edges));
    *edges = both_ways;
    Ok(())
}

/// Each edge followed by its reverse, so that both directions see repeats in the same order.
fn mirrored<T: Copy>(edges: &[(usize, usize, T)]) -> impl Iterator<Item = (usize, usize, T)> {
    edges.iter().flat_map(|&(from, to, weight)| {
        let reverse = (from != to).then_some((to, from, weight));
        std::iter::once((from, to, weight)).chain(reverse)
    })
}
