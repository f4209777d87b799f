//! The device fails exactly where the host panics.

use super::{assert_agree, on_device, pairs};
use crate::support::{assert_error, contexts};
use sparsecl::ClosureFault::{self, *};
use sparsecl::{ClVector, Element, Error, Op, op};
use std::panic::{AssertUnwindSafe, catch_unwind};

fn host_fault<A, R>(function: &Op<(A,), R>, input: A) -> Option<ClosureFault> {
    let panic = catch_unwind(AssertUnwindSafe(|| function(input))).err()?;
    let message = panic.downcast_ref::<&str>().map(|text| text.to_string());
    let message = message.or_else(|| panic.downcast_ref::<String>().cloned());
    Some(match message.unwrap() {
        text if text.contains("zero") => DivisionByZero,
        text if text.contains("overflow") => DivisionOverflow,
        text if text.contains("None") => UnwrapNone,
        text if text.contains("min") => ClampBounds,
        _ => Panic,
    })
}

#[track_caller]
fn check<R: Element>(expected: &[ClosureFault], function: &Op<((i32, i32),), R>) {
    let values = [i32::MIN, -1, 0, 1, 2, 5];
    let (mut safe, mut seen) = (Vec::new(), Vec::new());
    for input in pairs(&values, &values) {
        let Some(on_host) = host_fault(function, input) else {
            safe.push(input);
            continue;
        };
        let result = on_device(&[input], function);
        assert!(
            matches!(result, Err(Error::Closure { fault, .. }) if fault == on_host),
            "{input:?} gave {result:?}, not {on_host:?}"
        );
        seen.push(on_host);
    }
    assert!(expected.iter().all(|fault| seen.contains(fault)), "{seen:?}");
    assert_agree(&safe, function);
}

#[test]
fn division() {
    check(&[DivisionByZero, DivisionOverflow], &op!(|(a, b)| a / b));
    check(&[DivisionByZero, DivisionOverflow], &op!(|(a, b)| (a.rem_euclid(b), 7_u8 % a as u8)));
}

#[test]
fn strict_arithmetic() {
    let values = [i32::MIN, -46_341, -1, 0, 1, 46_340, i32::MAX];
    let strict = op!(|(which, a, b): (u8, i32, i32)| match which {
        0 => a.strict_add(b),
        1 => a.strict_sub(b),
        _ => a.strict_mul(b),
    });
    for (a, b) in pairs(&values, &values) {
        for (which, exact) in (0..).zip([a.checked_add(b), a.checked_sub(b), a.checked_mul(b)]) {
            match exact {
                Some(_) => assert_agree(&[(which, a, b)], &strict),
                None => assert_error!(
                    on_device(&[(which, a, b)], &strict),
                    Error::Overflow { ty: "i32", .. }
                ),
            }
        }
    }
}

#[test]
fn the_first_fault_is_the_one_reported() {
    check(
        &[DivisionByZero, UnwrapNone, ClampBounds, Panic],
        &op!(|(a, b)| {
            let quotient = 10 / (a - 1);
            let sum = a.checked_add(b).unwrap();
            assert!(b != 2, "two is not allowed");
            let bounded = match a {
                -1 => unreachable!(),
                0 => 0.5_f32.clamp(0.0, (b as f32).sqrt()) as i32,
                _ => sum.clamp(b, 3),
            };
            quotient + bounded
        }),
    );
}

#[test]
fn faults_inside_loops_and_callees() {
    let ratio = op!(|a: i32, b: i32| a / b);
    check(
        &[DivisionByZero],
        &op!(|(a, b)| {
            let mut total = if a > 0 { ratio(b, a) } else { 0 };
            for step in 0..a {
                if step == 3 {
                    break;
                }
                total += ratio(12, b - step);
            }
            total
        }),
    );
}

#[test]
fn a_loop_that_is_not_reached_does_not_run() {
    check(
        &[DivisionByZero],
        &op!(|(a, b)| {
            let mut state = 1 / a.max(0) as u64;
            let rounds = if a > 0 && b > 0 { 3 } else { u64::MAX };
            if b > 0 {
                for round in 0..rounds {
                    state = state.rotate_left(7) * 31 + round;
                }
            }
            state
        }),
    );
}

#[test]
fn only_arguments_that_are_given_can_fail() {
    let [context, _] = contexts();
    let vector = |values: &[Option<i32>]| ClVector::from_options(&context, values).unwrap();
    let divide = op!(|l, r| Some(l? / r?));
    let numerators = vector(&[Some(9), Some(8), None]);

    let error = numerators.map2(&vector(&[Some(3), Some(0), None]), &divide).unwrap_err();
    assert!(error.to_string().contains("division by zero"), "{error}");
    let quotients = numerators.map2(&vector(&[Some(3), None, Some(0)]), &divide).unwrap();
    assert_eq!(quotients.to_options().unwrap(), [Some(3), None, None]);
}
