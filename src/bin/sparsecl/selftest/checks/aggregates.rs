//! Aggregates of rows, of columns and of all entries.

use std::cmp::Reverse;

use sparsecl::Aggregate;

use super::*;

/// The indices and values of a row or a column.
type Line = [(usize, i32)];

pub const CHECKS: &[Check] = &[
    check("aggregate sum rows csr", |on| {
        rows(on, Csr, sum, |of| of.sum())
    }),
    check("aggregate sum rows dense", |on| {
        rows(on, Dense, sum, |of| of.sum())
    }),
    check("aggregate sum columns csr", |on| {
        columns(on, Csr, sum, |of| of.sum())
    }),
    check("aggregate sum columns dense", |on| {
        columns(on, Dense, sum, |of| of.sum())
    }),
    check("aggregate count rows coo", |on| {
        rows(on, Coo, |line| line.len() as u32, |of| of.count())
    }),
    check("aggregate product columns csc", |on| {
        // So few factors are not 1 or -1 that every product fits.
        let table = (on.a).map(|i, _, v| Some(if i < 8 { v } else { v % 2 * 2 - 1 }));
        let a = on.matrix(&table, Csc)?;
        let expected = table.t().per_row(|line| values(line).product::<i32>());
        gives(expected, move || a.columns().product())
    }),
    check("aggregate min rows", |on| {
        rows(
            on,
            Csr,
            |line| values(line).fold(i32::MAX, i32::min),
            |of| of.min(),
        )
    }),
    check("aggregate argmin rows", |on| {
        let first_least = |line: &Line| line.iter().min_by_key(|e| e.1).map_or(0, |e| e.0 as u32);
        rows(on, Csr, first_least, |of| of.argmin())
    }),
    check("aggregate mode rows", |on| {
        rows(on, Csr, mode, |of| of.mode())
    }),
    check("aggregate reduce rows in order", |on| {
        rows(
            on,
            Csr,
            |line| line[line.len() - 1].1,
            |of| of.reduce(&op!(|_, last| last)),
        )
    }),
    check("aggregate mean rows f64", |on| {
        rows(on, Csr, mean, |of| of.mean()).map(Trial::roughly)
    }),
    check("aggregate mean absent_as_zero", |on| {
        let (a, sums) = (on.matrix(&floats(&on.a), Csr)?, on.a.per_row(sum));
        let expected = Table::vector(on.n, |i| {
            Some(sums.get(i, 0).unwrap_or(0) as f32 / on.n as f32)
        });
        gives(expected, move || a.rows().absent_as_zero().mean()).map(Trial::roughly)
    }),
    check("aggregate variance rows", |on| {
        let variance = |line: &Line| squares(line) / line.len() as f64;
        rows(on, Csr, variance, |of| of.variance_as::<f32>()).map(Trial::roughly)
    }),
    check("aggregate std_dev columns dense", |on| {
        let deviation = |line: &Line| (squares(line) / (line.len() - 1) as f64).sqrt();
        columns(on, Dense, deviation, |of| of.sample().std_dev_as::<f32>()).map(Trial::roughly)
    }),
    check("aggregate any rows", |on| {
        let table = on.b.map(|_, _, v| Some(v > 2));
        let a = on.matrix(&table, Csr)?;
        gives(table.per_row(|row| row.iter().any(|e| e.1)), move || {
            a.rows().any()
        })
    }),
    check("aggregate all vector", |on| {
        let x = on.vector(&Table::vector(on.n, |i| Some(i != on.n - 2)), Dense)?;
        gives(Table::list(&[false]), move || x.all().map(Table::scalar))
    }),
    check("aggregate sum entries", |on| {
        let (a, total) = (on.matrix(&on.a, Csc)?, on.a.values().iter().sum::<i32>());
        gives(Table::list(&[total]), move || {
            a.entries().sum().map(Table::scalar)
        })
    }),
    check("aggregate argmax entries", |on| {
        let (a, first) = (on.matrix(&on.a, Csr)?, on.a.triplets().min_by_key(|e| -e.2));
        let expected = Table::scalar(first.map(|(i, j, _)| (i as u32, j as u32)));
        gives(expected, move || a.entries().argmax().map(Table::scalar))
    }),
    check("aggregate max vector", |on| {
        let (x, greatest) = (on.vector(&on.x, Sparse)?, on.x.values().into_iter().max());
        gives(Table::scalar(greatest), move || x.max().map(Table::scalar))
    }),
];

fn values(line: &Line) -> impl Iterator<Item = i32> {
    line.iter().map(|entry| entry.1)
}

fn sum(line: &Line) -> i32 {
    values(line).sum()
}

fn mean(line: &Line) -> f64 {
    f64::from(sum(line)) / line.len() as f64
}

/// The sum of the squared distances from the mean.
fn squares(line: &Line) -> f64 {
    let mean = mean(line);
    values(line).map(|v| (f64::from(v) - mean).powi(2)).sum()
}

fn mode(line: &Line) -> i32 {
    let count = |value: &i32| Reverse(values(line).filter(|v| v == value).count());
    (1..=9).min_by_key(count).unwrap_or(0)
}

type Method<R> = fn(Aggregate<i32>) -> Result<ClVector<R>>;

fn rows<H: Element, R: Element>(
    on: &Setup,
    format: Format,
    host: fn(&Line) -> H,
    method: Method<R>,
) -> Result<Trial> {
    let (table, _) = on.pair(&[format]);
    let a = on.matrix(table, format)?;
    gives(table.per_row(host), move || method(a.rows()))
}

fn columns<H: Element, R: Element>(
    on: &Setup,
    format: Format,
    host: fn(&Line) -> H,
    method: Method<R>,
) -> Result<Trial> {
    let (table, _) = on.pair(&[format]);
    let a = on.matrix(table, format)?;
    gives(table.t().per_row(host), move || method(a.columns()))
}
