//! Splitting a row into fields.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::io::number::is_number;
use crate::io::text::words;

pub type Fields<'a> = SmallVec<[Cow<'a, [u8]>; 4]>;

/// What stands between two fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    Tab,
    Semicolon,
    Comma,
}

impl Separator {
    /// The separator that a file's first row uses.
    pub fn of(row: &[u8]) -> Self {
        if words(row).take(2).filter(|word| is_number(word)).count() == 2 {
            return Self::Blanks;
        }
        let splits = |separator: &Self| match separator.split(row).as_deref() {
            // In `1,<tab>2` the tab is only padding.
            Ok([first, _, ..]) => !first.ends_with(b",") && !first.ends_with(b";"),
            _ => false,
        };
        let separators = [Self::Tab, Self::Semicolon, Self::Comma];
        separators.into_iter().find(splits).unwrap_or(Self::Blanks)
    }

    /// The separator that a line such as Excel's `sep=;` declares.
    pub fn declared(line: &[u8]) -> Option<Self> {
        match line {
            b"sep=," => Some(Self::Comma),
            b"sep=;" => Some(Self::Semicolon),
            b"sep=" => Some(Self::Tab),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Blanks => "spaces",
            Self::Tab => "tabs",
            Self::Semicolon => "semicolons",
            Self::Comma => "commas",
        }
    }

    #[inline]
    fn is(self, byte: u8) -> bool {
        match self {
            Self::Blanks => matches!(byte, b' ' | b'\t'),
            Self::Tab => byte == b'\t',
            Self::Semicolon => byte == b';',
            Self::Comma => byte == b',',
        }
    }

    /// The fields of a row without their padding and quotes, and without empty ones at its end.
    #[inline]
    pub fn split(self, mut row: &[u8]) -> Result<Fields<'_>, &'static str> {
        let mut fields = Fields::new();
        let field_end = |text: &[u8]| text.iter().take_while(|&&byte| !self.is(byte)).count();
        while !row.is_empty() {
            let is_padding = |&&byte: &&u8| byte == b' ' || (byte == b'\t' && self != Self::Tab);
            row = &row[row.iter().take_while(is_padding).count()..];
            let quoted = match row {
                [b'#', b' ', ..] if self == Self::Blanks => break,
                [b'"', inside @ ..] => Some(unquote(inside, &mut row)?),
                _ => None,
            };
            let (bare, rest) = row.split_at(field_end(row));
            fields.push(match (quoted, bare.trim_ascii()) {
                (None, bare) => Cow::Borrowed(bare),
                (Some(quoted), []) => Cow::Owned(quoted),
                (Some(_), _) => return Err("text follows a closing quote"),
            });
            row = rest.get(1..).unwrap_or_default();
        }
        while fields.last().is_some_and(|field| field.is_empty()) {
            fields.pop();
        }
        Ok(fields)
    }
}

/// The columns that are empty in both of the first two rows, as spreadsheets have them for looks.
#[derive(Default)]
pub struct Spacers(Vec<usize>);

impl Spacers {
    pub fn of(first: &Fields, second: &Fields) -> Self {
        let columns = first.iter().zip(second).enumerate();
        let empty = columns.filter(|(_, (a, b))| a.is_empty() && b.is_empty());
        Self(empty.map(|(column, _)| column).collect())
    }

    /// The row without them.
    #[inline]
    pub fn remove<'a>(&self, mut row: Fields<'a>) -> Result<Fields<'a>, String> {
        if self.0.is_empty() {
            return Ok(row);
        }
        let mut spacers = self.0.iter().take_while(|&&column| column < row.len());
        if let Some(column) = spacers.find(|&&column| !row[column].is_empty()) {
            let column = column + 1;
            return Err(format!(
                "column {column} has a value here, but is empty in the first two rows"
            ));
        }
        let (mut columns, mut spacers) = (0.., self.0.iter().copied().peekable());
        row.retain(|_| {
            let column = columns.next();
            spacers.next_if(|&spacer| Some(spacer) == column).is_none()
        });
        Ok(row)
    }
}

/// The text up to the closing quote, in which `""` is one quote. Sets `rest` to what follows.
fn unquote<'a>(mut inside: &'a [u8], rest: &mut &'a [u8]) -> Result<Vec<u8>, &'static str> {
    let mut text = Vec::new();
    loop {
        let byte;
        (byte, inside) = match inside {
            [] => return Err("a quote is not closed on its line"),
            [b'"', b'"', after @ ..] => (b'"', after),
            [b'"', after @ ..] => {
                *rest = after;
                return Ok(text.trim_ascii().to_vec());
            }
            [byte, after @ ..] => (*byte, after),
        };
        text.push(byte);
    }
}
