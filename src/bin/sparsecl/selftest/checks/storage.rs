//! Construction, reading back and conversion.

use super::*;

pub const CHECKS: &[Check] = &[
    check("build from_dense vector", |on| {
        let (ctx, values) = (on.ctx(), on.full.values());
        gives(on.full.clone(), move || ClVector::from_dense(&ctx, &values))
    }),
    check("build from_options vector", |on| {
        let (ctx, cells) = (on.ctx(), on.x.options());
        gives(on.x.clone(), move || ClVector::from_options(&ctx, &cells))
    }),
    check("build from_pairs", |on| {
        let (ctx, n, x) = (on.ctx(), on.n, on.x.clone());
        gives(x.clone(), move || {
            ClVector::from_pairs(&ctx, n, x.pairs().rev())
        })
    }),
    check("build from_pairs_with", |on| {
        let (ctx, n, x, y) = (on.ctx(), on.n, on.x.clone(), on.y.clone());
        gives(sum(&x, &y), move || {
            ClVector::from_pairs_with(&ctx, n, x.pairs().chain(y.pairs()), &add())
        })
    }),
    check("build from_triplets", |on| {
        let (ctx, a) = (on.ctx(), on.a.clone());
        gives(a.clone(), move || {
            ClMatrix::from_triplets(&ctx, a.shape, a.triplets().rev())
        })
    }),
    check("build from_triplets_with", |on| {
        let (ctx, a, b) = (on.ctx(), on.a.clone(), on.b.clone());
        gives(sum(&a, &b), move || {
            ClMatrix::from_triplets_with(&ctx, a.shape, a.triplets().chain(b.triplets()), &add())
        })
    }),
    check("build from_csr", |on| {
        let (ctx, shape, (offsets, indices, values)) = (on.ctx(), on.a.shape, compress(&on.a));
        gives(on.a.clone(), move || {
            ClMatrix::from_csr(&ctx, shape, &offsets, &indices, &values)
        })
    }),
    check("build from_csc", |on| {
        let (ctx, shape, (offsets, indices, values)) = (on.ctx(), on.a.shape, compress(&on.a));
        gives(on.a.t(), move || {
            ClMatrix::from_csc(&ctx, shape, &offsets, &indices, &values)
        })
    }),
    check("build from_sprs", |on| {
        let (ctx, (offsets, indices, values)) = (on.ctx(), compress(&on.a));
        let a = sprs::CsMat::new(on.a.shape, offsets, indices, values);
        gives(on.a.clone(), move || ClMatrix::from_sprs(&ctx, &a))
    }),
    check("build from_dense", |on| {
        let (ctx, shape, values) = (on.ctx(), on.block.shape, on.block.values());
        gives(on.block.clone(), move || {
            ClMatrix::from_dense(&ctx, shape, &values)
        })
    }),
    check("build from_options", |on| {
        let (ctx, shape, cells) = (on.ctx(), on.tall.shape, on.tall.options());
        gives(on.tall.clone(), move || {
            ClMatrix::from_options(&ctx, shape, &cells)
        })
    }),
    check("build from_diagonal", |on| {
        let x = on.vector(&on.x, Sparse)?;
        let expected = Table::new(on.a.shape, on.x.pairs().map(|(i, v)| (i, i, v)));
        gives(expected, move || ClMatrix::from_diagonal(&x))
    }),
    check("build empty", |on| {
        let (ctx, shape) = (on.ctx(), on.a.shape);
        gives(Table::<i32>::new(shape, []), move || {
            ClMatrix::<i32>::empty(&ctx, shape)
        })
    }),
    check("build fill", |on| {
        let (ctx, shape) = (on.ctx(), on.tall.shape);
        gives(Table::from_fn(shape, |_, _| Some(7)), move || {
            ClMatrix::fill(&ctx, shape, 7)
        })
    }),
    check("build iota", |on| {
        let (ctx, n) = (on.ctx(), on.n);
        gives(Table::vector(n, |i| Some(i as u32)), move || {
            ClVector::iota(&ctx, n)
        })
    }),
    check("read to_pairs", |on| {
        let x = on.vector(&on.x, Dense)?;
        let expected = Table::list(&Vec::from_iter(on.x.pairs().map(|(i, v)| (i as u32, v))));
        let narrow = |(i, v)| (i as u32, v);
        gives(expected, move || {
            Ok(Table::list(&Vec::from_iter(
                x.to_pairs()?.into_iter().map(narrow),
            )))
        })
    }),
    check("read to_triplets", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(on.a.clone(), move || {
            Ok(Table::new(a.shape(), a.to_triplets()?))
        })
    }),
    check("read to_options", |on| {
        let a = on.matrix(&on.tall, Csr)?;
        gives(on.tall.clone(), move || {
            let (cells, shape) = (a.to_options()?, a.shape());
            Ok(Table::from_fn(shape, |i, j| cells[i * shape.1 + j]))
        })
    }),
    check("read to_sprs", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(on.a.clone(), move || {
            Ok(Table::new(
                a.shape(),
                a.to_sprs()?.iter().map(|(&v, (i, j))| (i, j, v)),
            ))
        })
    }),
    check("convert coo to csr", |on| convert(on, Coo, Csr)),
    check("convert coo to csc", |on| convert(on, Coo, Csc)),
    check("convert coo to dense", |on| convert(on, Coo, Dense)),
    check("convert csr to coo", |on| convert(on, Csr, Coo)),
    check("convert csr to csc", |on| convert(on, Csr, Csc)),
    check("convert csr to dense", |on| convert(on, Csr, Dense)),
    check("convert csc to coo", |on| convert(on, Csc, Coo)),
    check("convert csc to csr", |on| convert(on, Csc, Csr)),
    check("convert csc to dense", |on| convert(on, Csc, Dense)),
    check("convert dense to coo", |on| convert(on, Dense, Coo)),
    check("convert dense to csr", |on| convert(on, Dense, Csr)),
    check("convert dense to csc", |on| convert(on, Dense, Csc)),
    check("convert csr to vector", |on| {
        let a = on.matrix(&on.x, Csr)?;
        gives(on.x.clone(), move || a.to_vector())
    }),
    check("convert vector to csr", |on| {
        let a = on.matrix(&on.x, Format::Vector)?;
        gives(on.x.clone(), move || a.to_format(Csr))
    }),
    check("convert vector to_sparse", |on| {
        let x = on.vector(&on.x, Dense)?;
        gives(on.x.clone(), move || x.to_sparse())
    }),
    check("convert vector to_dense", |on| {
        let x = on.vector(&on.x, Sparse)?;
        gives(on.x.clone(), move || x.to_dense())
    }),
    check("convert transposed pattern", |on| {
        let b = on.matrix(&on.b, Coo)?;
        gives(on.b.t().map(|_, _, _| Some(true)), move || {
            Ok(b.t().pattern())
        })
    }),
];

fn sum(a: &Table<i32>, b: &Table<i32>) -> Table<i32> {
    a.zip(b, |l, r| Some(l.unwrap_or(0) + r.unwrap_or(0)))
}

/// The offsets, indices and values of the rows.
fn compress(a: &Table<i32>) -> (Vec<usize>, Vec<usize>, Vec<i32>) {
    let (mut offsets, mut indices) = (vec![0], Vec::new());
    for i in 0..a.shape.0 {
        indices.extend(a.row(i).map(|(j, _)| j));
        offsets.push(indices.len());
    }
    (offsets, indices, a.values())
}

fn convert(on: &Setup, from: Format, to: Format) -> Result<Trial> {
    let (table, _) = on.pair(&[from, to]);
    let a = on.matrix(table, from)?;
    gives(table.clone(), move || a.to_format(to))
}
