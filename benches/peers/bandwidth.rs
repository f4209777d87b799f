//! Dense operations that no peer offers, as a share of the memory bandwidth measured beside them.

use std::hint::black_box;
use std::thread;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::prelude::*;
use sparsecl::{DeviceKind, Result};

use crate::timing::time_in_turns;

pub const OPERATIONS: [&str; 2] = [ARGMAX, PMAX];
const ARGMAX: &str = "dense column argmax";
const PMAX: &str = "dense pmax";

const TARGET: f64 = 0.7;
/// As `f32`, several times any cache.
const CELLS: usize = 48_000_000;
const BYTES: usize = CELLS * size_of::<f32>();

type Side<'a> = Box<dyn FnMut() + 'a>;

fn random_values(seed: u64) -> Vec<f32> {
    let mut random = Pcg64::seed_from_u64(seed);
    (0..CELLS).map(|_| random.random()).collect()
}

fn on_device<'a, R>(ctx: &'a Context, work: impl Fn() -> Result<R> + 'a) -> Side<'a> {
    Box::new(move || {
        let outcome = work().and_then(|_| ctx.finish());
        outcome.unwrap_or_else(|error| panic!("{error}"));
    })
}

fn in_parallel<T: Send>(shares: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    thread::scope(|scope| shares.for_each(|share| _ = scope.spawn(|| work(share))));
}

/// Reads four stretches at once, which keeps more loads in flight than one does.
fn read(values: &[f32]) {
    let blocks = values.as_chunks::<16>().0;
    let quarter = blocks.len() / 4;
    let mut bits = [0; 16];
    for at in 0..quarter {
        for block in [0, 1, 2, 3].map(|stretch| &blocks[stretch * quarter + at]) {
            (bits.iter_mut().zip(block)).for_each(|(bits, value)| *bits ^= value.to_bits());
        }
    }
    black_box(bits);
}

/// Times `ours`, which moves `arrays` arrays, in turns with `plain` ways to move `plain_arrays`.
/// The fastest of those is the bandwidth.
fn report_row(name: &str, ours: Side, arrays: usize, plain: Vec<Side>, plain_arrays: usize) {
    let times = time_in_turns([ours].into_iter().chain(plain).collect());
    let rate = |arrays, milliseconds: f64| (arrays * BYTES) as f64 / milliseconds / 1e6;
    let fastest = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
    let (reached, bandwidth) = (rate(arrays, times[0]), rate(plain_arrays, fastest));
    let share = reached / bandwidth;
    println!(
        "| {name:<48} | {:>8.2} | {reached:>6.1} | {bandwidth:>9.1} | {:>4.0}% | {} |",
        times[0],
        100.0 * share,
        if share >= TARGET { "met" } else { "MISSED" }
    );
}

/// The host's threads share the device's memory only if that is a CPU.
fn host_share(ctx: &Context) -> Option<usize> {
    let device = ctx.device();
    (device.kind == DeviceKind::Cpu).then(|| CELLS.div_ceil(device.compute_units))
}

fn argmax(ctx: &Context) -> Result<()> {
    let values = random_values(1);
    for (rows, columns) in [(6000, 8000), (CELLS / 3, 3)] {
        for by_rows in [true, false] {
            let (a, order, steps) = match by_rows {
                true => {
                    (ClMatrix::from_dense(ctx, (rows, columns), &values)?, "rows", (columns, 1))
                }
                false => {
                    (ClMatrix::from_dense(ctx, (columns, rows), &values)?.t(), "columns", (1, rows))
                }
            };
            let expected = (0..columns).map(|j| {
                // Values are not negative, so their bits are in their order. The last maximum wins.
                let bits = |i: &usize| values[i * steps.0 + j * steps.1].to_bits();
                (0..rows).rev().max_by_key(bits).map(|i| i as u32)
            });
            assert!(expected.eq(a.columns().argmax()?.to_options()?));

            let mut plain = vec![on_device(ctx, || a.entries().sum())];
            if let Some(share) = host_share(ctx) {
                let values = &values;
                plain.push(Box::new(move || in_parallel(values.chunks(share), read)));
            }
            let name = format!("{ARGMAX}, {rows}×{columns} by {order}");
            report_row(&name, on_device(ctx, || a.columns().argmax()), 1, plain, 1);
        }
    }
    Ok(())
}

fn pmax(ctx: &Context) -> Result<()> {
    let values = [1, 2, 3].map(random_values);
    let [a, b, c] = values.each_ref().map(|values| ClMatrix::from_dense(ctx, (6000, 8000), values));
    let (a, b, c) = (a?, b?, c?);
    let mut target = vec![0.0; CELLS];
    for (operands, name) in [(1, "three scalars"), (3, "three matrices and a scalar")] {
        let pmax = match operands {
            1 => a.pmax().scalars([0.1, 0.5, 0.3]),
            _ => a.pmax().scalar(0.5).with(&b).with(&c),
        };
        let at = |k: usize| values[..operands].iter().fold(0.5, |best, v| v[k].max(best));
        assert!((0..CELLS).map(at).map(Some).eq(pmax.eval()?.to_options()?));

        let mut plain = vec![on_device(ctx, || a.map(&op!(|value| Some(-value?))))];
        if let Some(share) = host_share(ctx) {
            let (source, target) = (&values[0], &mut target);
            plain.push(Box::new(move || {
                let shares = target.chunks_mut(share).zip(source.chunks(share));
                in_parallel(shares, |(to, from)| black_box(to).copy_from_slice(from));
            }));
        }
        let ours = on_device(ctx, || pmax.eval());
        report_row(&format!("{PMAX}, {name}"), ours, operands + 1, plain, 2);
    }
    Ok(())
}

pub fn report(ctx: &Context, wanted: &[&str]) -> Result<()> {
    println!(
        "\nRates are in GB/s, read and written. The target is {}% of the bandwidth: of reading \
         for argmax, and of copying for pmax.\n",
        100.0 * TARGET
    );
    println!(
        "| {:<48} | {:>8} | {:>6} | {:>9} | share | |\n|---|--:|--:|--:|--:|---|",
        "operation", "ms", "rate", "bandwidth"
    );
    if wanted.contains(&ARGMAX) {
        argmax(ctx)?;
    }
    if wanted.contains(&PMAX) {
        pmax(ctx)?;
    }
    Ok(())
}
