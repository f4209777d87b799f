//! Everything but SpGeMM, on one CSR matrix. Indices and values have four bytes each.

use std::num::Wrapping;
use std::time::Instant;

use sparsecl::prelude::*;

use crate::digest::{of_matrix, of_vector, term, weight};
use crate::generated::{Family, Generated};
use crate::peer::Peer;
use crate::table::{Table, Target};
use crate::{Result, algorithms, features};

pub fn plus_times() -> Semiring<f32, f32, f32> {
    Semiring::multiply(op!(|l, r| l * r)).reduce(op!(|p, q| p + q))
}

pub fn plus() -> Op<(Option<f32>, Option<f32>), Option<f32>> {
    op!(|l, r| match (l, r) {
        (Some(l), Some(r)) => Some(l + r),
        _ => l.or(r),
    })
}

/// An entry of x. `peer.py` has the same.
pub fn factor(index: usize) -> f32 {
    (1 + index % 3) as f32
}

pub fn is_in_frontier(vertex: usize, percent: u64) -> bool {
    (weight(vertex).0 >> 32) % 100 < percent
}

pub fn upload(ctx: &Context, host: &Generated) -> Result<ClMatrix<f32>> {
    let (start, a) = (Instant::now(), host.upload(ctx)?);
    let (rows, entries, time) = (host.size, a.nnz(), start.elapsed());
    println!("The input has {rows} rows and {entries} entries, uploaded in {time:.1?}.");
    Ok(a)
}

pub fn report(table: &mut Table, family: Family, entries: usize) -> Result {
    table.measure_bandwidth(entries)?;
    let host = &family.generate(entries);
    let a = &upload(&table.ctx, host)?;
    table.peer = Peer::start(table.ctx.device(), host);
    table.print_titles();

    spmv(table, host, a)?;
    // The grid has four times the rows, and so 2³¹ features.
    if family != Family::Grid {
        features::products(table, host, a)?;
    }
    table.peer = None;
    maps(table, host, a)?;
    aggregates(table, host, a);
    with_the_transpose(table, host, a)?;
    frontiers(table, host, a)?;
    algorithms::report(table, host, a);
    Ok(())
}

fn spmv(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) -> Result {
    let expected = host.sum(|i, j, v| term(i, 0, v * factor(j)));
    let x = ClVector::from_dense(&table.ctx, &Vec::from_iter((0..host.size).map(factor)))?;
    let (mut y, semiring) = (x.clone(), plus_times());
    for (name, a) in [("spmv", a), ("spmv, prepared", &a.prepare()?)] {
        let call = || a.spmv_into(&x, &semiring, &mut y).map(|()| y.clone());
        // The peer's result has a zero for each empty row, so only the digests can agree.
        table.row(name, call, expected, |y| Ok((of_vector(y)?, Target::Peer("spmv", None))));
    }
    table.row("prepare", || a.prepare(), host.sum(term), |a| Ok((of_matrix(a)?, Target::None)));
    Ok(())
}

fn maps(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) -> Result {
    let (rows, entries, whole) = (host.size, a.nnz(), host.sum(term));
    let (factor, floor) = (2.0, 2.0);
    let double = || a.map(&op!(|v| Some(v? * factor)));
    table.row("map, keeping", double, Wrapping(2) * whole, |c| {
        Ok((of_matrix(c)?, Target::Bytes(8 * entries)))
    });

    let heavy = || a.map(&op!(|v| v.filter(|v| *v > floor)));
    let expected = host.sum(|i, j, v| term(i, j, if v > floor { v } else { 0.0 }));
    table.row("map, dropping half", heavy, expected, |c| {
        Ok((of_matrix(c)?, Target::Bytes(8 * (rows + entries + c.nnz()))))
    });

    let b = double()?;
    let sum = || a.map2(&b, &op!(|l, r| Some(l? + r?)));
    table.row("map2, same positions", sum, Wrapping(3) * whole, |c| {
        Ok((of_matrix(c)?, Target::Bytes(12 * entries)))
    });
    Ok(())
}

fn aggregates(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) {
    let (rows, entries) = (host.size, a.nnz());
    // The whole sum is too large to be exact in `f32`.
    let total = || a.entries().sum_as::<u64>();
    let expected = host.sum(|_, _, v| Wrapping(v as u64));
    table.row("sum of entries", total, expected, |sum| {
        Ok((Wrapping(sum.unwrap_or(0)), Target::Bytes(4 * entries)))
    });

    let (by_rows, expected) = (|| a.rows().sum(), host.sum(|i, _, v| term(i, 0, v)));
    table.row("row sums", by_rows, expected, |y| {
        Ok((of_vector(y)?, Target::Bytes(4 * entries + 8 * rows)))
    });

    let by_columns = || {
        a.clear_cache();
        a.columns().sum()
    };
    let expected = host.sum(|_, j, v| term(j, 0, v));
    table.row("column sums", by_columns, expected, |y| {
        Ok((of_vector(y)?, Target::Bytes(8 * entries + 4 * rows)))
    });
}

fn with_the_transpose(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) -> Result {
    let (offsets, entries) = (12 * host.size, a.nnz());
    let transpose = || {
        a.clear_cache();
        Ok(a.to_format(Format::Csc)?.t())
    };
    let transposed = host.sum(|i, j, v| term(j, i, v));
    table.row("CSR to CSC", transpose, transposed, |c| Ok((of_matrix(c)?, Target::None)));

    let b = transpose()?;
    let plus = plus();
    let (union, expected) = (|| a.map2(&b, &plus), host.sum(term) + transposed);
    table.row("map2, A + Aᵀ", union, expected, |c| {
        let bytes = offsets + 16 * entries + 8 * c.nnz();
        Ok((of_matrix(c)?, Target::Bytes(bytes)))
    });

    let intersection = || a.map2(&b, &op!(|l, r| Some(l? * r?)));
    let expected = host.sum(|i, j, v| {
        let mirror = host.columns[host.span(j)].binary_search(&i);
        mirror.map_or(Wrapping(0), |k| term(i, j, v * host.values[host.offsets[j] + k]))
    });
    table.row("map2, A ∘ Aᵀ", intersection, expected, |c| {
        // Only the values that meet need to be read.
        let bytes = offsets + 8 * entries + 16 * c.nnz();
        Ok((of_matrix(c)?, Target::Bytes(bytes)))
    });
    Ok(())
}

fn frontiers(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) -> Result {
    let semiring = plus_times();
    for percent in [1, 10] {
        let is_present = |i: usize| is_in_frontier(i, percent);
        let pairs = (0..host.size).filter(|&i| is_present(i)).map(|i| (i, 1.0));
        let x = ClVector::from_pairs(&table.ctx, host.size, pairs)?;
        let expected = host.sum(|i, j, v| term(j, 0, if is_present(i) { v } else { 0.0 }));
        let name = format!("spmspv {percent}%");
        let judge = |y: &_| Ok((of_vector(y)?, Target::None));
        table.row(&name, || x.spmspv(a, &semiring), expected, judge);
    }
    Ok(())
}
