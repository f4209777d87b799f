//! Which process holds what.
//!
//! The indices of each dimension fall into as many parts as there are processes. Process q holds
//! part q of a vector, which is a range. On an r×c grid, a row of part q lies in q's row of the grid
//! and a column of part q in q's column, so a vector entry travels to only r or c processes.
//!
//! Boman, Devine and Rajamanickam, "Scalable matrix computations on large scale-free graphs using
//! 2D graph partitioning", 2013.

use std::ops::Range;

use super::Cluster;
use crate::{Op, Result, op};

/// A matrix is a mesh if at most one entry in so many joins different parts.
pub(super) const MESH: u64 = 4;
/// Blocks that differ by fewer entries than this are even enough.
const SLACK: u64 = 1 << 10;

/// How a matrix is cut into a block for each process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The number of blocks down a column.
    pub rows: usize,
    /// The number of blocks along a row.
    pub columns: usize,
    /// Whether a block's rows and columns are chosen by a hash, rather than in ranges. That evens
    /// out a graph whose hubs have neighbouring numbers.
    pub is_scattered: bool,
}

/// The indices below `len` that process `rank` of `size` holds of a vector.
pub(super) fn range_of(len: usize, rank: usize, size: usize) -> Range<usize> {
    let run = len.div_ceil(size);
    (rank * run).min(len)..((rank + 1) * run).min(len)
}

/// One direction of the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cut {
    pub places: u32,
    /// The difference in rank between neighbours.
    stride: u32,
    size: u32,
    is_scattered: bool,
}

impl Cut {
    /// The share of a rank that says where it is in this direction. A rank is the sum of its two.
    pub fn place_of(self, rank: usize) -> u32 {
        rank as u32 / self.stride % self.places * self.stride
    }

    /// The place of each index below `len`.
    pub fn placer(self, len: usize) -> Op<(u32,), u32> {
        let Self { places, stride, size, is_scattered } = self;
        let run = (len as u32).div_ceil(size).max(1);
        op!(|index: u32| {
            let hashed = (u64::from(index.wrapping_mul(0x9e37_79b1)) * u64::from(size)) >> 32;
            let part = if is_scattered { hashed as u32 } else { index / run };
            part / stride % places * stride
        })
    }

    /// Whether an index below `len` lies in the block of process `rank`.
    pub fn is_at(self, rank: usize, len: usize) -> Op<(u32,), bool> {
        let (place, own) = (self.placer(len), self.place_of(rank));
        if self.is_scattered || self.places * self.stride < self.size {
            return op!(|index| place(index) == own);
        }
        let [start, end] = [own, own + self.stride]
            .map(|part| range_of(len, part as usize, self.size as usize).start as u32);
        op!(|index: u32| (start..end).contains(&index))
    }

    /// The indices below `len` that lie in the block of process `rank`.
    pub fn indices_at(self, rank: usize, len: usize) -> Vec<u32> {
        let is_own = self.is_at(rank, len);
        (0..len as u32).filter(|&index| is_own(index)).collect()
    }

    /// Whether each block has just the indices that its process holds of a vector.
    pub fn follows_vectors(self) -> bool {
        self.size == 1 || self.places == self.size && !self.is_scattered
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout {
    pub rows: Cut,
    pub columns: Cut,
}

impl Layout {
    pub fn on(Grid { rows, columns, is_scattered }: Grid) -> Self {
        let cut = |places: usize, stride: usize| Cut {
            places: places as u32,
            stride: if places > 1 { stride as u32 } else { 1 },
            size: (rows * columns) as u32,
            is_scattered,
        };
        Self { rows: cut(rows, columns), columns: cut(columns, 1) }
    }

    /// Each process has the whole rows of its range.
    pub fn by_rows(size: usize) -> Self {
        Self::on(Grid { rows: size, columns: 1, is_scattered: false })
    }

    /// Whole rows for a mesh, and else the squarest grid: in ranges if those are even, or scattered.
    /// It is wide, which keeps the sums of x·A in few processes, unless the positions count `both_ways`
    /// and A·x will serve.
    pub fn choose(
        cluster: &Cluster,
        shape: (usize, usize),
        positions: impl Iterator<Item = (u32, u32)>,
        both_ways: bool,
    ) -> Result<Self> {
        if let Some(grid) = cluster.grid {
            return Ok(Self::on(grid));
        }
        let size = cluster.size();
        let rows = (1..=size.isqrt()).rfind(|rows| size.is_multiple_of(*rows)).unwrap_or(1);
        let rows = if both_ways { size / rows } else { rows };
        let square = |is_scattered| Self::on(Grid { rows, columns: size / rows, is_scattered });
        let (ranges, run) = (square(false), |len: usize| len.div_ceil(size).max(1) as u32);
        let places = |cut: Cut| Vec::from_iter((0..size).map(|part| cut.place_of(part) as usize));
        let (row_places, column_places) = (places(ranges.rows), places(ranges.columns));

        let (runs, mut loads, mut crossing) =
            ((run(shape.0), run(shape.1)), [(); 2].map(|()| vec![0; size]), 0);
        let mut count = |row_part: usize, column_part: usize| {
            loads[0][row_part] += 1;
            loads[1][row_places[row_part] + column_places[column_part]] += 1;
            crossing += usize::from(row_part != column_part);
        };
        for (i, j) in positions {
            let (row_part, column_part) = ((i / runs.0) as usize, (j / runs.1) as usize);
            count(row_part, column_part);
            if both_ways {
                count(column_part, row_part);
            }
        }
        let blocks = |loads: &Vec<u64>| {
            let own: u64 = cluster.link().round(Ok(loads.clone()))?.into_iter().sum();
            cluster.counts(own as usize)
        };
        let (row_blocks, square_blocks) = (blocks(&loads[0])?, blocks(&loads[1])?);
        let entries: u64 = row_blocks.iter().sum();
        let mean = entries / size as u64;
        let is_even = |blocks: &[u64]| blocks.iter().all(|&block| block <= mean + mean / 4 + SLACK);
        Ok(match cluster.total(crossing)? * MESH <= entries && is_even(&row_blocks) {
            true => Self::by_rows(size),
            false => square(!is_even(&square_blocks)),
        })
    }

    pub fn grid(self) -> Grid {
        let (rows, columns) = (self.rows.places as usize, self.columns.places as usize);
        Grid { rows, columns, is_scattered: self.rows.is_scattered }
    }

    pub fn t(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// The process that holds each position of a matrix of this shape.
    pub fn holder(self, shape: (usize, usize)) -> impl Fn(u32, u32) -> usize {
        let (row, column) = (self.rows.placer(shape.0), self.columns.placer(shape.1));
        move |i, j| (row(i) + column(j)) as usize
    }
}
