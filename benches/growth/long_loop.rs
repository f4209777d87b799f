//! Small operations in a loop, with inline closures whose captures keep changing.

use std::time::Instant;

use sparsecl::prelude::*;

use crate::generated::Family;
use crate::{Result, mebibytes, process_memory};

const OPERATIONS: usize = 100_000;
const IN_A_ROUND: usize = 10;
const INTERVALS: usize = 10;
/// What resident memory may gain after the first interval: 12 bytes for each operation.
const RESIDENT_SLACK: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Reading {
    resident: u64,
    in_use: u64,
    pooled: u64,
    builds: u64,
}

pub fn report(ctx: &Context) -> Result {
    let a = Family::Uniform.generate(1024).upload(ctx)?;
    let mut x = ClVector::fill(ctx, a.shape().0, 1.0)?;
    println!(
        "\n| operations | s | resident MiB | device bytes in use | pooled | programs built |\n\
         |--:|--:|--:|--:|--:|--:|"
    );
    let (start, mut readings) = (Instant::now(), Vec::new());
    for step in 1..=OPERATIONS / IN_A_ROUND {
        round(&a, &mut x, step)?;
        let done = step * IN_A_ROUND;
        if done.is_multiple_of(OPERATIONS / INTERVALS) {
            let now = Reading::of(ctx)?;
            let (seconds, resident) = (start.elapsed().as_secs_f64(), mebibytes(now.resident));
            println!(
                "| {done:>6} | {seconds:>5.1} | {resident:>7.2} | {:>7} | {:>7} | {:>3} |",
                now.in_use, now.pooled, now.builds
            );
            readings.push(now);
        }
    }
    let first = readings[0];
    if let Some(what) = readings.iter().find_map(|later| later.gain_over(first)) {
        return Err(format!("{what} grew after the first interval").into());
    }
    println!("\nAfter the first interval, all are flat; resident memory to within 1 MiB.");
    Ok(())
}

/// Ten operations. The sizes of their results come round again, and the other captures never do.
fn round(a: &ClMatrix<f32>, x: &mut ClVector<f32>, step: usize) -> Result {
    let (ctx, len) = (a.context(), x.len());
    let (shift, floor) = (step as f32, (1 + step % 3) as f32);
    let semiring =
        Semiring::multiply(op!(|l: f32, r: f32| l * r + shift)).reduce(op!(|p, q| p + q));

    let heavy = a.map(&op!(|v| v.filter(|v| *v > floor)))?;
    let both = heavy.map2(&heavy.t(), &op!(|l, r| Some(l? * r? + shift)))?;
    let square = both.spgemm(&heavy, &semiring)?;
    let sums = square.columns().sum()?;
    let frontier = ClVector::from_pairs(ctx, len, [(step % len, shift)])?;
    let reached = frontier.spmspv(a, &semiring)?;
    let y = a.spmv(x, &semiring)?;
    let mixed = y.map2(&sums, &op!(|y, sum| Some(y? + sum.unwrap_or(shift))))?;
    x.map2_in_place(&reached, &op!(|x, r| Some(r.unwrap_or(x?).min(shift))))?;
    mixed.max()?.ok_or("the result is empty")?;
    Ok(())
}

impl Reading {
    fn of(ctx: &Context) -> Result<Self> {
        ctx.finish()?;
        // A leak could grow unseen in the heap that the compiler has freed.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        #[allow(unsafe_code)]
        // SAFETY: it only gives free pages back.
        unsafe {
            libc::malloc_trim(0);
        }
        Ok(Self {
            resident: process_memory("VmRSS")?,
            in_use: ctx.memory().in_use,
            pooled: ctx.memory().pooled,
            builds: ctx.stats().builds,
        })
    }

    fn gain_over(self, first: Self) -> Option<&'static str> {
        let gains = [
            ("resident memory", self.resident > first.resident + RESIDENT_SLACK),
            ("device memory in use", self.in_use > first.in_use),
            ("the pool", self.pooled > first.pooled),
            ("the number of programs", self.builds > first.builds),
        ];
        gains.iter().find(|gain| gain.1).map(|gain| gain.0)
    }
}
