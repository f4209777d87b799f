//! Closures, where OpenCL C differs from Rust. The host runs the same closure for the answer.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Mixed {
    flag: bool,
    wide: u64,
    narrow: i16,
}

checks! { on:
    "closure wrapping and division" => apply(on, |k| (integer(k), integer(k + k / 11)),
        op!(|pair: Option<(i32, i32)>| {
            let (a, b) = pair?;
            let (quotient, rest) = (a.checked_div(b).unwrap_or(9), a.checked_rem(b).unwrap_or(9));
            let narrow =
                ((a as i8).wrapping_add(b as i8) >> 1, (a as u16).wrapping_mul(b as u16) / 3);
            let shifted = (a as u8).wrapping_shl(b as u32);
            let wide = a as i64 * b as i64 / 7;
            Some((
                a.wrapping_mul(b), a.saturating_add(b), a.wrapping_abs(),
                quotient, rest, narrow, shifted, wide,
            ))
        }));
    "closure casts and unfused arithmetic" => apply(on,
        |k| (real(k), real(k + k / 11), real(k) * real(k + k / 11)),
        op!(|triple: Option<(f32, f32, f32)>| {
            let (a, b, product) = triple?;
            let casts = (a as i32, a as u8, a as u32, a as i64);
            Some((a * b - product, a.mul_add(b, -product), a.min(b), a.round(), a < b, casts))
        }));
    "closure functions" => apply(on, |k| 1.0 + (k % 200) as f32 / 8.0, op!(|v: Option<f32>| {
        v.map(|v| v.sqrt() / 3.0 + v.ln() + (-v).exp() + v.sin().abs() + v.powf(0.3))
    })).map(Trial::roughly);
    "closure f64" => apply(on, |k| f64::from(real(k)) * 1.1, op!(|v: Option<f64>| {
        v.map(|v| (v * v - 0.01, v / 3.0, v.abs().sqrt(), v as i32, v as f32))
    }));
    "closure struct, loop and capture" => {
        let factor = on.n as u64 * 1_000_003;
        let input = |k| Mixed { flag: k % 2 == 0, wide: k as u64, narrow: (k % 9) as i16 - 2 };
        apply(on, input, op!(|mixed: Option<Mixed>| {
            let mut mixed = mixed?;
            for _ in 0..mixed.narrow {
                mixed.wide = mixed.wide.wrapping_mul(factor).rotate_left(5);
                mixed.flag = !mixed.flag;
            }
            Some(mixed)
        }))
    };
    "closure lookup" => {
        let (x, y) = (on.operand(&on.x, Sparse)?.lookup(), on.operand(&on.y, Dense)?.lookup());
        gives!(on, a: Csr = on.a; a.map_indexed(&op!(|i, j, v| Some(v + x(i)? * y(j)?)))
            => a.map_indexed(|i, j, v| Some(v + on.x.get(i as usize)? * on.y.get(j as usize)?)))
    };
    "closure that fails" => leaves!(on,
        x: Dense = Vector::from_fn(on.n, |i| Some(i as i32 - on.n as i32 / 2));
        x.map_in_place(&op!(|v| Some(100 / v?))) => x.clone()).map(Trial::dividing_by_zero);
}

fn integer(k: usize) -> i32 {
    let (min, max) = (i32::MIN, i32::MAX);
    [0, 1, -1, 7, -128, 200, 33, 65_535, -100_003, min, max][k % 11]
}

fn real(k: usize) -> f32 {
    let finite = [0.1, -0.0, 0.7, -2.5, 255.9, 3e9, -1e19, 1.000_1];
    [&finite[..], &[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]].concat()[k % 11]
}

fn apply<A: Element, B: Element>(
    on: &Setup,
    input: impl Fn(usize) -> A,
    f: Op<(Option<A>,), Option<B>>,
) -> Result<Trial> {
    gives!(on, x: Dense = Vector::from_fn(on.n, |k| Some(input(k))); x.map(&f) => x.map(&*f))
}
