//! The first rows of a file, and what their cells look like.

use std::fmt::Display;

use super::fields::{Fields, is_dictionary};
use crate::io::decimal::is_number;
use crate::io::text::{Fault, Lines, quote};

const SAMPLED_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Missing,
    /// Or a dictionary that may hold one.
    Number,
    Date,
    Word,
}

impl Kind {
    fn of(cell: &str) -> Self {
        let parts = cell.split(['-', '/', '.', ' ', 'T']).take(3);
        let digits = |part: &str| part.parse::<u16>().map_or(0, |_| part.len());
        let lengths: Vec<_> = parts.map(digits).collect();
        match (&*cell.to_lowercase(), &lengths[..]) {
            ("" | "-" | "na" | "n/a" | "null" | "none", _) => Self::Missing,
            (_, [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4]) => Self::Date,
            _ if is_number(cell) || is_dictionary(cell.as_bytes()) => Self::Number,
            _ => Self::Word,
        }
    }

    /// That of most of a column's values.
    pub fn of_column(rows: &[Row], at: usize) -> Self {
        let count = |kind: &Self| rows.iter().filter(|row| row.kind(at) == *kind).count();
        let present = [Self::Number, Self::Date, Self::Word].into_iter();
        let most = present.max_by_key(count).filter(|kind| count(kind) > 0);
        most.unwrap_or(Self::Missing)
    }
}

#[derive(Clone, Default)]
pub struct Row {
    pub line: u64,
    pub text: String,
    pub cells: Vec<String>,
}

impl Row {
    /// The first rows, as a delimiter splits them. One that it cannot split has no cells.
    pub fn sample(lines: Lines, delimiter: u8) -> Vec<Self> {
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut rows = Vec::new();
        _ = Fields::each_row(lines, delimiter, |line, fields| {
            let cells = fields.map(|row| (0..row.len()).map(|at| lossy(row.get(at))).collect());
            let (is_row, text) = (!line.is_comment(), lossy(line.text));
            let (line, cells) = (line.number, cells.unwrap_or_default());
            rows.extend(is_row.then_some(Self { line, text, cells }));
            Ok(rows.len() < SAMPLED_ROWS)
        });
        rows
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", |cell| cell)
    }

    pub fn kind(&self, at: usize) -> Kind {
        Kind::of(self.cell(at))
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// How many of these cells are numbers or dates.
    pub fn numbers(&self, columns: impl IntoIterator<Item = usize>) -> usize {
        let is_number = |&at: &usize| matches!(self.kind(at), Kind::Number | Kind::Date);
        columns.into_iter().filter(is_number).count()
    }

    /// Whether a cell's text occurs again, as a vertex does and a title does not.
    pub fn recurs(&self, at: usize, below: &[Self]) -> bool {
        !self.cell(at).is_empty() && below.iter().any(|it| it.cells.contains(&self.cells[at]))
    }

    /// Whether it only underlines a header, as wide as that or in Markdown's way.
    pub fn underlines(&self, header: &Self) -> bool {
        let fits = self.text.len() >= header.text.len() || self.text.starts_with('|');
        fits && self.text.contains("---") && !self.text.contains(char::is_alphanumeric)
    }

    /// The fault that shows the row, and then says what is in doubt about it.
    pub fn doubt<T>(&self, why: impl Display) -> Result<T, Fault> {
        let row = quote(self.text.as_bytes());
        Err(Fault::Line(self.line, format!("{row} {why}")))
    }
}

/// Whether the rows are as this crate writes them without a header, and so beyond doubt.
pub fn are_written_plainly(rows: &[Row]) -> bool {
    let ends = |row: &Row| [0, 1].map(|end| row.cell(end).parse::<i128>().ok());
    let is_plain = |row: &Row| row.text.contains('\t') && !ends(row).contains(&None);
    rows.iter().all(is_plain) && rows.is_sorted_by_key(ends)
}

/// Whether a number could be a time since 1990: as `20240105`, or in seconds or milliseconds.
pub fn is_time(cell: &str) -> bool {
    let ranges = [1990e4..2040e4, 6.31e8..2.1e9, 6.31e11..2.1e12];
    let is_within = |time: f64| ranges.iter().any(|range| range.contains(&time));
    cell.parse().is_ok_and(is_within) && !cell.ends_with("000000000")
}
