//! Numbers as integer ranks, highest for the one that is wanted. NaN and -0 are dealt with once
//! for each number, and choosing between two is then a single comparison.

use num_traits::Zero;

use crate::element::{Scalar, Type};
use crate::{Number, Op, op};

/// Which end of the order is wanted. It is captured, so both ends share their programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Least,
    Greatest,
}

/// The ranks of the numbers of type `T`.
pub(crate) struct Ranking<T: Number> {
    /// Differs for any two bit patterns, with -0 less than 0. So no order of terms can change
    /// which one wins.
    pub rank: Op<(T,), T::Rank>,
    /// The inverse of `rank`.
    pub value: Op<(T::Rank,), T>,
    /// Equal for both zeros, and lowest for every NaN.
    pub rank_with_ties: Op<(T,), T::Rank>,
}

/// Read as sign and magnitude, a float's bits are in its order, with NaNs beyond both infinities.
/// A wrapping shift by the number of NaNs at one end moves them to the other.
macro_rules! float_ranking {
    ($float:ident, $integer:ident, $end:expr, $skips_nan:expr) => {{
        let sign = if $end == End::Least { $integer::MIN } else { 0 };
        let nans = $integer::MAX - $float::INFINITY.to_bits() as $integer;
        let shift = if $skips_nan { nans } else { -nans };
        let bits = op!(|value: T| value.cast::<$float>().to_bits() as $integer ^ sign);
        let unfold = op!(|bits: $integer| bits ^ (bits >> ($integer::BITS - 1) & $integer::MAX));
        Ranking {
            rank: op!(|value| unfold(bits(value)).wrapping_add(shift).cast()),
            value: op!(|rank: T::Rank| {
                let bits = unfold(rank.cast::<$integer>().wrapping_sub(shift)) ^ sign;
                $float::from_bits(bits as _).cast()
            }),
            rank_with_ties: op!(|value: T| {
                let magnitude = bits(value) & $integer::MAX;
                let rank = if bits(value) < 0 { -magnitude } else { magnitude };
                let is_nan = value.cast::<$float>().is_nan();
                (if is_nan { $integer::MIN } else { rank }).cast()
            }),
        }
    }};
}

impl<T: Number> Ranking<T> {
    /// NaN ranks lowest if `skips_nan`, and otherwise highest.
    pub fn new(end: End, skips_nan: bool) -> Self {
        match T::TYPE {
            Type::Scalar(Scalar::F32) => float_ranking!(f32, i32, end, skips_nan),
            Type::Scalar(Scalar::F64) => float_ranking!(f64, i64, end, skips_nan),
            _ => Self::of_integers(end),
        }
    }

    /// Inverting the bits reverses the order, and never overflows.
    fn of_integers(end: End) -> Self {
        let flip = match end {
            End::Least => !T::Rank::zero(),
            End::Greatest => T::Rank::zero(),
        };
        let rank = op!(|value: T| value.cast::<T::Rank>() ^ flip);
        let value = op!(|rank: T::Rank| (rank ^ flip).cast());
        Self { value, rank_with_ties: rank.clone(), rank }
    }
}
