//! Sorting by value.

use proptest::prelude::Strategy;
use sparsecl::Number;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, small_integer, vector};
use crate::model::*;
use crate::support::contexts;

fn check_sort<T: Number>(ctx: &Context, model: &Vector<T>) {
    for order in [SortOrder::Ascending, SortOrder::Descending] {
        let (indices, values) = (model.argsort(order), model.sort(order).options());
        for x in model.every_format(ctx) {
            indices.assert_is(x.argsort(order), (order, &x));
            // Text tells -0 from 0, and takes NaN for itself.
            let sorted = x.sort(order).and_then(|sorted| sorted.to_options());
            assert_eq!(format!("{:?}", sorted.unwrap()), format!("{values:?}"));
        }
    }
}

fn check_values<T: Number>(contexts: &[Context], cases: u32, value: fn(u32) -> T) {
    let vectors = any_axis().prop_flat_map(|axis| vector(&axis, value));
    check(cases, vectors, |model| contexts.iter().for_each(|ctx| check_sort(ctx, &model)));
}

#[test]
fn ties_go_to_the_lowest_index() {
    check_values(&contexts(), 25, small_integer);
}

#[test]
fn integers_sort_over_their_whole_range() {
    check_values(&contexts(), 10, super::any_bits);
    check_values(&contexts()[..1], 10, |bits| u64::from(bits % 5) << 61 | u64::from(bits));
}

#[test]
fn floats_sort_with_nan_last() {
    check_values(&contexts()[..1], 20, |bits| {
        let special = [0.0, -0.0, f64::NAN, -f64::NAN, f64::INFINITY, -f64::INFINITY, -5e-324];
        (special.get(bits as usize % 14).copied()).unwrap_or(f64::from(bits as i32) / 7.0)
    });
}
