//! Splitting rows into fields, with `csv_core`.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};
use memchr::{memchr, memchr_iter};

use crate::io::number::leading_digits;
use crate::io::text::{Fault, Line, Lines};

/// As a delimiter, any run of spaces and tabs.
pub const BLANKS: u8 = b' ';

/// The fields of one row after another, without their padding and quotes.
pub struct Fields {
    csv: Reader,
    delimiter: u8,
    bytes: Vec<u8>,
    ranges: Vec<Range<usize>>,
}

impl Fields {
    /// Gives `visit` each row of `text`, or why it cannot be split, until `visit` returns `false`.
    /// A comment is split too, as it may be a row. Each line must end in `\n`.
    #[inline]
    pub fn each_row(
        (mut number, text): Lines,
        delimiter: u8,
        mut visit: impl FnMut(Line, Result<&Self, &'static str>) -> Result<bool, String>,
    ) -> Result<(), Fault> {
        let as_space = |&byte: &u8| if byte == b'\t' { b' ' } else { byte };
        let uniform: Cow<[u8]> = match delimiter {
            BLANKS => text.iter().map(as_space).collect(),
            _ => text.into(),
        };
        let mut csv = ReaderBuilder::new();
        let mut fields = Self {
            csv: (csv.delimiter(delimiter).terminator(Terminator::Any(b'\n'))).build(),
            delimiter,
            bytes: vec![0; text.len()],
            ranges: Vec::new(),
        };
        let mut start = 0;
        while let Some(end) = memchr(b'\n', &text[start..]) {
            number += 1;
            let line = Line::new(number, &text[start..][..end]);
            let reach = line.is_comment().then_some(start + end + 1);
            let split = fields.split(&uniform[start..reach.unwrap_or(text.len())]);
            let length = split.unwrap_or(end + 1);
            if length > end + 1 {
                number += memchr_iter(b'\n', &text[start..][end + 1..length]).count() as u64;
            }
            start += length;
            let is_empty = split.is_ok() && fields.ranges.iter().all(Range::is_empty);
            let is_fence = line.text.starts_with(b"```") && fields.len() == 1;
            let row = split.and(Ok(&fields));
            if !(is_empty
                || is_fence
                || is_footer(line)
                || visit(line, row).map_err(|why| line.fault(why))?)
            {
                break;
            }
        }
        Ok(())
    }

    /// Takes in the row that starts `text`, and returns its length.
    #[inline]
    fn split(&mut self, text: &[u8]) -> Result<usize, &'static str> {
        self.ranges.clear();
        let (mut rest, mut used) = (text, 0);
        loop {
            while let [b' ' | b'\t' | b'\r', after @ ..] = rest
                && (rest[0], self.delimiter) != (b'\t', b'\t')
            {
                rest = after;
            }
            // NetworkX's dictionary is one field, and a remark is none.
            let is_dictionary = self.len() == 2 && is_dictionary(rest);
            let is_remark = self.delimiter == BLANKS && rest.starts_with(b"# ");
            if is_dictionary || is_remark || rest.starts_with(b"\n") {
                let end = memchr(b'\n', rest).unwrap_or_default();
                if is_dictionary || self.delimiter != BLANKS {
                    self.bytes[used..][..end].copy_from_slice(&rest[..end]);
                    self.ranges.push(used..used + end);
                }
                return Ok(text.len() - rest.len() + end + 1);
            }
            let (outcome, read, written) = self.csv.read_field(rest, &mut self.bytes[used..]);
            let ReadFieldResult::Field { record_end } = outcome else {
                self.csv.reset();
                return Err("a quote is not closed");
            };
            let (raw, field) = (&rest[..read - 1], &self.bytes[used..][..written]);
            let quotes = |text| memchr_iter(b'"', text).count();
            if raw.starts_with(b"\"")
                && !(raw.trim_ascii().ends_with(b"\"") && quotes(raw) == 2 + 2 * quotes(field))
            {
                return Err("a quote is not closed, or text follows a closing quote");
            }
            self.ranges.push(used..used + field.trim_ascii_end().len());
            (rest, used) = (&rest[read..], used + written);
            if record_end {
                return Ok(text.len() - rest.len());
            }
        }
    }

    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// A field, which is empty beyond the row's end.
    #[inline]
    pub fn get(&self, column: usize) -> &[u8] {
        let range = self.ranges.get(column).cloned();
        self.bytes[range.unwrap_or_default()].trim_ascii()
    }
}

/// Whether a line only counts a query's rows, as `(12 rows)` does.
fn is_footer(line: Line) -> bool {
    matches!(line.text, [b'(', rest @ ..] if leading_digits(rest).1 == b" rows)")
}

/// Whether a field starts as NetworkX's `{'weight': 4}` does.
pub fn is_dictionary(field: &[u8]) -> bool {
    matches!(field, [b'{', b'\'' | b'"' | b'}', ..])
}

/// The number under `key` in such a dictionary, even if it is spelled `np.float64(4.0)`.
pub fn look_up<'a>(dictionary: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let mut items = dictionary.split(|byte| b"{,}".contains(byte));
    let value = items.find_map(|item| {
        let after = item.trim_ascii().get(1..)?.strip_prefix(key.as_bytes())?;
        after.get(1..)?.strip_prefix(b":")
    })?;
    let mut parts = value.split(|byte| b"()'\"".contains(byte));
    Some(parts.nth(1).unwrap_or(value).trim_ascii())
}
