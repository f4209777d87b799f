//! Element-wise operations and aggregates on full square matrices, stored by rows.

use sparsecl::prelude::*;

use crate::Result;
use crate::digest::{self, of_matrix, of_vector, term};
use crate::table::{Table, Target};

pub fn report(table: &mut Table, entries: usize) -> Result {
    table.measure_bandwidth(entries)?;
    let side = entries.isqrt();
    let bytes = |arrays: usize| Target::Bytes(arrays * 4 * side * side);
    // Under 256, so that a line's sum is exact.
    let draw = op!(|i: u32, j: u32| {
        let mixed = (i.wrapping_mul(0x9E37_79B9) ^ j).wrapping_mul(0x85EB_CA6B);
        ((mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35) >> 24) as f32
    });
    let full = ClMatrix::fill(&table.ctx, (side, side), true)?;
    let [a, b] =
        [0, side as u32].map(|top| full.map_indexed(&op!(|i, j, _| Some(draw(top + i, j)))));
    let (a, b) = (a?, b?);
    let on_host = &*draw;
    let at = |i: usize, j: usize| on_host(i as u32, j as u32);
    let sum = |term: &(dyn Fn(usize, usize) -> _ + Sync)| {
        digest::sum(side, |i| (0..side).map(|j| term(i, j)).sum())
    };
    println!("The inputs are {side}×{side}.");
    table.print_titles();

    let add = || a.map2(&b, &op!(|l, r| Some(l? + r?)));
    let expected = sum(&|i, j| term(i, j, at(i, j) + at(side + i, j)));
    table.row("map2", add, expected, |c| Ok((of_matrix(c)?, bytes(3))));

    let pmax = || a.pmax().scalar(100.0).with(&b).eval();
    let expected = sum(&|i, j| term(i, j, at(i, j).max(at(side + i, j)).max(100.0)));
    table.row("pmax", pmax, expected, |c| Ok((of_matrix(c)?, bytes(3))));

    let judge = |y: &_| Ok((of_vector(y)?, bytes(1)));
    let expected = sum(&|i, j| term(i, 0, at(i, j)));
    table.row("row sums", || a.rows().sum(), expected, judge);
    let expected = sum(&|i, j| term(j, 0, at(i, j)));
    table.row("column sums", || a.columns().sum(), expected, judge);

    let argmax = || a.columns().argmax();
    let expected = digest::sum(side, |j| {
        let first_greatest = (0..side).rev().max_by_key(|&i| at(i, j) as u32);
        term(j, 0, first_greatest.unwrap_or(0) as f32)
    });
    table.row("column argmax", argmax, expected, |y| Ok((of_vector(y)?, bytes(1))));
    Ok(())
}
