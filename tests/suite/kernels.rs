//! Every kernel in `cl/`, on both schedules, with inputs that are small enough for a simulator
//! to check for races and stray accesses, yet span several work-groups.

use sparsecl::prelude::*;

use crate::aggregate::{argmaxes, awkward_float, digests};
use crate::extremum::{PLAIN, gapped};
use crate::matrix_map::intersecting;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::product::check_spmv;
use crate::support::contexts;
use crate::vector_map::{decided_by_capture, updating};

const SIDE: usize = 70;

fn square() -> Matrix<i32> {
    skewed_square(SIDE, 260, small_integer)
}

/// The same entries, with their indices spread over a vast shape.
fn stretched(a: &Matrix<i32>) -> Matrix<i32> {
    let stretch = |(i, j, value)| (i * (VAST / SIDE), j * (VAST / SIDE), value);
    Matrix::new((VAST, VAST), a.triplets().into_iter().map(stretch))
}

#[test]
fn sorting_and_combining() {
    let model = square();
    let twice = || model.triplets().into_iter().rev().chain(model.triplets());
    for ctx in contexts() {
        let a = ClMatrix::from_triplets_with(&ctx, model.shape, twice(), &op!(|p, q| p + q));
        model.map_values(|value| 2 * value).assert_is(a, "summed");
    }
}

#[test]
fn converting() {
    let model = Matrix::from_fn((19, 21), |i, j| (i * j % 3 == 1).then_some((i + j) as i32));
    for ctx in contexts() {
        let dense = model.upload(&ctx, Layout::BY_COLUMNS).to_dense();
        let dense = model.verified(dense, "dense");
        model.assert_is(dense.to_format(Format::Csc), "compressed");
    }
}

/// One share, several, and more entries than the cache holds: in a band, and scattered.
#[test]
fn transposing() {
    let [ctx, _] = contexts();
    for (rows, stride) in [(8, 1), (100, 7), (500, 1), (500, 137)] {
        let length = |i: usize| if i == 5 { rows.min(40) } else { i % 6 };
        let row = |i| (0..length(i)).map(move |e| (i, (i + e) * stride % rows, (i * e) as i32));
        let model = Matrix::new((rows, rows), (0..rows).flat_map(row));
        let a = model.upload(&ctx, Layout::BY_ROWS);
        model.assert_is(a.to_format(Format::Csc), (rows, stride));
        let pattern = model.pattern().upload(&ctx, Layout::BY_ROWS).pattern();
        model.pattern().assert_is(pattern.to_format(Format::Csc), (rows, stride));
    }
}

#[test]
fn counting() {
    for ctx in contexts() {
        for model in [square(), stretched(&square())] {
            let a = model.upload(&ctx, Layout::Plain(Storage::Coo));
            (model.t().row_counts()).assert_is(a.columns().count(), model.shape);
        }
    }
}

#[test]
fn pushing_and_pulling() {
    let x = Vector::from_fn(SIDE, |j| (j % 5 == 0).then_some(j as i32 % 3));
    let mask = Vector::from_fn(SIDE, |i| (i % 23 == 0).then_some(0));
    for ctx in contexts() {
        for algebra in [Algebra::dropping_zeros(), Algebra::first_above(2)] {
            check_spmv(&ctx, &Layout::BOTH_WAYS, (&square(), &x, &mask), &algebra);
        }
    }
}

#[test]
fn pushing_and_pulling_dense_and_vast_matrices() {
    let dense = Matrix::from_fn((9, 12), |i, j| (i != j).then_some((i * j) as i32));
    let (few, algebra) = (
        Matrix::from_fn((SIDE, SIDE), |i, j| (i < 3 && j % 4 == 0).then_some(1)),
        Algebra::placed(1),
    );
    for ctx in contexts() {
        for (model, storage) in [(&dense, Storage::Dense), (&stretched(&few), Storage::Coo)] {
            let x = model.t().column(0);
            for layout in [Layout::Plain(storage), Layout::Transposed(storage)] {
                let y = (model.upload(&ctx, layout)).spmv(&x.sparse(&ctx), &algebra.semiring);
                model.spmv(&x, &algebra).assert_is(y, layout);
            }
        }
    }
}

#[test]
fn marking() {
    let (a, holds) = (square(), op!(|x: i32, a: i32| x > a + 2));
    let x = Vector::from_fn(SIDE, |i| (i % 4 == 3).then_some(2));
    for ctx in contexts() {
        let y = (x.sparse(&ctx)).spmspv_bool(&a.upload(&ctx, Layout::BY_ROWS), &holds);
        x.spmspv(&a, &Algebra::any(&holds)).assert_is(y, "pushed");
    }
}

#[test]
fn mapping_and_reducing() {
    let every = |step| Vector::from_fn(300, |i| (i % step == 0).then_some(i as i32 % 4));
    let (left, right) = (every(3), every(4));
    for ctx in contexts() {
        let r = right.sparse(&ctx);
        for f in [decided_by_capture(0b1110), decided_by_capture(0b0101)] {
            (left.map2(&right, &*f)).assert_is(left.sparse(&ctx).map2(&r, &f), "map2");
        }
        let (mut target, expected) = (left.dense(&ctx), left.map2(&right, &*updating()));
        target.map2_in_place(&r, &updating()).unwrap();
        assert_eq!(target.sum().unwrap(), expected.reduce(|p, q| p + q));
        expected.assert_is(Ok(target), "updated");
    }
}

#[test]
fn mapping_matrices() {
    let (small, f) = (skewed_square(24, 90, small_integer), decided_by_capture(0b1110));
    for ctx in contexts() {
        for model in [&small, &stretched(&small)] {
            let a = model.upload(&ctx, Layout::Plain(Storage::Coo));
            for f in [&f, &intersecting()] {
                (model.map2(&model.t(), &**f)).assert_is(a.map2(&a.t(), f), f);
            }
            (model.map_indexed(|i, j, v| (j <= i).then_some(v))).assert_is(a.tril(0), "tril");
        }
        let [a, dense] =
            [Storage::Csc, Storage::Dense].map(|s| small.upload(&ctx, Layout::Plain(s)));
        let expected = small.map2(&small, &*intersecting());
        expected.assert_is(a.map2(&dense, &intersecting()), "looked up");
        expected.assert_is(a.map2(&a, &intersecting()), "aligned");
    }
}

#[test]
fn kronecker_products() {
    let left = Matrix::from_fn((5, 4), |i, j| (i * j % 3 == 1).then_some(i as i32));
    let right = Matrix::from_fn((3, 12), |i, j| (i != 1 && j % 2 == 0).then_some(j as i32));
    for ctx in contexts() {
        let (l, r) = (left.upload(&ctx, Layout::BY_ROWS), right.upload(&ctx, Layout::BY_ROWS));
        let decided = [0b1000, 0b0110, 0b1111].map(decided_by_capture);
        for f in decided.into_iter().chain([intersecting()]) {
            (left.kronecker(&right, &*f)).assert_is(l.kronecker(&r, &f), "kronecker");
        }
    }
}

#[test]
fn aggregating() {
    let with_gaps = |shape| {
        let at = |i: usize, j: usize| ((i + 2 * j) % 5 != 1).then_some((i * 37 + j * 11) as u32);
        Matrix::from_fn(shape, at)
    };
    let layouts = [Layout::BY_ROWS, Layout::Transposed(Storage::Dense)];
    for ctx in contexts() {
        for model in [with_gaps((19, 21)), with_gaps((2, 260))] {
            let floats = model.map_values(|bits| awkward_float(bits << 8 | bits));
            argmaxes().check_skipping(&floats, &layouts.map(|l| (l, floats.upload(&ctx, l))));
        }
        let model = with_gaps((40, 3)).map_values(|bits| (0, bits));
        let layout = Layout::Plain(Storage::Dense);
        digests().check(&model, &[(layout, model.upload(&ctx, layout))]);
    }
}

#[test]
fn dense_extrema() {
    let (a, b, dense) = (gapped(0), gapped(1), Layout::Plain(Storage::Dense));
    for ctx in contexts() {
        PLAIN.check(&ctx, &[(&a, dense), (&b, dense)]);
    }
}

#[test]
fn a_small_push_lists_its_sums_in_one_work_group() {
    let few = Matrix::from_fn((SIDE, SIDE), |i, j| (i < 2 && j < 5).then_some(j as i32));
    let (model, algebra) = (stretched(&few), Algebra::placed(1));
    let x = model.column(0);
    for ctx in contexts() {
        let y = x
            .sparse(&ctx)
            .spmspv(&model.upload(&ctx, Layout::Plain(Storage::Coo)), &algebra.semiring);
        x.spmspv(&model, &algebra).assert_is(y, &ctx);
    }
}
