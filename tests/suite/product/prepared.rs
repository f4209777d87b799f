//! Prepared matrices. On the `cpu` schedule, a test context's panels are 64 columns wide.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error};

use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

/// A band that gives diagonal slices, rows of every length across two panels, and empty rows.
fn varied() -> Matrix<i32> {
    Matrix::from_fn((110, 100), |i, j| {
        let is_present = match i {
            ..40 => [0, 1, 7, 60].map(|offset| i + offset).contains(&j),
            40..80 => j % 2 == 0 && (i != 50 || j < 64),
            _ => i % 9 != 0 && (j * 7 + i) % 30 < i - 79,
        };
        is_present.then(|| small_integer((i * 131 + j * 17) as u32))
    })
}

fn vectors(len: usize) -> [Vector<i32>; 2] {
    [1, 3].map(|gap| Vector::from_fn(len, |j| (j % 4 != 3 || gap == 1).then_some(j as i32 % 7 - 3)))
}

/// On each schedule.
fn prepared<T: Element>(model: &Matrix<T>, layout: Layout) -> [ClMatrix<T>; 2] {
    contexts().map(|ctx| {
        let a = model.upload(&ctx, layout).prepare().unwrap();
        assert!(a.prepared_bytes() > 0, "{layout:?}, {ctx:?}");
        a
    })
}

mod kernels {
    use super::*;

    #[test]
    fn slices_of_every_kind() {
        let (model, [full, gaps]) = (varied(), vectors(100));
        for a in prepared(&model, Layout::BY_ROWS) {
            for (x, algebra) in [(&full, Algebra::placed(1)), (&gaps, Algebra::dropping_zeros())] {
                let y = a.spmv(&x.dense(a.context()), &algebra.semiring);
                model.spmv(x, &algebra).assert_is(y, x.len);
            }
        }
    }

    #[test]
    fn a_hub_between_short_and_empty_rows() {
        let algebra = Algebra::placed(1);
        for gap in [1, 3] {
            let is_present = |i: usize, j: usize| i == 30 || i.is_multiple_of(gap) && j == i * 7;
            let model =
                Matrix::from_fn((61, 1500), |i, j| is_present(i, j).then_some(j as i32 % 5));
            let ([x, _], a) = (vectors(1500), model.upload(&contexts()[1], Layout::BY_ROWS));
            let a = a.prepare().unwrap();
            assert!(a.prepared_bytes() > 0);
            model
                .spmv(&x, &algebra)
                .assert_is(a.spmv(&x.dense(a.context()), &algebra.semiring), gap);
        }
    }

    #[test]
    fn sums_added_to_a_target() {
        let (model, algebra, [x, _]) = (varied(), Algebra::placed(1), vectors(100));
        for a in prepared(&model, Layout::BY_ROWS) {
            for old in vectors(110) {
                let mut y = old.dense(a.context());
                let product = a.times(&x.dense(a.context()), &algebra.semiring);
                let outcome = product.accumulate(&mut y, &op!(|old, new| old - new));
                let minus = |old: Option<i32>, new| Some(old? - new?);
                (old.map2(&model.spmv(&x, &algebra), |old, new| minus(old, new).or(old).or(new)))
                    .assert_is(outcome.map(|()| y), old.entries.len());
            }
        }
    }
}

#[test]
fn every_layout_semiring_vector_and_mask_agrees_with_the_model() {
    for model in [varied(), skewed_square(200, 9000, small_integer)] {
        let (vectors, [_, mask]) = (vectors(model.shape.1), vectors(model.shape.0));
        for layout in model.layouts().into_iter().filter(|layout| layout.is_sparse()) {
            for a in prepared(&model, layout) {
                let a = model.verified(Ok(a), layout);
                let ctx = a.context();
                for algebra in
                    [Algebra::placed(1), Algebra::defaulting(Some(2)), Algebra::capped(3)]
                {
                    for x in &vectors {
                        let expected = model.spmv(x, &algebra);
                        for x in x.every_format(ctx) {
                            expected.assert_is(a.spmv(&x, &algebra.semiring), layout);
                            let y =
                                a.spmv_masked(&x, &algebra.semiring, Mask::not(&mask.dense(ctx)));
                            expected.masked(&mask, true).assert_is(y, layout);
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn terms_keep_their_order_and_the_transpose_is_right() {
    let line = op!(|a: i32, x: i32| (2 * a + 1, x + a));
    let algebra = Algebra::plain(line, op!(|p: (i32, i32), q| (p.0 * q.0, p.0 * q.1 + p.1)));
    let model = varied();
    for a in prepared(&model, Layout::BY_ROWS) {
        for (model, a) in [(model.t(), a.t()), (model.clone(), a)] {
            for x in vectors(model.shape.1) {
                let y = a.spmv(&x.dense(a.context()), &algebra.semiring);
                model.spmv(&x, &algebra).assert_is(y, a.format());
            }
        }
    }
}

#[test]
fn new_values_leave_the_layout_behind_and_a_pattern_keeps_it() {
    let (model, algebra, [x, _]) = (varied(), Algebra::placed(1), vectors(100));
    for a in prepared(&model, Layout::BY_ROWS) {
        let (doubled, on_device) = (a.map(&op!(|v| Some(2 * v?))).unwrap(), x.dense(a.context()));
        let expected = model.map_values(|v| 2 * v).spmv(&x, &algebra);
        expected.assert_is(doubled.spmv(&on_device, &algebra.semiring), "doubled");

        let second = Algebra::plain(op!(|_: bool, x: i32| x), op!(|p, q| p + q));
        assert!((1..a.prepared_bytes()).contains(&a.pattern().prepared_bytes()));
        let y = a.pattern().spmv(&on_device, &second.semiring);
        model.pattern().spmv(&x, &second).assert_is(y, "pattern");
    }
}

#[test]
fn a_fault_is_raised_by_entries_alone_and_spares_the_target() {
    for a in prepared(&varied().map_values(|v| v.abs() + 1), Layout::BY_ROWS) {
        let dividing =
            Semiring::multiply(op!(|a: i32, x: i32| a / x + x / a)).reduce(op!(|p, q| p + q));
        let x = |zero| Vector::from_fn(100, |j| Some((j != zero) as i32)).dense(a.context());
        let mut y = a.spmv(&x(100), &dividing).unwrap();
        let before = y.to_pairs().unwrap();
        let outcome = a.spmv_into(&x(99), &dividing, &mut y);
        assert_error!(outcome, Error::Closure { fault: ClosureFault::DivisionByZero, .. });
        assert_eq!(y.to_pairs().unwrap(), before);
    }
}

#[test]
fn the_layout_takes_at_most_a_quarter_more_than_csr_and_is_made_once() {
    let one_in_each_panel =
        Matrix::from_fn((3000, 512), |i, j| (j % 64 == i * 5 % 64).then_some(1));
    for model in [varied(), one_in_each_panel] {
        for a in prepared(&model, Layout::BY_ROWS) {
            let pattern = model.upload(a.context(), Layout::BY_ROWS).pattern();
            let csr = |entry_bytes| (entry_bytes * a.nnz() + 4 * (model.shape.0 + 1)) as u64;
            assert!(4 * a.prepared_bytes() <= 5 * csr(8));
            assert!(4 * pattern.prepare().unwrap().prepared_bytes() <= 5 * csr(4));
        }
    }
    let ctx = crate::support::fresh_context();
    let a = varied().upload(&ctx, Layout::BY_ROWS).prepare().unwrap();
    let before = ctx.stats().launches;
    assert_eq!(a.prepare().unwrap().prepared_bytes(), a.prepared_bytes());
    assert_eq!(ctx.stats().launches, before);
}

#[test]
fn rows_beyond_sixteen_bits_and_columns_too() {
    let n = 150_000;
    let entries =
        (0..n).flat_map(|i| [(i, i, 1), (i, (i + 1 + i / 70_000 * (i * 7919 % 9999)) % n, 2)]);
    let (model, [x, _]) = (Matrix::new((n, n), entries), vectors(n));
    let builder = crate::support::builder(sparsecl::Schedule::Cpu).grain(1 << 20);
    let (ctx, algebra) = (crate::support::open(builder), Algebra::placed(1));
    let a = model.upload(&ctx, Layout::BY_ROWS).prepare().unwrap();
    assert!(a.prepared_bytes() > 0);
    model.spmv(&x, &algebra).assert_is(a.spmv(&x.dense(&ctx), &algebra.semiring), n);
}

#[test]
fn a_matrix_that_gains_nothing_is_still_itself() {
    let vast = Matrix::new((1 << 31, 1 << 31), [(5, 1 << 30, 7)]);
    for ctx in contexts() {
        for model in [&vast, &varied(), &Matrix::new((0, 3), [])] {
            for (layout, a) in model.every_layout(&ctx) {
                model.assert_is(a.prepare(), layout);
            }
        }
    }
}
