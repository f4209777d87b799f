//! Products and the frontier loop. The library picks each plan; the operands make it the one named.

use super::*;

pub const CHECKS: &[Check] = &[
    check("spmv pull csr", |on| {
        spmv(on, (&on.a, Csr), (&on.full, Dense))
    }),
    check("spmv pull coo", |on| {
        spmv(on, (&on.a, Coo), (&on.y, Sparse))
    }),
    check("spmv pull dense", |on| {
        spmv(on, (&on.block.t(), Dense), (&on.full, Dense))
    }),
    check("spmv push csc", |on| {
        spmv(on, (&on.a, Csc), (&on.few, Sparse))
    }),
    check("spmv floats csc", |on| {
        let (a, x) = (
            on.matrix(&floats(&on.a), Csc)?,
            on.vector(&floats(&on.full), Dense)?,
        );
        let expected = floats(&product(&on.a, &on.full));
        gives(expected, move || a.spmv(&x, &Semiring::plus_times()))
    }),
    check("spmv_into", |on| {
        let (a, x) = (on.matrix(&on.a, Csr)?, on.vector(&on.full, Dense)?);
        leaves(
            product(&on.a, &on.full),
            on.vector_target(&on.y, Dense),
            move |y| a.spmv_into(&x, &Semiring::plus_times(), y),
        )
    }),
    check("spmv_masked few rows", |on| spmv_masked(on, &on.few, true)),
    check("spmv_masked outside a mask", |on| {
        spmv_masked(on, &on.x, false)
    }),
    check("spmspv push csr", |on| spmspv(on, &on.few, Csr)),
    check("spmspv pull csc", |on| spmspv(on, &on.y, Csc)),
    check("spmspv first with indices", |on| {
        let (x, a) = (on.vector(&on.y, Dense)?, on.matrix(&on.a, Csc)?);
        let parent = Semiring::multiply_indexed(op!(|_, k, _, _: i32, _: i32| k)).first();
        let expected =
            on.a.t()
                .product(&on.y, |k, _, _| k as u32, |first, _| first);
        gives(expected, move || x.spmspv(&a, &parent))
    }),
    check("spmspv_masked push", |on| {
        let (x, a) = (on.vector(&on.few, Sparse)?, on.matrix(&on.a, Csr)?);
        let (expected, mask) = (
            product(&on.a.t(), &on.few).masked(&on.x, false),
            on.vector(&on.x, Dense)?,
        );
        gives(expected, move || {
            x.spmspv_masked(&a, &Semiring::plus_times(), Mask::not(&mask))
        })
    }),
    check("spmspv_bool push", |on| {
        let (x, a) = (on.vector(&on.few, Sparse)?, on.matrix(&on.b, Csr)?);
        gives(any_below(&on.few, &on.b), move || {
            x.spmspv_bool(&a, &below())
        })
    }),
    check("spmspv_masked_bool pull", |on| {
        let (x, a) = (on.vector(&on.y, Dense)?, on.matrix(&on.b, Csc)?);
        let (expected, mask) = (
            any_below(&on.y, &on.b).masked(&on.x, true),
            on.vector(&on.x, Dense)?,
        );
        gives(expected, move || {
            x.spmspv_masked_bool(&a, &below(), Mask::of(&mask))
        })
    }),
    check("spgemm csr csr", |on| {
        spgemm(on, (&on.a, Csr), (&on.b, Csr))
    }),
    check("spgemm coo csc", |on| {
        spgemm(on, (&on.a, Coo), (&on.b, Csc))
    }),
    check("spgemm csr dense", |on| {
        spgemm(on, (&on.a, Csr), (&on.block, Dense))
    }),
    check("spgemm dense csc", |on| {
        spgemm(on, (&on.tall.t(), Dense), (&on.a, Csc))
    }),
    check("spgemm dense dense", |on| {
        spgemm(on, (&on.tall, Dense), (&on.small, Dense))
    }),
    check("spgemm vast coo", |on| {
        let step = u32::MAX as usize / on.n;
        let spread = on.a.triplets().map(|(i, j, v)| (i * step, j * step, v));
        let vast = Table::new((on.n * step, on.n * step), spread);
        spgemm(on, (&vast, Coo), (&vast, Coo))
    }),
    check("spgemm_masked by rows", |on| spgemm_masked(on, &on.a, true)),
    check("spgemm_masked by dots", |on| {
        spgemm_masked(on, &on.a.filter(|_, j| j % 16 == 2), true)
    }),
    check("spgemm_masked outside a mask", |on| {
        spgemm_masked(on, &on.a, false)
    }),
    check("propagate", |on| {
        let (a, start) = (on.matrix(&on.a, Csr)?, on.vector(&on.few, Sparse)?);
        propagation(
            on,
            &on.few,
            |_| 0,
            u64::MAX,
            move |state| {
                state
                    .propagate(&start, &a, &Semiring::min_plus(), &nearer())
                    .map(drop)
            },
        )
    }),
    check("propagate one large round", |on| {
        let (a, start) = (on.matrix(&on.a, Csr)?, on.vector(&on.full, Sparse)?);
        let (semiring, update) = (Semiring::min_plus(), nearer());
        propagation(
            on,
            &on.full,
            |_| 0,
            1,
            move |state| {
                let limited = state
                    .propagation(&start, &a, &semiring, &update)
                    .max_rounds(1);
                limited.run().map(drop)
            },
        )
    }),
    check("propagate_by", |on| {
        let (a, start) = (on.matrix(&on.a, Csr)?, on.vector(&on.y, Sparse)?);
        let bucket = op!(|distance: i32| (distance + 4) as u32 / 4);
        propagation(on, &on.y, &*bucket.clone(), u64::MAX, move |state| {
            state
                .propagate_by(&start, &a, &Semiring::min_plus(), &nearer(), &bucket)
                .map(drop)
        })
    }),
];

type Stored<'a> = (&'a Table<i32>, Format);

fn product(a: &Table<i32>, b: &Table<i32>) -> Table<i32> {
    a.product(b, |_, l, r| l * r, |p, q| p + q)
}

fn mask<M>(of: &M, stored: bool) -> Mask<'_, M> {
    if stored { Mask::of(of) } else { Mask::not(of) }
}

fn spmv(on: &Setup, a: Stored, x: Stored) -> Result<Trial> {
    let expected = product(a.0, x.0);
    let (a, x) = (on.matrix(a.0, a.1)?, on.vector(x.0, x.1)?);
    gives(expected, move || a.spmv(&x, &Semiring::plus_times()))
}

fn spmv_masked(on: &Setup, rows: &Table<i32>, stored: bool) -> Result<Trial> {
    let expected = product(&on.a, &on.full).masked(rows, stored);
    let (a, x, rows) = (
        on.matrix(&on.a, Csr)?,
        on.vector(&on.full, Dense)?,
        on.vector(rows, Sparse)?,
    );
    gives(expected, move || {
        a.spmv_masked(&x, &Semiring::plus_times(), mask(&rows, stored))
    })
}

fn spmspv(on: &Setup, x: &Table<i32>, format: Format) -> Result<Trial> {
    let expected = product(&on.a.t(), x);
    let (x, a) = (on.vector(x, Sparse)?, on.matrix(&on.a, format)?);
    gives(expected, move || x.spmspv(&a, &Semiring::plus_times()))
}

fn below() -> Op<(i32, i32), bool> {
    op!(|x, a| x <= a)
}

fn any_below(x: &Table<i32>, a: &Table<i32>) -> Table<bool> {
    let any = a.t().product(x, |_, a, x| x <= a, |p, q| p || q);
    any.map(|_, _, holds| holds.then_some(true))
}

fn spgemm(on: &Setup, a: Stored, b: Stored) -> Result<Trial> {
    let expected = product(a.0, b.0);
    let (a, b) = (on.matrix(a.0, a.1)?, on.matrix(b.0, b.1)?);
    gives(expected, move || a.spgemm(&b, &Semiring::plus_times()))
}

fn spgemm_masked(on: &Setup, kept: &Table<i32>, stored: bool) -> Result<Trial> {
    let expected = product(&on.a, &on.b).masked(kept, stored);
    let (a, b, kept) = (
        on.matrix(&on.a, Csr)?,
        on.matrix(&on.b, Csr)?,
        on.matrix(kept, Csr)?,
    );
    gives(expected, move || {
        a.spgemm_masked(&b, &Semiring::plus_times(), mask(&kept, stored))
    })
}

fn nearer() -> Op<(Option<i32>, i32), Option<i32>> {
    op!(|old: Option<i32>, new: i32| old.is_none_or(|old| new < old).then_some(new))
}

/// Distances over `a` from the values of `start`, lowest bucket first, within a limit on rounds.
fn propagation(
    on: &Setup,
    start: &Table<i32>,
    bucket: impl Fn(i32) -> u32,
    limit: u64,
    operation: impl Fn(&mut ClVector<i32>) -> Result<()> + Send + Sync + 'static,
) -> Result<Trial> {
    let (mut state, mut waiting, mut rounds) = (start.clone(), start.clone(), 0);
    while rounds < limit
        && let Some(lowest) = waiting.values().into_iter().map(&bucket).min()
    {
        let frontier = waiting.map(|_, _, v| (bucket(v) == lowest).then_some(v));
        waiting = waiting.masked(&frontier, false);
        for (_, j, new) in frontier
            .t()
            .product(&on.a, |_, d, w| d + w, i32::min)
            .triplets()
        {
            if state.get(j, 0).is_none_or(|old| new < old) {
                state.entries.insert((j, 0), new);
                waiting.entries.insert((j, 0), new);
            }
        }
        rounds += 1;
    }
    let mut trial = leaves(state, on.vector_target(start, Dense), operation)?;
    trial.rounds = rounds;
    Ok(trial)
}
