//! From a row's fields to an edge.

use super::Hints;
use super::columns::Columns;
use super::fields::{BLANKS, Fields, is_dictionary, look_up};
use super::head::Head;
use super::sample::Row;
use super::titles::has_word;
use crate::io::decimal::Decimals;
use crate::io::element::Parse;
use crate::io::numbering::Edge;
use crate::io::text::{Line, quote};
use crate::io::vertices::Name;

/// What a failed formula leaves in a cell. At the start of a row it looks like a comment.
const SPREADSHEET_ERRORS: &str = "#N/A #DIV/0! #REF! #VALUE! #NAME? #NUM! #NULL!";

/// Where each row keeps its edge.
pub struct Layout<'a> {
    pub columns: Columns,
    /// Gephi's `Type`, which calls each edge `Directed` or `Undirected`.
    pub direction: Option<usize>,
    /// Without a header, the columns that are not read must stay empty.
    spacers: Columns,
    /// The fewest and the most fields. Only where blanks delimit does a short row shift them.
    widths: [usize; 2],
    first: &'a Row,
    decimals: Decimals,
    /// The weight's name in NetworkX's dictionaries.
    key: &'a str,
    is_transcoded: bool,
}

impl<'a> Layout<'a> {
    pub fn new(
        head: &Head,
        first: &'a Row,
        columns: Columns,
        hints: &'a Hints,
        is_plain: bool,
    ) -> Self {
        let weights = columns[2..].iter().flat_map(|&at| head.values(at));
        let width = columns
            .iter()
            .map(|at| at + 1)
            .fold(first.width(), usize::max);
        let is_direction = |cell| has_word(cell, "directed undirected mutual");
        let is_type =
            |&at: &usize| has_word(first.cell(at), "type") && head.values(at).any(is_direction);
        Self {
            direction: (0..width).find(is_type),
            spacers: (0..width)
                .filter(|at| is_plain && !columns.contains(at))
                .collect(),
            widths: [if head.delimiter == BLANKS { width } else { 2 }, width],
            first,
            decimals: Decimals::new(hints.decimal, head.delimiter, weights),
            key: hints.titles().last().unwrap_or("weight"),
            is_transcoded: hints.encoding.is_some(),
            columns,
        }
    }

    /// Whether a comment would be an edge, if `#` or `%` could start a name.
    pub fn is_doubtful<T: Parse>(
        &self,
        comment: Line,
        row: Result<&Fields, &str>,
    ) -> Result<bool, String> {
        let is_start = |error: &&str| comment.text.starts_with(error.as_bytes());
        if let Some(error) = SPREADSHEET_ERRORS.split(' ').find(is_start) {
            return Err(format!("`{error}` is a spreadsheet's error, not a vertex"));
        }
        let is_name = !matches!(comment.text, [_] | [_, b' ' | b'\t' | b'#' | b'%', ..]);
        Ok(is_name && row.is_ok_and(|row| self.edge::<T>(comment, row).is_ok()))
    }

    /// A row's edge. A row of units or of totals has none.
    #[inline]
    pub fn edge<T: Parse>(&self, line: Line, row: &Fields) -> Result<Option<Edge<T>>, String> {
        let mut unread = (self.widths[1]..row.len()).chain(self.spacers.iter().copied());
        if row.len() < self.widths[0] || unread.any(|at| !row.get(at).is_empty()) {
            let (row, first) = (quote(line.text), self.first.line);
            return Err(format!(
                "{row} lacks the columns of line {first}; put quotes around names, and a title above each column, or `--skip` lines that are no edges"
            ));
        }
        let (source, target) = (row.get(self.columns[0]), row.get(self.columns[1]));
        let weight = match self.columns.get(2).map(|&at| row.get(at)) {
            Some(text) if is_dictionary(text) => look_up(text, self.key),
            text => text,
        };
        let is_units = || !line.text.iter().any(u8::is_ascii_digit);
        let is_total = |name: &[u8]| {
            matches!(
                &*name.to_ascii_lowercase(),
                b"total" | b"totals" | b"grand total"
            )
        };
        if match (source, target) {
            ([], []) => is_units(),
            ([], name) | (name, []) => is_total(name),
            _ => false,
        } {
            return Ok(None);
        }
        let ends = [self.name("source", source)?, self.name("target", target)?];
        let weight = weight.map(|text| match self.decimals.parse(text) {
            // A label or a gap is in the way only if weights are wanted.
            Err(_) if !T::IS_WEIGHT => {
                Ok(T::from_small((!text.eq_ignore_ascii_case(b"false")).into()))
            }
            weight => weight.map_err(|why| {
                format!("the weight {why}; mend the line, or choose other `--columns`")
            }),
        });
        let is_mutual = |at| has_word(&String::from_utf8_lossy(row.get(at)), "undirected mutual");
        let is_undirected = self.direction.is_some_and(is_mutual);
        Ok(Some(Edge {
            line: line.number,
            ends,
            weight: weight.transpose()?,
            is_undirected,
        }))
    }

    #[inline]
    fn name(&self, end: &str, field: &[u8]) -> Result<Name, String> {
        // Under a quoted `"source"`, a `'` keeps a name from being a spreadsheet's formula.
        let is_escaped = |text: &&[u8]| {
            let start = text.iter().find(|&&byte| byte != b'\'');
            start.is_some_and(|byte| b"=+-@".contains(byte))
                && self.first.text.starts_with("\"source\"")
        };
        let field = field.strip_prefix(b"'").filter(is_escaped).unwrap_or(field);
        Name::read(field, self.is_transcoded).map_err(|why| format!("the {end} {why}"))
    }
}
