//! Products and the frontier loop. The library picks each plan; the operands make it the one named.

use super::*;

checks! { on:
    "spmv pull csr" => spmv(on, (&on.a, Csr), (&on.full, Dense));
    "spmv pull coo" => spmv(on, (&on.a, Coo), (&on.y, Sparse));
    "spmv pull dense" => spmv(on, (&on.block.t(), Dense), (&on.full, Dense));
    "spmv push csc" => spmv(on, (&on.a, Csc), (&on.few, Sparse));
    "spmv floats csc" => spmv(on,
        (&on.a.map_values(|v| v as f32), Csc), (&on.full.map(|v| Some(v? as f32)), Dense));
    "prepare" => gives!(on, a: Csr = worth_preparing(on); a.prepare() => a.clone());
    "spmv prepared" => {
        let (a, x) = (worth_preparing(on), Vector::from_fn(48, |j| Some(j as i32 - 20)));
        let expected = a.spmv(&x, &plus_times());
        let (a, x) = (on.operand(&a, Csr)?.prepare()?, on.operand(&x, Dense)?);
        gives(expected, move || a.spmv(&x, &Semiring::plus_times()))
    };
    "spmv_into" => leaves!(on, y: Dense = on.y, a: Csr = on.a, x: Dense = on.full;
        a.spmv_into(&x, &Semiring::plus_times(), y) => a.spmv(x, &plus_times()));
    "spmv_masked few rows" => spmv_masked(on, &on.few, false);
    "spmv_masked outside a mask" => spmv_masked(on, &on.x, true);
    "spmspv push csr" => gives!(on, x: Sparse = on.few, a: Csr = on.a;
        x.spmspv(&a, &Semiring::plus_times()) => x.spmspv(a, &plus_times()));
    "spmspv pull csc" => gives!(on, x: Sparse = on.y, a: Csc = on.a;
        x.spmspv(&a, &Semiring::plus_times()) => x.spmspv(a, &plus_times()));
    "spmspv first with indices" => gives!(on, x: Dense = on.y, a: Csc = on.a;
        x.spmspv(&a, &Semiring::multiply_indexed(op!(|_, k, _, _: i32, _: i32| k)).first())
        => x.spmspv(a, &Arithmetic::new(|[_, k, _], x, _| x.and(Some(k)), |first, _| Some(first))));
    "spmspv_masked push" => gives!(on, x: Sparse = on.few, a: Csr = on.a, mask: Dense = on.x;
        x.spmspv_masked(&a, &Semiring::plus_times(), Mask::not(&mask))
        => x.spmspv(a, &plus_times()).masked(mask, true));
    "spmspv_bool push" => gives!(on, x: Sparse = on.few, a: Csr = on.b;
        x.spmspv_bool(&a, &op!(|x, a| x <= a)) => x.spmspv(a, &any_below()));
    "spmspv_masked_bool pull" => gives!(on, x: Dense = on.y, a: Csc = on.b, mask: Dense = on.x;
        x.spmspv_masked_bool(&a, &op!(|x, a| x <= a), Mask::of(&mask))
        => x.spmspv(a, &any_below()).masked(mask, false));
    "spgemm csr csr" => spgemm(on, (&on.a, Csr), (&on.b, Csr));
    "spgemm coo csc" => spgemm(on, (&on.a, Coo), (&on.b, Csc));
    "spgemm csr dense" => spgemm(on, (&on.a, Csr), (&on.block, Dense));
    "spgemm dense csc" => spgemm(on, (&on.tall.t(), Dense), (&on.a, Csc));
    "spgemm dense dense" => spgemm(on, (&on.tall, Dense), (&on.small, Dense));
    "spgemm vast coo" => {
        let step = u32::MAX as usize / on.n;
        let spread = on.a.triplets().into_iter().map(|(i, j, v)| (i * step, j * step, v));
        let vast = Matrix::new((on.n * step, on.n * step), spread);
        spgemm(on, (&vast, Coo), (&vast, Coo))
    };
    "spgemm_masked by rows" => spgemm_masked(on, &on.a, false);
    "spgemm_masked by dots" => spgemm_masked(on, &on.a.filter(|_, j| j % 16 == 2), false);
    "spgemm_masked dense dense" => {
        let x = Matrix::from_fn((on.n.min(199), 5), |i, k| on.block.get((i, k)));
        let edges = Matrix::from_fn((x.shape.0, x.shape.0), |i, j| ((i + 3 * j) % 23 == 0).then_some(0));
        gives!(on, x: Dense = x, edges: Csr = edges;
            x.spgemm_masked(&x.t(), &Semiring::plus_times(), Mask::of(&edges))
            => x.spgemm(&x.t(), &plus_times()).masked(edges, false))
    };
    "spgemm_masked outside a mask" => spgemm_masked(on, &on.a, true);
    "times accumulate vector" => leaves!(on, y: Dense = on.y, a: Csr = on.a, x: Dense = on.full;
        a.times(&x, &Semiring::plus_times()).mask(Mask::not(&y.pattern())).accumulate(y, &add())
        => y.map2(&a.spmv(x, &plus_times()).masked(y, true), sum));
    "times accumulate matrix" => leaves!(on, c: Dense = on.block, a: Csr = on.a, b: Dense = on.block;
        a.times(&b, &Semiring::plus_times()).accumulate(c, &add())
        => c.map2(&a.spgemm(b, &plus_times()), sum));
    "times plan" => gives!(on, a: Csr = on.a, b: Csr = on.b;
        a.times(&b, &Semiring::plus_times()).plan()?.eval(&a.with_values(&a.values()?)?, &b)
        => a.spgemm(b, &plus_times()));
    "times map_indexed" => gives!(on, a: Csr = on.a, b: Csr = on.b;
        a.times(&b, &Semiring::plus_times()).map_indexed(&uneven()).eval()
        => a.spgemm(b, &plus_times()).map_indexed(&*uneven()));
    "times top_k" => gives!(on, a: Csr = on.a, b: Csr = on.b;
        a.times(&b, &Semiring::plus_times()).map_indexed(&uneven()).top_k(3).eval()
        => a.spgemm(b, &plus_times()).map_indexed(&*uneven()).best_of_rows(3, Descending));
    "dot" => gives!(on, x: Sparse = on.x, y: Dense = on.y; x.dot(&y, &Semiring::plus_times()).map(scalar)
        => scalar(x.map2(y, &*times()).reduce(&*add())));
    "propagate" => propagation(on, &on.few, |_| 0, usize::MAX, |state, start, a| {
        state.propagate(start, a, &Semiring::min_plus(), &nearer())
    });
    "propagate one large round" => propagation(on, &on.full, |_| 0, 1, |state, start, a| {
        state.propagation(start, a, &Semiring::min_plus(), &nearer()).max_rounds(1).run()
    });
    "propagate_by" => propagation(on, &on.y, &*bucket(), usize::MAX, |state, start, a| {
        state.propagate_by(start, a, &Semiring::min_plus(), &nearer(), &bucket())
    });
    "propagate pruned" => propagation(on, &on.few, |_| 0, usize::MAX, |state, start, a| {
        state.propagation(start, a, &Semiring::min_plus(), &nearer()).pruned().run()
    });
    "propagate_rows" => {
        let start = Matrix::new((3, on.n), [(0, 0, 0), (1, HUB, 2), (2, 9, 1), (2, 4, 0)]);
        leaves!(on, state: Csr = start, start: Csr = start, a: Csr = on.a;
            state.propagate_rows(&start, &a, &Semiring::min_plus(), &nearer())
            => state.propagate_rows(start, (a, &min_plus()), &*nearer()))
        .map(|trial| trial.taking_rounds(12))
    };
    "levels ascend" => sweep(on, false);
    "levels descend" => sweep(on, true);
}

type Stored<'a, M> = (&'a M, Format);

fn plus_times<T: Number>() -> Arithmetic<T, T, T> {
    Arithmetic::new(|_, l: Option<T>, r| Some(l? * r?), |p, q| Some(p + q))
}

fn sum(old: Option<i32>, new: Option<i32>) -> Option<i32> {
    old.into_iter().chain(new).reduce(|old, new| old + new)
}

fn uneven() -> Op<(u32, u32, i32), Option<i32>> {
    op!(|i, j, sum: i32| ((i + j) % 3 > 0).then_some(sum + i as i32))
}

fn any_below() -> Arithmetic<i32, i32, bool> {
    Arithmetic::new(|_, x, a| (x? <= a?).then_some(true), |_, _| Some(true))
}

/// It has diagonals at the top, and enough entries to be laid out.
fn worth_preparing(on: &Setup) -> Matrix<i32> {
    let is_present = |i: usize, j: usize| if i < 16 { j % 16 == i } else { (i * j) % 9 != 1 };
    Matrix::from_fn((on.n.min(999), 48), |i, j| is_present(i, j).then_some((i + j) as i32 % 5))
}

fn mask<M>(of: &M, negated: bool) -> Mask<'_, M> {
    if negated { Mask::not(of) } else { Mask::of(of) }
}

fn spmv<T: Number>(on: &Setup, a: Stored<Matrix<T>>, x: Stored<Vector<T>>) -> Result<Trial> {
    let ((a, left), (x, right)) = (a, x);
    gives!(on, a: left = *a, x: right = *x;
        a.spmv(&x, &Semiring::plus_times()) => a.spmv(x, &plus_times()))
}

fn spmv_masked(on: &Setup, rows: &Vector<i32>, negated: bool) -> Result<Trial> {
    gives!(on, a: Csr = on.a, x: Dense = on.full, rows: Sparse = *rows;
        a.spmv_masked(&x, &Semiring::plus_times(), mask(&rows, negated))
        => a.spmv(x, &plus_times()).masked(rows, negated))
}

fn spgemm(on: &Setup, a: Stored<Matrix<i32>>, b: Stored<Matrix<i32>>) -> Result<Trial> {
    let ((a, left), (b, right)) = (a, b);
    gives!(on, a: left = *a, b: right = *b;
        a.spgemm(&b, &Semiring::plus_times()) => a.spgemm(b, &plus_times()))
}

fn spgemm_masked(on: &Setup, kept: &Matrix<i32>, negated: bool) -> Result<Trial> {
    gives!(on, a: Csr = on.a, b: Csr = on.b, kept: Csr = *kept;
        a.spgemm_masked(&b, &Semiring::plus_times(), mask(&kept, negated))
        => a.spgemm(b, &plus_times()).masked(kept, negated))
}

fn nearer() -> Op<(Option<i32>, i32), Option<i32>> {
    op!(|old: Option<i32>, new: i32| old.is_none_or(|old| new < old).then_some(new))
}

fn min_plus() -> Arithmetic<i32, i32, i32> {
    Arithmetic::new(|_, d, w| Some(d? + w?), |p: i32, q| Some(p.min(q)))
}

/// Shortest paths from the entries of `x`, over the edges that go on to a later level.
fn sweep(on: &Setup, descends: bool) -> Result<Trial> {
    let levels = Matrix::from_fn((2, on.n), |s, j| (j % 11 != s).then_some((j % 4) as u32));
    let x = Matrix::from_fn((2, on.n), |s, j| (j % 3 == s).then_some(j as i32 % 7));
    let finish = op!(|level: u32, x: Option<i32>, sum| x.or(sum).unwrap_or(level as i32));
    let sweep = if descends { sparsecl::Levels::descend } else { sparsecl::Levels::ascend };
    gives!(on, levels: Dense = levels, x: Dense = x, a: Csc = on.a;
        sweep(&sparsecl::Levels::new(&levels)?, &x, &a, &Semiring::min_plus(), &finish)
        => levels.sweep(descends, x, (a, &min_plus()), &*finish))
    .map(|trial| trial.taking_rounds(4))
}

fn bucket() -> Op<(i32,), u32> {
    op!(|distance: i32| (distance + 4) as u32 / 4)
}

type Propagate<R> = fn(&mut ClVector<i32>, &ClVector<i32>, &ClMatrix<i32>) -> Result<R>;

/// Distances over `a` from the values of `start`, lowest bucket first, within a limit on rounds.
fn propagation<R: 'static>(
    on: &Setup,
    start: &Vector<i32>,
    bucket: impl Fn(i32) -> u32,
    limit: usize,
    call: Propagate<R>,
) -> Result<Trial> {
    let (end, _, rounds) =
        start.propagate(start, (&on.a, &min_plus()), &*nearer(), (bucket, |_| true), limit);
    leaves!(on, state: Dense = *start, a: Csr = on.a, start: Sparse = *start;
        call(state, &start, &a).map(drop) => end)
    .map(|trial| trial.taking_rounds(rounds as u64))
}
