//! What the first two rows tell: whether there is a header, and which column is which.

use std::borrow::Cow;

use super::fields::{Fields, Separator, Spacers};
use crate::io::element::Parse;
use crate::io::number::{is_number, leading_digits, real};
use crate::io::text::{Line, quote};
use crate::io::vertices::Name;

const SOURCE_TITLES: [&str; 6] = ["source", "src", "from", "start", "origin", "sender"];
const TARGET_TITLES: [&str; 8] = [
    "target",
    "dst",
    "dest",
    "destination",
    "to",
    "end",
    "recipient",
    "receiver",
];
const WEIGHT_TITLES: [&str; 5] = ["weight", "cost", "distance", "length", "value"];
const ROW_NUMBER_TITLES: [&str; 3] = ["", "index", "edge"];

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
        if has_number(first) || has_weight || (stem(first).is_some() && stem(first) == stem(second))
        {
            return Self::Edge;
        }
        let above_numbers = match second.len() {
            2 => second.iter().all(|field| is_number(field)),
            _ => has_number(second),
        };
        if has_titles(first) || above_numbers {
            Self::Header
        } else {
            Self::Unclear
        }
    }
}

/// The column with the earliest of `titles`, whatever its case and its words such as `node`
/// and `id`: `FromNodeId` is `from`, and `id_1` is `1`.
fn titled(header: &Fields, titles: &[&str]) -> Option<usize> {
    let essence = |title: &Cow<[u8]>| {
        let mut title = String::from_utf8_lossy(title).to_lowercase();
        title.retain(char::is_alphanumeric);
        ["node", "vertex", "name", "id"]
            .iter()
            .fold(title, |title, filler| title.replace(filler, ""))
    };
    let essences: Vec<_> = header.iter().map(essence).collect();
    let column_of = |title| essences.iter().position(|essence| essence == title);
    titles.iter().find_map(column_of)
}

/// The columns of the source and the target. Numbered titles count only as a pair.
fn titled_ends(header: &Fields) -> [Option<usize>; 2] {
    let named = [&SOURCE_TITLES[..], &TARGET_TITLES].map(|titles| titled(header, titles));
    let numbered = [["0", "1"], ["1", "2"]].map(|pair| pair.map(|title| titled(header, &[title])));
    let mut pairs = std::iter::once(named).chain(numbered);
    pairs
        .find(|ends| ends.iter().all(Option::is_some))
        .unwrap_or(named)
}

/// Whether a row has known titles for both the source and the target.
pub fn has_titles(row: &Fields) -> bool {
    titled_ends(row).iter().all(Option::is_some)
}

/// Where each row keeps its edge.
pub struct Layout {
    separator: Separator,
    spacers: Spacers,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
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
        let (ends, weight) = if has_header {
            titled_columns::<T>(first, second)?
        } else {
            // A third column of labels is in the way only if weights are wanted.
            let is_weight = width == 3 && (T::IS_WEIGHT || first[2].iter().any(u8::is_ascii_digit));
            ([0, 1], is_weight.then_some(2))
        };
        Ok(Self {
            separator,
            spacers,
            ends,
            weight,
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
        // Under a header, the last fields may be empty, as long as that shifts nothing.
        let may_be_short = self.has_header && self.separator != Separator::Blanks;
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
            return Ok(([source, target], T::small(1)));
        };
        let text = field("weight", column)?;
        let weight =
            T::from_text(text).map_err(|bad| format!("the weight {}", bad.explain::<T>(text)))?;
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

/// The columns of the two vertices and of the weight, by their titles or else by their order.
fn titled_columns<T: Parse>(
    header: &Fields,
    sample: &Fields,
) -> Result<([usize; 2], Option<usize>), String> {
    let weight = titled(header, &WEIGHT_TITLES);
    let [source, target] = titled_ends(header);
    let row_number = titled(header, &ROW_NUMBER_TITLES)
        .filter(|&column| column == 0 && header.len() > 2 + usize::from(weight.is_some()));
    let taken = [weight, source, target, row_number];
    let mut others = (0..header.len()).filter(|&column| !taken.contains(&Some(column)));
    let [Some(source), Some(target)] = [source, target].map(|end| end.or_else(|| others.next()))
    else {
        return Err("the header needs a source and a target, besides the weight".into());
    };
    let ends = [source, target];
    if weight.is_some() || !T::IS_WEIGHT {
        return Ok((ends, weight));
    }
    let after_ends = ends[0].max(ends[1]) + 1..sample.len().min(header.len());
    let mut numeric = after_ends.filter(|&column| is_number(&sample[column]));
    match (numeric.next(), numeric.next()) {
        (Some(one), Some(other)) => Err(format!(
            "either {} or {} could be the weight; call one of them `weight`",
            quote(&header[one]),
            quote(&header[other])
        )),
        (weight, _) => Ok((ends, weight)),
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
