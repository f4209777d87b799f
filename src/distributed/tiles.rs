//! A block as vectors meet it: renumbered to the rows and columns that it uses.
//!
//! A mesh's block is two tiles. Its interior meets the process's own piece where that lies, and only
//! the thin boundary needs a halo. Any other block is one tile.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::block::{joined, rows_in_use};
use super::halo::Halo;
use super::layout::MESH;
use super::semiring::Addition;
use super::window::{Labels, Window};
use super::{Cluster, DistMatrix};
use crate::{ClMatrix, ClVector, Element, Result, op};

/// One process's entries, in at least one form. The tiles take the block's place, and it comes back
/// beside them only if it is asked for.
pub(super) struct Forms<T> {
    block: RefCell<Option<ClMatrix<T>>>,
    tiles: OnceCell<Vec<Tile<T>>>,
}

impl<T: Element> Forms<T> {
    pub fn of_block(block: ClMatrix<T>) -> Rc<Self> {
        Rc::new(Self { block: Some(block).into(), tiles: OnceCell::new() })
    }

    pub fn pattern(&self) -> Rc<Forms<bool>> {
        let block = self.block.borrow().as_ref().map(ClMatrix::pattern).into();
        let tiles = self.tiles.get().map(|tiles| Vec::from_iter(tiles.iter().map(Tile::pattern)));
        Rc::new(Forms { block, tiles: tiles.map_or_else(OnceCell::new, OnceCell::from) })
    }
}

/// What a tile's rows, or its columns, stand for.
#[derive(Clone)]
pub(super) enum Side {
    /// This process's range.
    Own(Range<usize>),
    Listed(Rc<Halo>),
}

impl Side {
    /// The entries of a vector that the tile meets.
    pub fn expand<T: Element>(&self, piece: &ClVector<T>) -> Result<ClVector<T>> {
        match self {
            Self::Own(_) => Ok(piece.clone()),
            Self::Listed(halo) => halo.expand(piece),
        }
    }

    pub fn labels(&self) -> Labels {
        match self {
            Self::Own(range) => Labels::Range(range.clone()),
            Self::Listed(halo) => Labels::Listed(halo.labels.clone()),
        }
    }
}

#[derive(Clone)]
pub(super) struct Tile<T> {
    pub matrix: ClMatrix<T>,
    pub rows: Side,
    pub columns: Side,
}

impl<T: Element> Tile<T> {
    /// `is_own` says if the rows, and if the columns, are within this process's range.
    fn new(cluster: &Cluster, entries: ClMatrix<T>, is_own: [bool; 2]) -> Result<Self> {
        let side = |lines: ClMatrix<T>, is_own: bool| -> Result<Side> {
            Ok(match (is_own, lines.shape().0) {
                (true, len) => Side::Own(cluster.range(len)),
                (false, len) => {
                    Side::Listed(Halo::new(cluster, &rows_in_use(&lines)?, len)?.into())
                }
            })
        };
        let (rows, columns) = (side(entries.clone(), is_own[0])?, side(entries.t(), is_own[1])?);
        entries.clear_cache();
        let matrix = Window([rows.labels(), columns.labels()]).cut(entries)?;
        Ok(Self { matrix, rows, columns })
    }

    pub fn t(&self) -> Self {
        Self { matrix: self.matrix.t(), rows: self.columns.clone(), columns: self.rows.clone() }
    }

    pub fn pattern(&self) -> Tile<bool> {
        let Self { matrix, rows, columns } = self.clone();
        Tile { matrix: matrix.pattern(), rows, columns }
    }
}

impl<T: Element> DistMatrix<T> {
    /// This process's entries, in a sparse matrix of the whole shape.
    pub fn block(&self) -> Result<ClMatrix<T>> {
        let (ctx, shape, forms) = (self.cluster.context(), self.as_stored().shape(), &self.forms);
        let paste = |others: ClMatrix<T>, tile: &Tile<T>| {
            let window = Window([tile.rows.labels(), tile.columns.labels()]);
            joined(&window.paste(&tile.matrix, shape)?, &others)
        };
        let block = self.cluster.together(|| match forms.block.borrow().clone() {
            Some(block) => Ok(block),
            None => forms
                .tiles
                .get()
                .into_iter()
                .flatten()
                .try_fold(ClMatrix::empty(ctx, shape)?, paste),
        })?;
        forms.block.replace(Some(block.clone()));
        Ok(if self.is_transposed { block.t() } else { block })
    }

    pub(super) fn tiles(&self) -> Result<Vec<Tile<T>>> {
        let tiles = match self.forms.tiles.get() {
            Some(tiles) => tiles,
            None => {
                let tiles = self.cluster.together(|| self.as_stored().cut_into_tiles())?;
                self.forms.block.take();
                self.cluster.context().clear_pool(); // Renumbering has left arrays of every size.
                self.forms.tiles.get_or_init(|| tiles)
            }
        };
        Ok(tiles.iter().map(if self.is_transposed { Tile::t } else { Tile::clone }).collect())
    }

    fn cut_into_tiles(&self) -> Result<Vec<Tile<T>>> {
        let (cluster, block) = (&self.cluster, self.block()?);
        let [rows, columns] = [self.shape().0, self.shape().1].map(|len| cluster.range(len));
        let (top, bottom) = (rows.start as u32, rows.end as u32);
        let (left, right) = (columns.start as u32, columns.end as u32);
        let is_inside =
            op!(|i: u32, j: u32| (top..bottom).contains(&i) && (left..right).contains(&j));
        let part = |is_interior: bool| {
            block.map_indexed(&op!(|i, j, value| (is_inside(i, j) == is_interior).then_some(value)))
        };
        let crosses = op!(|i, j, is: bool| (!is_inside(i, j)).then_some(is));
        let crossing = block.pattern().map_indexed(&crosses)?.nnz();
        match cluster.total(crossing)? {
            0 => Ok(vec![Tile::new(cluster, block, [true; 2])?]),
            few if few * MESH <= self.nnz() => {
                let boundary = Tile::new(cluster, part(false)?, [false; 2])?;
                cluster.context().clear_pool();
                Ok(vec![boundary, Tile::new(cluster, part(true)?, [true; 2])?])
            }
            _ => {
                let is_own =
                    [self.layout.rows, self.layout.columns].map(|cut| cut.follows_vectors());
                Ok(vec![Tile::new(cluster, block, is_own)?])
            }
        }
    }

    /// This process's piece of the sum, over all tiles of all blocks, of what `per_row` gives.
    pub(super) fn sum_over_tiles<Y: Element>(
        &self,
        add: &Addition<Y>,
        per_row: impl Fn(&Tile<T>) -> Result<ClVector<Y>>,
    ) -> Result<ClVector<Y>> {
        let mut total = None;
        for tile in self.tiles()? {
            let mut sums = match &tile.rows {
                Side::Own(_) => per_row(&tile)?,
                Side::Listed(halo) => halo.fold(per_row(&tile)?, add)?,
            };
            if let Some(boundary) = &total {
                sums.map2_in_place(boundary, add)?;
            }
            total = Some(sums);
        }
        total.map_or_else(|| ClVector::empty(self.cluster.context(), 0), Ok)
    }

    /// The memory that [`prepare`](Self::prepare) has added in this process.
    pub fn prepared_bytes(&self) -> u64 {
        let tiles = self.forms.tiles.get().into_iter().flatten();
        tiles.map(|tile| tile.matrix.prepared_bytes()).sum()
    }

    /// The same matrix, with each block [laid out](ClMatrix::prepare) for many products A·x.
    pub fn prepare(&self) -> Result<Self> {
        self.cluster.together(|| {
            let prepared = |tile: Tile<T>| Ok(Tile { matrix: tile.matrix.prepare()?, ..tile });
            let tiles = self.tiles()?.into_iter().map(prepared).collect::<Result<Vec<_>>>()?;
            let mut prepared = self.clone();
            prepared.forms = Rc::new(Forms { block: None.into(), tiles: tiles.into() });
            prepared.is_transposed = false;
            Ok(prepared)
        })
    }
}
