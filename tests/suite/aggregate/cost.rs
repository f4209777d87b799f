//! What aggregates may allocate and wait for, and what their bits may depend on.

use sparsecl::Schedule;
use sparsecl::prelude::*;

use super::concatenate;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{builder, contexts, fresh_contexts, open};

fn ten_in_a_vast_square() -> Matrix<i32> {
    let entry = |k: usize| (k / 2 * 900_000_000, k % 3 * 1_900_000_000, k as i32);
    Matrix::new((VAST, VAST), (0..10).map(entry))
}

#[test]
fn a_vast_matrix_costs_only_its_entries() {
    let model = ten_in_a_vast_square();
    for ctx in fresh_contexts() {
        let a = ClMatrix::from_triplets(&ctx, model.shape, model.triplets()).unwrap();
        for (lines, occupied) in [(a.rows(), 5), (a.columns(), 3)] {
            assert_eq!(lines.count().unwrap().nnz(), occupied);
            assert_eq!(lines.sum().unwrap().nnz(), occupied);
            assert_eq!(lines.variance().unwrap().nnz(), occupied);
        }
        assert_eq!(a.entries().sum().unwrap(), Some(45));
        let floats = model.map_values(|value| value as f32).triplets();
        let floats = ClMatrix::from_triplets(&ctx, model.shape, floats).unwrap();
        assert_eq!(floats.rows().min().unwrap().nnz(), 5);
        assert_eq!(floats.columns().argmax().unwrap().nnz(), 3);
        assert!(ctx.memory().peak < 1 << 20, "{:?}", ctx.memory());
    }
}

#[test]
fn a_warm_call_builds_nothing_and_waits_at_most_twice() {
    let models = [
        skewed_square(70, 400, small_integer),
        ten_in_a_vast_square(),
        Matrix::new((VAST, 1), [(7, 0, 1), (VAST - 1, 0, 2)]),
    ];
    for ctx in fresh_contexts() {
        let models = models.iter().map(|a| a.map_values(|v| (0, v as u32)));
        for (layout, a) in models.flat_map(|model| model.every_layout(&ctx)) {
            let calls: [&dyn Fn(); 3] = [
                &|| drop(a.rows().reduce(&concatenate()).unwrap()),
                &|| drop(a.columns().reduce(&concatenate()).unwrap()),
                &|| _ = a.entries().absent_as_zero().reduce(&concatenate()).unwrap(),
            ];
            for call in calls {
                call();
                let before = ctx.stats();
                call();
                assert_eq!(ctx.stats().builds, before.builds, "{layout:?}");
                assert!(ctx.stats().waits - before.waits <= 2, "{layout:?}");
            }
        }
    }
}

#[test]
fn a_cached_orientation_changes_no_bit() {
    let model = skewed_square(90, 4000, |bits| bits as f32 / 7.0);
    for ctx in contexts() {
        let a = model.upload(&ctx, Layout::BY_ROWS);
        let sums = || a.columns().sum().unwrap().to_pairs().unwrap();
        let uncached = sums();
        _ = a.to_format(Format::Csc).unwrap();
        assert_eq!(sums(), uncached);
    }
}

#[test]
fn a_cpu_sums_columns_without_transposing_or_outgrowing_its_scratch() {
    let ctx = open(builder(Schedule::Cpu).scratch_budget(0));
    let model = Matrix::from_fn((2, 60_000), |i, j| (j % 25 == i).then_some(1_f32));
    let a = model.upload(&ctx, Layout::BY_ROWS);
    let before = ctx.memory().in_use;
    ctx.reset_peak_memory();
    let sums = a.columns().sum().unwrap();
    let result_bytes = ctx.memory().in_use - before;
    assert!(ctx.memory().peak - before < result_bytes + (2 * 8 * model.entries.len()) as u64);
    assert_eq!(ctx.memory().cached, 0);
    model.t().aggregate_rows(|_| 1.0).assert_is(Ok(sums), "sums");
}

#[test]
fn zeros_cost_no_more_memory_than_the_result() {
    let [ctx, _] = fresh_contexts();
    let a = ClMatrix::from_triplets(&ctx, (2, 200_000), [(1, 9, 4)]).unwrap();
    let variances = a.columns().absent_as_zero().variance().unwrap();
    assert!(ctx.memory().peak < 200_000 * 10, "{:?}", ctx.memory());
    assert_eq!(variances.to_options().unwrap()[8..11], [0.0, 4.0, 0.0].map(Some));
}
