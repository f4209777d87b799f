//! The maps, `pmax` and `pmin`, and the Kronecker product.

use super::*;

type Mapper = Op<(Option<i32>,), Option<i32>>;

fn triple() -> Mapper {
    op!(|v| Some(v? * 3))
}

fn above_two() -> Mapper {
    op!(|v: Option<i32>| v.filter(|v| *v > 2))
}

pub const CHECKS: &[Check] = &[
    check("map csr", |on| map(on, Csr, triple())),
    check("map coo dropping", |on| map(on, Coo, above_two())),
    check("map csc dropping", |on| map(on, Csc, above_two())),
    check("map dense dropping", |on| map(on, Dense, above_two())),
    check("map csr filling", |on| {
        let (a, f) = (
            on.matrix(&on.tall, Csr)?,
            op!(|v: Option<i32>| v.or(Some(7))),
        );
        gives(
            Table::from_fn(on.tall.shape, |i, j| f(on.tall.get(i, j))),
            move || a.map(&f),
        )
    }),
    check("map vector dropping", |on| {
        let x = on.vector(&on.y, Sparse)?;
        gives(mapped(&on.y, &above_two()), move || x.map(&above_two()))
    }),
    check("map_in_place csr", |on| {
        leaves(
            mapped(&on.a, &triple()),
            on.matrix_target(&on.a, Csr),
            |a| a.map_in_place(&triple()),
        )
    }),
    check("map_in_place dense vector dropping", |on| {
        leaves(
            mapped(&on.y, &above_two()),
            on.vector_target(&on.y, Dense),
            |y| y.map_in_place(&above_two()),
        )
    }),
    check("map_indexed vector", |on| {
        let (x, f) = (
            on.vector(&on.x, Sparse)?,
            op!(|i: u32, v: i32| Some(i as i32 - v)),
        );
        gives(on.x.map(|i, _, v| f(i as u32, v)), move || {
            x.map_indexed(&f)
        })
    }),
    check("map_indexed tril csr", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(on.a.filter(|i, j| j < i), move || a.tril(-1))
    }),
    check("map_indexed triu csr", |on| {
        let a = on.matrix(&on.a, Csr)?;
        gives(on.a.filter(|i, j| j > i), move || a.triu(1))
    }),
    check("map2 union csr csr", |on| map2(on, Csr, Csr, minus())),
    check("map2 union coo csc", |on| map2(on, Coo, Csc, minus())),
    check("map2 union dense dense", |on| {
        map2(on, Dense, Dense, minus())
    }),
    check("map2 intersection csc csc", |on| {
        map2(on, Csc, Csc, times())
    }),
    check("map2 intersection csr dense", |on| {
        map2(on, Csr, Dense, times())
    }),
    check("map2 union vectors", |on| {
        let (x, y) = (on.vector(&on.x, Sparse)?, on.vector(&on.y, Sparse)?);
        gives(on.x.zip(&on.y, &*minus()), move || x.map2(&y, &minus()))
    }),
    check("map2_at_least_one csr csr", |on| {
        let (a, b) = (on.matrix(&on.a, Csr)?, on.matrix(&on.b, Csr)?);
        let f = op!(|pair: AtLeastOne<i32, i32>| match pair {
            AtLeastOne::Left(v) | AtLeastOne::Right(v) => Some(v),
            AtLeastOne::Both(..) => None,
        });
        gives(on.a.zip(&on.b, Option::xor), move || {
            a.map2_at_least_one(&b, &f)
        })
    }),
    check("map2_in_place csr csr", |on| {
        let (a, b) = (on.matrix_target(&on.a, Csr), on.matrix(&on.b, Csr)?);
        leaves(on.a.zip(&on.b, &*minus()), a, move |a| {
            a.map2_in_place(&b, &minus())
        })
    }),
    check("map2_in_place dense and sparse vectors", |on| {
        let (y, x) = (on.vector_target(&on.y, Dense), on.vector(&on.x, Sparse)?);
        let f = op!(|l: Option<i32>, r: Option<i32>| r.or(l));
        leaves(on.y.zip(&on.x, &*f), y, move |y| y.map2_in_place(&x, &f))
    }),
    check("map2_into dense dense", |on| {
        let (a, b) = (on.matrix(&on.tall, Dense)?, on.matrix(&on.block, Dense)?);
        let (expected, c) = (
            on.tall.zip(&on.block, &*minus()),
            on.matrix_target(&on.block, Dense),
        );
        leaves(expected, c, move |c| a.map2_into(&b, &minus(), c))
    }),
    check("equals csr csc", |on| {
        let (a, same) = (on.matrix(&on.a, Csr)?, on.matrix(&on.a, Csc)?);
        gives(Table::list(&[true]), move || {
            Ok(Table::list(&[a.equals(&same)?]))
        })
    }),
    check("equals but for one", |on| {
        let other = on.full.map(|i, _, v| Some(v + i32::from(i == on.n - 2)));
        let (x, other) = (on.vector(&on.full, Sparse)?, on.vector(&other, Sparse)?);
        gives(Table::list(&[false]), move || {
            Ok(Table::list(&[x.equals(&other)?]))
        })
    }),
    check("pmax csr csr", |on| {
        let (a, b) = (on.matrix(&on.a, Csr)?, on.matrix(&on.b, Csr)?);
        let expected = on.a.zip(&on.b, |l, r| l.max(r).max(Some(2)));
        gives(expected, move || a.pmax().scalar(2).with(&b).eval())
    }),
    check("pmin dense vectors", |on| {
        let (x, y) = (on.vector(&on.x, Dense)?, on.vector(&on.y, Dense)?);
        let expected =
            on.x.zip(&on.y, |l, r| l.into_iter().chain(r).chain([2]).min());
        gives(expected, move || x.pmin().scalars([3, 2]).with(&y).eval())
    }),
    check("kronecker csr coo", |on| {
        let (a, b) = (on.matrix(&on.a, Csr)?, on.matrix(&on.small, Coo)?);
        let pairs = on.a.triplets().flat_map(|(i, j, l)| {
            (on.small.triplets()).map(move |(p, q, r)| (5 * i + p, 3 * j + q, l * r))
        });
        gives(Table::new((5 * on.n, 3 * on.n), pairs), move || {
            a.kronecker(&b, &times())
        })
    }),
    check("kronecker union vector dense", |on| {
        let (a, b, f) = (
            on.matrix(&on.x, Format::Vector)?,
            on.matrix(&on.small, Dense)?,
            minus(),
        );
        let expected = Table::from_fn((5 * on.n, 3), |i, j| {
            f(on.x.get(i / 5, 0), on.small.get(i % 5, j))
        });
        gives(expected, move || a.kronecker(&b, &f))
    }),
];

fn mapped(table: &Table<i32>, f: &Mapper) -> Table<i32> {
    table.map(|_, _, v| f(Some(v)))
}

fn map(on: &Setup, format: Format, f: Mapper) -> Result<Trial> {
    let (table, _) = on.pair(&[format]);
    let a = on.matrix(table, format)?;
    gives(mapped(table, &f), move || a.map(&f))
}

fn map2(on: &Setup, left: Format, right: Format, f: Combiner) -> Result<Trial> {
    let tables = on.pair(&[left, right]);
    let (a, b) = (on.matrix(tables.0, left)?, on.matrix(tables.1, right)?);
    gives(tables.0.zip(tables.1, &*f), move || a.map2(&b, &f))
}
