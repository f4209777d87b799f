//! One line of entries.

use memchr::memchr;

use super::header::{Field, Header, Symmetry};
use crate::io::element::Parse;
use crate::io::number::{self, BadNumber};
use crate::io::text::{quote, words};

/// An entry's row, column and value.
type Entry<T> = (usize, usize, T);

/// The entry that starts `text`, and what follows its line, if it is spelled as programs spell it.
/// This spares the search for the line's end, and reads digits eight bytes at a time.
#[inline]
pub fn plain<'a, T: Parse>(header: &Header, text: &'a [u8]) -> Option<(Entry<T>, &'a [u8])> {
    let banner = &header.banner;
    if banner.is_array || banner.is_vector || banner.symmetry == Symmetry::Skew {
        return None;
    }
    let index = |text, length: usize| {
        let (index, rest) = number::leading_digits(text);
        (1..=length as u64).contains(&index).then(|| (index as usize - 1, rest))
    };
    let (row, rest) = index(text, header.shape.0)?;
    let (column, rest) = index(rest.strip_prefix(b" ")?, header.shape.1)?;
    let (value, rest) = match (banner.field, rest) {
        (Field::Pattern, _) => (T::from_small(1), rest),
        (Field::Integer, [b' ', digits @ ..]) if digits.first()?.is_ascii_digit() => {
            let (value, rest) = number::leading_digits(digits);
            (T::from_whole(value.into()).ok()?, rest)
        }
        (Field::Real, [b' ', rest @ ..]) => {
            let (value, rest) = rest.split_at(memchr(b'\n', rest)?);
            (T::from_text(value.trim_ascii()).ok()?, rest)
        }
        _ => return None,
    };
    match rest {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(((row, column, value), rest)),
        _ => None,
    }
}

/// Adds a line's entries. An array's line may hold several, which get the position (0, 0).
#[inline]
pub fn parse<T: Parse>(
    header: &Header,
    line: &[u8],
    entries: &mut Vec<Entry<T>>,
) -> Result<(), String> {
    let mut rest = line;
    while !rest.is_empty() {
        let mut after = &[][..];
        if header.banner.is_array {
            after = (0..header.banner.numbers_in_value()).fold(rest, |rest, _| split_word(rest).1);
        }
        let text = rest[..rest.len() - after.len()].trim_ascii_end();
        let entry = parse_fields(header, text);
        entries.push(entry.map_err(|reason| wrong_field_count(header, text).unwrap_or(reason))?);
        rest = after;
    }
    Ok(())
}

#[inline]
fn parse_fields<T: Parse>(header: &Header, line: &[u8]) -> Result<Entry<T>, String> {
    let banner = &header.banner;
    let (mut row, mut column, mut rest) = (0, 0, line);
    if !banner.is_array {
        (row, rest) = index("row", header.shape.0, rest)?;
        if !banner.is_vector {
            (column, rest) = index("column", header.shape.1, rest)?;
        }
    }

    // The last field is all that is left of the line, so an extra field spoils it.
    let value = match banner.field {
        Field::Pattern if rest.is_empty() => T::from_small(1),
        Field::Pattern => return Err("a pattern has no values".into()),
        Field::Real => number::value(rest)?,
        Field::Complex => {
            let (real, imaginary) = split_word(rest);
            T::with_imaginary(number::value(real)?, number::value(imaginary)?)
        }
        Field::Integer => match number::whole(rest).and_then(T::from_whole) {
            Ok(value) => value,
            Err(bad @ BadNumber::NotWhole) => {
                return Err(bad.explain::<T>(rest) + ", but the banner says `integer`");
            }
            Err(bad) => return Err(bad.explain::<T>(rest)),
        },
    };

    if banner.symmetry == Symmetry::Skew {
        if !banner.is_array && row == column && value != T::from_small(0) {
            return Err("a skew-symmetric matrix has only zeros on its diagonal".into());
        }
        if value.negated().is_none() {
            let bad = BadNumber::OutOfRange.explain::<T>(rest);
            return Err(format!("the matrix is skew-symmetric, and minus {bad}"));
        }
    }
    Ok((row, column, value))
}

/// The index at the start of `text`, counted from 0, and the fields after it.
#[inline]
fn index<'a>(axis: &str, length: usize, text: &'a [u8]) -> Result<(usize, &'a [u8]), String> {
    match number::leading_digits(text) {
        (index, rest @ ([] | [b' ' | b'\t', ..])) if (1..=length as u64).contains(&index) => {
            Ok((index as usize - 1, rest.trim_ascii_start()))
        }
        _ => unusual_index(axis, length, text),
    }
}

#[cold]
fn unusual_index<'a>(
    axis: &str,
    length: usize,
    text: &'a [u8],
) -> Result<(usize, &'a [u8]), String> {
    let (word, rest) = split_word(text);
    Ok((number::index(axis, length, word)?, rest))
}

fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let end = text.iter().position(u8::is_ascii_whitespace);
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}

#[cold]
fn wrong_field_count(header: &Header, line: &[u8]) -> Option<String> {
    let position: &[_] = match (header.banner.is_array, header.banner.is_vector) {
        (true, _) => &[],
        (false, true) => &["row"],
        (false, false) => &["row", "column"],
    };
    let value: &[_] = match header.banner.field {
        Field::Pattern => &[],
        Field::Integer | Field::Real => &["value"],
        Field::Complex => &["real", "imaginary"],
    };
    let expected = [position, value].concat();
    (words(line).count() != expected.len())
        .then(|| format!("expected `{}`, found {}", expected.join(" "), quote(line)))
}
