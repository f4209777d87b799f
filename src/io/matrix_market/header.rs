//! The banner and the size line.

use crate::io::number;
use crate::io::text::{Fault, Line, Text, quote, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Pattern,
    Integer,
    Real,
    Complex,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

/// What the line `%%MatrixMarket matrix coordinate real general` says.
#[derive(Clone, Copy)]
pub struct Banner {
    pub line: u64,
    pub is_vector: bool,
    pub is_array: bool,
    pub field: Field,
    pub symmetry: Symmetry,
}

impl Banner {
    /// Consumes the comments that open a file, up to its banner if it has one.
    pub fn find(text: &mut Text) -> Result<Option<Self>, Fault> {
        while let Some(line) = text.peek()?.filter(|line| line.is_comment()) {
            let banner = comment_after(line, "matrixmarket")
                .map(|rest| Self::parse(line.number, &rest).map_err(|reason| line.fault(reason)))
                .transpose()?;
            if banner.is_some() {
                text.skip();
                return Ok(banner);
            }
            text.advance();
        }
        Ok(None)
    }

    pub fn numbers_in_value(self) -> usize {
        if self.field == Field::Complex { 2 } else { 1 }
    }

    /// The fault of a file that should have had a banner.
    pub fn missing() -> Fault {
        let reason = "a Matrix Market file starts with a banner, \
                      such as `%%MatrixMarket matrix coordinate real general`";
        Fault::Line(1, reason.into())
    }

    fn parse(line: u64, text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let objects = [("matrix", false), ("vector", true)];
        let formats = [("coordinate", false), ("array", true)];
        let fields = [
            ("real", Field::Real),
            ("double", Field::Real),
            ("integer", Field::Integer),
            ("unsigned-integer", Field::Integer),
            ("complex", Field::Complex),
            ("pattern", Field::Pattern),
        ];
        let symmetries = [
            ("general", Symmetry::General),
            ("symmetric", Symmetry::Symmetric),
            ("skew-symmetric", Symmetry::Skew),
            ("hermitian", Symmetry::Hermitian),
        ];
        let banner = Self {
            line,
            is_vector: choose("object", words.next(), &objects)?,
            is_array: choose("format", words.next(), &formats)?,
            field: choose("field", words.next(), &fields)?,
            symmetry: choose("symmetry", words.next(), &symmetries)?,
        };
        if let Some(extra) = words.next() {
            let extra = quote(extra.as_bytes());
            return Err(format!("the banner has the extra word {extra}"));
        }
        if banner.field == Field::Pattern && (banner.is_array || banner.symmetry == Symmetry::Skew)
        {
            return Err("a `pattern` has no values, so it cannot be an array or skew".into());
        }
        Ok(banner)
    }
}

/// What follows `keyword` in a comment such as `%%Keyword rest`, in lower case.
fn comment_after(line: Line, keyword: &str) -> Option<String> {
    let text = String::from_utf8_lossy(line.text).to_lowercase();
    let rest = text.strip_prefix('%')?.trim_start_matches(['%', ' ']);
    Some(rest.strip_prefix(keyword)?.to_owned())
}

fn choose<T: Copy>(what: &str, word: Option<&str>, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| Some(*name) == word);
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        let found = word.map_or("missing".into(), |word| quote(word.as_bytes()));
        format!("the banner's {what} is {found}; expected one of {}", names.join(", "))
    })
}

/// Everything before the first entry.
pub struct Header {
    pub banner: Banner,
    pub size_line: u64,
    pub shape: (usize, usize),
    /// How many entries the file claims to list. Nothing is allocated on its word.
    pub listed: usize,
}

impl Header {
    /// Consumes the lines from the banner to the size line.
    pub fn read(text: &mut Text, mut banner: Banner) -> Result<Self, Fault> {
        while let Some(line) = text.peek()? {
            if !line.is_comment() {
                let header = Self::parse(banner, line).map_err(|reason| line.fault(reason));
                text.advance();
                return header;
            }
            // LAGraph's own statement of the type overrides the banner's.
            let stated: Vec<_> = words(line.text).collect();
            let is_float = matches!(stated[..], [b"%%GraphBLAS", b"type", b"float" | b"double"]);
            if is_float && banner.field == Field::Integer {
                banner.field = Field::Real;
            }
            text.advance();
        }
        Err(text.fault_at_end("the file ends before its size line"))
    }

    pub fn ensure_within(&self, most_entries: u64) -> Result<(), Fault> {
        if self.listed as u64 <= most_entries {
            return Ok(());
        }
        let reason = format!("the size `{}` is above the limit of {most_entries}", self.listed);
        Err(Fault::Line(self.size_line, reason))
    }

    fn parse(banner: Banner, line: Line) -> Result<Self, String> {
        // How many entries are too many depends on the readers.
        let dimensions = if banner.is_vector { 1 } else { 2 };
        let most = |at| if at < dimensions { u32::MAX.into() } else { u64::MAX };
        let sizes = words(line.text).enumerate().map(|(at, word)| size(word, most(at)));
        let sizes: Vec<_> = sizes.collect::<Result<_, _>>()?;
        let (rows, columns, claimed) = match (banner.is_vector, banner.is_array, &sizes[..]) {
            (false, false, &[rows, columns, entries]) => (rows, columns, Some(entries)),
            (false, true, &[rows, columns]) => (rows, columns, None),
            (true, false, &[length, entries]) => (length, 1, Some(entries)),
            (true, true, &[length]) => (length, 1, None),
            (is_vector, is_array, _) => {
                let shape = if is_vector { "length" } else { "rows columns" };
                let count = if is_array { "" } else { " entries" };
                let found = quote(line.text);
                return Err(format!("expected the size line `{shape}{count}`, found {found}"));
            }
        };
        if banner.symmetry != Symmetry::General && rows != columns {
            return Err(format!(
                "a matrix with a symmetry must be square, but this one is {rows}×{columns}"
            ));
        }
        if claimed.is_none() && rows * columns > u32::MAX.into() {
            return Err(above_limit(format!("an array of {rows}×{columns} values")));
        }
        let listed = claimed.unwrap_or_else(|| match banner.symmetry {
            Symmetry::General => rows * columns,
            Symmetry::Skew => (rows * rows - rows) / 2,
            Symmetry::Symmetric | Symmetry::Hermitian => (rows * rows + rows) / 2,
        });
        Ok(Self {
            banner,
            size_line: line.number,
            shape: (rows as usize, columns as usize),
            listed: listed as usize,
        })
    }
}

/// A number on the size line, which is at most `u32::MAX`.
fn size(word: &[u8], most: u64) -> Result<u64, String> {
    match number::whole(word) {
        Ok(size @ 0..) if size <= most.into() => Ok(size as u64),
        Ok(0..) | Err(number::BadNumber::OutOfRange) => {
            Err(above_limit(format!("the size {}", quote(word))))
        }
        _ => Err(format!("{} on the size line is not a size", quote(word))),
    }
}

fn above_limit(what: String) -> String {
    format!("{what} is above the limit of {}", u32::MAX)
}
