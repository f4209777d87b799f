//! `map_indexed` and `top_k` within a product.

use proptest::sample::select;
use sparsecl::SortOrder::Descending;
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::{COO, DENSE, factors, scattered, subtract};
use crate::model::strategy::check;
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

/// It drops some entries, and shows both indices.
fn sift() -> Op<(u32, u32, i32), Option<i32>> {
    op!(|i, j, sum: i32| ((i + 2 * j) % 5 > 0).then_some(sum % 7 + (i % 3) as i32))
}

fn tight(schedule: Schedule) -> Context {
    open(builder(schedule).scratch_budget(1 << 10))
}

#[test]
fn stages_run_in_order_after_the_mask_in_every_format() {
    let (algebra, layouts) =
        (Algebra::placed(1), [Layout::BY_ROWS, Layout::BY_COLUMNS, COO, DENSE]);
    let all = [Schedule::Cpu, Schedule::Gpu].map(tight);
    let cases = (factors(), select(&[0, 1, 2, 5, usize::MAX][..]), 0..4_usize);
    check(20, cases, |([a, b, kept, _], k, shift)| {
        let whole = a.spgemm(&b, &algebra);
        let staged = |sums: &Matrix<i32>| sums.map_indexed(&*sift()).best_of_rows(k, Descending);
        for (ctx, turn) in all.iter().flat_map(|ctx| (0..4).map(move |turn| (ctx, turn))) {
            let case = (layouts[turn], layouts[(turn + shift) % 4], k);
            let (a, b, mask) =
                (a.upload(ctx, case.0), b.upload(ctx, case.1), kept.upload(ctx, COO));
            let product = || a.times(&b, &algebra.semiring);
            whole.map_indexed(&*sift()).assert_is(product().map_indexed(&sift()).eval(), case);
            let twice = product().map_indexed(&sift()).top_k(k).map_indexed(&sift());
            staged(&whole).map_indexed(&*sift()).assert_is(twice.eval(), case);
            for (mask, negated) in [(Mask::of(&mask), false), (Mask::not(&mask), true)] {
                let found = product().map_indexed(&sift()).top_k(k).mask(mask).eval();
                staged(&whole.masked(&kept, negated)).assert_is(found, (case, negated));
            }
        }
    });
}

#[test]
fn a_vector_is_ranked_as_a_whole() {
    let (model, given) = (scattered(30), scattered(30).column(3));
    let (odd, algebra) = (op!(|i: u32, sum: i32| (i % 2 == 1).then_some(-sum)), Algebra::placed(1));
    let staged = |sums: Vector<i32>| sums.map_indexed(&*odd).best(4, Descending);
    for ctx in contexts() {
        let (a, x, semiring) =
            (model.upload(&ctx, Layout::BY_ROWS), given.sparse(&ctx), &algebra.semiring);
        let found = a.times(&x, semiring).map_indexed(&odd).top_k(4).eval();
        staged(model.spmv(&given, &algebra)).assert_is(found, "A·x");
        let found = x.times(&a, semiring).map_indexed(&odd).top_k(4).eval();
        staged(given.spmspv(&model, &algebra)).assert_is(found, "x·A");
    }
}

#[test]
fn targets_and_plans_get_what_the_stages_keep() {
    let (model, algebra) = (scattered(20), Algebra::placed(1));
    let kept = model.spgemm(&model, &algebra).map_indexed(&*sift()).best_of_rows(2, Descending);
    let added = model.map2(&kept, |l, r| l.zip(r).map(|(l, r)| subtract()(l, r)).or(l).or(r));
    for ctx in contexts() {
        let a = model.upload(&ctx, Layout::BY_ROWS);
        let product = || a.times(&a, &algebra.semiring).map_indexed(&sift()).top_k(2);
        kept.assert_is(product().plan().unwrap().eval(&a, &a), "a plan");
        let [mut replaced, mut target] = [(); 2].map(|()| model.upload(&ctx, DENSE));
        kept.assert_is(product().eval_into(&mut replaced).map(|()| replaced), "replaced");
        added.assert_is(product().accumulate(&mut target, &subtract()).map(|()| target), "added");
    }
}

#[test]
fn sums_are_exact_before_they_are_ranked_and_a_stage_may_fail() {
    let most = i32::MAX;
    let left = Matrix::new((1, 3), [(0, 0, most), (0, 1, most), (0, 2, -most)]);
    let right = Matrix::from_fn((3, 2), |k, j| (j == 1 || k == 2).then_some(1));
    for ctx in contexts() {
        let [a, b] = [&left, &right].map(|model| model.upload(&ctx, Layout::BY_ROWS));
        let (exact, turned) = (Semiring::plus_times(), a.t());
        Matrix::new((1, 2), [(0, 1, most)]).assert_is(a.times(&b, &exact).top_k(1).eval(), "exact");
        assert_error!(a.times(&turned, &exact).top_k(1).eval(), Error::Overflow { .. });
        let (divide, max_min) =
            (op!(|_, j: u32, sum: i32| Some(sum / j as i32)), Semiring::max_min());
        let failed = a.times(&b, &max_min).map_indexed(&divide).top_k(1).eval();
        assert_error!(failed, Error::Closure { .. });
    }
}

#[test]
fn memory_follows_what_is_kept() {
    const SIDE: usize = 1000;
    let (column, algebra) = (Matrix::from_fn((SIDE, 1), |i, _| Some(i as i32)), Algebra::placed(1));
    let diagonal = op!(|i, j, sum: i32| (i == j).then_some(sum));
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(builder(schedule).grain(4096).scratch_budget(1 << 20));
        for layout in [Layout::BY_ROWS, DENSE] {
            let (a, b) = (column.upload(&ctx, layout), column.t().upload(&ctx, layout));
            let product = || a.times(&b, &algebra.semiring);
            ctx.reset_peak_memory();
            assert_eq!(product().map_indexed(&sift()).top_k(2).eval().unwrap().nnz(), 2 * SIDE);
            assert_eq!(product().map_indexed(&diagonal).eval().unwrap().nnz(), SIDE);
            // The whole product would take 4 MB as cells, and 8 MB as entries.
            assert!(ctx.memory().peak < 2 << 20, "{schedule}, {layout:?}: {:?}", ctx.memory());
        }
    }
}

mod kernels {
    use super::*;

    #[test]
    fn rows_are_selected_or_go_in_batches() {
        let (model, algebra) = (scattered(24), Algebra::placed(1));
        let sums = model.spgemm(&model, &algebra).masked(&model, true);
        for ctx in [Schedule::Cpu, Schedule::Gpu].map(tight) {
            let a = model.upload(&ctx, Layout::BY_ROWS);
            let product = a.times(&a, &algebra.semiring).mask(Mask::not(&a));
            sums.best_of_rows(3, Descending).assert_is(product.top_k(3).eval(), &ctx);
        }
    }
}
