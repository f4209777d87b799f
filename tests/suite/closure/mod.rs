//! `op!`: each construct and method, on the host and on the device.

mod captures;
mod compile_errors;
mod control;
mod faults;
mod floats;
mod integers;
mod lookups;
mod options;
mod random;
mod source;
mod structs;

use crate::support::contexts;
use sparsecl::{ClVector, Element, Number, Op, Result, op};

/// `function` of each input, computed on the device.
fn on_device<A: Element, R: Element>(inputs: &[A], function: &Op<(A,), R>) -> Result<Vec<R>> {
    let [context, _] = contexts();
    let results =
        ClVector::from_dense(&context, inputs)?.map(&op!(|input| Some(function(input?))))?;
    Ok(results.to_options()?.into_iter().flatten().collect())
}

/// Results are compared as text, which tells the zeros apart and lets NaN equal NaN.
#[track_caller]
fn assert_agree<A: Element, R: Element>(inputs: &[A], function: &Op<(A,), R>) {
    let results = on_device(inputs, function).unwrap();
    assert_eq!(results.len(), inputs.len());
    for (&input, device) in inputs.iter().zip(results) {
        let host = function(input);
        assert_eq!(
            format!("{device:?}"),
            format!("{host:?}"),
            "device and host differ on {input:?}"
        );
    }
}

fn pairs<A: Copy, B: Copy>(left: &[A], right: &[B]) -> Vec<(A, B)> {
    left.iter().flat_map(|&a| right.iter().map(move |&b| (a, b))).collect()
}

fn cast<T: Number>(value: impl Number) -> T {
    value.cast()
}

/// Small numbers, and those around each width's limits, wrapped or rounded to `T`.
fn edges<T: Number>() -> Vec<T> {
    let powers = [0, 3, 5, 6, 7, 8, 15, 16, 24, 31, 32, 53, 63].map(|bits| 1_i64 << bits);
    let mut values = Vec::new();
    for (power, offset) in pairs(&powers, &[-1, 0, 1]) {
        let value = power.wrapping_add(offset);
        for value in [cast(value), cast(value.wrapping_neg())] {
            if !values.contains(&value) {
                values.push(value);
            }
        }
    }
    values
}

/// An `Option` as an element.
fn shown<T: Element + Default>() -> Op<(Option<T>,), (bool, T)> {
    op!(|value| (value.is_some(), value.unwrap_or_default()))
}

/// `value` as each numeric type.
macro_rules! every_cast {
    () => {
        sparsecl::op!(|value| (
            (value as u8, value as u16, value as u32, value as u64, value as usize as u64),
            (value as i8, value as i16, value as i32, value as i64),
            (value as f32, value as f64),
        ))
    };
}
use every_cast;
