//! A matrix that is spread over a cluster, and the ways to make and to fetch one.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use super::block::{Entry, entries_of, uploaded, widened};
use super::layout::Layout;
use super::post::Packed;
use super::tiles::Tile;
use super::{Cluster, Grid};
use crate::{ClMatrix, Element, Error, Op, Result};

/// A matrix of which each process holds one block, on a [`Grid`].
///
/// Its operations mean what those of a [`ClMatrix`] do, and closures see the whole matrix's indices.
/// Cloning copies nothing.
#[derive(Clone)]
#[must_use]
pub struct DistMatrix<T> {
    pub(super) cluster: Cluster,
    pub(super) layout: Layout,
    pub(super) block: ClMatrix<T>,
    nnz: u64,
    /// What products with vectors work on. The first of them makes it, for the transpose too.
    pub(super) tiles: Rc<OnceCell<Vec<Tile<T>>>>,
    /// Whether the tiles are those of the transpose.
    pub(super) is_transposed: bool,
}

impl<T: Element> DistMatrix<T> {
    /// A matrix from the `(row, column, value)` that all processes give. Each may give any of them,
    /// or none. A repeated position is an error.
    pub fn from_triplets(
        cluster: &Cluster,
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        cluster.together(|| Self::assemble(cluster, shape, narrowed(shape, triplets)?, None))
    }

    /// The same, where the values of a repeated position are folded in their given order, and in
    /// the order of the processes.
    pub fn from_triplets_with(
        cluster: &Cluster,
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
        combine: &Op<(T, T), T>,
    ) -> Result<Self> {
        let entries = || narrowed(shape, triplets);
        cluster.together(|| Self::assemble(cluster, shape, entries()?, Some(combine)))
    }

    /// Chooses a layout, and sends each entry to its block.
    pub(super) fn assemble(
        cluster: &Cluster,
        shape: (usize, usize),
        entries: Vec<Entry<T>>,
        combine: Option<&Op<(T, T), T>>,
    ) -> Result<Self> {
        cluster.ensure_shape(shape)?;
        let layout = Layout::choose(cluster, shape, entries.iter().map(|&(i, j, _)| (i, j)))?;
        let (ctx, own) = (cluster.context(), dealt(cluster, layout, shape, entries.into_iter())?);
        let block = uploaded(ctx, shape, own, combine)?;
        ctx.clear_pool(); // Nothing else is the size of the sort's arrays.
        Self::of_blocks(cluster, layout, block)
    }

    pub(super) fn of_blocks(cluster: &Cluster, layout: Layout, block: ClMatrix<T>) -> Result<Self> {
        let (cluster, nnz) = (cluster.clone(), cluster.total(block.nnz())?);
        Ok(Self { cluster, layout, block, nnz, tiles: Rc::default(), is_transposed: false })
    }

    /// A matrix in the same layout, whose blocks `make` gives.
    pub(super) fn with_blocks<U: Element>(
        &self,
        make: impl FnOnce() -> Result<ClMatrix<U>>,
    ) -> Result<DistMatrix<U>> {
        self.cluster.together(|| DistMatrix::of_blocks(&self.cluster, self.layout, make()?))
    }

    /// This process's block under another layout.
    pub(super) fn block_in(&self, layout: Layout) -> Result<ClMatrix<T>> {
        if layout == self.layout {
            return Ok(self.block.clone());
        }
        let own = dealt(&self.cluster, layout, self.shape(), entries_of(&self.block)?)?;
        uploaded(self.cluster.context(), self.shape(), own, None)
    }

    /// The cluster that it is spread over.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        self.block.shape()
    }

    /// The number of entries in all blocks.
    pub fn nnz(&self) -> u64 {
        self.nnz
    }

    /// How it is cut into blocks.
    pub fn grid(&self) -> Grid {
        self.layout.grid()
    }

    /// This process's entries, in a sparse matrix of the whole shape.
    pub fn block(&self) -> &ClMatrix<T> {
        &self.block
    }

    /// The transpose, on the transposed grid. Nothing moves until it meets a matrix on another.
    pub fn t(&self) -> Self {
        let (layout, block, is_transposed) = (self.layout.t(), self.block.t(), !self.is_transposed);
        Self { layout, block, is_transposed, ..self.clone() }
    }

    /// `true` at each entry, with no copy and no array of values.
    pub fn pattern(&self) -> DistMatrix<bool> {
        let Self { cluster, layout, block, nnz, tiles, is_transposed } = self.clone();
        let patterns =
            |tiles: &Vec<Tile<T>>| Vec::from_iter(tiles.iter().map(Tile::pattern)).into();
        let tiles = Rc::new(tiles.get().map_or_else(OnceCell::new, patterns));
        DistMatrix { cluster, layout, block: block.pattern(), nnz, tiles, is_transposed }
    }

    /// Every entry, in every process, sorted by row and then column. It is for small matrices.
    pub fn to_triplets(&self) -> Result<Vec<(usize, usize, T)>> {
        self.cluster.together(|| {
            let all = self.cluster.send_to(&Packed::of(entries_of(&self.block)?), |_| true)?;
            Ok(in_order(&all))
        })
    }

    /// Gives `visit`, in process 0 alone, every entry by row and then column. They come in batches
    /// of whole rows, each about as large as a block.
    pub fn visit_rows(
        &self,
        mut visit: impl FnMut(Vec<(usize, usize, T)>) -> Result<()>,
    ) -> Result<()> {
        let cluster = &self.cluster;
        cluster.together(|| {
            let own = Vec::from_iter(entries_of(&self.block)?);
            let before = |row: usize| own.partition_point(|entry| (entry.0 as usize) < row);
            let (rows, batch) = (self.shape().0, self.nnz.div_ceil(cluster.size() as u64));
            let mut start = 0;
            while start < rows {
                // The last end that keeps the batch within its size, if one row does not pass that.
                let (mut end, mut too_far) = (start + 1, rows + 1);
                while end + 1 < too_far {
                    let middle = end.midpoint(too_far);
                    let fits = cluster.total(before(middle) - before(start))? <= batch;
                    *(if fits { &mut end } else { &mut too_far }) = middle;
                }
                let entries = Packed::of(own[before(start)..before(end)].iter().copied());
                let entries = cluster.send_to(&entries, |rank| rank == 0)?;
                if entries.len() > 0 {
                    visit(in_order(&entries))?;
                }
                start = end;
            }
            Ok(())
        })
    }
}

fn in_order<T: Element>(entries: &Packed<Entry<T>>) -> Vec<(usize, usize, T)> {
    let mut triplets = Vec::from_iter(entries.iter().map(widened));
    triplets.sort_by_key(|&(i, j, _)| (i, j));
    triplets
}

fn dealt<T: Element>(
    cluster: &Cluster,
    layout: Layout,
    shape: (usize, usize),
    entries: impl Iterator<Item = Entry<T>>,
) -> Result<Packed<Entry<T>>> {
    let holder = layout.holder(shape);
    Ok(cluster.deal(entries.map(|entry| (holder(entry.0, entry.1), entry)))?.0)
}

fn narrowed<T>(
    shape: (usize, usize),
    triplets: impl IntoIterator<Item = (usize, usize, T)>,
) -> Result<Vec<Entry<T>>> {
    let narrow = |(i, j, value)| match i < shape.0 && j < shape.1 {
        true => Ok((i as u32, j as u32, value)),
        false => Err(Error::IndexOutOfRange { index: (i, j), shape }),
    };
    triplets.into_iter().map(narrow).collect()
}

impl<T: Element> fmt::Debug for DistMatrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DistMatrix");
        fields.field("shape", &self.shape()).field("nnz", &self.nnz).field("grid", &self.grid());
        fields.finish_non_exhaustive()
    }
}
