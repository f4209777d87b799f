//! The maps, `pmax` and `pmin`, and the Kronecker product.

use super::*;

checks! { on:
    "map csr" => map(on, &on.a, Csr, triple());
    "map coo dropping" => map(on, &on.a, Coo, above_two());
    "map csc dropping" => map(on, &on.a, Csc, above_two());
    "map dense dropping" => map(on, &on.tall, Dense, above_two());
    "map csr filling" => map(on, &on.tall, Csr, op!(|v: Option<i32>| v.or(Some(7))));
    "map vector dropping" => gives!(on, y: Sparse = on.y;
        y.map(&above_two()) => y.map(&*above_two()));
    "map_in_place csr" => leaves!(on, a: Csr = on.a;
        a.map_in_place(&triple()) => a.map(&*triple()));
    "map_in_place dense vector dropping" => leaves!(on, y: Dense = on.y;
        y.map_in_place(&above_two()) => y.map(&*above_two()));
    "map_indexed vector" => {
        let f = op!(|i: u32, v: i32| Some(i as i32 - v));
        gives!(on, x: Sparse = on.x; x.map_indexed(&f) => x.map_indexed(&*f))
    };
    "map_indexed tril csr" => gives!(on, a: Csr = on.a; a.tril(-1) => a.filter(|i, j| j < i));
    "map_indexed triu csr" => gives!(on, a: Csr = on.a; a.triu(1) => a.filter(|i, j| j > i));
    "map2 union csr csr" => map2(on, Csr, Csr, minus());
    "map2 union coo csc" => map2(on, Coo, Csc, minus());
    "map2 union dense dense" => map2(on, Dense, Dense, minus());
    "map2 intersection csc csc" => map2(on, Csc, Csc, times());
    "map2 intersection csr dense" => map2(on, Csr, Dense, times());
    "map2 union vectors" => gives!(on, x: Sparse = on.x, y: Sparse = on.y;
        x.map2(&y, &minus()) => x.map2(y, &*minus()));
    "map2_at_least_one csr csr" => gives!(on, a: Csr = on.a, b: Csr = on.b;
        a.map2_at_least_one(&b, &op!(|pair: AtLeastOne<i32, i32>| match pair {
            AtLeastOne::Left(v) | AtLeastOne::Right(v) => Some(v),
            AtLeastOne::Both(..) => None,
        })) => a.map2(b, Option::xor));
    "map2_in_place csr csr" => leaves!(on, a: Csr = on.a, b: Csr = on.b;
        a.map2_in_place(&b, &minus()) => a.map2(b, &*minus()));
    "map2_in_place dense and sparse vectors" => leaves!(on, y: Dense = on.y, x: Sparse = on.x;
        y.map2_in_place(&x, &op!(|l, r| r.or(l))) => x.map2(y, Option::or));
    "map2_into dense dense" => leaves!(on, c: Dense = on.block,
        a: Dense = on.tall, b: Dense = on.block;
        a.map2_into(&b, &minus(), c) => a.map2(b, &*minus()));
    "equals csr csc" => gives!(on, a: Csr = on.a, same: Csc = on.a;
        Ok(scalar(Some(a.equals(&same)?))) => scalar(Some(true)));
    "equals but for one" => gives!(on, x: Sparse = on.full,
        other: Sparse = x.map_indexed(|i, v| Some(v + i32::from(i as usize == on.n - 2)));
        Ok(scalar(Some(x.equals(&other)?))) => scalar(Some(false)));
    "pmax csr csr" => gives!(on, a: Csr = on.a, b: Csr = on.b;
        a.pmax().scalar(2).with(&b).eval() => a.map2(b, |l, r| Some(l.max(r)?.max(2))));
    "pmin dense vectors" => gives!(on, x: Dense = on.x, y: Dense = on.y;
        x.pmin().scalars([3, 2]).with(&y).eval()
        => x.map2(y, |l, r| Some(l.into_iter().chain(r).min()?.min(2))));
    "kronecker csr coo" => gives!(on, a: Csr = on.a, b: Coo = on.small;
        a.kronecker(&b, &times()) => a.kronecker(b, &*times()));
    "kronecker union vector dense" => gives!(on, a: Column = on.x.to_column(), b: Dense = on.small;
        a.kronecker(&b, &minus()) => a.kronecker(b, &*minus()));
}

type Mapper = Op<(Option<i32>,), Option<i32>>;

fn triple() -> Mapper {
    op!(|v| Some(v? * 3))
}

fn above_two() -> Mapper {
    op!(|v: Option<i32>| v.filter(|v| *v > 2))
}

fn map(on: &Setup, a: &Matrix<i32>, format: Format, f: Mapper) -> Result<Trial> {
    gives!(on, a: format = *a; a.map(&f) => a.map(&*f))
}

fn map2(on: &Setup, left: Format, right: Format, f: Combiner) -> Result<Trial> {
    let (a, b) = on.pair(&[left, right]);
    gives!(on, a: left = *a, b: right = *b; a.map2(&b, &f) => a.map2(b, &*f))
}
