//! Lazy expressions.

use super::*;

pub const CHECKS: &[Check] = &[
    check("view dense subset", |on| {
        let (a, b) = (
            on.matrix(&on.tall, Dense)?,
            on.matrix(&on.block.t(), Dense)?,
        );
        let expected = on
            .tall
            .zip(&on.block, &*minus())
            .pick_rows(&on.indices)
            .t()
            .pick_rows(&[3, 2, 1])
            .t();
        let view = a.view().map2(b.view().t(), &minus());
        let view = view.rows(on.list(&on.indices)?).cols((1..4).rev());
        gives(expected, move || view.eval())
    }),
    check("view of a sequence", |on| {
        let (column, row) = (
            View::seq(&on.ctx(), 3, 2, on.n),
            View::seq(&on.ctx(), 1, 1, 5).t(),
        );
        let view = column
            .map2(row, &times())
            .map2(View::scalar(&on.ctx(), 7), &minus())
            .at(..);
        let cell = |i: usize, j: usize| Some((3 + 2 * i as i32) * (1 + j as i32) - 7);
        gives(
            Table::vector(5 * on.n, |k| cell(k % on.n, k / on.n)),
            move || view.eval(),
        )
    }),
    check("view aggregate", |on| {
        let view = on
            .matrix(&on.block, Dense)?
            .view()
            .map(&op!(|v| Some(v? * v?)));
        let expected = on
            .block
            .t()
            .per_row(|line| line.iter().map(|e| e.1 * e.1).sum::<i32>());
        gives(expected, move || view.each_column().sum())
    }),
    check("view sparse sweep", |on| {
        let (a, y) = (on.matrix(&on.a, Csr)?, on.vector(&on.y, Dense)?);
        let view = a.view().sweep(Margin::Columns, &y, &times());
        gives(on.a.map(|_, j, v| Some(v * on.y.get(j, 0)?)), move || {
            view.eval()
        })
    }),
    check("view sparse subset", |on| {
        let a = on.matrix(&on.a, Csr)?;
        let view = a.view().t().map2(&a, &minus()).rows(on.list(&on.indices)?);
        gives(
            on.a.t().zip(&on.a, &*minus()).pick_rows(&on.indices),
            move || view.eval(),
        )
    }),
];
