//! Format is storage, never meaning.

use sparsecl::prelude::*;

use crate::model::strategy::{
    any_axis, check, matrices, skewed_square, small_integer, vector_pairs,
};
use crate::model::*;
use crate::support::{contexts, fresh_context};

const TARGETS: [(Format, Storage); 5] = [
    (Format::Coo, Storage::Coo),
    (Format::Csr, Storage::Csr),
    (Format::Csc, Storage::Csc),
    (Format::Dense, Storage::Dense),
    (Format::Vector, Storage::SparseVector),
];

#[test]
fn every_layout_and_its_pattern_convert_to_every_format() {
    check(32, matrices(any_axis()), |model| {
        let pattern = model.pattern();
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                assert_eq!(a.pattern().format(), a.format());
                for (format, _) in TARGETS.iter().filter(|(_, s)| s.suits(model.shape)) {
                    let case = (layout, format);
                    assert_eq!(model.verified(a.to_format(*format), case).format(), *format);
                    pattern.assert_is(a.pattern().to_format(*format), case);
                }
                let sparse = model.verified(a.to_sparse(), layout);
                assert!(!is_dense(&sparse), "{layout:?}");
                if Storage::Dense.suits(model.shape) {
                    assert!(is_dense(&model.verified(a.to_dense(), layout)));
                }
            }
        }
    });
}

fn is_dense(a: &ClMatrix<i32>) -> bool {
    matches!(a, ClMatrix::Dense(_) | ClMatrix::Vector(ClVector::Dense(_)))
}

#[test]
fn vectors_and_their_patterns_convert() {
    check(48, vector_pairs(any_axis()), |(model, _)| {
        for ctx in contexts() {
            let formats = model.every_format(&ctx);
            for x in &formats {
                let sparse = model.verified(x.to_sparse(), x);
                assert!(matches!(sparse, ClVector::Sparse(_)));
                model.pattern().assert_is(x.pattern().to_sparse(), x);
                if formats.len() > 1 {
                    assert!(matches!(model.verified(x.to_dense(), x), ClVector::Dense(_)));
                    model.pattern().assert_is(x.pattern().to_dense(), x);
                    assert_eq!(x.to_options().unwrap(), model.options());
                }
            }
        }
    });
}

#[test]
fn rows_and_columns_are_counted() {
    check(48, matrices(any_axis()), |model| {
        let (by_row, by_column) = (model.row_counts(), model.t().row_counts());
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                by_row.assert_is(a.rows().count(), layout);
                by_column.assert_is(a.columns().count(), layout);
            }
        }
    });
}

#[test]
fn clones_transposes_and_patterns_cost_nothing() {
    let ctx = fresh_context();
    for (layout, a) in skewed_square(40, 200, small_integer).every_layout(&ctx) {
        let before = (ctx.memory(), ctx.stats());
        let views = (a.clone(), a.t(), a.pattern(), a.nnz());
        assert_eq!((ctx.memory(), ctx.stats()), before, "{layout:?} {views:?}");
    }
}

#[test]
fn the_other_orientation_is_kept_until_it_is_let_go() {
    let ctx = fresh_context();
    let a = skewed_square(40, 200, small_integer).upload(&ctx, Layout::BY_ROWS);
    _ = a.to_format(Format::Csc).unwrap();
    assert!(ctx.memory().cached > 0);

    let launches = ctx.stats().launches;
    _ = a.t().to_format(Format::Csr).unwrap();
    assert_eq!(ctx.stats().launches, launches);

    a.clear_cache();
    assert_eq!(ctx.memory().cached, 0);
    drop(a);
    assert_eq!(ctx.memory().in_use, 0);
}
