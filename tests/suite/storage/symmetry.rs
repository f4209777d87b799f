//! Symmetry, as it is checked, remembered and passed on.

use sparsecl::io::{GraphReader, Merge};
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, matrix, skewed_square, small_integer};
use crate::model::*;
use crate::support::{contexts, fresh_context};

fn mirrored(model: &Matrix<i32>) -> Matrix<i32> {
    model.map2(&model.t(), |l, r| l.max(r))
}

/// Whether its columns are at hand, with no launch and no memory.
fn turns_for_free<T: Element>(a: &ClMatrix<T>) -> bool {
    let (a, ctx) = (a.to_format(Format::Csr).unwrap(), a.context());
    a.clear_cache();
    let before = ctx.stats().launches;
    assert_eq!(a.to_format(Format::Csc).unwrap().nnz(), a.nnz());
    ctx.stats().launches == before
}

#[test]
fn every_layout_agrees_with_the_model_before_and_after_it_knows() {
    use proptest::strategy::Strategy;
    let squares = any_axis().prop_flat_map(|axis| matrix(&axis, &axis, small_integer));
    check(12, squares, |model| {
        let skewed = mirrored(&model).map_indexed(|i, j, v| Some(v + (i < j) as i32));
        for model in [mirrored(&model), skewed, model] {
            let is_symmetric = model.triplets() == model.t().triplets();
            for (layout, a) in contexts().iter().flat_map(|ctx| model.every_layout(ctx)) {
                assert_eq!(a.is_symmetric().unwrap(), is_symmetric, "{layout:?}");
                assert_eq!(a.t().is_symmetric().unwrap(), is_symmetric, "{layout:?}");
                model.t().assert_is(Ok(a.t()), layout);
                let minus = op!(|l: Option<i32>, r: Option<i32>| Some(l? - r.unwrap_or(9)));
                let difference = a.map2(&a.t(), &minus);
                let expected = model.map2(&model.t(), &*minus);
                expected.t().assert_is(difference.map(|it| it.t()), layout);
            }
        }
    });
}

#[test]
fn values_are_compared_by_their_bits_without_padding() {
    let [ctx, _] = contexts();
    let is_symmetric = |p: (u8, f32), q| {
        let a = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 1, p), (1, 0, q)]).unwrap();
        a.is_symmetric().unwrap()
    };
    assert!(is_symmetric((1, f32::NAN), (1, f32::NAN)));
    assert!(!is_symmetric((1, 0.0), (1, -0.0)) && !is_symmetric((1, 0.0), (3, 0.0)));
    assert!(!ClMatrix::<i32>::empty(&ctx, (2, 3)).unwrap().is_symmetric().unwrap());
}

#[test]
fn it_is_passed_on_only_where_it_holds() {
    let (ctx, model) = (fresh_context(), skewed_square(40, 200, small_integer));
    let [a, b] = [&mirrored(&model), &model].map(|it| it.upload(&ctx, Layout::BY_ROWS));
    assert!(!turns_for_free(&a) && a.is_symmetric().unwrap() && turns_for_free(&a));
    let positive = op!(|v: Option<i32>| v.filter(|v| *v > 0));
    assert!(turns_for_free(&a.map(&positive).unwrap()));
    assert!(turns_for_free(&a.to_dense().unwrap().to_sparse().unwrap()));
    assert!(!turns_for_free(&a.tril(0).unwrap()));

    let union = b.map2(&b.t(), &op!(|l, r| l.or(r))).unwrap();
    assert!(turns_for_free(&union.pattern()) && !turns_for_free(&union));
    assert!(!turns_for_free(&union.map(&positive).unwrap().pattern()));
    assert!(!turns_for_free(
        &b.map2(&b.t(), &op!(|l, r| l.filter(|_| r.is_none()))).unwrap().pattern()
    ));
    let mut changed = a.clone();
    changed.set(0, 1, Some(77)).unwrap();
    assert!(!changed.is_symmetric().unwrap() && a.is_symmetric().unwrap());
}

#[test]
fn a_file_that_is_undirected_gives_a_matrix_that_knows_it() {
    let (ctx, folder) = (fresh_context(), tempfile::tempdir().unwrap());
    let read = |text: &str, undirected| {
        let path = folder.path().join("graph");
        std::fs::write(&path, text).unwrap();
        let reader = GraphReader::new().undirected(undirected).merge(Merge::Sum);
        let a = reader.read::<f32>(&ctx, &path).unwrap().adjacency;
        [turns_for_free(&a.pattern()), turns_for_free(&a)]
    };
    let market = |kind| format!("%%MatrixMarket matrix coordinate real {kind}\n2 2 1\n2 1 5\n");
    assert_eq!(read(&market("symmetric"), false), [true, true]);
    assert_eq!(read(&market("skew-symmetric"), false), [false, false]);
    assert_eq!(read("1 2 0.5\n2 3 4\n", true), [true, true]);
    assert_eq!(read("1 2 0.5\n1 2 4\n", true), [true, false]);
    assert_eq!(read("1 2 0.5\n2 3 4\n", false), [false, false]);
}

#[test]
fn a_matrix_and_its_pattern_share_the_other_orientation() {
    let (ctx, model) = (fresh_context(), skewed_square(40, 200, small_integer));
    let a = model.upload(&ctx, Layout::BY_ROWS);
    model.pattern().assert_is(a.pattern().to_format(Format::Csc), "first");
    let launches = ctx.stats().launches;
    drop(a.pattern().to_format(Format::Csc).unwrap());
    assert_eq!(ctx.stats().launches, launches);

    let doubled = a.map(&op!(|v| Some(2 * v?))).unwrap();
    model.assert_is(a.to_format(Format::Csc), "values");
    model.map_values(|v| 2 * v).assert_is(doubled.to_format(Format::Csc), "other values");
    [a, doubled].iter().for_each(ClMatrix::clear_cache);
    assert_eq!(ctx.memory().cached, 0);
}
