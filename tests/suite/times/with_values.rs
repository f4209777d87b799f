//! The same positions with other values.

use sparsecl::Error;
use sparsecl::prelude::*;

use super::{COO, cost, scattered};
use crate::model::strategy::{any_axis, check, matrices, vector_pairs};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_contexts};

fn counting(len: usize) -> Vector<u64> {
    Vector::from_fn(len, |k| Some(k as u64))
}

#[test]
fn a_matrix_takes_them_by_rows_in_every_layout() {
    check(16, matrices(any_axis()), |model| {
        let numbered = model.entries.keys().zip(0..).map(|(&(i, j), k)| (i, j, k));
        let expected = Matrix::new(model.shape, numbered);
        for ctx in contexts() {
            for values in counting(model.entries.len()).every_format(&ctx) {
                for (layout, a) in model.every_layout(&ctx) {
                    let result = expected.verified(a.with_values(&values), layout);
                    assert_eq!(result.format(), a.format());
                    (model.pattern()).assert_is(a.with_values(&values.pattern()), layout);
                }
            }
        }
    });
}

#[test]
fn a_vector_takes_them_in_order() {
    check(16, vector_pairs(any_axis()), |(model, _)| {
        let expected = Vector::new(model.len, model.entries.keys().copied().zip(0..));
        for ctx in contexts() {
            let values = counting(model.entries.len()).dense(&ctx);
            for x in model.every_format(&ctx) {
                expected.assert_is(x.with_values(&values), &x);
            }
        }
    });
}

#[test]
fn sparse_rows_take_them_at_no_cost() {
    for ctx in fresh_contexts() {
        let values = counting(27).dense(&ctx);
        for layout in [COO, Layout::BY_ROWS] {
            let a = scattered(9).upload(&ctx, layout);
            let allocations = ctx.memory().allocations;
            assert_eq!(cost(&ctx, || a.with_values(&values)), (0, 0));
            assert_eq!(ctx.memory().allocations, allocations);
        }
    }
}

#[test]
fn writing_to_the_result_spares_the_values() {
    for ctx in contexts() {
        let values = counting(4).dense(&ctx);
        let mut a = ClMatrix::fill(&ctx, (2, 2), 1).unwrap().with_values(&values).unwrap();
        a.set(1, 0, Some(9)).unwrap();
        assert_eq!(a.to_options().unwrap(), [0, 1, 9, 3].map(Some));
        counting(4).assert_is(Ok(values), "the values");
    }
}

#[test]
fn there_must_be_one_value_for_each_entry() {
    let [here, there] = contexts();
    let model = Vector::new(5, [(1, 7), (3, 7)]);
    let (x, a) = (model.sparse(&here), ClMatrix::from(model.dense(&here)).t());
    for (len, present) in [(1, 1), (3, 3), (2, 1), (3, 2)] {
        let values = Vector::from_fn(len, |k| (k < present).then_some(0)).dense(&here);
        let message = format!(
            "invalid values: 2 entries need a full vector of that length, not one of length {len} \
             with {present} present"
        );
        assert_error!(x.with_values(&values), Error::InvalidArgument { .. }, message);
        assert_error!(a.with_values(&values), Error::InvalidArgument { .. }, message);
    }
    assert_error!(a.with_values(&counting(2).dense(&there)), Error::ContextMismatch { .. });
}
