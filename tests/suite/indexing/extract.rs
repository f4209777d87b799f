//! Rows, columns and permutations.

use proptest::prelude::{Just, Strategy};
use sparsecl::Error;
use sparsecl::prelude::*;

use super::{any_bits, indices};
use crate::model::strategy::{any_axis, check, matrices, matrix, skewed_square, small_axis};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_contexts};

#[test]
fn extraction_follows_the_model() {
    let operands = (matrices(any_axis()), any_axis()).prop_flat_map(|(a, axis)| {
        let used = a.row_counts().entries.into_keys().collect();
        (indices(&axis, a.shape.0, used), Just(a))
    });
    check(50, operands, |(chosen, model)| {
        let expected = model.extract_rows(&chosen);
        let (transposed, one) = (expected.t(), chosen.entries.values().next());
        for ctx in contexts() {
            let formats = chosen.every_format(&ctx);
            for (layout, a) in model.every_layout(&ctx) {
                expected.assert_is(a.extract_rows(&formats[0]), layout);
                transposed.assert_is(a.t().extract_columns(formats.last().unwrap()), layout);
                if let Some(&i) = one {
                    let row = model.t().column(i as usize);
                    row.assert_is(a.row(i as usize), layout);
                    row.assert_is(a.t().column(i as usize), layout);
                }
            }
        }
    });
}

#[test]
fn a_pattern_and_a_kept_orientation_give_the_same() {
    let (ctx, model) = (&contexts()[0], skewed_square(50, 300, any_bits));
    let chosen = Vector::from_fn(60, |k| Some((k * k % 50) as u32));
    let a = model.upload(ctx, Layout::BY_COLUMNS);
    let (indices, expected) = (chosen.dense(ctx), model.extract_rows(&chosen));
    (expected.pattern()).assert_is(a.pattern().extract_rows(&indices), "a pattern");
    let before = expected.verified(a.extract_rows(&indices), "before");
    _ = a.to_format(Format::Csr).unwrap();
    let after = expected.verified(a.extract_rows(&indices), "after");
    assert_eq!([before.format(), after.format()], [Format::Csr; 2]);
}

#[test]
fn a_few_lines_cost_no_copy_of_the_matrix() {
    let model = Matrix::new((4000, 4000), (0..100_000).map(|k| (k / 25, k * 163 % 4000, 1)));
    let chosen = Vector::new(3, [(0, 3999), (1, 5), (2, 5)]);
    for ctx in fresh_contexts() {
        // Across the stored lines, each entry takes a flag.
        let coo = Layout::Plain(Storage::Coo);
        for (layout, bytes) in [(Layout::BY_ROWS, 5000), (coo, 5000), (Layout::BY_COLUMNS, 200_000)]
        {
            let (a, indices) = (model.upload(&ctx, layout), chosen.dense(&ctx));
            ctx.reset_peak_memory();
            let (memory, waits) = (ctx.memory().in_use, ctx.stats().waits);
            let rows = a.extract_rows(&indices);
            assert!(ctx.stats().waits <= waits + 2);
            assert!(ctx.memory().peak < memory + bytes, "{:?}", ctx.memory());
            model.extract_rows(&chosen).assert_is(rows, layout);
        }
    }
}

#[test]
fn a_line_out_of_range_is_named() {
    let (small, vast) = ((3, 2), (VAST, VAST));
    for ctx in contexts() {
        for (shape, count) in [(small, 2), (small, 0), (vast, 2)] {
            let model = Matrix::new(shape, (0..count).map(|k| (k, k, 1)));
            let indices = ClVector::from_dense(&ctx, &[1, shape.0 as u32, 0]).unwrap();
            for (_, a) in model.every_layout(&ctx) {
                let errors = [a.extract_rows(&indices).err(), a.row(shape.0).err()];
                for error in errors {
                    assert!(matches!(error, Some(Error::IndexOutOfRange { index, shape: of, .. })
                        if (index, of) == ((shape.0, 0), shape)));
                }
                let error = a.t().extract_columns(&indices).unwrap_err();
                assert!(
                    matches!(error, Error::IndexOutOfRange { index, .. } if index == (0, shape.0))
                );
            }
        }
    }
}

#[test]
fn repeats_that_pass_32_bits_are_an_error() {
    let long_row = Matrix::from_fn((1, 70_000), |_, _| Some(1));
    for ctx in contexts() {
        let again = ClVector::from_dense(&ctx, &[0; 70_000]).unwrap();
        let rows = long_row.upload(&ctx, Layout::BY_ROWS).extract_rows(&again);
        assert_error!(rows, Error::TooLarge { size: 4_900_000_000, .. });
    }
}

#[test]
fn permutation_follows_the_model() {
    let operands = small_axis().prop_flat_map(|axis| {
        let order = Just((0..axis.len as u32).collect::<Vec<_>>()).prop_shuffle();
        (matrix(&axis, &axis, any_bits), order)
    });
    check(25, operands, |(model, order)| {
        let order = Vector::new(order.len(), order.into_iter().enumerate());
        let expected = model.permute(&order);
        for ctx in contexts() {
            let formats = order.every_format(&ctx);
            for ((layout, a), order) in model.every_layout(&ctx).iter().zip(formats.iter().cycle())
            {
                expected.assert_is(a.permute(order), layout);
            }
        }
    });
}

#[test]
fn a_permutation_may_dwarf_the_entries() {
    let model = Matrix::new((5000, 5000), [(0, 4999, 1), (4999, 7, 2), (4999, 8, 3)]);
    let order = Vector::from_fn(5000, |k| Some((7 * k % 5000) as u32));
    for ctx in contexts() {
        let a = model.upload(&ctx, Layout::Plain(Storage::Coo));
        (model.permute(&order)).assert_is(a.permute(&order.dense(&ctx)), "permuted");
    }
}

#[test]
fn what_is_no_permutation_is_refused() {
    for ctx in contexts() {
        let a = ClMatrix::from_triplets(&ctx, (3, 3), [(0, 1, 5)]).unwrap();
        let permute = |order: &[Option<u32>]| a.permute(&ClVector::from_options(&ctx, order)?);
        assert_error!(
            permute(&[Some(0), Some(2), Some(0)]),
            Error::InvalidArgument { .. },
            "invalid order: it is no permutation, since it repeats an index and lacks 1"
        );
        assert_error!(permute(&[Some(0), None, Some(1)]), Error::InvalidArgument { .. });
        assert_error!(
            permute(&[Some(0), Some(3), Some(1)]),
            Error::IndexOutOfRange { index: (3, 0), .. }
        );
        assert_error!(permute(&[Some(0)]), Error::ShapeMismatch { .. });
        let tall = ClMatrix::<i32>::empty(&ctx, (3, 2)).unwrap();
        assert_error!(tall.permute(&ClVector::iota(&ctx, 3).unwrap()), Error::NotSquare { .. });
    }
}
