//! Branches, patterns, variables and loops.

use super::{assert_agree, pairs, shown};
use crate::support::contexts;
use sparsecl::{ClVector, Element, Op, op};

#[track_caller]
fn check<R: Element>(function: &Op<(i32, i32), R>) {
    let values = [-7, -1, 0, 1, 2, 3, 5, 12, 40];
    assert_agree(&pairs(&values, &values), &op!(|(a, b)| function(a, b)));
}

#[test]
fn patterns() {
    const DOZEN: i32 = 12;
    check(&op!(|a, b| {
        let ranges = match a {
            ..-1 => 0,
            small @ (0 | 1) => small + 10,
            DOZEN => 2,
            2..5 => 3,
            large @ 5..=i32::MAX if large > b => large,
            -1 | 5.. => 4,
        };
        let guard_is_retried = match (a, b) {
            (x, _) | (_, x) if x > 2 => x,
            (0, x) | (x, 0) => -x,
            _ => 99,
        };
        let floats = match a as f32 / 2.0 {
            0.0 => 0,
            -0.5..=0.5 => 1,
            _ => 2,
        };
        let (first, .., (ref inner, _), last) = (a, 0, 0, (b, 0), a + b);
        let is_near = matches!(a - b, -1..=1 | 40 if a != 0,);
        (ranges, guard_is_retried, floats, (first, *inner, last), is_near, (0..=b).contains(&a))
    }));
}

#[test]
fn variables_and_assignments() {
    check(&op!(|mut a, b| {
        let later;
        let mut pair = (a, (b, 1));
        if a > b {
            later = 1;
            pair.1.0 -= a;
        } else if a == b {
            let a = a * 2;
            later = a;
        } else {
            (a, pair.0, _) = (pair.1.0, a + 1, 0);
            later = 3;
        }
        let mut count = 0;
        let is_short = b > 0 && {
            count += 1;
            a > 0
        } || {
            count += 10;
            a == 0
        };
        let mapped = (b > 1)
            .then(|| {
                count *= 3;
                count
            })
            .unwrap_or(-1);
        a <<= 3;
        a |= 5;
        a ^= b;
        a &= 0xfff;
        a >>= 1;
        a %= 100;
        a /= 2;
        (a, later, pair, count, is_short, mapped)
    }));
}

#[test]
fn early_exits() {
    let exits = op!(|a: i32, b: i32| -> Option<i32> {
        if a < 0 {
            return None;
        }
        let Some(quotient) = a.checked_div(b) else {
            return Some(-1);
        };
        let chosen = 'choice: {
            if let Some(rest) = a.checked_rem(b - 1)
                && rest > 0
            {
                break 'choice rest;
            }
            (quotient < 20).then_some(quotient)? + 100
        };
        let inner = Some(b).map(|b| {
            if b == 2 {
                return 0;
            }
            b
        });
        Some(chosen + inner?)
    });
    let show = shown();
    check(&op!(|a, b| (show(exits(a, b)), show(exits(b, a)))));
}

#[test]
fn loops() {
    let show = shown();
    check(&op!(|a, b| {
        let (mut sum, mut difference, mut is_odd) = (0, 1, false);
        for _ in a..b {
            (sum, difference) = (sum + difference, sum - difference);
            is_odd = !is_odd;
        }
        let (mut left, mut right) = (a, b);
        let mut digits = 0;
        for digit in (a..=b).rev() {
            (left, right) = (right, left);
            digits = digits * 3 + digit;
        }
        let mut best = None;
        for candidate in 1..a {
            if b % candidate == 0 && best.is_none_or(|best| candidate < best * 4) {
                best = Some(candidate);
            }
        }
        let mut to_the_limit = 0_u32;
        for byte in a as u8..=u8::MAX {
            to_the_limit += u32::from(byte).pow(u32::from(byte & 3));
        }
        (sum, is_odd, (left, right), digits, show(best), to_the_limit)
    }));
}

/// Intel's CPU compiler crashes if it is left to vectorise this loop across work-items.
#[test]
fn a_recurrence_runs_under_both_schedules() {
    let fibonacci = op!(|steps: Option<u32>| steps.map(|steps| {
        let (mut current, mut next) = (0_u64, 1);
        for _ in 0..steps {
            (current, next) = (next, current + next);
        }
        current
    }));
    for ctx in contexts() {
        let steps = ClVector::from_dense(&ctx, &[0, 1, 10, 90]).unwrap();
        assert_eq!(
            steps.map(&fibonacci).unwrap().to_pairs().unwrap(),
            [(0, 0), (1, 1), (2, 55), (3, 2_880_067_194_370_816_120)]
        );
    }
}

#[test]
fn jumps_out_of_loops() {
    let search = op!(|a: i32, b: i32| {
        let mut total = 0;
        'rows: for row in 0..a {
            if row == 1 {
                continue;
            }
            for column in 0..b {
                total += 1;
                match row * column {
                    6 => continue 'rows,
                    8 => break,
                    44 => break 'rows,
                    30 if a > 12 => return Some(-total),
                    product => total += 100_i32.checked_div(product - 25)?,
                }
            }
            total *= 2;
        }
        for first in b..a {
            if a > 2 {
                return Some(total + first);
            }
        }
        Some(total)
    });
    let show = shown();
    check(&op!(|a, b| show(search(a, b))));
}
