//! What operations learn about a closure without running it.

use super::Presence::{Always, Maybe, Never};
use super::*;
use crate::AtLeastOne::{self, Both, Left, Right};
use crate::{Number, op};

type Binary<T = i32> = Op<(Option<T>, Option<T>), Option<T>>;

const NEITHER: [bool; 2] = [false, false];
const LEFT: [bool; 2] = [true, false];
const RIGHT: [bool; 2] = [false, true];
const BOTH: [bool; 2] = [true, true];

fn outcomes<T>(op: &Binary<T>) -> [Outcome; 4] {
    [NEITHER, LEFT, RIGHT, BOTH].map(|present| op.closure().outcome(&present))
}

#[track_caller]
fn assert_presence(expected: [Presence; 4], ops: &[Binary]) {
    for op in ops {
        assert_eq!(outcomes(op).map(|outcome| outcome.presence), expected, "{op:?}");
    }
}

#[test]
fn unions_are_recognised() {
    let sides = op!(|sides: AtLeastOne<i32, i32>| match sides {
        Left(value) | Right(value) => Some(value),
        Both(left, right) => Some(left + right),
    });
    assert_presence(
        [Never, Always, Always, Always],
        &[
            op!(|l, r| l.or(r)),
            op!(|l, r| l.max(r)),
            op!(|l, r| l.zip(r).map(|(l, r)| l + r).or(l).or(r)),
            op!(|l, r| (l.is_some() || r.is_some()).then(|| l.unwrap_or(0) + r.unwrap_or(0))),
            op!(|l, r| if (l, r) == (None, None) { None } else { Some(1) }),
            op!(|l, r| match (l, r) {
                (Some(l), Some(r)) if l < r => Some(l),
                (_, Some(value)) | (Some(value), None) => Some(value),
                (None, None) => None,
            }),
            op!(|l, r| {
                let Some(l) = l else { return r };
                for step in 0..r.unwrap_or(0) {
                    if step * step > l {
                        return Some(step);
                    }
                }
                Some(l)
            }),
            op!(|l, r| sides(match (l, r) {
                (Some(l), Some(r)) => Both(l, r),
                (Some(l), None) => Left(l),
                (None, r) => Right(r?),
            })),
        ],
    );
}

#[test]
fn intersections_are_recognised() {
    assert_presence(
        [Never, Never, Never, Always],
        &[
            op!(|l, r| Some(l? * r?)),
            op!(|l, r| l.and(r)),
            op!(|l, r| l.and_then(|l| r.map(|r| l * r))),
            op!(|l, r| l.map(|l| r.map(|r| l - r)).flatten()),
            op!(|l, r| if let Some(l) = l
                && let Some(r) = r
            {
                Some(l * r)
            } else {
                None
            }),
            op!(|l, r| {
                let (l, r) = (l?, r?);
                (l < r).then_some(l).or((l >= r).then_some(r))
            }),
        ],
    );
}

#[test]
fn one_sided_and_filtering_closures_are_recognised() {
    let floor = 3;
    assert_presence([Never, Always, Never, Always], &[op!(|l, r| l.map(|l| l + r.unwrap_or(1)))]);
    assert_presence([Never, Always, Never, Never], &[op!(|l, r| l.filter(|_| r.is_none()))]);
    assert_presence([Never, Always, Always, Never], &[op!(|l, r| l.xor(r))]);
    assert_presence([Never, Never, Never, Maybe], &[op!(|l, r| l?.checked_add(r?))]);
    assert_presence([Maybe; 4], &[op!(|l, r| (l.or(r).unwrap_or(0) > floor).then_some(1))]);
    assert_presence(
        [Never, Maybe, Maybe, Maybe],
        &[op!(|l, r| {
            let distance = (l.unwrap_or_default() - r.unwrap_or_default()).abs();
            (distance != 0).then_some(distance)
        })],
    );
}

#[test]
fn a_value_passes_through_only_if_its_bits_do() {
    fn passes<T>(op: Binary<T>) -> [Option<usize>; 4] {
        outcomes(&op).map(|outcome| outcome.passes_through)
    }
    fn sum<T: Number>() -> Binary<T> {
        op!(|l, r| Some(l.unwrap_or(T::zero()).saturating_add(r.unwrap_or(T::zero()))))
    }
    let either = [None, Some(0), Some(1), None];
    assert_eq!(passes::<(u8, f32)>(op!(|l, r| l.or(r))), [None, Some(0), Some(1), Some(0)]);
    assert_eq!(
        passes::<u32>(op!(|l, r| Some(l.unwrap_or(u32::MAX).min(r.unwrap_or(u32::MAX))))),
        either
    );
    assert_eq!(passes::<bool>(op!(|l, r| Some(l.unwrap_or(false) || r.unwrap_or(false)))), either);
    assert_eq!(passes(sum::<i64>()), either);
    assert_eq!(passes(sum::<f32>()), [None; 4], "-0.0 + 0.0 is 0.0");
    assert_eq!(passes::<i32>(op!(|l, _| l.filter(|l| *l > 0))), [None; 4]);
}

#[test]
fn only_a_plain_operation_has_an_identity() {
    let identity = |op: Binary| op.closure().outcome(&BOTH).identity;
    assert_eq!(identity(op!(|l, r| Some(r? + l?))), Some(0));
    assert_eq!(identity(op!(|l, r| Some(l? * r?))), Some(1));
    assert_eq!(identity(op!(|l, r| Some(l? - r?))), None);
    assert_eq!(identity(op!(|l, r| Some(l? + r? + 1))), None);
    assert_eq!(identity(op!(|l, r| l?.checked_add(r?))), None);
    let add = op!(|l: f32, r: f32| l + r);
    let float = add.closure().outcome(&BOTH).identity;
    assert_eq!(float, Some((-0.0_f32).to_bits().into()));
}

#[test]
fn a_closure_can_fail_only_where_rust_can_panic() {
    let fails = |op: Binary<u32>| outcomes(&op).map(|outcome| outcome.can_fail);
    assert_eq!(fails(op!(|l, r| Some(l? / r?))), [false, false, false, true]);
    assert_eq!(fails(op!(|l, r| Some(l? + r.unwrap()))), [false, true, false, false]);

    const MODULUS: u32 = 97;
    let safe: [Binary<u32>; 5] = [
        op!(|l, r| Some((l? / 2 + r? % MODULUS).clamp(1, 9))),
        op!(|l, r| l?.checked_div(r?)),
        op!(|l, r| if r? > 0 { Some(l? / r?) } else { None }),
        op!(|l, r| match r? {
            0 => l,
            r => Some(l? % r),
        }),
        op!(|l, r| (l.is_some() && r.is_some()).then(|| l.unwrap() + r.unwrap())),
    ];
    for op in safe {
        let mut source = String::new();
        op.closure().emit("safe", &mut source);
        assert!(!op.closure().can_fail() && !source.contains("fault"), "{op:?}");
    }
}

#[test]
fn rounding_and_doubles_are_reported() {
    let facts = |op: Binary<f32>| (op.closure().rounds(), op.closure().uses_f64());
    let unused = 1.0_f64;
    assert_eq!(facts(op!(|l, r| Some(l? + r?))), (true, false));
    assert_eq!(facts(op!(|l, r| Some(l?.min(-r?.abs())))), (false, false));
    assert_eq!(facts(op!(|l, _| l.filter(|l| f64::from(*l) > 0.1))), (false, true));
    assert_eq!(facts(op!(|l, _| l.or(None.map(|()| unused as f32)))), (false, true));
}

#[test]
fn ids_follow_the_code_and_not_the_captures() {
    let shifted = |by: i32| op!(|value: i32| value + by);
    let twice = |inner: &Op<(i32,), i32>| op!(|value| inner(inner(value))).closure().id();
    let by = 5;
    let elsewhere = op!(|x: i32| x + by);
    let scaled = op!(|x: i32| x * by);

    assert_eq!(shifted(1).closure().id(), shifted(2).closure().id());
    assert_eq!(shifted(1).closure().id(), elsewhere.closure().id());
    assert_ne!(shifted(1).closure().id(), scaled.closure().id());
    assert_eq!(twice(&shifted(1)), twice(&shifted(2)));
    assert_ne!(twice(&shifted(1)), twice(&scaled));
}

#[test]
fn the_macro_forwards_captures_and_the_fault_flag() {
    let (offset, divisor) = (-1_i8, Some(3_u32));
    let inner = op!(|value: u32| value / divisor.unwrap_or(1));
    let outer = op!(|value: Option<u32>| Some((offset, inner(value?) + offset as u32)));
    let closure = outer.closure();

    assert_eq!(closure.captures(), [(Scalar::I8, 255), (Scalar::Bool, 1), (Scalar::U32, 3)]);
    assert_eq!(closure.parameters("f").nth(2), Some(("uint ", "f_capture2".into())));
    let mut source = String::new();
    closure.emit("f", &mut source);
    let call = "f_closure(has0, arg0, result, closures.f_capture0, closures.f_capture1, \
                closures.f_capture2, closures.fault)";
    assert!(source.ends_with(&format!("#define f(has0, arg0, result) {call}\n")), "{source}");
}

#[test]
fn a_closure_that_loops_or_can_fail_is_not_harmless() {
    let is_harmless = |op: Binary| op.closure().is_harmless();
    assert!(is_harmless(op!(|l, r| l?.checked_div(r?))));
    assert!(!is_harmless(op!(|l, r| Some(l? / r?))));
    assert!(!is_harmless(op!(|l, r| {
        let mut power = 1;
        for _ in 0..r? {
            power *= l?;
        }
        Some(power)
    })));
}
