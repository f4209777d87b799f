//! The text of `snapshot()`. Users commit it, so a change here breaks their tests.

use insta::assert_snapshot;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, matrices};
use crate::model::*;
use crate::support::contexts;

fn vector<T: sparsecl::Element>(values: &[T]) -> ClVector<T> {
    let [ctx, _] = contexts();
    ClVector::from_dense(&ctx, values).unwrap()
}

#[test]
fn it_depends_only_on_the_shape_and_the_entries() {
    check(12, matrices(any_axis()), |model| {
        let coo = model.upload(&contexts()[0], Layout::Plain(Storage::Coo));
        let expected = coo.snapshot().unwrap();
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                assert_eq!(a.snapshot().unwrap(), expected, "{layout:?}");
            }
        }
    });
}

#[test]
fn absent_is_not_zero() {
    let [ctx, _] = contexts();
    let a = ClMatrix::from_options(&ctx, (2, 2), &[None, Some(0), Some(-7), None]).unwrap();
    assert_snapshot!(a.snapshot().unwrap(), @r"
    matrix 2 x 2, 2 entries
    [0, 1] 0
    [1, 0] -7
    ");
    let none = ClMatrix::<f32>::empty(&ctx, (0, 3)).unwrap();
    assert_eq!(none.snapshot().unwrap(), "matrix 0 x 3, 0 entries\n");
    let one = ClVector::from_pairs(&ctx, VAST, [(VAST - 1, false)]).unwrap();
    let text = "vector 4000000000, 1 entry\n[3999999999] false\n";
    assert_eq!(one.snapshot().unwrap(), text);
}

#[test]
fn floats_are_exact() {
    let special = [0.0, -0.0, f64::NAN, -f64::NAN, f64::INFINITY, -f64::INFINITY];
    let finite = [1.0, 0.1 + 0.2, 1e15, 1e16, 1e-5, -9.5e-6, 5e-324, f64::MAX];
    assert_snapshot!(vector(&[&special[..], &finite].concat()).snapshot().unwrap(), @r"
    vector 14, 14 entries
    [0] 0.0
    [1] -0.0
    [2] NaN
    [3] NaN
    [4] inf
    [5] -inf
    [6] 1.0
    [7] 0.30000000000000004
    [8] 1000000000000000.0
    [9] 1e16
    [10] 0.00001
    [11] -9.5e-6
    [12] 5e-324
    [13] 1.7976931348623157e308
    ");
    assert_snapshot!(vector(&[0.1, 16_777_216.0, 1e-5, 1e16, f32::MAX]).snapshot().unwrap(), @r"
    vector 5, 5 entries
    [0] 0.1
    [1] 16777216.0
    [2] 0.00001
    [3] 1e16
    [4] 3.4028235e38
    ");
}

#[test]
fn rounding_hides_noise() {
    let x = vector(&[2.0 / 3.0, -1e-9, -0.0, 0.125, -0.996, f64::NAN, -f64::INFINITY]);
    assert_snapshot!(x.snapshot_rounded(2).unwrap(), @r"
    vector 7, 7 entries
    [0] 0.67
    [1] 0.00
    [2] 0.00
    [3] 0.12
    [4] -1.00
    [5] NaN
    [6] -inf
    ");
    assert_snapshot!(vector(&[-0.4_f32, 9.6]).snapshot_rounded(0).unwrap(), @r"
    vector 2, 2 entries
    [0] 0
    [1] 10
    ");
}

#[test]
fn tuples_show_each_field() {
    let x = vector(&[(u64::MAX, (true, 0.26_f32), (i8::MIN,))]);
    assert_snapshot!(x.snapshot().unwrap(), @r"
    vector 1, 1 entry
    [0] (18446744073709551615, (true, 0.26), (-128))
    ");
    assert_snapshot!(x.snapshot_rounded(1).unwrap(), @r"
    vector 1, 1 entry
    [0] (18446744073709551615, (true, 0.3), (-128))
    ");
}
