//! A matrix that is spread over a cluster, and the ways to make and to fetch one.

use std::fmt;
use std::rc::Rc;

use super::block::{Entry, dealt, entries_of, widened};
use super::layout::Layout;
use super::post::Packed;
use super::tiles::Forms;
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
    shape: (usize, usize),
    nnz: u64,
    /// This process's entries. Clones and the transpose share them.
    pub(super) forms: Rc<Forms<T>>,
    /// Whether the forms are those of the transpose.
    pub(super) is_transposed: bool,
    /// Whether it is known to have an entry wherever its transpose has one.
    pub(super) is_mirrored: bool,
}

impl<T: Element> DistMatrix<T> {
    /// A matrix from the `(row, column, value)` that all processes give. Each may give any of them,
    /// or none. A repeated position is an error.
    pub fn from_triplets(
        cluster: &Cluster,
        shape: (usize, usize),
        triplets: impl IntoIterator<Item = (usize, usize, T)>,
    ) -> Result<Self> {
        cluster.together(|| Self::assemble(cluster, shape, narrowed(shape, triplets)?, None, false))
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
        cluster.together(|| Self::assemble(cluster, shape, entries()?, Some(combine), false))
    }

    /// Chooses a layout, and sends each entry to its block. The layout may be for edges `both_ways`.
    pub(super) fn assemble(
        cluster: &Cluster,
        shape: (usize, usize),
        entries: Vec<Entry<T>>,
        combine: Option<&Op<(T, T), T>>,
        both_ways: bool,
    ) -> Result<Self> {
        cluster.ensure_shape(shape)?;
        let layout =
            Layout::choose(cluster, shape, entries.iter().map(|&(i, j, _)| (i, j)), both_ways)?;
        let block = dealt(cluster, (shape, layout.holder(shape)), entries.into_iter(), combine)?;
        cluster.context().clear_pool(); // Nothing else is the size of the sort's arrays.
        Self::of_blocks(cluster, layout, block)
    }

    pub(super) fn of_blocks(cluster: &Cluster, layout: Layout, block: ClMatrix<T>) -> Result<Self> {
        let (cluster, shape, nnz) = (cluster.clone(), block.shape(), cluster.total(block.nnz())?);
        let forms = Forms::of_block(block);
        Ok(Self { cluster, layout, shape, nnz, forms, is_transposed: false, is_mirrored: false })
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
            return self.block();
        }
        // Whole columns arrive in order if they are sent as rows.
        if self.layout.rows.places == 1 && self.layout.columns.places > 1 {
            return Ok(self.t().block_in(layout.t())?.t());
        }
        let (entries, holder) = (entries_of(&self.block()?)?, layout.holder(self.shape));
        dealt(&self.cluster, (self.shape, holder), entries, None)
    }

    /// The cluster that it is spread over.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The number of entries in all blocks.
    pub fn nnz(&self) -> u64 {
        self.nnz
    }

    /// How it is cut into blocks.
    pub fn grid(&self) -> Grid {
        self.layout.grid()
    }

    /// The transpose, on the transposed grid. Nothing moves until it meets a matrix on another.
    pub fn t(&self) -> Self {
        let (layout, shape) = (self.layout.t(), (self.shape.1, self.shape.0));
        Self { layout, shape, is_transposed: !self.is_transposed, ..self.clone() }
    }

    /// The matrix or its transpose, whichever the forms are those of.
    pub(super) fn as_stored(&self) -> Self {
        if self.is_transposed { self.t() } else { self.clone() }
    }

    /// `true` at each entry, with no copy and no array of values.
    pub fn pattern(&self) -> DistMatrix<bool> {
        let Self { cluster, layout, shape, nnz, forms, is_transposed, is_mirrored } = self.clone();
        let forms = forms.pattern();
        DistMatrix { cluster, layout, shape, nnz, forms, is_transposed, is_mirrored }
    }

    /// Every entry, in every process, sorted by row and then column. It is for small matrices.
    pub fn to_triplets(&self) -> Result<Vec<(usize, usize, T)>> {
        self.cluster.together(|| {
            let all = self.cluster.send_to(&Packed::of(entries_of(&self.block()?)?), |_| true)?;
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
            let own = Vec::from_iter(entries_of(&self.block()?)?);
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

pub(super) fn narrowed<T>(
    shape: (usize, usize),
    triplets: impl IntoIterator<Item = (usize, usize, T)>,
) -> Result<Vec<Entry<T>>> {
    let narrow = |(i, j, value)| match i < shape.0 && j < shape.1 {
        true => Ok((i as u32, j as u32, value)),
        false => Err(Error::IndexOutOfRange { index: (i, j), shape }),
    };
    let mut entries = triplets.into_iter().map(narrow).collect::<Result<Vec<_>>>()?;
    entries.shrink_to_fit(); // They may lie where the wider triplets did.
    Ok(entries)
}

impl<T: Element> fmt::Debug for DistMatrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DistMatrix");
        fields.field("shape", &self.shape()).field("nnz", &self.nnz).field("grid", &self.grid());
        fields.finish_non_exhaustive()
    }
}
