//! `Display` and `Debug`.

use sparsecl::prelude::*;

use crate::support::{contexts, fresh_context};

#[test]
fn a_small_matrix_is_the_same_grid_in_every_format() {
    let [ctx, _] = contexts();
    let cells = [None, Some(-2), None, Some(0), None, Some(10)];
    let formats = [
        ClMatrix::from_triplets(&ctx, (2, 3), [(0, 1, -2), (1, 0, 0), (1, 2, 10)]),
        ClMatrix::from_csr(&ctx, (2, 3), &[0, 1, 3], &[1, 0, 2], &[-2, 0, 10]),
        ClMatrix::from_csc(&ctx, (2, 3), &[0, 1, 2, 3], &[1, 0, 1], &[0, -2, 10]),
        ClMatrix::from_options(&ctx, (2, 3), &cells),
    ];
    for a in formats.map(Result::unwrap) {
        assert_eq!(a.to_string(), "2×3 matrix of i32, 3 entries\n   .  -2   .\n   0   .  10");
        assert_eq!(a.t().to_string(), "3×2 matrix of i32, 3 entries\n   .   0\n  -2   .\n   .  10");
        assert!(format!("{:.1}", a.pattern()).ends_with("true     .  true"));
    }
    let empty = ClMatrix::<u8>::from_dense(&ctx, (3, 0), &[]).unwrap();
    assert_eq!(empty.to_string(), "3×0 matrix of u8, 0 entries");
    assert_eq!(
        format!("{empty:?}"),
        "ClMatrix::<u8>::Dense { shape: (3, 0), nnz: 0, entries: [] }"
    );
}

#[test]
fn a_vector_is_a_line_or_a_list() {
    let [ctx, _] = contexts();
    let short = ClVector::from_options(&ctx, &[None, Some(0.126), Some(1.0)]).unwrap();
    assert_eq!(format!("{short:.2}"), "vector of 3 f64, 2 entries\n     .  0.13  1.00");
    let long = ClVector::from_pairs(&ctx, 4_000_000_000, [(7, (1_u8, true))]).unwrap();
    assert_eq!(long.to_string(), "vector of 4000000000 (u8, bool), 1 entry\n  [7] (1, true)");
    assert_eq!(
        format!("{long:?}"),
        "ClVector::<(u8, bool)>::Sparse { len: 4000000000, nnz: 1, entries: [(7, (1, true))] }"
    );
}

#[test]
fn a_large_matrix_costs_only_its_first_entries() {
    // One column, whose first 500 rows are empty.
    let (ctx, rows, empty) = (fresh_context(), 100_000_usize, 500);
    let cells: Vec<_> = (0..rows).map(|i| (i >= empty).then_some(i as u32)).collect();
    let values: Vec<_> = cells.iter().flatten().copied().collect();
    let offsets: Vec<_> = (0..=rows).map(|i| i.saturating_sub(empty)).collect();
    let formats = [
        ClMatrix::from_triplets(&ctx, (rows, 1), values.iter().map(|&i| (i as usize, 0, i))),
        ClMatrix::from_csr(&ctx, (rows, 1), &offsets, &vec![0; values.len()], &values),
        ClMatrix::from_options(&ctx, (rows, 1), &cells),
    ];
    let listed: String = (500..510).map(|i| format!("\n  [{i}, 0] {i}")).collect();
    let expected = format!("100000×1 matrix of u32, 99500 entries{listed}\n  and 99490 more");
    for a in formats.map(Result::unwrap) {
        let before = ctx.stats();
        assert_eq!(a.to_string(), expected);
        assert!(format!("{a:?}").ends_with("(508, 0, 508), (509, 0, 509), ..] }"));
        assert!(a.t().to_string().ends_with("[0, 509] 509\n  and 99490 more, column by column"));
        assert_eq!(ctx.stats().launches, before.launches);
        assert!(ctx.stats().bytes_downloaded - before.bytes_downloaded < 10_000);
    }
}
