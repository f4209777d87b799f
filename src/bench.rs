//! Measuring a closure that works on a [`Context`].
//!
//! Operations queue their work, so a clock around one may stop before the device has started.
//! Every time here runs until the device has finished.
//!
//! ```
//! use sparsecl::bench::Bench;
//! use sparsecl::prelude::*;
//!
//! let ctx = Context::new()?;
//! let x = ClVector::from_dense(&ctx, &[1, 2, 3])?;
//! let measured = Bench::new().repeats(5).run(&ctx, || x.map(&op!(|v| Some(v? + 1))))?;
//! println!("{:?}, after {:?} of compiling", measured.median, measured.compile);
//! assert_eq!((measured.times.len(), measured.stats.launches), (5, 1));
//! # Ok::<(), sparsecl::Error>(())
//! ```

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::{Context, Error, KernelTime, Result, Stats};

/// How often to call a closure: once to compile, once cold, and then the warm-ups and the repeats.
///
/// Counts and memory are the context's, so nothing else should use it meanwhile. A run empties
/// its pool, and resets its peak.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bench {
    warmups: usize,
    repeats: usize,
}

/// What [`Bench::run`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The time that compiling or loading programs took. It is zero if the context had them all.
    pub compile: Duration,
    /// A call with its programs built, but with no pooled memory to reuse.
    pub first_call: Duration,
    /// The middle one of the repeats; the longer, if there are two.
    pub median: Duration,
    /// The shortest repeat.
    pub min: Duration,
    /// The longest repeat.
    pub max: Duration,
    /// Each repeat, in the order in which they ran.
    pub times: Vec<Duration>,
    /// What the median repeat did. Its waits include the one that stops the clock.
    pub stats: Stats,
    /// The median repeat's kernels, the longest first, if the context was built to
    /// [`time_kernels`](crate::ContextBuilder::time_kernels).
    pub kernels: Vec<KernelTime>,
    /// The most device memory that a repeat used beyond what was in use before it, in bytes.
    pub peak_memory: u64,
}

/// The time of one call, until the device has finished and the result has been dropped.
///
/// Work that was queued earlier counts too, unless [`Context::finish`] comes first.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let upload = sparsecl::bench::time(&ctx, || ClVector::from_dense(&ctx, &[1, 2, 3]))?;
/// println!("{upload:?}");
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn time<R>(ctx: &Context, call: impl FnOnce() -> Result<R>) -> Result<Duration> {
    let start = Instant::now();
    let result = black_box(call()?);
    ctx.finish()?;
    drop(result);
    Ok(start.elapsed())
}

impl Default for Bench {
    fn default() -> Self {
        Self::new()
    }
}

impl Bench {
    /// Three warm-ups and eleven repeats.
    pub fn new() -> Self {
        Self { warmups: 3, repeats: 11 }
    }

    /// The calls between the cold one and the repeats.
    pub fn warmups(mut self, calls: usize) -> Self {
        self.warmups = calls;
        self
    }

    /// The calls that are timed, at least one. Any that has to build a program is made again.
    pub fn repeats(mut self, calls: usize) -> Self {
        self.repeats = calls;
        self
    }

    /// Measures `call`, or gives its first error.
    pub fn run<R>(&self, ctx: &Context, call: impl FnMut() -> Result<R>) -> Result<Measurement> {
        self.run_with_reset(ctx, || (), call)
    }

    /// The same, where a call leaves something that speeds up the next. `reset` should drop that:
    /// it runs, untimed, before the call that compiles and before the cold one.
    ///
    /// ```
    /// # use sparsecl::{bench::Bench, prelude::*};
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(1, 0, 7), (0, 2, 5)])?;
    /// let by_columns = || a.to_format(Format::Csc);
    /// let measured = Bench::new().run_with_reset(&ctx, || a.clear_cache(), by_columns)?;
    /// assert_eq!(measured.stats.launches, 0); // Only `first_call` had to transpose.
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn run_with_reset<R>(
        &self,
        ctx: &Context,
        mut reset: impl FnMut(),
        mut call: impl FnMut() -> Result<R>,
    ) -> Result<Measurement> {
        self.measure(ctx, &mut reset, &mut || time(ctx, &mut call))
    }

    fn measure(&self, ctx: &Context, reset: &mut dyn FnMut(), call: Timed) -> Result<Measurement> {
        if self.repeats == 0 {
            return Err(Error::invalid("repeats", "a measurement needs at least one"));
        }
        let before = ctx.stats();
        let mut cold_call = || {
            reset();
            ctx.finish()?;
            ctx.clear_pool();
            Sample::of(ctx, call)
        };
        let (compiling, cold) = (cold_call()?, cold_call()?);
        let first_call = cold.time_without_builds();
        // What the driver put off until each kernel's first launch shows only as a difference.
        let put_off = match compiling.stats.builds {
            0 => Duration::ZERO,
            _ => compiling.time_without_builds().saturating_sub(first_call),
        };

        for _ in 0..self.warmups {
            call()?;
        }
        let mut samples = Vec::new();
        while samples.len() < self.repeats {
            samples.extend(Some(Sample::of(ctx, call)?).filter(|sample| sample.stats.builds == 0));
        }

        let times = samples.iter().map(|sample| sample.time).collect();
        samples.sort_by_key(|sample| sample.time);
        let median = &samples[self.repeats / 2];
        Ok(Measurement {
            compile: (ctx.stats() - before).build_time + put_off,
            first_call,
            median: median.time,
            min: samples[0].time,
            max: samples[self.repeats - 1].time,
            times,
            stats: median.stats,
            kernels: median.kernels.clone(),
            peak_memory: samples.iter().fold(0, |most, sample| sample.peak.max(most)),
        })
    }
}

/// A call that gives its own time.
type Timed<'a> = &'a mut dyn FnMut() -> Result<Duration>;

/// One call.
struct Sample {
    time: Duration,
    stats: Stats,
    kernels: Vec<KernelTime>,
    peak: u64,
}

impl Sample {
    fn of(ctx: &Context, call: Timed) -> Result<Self> {
        ctx.reset_peak_memory();
        let (stats, kernels, in_use) = (ctx.stats(), ctx.kernel_times()?, ctx.memory().in_use);
        let time = call()?;
        Ok(Self {
            time,
            stats: ctx.stats() - stats,
            kernels: KernelTime::since(ctx.kernel_times()?, &kernels),
            peak: ctx.memory().peak.saturating_sub(in_use),
        })
    }

    fn time_without_builds(&self) -> Duration {
        self.time.saturating_sub(self.stats.build_time)
    }
}
