//! Graphs from any kind of file, in the caller's type.

use std::path::Path;

use super::file::{Facts, GraphFile, Source};
use super::merge::{merge, mirror, pair_off, sort, with_reverses};
use super::npz::Npz;
use super::reverses::{Assembly, Reverses};
use super::share::Share;
use super::text::Fault;
use super::{FileElement, GraphReader, Input, Merge, Triplets, Vertices};
use crate::{ClMatrix, Context, Element, Error, Op, Result};

/// A graph on the device, with the names that its file gave the vertices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Graph<T: Element> {
    /// The weight of the edge from vertex i to vertex j, at (i, j).
    pub adjacency: ClMatrix<T>,
    /// The name of each row and column.
    pub vertices: Vertices,
    /// Whether the file or the reader declares that every edge runs both ways.
    pub is_undirected: bool,
    /// Whether the file gives weights.
    pub is_weighted: bool,
    /// The titles of an edge list's columns that hold neither vertices nor weights.
    pub unread_columns: Vec<String>,
    /// How a header without known titles was read, as sentences for the user.
    pub assumptions: Vec<String>,
}

impl GraphReader {
    /// Reads a graph onto the device.
    ///
    /// Repeated Matrix Market and `.npz` entries add up, and a repeated edge without a weight counts
    /// once. An undirected edge that is listed both ways with one weight is one edge. Any other
    /// repeat is an error, unless [`merge`](Self::merge) says what it means.
    pub fn read<'a, T: FileElement>(
        &self,
        ctx: &Context,
        input: impl Into<Input<'a>>,
    ) -> Result<Graph<T>> {
        let input = input.into();
        let name = input.name.clone();
        let blame = |fault: Fault| fault.in_file(&name);
        let mut source = self.open(input, Ok)?;
        if let Source::Npz(npz) = &source
            && let Some(graph) = self.read_arrays(ctx, npz, &name)?
        {
            return Ok(graph);
        }
        let GraphFile { mut edges, facts } = source.read::<T>(self, Share::WHOLE).map_err(blame)?;
        drop(source);
        let (mut mirrors, mut rule) = (self.mirrors(&facts), self.rule(&facts));
        match self.adds_entries(&facts) {
            true if mirrors => {
                merge(&mut edges.entries, Some(Merge::Sum), &facts.vertices, Share::WHOLE)
                    .map_err(blame)?
            }
            true => rule = Some(Merge::Sum),
            false => {}
        }
        // No other rule minds an edge that is listed both ways, so those are spared the sort.
        if mirrors && matches!(rule, None | Some(Merge::Sum)) {
            pair_off(&mut edges.entries).map_err(blame)?;
        }
        // A few edges are put in order here, far sooner than a sort could be compiled.
        if edges.entries.len() as u64 <= ctx.machine().grain {
            edges.entries = with_reverses(&edges.entries, std::mem::take(&mut mirrors)).collect();
            sort(&mut edges.entries).map_err(blame)?;
        }
        let (shape, listed) = (edges.shape, with_reverses(&edges.entries, mirrors));
        let adjacency = match rule {
            Some(rule) => ClMatrix::from_triplets_with(ctx, shape, listed, &rule.op()),
            None => ClMatrix::from_triplets(ctx, shape, listed),
        };
        // The host can name the edge that is in the way, or finds that none is.
        if let Err(Error::DuplicateEntry { .. } | Error::Closure { .. }) = adjacency {
            let mut entries = with_reverses(&edges.entries, mirrors).collect();
            merge(&mut entries, rule, &facts.vertices, Share::WHOLE).map_err(blame)?;
            let count = entries.len();
            return Ok(self.graph(ClMatrix::from_triplets(ctx, shape, entries)?, count, facts));
        }
        Ok(self.graph(adjacency?, with_reverses(&edges.entries, mirrors).count(), facts))
    }

    /// An archive's arrays as they are, unless the host must see its entries: to sort a few, to
    /// pair them off, or to name the one that is in the way.
    fn read_arrays<T: FileElement>(
        &self,
        ctx: &Context,
        npz: &Npz,
        name: &Path,
    ) -> Result<Option<Graph<T>>> {
        if npz.len <= ctx.machine().grain {
            return Ok(None);
        }
        let facts = npz.facts(self, Share::WHOLE).map_err(|fault| fault.in_file(name))?;
        let Some(Assembly { repeats: Some(repeats), reverses }) = self.assembly(&facts) else {
            return Ok(None);
        };
        let listed = npz.upload(ctx, name, !facts.has_weights, &repeats);
        let adjacency = match reverses {
            Some(Reverses { pair, weight }) => {
                listed.and_then(|a| a.map2(&a.t(), &pair)).and_then(|it| it.map_indexed(&weight))
            }
            None => listed,
        };
        match adjacency {
            Err(Error::Closure { .. }) => Ok(None),
            adjacency => adjacency.map(|it| Some(self.graph(it.clone(), it.nnz(), facts))),
        }
    }

    /// Reads a graph onto the device, and combines the repeats that
    /// [`read_edges`](Self::read_edges) gives with a closure, in the file's order.
    pub fn read_with<'a, T: FileElement>(
        &self,
        ctx: &Context,
        input: impl Into<Input<'a>>,
        combine: &Op<(T, T), T>,
    ) -> Result<Graph<T>> {
        let GraphFile { edges, facts } = self.list(input.into())?;
        let listed = edges.entries.len();
        let adjacency = ClMatrix::from_triplets_with(ctx, edges.shape, edges.entries, combine)?;
        Ok(self.graph(adjacency, listed, facts))
    }

    /// Reads the edges on the host, with no device, and with their repeats unless
    /// [`merge`](Self::merge) is given. An undirected edge is there once in each direction, even
    /// if the file lists it both ways.
    pub fn read_edges<'a, T: FileElement>(
        &self,
        input: impl Into<Input<'a>>,
    ) -> Result<(Triplets<T>, Vertices)> {
        let GraphFile { edges, facts } = self.list(input.into())?;
        Ok((edges, facts.vertices))
    }

    fn list<T: FileElement>(&self, input: Input) -> Result<GraphFile<T>> {
        self.open(input, |mut source| {
            let mut file = source.read(self, Share::WHOLE)?;
            self.add_reverses(&mut file.edges.entries, &file.facts, self.merge)?;
            if self.merge.is_some() {
                merge(&mut file.edges.entries, self.merge, &file.facts.vertices, Share::WHOLE)?;
            }
            Ok(file)
        })
    }

    /// Gives each undirected edge both its directions, for repeats that `rule` will then merge.
    pub(super) fn add_reverses<T: FileElement>(
        &self,
        entries: &mut Vec<(usize, usize, T)>,
        facts: &Facts,
        rule: Option<Merge>,
    ) -> Result<(), Fault> {
        if !self.mirrors(facts) {
            return Ok(());
        }
        // The last of the repeats may be one that only reverses an earlier one.
        if rule != Some(Merge::Last) {
            pair_off(entries)?;
        }
        mirror(entries)
    }

    /// Gives `read` the file, once its kind is known.
    pub(super) fn open<'a, R>(
        &self,
        input: Input<'a>,
        read: impl FnOnce(Source<'a>) -> Result<R, Fault>,
    ) -> Result<R> {
        input.read(self.hints.validate()?, |content, name| read(Source::new(self, content, name)?))
    }

    /// For a matrix that was assembled from so many `listed` entries.
    fn graph<T: Element>(&self, adjacency: ClMatrix<T>, listed: usize, facts: Facts) -> Graph<T> {
        if self.is_undirected(&facts) {
            adjacency.erased().remember_mirrored(listed);
        }
        Graph {
            adjacency,
            is_undirected: self.is_undirected(&facts),
            is_weighted: facts.has_weights,
            vertices: facts.vertices,
            unread_columns: facts.unread_columns,
            assumptions: facts.assumptions,
        }
    }
}
