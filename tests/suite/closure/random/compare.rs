//! Runs a closure through `map2` on sparse operands, and compares it with a plain Rust closure.
//! The generated crate has a copy of this file.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Once};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sparsecl::{ClVector, ClosureFault, Context, Element, Error, Op, Schedule};

/// A type whose values can be drawn, with a liking for those at its edges.
pub trait Sample: Copy + std::fmt::Debug {
    fn sample(random: &mut Pcg64Mcg) -> Self;
}

fn near_an_edge(random: &mut Pcg64Mcg) -> i128 {
    let bits = [0, 0, 0, 1, 2, 3, 5, 6, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64];
    let value = (1 << bits.choose(random).unwrap()) + random.random_range(-1..=1);
    match random.random_range(0..5) {
        0 => random.random::<i64>().into(),
        1 | 2 => -value,
        _ => value,
    }
}

macro_rules! samples {
    ($($ty:ty),* => |$random:ident| $sample:expr) => {$(
        impl Sample for $ty {
            fn sample($random: &mut Pcg64Mcg) -> Self {
                $sample
            }
        }
    )*};
}
samples!(() => |_random| {});
samples!(bool => |random| random.random());
samples!(u8, u16, u32, u64, i8, i16, i32, i64 => |random| near_an_edge(random) as Self);
samples!(f32, f64 => |random| {
    let odd = [0.0, 0.5, 2.5, Self::from_bits(1), Self::MIN_POSITIVE, Self::MAX, Self::INFINITY, Self::NAN];
    let sign = if random.random() { 1.0 } else { -1.0 };
    sign * match random.random_range(0..3) {
        0 => *odd.choose(random).unwrap(),
        1 => near_an_edge(random) as Self,
        _ => random.random::<Self>() * 300.0,
    }
});

impl<T: Sample> Sample for Option<T> {
    fn sample(random: &mut Pcg64Mcg) -> Self {
        random.random_bool(0.75).then(|| T::sample(random))
    }
}

impl<A: Sample, B: Sample> Sample for (A, B) {
    fn sample(random: &mut Pcg64Mcg) -> Self {
        (A::sample(random), B::sample(random))
    }
}

/// What a closure gives, or the fault that stands for its panic.
fn on_host<R>(call: impl FnOnce() -> R) -> Result<R, ClosureFault> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| _ = (!IS_QUIET.get()).then(|| usual(info))));
    });
    IS_QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_QUIET.set(false);
    outcome.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        match text.or(panic.downcast_ref().copied()).unwrap() {
            text if text.contains("zero") => ClosureFault::DivisionByZero,
            text if text.contains("overflow") => ClosureFault::DivisionOverflow,
            text if text.contains("`None`") => ClosureFault::UnwrapNone,
            text if text.contains("min") => ClosureFault::ClampBounds,
            _ => ClosureFault::Panic,
        }
    })
}

type Binary<L, R, T> = Op<(Option<L>, Option<R>), Option<T>>;

fn on_device<L: Element, R: Element, T: Element>(
    ctx: &Context,
    inputs: &[(Option<L>, Option<R>)],
    op: &Binary<L, R, T>,
) -> Result<Vec<Option<T>>, ClosureFault> {
    let pairs = || inputs.iter().enumerate();
    let left =
        ClVector::from_pairs(ctx, inputs.len(), pairs().filter_map(|(k, pair)| Some((k, pair.0?))));
    let right =
        ClVector::from_pairs(ctx, inputs.len(), pairs().filter_map(|(k, pair)| Some((k, pair.1?))));
    let mut results = vec![None; inputs.len()];
    match left.unwrap().map2(&right.unwrap(), op) {
        Ok(result) => {
            (result.to_pairs().unwrap().into_iter()).for_each(|(k, value)| results[k] = Some(value))
        }
        Err(Error::Closure { fault, .. }) => return Err(fault),
        Err(error) => panic!("{error}"),
    }
    Ok(results)
}

/// Whether the two closures that `make` gives agree, for each of `arms` and for random captures.
/// It prints each difference. Results are compared as text, which tells all values apart but NaNs.
pub fn compare<L, R, T, C, F>(
    seed: u64,
    arms: u32,
    make: impl Fn(u32, C) -> (F, Binary<L, R, T>),
) -> bool
where
    L: Element + Sample,
    R: Element + Sample,
    T: Element,
    C: Sample,
    F: Fn(Option<L>, Option<R>) -> Option<T>,
{
    static CONTEXTS: LazyLock<[Context; 2]> = LazyLock::new(|| {
        let open = |schedule| Context::builder().schedule(schedule).no_cache_dir().build().unwrap();
        [Schedule::Cpu, Schedule::Gpu].map(open)
    });
    let (ctx, random) = (&CONTEXTS[usize::from(seed % 7 == 6)], &mut Pcg64Mcg::seed_from_u64(seed));
    let mut agrees = true;
    for arm in (0..arms).flat_map(|arm| [arm; 4]) {
        let captures = C::sample(random);
        let (host, op) = make(arm, captures);
        let expected = |&(left, right): &_| on_host(|| host(left, right));
        let inputs = (0..100).map(|_| Sample::sample(random));
        let (good, bad): (Vec<_>, Vec<_>) = inputs.partition(|input| expected(input).is_ok());
        // A fault fails the whole call, so an input that panics goes alone.
        let difference = bad.chunks(1).take(5).chain([&good[..]]).find_map(|inputs| {
            let found = on_device(ctx, inputs, &op);
            inputs.iter().enumerate().find_map(|(k, input)| {
                let found = format!("{:?}", found.as_ref().map(|all| all[k]));
                let expected = format!("{:?}", expected(input));
                (found != expected).then(|| format!("{input:?} gives {found}, not {expected}"))
            })
        });
        if let Some(difference) = difference {
            eprintln!("case_{seed}, arm {arm}, captures {captures:?}: {difference}");
            agrees = false;
        }
    }
    agrees
}
