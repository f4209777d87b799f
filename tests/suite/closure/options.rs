//! `Option`, `AtLeastOne`, `bool` and tuples.

use super::{assert_agree, pairs, shown};
use sparsecl::AtLeastOne::{self, Left, Right};
use sparsecl::{Element, Op, op};

/// Tries every pair of a few `Option`s.
#[track_caller]
fn check<R: Element>(function: &Op<(Option<i32>, Option<i32>), R>) {
    let options = pairs(&[false, true], &[-2, 0, 3]);
    assert_agree(
        &pairs(&options, &options),
        &op!(|(l, r)| function(l.0.then_some(l.1), r.0.then_some(r.1))),
    );
}

#[test]
fn option_methods() {
    let (show, show_pair) = (shown::<i32>(), shown::<(i32, i32)>());
    check(&op!(|l, r| (
        (
            l.is_some(),
            l.is_none(),
            l.is_some_and(|l| l > 0),
            l.is_none_or(|l| l > 0),
            Option::is_some(&r)
        ),
        (
            show(l.and(r)),
            show(l.or(r)),
            show(l.xor(r)),
            show_pair(l.zip(r)),
            show(l.filter(|&l| l != 0))
        ),
        (
            show(l.map(|l| l * 2)),
            show(l.map(i32::abs)),
            show(l.map(Some).flatten()),
            show(l.filter(|l| l.abs() > 2))
        ),
        (show(l.and_then(|l| l.checked_div(r?))), show(l.or_else(|| Some(r? + 1)))),
        (l.map_or(7, |l| l + 1), l.map_or_else(|| r.unwrap_or(9), |l| -l)),
        (
            l.unwrap_or(5),
            l.unwrap_or_else(|| r.unwrap_or_default()),
            r.unwrap_or_else(Default::default)
        ),
        (l.is_some() && l.unwrap() > 0, r.is_none() || r.expect("it is present") > 0),
    )));
}

#[test]
fn options_and_tuples_compare() {
    let show = shown::<i32>();
    check(&op!(|l, r| {
        let (a, b) = (l.unwrap_or(1), r.unwrap_or(1));
        let (x, y) = (l.map_or(f32::NAN, |l| l as f32), b as f32);
        (
            (l == r, l != r, l < r, l <= r, l > r, l >= r, l == Some(0), None < r),
            (
                (a, r) == (b, l),
                (a, r) < (b, l),
                (a.signum(), b) >= (b.signum(), a),
                ((), a) <= ((), b),
            ),
            ((x, a) < (y, b), (x, a) >= (y, b), (a, x) <= (b, y), Some(x) == Some(x)),
            (
                show(l.min(r)),
                show(l.max(r)),
                show(l.clamp(Some(-1), Some(1))),
                (a, b).min((b, a)),
                std::cmp::max(a, b),
            ),
        )
    }));
}

#[test]
#[allow(clippy::bool_comparison)]
fn booleans() {
    let truths = [false, true];
    assert_agree(
        &pairs(&truths, &truths),
        &op!(|(a, b)| (
            (a & b, a | b, a ^ b, !a, a && b, a || b),
            (a == b, a != b, a < b, a <= b, a.min(b), a.max(b)),
            (a as u8, b as i64, f32::from(a), matches!((a, b), (true, false))),
        )),
    );
}

/// The decision diagram of this condition doubles with each field.
#[test]
fn a_condition_on_many_flags_stays_small() {
    let bits = op!(|n: u8| (
        n & 1 > 0,
        n & 2 > 0,
        n & 4 > 0,
        n & 8 > 0,
        n & 16 > 0,
        n & 32 > 0,
        n & 64 > 0,
        n > 127
    ));
    let compare = op!(|(a, b): (u8, u8)| {
        let (left, right) = ((bits(a), bits(a / 3)), (bits(b), bits(b / 3)));
        (left == right, left < right)
    });
    assert!(compare.to_opencl().lines().count() < 600);
    let bytes: Vec<u8> = (0..=255).step_by(5).collect();
    assert_agree(&pairs(&bytes, &bytes), &compare);
}

#[test]
fn at_least_one_is_built_and_matched() {
    let describe = op!(|sides: AtLeastOne<i32, i32>| match sides {
        Left(0) | Right(0) => (0, 0),
        Left(value) | AtLeastOne::Both(value, 0) => (1, value),
        AtLeastOne::Both(.., right) if right < 0 => (2, right),
        AtLeastOne::Both(left, right) => (3, left - right),
        Right(value) => (4, value),
    });
    let captured = Right(3);
    check(&op!(|l, r| {
        let sides = match (l, r) {
            (Some(l), Some(r)) => AtLeastOne::Both(l, r),
            (Some(l), None) => Left(l),
            (None, r) => Right(r.unwrap_or(8)),
        };
        (describe(sides), describe(captured), sides == captured)
    }));
}
