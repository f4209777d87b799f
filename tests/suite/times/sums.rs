//! A semiring's sum, as a closure of its own.

use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error};

use super::cost;
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_contexts};

#[test]
fn it_reduces_and_scatters_at_the_cost_of_the_closure_that_it_was_made_of() {
    let plus = op!(|p: i32, q: i32| p + q);
    let sum = Semiring::multiply(op!(|l: i32, r: i32| l * r)).reduce(plus.clone()).sum();
    let values = Vector::from_fn(200, |k| Some(k as i32));
    for ctx in fresh_contexts() {
        let (x, indices) =
            (values.dense(&ctx), Vector::from_fn(200, |k| Some(k as u32 % 2)).dense(&ctx));
        // The first call also makes what the context keeps.
        let [_, own, given] = [&plus, &plus, &sum].map(|add| {
            let mut y = Vector::new(2, [(0, 1), (1, 1)]).dense(&ctx);
            let spent = cost(&ctx, || y.scatter(&indices, &x, add));
            Vector::new(2, [(0, 9901), (1, 10_001)]).assert_is(Ok(y), add);
            assert_eq!(x.reduce(add).unwrap(), Some(19_900));
            spent
        });
        assert_eq!(own, given);
    }
}

#[test]
fn stock_sums_and_first_mean_what_they_do_in_a_product() {
    assert_eq!(Semiring::<f32, _, _>::plus_times().sum()(0.5, 2.0), 2.5);
    assert_eq!(Semiring::<u8, _, _>::max_min().sum()(3, 7), 7);
    assert!(Semiring::or_and().sum()(false, true));
    assert_eq!(Algebra::first_above(0).semiring.sum()(3, 7), 3);
}

#[test]
fn a_sum_that_vanishes_is_an_error() {
    let (sum, plus_times) = (Algebra::dropping_zeros().semiring.sum(), Semiring::plus_times());
    let old = Vector::new(2, [(0, 1), (1, -3)]);
    for ctx in contexts() {
        let a = ClMatrix::fill(&ctx, (2, 1), 1).unwrap();
        let times = |value| a.times(&ClVector::fill(&ctx, 1, value).unwrap(), &plus_times);
        for mut y in old.every_format(&ctx) {
            assert_error!(
                times(3).accumulate(&mut y, &sum),
                Error::Closure { fault: ClosureFault::UnwrapNone, .. }
            );
            times(2).accumulate(&mut y, &sum).unwrap();
            assert_eq!(y.reduce(&sum).unwrap(), Some(2));
            Vector::new(2, [(0, 3), (1, -1)]).assert_is(Ok(y), "after one that did not vanish");
        }
    }
}
