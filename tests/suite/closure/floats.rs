//! Float operators and methods.

use super::{assert_agree, cast, edges, every_cast, on_device, pairs};
use sparsecl::{Float, Op, op};

fn float_edges<T: Float>() -> Vec<T> {
    let fractions = [0.0, 0.1, 0.49999997, 0.49999999999999994, 0.5, 1.5, 2.5, 127.5, 8388607.5];
    let extremes = [
        1e-45,
        1e-38,
        5e-324,
        1e-300,
        3e38,
        1.8446744073709552e19,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let magnitudes = fractions.into_iter().chain(extremes).map(cast::<T>);
    magnitudes.flat_map(|value| [value, -value]).chain(edges()).collect()
}

fn check_exact_methods<T: Float>() {
    let values = float_edges::<T>();
    assert_agree(
        &pairs(&values, &values),
        &op!(|(a, b)| {
            // Rust leaves open which of two zeros is the lesser.
            let (least, greatest) = (a.min(b) + T::zero(), a.max(b) + T::zero());
            (
                (a + b, a - b, a * b, a / b, a % b, -a, a * b + a, a.mul_add(b, a)),
                (a == b, a != b, a < b, a <= b, a > b, a >= b, (a..b).contains(&T::one())),
                (least, greatest, a.clamp(T::zero(), T::one()), a.saturating_add(b)),
                (
                    a.abs(),
                    a.signum(),
                    a.copysign(b),
                    a.recip(),
                    a.sqrt(),
                    a.div_euclid(b),
                    a.rem_euclid(b),
                ),
                (a.floor(), a.ceil(), a.round(), a.round_ties_even(), a.trunc(), a.fract()),
                (
                    a.is_nan(),
                    a.is_finite(),
                    a.is_infinite(),
                    a.is_zero(),
                    a.is_sign_negative(),
                    a.is_sign_positive(),
                ),
                (a.powi(b.cast()), a.powi(0), a.powi(2), a.powi(7), a.powi(-3)),
                (
                    a + T::zero(),
                    a - T::zero(),
                    a * T::one(),
                    a * T::zero(),
                    T::nan().max(a),
                    T::infinity() - a,
                    T::epsilon() % T::one(),
                ),
            )
        }),
    );
}

/// Within the loosest bound that OpenCL sets for these functions, 16 units in the last place.
fn check_transcendentals<T: Float>() {
    let values =
        [-3.5, -0.75, 0.0, 1e-3, 0.5, 1.0, 2.0, 20.25, f64::INFINITY, f64::NAN].map(cast::<T>);
    let inputs = pairs(&(0..20_u8).collect::<Vec<_>>(), &pairs(&values, &values));
    let function = op!(|(which, (a, b)): (u8, (T, T))| match which {
        0 => a.exp(),
        1 => a.exp2(),
        2 => a.exp_m1(),
        3 => a.ln(),
        4 => a.ln_1p(),
        5 => a.log2(),
        6 => a.log10(),
        7 => a.sin(),
        8 => a.cos(),
        9 => a.tan(),
        10 => a.asin(),
        11 => a.acos(),
        12 => a.atan(),
        13 => a.sinh(),
        14 => a.cosh(),
        15 => a.tanh(),
        16 => a.cbrt(),
        17 => a.powf(b),
        18 => a.atan2(b),
        _ => a.hypot(b),
    });
    for (&input, device) in inputs.iter().zip(on_device(&inputs, &function).unwrap()) {
        let host = function(input);
        let is_close = host.is_finite()
            && (device - host).abs() <= host.abs() * T::epsilon() * cast::<T>(16.0);
        assert!(
            is_close || device == host || device.is_nan() && host.is_nan(),
            "{input:?}: {device} against {host}"
        );
    }
}

macro_rules! float_tests {
    ($($ty:ident),*) => {$(
        #[test]
        fn $ty() {
            check_exact_methods::<$ty>();
            check_transcendentals::<$ty>();
            let casts: Op<($ty,), _> = every_cast!();
            assert_agree(&float_edges(), &op!(|a| (
                casts(a), a.to_bits(), $ty::from_bits(a.to_bits() >> 1), $ty::max(a, 0.1),
                (casts(-1.5), casts(1e30), casts($ty::NAN), casts(0.1)),
            )));
        }
    )*};
}
float_tests!(f32, f64);

#[test]
fn a_product_and_a_sum_are_not_fused() {
    let square_less = op!(|x: f32| x * x - (1.0 + 1.0 / 2048.0));
    assert_eq!(on_device(&[1.0 + 1.0 / 4096.0], &square_less).unwrap(), [0.0]);
}

#[test]
fn a_large_constant_is_rounded_to_even_as_any_value_is() {
    assert_agree(
        &[2.5_f32, -0.5],
        &op!(|x: f32| {
            let sometimes = if x < 0.0 { f32::MAX } else { x };
            (f32::NEG_INFINITY.round_ties_even(), sometimes.round_ties_even())
        }),
    );
}
