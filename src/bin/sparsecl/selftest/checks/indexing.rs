//! Reading and writing by index, and sorting.

use super::*;

pub const CHECKS: &[Check] = &[
    check("index get", |on| {
        let (a, last) = (on.matrix(&on.a, Csc)?, on.a.row(HUB).last());
        let column = last.map_or(0, |entry| entry.0);
        gives(Table::scalar(on.a.get(HUB, column)), move || {
            a.get(HUB, column).map(Table::scalar)
        })
    }),
    check("index set csr", |on| {
        let expected = Table::new(on.a.shape, on.a.triplets().chain([(6, 3, 70)]));
        leaves(expected, on.matrix_target(&on.a, Csr), |a| {
            a.set(6, 3, Some(70))
        })
    }),
    check("index set dense vector", |on| {
        leaves(
            on.full.filter(|i, _| i != 5),
            on.vector_target(&on.full, Dense),
            |x| x.set(5, None),
        )
    }),
    check("index gather", |on| {
        let (x, indices) = (on.vector(&on.x, Dense)?, on.list(&on.indices)?);
        gives(on.x.pick_rows(&on.indices), move || x.gather(&indices))
    }),
    check("index roots", |on| {
        let parents =
            Vec::from_iter((0..on.n).map(|i| i as u32 - on.indices[i] % (i as u32 % 20 + 1)));
        let mut roots = parents.clone();
        (0..on.n).for_each(|i| roots[i] = roots[parents[i] as usize]);
        let parents = on.list(&parents)?;
        let mut trial = gives(Table::list(&roots), move || parents.roots())?;
        trial.rounds = 5; // No tree is deeper than 20.
        Ok(trial)
    }),
    check("index values", |on| {
        let a = on.matrix(&on.tall, Dense)?;
        gives(Table::list(&on.tall.values()), move || a.values())
    }),
    check("index row", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(on.a.pick_rows(&[HUB as u32]).t(), move || a.row(HUB))
    }),
    check("index column", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(Table::vector(on.n, |i| on.a.get(i, HUB + 1)), move || {
            a.column(HUB + 1)
        })
    }),
    check("index diagonal", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(Table::vector(on.n, |i| on.a.get(i, i)), move || {
            a.diagonal()
        })
    }),
    check("index extract_rows csr", |on| extract_rows(on, Csr)),
    check("index extract_rows dense", |on| extract_rows(on, Dense)),
    check("index extract_columns coo", |on| {
        let (a, indices) = (on.matrix(&on.a, Coo)?, on.list(&on.indices)?);
        gives(on.a.t().pick_rows(&on.indices).t(), move || {
            a.extract_columns(&indices)
        })
    }),
    check("index permute", |on| {
        let mut order = Vec::from_iter(0..on.n as u32);
        order.sort_by_key(|&i| on.indices[i as usize]);
        let expected = on.a.pick_rows(&order).t().pick_rows(&order).t();
        let (a, order) = (on.matrix(&on.a, Csr)?, on.list(&order)?);
        gives(expected, move || a.permute(&order))
    }),
    check("assign dense vector", |on| {
        let (y, mask) = (on.vector(&on.y, Dense)?, on.vector(&on.x, Sparse)?);
        let expected =
            on.y.masked(&on.x, true)
                .zip(&on.full.masked(&on.x, false), Option::or);
        leaves(expected, on.vector_target(&on.full, Dense), move |x| {
            x.assign(&y, Mask::of(&mask))
        })
    }),
    check("assign csr", |on| {
        let (b, mask) = (on.matrix(&on.b, Csr)?, on.a.t());
        let expected =
            on.b.masked(&mask, true)
                .zip(&on.a.masked(&mask, false), Option::or);
        let mask = on.matrix(&mask, Csr)?;
        leaves(expected, on.matrix_target(&on.a, Csr), move |a| {
            a.assign(&b, Mask::of(&mask))
        })
    }),
    check("assign_scalar dense vector outside a mask", |on| {
        let mask = on.vector(&on.x, Sparse)?;
        let expected = Table::vector(on.n, |i| on.x.get(i, 0).map_or(Some(7), |_| on.y.get(i, 0)));
        leaves(expected, on.vector_target(&on.y, Dense), move |y| {
            y.assign_scalar(7, Mask::not(&mask))
        })
    }),
    check("scatter dense", |on| scatter(on, Dense)),
    check("scatter sparse", |on| scatter(on, Sparse)),
    check("sort", |on| {
        let table = on.y.map(|i, _, v| Some(v * on.indices[i] as i32));
        let (x, mut values) = (on.vector(&table, Sparse)?, table.values());
        values.sort();
        gives(Table::list(&values), move || x.sort(SortOrder::Ascending))
    }),
    check("sort argsort", |on| {
        let (y, mut pairs) = (on.vector(&on.y, Sparse)?, Vec::from_iter(on.y.pairs()));
        pairs.sort_by_key(|pair| -pair.1);
        let order = Vec::from_iter(pairs.iter().map(|pair| pair.0 as u32));
        gives(Table::list(&order), move || {
            y.argsort(SortOrder::Descending)
        })
    }),
];

fn extract_rows(on: &Setup, format: Format) -> Result<Trial> {
    let (table, _) = on.pair(&[format]);
    let (a, indices) = (on.matrix(table, format)?, on.list(&on.indices)?);
    gives(table.pick_rows(&on.indices), move || {
        a.extract_rows(&indices)
    })
}

fn scatter(on: &Setup, format: Format) -> Result<Trial> {
    let mut expected = on.x.clone();
    for (k, value) in on.y.pairs() {
        *expected
            .entries
            .entry((on.indices[k] as usize, 0))
            .or_default() += value;
    }
    let (indices, values) = (on.list(&on.indices)?, on.vector(&on.y, Dense)?);
    leaves(expected, on.vector_target(&on.x, format), move |x| {
        x.scatter(&indices, &values, &add())
    })
}
