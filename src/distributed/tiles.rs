//! A block as vectors meet it: renumbered to the rows and columns that it uses.
//!
//! A mesh's block is two tiles. Its interior meets the process's own piece where that lies, and only
//! the thin boundary needs a halo. Any other block is one tile.

use std::rc::Rc;

use super::block::{from_start, places_among, renumbered, rows_in_use};
use super::halo::Halo;
use super::layout::MESH;
use super::semiring::Addition;
use super::{Cluster, DistMatrix};
use crate::{ClMatrix, ClVector, Element, Op, Result, op};

/// What a tile's rows, or its columns, stand for.
#[derive(Clone)]
pub(super) enum Side {
    /// This process's range, from this index on.
    Own(u32),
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

    /// From the tile's index to the whole matrix's.
    pub fn label(&self) -> Op<(u32,), u32> {
        match self {
            &Self::Own(start) => op!(|index: u32| start + index),
            Self::Listed(halo) => {
                let label = halo.labels.lookup();
                op!(|index| label(index).unwrap_or(0))
            }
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
    fn new(cluster: &Cluster, entries: &ClMatrix<T>, is_own: [bool; 2]) -> Result<Self> {
        let side = |lines: ClMatrix<T>, is_own: bool| -> Result<(_, _, Box<dyn Fn(_) -> _>)> {
            let (len, own) = (lines.shape().0, cluster.range(lines.shape().0));
            if is_own {
                let renumber = move |indices| from_start(own.start, indices);
                return Ok((Side::Own(own.start as u32), own.len(), Box::new(renumber)));
            }
            let labels = rows_in_use(&lines)?;
            let side = Side::Listed(Rc::new(Halo::new(cluster, &labels, len)?));
            Ok((side, labels.len(), Box::new(move |indices| places_among(&labels, len, indices))))
        };
        let (rows, height, row) = side(entries.clone(), is_own[0])?;
        let (columns, width, column) = side(entries.t(), is_own[1])?;
        entries.clear_cache();
        Ok(Self { matrix: renumbered(entries, (height, width), [&row, &column])?, rows, columns })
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
    pub(super) fn tiles(&self) -> Result<Vec<Tile<T>>> {
        let tiles = match self.tiles.get() {
            Some(tiles) => tiles,
            None => {
                let stored = if self.is_transposed { self.t() } else { self.clone() };
                let tiles = self.cluster.together(|| stored.cut_into_tiles())?;
                self.cluster.context().clear_pool(); // Renumbering has left arrays of every size.
                self.tiles.get_or_init(|| tiles)
            }
        };
        Ok(tiles.iter().map(if self.is_transposed { Tile::t } else { Tile::clone }).collect())
    }

    fn cut_into_tiles(&self) -> Result<Vec<Tile<T>>> {
        let (cluster, block) = (&self.cluster, &self.block);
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
            few if few * MESH <= self.nnz() => Ok(vec![
                Tile::new(cluster, &part(false)?, [false; 2])?,
                Tile::new(cluster, &part(true)?, [true; 2])?,
            ]),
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
        self.tiles.get().into_iter().flatten().map(|tile| tile.matrix.prepared_bytes()).sum()
    }

    /// The same matrix, with each block [laid out](ClMatrix::prepare) for many products A·x.
    pub fn prepare(&self) -> Result<Self> {
        self.cluster.together(|| {
            let prepared = |tile: Tile<T>| Ok(Tile { matrix: tile.matrix.prepare()?, ..tile });
            let tiles = self.tiles()?.into_iter().map(prepared).collect::<Result<Vec<_>>>()?;
            let mut prepared = self.clone();
            (prepared.tiles, prepared.is_transposed) = (Rc::new(tiles.into()), false);
            Ok(prepared)
        })
    }
}
