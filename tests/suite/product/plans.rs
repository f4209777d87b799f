//! Inputs that are shaped to take one plan each.

use sparsecl::Schedule;
use sparsecl::prelude::*;

use super::check_spmv;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{builder, contexts, fresh_context, fresh_contexts, open};

fn every_nth(len: usize, n: usize) -> Vector<i32> {
    Vector::from_fn(len, |i| (i % n == 0).then(|| small_integer(i as u32 / 2)))
}

#[test]
fn a_mask_holds_when_a_full_vector_is_pushed_through_options() {
    let a = skewed_square(40, 200, small_integer);
    let operands = (&a, &every_nth(40, 1), &every_nth(40, 2));
    for ctx in contexts() {
        check_spmv(&ctx, &Layout::BOTH_WAYS, operands, &Algebra::defaulting(Some(7)));
    }
}

#[test]
fn a_tiny_mask_chooses_its_rows() {
    let a = skewed_square(300, 3000, small_integer);
    let mask = Vector::new(300, [(0, 0), (100, 0), (299, 0)]);
    for ctx in contexts() {
        for algebra in [Algebra::placed(1), Algebra::first_above(3)] {
            check_spmv(&ctx, &Layout::BOTH_WAYS, (&a, &every_nth(300, 2), &mask), &algebra);
        }
    }
}

#[test]
fn several_accumulators_merge_in_order() {
    let a = skewed_square(3000, 20_000, small_integer);
    let operands = (&a, &every_nth(3000, 5), &every_nth(3000, 2));
    let [cpu, _] = contexts();
    for algebra in [Algebra::first_above(-2), Algebra::dropping_zeros()] {
        check_spmv(&cpu, &[Layout::BY_COLUMNS], operands, &algebra);
    }
}

#[test]
fn a_hub_column_gives_far_more_than_was_expected() {
    let a = skewed_square(2000, 8000, small_integer);
    let alone = Vector::new(2000, [(1000, 2)]);
    let among_others = Vector::new(2000, (1..40).map(|k| (50 * k, 1)));
    for ctx in contexts() {
        for x in [&alone, &among_others] {
            let operands = (&a, x, &every_nth(2000, 3));
            check_spmv(&ctx, &Layout::BOTH_WAYS, operands, &Algebra::placed(1));
        }
    }
}

#[test]
fn a_vast_product_takes_memory_for_its_entries_alone() {
    let spread = |k: usize| k * (VAST / 10);
    let triplets = (0..10).map(|k| (spread(k % 3), spread(k), k as i32));
    let a = Matrix::new((VAST, VAST), triplets);
    let x = Vector::new(VAST, (0..7).map(|k| (spread(k), 1)));
    let mask = Vector::new(VAST, [(spread(1), 0), (5, 0)]);
    let layouts = [Layout::Plain, Layout::Transposed].map(|order| order(Storage::Coo));
    for ctx in fresh_contexts() {
        check_spmv(&ctx, &layouts, (&a, &x, &mask), &Algebra::placed(1));
        assert!(ctx.memory().peak < 1 << 16, "{:?}", ctx.memory());
    }
}

#[test]
fn products_beyond_the_scratch_budget_are_pulled() {
    let a = skewed_square(100, 4000, small_integer);
    let (x, algebra) = (Vector::from_fn(100, |i| (i > 5).then_some(1)), Algebra::placed(1));
    for (budget, pulls) in [(1 << 20, false), (0, true)] {
        let ctx = open(builder(Schedule::Gpu).scratch_budget(budget));
        let columns = a.upload(&ctx, Layout::BY_COLUMNS);
        let y = columns.spmv(&x.sparse(&ctx), &algebra.semiring);
        a.spmv(&x, &algebra).assert_is(y, budget);
        assert_eq!(ctx.memory().cached > 0, pulls);
    }
}

#[test]
fn a_row_whose_products_exceed_the_scratch_budget() {
    let a = Matrix::from_fn((1000, 100), |i, _| (i == 7).then_some(3));
    let operands = (&a, &every_nth(100, 1), &every_nth(1000, 7));
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).scratch_budget(0));
        check_spmv(&ctx, &Layout::BOTH_WAYS, operands, &Algebra::placed(1));
    }
}

#[test]
fn a_pull_of_one_command_into_an_unshared_target_takes_no_second_array() {
    let a = Matrix::from_fn((50_000, 2), |i, j| (i % 3 != j).then_some(1));
    let (ctx, x, algebra) = (fresh_context(), every_nth(2, 1), Algebra::placed(1));
    let expected = a.spmv(&x, &algebra);
    let (a, x) = (a.upload(&ctx, Layout::BY_ROWS), x.dense(&ctx));
    let mut y = every_nth(50_000, 2).dense(&ctx);
    ctx.reset_peak_memory();
    let before = ctx.memory().in_use;
    a.spmv_into(&x, &algebra.semiring, &mut y).unwrap();
    assert!(ctx.memory().peak < before + 50_000, "{:?}", ctx.memory());
    expected.assert_is(Ok(y), "the target");
}

#[test]
fn a_matrix_is_transposed_once_that_has_become_worth_it() {
    let (a, x) = (skewed_square(300, 3000, small_integer), every_nth(300, 100));
    let algebra = Algebra::placed(1);
    let expected = a.spmv(&x, &algebra);
    for ctx in fresh_contexts() {
        let (a, x) = (a.upload(&ctx, Layout::BY_ROWS), x.sparse(&ctx));
        let is_kept_after = |call| {
            expected.assert_is(a.spmv(&x, &algebra.semiring), call);
            ctx.memory().cached > 0
        };
        let kept: Vec<_> = (0..50).map(is_kept_after).collect();
        assert!(!kept[0] && kept[49], "{kept:?}");
    }
}

#[test]
fn a_rounded_sum_has_the_same_bits_whatever_is_cached() {
    let terms = [1e8_f32, 1.0, -1e8, 0.3, 7.7];
    let a = Matrix::from_fn((20, 500), |i, j| Some(terms[(i + j) % 5]));
    let full = Vector::from_fn(500, |_| Some(1.0));
    let few = Vector::from_fn(500, |j| (j % 31 == 0).then_some(1.1));
    for ctx in contexts() {
        for (layout, x) in [
            (Layout::BOTH_WAYS[0], &few),
            (Layout::BOTH_WAYS[1], &few),
            (Layout::BOTH_WAYS[0], &full),
            (Layout::BOTH_WAYS[1], &full),
        ] {
            let (a, x) = (a.upload(&ctx, layout), x.dense(&ctx));
            let exact_text = || a.spmv(&x, &Semiring::plus_times())?.snapshot();
            let first = exact_text().unwrap();
            for run in 0..20 {
                if run % 2 == 0 {
                    a.clear_cache();
                } else {
                    _ = a.to_format(Format::Csr).unwrap();
                    _ = a.to_format(Format::Csc).unwrap();
                }
                assert_eq!(exact_text().unwrap(), first, "{layout:?} in {ctx:?}");
            }
        }
    }
}

#[test]
fn a_large_product_with_the_default_settings() {
    let a = skewed_square(20_000, 110_000, small_integer);
    let mask = every_nth(20_000, 3);
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let grain = if schedule == Schedule::Cpu { 16_384 } else { 2048 };
        let ctx = open(builder(schedule).grain(grain).work_group_size(256));
        let backwards = a.triplets().into_iter().rev();
        let coo = a.verified(ClMatrix::from_triplets(&ctx, a.shape, backwards), "sorted");
        a.assert_is(coo.to_format(Format::Csc), "transposed");
        let operands = (&a, &every_nth(20_000, 2), &mask);
        check_spmv(&ctx, &Layout::BOTH_WAYS, operands, &Algebra::placed(1));
    }
}
