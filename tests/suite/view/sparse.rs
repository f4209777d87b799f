//! Sparse operands stay sparse, at the cost of the selected entries.

use sparsecl::prelude::*;

use super::{COO, DENSE, Twin, affine, both, either, numbered, on_device};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

/// A context in which anything that follows a vast dimension runs out of memory.
fn cramped() -> Context {
    contexts();
    open(builder(sparsecl::Schedule::Cpu).memory_limit(1 << 20))
}

fn ten_entries(shift: usize) -> Matrix<i32> {
    let index = |k: usize| [0, 3, 999, 1_500_000_000, VAST - 1][k % 5];
    let entry = |k: usize| (index(k), index(k / 2 + shift), k as i32 + 1);
    Matrix::new((VAST, VAST), (0..10).map(entry))
}

#[test]
fn subsets_of_every_layout() {
    let model = Matrix::from_fn((23, 17), |i, j| (i * j % 4 == 1).then_some((i + 2 * j) as i32));
    let list = [16, 1, 1, 9, 3];
    for ctx in contexts() {
        for layout in model.layouts().into_iter().filter(|layout| layout.is_sparse()) {
            let a = Twin::of(&ctx, model.clone(), layout);
            for (case, part) in [
                a.rows(3..20).cols((1..17).step_by(2)),
                a.rows((0..23).rev().step_by(2)).cols((0..17).rev()),
                a.rows(list).t().rows_by(on_device(&ctx, &list), &list),
                a.cols((0..17).rev()).cols(list).cols(1..4).rows([2, 1]),
                a.rows(5..6).rows([0, 0, 0]),
                a.rows(0..1),
            ]
            .iter()
            .enumerate()
            {
                assert_ne!(part.check((layout, case)).format(), Format::Dense);
            }
        }
    }
}

#[test]
fn ranges_over_a_vast_matrix_need_no_list() {
    let (ctx, model) = (cramped(), ten_entries(0));
    for layout in model.layouts() {
        let a = model.upload(&ctx, layout).view();
        let part = a.rows((0..VAST).step_by(3)).cols((1..VAST).rev());
        let kept = model.triplets().into_iter().filter(|&(i, j, _)| i % 3 == 0 && j > 0);
        let moved = kept.map(|(i, j, value)| (i / 3, VAST - 1 - j, value));
        Matrix::new((VAST.div_ceil(3), VAST - 1), moved).assert_is(part.eval(), layout);
    }
}

#[test]
fn linear_indices_into_a_vast_matrix() {
    let (ctx, model) = (cramped(), ten_entries(0));
    for layout in model.layouts() {
        let a = Twin::of(&ctx, model.clone(), layout);
        let list = [VAST * VAST - 1, 1, 3, 3 * VAST + 999];
        assert_eq!(a.at_by(list, &list).check(layout).nnz(), 3);
        // The diagonal, from its end.
        let diagonal = a.view.t().at((0..VAST * VAST).rev().step_by(VAST + 1));
        let kept = model.triplets().into_iter().filter(|&(i, j, _)| i == j);
        let expected = Matrix::new((VAST, 1), kept.map(|(i, _, value)| (VAST - 1 - i, 0, value)));
        expected.assert_is(diagonal.eval(), layout);
        let first_columns = model.triplets().into_iter().filter(|&(_, j, _)| j == 0);
        let expected = Matrix::new((VAST + 9, 1), first_columns);
        expected.assert_is(a.view.at(..VAST + 9).eval(), layout);
    }
}

#[test]
fn maps_over_vast_operands_stay_sparse() {
    let ctx = cramped();
    let [a, b, c] = [0, 1, 2].map(|shift| Twin::of(&ctx, ten_entries(shift), COO));
    let sum = a.map2(&b.t(), &either()).map2(&c, &either());
    _ = sum.check("three operands");

    // The part that would fill the matrix is never stored.
    let filled = b.view.map(&op!(|v| v.or(Some(100)))).map2(&c.view, &op!(|l, r| r.or(l)));
    let entry = |at, value| value - c.model.get(at).or(b.model.get(at)).unwrap_or(100);
    let expected = a.model.map_indexed(|i, j, v| Some(entry((i as usize, j as usize), v)));
    expected.assert_is(a.view.map2(filled, &both()).eval(), "filled");

    let swept = a.view.sweep(Margin::Columns, View::seq(&ctx, 5, 1, VAST), &both());
    let expected = a.model.map_indexed(|_, j, v| Some(v - 5 - j as i32));
    expected.assert_is(swept.eval(), "swept");
}

#[test]
fn an_outer_product_of_vast_vectors() {
    let ctx = cramped();
    let x = ClVector::from_pairs(&ctx, VAST, [(4, 10), (VAST - 1, 30)]).unwrap();
    let y = ClVector::from_pairs(&ctx, VAST, [(7, 1)]).unwrap();
    let expected = Matrix::new((VAST, VAST), [(4, 7, 9), (VAST - 1, 7, 29)]);
    expected.assert_is(x.view().map2(y.view().t(), &both()).eval(), "outer");
}

#[test]
fn sparse_beside_dense() {
    let [ctx, _] = contexts();
    let a = Twin::of(&ctx, skewed_square(30, 100, small_integer), Layout::BY_COLUMNS);
    let dense = Twin::of(&ctx, numbered((30, 30)), DENSE);
    let x = Matrix::new((30, 1), [(2, 0, 8), (29, 0, 0)]);
    let x = Twin::of(&ctx, x, Layout::Plain(Storage::SparseVector));
    let format = |twin: Twin| twin.rows(1..30).check("mixed").format();
    assert_ne!(format(dense.map2(&a, &both())), Format::Dense);
    assert_eq!(format(dense.map2(&a, &either())), Format::Dense);
    assert_ne!(format(a.sweep(Margin::Rows, &x, &either())), Format::Dense);
}

#[test]
fn a_chain_of_maps_runs_once_over_the_selected_entries() {
    let ctx = crate::support::fresh_context();
    let model = Matrix::from_fn((400, 400), |i, j| ((i + j) % 4 == 0).then_some(j as i32));
    let a = Twin::of(&ctx, model, Layout::BY_ROWS);
    let chained = (0..5).fold(a.clone(), |twin, k| twin.map(&affine(2, k)));
    let [plain, mapped] = [&a, &chained].map(|twin| {
        let picked = twin.rows([399, 7]);
        _ = picked.check("rows");
        ctx.reset_peak_memory();
        let launches = ctx.stats().launches;
        _ = picked.view.eval().unwrap();
        assert!(ctx.memory().peak - ctx.memory().in_use < 8 << 10);
        ctx.stats().launches - launches
    });
    assert_eq!(mapped, plain + 1);
}

#[test]
fn a_captured_threshold_after_a_sweep_stays_sparse() {
    let (ctx, len) = (cramped(), 20_000);
    let a = ClMatrix::from_triplets(&ctx, (len, len), [(1, 2, 3), (4, 5, -6)]).unwrap();
    let factors = ClVector::fill(&ctx, len, 2).unwrap();
    let swept = a.view().sweep(Margin::Rows, &factors, &op!(|v, x| Some(v? * x?)));
    let floor = 0;
    let above = op!(|v: Option<i32>, floor: Option<i32>| {
        Some(v.unwrap_or(0)).filter(|v| Some(*v) > floor)
    });
    let expected = Matrix::new((len, len), [(1, 2, 6)]);
    expected.assert_is(swept.map(&op!(|v| above(v, Some(floor)))).eval(), "captured");
    expected.assert_is(swept.map2(View::scalar(&ctx, floor), &above).eval(), "a scalar");
}

#[test]
fn a_sparse_vector_that_is_used_twice_stays_sparse() {
    let (ctx, len) = (cramped(), 1000);
    let diagonal = ClMatrix::from_triplets(&ctx, (len, len), (0..len).map(|i| (i, i, 1))).unwrap();
    let x = ClVector::from_pairs(&ctx, len, [(7, 5)]).unwrap().view();
    let (times, or) = (op!(|l, r| Some(l? * r?)), op!(|l: Option<i32>, r| l.or(r)));
    let swept = diagonal.view().sweep(Margin::Rows, &x, &times);
    let expected = Matrix::from_fn((len, len), |i, j| match (i == 7, i == j) {
        (true, _) => Some(5),
        (false, is_diagonal) => is_diagonal.then_some(1),
    });
    expected.assert_is(swept.map2(&diagonal, &or).map2(&x, &or).eval(), "twice");
}

#[test]
fn a_long_row_is_cut_short_before_it_is_repeated() {
    let (ctx, len) = (cramped(), 2000);
    let hub = Matrix::new((len, len), (0..len).map(|j| (0, j, j as i32)));
    let expected = Matrix::from_fn((len, 1), |_, _| Some(3));
    for layout in Layout::BOTH_WAYS {
        let a = hub.upload(&ctx, layout);
        expected.assert_is(a.view().rows(vec![0; len]).cols(3).eval(), layout);
    }
}

#[test]
fn a_range_over_an_outer_product_costs_its_entries() {
    let ctx = cramped();
    let x = ClVector::from_pairs(&ctx, 60_000, [(4, 10), (59_999, 30)]).unwrap();
    let y = ClVector::from_pairs(&ctx, 70_000, [(7, 1), (9, 2), (69_999, 3)]).unwrap();
    let product = x.view().map2(y.view().t(), &both());
    let (start, end) = (7 * 60_000 + 5, 9 * 60_000 + 5);
    let within = [(59_994, 0, 29), (119_999, 0, 8)];
    Matrix::new((end - start, 1), within).assert_is(product.at(start..end).eval(), "forwards");
    let backwards = within.map(|(k, _, value)| (end - start - 1 - k, 0, value));
    let result = product.at((start..end).rev()).eval();
    Matrix::new((end - start, 1), backwards).assert_is(result, "backwards");

    // With few rows, it is the sparse row that is repeated.
    let y = ClVector::from_pairs(&ctx, VAST / 4, [(7, 1), (VAST / 4 - 1, 3)]).unwrap();
    let x = ClVector::from_pairs(&ctx, 3, [(0, 10), (2, 30)]).unwrap();
    let (product, len) = (x.view().map2(y.view().t(), &both()), VAST / 4 * 3);
    let all = [(21, 0, 9), (23, 0, 29), (len - 3, 0, 7), (len - 1, 0, 27)];
    Matrix::new((len, 1), all).assert_is(product.at(..).eval(), "all");
}

#[test]
fn all_lists_are_checked_in_one_wait() {
    let ctx = crate::support::fresh_context();
    let a = skewed_square(30, 100, small_integer).upload(&ctx, Layout::BY_ROWS);
    let (list, stray) = (on_device(&ctx, &[2, 0, 1]), on_device(&ctx, &[1, 3]));
    let waits = |depth| {
        let view = (0..depth).fold(a.view(), |view, _| view.rows(&list));
        let before = ctx.stats().waits;
        _ = view.eval().unwrap();
        ctx.stats().waits - before
    };
    // The check and the extraction, and a gather for each further list.
    assert_eq!((waits(1), waits(3)), (2, 4));
    assert_error!(
        a.view().rows(&list).rows(&stray).eval(),
        sparsecl::Error::IndexOutOfRange { index: (3, 0), .. }
    );
}
