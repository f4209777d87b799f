//! Running sums, distinct values, dot products and lengths.

use sparsecl::Error;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, vector_pairs};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn every_format_follows_the_model() {
    check(24, vector_pairs(any_axis()), |(left, right)| {
        let (distinct, ranks) = left.unique();
        let dot = left.map2(&right, |l, r| Some(l? * r?)).reduce(|p, q| p + q);
        for ctx in contexts() {
            for x in left.every_format(&ctx) {
                left.scan(|p, q| p + q).assert_is(x.scan(&op!(|p, q| p + q)), &x);
                let found = x.unique().unwrap();
                distinct.assert_is(Ok(found.0), &x);
                ranks.bincount(9).assert_is(found.1.bincount(9), &x);
                ranks.assert_is(Ok(found.1), &x);
                for y in right.every_format(&ctx) {
                    assert_eq!(x.dot(&y, &Semiring::plus_times()).unwrap(), dot);
                }
            }
        }
    });
}

#[test]
fn a_scan_keeps_the_order_of_its_terms_at_every_depth() {
    // Each pair is a map v → a·v + b, and their composition is not commutative.
    let compose = op!(|p: (u32, u32), q: (u32, u32)| (p.0 * q.0, p.1 * q.0 + q.1));
    for len in [1, 4, 5, 16, 17, 21, 1000] {
        let model = Vector::from_fn(len, |i| Some((2 * i as u32 + 3, i as u32 + 1)));
        for ctx in contexts() {
            model.scan(&*compose).assert_is(model.dense(&ctx).scan(&compose), len);
        }
    }
}

#[test]
fn nans_are_one_value_and_so_are_the_zeros() {
    let x = ClVector::from_dense(&contexts()[0], &[f32::NAN, 0.0, -1.0, -f32::NAN, -0.0]).unwrap();
    let (distinct, ranks) = x.unique().unwrap();
    assert_eq!(format!("{:?}", distinct.to_vec().unwrap()), "[-1.0, 0.0, NaN]");
    assert_eq!(ranks.to_vec().unwrap(), [2, 1, 0, 2, 1]);
}

#[test]
fn a_norm_survives_squares_out_of_range() {
    for ctx in contexts() {
        let norm = |values: &[f32]| ClVector::from_dense(&ctx, values).unwrap().norm().unwrap();
        for unit in [0.0, 2_f32.powi(-100), 1.0, 2_f32.powi(100)] {
            assert_eq!(norm(&[3.0 * unit, -4.0 * unit]), 5.0 * unit);
        }
        assert_eq!([norm(&[]), norm(&[1.0, f32::NEG_INFINITY])], [0.0, f32::INFINITY]);
        assert!(norm(&[1.0, f32::NAN]).is_nan());
    }
}

#[test]
fn bad_arguments_are_errors() {
    for ctx in contexts() {
        let [x, longer] = [3, 4].map(|len| ClVector::fill(&ctx, len, i32::MAX).unwrap());
        assert_error!(x.dot(&longer, &Semiring::plus_times()), Error::ShapeMismatch { .. });
        assert_error!(x.dot(&x, &Semiring::plus_times()), Error::Overflow { .. });
        assert_error!(x.scan(&op!(|p, q| p - q)), Error::InvalidArgument { .. });
        assert_error!(x.scan(&op!(|p, q| p.strict_add(q))), Error::Overflow { .. });
        assert_error!(ClVector::iota(&ctx, 3).unwrap().bincount(2), Error::IndexOutOfRange { .. });
        let gapped = ClVector::from_options(&ctx, &[Some(1), None]).unwrap();
        assert_error!(gapped.to_vec(), Error::InvalidArgument { .. });
    }
}
