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

const TOTALS: [&[u8]; 3] = [b"total", b"totals", b"grand total"];
const EVEN: &str = "quote the names, title each column, or `--skip` lines that are no edges";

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
    /// Under a quoted `"source"`, a `'` keeps a name from being a spreadsheet's formula.
    has_escapes: bool,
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
        let width = columns.iter().fold(first.width(), |it, at| it.max(at + 1));
        let is_spacer = |at: &usize| is_plain && !columns.contains(at);
        let is_direction = |cell| has_word(cell, "directed undirected mutual");
        let is_type =
            |&at: &usize| has_word(first.cell(at), "type") && head.values(at).any(is_direction);
        Self {
            direction: (0..width).find(is_type),
            spacers: (0..width).filter(is_spacer).collect(),
            widths: [if head.delimiter == BLANKS { width } else { 2 }, width],
            first,
            decimals: Decimals::new(hints.decimal, head.delimiter, weights),
            key: hints.titles().last().unwrap_or("weight"),
            is_transcoded: hints.encoding.is_some(),
            has_escapes: first.text.starts_with("\"source\""),
            columns,
        }
    }

    /// Whether a comment would be an edge, if `#` or `%` could start a name.
    pub fn is_doubtful<T: Parse>(&self, line: Line, row: Option<&Fields>) -> Result<bool, String> {
        let is_start = |error: &&str| line.text.starts_with(error.as_bytes());
        if let Some(error) = SPREADSHEET_ERRORS.split(' ').find(is_start) {
            return Err(format!("`{error}` is a spreadsheet's error, not a vertex"));
        }
        let is_name = !matches!(line.text, [_] | [_, b' ' | b'\t' | b'#' | b'%', ..]);
        Ok(is_name && row.is_some_and(|row| self.edge::<T>(line, row).is_ok()))
    }

    /// A row's edge. A row of units or of totals has none.
    #[inline]
    pub fn edge<T: Parse>(&self, line: Line, row: &Fields) -> Result<Option<Edge<T>>, String> {
        let mut unread = (self.widths[1]..row.len()).chain(self.spacers.iter().copied());
        if row.len() < self.widths[0] || unread.any(|at| !row.get(at).is_empty()) {
            let (row, first) = (quote(line.text), self.first.line);
            return Err(format!("{row} lacks the columns of line {first}; {EVEN}"));
        }
        let (source, target) = (row.get(self.columns[0]), row.get(self.columns[1]));
        let weight = match self.columns.get(2).map(|&at| row.get(at)) {
            Some(text) if is_dictionary(text) => look_up(text, self.key),
            text => text,
        };
        match (source, target) {
            ([], []) if !line.text.iter().any(u8::is_ascii_digit) => return Ok(None),
            ([], it) | (it, []) if TOTALS.contains(&&*it.to_ascii_lowercase()) => return Ok(None),
            _ => {}
        }
        let ends = [self.name("source", source)?, self.name("target", target)?];
        let is_true = |text: &[u8]| u8::from(!text.eq_ignore_ascii_case(b"false"));
        let weight = weight.map(|text| match self.decimals.parse(text) {
            // A label or a gap is in the way only if weights are wanted.
            Err(_) if !T::IS_WEIGHT => Ok(T::from_small(is_true(text))),
            weight => weight.map_err(|why| format!("the weight {why} (or choose `--columns`)")),
        });
        let is_mutual = |at| has_word(&String::from_utf8_lossy(row.get(at)), "undirected mutual");
        let is_undirected = self.direction.is_some_and(is_mutual);
        Ok(Some(Edge { line: line.number, ends, weight: weight.transpose()?, is_undirected }))
    }

    #[inline]
    fn name(&self, end: &str, field: &[u8]) -> Result<Name, String> {
        let is_escaped = |text: &&[u8]| self.has_escapes && starts_as_formula(text);
        let field = field.strip_prefix(b"'").filter(is_escaped).unwrap_or(field);
        Name::read(field, self.is_transcoded).map_err(|why| format!("the {end} {why}"))
    }
}

/// Whether a name starts as a spreadsheet's formula does, behind any `'` that escapes it.
pub fn starts_as_formula(name: &[u8]) -> bool {
    let first = name.iter().find(|&&byte| byte != b'\'');
    first.is_some_and(|byte| b"=+-@".contains(byte))
}
