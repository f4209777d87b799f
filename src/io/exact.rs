//! Numbers whose type is known only once the whole file has been read.

use super::element::Parse;
use super::number::{self, BadNumber};
use super::share::Share;
use super::text::Fault;
use super::{AnyTriplets, Triplets};

/// A number in the type that its spelling suggests.
#[derive(Clone, Copy, PartialEq)]
pub enum Exact {
    Signed(i64),
    /// Above `i64::MAX`.
    Unsigned(u64),
    Real(f64),
}

impl Exact {
    fn whole(self) -> Option<i128> {
        match self {
            Self::Signed(value) => Some(value.into()),
            Self::Unsigned(value) => Some(value.into()),
            Self::Real(_) => None,
        }
    }

    fn real(self) -> f64 {
        match self {
            Self::Signed(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    /// The entries in the first of `i64`, `u64` and `f64` that changes none of them.
    pub fn settle(triplets: Triplets<Self>, share: Share) -> Result<AnyTriplets, Fault> {
        let wholes = || triplets.entries.iter().map(|entry| entry.2.whole());
        let all_fit =
            |fits: fn(i128) -> bool| share.every(wholes().all(|whole| whole.is_some_and(fits)));
        let whole = |value: Self| value.whole().unwrap_or_default();
        if all_fit(|value| value <= i64::MAX.into()) {
            return Ok(AnyTriplets::Integer(triplets.map(|v| whole(v) as i64)));
        }
        if all_fit(|value| value >= 0) {
            return Ok(AnyTriplets::Unsigned(triplets.map(|v| whole(v) as u64)));
        }
        let rounded = wholes().flatten().find(|&v| v as f64 as i128 != v);
        match rounded {
            None => Ok(AnyTriplets::Real(triplets.map(Self::real))),
            Some(value) => Err(Fault::Values(format!(
                "no 64-bit integer type holds all the values, and f64 would round {value}"
            ))),
        }
    }
}

impl Parse for Exact {
    fn name_in_messages() -> &'static str {
        "64 bits"
    }

    fn from_small(value: u8) -> Self {
        Self::Signed(value.into())
    }

    #[inline]
    fn from_whole(value: i128) -> Result<Self, BadNumber> {
        let signed = i64::from_whole(value).map(Self::Signed);
        signed.or_else(|_| u64::from_whole(value).map(Self::Unsigned))
    }

    fn from_real(value: f64) -> Result<Self, BadNumber> {
        Ok(Self::Real(value))
    }

    #[inline]
    fn from_text(text: &[u8]) -> Result<Self, BadNumber> {
        match text.iter().all(|byte| b"0123456789+-".contains(byte)) {
            true => Self::from_whole(number::whole(text)?),
            false => number::real(text).map(Self::Real),
        }
    }

    fn bits(self) -> u128 {
        let is_rounded = |whole: &i128| *whole as f64 as i128 != *whole;
        (self.whole().filter(is_rounded))
            .map_or(self.real().bits(), |whole| whole as u128 ^ 1 << 100)
    }

    fn negated(self) -> Option<Self> {
        match self.whole() {
            Some(value) => Self::from_whole(-value).ok(),
            None => Some(Self::Real(-self.real())),
        }
    }
}
