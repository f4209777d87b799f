//! Graphs from either kind of file.

use std::path::Path;

use super::edge_list::{self, Hints};
use super::matrix_market::{self, Banner, Header, Symmetry};
use super::text::{Fault, Text, has_extension};
use super::{FileElement, Triplets, Vertices};
use crate::{ClMatrix, Context, Element, Op, Result};

/// A graph on the device, with the names that its file gave the vertices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Graph<T: Element> {
    /// The weight of the edge from vertex i to vertex j, at (i, j).
    pub adjacency: ClMatrix<T>,
    /// The name of each row and column.
    pub vertices: Vertices,
}

/// Reads a graph from a Matrix Market file or an edge list, plain or `.gz`.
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
    pub fn read<T: FileElement>(&self, ctx: &Context, path: impl AsRef<Path>) -> Result<Graph<T>> {
        let mut file = self.parse(path.as_ref())?;
        if file.symmetry.is_some() {
            let adjacency = file.edges.to_matrix(ctx)?;
            if !self.mirrors(&file) {
                let vertices = file.vertices;
                return Ok(Graph {
                    adjacency,
                    vertices,
                });
            }
            file.edges.entries = adjacency.to_triplets()?;
        }
        self.upload(ctx, file, &T::least())
    }

    /// Reads a graph onto the device, and combines all repeats of an edge, mirrored ones too, with
    /// an associative closure. It sees them in the file's order.
    pub fn read_with<T: FileElement>(
        &self,
        ctx: &Context,
        path: impl AsRef<Path>,
        combine: &Op<(T, T), T>,
    ) -> Result<Graph<T>> {
        self.upload(ctx, self.parse(path.as_ref())?, combine)
    }

    /// Reads the edges on the host, with no device: mirrored if the graph is undirected, and
    /// with their repeats.
    pub fn read_edges<T: FileElement>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<(Triplets<T>, Vertices)> {
        let mut file = self.parse(path.as_ref())?;
        if self.mirrors(&file) {
            file.edges.entries = mirrored(&file.edges.entries).collect();
        }
        Ok((file.edges, file.vertices))
    }

    fn upload<T: FileElement>(
        &self,
        ctx: &Context,
        file: GraphFile<T>,
        combine: &Op<(T, T), T>,
    ) -> Result<Graph<T>> {
        let (mirrors, shape) = (self.mirrors(&file), file.edges.shape);
        let adjacency = match mirrors {
            true => {
                ClMatrix::from_triplets_with(ctx, shape, mirrored(&file.edges.entries), combine)
            }
            false => ClMatrix::from_triplets_with(ctx, shape, file.edges.entries, combine),
        }?;
        let vertices = file.vertices;
        Ok(Graph {
            adjacency,
            vertices,
        })
    }

    fn mirrors<T>(&self, file: &GraphFile<T>) -> bool {
        self.undirected && file.symmetry != Some(Symmetry::Symmetric)
    }

    fn parse<T: FileElement>(&self, path: &Path) -> Result<GraphFile<T>> {
        let any_shape = self.rectangular && !self.undirected;
        GraphFile::read(path, self.hints, any_shape).map_err(|fault| fault.in_file(path))
    }
}

/// A graph as its file lists it.
struct GraphFile<T> {
    edges: Triplets<T>,
    vertices: Vertices,
    /// What a Matrix Market banner says; `None` for an edge list.
    symmetry: Option<Symmetry>,
}

impl<T: FileElement> GraphFile<T> {
    fn read(path: &Path, hints: Hints, any_shape: bool) -> Result<Self, Fault> {
        let mut text = Text::open(path)?;
        if text.peek()?.is_none() {
            return Err(text.fault_at_end("the file is empty"));
        }
        match Banner::find(&mut text)? {
            Some(banner) => Self::from_matrix_market(&mut text, banner, any_shape),
            None if is_named_matrix_market(path) => Err(Banner::missing()),
            None => edge_list::read(&mut text, hints).map(|(edges, vertices)| Self {
                edges,
                vertices,
                symmetry: None,
            }),
        }
    }

    fn from_matrix_market(text: &mut Text, banner: Banner, any_shape: bool) -> Result<Self, Fault> {
        let header = Header::read(text, banner)?;
        let (rows, columns) = header.shape;
        if rows != columns && !any_shape {
            let reason = format!("a graph's matrix is square, but this one is {rows}×{columns}");
            return Err(Fault::Line(header.size_line, reason));
        }
        Ok(Self {
            edges: matrix_market::read_entries(text, &header)?,
            vertices: Vertices::one_to(rows.max(columns)),
            symmetry: Some(banner.symmetry),
        })
    }
}

fn is_named_matrix_market(path: &Path) -> bool {
    let unzipped = match path.file_stem() {
        Some(stem) if has_extension(path, "gz") => Path::new(stem),
        _ => path,
    };
    has_extension(unzipped, "mtx") || has_extension(unzipped, "mm")
}

/// Each edge followed by its reverse, so that both directions see repeats in the same order.
fn mirrored<T: Copy>(edges: &[(usize, usize, T)]) -> impl Iterator<Item = (usize, usize, T)> {
    edges.iter().flat_map(|&(from, to, weight)| {
        let reverse = (from != to).then_some((to, from, weight));
        std::iter::once((from, to, weight)).chain(reverse)
    })
}
