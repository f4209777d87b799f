//! What the first two rows tell: whether there is a header, and which column is which.

use super::fields::{Fields, Separator, Spacers};
use super::titles::{self, Titled, is_no_value};
use crate::io::element::Parse;
use crate::io::number::{is_number, leading_digits, real};
use crate::io::text::{Line, quote};
use crate::io::vertices::Name;

/// What the first row is.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstRow {
    Header,
    Edge,
    /// Two words above more words: an edge, provided that one of them occurs again.
    Unclear,
}

impl FirstRow {
    pub fn guess(first: &Fields, second: &Fields) -> Self {
        let has_number = |row: &Fields| row.iter().any(|field| is_number(field));
        let has_weight = first.get(2).is_some_and(|field| real::<f64>(field).is_ok());
        // `node1` above `node7` is a name, not a title.
        let stem = |row: &Fields| {
            let digit = row.first()?.iter().position(u8::is_ascii_digit)?;
            Some(row[0][..digit].to_vec())
        };
        let titled = Titled::of(first);
        if titled == Titled::Surely {
            return Self::Header;
        }
        // `NA` after two names is a gap in the weights, not a title.
        let lacks_weight = first.get(2).is_some_and(|field| is_no_value(field))
            && !second.iter().take(2).any(|field| is_number(field));
        let shares_stem = stem(first).is_some() && stem(first) == stem(second);
        let has_values = has_number(first) || has_weight || lacks_weight;
        if titled == Titled::Likely && !shares_stem && (has_values || Titled::of(second) == titled)
        {
            return Self::Unclear;
        }
        if has_values || shares_stem {
            return Self::Edge;
        }
        let above_numbers = match second.len() {
            2 => second.iter().all(|field| is_number(field)),
            _ => has_number(second),
        };
        if titled != Titled::No || above_numbers {
            Self::Header
        } else {
            Self::Unclear
        }
    }
}

/// Where each row keeps its edge.
pub struct Layout {
    separator: Separator,
    spacers: Spacers,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// The title of a weight whose column was guessed, in quotes.
    pub guessed_weight: Option<String>,
    first_line: u64,
    width: usize,
    has_header: bool,
}

impl Layout {
    /// The layout that the row `first` sets. `second` is empty if there is no other row.
    pub fn new<T: Parse>(
        line: Line,
        (separator, spacers): (Separator, Spacers),
        (first, second): (&Fields, &Fields),
        has_header: bool,
    ) -> Result<Self, String> {
        let width = first.len();
        if width < 2 || (width > 3 && !has_header) {
            return Err(format!(
                "expected `source target` or `source target weight`, found {}; start a title \
                 with `#`, and give any further columns a header",
                quote(line.text)
            ));
        }
        let (ends, mut weight) = match has_header {
            true => (titles::ends(first, second)?, titles::titled_weight(first)),
            false => ([0, 1], (width == 3).then_some(2)),
        };
        let mut guessed_weight = None;
        if has_header && weight.is_none() && T::IS_WEIGHT {
            weight = titles::untitled_weight(first, second, ends)?;
            guessed_weight = weight.map(|column| quote(&first[column]));
        }
        Ok(Self {
            separator,
            spacers,
            ends,
            weight,
            guessed_weight,
            first_line: line.number,
            width,
            has_header,
        })
    }

    #[inline]
    pub fn fields<'a>(&self, line: Line<'a>) -> Result<Fields<'a>, String> {
        self.spacers.remove(self.separator.split(line.indented)?)
    }

    /// The titles of the columns that `edge` passes over.
    pub fn unread(&self, header: &Fields) -> Vec<String> {
        let is_unread =
            |column: &usize| !self.ends.contains(column) && self.weight != Some(*column);
        let title = |column: usize| String::from_utf8_lossy(&header[column]).into_owned();
        (0..self.width).filter(is_unread).map(title).collect()
    }

    /// A row's two vertices and its weight.
    #[inline]
    pub fn edge<T: Parse>(&self, row: &Fields) -> Result<([Name; 2], T), String> {
        // Under a header or without weights, the last fields may be empty if that shifts nothing.
        let may_be_short =
            (self.has_header || !T::IS_WEIGHT) && self.separator != Separator::Blanks;
        if row.len() > self.width || row.len() < if may_be_short { 2 } else { self.width } {
            return Err(self.wrong_width(row.len()));
        }
        let field = |what: &str, column: usize| match row.get(column) {
            Some(field) if !field.is_empty() => Ok(field),
            _ => Err(format!("the {what} is missing")),
        };
        let source = name(field("source", self.ends[0])?)?;
        let target = name(field("target", self.ends[1])?)?;
        let Some(column) = self.weight else {
            return Ok(([source, target], T::from_small(1)));
        };
        let weight = field("weight", column).and_then(|text| {
            T::from_text(text).map_err(|bad| format!("the weight {}", bad.explain::<T>(text)))
        });
        let weight = match weight {
            Ok(weight) => weight,
            Err(reason) if T::IS_WEIGHT => {
                return Err(match &self.guessed_weight {
                    Some(title) => {
                        format!("{reason}; mend the line, or remove {title} if it is no weight")
                    }
                    None => reason,
                });
            }
            // A label or a gap is in the way only if weights are wanted.
            Err(_) => {
                let is_false = row
                    .get(column)
                    .is_some_and(|text| text.eq_ignore_ascii_case(b"false"));
                T::from_small(u8::from(!is_false))
            }
        };
        Ok(([source, target], weight))
    }

    #[cold]
    fn wrong_width(&self, found: usize) -> String {
        let (first, width, separator) = (self.first_line, self.width, self.separator.name());
        format!(
            "expected {width} fields separated by {separator}, as on line {first}, but found \
             {found}; give every row the same columns, and start a title or a note with `#`"
        )
    }
}

#[inline]
fn name(field: &[u8]) -> Result<Name, String> {
    match (field, leading_digits(field)) {
        ([b'1'..=b'9', ..], (number, [])) => Ok(Name::Number(number)),
        _ => unusual_name(field),
    }
}

fn unusual_name(field: &[u8]) -> Result<Name, String> {
    let refuse = |reason| Err(format!("the vertex {} {reason}", quote(field)));
    let is_invisible = |character: char| character.is_control() || character == '\u{feff}';
    match str::from_utf8(field).map(str::trim) {
        Err(_) => refuse("is not UTF-8; save the file in that encoding"),
        Ok("") => refuse("is blank"),
        Ok(text) if text.contains(is_invisible) => refuse("holds a control character"),
        Ok(text) => Ok(Name::verbatim(text)),
    }
}
