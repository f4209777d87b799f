//! Integer operators and methods.

use super::{assert_agree, edges, every_cast, pairs, shown};
use num_traits::Signed;
use sparsecl::{Integer, Op, op};

fn check_shared_methods<T: Integer>() {
    let show = shown::<T>();
    assert_agree(
        &pairs(&edges::<T>(), &edges::<T>()),
        &op!(|(a, b)| {
            let count = b.cast::<u32>();
            let divides = a.checked_div(b).is_some();
            (
                (a + b, a - b, a * b, a & b, a | b, a ^ b, !a),
                (a << count, a >> count, a.wrapping_shl(count), a.wrapping_shr(count)),
                (a == b, a != b, a < b, a <= b, a > b, a >= b, a.is_zero()),
                (
                    (a.min(b), a.max(b), T::one().clamp(a.min(b), a.max(b))),
                    show(divides.then(|| a / b)),
                    show(divides.then(|| a % b)),
                    show(divides.then(|| a.div_euclid(b))),
                    show(divides.then(|| a.rem_euclid(b))),
                ),
                (
                    a.wrapping_add(b),
                    a.wrapping_sub(b),
                    a.wrapping_mul(b),
                    a.wrapping_neg(),
                    a.saturating_add(b),
                    a.saturating_sub(b),
                    a.saturating_mul(b),
                ),
                (
                    show(a.checked_add(b)),
                    show(a.checked_sub(b)),
                    show(a.checked_mul(b)),
                    show(a.checked_div(b)),
                    show(a.checked_rem(b)),
                ),
                (
                    a.count_ones(),
                    a.count_zeros(),
                    a.leading_zeros(),
                    a.trailing_zeros(),
                    a.rotate_left(count),
                    a.rotate_right(count),
                ),
                (a.pow(count), a.wrapping_pow(count), a.pow(0), a.pow(5)),
            )
        }),
    );
}

fn signs<T: Integer + Signed>() -> Op<(T,), (T, T, T)> {
    op!(|a| (-a, a.abs(), a.signum()))
}

macro_rules! integer_tests {
    ($($ty:ident),* => $particular:expr) => {$(
        #[test]
        fn $ty() {
            check_shared_methods::<$ty>();
            let (casts, particular): (Op<($ty,), _>, Op<($ty, $ty), _>) = (every_cast!(), $particular);
            let inputs = pairs(&edges(), &edges());
            assert_agree(&inputs, &op!(|(a, b)| (casts(a), particular(a, b), a.abs_diff(b), a << b, a >> b)));
        }
    )*};
}

integer_tests!(u8, u16, u32, u64 => op!(|a, b| (
    a.div_ceil(b.max(1)), a.is_multiple_of(b), a.is_power_of_two()
)));

integer_tests!(i8, i16, i32, i64 => {
    let signs = signs();
    op!(|a, _| (signs(a), a.wrapping_abs(), a.unsigned_abs(), a.is_positive(), a.is_negative()))
});

#[test]
#[allow(clippy::unnecessary_cast)]
fn literals_keep_their_types() {
    assert_agree(
        &edges::<i8>(),
        &op!(|a| (
            (a == -128, a.max(-(3)), 3_000_000_000 as u64, !0 as u16, b'a', 'é' as u32),
            (i64::MIN, i32::MIN, u64::MAX, 0xf32, -0f32, 1e-45_f32, const { 2 + 3 }),
            (i64::from(a), f32::from(a), u8::from(a > 0), 1_i32.wrapping_add(a.into())),
        )),
    );
}

/// Each operator meets a constant on one side or both, where the compiler simplifies it.
#[test]
fn simplification_changes_no_result() {
    fn check<T: Integer>() {
        let all = op!(|a: T, b: T| (
            (a + b, a - b, a * b, a & b, a | b, a ^ b),
            (
                a << b.cast::<u32>(),
                a >> b.cast::<u32>(),
                a.count_ones(),
                a.cast::<f32>(),
                a.cast::<i16>()
            ),
            (a == b, a < b, a <= b, a.min(b), a.max(b)),
            (a.saturating_add(b), a.saturating_sub(b), a.saturating_mul(b)),
            (a.checked_div(b).unwrap_or(a), a.checked_rem(b).unwrap_or(b)),
        ));
        assert_agree(
            &edges::<T>(),
            &op!(|a| {
                let (zero, one, least, greatest) =
                    (T::zero(), T::one(), T::min_value(), T::max_value());
                (
                    (all(a, zero), all(a, one), all(a, least), all(a, greatest), all(a, a)),
                    (all(zero, a), all(one, a), all(least, a), all(greatest, a)),
                    (
                        all(least, !zero),
                        all(greatest, greatest),
                        all(least, greatest),
                        all(!one, one + one + one),
                    ),
                )
            }),
        );
    }
    check::<i8>();
    check::<u64>();
}
