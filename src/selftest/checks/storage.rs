//! Construction, reading back and conversion.

use super::*;

checks! { on:
    "build from_dense vector" => build(on, &on.full,
        |ctx, x| ClVector::from_dense(ctx, &x.to_column().values()));
    "build from_options vector" => build(on, &on.x,
        |ctx, x| ClVector::from_options(ctx, &x.options()));
    "build from_pairs" => build(on, &on.x,
        |ctx, x| ClVector::from_pairs(ctx, x.len, x.pairs().into_iter().rev()));
    "build from_pairs_with" => {
        let pairs = [on.x.pairs(), on.y.pairs()].concat();
        build(on, &on.x.map2(&on.y, plus),
            move |ctx, x| ClVector::from_pairs_with(ctx, x.len, pairs.clone(), &add()))
    };
    "build from_triplets" => build(on, &on.a,
        |ctx, a| ClMatrix::from_triplets(ctx, a.shape, a.triplets().into_iter().rev()));
    "build from_triplets_with" => {
        let triplets = [on.a.triplets(), on.b.triplets()].concat();
        build(on, &on.a.map2(&on.b, plus),
            move |ctx, a| ClMatrix::from_triplets_with(ctx, a.shape, triplets.clone(), &add()))
    };
    "build from_csr" => build(on, &on.a, |ctx, a| {
        let (offsets, columns, values) = a.compressed_rows();
        ClMatrix::from_csr(ctx, a.shape, &offsets, &columns, &values)
    });
    "build from_csc" => build(on, &on.a.t(), |ctx, a| {
        let (offsets, rows, values) = a.t().compressed_rows();
        ClMatrix::from_csc(ctx, a.shape, &offsets, &rows, &values)
    });
    "build from_sprs" => build(on, &on.a, |ctx, a| {
        let (offsets, columns, values) = a.compressed_rows();
        ClMatrix::from_sprs(ctx, &sprs::CsMat::new(a.shape, offsets, columns, values))
    });
    "build from_dense" => build(on, &on.block,
        |ctx, a| ClMatrix::from_dense(ctx, a.shape, &a.values()));
    "build from_options" => build(on, &on.tall,
        |ctx, a| ClMatrix::from_options(ctx, a.shape, &a.options()));
    "build from_diagonal" => gives!(on, x: Sparse = on.x; ClMatrix::from_diagonal(&x)
        => Matrix::new(on.a.shape, x.pairs().into_iter().map(|(i, v)| (i, i, v))));
    "build empty" => build(on, &Matrix::<i32>::new(on.a.shape, []),
        |ctx, a| ClMatrix::<i32>::empty(ctx, a.shape));
    "build fill" => build(on, &on.tall.map(|_| Some(7)), |ctx, a| ClMatrix::fill(ctx, a.shape, 7));
    "build iota" => build(on, &Vector::from_fn(on.n, |i| Some(i as u32)),
        |ctx, x| ClVector::iota(ctx, x.len));
    "read to_pairs" => gives!(on, x: Dense = on.x; x.to_pairs().map(listed) => listed(x.pairs()));
    "read to_triplets" => gives!(on, a: Csr = on.a;
        Ok(Matrix::new(a.shape(), a.to_triplets()?)) => a.clone());
    "read to_options" => gives!(on, a: Csr = on.tall; {
        let (cells, shape) = (a.to_options()?, a.shape());
        Ok(Matrix::from_fn(shape, |i, j| cells[i * shape.1 + j]))
    } => a.clone());
    "read to_sprs" => gives!(on, a: Csr = on.a;
        Ok(Matrix::new(a.shape(), a.to_sprs()?.iter().map(|(&v, (i, j))| (i, j, v)))) => a.clone());
    "read is_symmetric" => gives!(on, a: Csr = on.a.map2(&on.a.t(), plus);
        Ok(scalar(Some(a.with_values(&a.values()?)?.is_symmetric()?))) => scalar(Some(a.triplets() == a.t().triplets())));
    "convert coo to csr" => convert(on, Coo, Csr);
    "convert coo to csc" => convert(on, Coo, Csc);
    "convert coo to dense" => convert(on, Coo, Dense);
    "convert csr to coo" => convert(on, Csr, Coo);
    "convert csr to csc" => convert(on, Csr, Csc);
    "convert csr to dense" => convert(on, Csr, Dense);
    "convert csc to coo" => convert(on, Csc, Coo);
    "convert csc to csr" => convert(on, Csc, Csr);
    "convert csc to dense" => convert(on, Csc, Dense);
    "convert dense to coo" => convert(on, Dense, Coo);
    "convert dense to csr" => convert(on, Dense, Csr);
    "convert dense to csc" => convert(on, Dense, Csc);
    "convert csr to vector" => gives!(on, a: Csr = on.x.to_column(); a.to_vector() => a.column(0));
    "convert vector to csr" => gives!(on, a: Column = on.x.to_column();
        a.to_format(Csr) => a.clone());
    "convert vector to_sparse" => gives!(on, x: Dense = on.x; x.to_sparse() => x.clone());
    "convert vector to_dense" => gives!(on, x: Sparse = on.x; x.to_dense() => x.clone());
    "convert transposed pattern" => gives!(on, b: Coo = on.b;
        Ok(b.t().pattern()) => b.t().pattern());
}

/// A constructor that must give the model.
fn build<M: Model>(
    on: &Setup,
    model: &M,
    constructor: impl Fn(&Context, &M) -> Result<M::OnDevice> + Send + Sync + 'static,
) -> Result<Trial> {
    let (ctx, model) = (on.ctx(), model.clone());
    gives(model.clone(), move || constructor(&ctx, &model))
}

fn plus(l: Option<i32>, r: Option<i32>) -> Option<i32> {
    l.into_iter().chain(r).reduce(|p, q| p + q)
}

/// Pairs in the order that they came in.
fn listed(pairs: Vec<(usize, i32)>) -> Vector<(u32, i32)> {
    Vector::from_fn(pairs.len(), |k| Some((pairs[k].0 as u32, pairs[k].1)))
}

fn convert(on: &Setup, from: Format, to: Format) -> Result<Trial> {
    gives!(on, a: from = *on.pair(&[from, to]).0; a.to_format(to) => a.clone())
}
