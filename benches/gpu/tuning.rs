//! Tries other values for each guessed constant of the `gpu` schedule, one constant at a time.

use sparsecl::__private::{Guesses, guess};
use sparsecl::Schedule;
use sparsecl::algorithm::bfs;
use sparsecl::prelude::*;

use crate::digest::{Digest, of_matrix, term};
use crate::generated::{Family, Generated};
use crate::sparse::{factor, is_in_frontier, plus, plus_times};
use crate::turns::{medians_in_turns, on_device};
use crate::{Result, algorithms, spgemm};

use Job::{Bfs, Prepared, Push, SmallSpmv, Spmv, Square, Transpose, Union};

/// What a value must gain to be called better, beyond the noise.
const MARGIN: f64 = 0.03;

/// A constant's name and place, its other values, and the jobs that it bears on.
type Trial = (&'static str, fn(&mut Guesses) -> &mut u32, &'static [u32], &'static [Job]);

macro_rules! trials {
    ($($field:ident: $values:expr => $jobs:expr;)*) => {{
        let Guesses { $($field: _),* } = Guesses::DEFAULT; // None is left out.
        [$((stringify!($field), |guesses| &mut guesses.$field, &$values, &$jobs)),*]
    }};
}

/// Those that need no new programs come first, in case time runs out.
const TRIALS: [Trial; 12] = trials! {
    groups_for_a_unit: [2, 4, 16] => [Spmv, Transpose, Union];
    waves_of_shares: [1, 4, 64] => [Spmv, Prepared];
    piece_entries: [4, 8, 32] => [Prepared];
    grain: [512, 1024, 8192] => [SmallSpmv];
    sorted_product: [3, 48] => [Push];
    edge_nanoseconds: [2, 5, 40] => [Bfs];
    accumulated_grains: [4, 32, 1024] => [Square];
    line_steps: [3, 11, 15] => [Spmv];
    sort_items: [3, 7] => [Transpose];
    merge_items: [2, 5] => [Union];
    group_size: [64, 128] => [Spmv, Prepared, Transpose, Union, Square];
    local_bytes: [16 << 10] => [Spmv, Transpose, Union, Square];
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Job {
    Spmv,
    SmallSpmv,
    Prepared,
    Transpose,
    Union,
    /// From a tenth of the vertices, with both orientations at hand.
    Push,
    Square,
    /// On the grid, whose rounds are small.
    Bfs,
}

struct Inputs {
    rmat: Generated,
    small_rmat: Generated,
    grid: Generated,
}

type Call = Box<dyn FnMut() -> sparsecl::Result<ClMatrix<f32>>>;

impl Job {
    fn input(self, inputs: &Inputs) -> &Generated {
        match self {
            Bfs => &inputs.grid,
            SmallSpmv | Square => &inputs.small_rmat,
            _ => &inputs.rmat,
        }
    }

    fn expected(self, a: &Generated) -> Digest {
        match self {
            Spmv | SmallSpmv | Prepared => a.sum(|i, j, v| term(i, 0, v * factor(j))),
            Transpose => a.sum(|i, j, v| term(j, i, v)),
            Union => a.sum(|i, j, v| term(i, j, v) + term(j, i, v)),
            Push => a.sum(|i, j, v| term(j, 0, if is_in_frontier(i, 10) { v } else { 0.0 })),
            Square => spgemm::of_square(a),
            Bfs => algorithms::of_levels(a, a.hub()),
        }
    }

    fn call(self, ctx: &Context, host: &Generated) -> Result<Call> {
        let (a, semiring, size) = (host.upload(ctx)?, plus_times(), host.size);
        Ok(match self {
            Spmv | SmallSpmv | Prepared => {
                let a = if self == Prepared { a.prepare()? } else { a };
                let x = ClVector::from_dense(ctx, &Vec::from_iter((0..size).map(factor)))?;
                Box::new(move || Ok(a.spmv(&x, &semiring)?.into()))
            }
            Transpose => Box::new(move || {
                a.clear_cache();
                Ok(a.to_format(Format::Csc)?.t())
            }),
            Union => {
                let (b, plus) = (a.t().to_format(Format::Csr)?, plus());
                Box::new(move || a.map2(&b, &plus))
            }
            Push => {
                let frontier = (0..size).filter(|&i| is_in_frontier(i, 10)).map(|i| (i, 1.0));
                let x = ClVector::from_pairs(ctx, size, frontier)?;
                _ = a.to_format(Format::Csc)?;
                Box::new(move || Ok(x.spmspv(&a, &semiring)?.into()))
            }
            Square => Box::new(move || a.spgemm(&a, &semiring)),
            Bfs => {
                let (source, cast) = (host.hub(), op!(|level: Option<u32>| Some(level? as f32)));
                Box::new(move || Ok(bfs(&a, source)?.map(&cast)?.into()))
            }
        })
    }
}

pub fn report(entries: usize) -> Result {
    println!("Each value's speed is over the default's, as the geometric mean of the jobs'.\n");
    println!("| constant | default | jobs, with the default's ms | it again, and others | best |");
    println!("|---|--:|---|---|--:|");
    let inputs = &Inputs {
        rmat: Family::Rmat.generate(entries / 8),
        small_rmat: Family::Rmat.generate(entries / 512),
        grid: Family::Grid.generate(entries / 8),
    };
    let failures = TRIALS.iter().filter(|trial| {
        let cells = compare(trial, inputs);
        let shown = cells.as_ref().map_or_else(|_| "| | | FAILED", String::as_str);
        println!("| `{}` | {shown} |", trial.0);
        cells.inspect_err(|error| eprintln!("{}: {error}", trial.0)).is_err()
    });
    match failures.count() {
        0 => Ok(()),
        count => Err(format!("{count} of the constants").into()),
    }
}

/// Checks each job under each value, times the values in turns, and gives the row's cells.
fn compare(trial: &Trial, inputs: &Inputs) -> Result<String> {
    let &(_, field, others, jobs) = trial;
    // The default is there twice, and the difference shows the noise.
    let values = [&[*field(&mut { Guesses::DEFAULT }); 2], others].concat();
    let open = |&value| {
        let mut guesses = Guesses::DEFAULT;
        *field(&mut guesses) = value;
        guess(Context::builder().schedule(Schedule::Gpu), guesses).build()
    };
    let contexts = values.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let (mut speeds, mut defaults) = (vec![1.0; values.len()], Vec::new());
    for &job in jobs {
        let (host, mut sides) = (job.input(inputs), Vec::new());
        let expected = job.expected(host);
        for (ctx, value) in contexts.iter().zip(&values) {
            let mut call = job.call(ctx, host)?;
            if of_matrix(&call()?)? != expected {
                return Err(format!("{job:?} is wrong at {value}").into());
            }
            sides.push(on_device(ctx, call));
        }
        let times = medians_in_turns(sides);
        for (speed, time) in speeds.iter_mut().zip(&times) {
            *speed *= (times[0] / time).powf(1.0 / jobs.len() as f64);
        }
        defaults.push(format!("{job:?} {:.3}", times[0]));
    }
    let others = || values.iter().zip(&speeds).skip(1);
    let least = 1.0 + MARGIN + (speeds[1] - 1.0).abs();
    let better = others().filter(|other| *other.1 > least).max_by(|p, q| p.1.total_cmp(q.1));
    let best = better.map_or("the default".into(), |(value, _)| format!("**{value}**"));
    let others = Vec::from_iter(others().map(|(value, speed)| format!("{value}: {speed:.2}")));
    Ok(format!("{} | {} | {} | {best}", values[0], defaults.join(", "), others.join(", ")))
}
