//! Numbers as files spell them: `.25`, `+1.5`, `1.5D+02`, `1.5-100`, `inf`.

use fast_float2::FastFloat;
use num_traits::Float;

use super::element::Parse;
use super::text::quote;

/// Why a piece of text is not the number that was wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadNumber {
    Malformed,
    NotWhole,
    OutOfRange,
}

impl BadNumber {
    /// The message for `text`, which was to become a `T`.
    #[cold]
    pub fn explain<T: Parse>(self, text: &[u8]) -> String {
        let shown = quote(text);
        match self {
            Self::Malformed if text.contains(&b',') => format!(
                "{shown} is not a number; write decimals with a point, and no thousands separator"
            ),
            Self::Malformed => format!("{shown} is not a number"),
            Self::NotWhole => format!("{shown} is not a whole number"),
            Self::OutOfRange => format!("{shown} does not fit in {}", T::name_in_messages()),
        }
    }
}

/// The value of the digits at the start of `text`, up to 19 of them, and what follows.
#[inline]
pub fn leading_digits(text: &[u8]) -> (u64, &[u8]) {
    let (mut value, mut length) = first_eight_digits(text);
    while length < text.len().min(19) && text[length].is_ascii_digit() {
        value = value * 10 + u64::from(text[length] - b'0');
        length += 1;
    }
    (value, &text[length..])
}

/// The value and the number of the leading digits among eight bytes, all in one register.
#[inline]
fn first_eight_digits(text: &[u8]) -> (u64, usize) {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let bytes = match (text.first_chunk(), text.first_chunk(), text.last_chunk()) {
        (Some(&eight), ..) => u64::from_le_bytes(eight),
        (_, Some(&first), Some(&last)) => {
            let [first, last] = [first, last].map(|four| u64::from(u32::from_le_bytes(four)));
            first | last << (8 * (text.len() - 4))
        }
        _ => return (0, 0),
    };
    let digits = bytes ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (digits | digits.wrapping_add(EACH_BYTE * (127 - 9))) & (EACH_BYTE * 128);
    let length = above_nine.trailing_zeros() / 8;
    let ones = digits.unbounded_shl(64 - 8 * length);
    let twos = ones.wrapping_mul(10).wrapping_add(ones >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = twos.wrapping_mul(100).wrapping_add(twos >> 16) & 0x0000_FFFF_0000_FFFF;
    let eight = fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xFFFF_FFFF;
    (eight, length as usize)
}

/// The exact value of a whole number, however it is spelled: `12`, `12.0` or `1.2e1`.
#[inline]
pub fn whole(text: &[u8]) -> Result<i128, BadNumber> {
    let (sign, magnitude) = match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    match leading_digits(magnitude) {
        (value, []) if !magnitude.is_empty() => Ok(sign * i128::from(value)),
        _ => Ok(sign * unusual_whole(text, magnitude)?),
    }
}

#[cold]
fn unusual_whole(text: &[u8], magnitude: &[u8]) -> Result<i128, BadNumber> {
    match real::<f64>(text)?.is_finite() {
        true => whole_decimal(&without_fortran_exponent(magnitude)),
        false => Err(BadNumber::NotWhole),
    }
}

/// Evaluates a well-formed decimal without a sign, in integers so that nothing is rounded.
fn whole_decimal(text: &[u8]) -> Result<i128, BadNumber> {
    let mut parts = text.split(u8::is_ascii_alphabetic);
    let mantissa = parts.next().unwrap_or_default();
    let exponent: i16 = parts
        .next()
        .map_or(Some(0), |digits| str::from_utf8(digits).ok()?.parse().ok())
        .ok_or(BadNumber::OutOfRange)?;
    let before_point = mantissa.iter().take_while(|&&byte| byte != b'.').count();
    let whole_digits = before_point.saturating_add_signed(exponent.into());
    // Forty more zeros overflow anything but zero.
    let whole_digits = whole_digits.min(mantissa.len() + 40);

    let mut digits = mantissa.iter().filter(|&&byte| byte != b'.');
    let value = (0..whole_digits).try_fold(0_i128, |value, _| {
        let digit = digits.next().map_or(0, |byte| byte - b'0');
        value.checked_mul(10)?.checked_add(digit.into())
    });
    match digits.all(|&byte| byte == b'0') {
        false if value.is_some() => Err(BadNumber::NotWhole),
        _ => value.ok_or(BadNumber::OutOfRange),
    }
}

/// The nearest float. A finite number that would round to infinity is out of range.
#[inline]
pub fn real<F: Float + FastFloat>(text: &[u8]) -> Result<F, BadNumber> {
    let value: F = fast_float2::parse(text)
        .or_else(|_| fast_float2::parse(without_fortran_exponent(text)))
        .map_err(|_| BadNumber::Malformed)?;
    if value.is_infinite() && text.iter().any(u8::is_ascii_digit) {
        return Err(BadNumber::OutOfRange);
    }
    Ok(value)
}

/// An entry's value, or what is wrong with its text.
#[inline]
pub fn value<T: Parse>(text: &[u8]) -> Result<T, String> {
    T::from_text(text).map_err(|bad| bad.explain::<T>(text))
}

/// The index, from 0, of the `what` that `word` counts from 1 up to `count`.
pub fn index(what: &str, count: usize, word: &[u8]) -> Result<usize, String> {
    match whole(word) {
        Ok(index) if (1..=count as i128).contains(&index) => Ok(index as usize - 1),
        Ok(_) | Err(BadNumber::OutOfRange) => {
            Err(format!("{what} {} is out of range; they run from 1 to {count}", quote(word)))
        }
        Err(_) => Err(format!("{what} {} is not a whole number", quote(word))),
    }
}

/// Fortran writes `D` for `e`, and no letter before an exponent of three digits.
#[cold]
fn without_fortran_exponent(text: &[u8]) -> Vec<u8> {
    let replace = |&byte| {
        if matches!(byte, b'd' | b'D') { b'e' } else { byte }
    };
    let mut plain: Vec<_> = text.iter().map(replace).collect();
    if let [.., b'0'..=b'9' | b'.', b'+' | b'-', _, _, _] = text
        && text.contains(&b'.')
    {
        plain.insert(text.len() - 4, b'e');
    }
    plain
}
