//! Closures, where OpenCL C differs from Rust. The host runs the same closure for the answer.

use super::*;

const INTEGERS: [i32; 11] = [
    0,
    1,
    -1,
    7,
    -128,
    200,
    33,
    65_535,
    -100_003,
    i32::MIN,
    i32::MAX,
];
const REALS: [f32; 11] = [
    0.1,
    -0.0,
    0.7,
    -2.5,
    255.9,
    3e9,
    -1e19,
    1.000_1,
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
];

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Mixed {
    flag: bool,
    wide: u64,
    narrow: i16,
}

pub const CHECKS: &[Check] = &[
    check("closure wrapping and division", |on| {
        let f = op!(|pair: Option<(i32, i32)>| {
            let (a, b) = pair?;
            let (quotient, rest) = (a.checked_div(b).unwrap_or(9), a.checked_rem(b).unwrap_or(9));
            let narrow = (
                (a as i8).wrapping_add(b as i8) >> 1,
                (a as u16).wrapping_mul(b as u16) / 3,
            );
            let shifted = (a as u8).wrapping_shl(b as u32);
            let wide = a as i64 * b as i64 / 7;
            Some((
                a.wrapping_mul(b),
                a.saturating_add(b),
                a.wrapping_abs(),
                quotient,
                rest,
                narrow,
                shifted,
                wide,
            ))
        });
        apply(on, |k| (INTEGERS[k % 11], INTEGERS[(k + k / 11) % 11]), f)
    }),
    check("closure casts and unfused arithmetic", |on| {
        let f = op!(|triple: Option<(f32, f32, f32)>| {
            let (a, b, product) = triple?;
            let casts = (a as i32, a as u8, a as u32, a as i64);
            Some((
                a * b - product,
                a.mul_add(b, -product),
                a.min(b),
                a.round(),
                a < b,
                casts,
            ))
        });
        let triple = |a: f32, b: f32| (a, b, a * b);
        apply(on, |k| triple(REALS[k % 11], REALS[(k + k / 11) % 11]), f)
    }),
    check("closure functions", |on| {
        let f = op!(|v: Option<f32>| v.map(|v| v.sqrt() / 3.0
            + v.ln()
            + (-v).exp()
            + v.sin().abs()
            + v.powf(0.3)));
        apply(on, |k| 1.0 + (k % 200) as f32 / 8.0, f).map(Trial::roughly)
    }),
    check("closure f64", |on| {
        let f = op!(|v: Option<f64>| v.map(|v| (
            v * v - 0.01,
            v / 3.0,
            v.abs().sqrt(),
            v as i32,
            v as f32
        )));
        apply(on, |k| f64::from(REALS[k % 11]) * 1.1, f)
    }),
    check("closure struct, loop and capture", |on| {
        let factor = on.n as u64 * 1_000_003;
        let f = op!(|mixed: Option<Mixed>| {
            let mut mixed = mixed?;
            for _ in 0..mixed.narrow {
                mixed.wide = mixed.wide.wrapping_mul(factor).rotate_left(5);
                mixed.flag = !mixed.flag;
            }
            Some(mixed)
        });
        apply(
            on,
            |k| Mixed {
                flag: k % 2 == 0,
                wide: k as u64,
                narrow: (k % 9) as i16 - 2,
            },
            f,
        )
    }),
    check("closure lookup", |on| {
        let (a, x) = (on.matrix(&on.a, Csr)?, on.vector(&on.x, Sparse)?.lookup());
        let y = on.vector(&on.y, Dense)?.lookup();
        let expected =
            on.a.map(|i, j, v| Some(v + on.x.get(i, 0)? * on.y.get(j, 0)?));
        gives(expected, move || {
            a.map_indexed(&op!(|i, j, v| Some(v + x(i)? * y(j)?)))
        })
    }),
    check("closure that fails", |on| {
        let x = Table::vector(on.n, |i| Some(i as i32 - on.n as i32 / 2));
        let target = on.vector_target(&x, Dense);
        leaves(x, target, |x| x.map_in_place(&op!(|v| Some(100 / v?)))).map(Trial::dividing_by_zero)
    }),
];

fn apply<A: Element, B: Element>(
    on: &Setup,
    input: impl Fn(usize) -> A,
    f: Op<(Option<A>,), Option<B>>,
) -> Result<Trial> {
    let table = Table::vector(on.n, |k| Some(input(k)));
    let x = on.vector(&table, Dense)?;
    gives(table.map(|_, _, v| f(Some(v))), move || x.map(&f))
}
