//! Scratch stays bounded, however many products there are.

use sparsecl::prelude::*;
use sparsecl::{ContextBuilder, Error, Schedule};

use crate::model::*;
use crate::support::{assert_error, builder, open};

const MIB: u64 = 1 << 20;

fn on_both_schedules(settings: impl Fn(ContextBuilder) -> ContextBuilder, test: impl Fn(&Context)) {
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        test(&open(settings(builder(schedule))));
    }
}

/// The result, and the most memory in use meanwhile beyond it and the operands.
fn with_scratch<T>(ctx: &Context, compute: impl FnOnce() -> T) -> (T, u64) {
    ctx.reset_peak_memory();
    let result = compute();
    (result, ctx.memory().peak - ctx.memory().in_use)
}

fn filled(ctx: &Context, shape: (usize, usize), value: i32) -> ClMatrix<i32> {
    let dense = ClMatrix::from_dense(ctx, shape, &vec![value; shape.0 * shape.1]);
    dense.unwrap().to_format(Format::Csr).unwrap()
}

/// For a column and a row of 70,000 entries each.
#[track_caller]
fn assert_too_many_entries(column: &ClMatrix<i32>, row: &ClMatrix<i32>) {
    let error = column.spgemm(row, &Algebra::subtracting().semiring).unwrap_err();
    assert!(matches!(error, Error::TooLarge { size: 4_900_000_000, .. }), "{error}");
}

/// Each product is 4 - 3·1 = 1.
fn assert_squares_within(ctx: &Context, side: usize, budget: u64) {
    let (a, b) = (filled(ctx, (side, side), 4), filled(ctx, (side, side), 1));
    let semiring = Algebra::subtracting().semiring;
    let (product, scratch) = with_scratch(ctx, || a.spgemm(&b, &semiring).unwrap());
    assert!(product.to_options().unwrap() == vec![Some(side as i32); side * side]);
    assert!(scratch <= budget, "{scratch} bytes in {ctx:?}");
}

#[test]
fn sixteen_million_products_fit_in_eight_mebibytes() {
    on_both_schedules(
        |settings| settings.scratch_budget(8 * MIB).grain(4096),
        |ctx| assert_squares_within(ctx, 256, 8 * MIB),
    );
}

#[test]
#[ignore = "slow"]
fn products_beyond_32_bits_are_counted() {
    assert_squares_within(&open(builder(Schedule::Cpu)), 2048, MIB);
}

#[test]
fn one_row_that_exceeds_the_budget_is_split() {
    let a = Matrix::from_fn((1, 300), |_, k| Some(k as i32));
    let b = (0..300).flat_map(|k| (0..200).map(move |e| (k, (k + 3 * e) * 1_000_003, e as i32)));
    let b = Matrix::new((300, VAST), b);
    let algebra = Algebra::placed(1);
    let expected = a.spgemm(&b, &algebra);
    on_both_schedules(
        |settings| settings.scratch_budget(MIB),
        |ctx| {
            let [a, b] = [&a, &b].map(|model| model.upload(ctx, Layout::BY_ROWS));
            let (product, scratch) = with_scratch(ctx, || a.spgemm(&b, &algebra.semiring));
            expected.assert_is(product, "split");
            assert!(scratch <= MIB, "{scratch} bytes in {ctx:?}");
        },
    );
}

#[test]
fn a_few_rows_of_a_vast_matrix_cost_only_their_entries() {
    let a = Matrix::new(
        (VAST, VAST),
        (0..10).map(|i| (i * 400_000_000, (i * i % 10) * 400_000_000, 1)),
    );
    let algebra = Algebra::placed(1);
    on_both_schedules(
        |settings| settings.memory_limit(MIB),
        |ctx| {
            let ours = a.upload(ctx, Layout::Plain(Storage::Coo));
            let product = a.spgemm(&a, &algebra);
            product.assert_is(ours.spgemm(&ours, &algebra.semiring), "plain");
            let masked = ours.spgemm_masked(&ours, &algebra.semiring, Mask::of(&ours));
            product.masked(&a, false).assert_is(masked, "masked");
        },
    );
}

#[test]
fn a_result_that_cannot_fit_gives_its_size_and_a_selective_mask_never_forms_it() {
    let semiring = Algebra::subtracting().semiring;
    on_both_schedules(
        |settings| settings.memory_limit(2 * MIB).grain(4096),
        |ctx| {
            let (column, row) = (filled(ctx, (600, 1), 4), filled(ctx, (1, 600), 1));
            let error = column.spgemm(&row, &semiring).unwrap_err();
            let size = 600 * 600 * 8;
            assert!(
                matches!(error, Error::OutOfMemory { needed, .. } if needed == size),
                "{error}"
            );

            let diagonal = Matrix::new((600, 600), (0..600).map(|i| (i, i, 1)));
            let mask = diagonal.upload(ctx, Layout::BY_ROWS);
            diagonal.assert_is(column.spgemm_masked(&row, &semiring, Mask::of(&mask)), "diagonal");
        },
    );
}

mod kernels {
    use super::*;

    #[test]
    fn a_result_of_more_than_32_bits_of_entries_is_refused_before_it_is_counted() {
        on_both_schedules(
            |settings| settings.grain(16_384),
            |ctx| {
                let row = (0..70_000).map(|j| (0, j, 1));
                let row = ClMatrix::from_triplets(ctx, (1, 70_000), row).unwrap();
                let column = (0..70_000).map(|i| (i, 0, 1));
                let column = ClMatrix::from_triplets(ctx, (70_000, 1), column).unwrap();
                assert_too_many_entries(&column, &row);
            },
        );
    }
}

#[test]
fn the_square_of_a_large_star_is_refused_from_a_lower_bound() {
    const LEAVES: usize = 140_000;
    let semiring = Semiring::<i32, i32, i32>::plus_times();
    let refusal = |size: usize| {
        format!(
            "a lower bound on the entries of the product is {size}, above the limit of 4294967295"
        )
    };
    on_both_schedules(
        |settings| settings.grain(4096),
        |ctx| {
            let spokes = (1..=LEAVES).flat_map(|leaf| [(0, leaf, 1), (leaf, 0, 1)]);
            let star = ClMatrix::from_triplets(ctx, (LEAVES + 1, LEAVES + 1), spokes).unwrap();
            for star in [star.t(), star.clone()] {
                assert_error!(
                    star.spgemm(&star, &semiring),
                    Error::TooLarge { .. },
                    refusal(LEAVES * LEAVES + 1)
                );
            }
            assert_error!(
                star.spgemm_masked(&star, &semiring, Mask::not(&star)),
                Error::TooLarge { .. },
                refusal(LEAVES * LEAVES + 1 - 2 * LEAVES)
            );
            let leaves = Matrix::new(star.shape(), [(1, 2, 1), (LEAVES, 7, 1)]);
            let mask = leaves.upload(ctx, Layout::BY_ROWS);
            leaves.assert_is(star.spgemm_masked(&star, &semiring, Mask::of(&mask)), ctx);
        },
    );
}

#[test]
fn a_long_row_that_few_rows_meet_is_no_reason_to_refuse() {
    const SIDE: usize = 70_000;
    let identity = Matrix::new((SIDE, SIDE), (0..SIDE).map(|i| (i, i, 1)));
    let hub = Matrix::new((SIDE, SIDE), (0..SIDE).map(|j| (5, j, 2)));
    on_both_schedules(
        |settings| settings.grain(4096),
        |ctx| {
            let [a, b] = [&identity, &hub].map(|model| model.upload(ctx, Layout::BY_ROWS));
            hub.assert_is(a.spgemm(&b, &Semiring::plus_times()), ctx);
        },
    );
}

#[test]
#[ignore = "slow"]
fn a_multiplication_that_drops_pairs_is_not_refused_for_their_number() {
    let ctx = open(builder(Schedule::Cpu));
    let (column, row) = (filled(&ctx, (66_000, 1), 4), filled(&ctx, (1, 66_000), 1));
    let on_diagonal = op!(|i, _, j, l: i32, r: i32| (i == j).then_some(l * r));
    let product = column.spgemm(&row, &Semiring::multiply_indexed_partial(on_diagonal).first());
    Matrix::new((66_000, 66_000), (0..66_000).map(|i| (i, i, 4))).assert_is(product, "diagonal");
}

#[test]
fn a_warm_product_builds_nothing_and_waits_at_most_three_times() {
    let model = Matrix::from_fn((40, 40), |i, j| ((i + j) % 7 == 0).then_some(1));
    let semiring = Algebra::subtracting().semiring;
    on_both_schedules(
        |settings| settings,
        |ctx| {
            let a = model.upload(ctx, Layout::BY_ROWS);
            _ = a.spgemm(&a, &semiring).unwrap();
            let before = ctx.stats();
            _ = a.spgemm(&a, &semiring).unwrap();
            assert_eq!(ctx.stats().builds, before.builds);
            assert!(ctx.stats().waits - before.waits <= 3);
        },
    );
}

#[test]
fn one_position_that_exceeds_the_budget_lists_no_products() {
    let inner = 30_000;
    let a = Matrix::from_fn((1, inner), |_, k| Some(k as i32 % 9));
    let b = Matrix::new((inner, VAST), (0..inner).map(|k| (k, 77, 1)).chain([(5, 78, 2)]));
    let algebra = Algebra::placed(1);
    on_both_schedules(
        |settings| settings.scratch_budget(0).grain(4096),
        |ctx| {
            let [left, right] = [&a, &b].map(|model| model.upload(ctx, Layout::BY_ROWS));
            let (product, scratch) = with_scratch(ctx, || left.spgemm(&right, &algebra.semiring));
            a.spgemm(&b, &algebra).assert_is(product, "one position");
            assert!(scratch <= 2 * 16 * inner as u64, "{scratch} bytes in {ctx:?}");
        },
    );
}

/// Means say little about a star, whose square has a million products here.
#[test]
fn a_mask_saves_the_work_of_hubs() {
    let (side, hub) = (2000, 1000);
    let spokes = (0..side).filter(|&v| v != hub).map(|v| (v.max(hub), v.min(hub), 1));
    let lower = Matrix::new((side, side), spokes.chain([(1500, 7, 4)]));
    let semiring = Algebra::subtracting().semiring;
    on_both_schedules(
        |settings| settings.grain(4096),
        |ctx| {
            let ours = lower.upload(ctx, Layout::BY_ROWS);
            let (product, scratch) =
                with_scratch(ctx, || ours.spgemm_masked(&ours, &semiring, Mask::of(&ours)));
            Matrix::new((side, side), [(1500, 7, -2)]).assert_is(product, "star");
            assert!(scratch < MIB / 2, "{scratch} bytes in {ctx:?}");
        },
    );
}

#[test]
fn a_dense_result_of_too_many_entries_is_refused_at_once() {
    on_both_schedules(
        |settings| settings,
        |ctx| {
            let column = ClMatrix::from_dense(ctx, (70_000, 1), &vec![1; 70_000]).unwrap();
            assert_too_many_entries(&column, &column.t());
        },
    );
}
