//! Aggregates of rows, of columns and of all entries.

use super::super::model::statistics::{mean, mode, sum, values, variance, winner};
use super::*;

checks! { on:
    "aggregate sum rows csr" => gives!(on, a: Csr = on.a; a.rows().sum() => a.aggregate_rows(sum));
    "aggregate sum rows dense" => gives!(on, a: Dense = on.tall;
        a.rows().sum() => a.aggregate_rows(sum));
    "aggregate sum columns csr" => gives!(on, a: Csr = on.a;
        a.columns().sum() => a.t().aggregate_rows(sum));
    "aggregate sum columns dense" => gives!(on, a: Dense = on.tall;
        a.columns().sum() => a.t().aggregate_rows(sum));
    "aggregate count rows coo" => gives!(on, a: Coo = on.a; a.rows().count() => a.row_counts());
    // So few factors are not 1 or -1 that every product fits.
    "aggregate product columns csc" => gives!(on,
        a: Csc = on.a.map_indexed(|i, _, v| Some(if i < 8 { v } else { v % 2 * 2 - 1 }));
        a.columns().product() => a.t().aggregate_rows(|line| values(line).product::<i32>()));
    "aggregate min rows" => gives!(on, a: Csr = on.a;
        a.rows().min() => a.aggregate_rows(|row| winner(row, i32::lt).1));
    "aggregate argmin rows" => gives!(on, a: Csr = on.a;
        a.rows().argmin() => a.aggregate_rows(|row| winner(row, i32::lt).0 as u32));
    "aggregate mode rows" => gives!(on, a: Csr = on.a;
        a.rows().mode() => a.aggregate_rows(|row| mode(values(row)).unwrap_or(0)));
    "aggregate reduce rows in order" => gives!(on, a: Csr = on.a;
        a.rows().reduce(&op!(|_, last| last)) => a.aggregate_rows(|row| row[row.len() - 1].1));
    "aggregate mean rows f64" => gives!(on, a: Csr = on.a;
        a.rows().mean() => a.aggregate_rows(mean)).map(Trial::roughly);
    "aggregate mean absent_as_zero" => gives!(on, a: Csr = on.a.map_values(|v| v as f32);
        a.rows().absent_as_zero().mean()
        => on.a.aggregate_rows(sum).map(|sum| Some(sum.unwrap_or(0) as f32 / on.n as f32))
    ).map(Trial::roughly);
    "aggregate variance rows" => gives!(on, a: Csr = on.a; a.rows().variance_as::<f32>()
        => a.aggregate_rows(|row| variance(row, 0))).map(Trial::roughly);
    "aggregate std_dev columns dense" => gives!(on, a: Dense = on.tall;
        a.columns().sample().std_dev_as::<f32>()
        => a.t().aggregate_rows(|line| variance(line, 1).sqrt())).map(Trial::roughly);
    "aggregate any rows" => gives!(on, a: Csr = on.b.map_values(|v| v > 2);
        a.rows().any() => a.aggregate_rows(|row| values(row).any(|holds| holds)));
    "aggregate all vector" => gives!(on, x: Dense = Vector::from_fn(on.n, |i| Some(i != on.n - 2));
        x.all().map(scalar) => scalar(Some(false)));
    "aggregate sum entries" => gives!(on, a: Csc = on.a;
        a.entries().sum().map(scalar) => scalar(Some(a.values().iter().sum::<i32>())));
    "aggregate argmax entries" => gives!(on, a: Csr = on.a; a.entries().argmax().map(scalar) => {
        let ((i, j), _) = winner(&Vec::from_iter(a.entries.clone()), i32::gt);
        scalar(Some((i as u32, j as u32)))
    });
    "aggregate max vector" => gives!(on, x: Sparse = on.x;
        x.max().map(scalar) => scalar(x.reduce(i32::max)));
    "aggregate norm" => gives!(on, x: Sparse = on.x.map(|v| Some(v? as f32)); Ok(scalar(Some(x.norm()?)))
        => scalar(x.map(|v| Some(v? * v?)).reduce(|p, q| p + q).map(f32::sqrt))).map(Trial::roughly);
    "top_k rows csr" => gives!(on, a: Csr = on.a; a.rows().top_k(2) => a.best_of_rows(2, Descending));
    "top_k vector dense" => gives!(on, y: Dense = on.y; y.top_k(9) => y.best(9, Descending));
    "scan" => gives!(on, y: Sparse = on.y; y.scan(&add()) => y.scan(&*add()));
}
