//! Seeded graphs and matrices, for tests and benchmarks.
//!
//! The same arguments give the same result on every platform. Entries are sorted by row and
//! then column, and no position repeats. Values are whole numbers from 1 to 100 in every
//! element type (`true` for `bool`), and are equal at (i, j) and (j, i).
//!
//! [`rmat`] follows Chakrabarti, Zhan and Faloutsos, "R-MAT: a recursive model for graph mining",
//! 2004.
//!
//! ```
//! let grid = sparsecl::io::generate::grid::<f32>(2, 3, 7)?;
//! assert_eq!((grid.shape, grid.entries.len()), ((6, 6), 14));
//! # Ok::<(), sparsecl::Error>(())
//! ```

use rand::seq::SliceRandom;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::share::Share;
use super::{FileElement, Triplets};
use crate::device::host_memory::{ensure_host_room, host_array};
use crate::{Error, Result};

/// A directed R-MAT graph on 2^`scale` vertices, with Graph500's parameters (0.57, 0.19, 0.19,
/// 0.05) and randomly permuted labels.
///
/// `edge_factor` edges are drawn for each vertex. Repeats are dropped; self-loops are kept.
pub fn rmat<T: FileElement>(scale: u32, edge_factor: usize, seed: u64) -> Result<Triplets<T>> {
    rmat_share(scale, edge_factor, seed, Share::WHOLE)
}

/// A run of its draws. Another run may repeat an entry.
pub(crate) fn rmat_share<T: FileElement>(
    scale: u32,
    edge_factor: usize,
    seed: u64,
    share: Share,
) -> Result<Triplets<T>> {
    // Where each of the first three quadrants ends, among the values of a `u32`.
    const QUADRANT_ENDS: [u64; 3] = [(57 << 32) / 100, (76 << 32) / 100, (95 << 32) / 100];

    if scale > 31 {
        let reason = format!("{scale} is above 31, the most that 32-bit indices allow");
        return Err(Error::invalid("scale", reason));
    }
    let vertices = 1_u32 << scale;
    let all = edge_factor as u128 * u128::from(vertices);
    let [start, end] =
        [share.rank, share.rank + 1].map(|rank| all * rank as u128 / share.readers as u128);
    let edges = fit("the number of edges", end - start)?;
    let mut positions = reserve(edges)?;
    ensure_result_fits::<T>(u64::from(edges).min(u64::from(vertices).pow(2)) as u32)?;

    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut labels = reserve(vertices)?;
    labels.extend(0..vertices);
    labels.shuffle(&mut random);
    random.advance(start * u128::from(scale));
    positions.extend((0..edges).map(|_| {
        let (mut row, mut column) = (0, 0);
        for _ in 0..scale {
            let draw = u64::from(random.next_u32());
            let quadrant = QUADRANT_ENDS.iter().filter(|&&end| draw >= end).count();
            (row, column) = (2 * row + quadrant / 2, 2 * column + quadrant % 2);
        }
        position(labels[row], labels[column])
    }));
    positions.sort_unstable();
    positions.dedup();
    with_values((vertices, vertices), positions, seed)
}

/// A `rows` × `columns` lattice, numbered row by row, in which each vertex has an edge to the
/// neighbour on each of its four sides. The seed decides only the values.
pub fn grid<T: FileElement>(rows: usize, columns: usize, seed: u64) -> Result<Triplets<T>> {
    grid_share(rows, columns, seed, Share::WHOLE)
}

/// The edges out of a run of its vertices.
pub(crate) fn grid_share<T: FileElement>(
    rows: usize,
    columns: usize,
    seed: u64,
    share: Share,
) -> Result<Triplets<T>> {
    let vertices = fit("the number of vertices", rows as u128 * columns as u128)?;
    let edges = (4 * u128::from(vertices)).saturating_sub(2 * (rows as u128 + columns as u128));
    let run = share.of(vertices.into());
    let edges = fit("the number of edges", edges.min(4 * u128::from(run.end - run.start)))?;
    let mut positions = reserve(edges)?;
    ensure_result_fits::<T>(edges)?;
    for vertex in run.start as u32..run.end as u32 {
        let columns = columns as u32;
        let neighbours = [
            vertex.checked_sub(columns),
            (vertex % columns > 0).then(|| vertex - 1),
            (vertex % columns < columns - 1).then(|| vertex + 1),
            (vertex < vertices - columns).then(|| vertex + columns),
        ];
        positions.extend(neighbours.iter().flatten().map(|&to| position(vertex, to)));
    }
    with_values((vertices, vertices), positions, seed)
}

/// A matrix with exactly `entries` entries, in which every position is equally likely.
pub fn uniform<T: FileElement>(
    shape: (usize, usize),
    entries: usize,
    seed: u64,
) -> Result<Triplets<T>> {
    let rows = fit("the number of rows", shape.0 as u128)?;
    let columns = fit("the number of columns", shape.1 as u128)?;
    let entries = fit("the number of entries", entries as u128)?;
    let Some(empty) = (u64::from(rows) * u64::from(columns)).checked_sub(entries.into()) else {
        let reason = format!("{entries} do not fit in a {rows}×{columns} matrix");
        return Err(Error::invalid("number of entries", reason));
    };

    // Drawing the rarer kind of position keeps collisions below one in two.
    let wanted = empty.min(entries.into()) as u32;
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut drawn = reserve(wanted)?;
    ensure_result_fits::<T>(entries)?;
    while drawn.len() < wanted as usize {
        drawn.resize_with(wanted as usize, || {
            position(random.random_range(0..rows), random.random_range(0..columns))
        });
        drawn.sort(); // The stable sort makes use of the sorted start.
        drawn.dedup();
    }
    if wanted == entries {
        return with_values((rows, columns), drawn, seed);
    }
    let mut holes = drawn.into_iter().peekable();
    let all = (0..rows).flat_map(|row| (0..columns).map(move |column| position(row, column)));
    let mut positions = reserve(entries)?;
    positions.extend(all.filter(|position| holes.next_if_eq(position).is_none()));
    with_values((rows, columns), positions, seed)
}

/// A row and a column in one word, which sorts by row and then column.
fn position(row: u32, column: u32) -> u64 {
    u64::from(row) << 32 | u64::from(column)
}

fn with_values<T: FileElement>(
    shape: (u32, u32),
    positions: Vec<u64>,
    seed: u64,
) -> Result<Triplets<T>> {
    let mut entries = reserve(positions.len() as u32)?;
    entries.extend(positions.into_iter().map(|position| {
        let either_way = position.min(position.rotate_left(32));
        let value = 1 + xxh3_64_with_seed(&either_way.to_le_bytes(), seed) % 100;
        let (row, column) = ((position >> 32) as usize, position as u32 as usize);
        (row, column, T::from_small(value as u8))
    }));
    let shape = (shape.0 as usize, shape.1 as usize);
    Ok(Triplets { shape, entries })
}

fn fit(what: &'static str, size: u128) -> Result<u32> {
    u32::try_from(size).map_err(|_| Error::TooLarge { what, size })
}

/// Refuses now what would otherwise be refused after all the drawing and sorting.
fn ensure_result_fits<T>(entries: u32) -> Result<()> {
    ensure_host_room::<(usize, usize, T)>(entries as usize)
}

fn reserve<T>(count: u32) -> Result<Vec<T>> {
    host_array(count as usize)
}
