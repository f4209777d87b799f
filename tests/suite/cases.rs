//! Small inputs that sparse libraries are known to get wrong, in every layout and on both
//! schedules. Those that take dozens of programs that way are left to `make test-slow`.

use sparsecl::algorithm::{bfs_parents, spanning_forest, triangle_count};
use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error, Schedule};

use crate::model::*;
use crate::support::{assert_error, builder, contexts, fresh_contexts, open};
use crate::vector_map::{decided_by_capture, difference, dividing};

/// The model in every layout, on both schedules.
pub fn everywhere<T: Element>(model: &Matrix<T>) -> impl Iterator<Item = ClMatrix<T>> + use<T> {
    let uploads = contexts().map(|ctx| model.every_layout(&ctx));
    uploads.into_iter().flatten().map(|(_, a)| a)
}

/// Visits every layout of `left` with every layout of `right`, on both schedules.
fn each_pair<L: Element, R: Element>(
    left: &Matrix<L>,
    right: &Matrix<R>,
    visit: impl Fn(&ClMatrix<L>, &ClMatrix<R>),
) {
    for l in everywhere(left) {
        (right.every_layout(l.context()).iter()).for_each(|(_, r)| visit(&l, r));
    }
}

/// The same for the formats of two vectors.
fn each_vector_pair<L: Element, R: Element>(
    left: &Vector<L>,
    right: &Vector<R>,
    visit: impl Fn(ClVector<L>, &ClVector<R>),
) {
    for ctx in contexts() {
        for r in right.every_format(&ctx) {
            (left.every_format(&ctx).into_iter()).for_each(|l| visit(l, &r));
        }
    }
}

fn column<T: Element>(values: &[T]) -> Matrix<T> {
    Matrix::from_fn((values.len(), 1), |i, _| Some(values[i]))
}

fn identity<T: Element>(one: T) -> Matrix<T> {
    Matrix::new((2, 2), [(0, 0, one), (1, 1, one)])
}

/// Visits a function that multiplies `row` by a column of `value`s, for every way to do so.
fn each_dot<T: Element>(
    (row, value): (&[T], T),
    semiring: &Semiring<T, T, T>,
    visit: impl Fn(&dyn Fn() -> Option<T>),
) {
    let (row, other) = (column(row).t(), column(&vec![value; row.len()]));
    each_pair(&row, &other, |a, b| {
        visit(&|| a.spgemm(b, semiring).unwrap().get(0, 0).unwrap());
        if let ClMatrix::Vector(x) = b {
            visit(&|| a.spmv(x, semiring).unwrap().get(0).unwrap());
        }
    });
}

#[test]
fn an_identity_without_its_diagonal_has_no_triangles() {
    for a in everywhere(&identity(1)) {
        let emptied = Matrix::new((2, 2), []).verified(a.tril(-1), &a);
        assert_eq!(triangle_count(&emptied).unwrap(), 0);
    }
}

#[test]
fn a_difference_over_the_union_negates_what_only_the_right_has() {
    let (left, right) = (Vector::new(2, [(0, 5)]), Vector::new(2, [(1, 3)]));
    each_vector_pair(&left, &right, |l, r| {
        Vector::new(2, [(0, 5), (1, -3)]).assert_is(l.map2(r, &difference()), r);
    });
}

#[test]
fn a_scalar_is_assigned_only_under_the_mask() {
    let (x, mask) = (Vector::new(3, [(0, 8)]), Vector::new(3, [(2, 0)]));
    each_vector_pair(&x, &mask, |mut x, mask| {
        x.assign_scalar(3, Mask::of(mask)).unwrap();
        Vector::new(3, [(0, 8), (2, 3)]).assert_is(Ok(x), mask);
    });
}

#[test]
fn a_scatter_combines_every_value_with_the_slot() {
    let (slot, values) = (column(&[9]).column(0), column(&[4, 2, 7]).column(0));
    each_vector_pair(&slot, &values, |mut x, values| {
        let indices = ClVector::from_dense(x.context(), &[0; 3]).unwrap();
        (x.scatter(&indices, values, &op!(|p, q| p.min(q)))).unwrap();
        Vector::new(1, [(0, 2)]).assert_is(Ok(x), values);
    });
}

#[test]
fn an_integer_division_by_zero_is_an_error() {
    let (left, right) = (column(&[9, 8]).column(0), column(&[3, 0]).column(0));
    each_vector_pair(&left, &right, |l, r| {
        assert_error!(
            l.map2(r, &dividing(1)),
            Error::Closure { fault: ClosureFault::DivisionByZero, .. }
        );
    });
}

#[test]
fn a_product_is_rounded_before_the_sum() {
    let square_less = op!(|x: f32| x * x - (1.0 + 1.0 / 2048.0));
    for ctx in contexts() {
        let x = ClVector::from_dense(&ctx, &[1.0 + 1.0 / 4096.0]).unwrap();
        let y = x.map(&op!(|x| Some(square_less(x?))));
        Vector::new(1, [(0, 0.0)]).assert_is(y, "unfused");
    }
}

#[test]
fn a_long_row_is_too_wide_for_its_own_kronecker_product() {
    for row in everywhere(&column(&vec![1; 70_000]).t()) {
        assert_error!(row.kronecker(&row, &difference()), Error::TooLarge { .. });
    }
}

#[test]
fn work_groups_of_64_add_up_a_thousand_values() {
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).work_group_size(64));
        for x in Vector::from_fn(1000, |i| Some(i as i32 + 1)).every_format(&ctx) {
            assert_eq!(x.sum().unwrap(), Some(500_500));
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_map_of_one_entry_costs_no_more_than_the_lines() {
    let model = Matrix::new((50_000, 50_000), [(49_999, 7, 2)]);
    let tripled = op!(|v: Option<i32>| Some(3 * v?));
    for ctx in fresh_contexts() {
        for (layout, a) in model.every_layout(&ctx) {
            let before = ctx.memory().in_use;
            ctx.reset_peak_memory();
            let result = a.map(&tripled);
            assert!(ctx.memory().peak - before < 4096, "{layout:?}");
            model.map(&*tripled).assert_is(result, layout);
        }
    }
}

#[test]
#[ignore = "slow"]
fn sums_that_cancel_vanish_or_round() {
    let plus_times = Semiring::<f32, f32, f32>::plus_times();
    each_dot((&[1.0, -1.0], 1.0), &plus_times, |dot| {
        assert_eq!(dot(), Some(0.0));
    });
    let dropping_zeros = Algebra::dropping_zeros().semiring;
    each_dot((&[1, -1, 5], 0), &dropping_zeros, |dot| {
        assert_eq!(dot(), Some(5));
    });
    each_dot((&[1e8, 1.0, -1e8].repeat(100), 1.0), &plus_times, |dot| {
        let bits = [(); 4].map(|()| dot().unwrap().to_bits());
        assert_eq!(bits, [bits[0]; 4]);
    });
}

#[test]
#[ignore = "slow"]
fn a_mask_that_stores_zero_or_false_holds_that_position() {
    fn check<M: Element>(stored: M) {
        let (mask, semiring) = (Matrix::new((2, 2), [(0, 0, stored)]), Semiring::plus_times());
        each_pair(&identity(1_f32), &mask, |a, mask| {
            for (mask, at) in [(Mask::of(mask), 0), (Mask::not(mask), 1)] {
                let product = a.spgemm_masked(a, &semiring, mask);
                Matrix::new((2, 2), [(at, at, 1.0)]).assert_is(product, a);
            }
        });
    }
    check(0);
    check(false);
}

#[test]
#[ignore = "slow"]
fn a_stored_false_reaches_nothing() {
    for a in everywhere(&Matrix::new((2, 2), [(0, 1, false)])) {
        for x in Vector::new(2, [(0, true)]).every_format(a.context()) {
            Vector::new(2, []).assert_is(x.spmspv_bool(&a, &op!(|x, a| x && a)), &a);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_kronecker_product_that_fills_has_every_position_once() {
    let left = Matrix::new((3, 2), [(0, 1, 1), (2, 0, 2)]);
    let right = Matrix::new((2, 4), [(1, 1, 5), (1, 3, 6)]);
    let fills = decided_by_capture(0b1111);
    let expected = left.kronecker(&right, &*fills);
    assert_eq!(expected.entries.len(), 48);
    each_pair(&left, &right, |l, r| {
        expected.assert_is(l.kronecker(r, &fills), (l, r));
    });
}

#[test]
#[ignore = "slow"]
fn a_zero_weight_is_an_edge_and_the_lower_parent_wins() {
    for triangle in everywhere(&Matrix::new((3, 3), [(0, 1, 0), (1, 2, 4), (2, 0, 6)])) {
        let forest = Matrix::new((3, 3), [(0, 1, 0), (1, 2, 4)]);
        forest.assert_is(spanning_forest(&triangle), &triangle);
    }
    let edges = [(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 3, 1)];
    for diamond in everywhere(&Matrix::new((4, 4), edges)) {
        let parents = column(&[0, 0, 0, 1]).column(0);
        parents.assert_is(bfs_parents(&diamond, 0), &diamond);
    }
}

#[test]
#[ignore = "slow"]
fn aggregates_of_a_column_keep_their_digits_and_skip_nan() {
    let only = |result: sparsecl::Result<ClVector<f64>>| result.unwrap().get(0).unwrap();
    for (values, variance) in [([1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0], 2.0 / 3.0), ([0.1; 3], 0.0)] {
        for a in everywhere(&column::<f64>(&values)) {
            assert_eq!(only(a.columns().variance()), Some(variance), "{a:?}");
        }
    }
    for a in everywhere(&column(&[-3_i64, -4])) {
        assert_eq!(only(a.columns().mean()), Some(-3.5), "{a:?}");
    }
    for mut order in [[f32::NAN, 6.0, 4.0], [f32::NAN, 4.0, 6.0]] {
        for _ in 0..3 {
            order.rotate_left(1);
            for a in everywhere(&column(&order)) {
                Vector::new(1, [(0, 4.0)]).assert_is(a.columns().min(), (order, &a));
            }
        }
    }
}
