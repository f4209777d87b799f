//! Edge lists: SNAP's text files, CSV and their relatives.
//!
//! The first two rows decide the layout. A guess that the rest of the file does not bear out
//! is an error, never a quiet misreading.

mod fields;
mod layout;
mod numbering;
mod titles;

use super::Triplets;
use super::element::Parse;
use super::graph::{Facts, GraphFile};
use super::parallel::parse_lines;
use super::text::{Fault, Line, Text, quote};
use super::vertices::Name;
use crate::device::reserve_on_huge_pages;
use fields::{Fields, Separator, Spacers};
use layout::{FirstRow, Layout};
use numbering::Numbering;
use titles::Titled;

/// What a failed formula leaves in a cell. At the start of a row it looks like a comment.
const SPREADSHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!",
];

/// What the caller knows about a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub header: Option<bool>,
    pub text_names: bool,
}

/// Reads the edges in the file's order, repeats included.
pub fn read<T: Parse>(text: &mut Text, hints: Hints) -> Result<GraphFile<T>, Fault> {
    let mut edges = Edges::default();
    let declared = peek_row(text)?.and_then(|line| Separator::declared(line.text));
    if declared.is_some() {
        text.advance();
    }
    if let Some(first) = peek_row(text)? {
        let separator = declared.unwrap_or_else(|| Separator::of(first.text));
        let (number, owned) = (first.number, first.indented.to_vec());
        text.advance();
        edges.read(text, Line::new(number, &owned), separator, hints)?;
    }
    let Edges {
        numbering,
        mut entries,
        lacks_weights,
        unread_columns,
        assumptions,
        ..
    } = edges;
    let (vertices, final_indices) = numbering.finish(hints.text_names)?;
    for (source, target, _) in &mut entries {
        (*source, *target) = (final_indices[*source], final_indices[*target]);
    }
    let shape = (vertices.len(), vertices.len());
    let facts = Facts {
        vertices,
        symmetry: None,
        lacks_weights,
        unread_columns,
        assumptions,
    };
    let edges = Triplets { shape, entries };
    Ok(GraphFile { edges, facts })
}

/// The next line that is neither a comment nor bare separators.
fn peek_row<'a>(text: &'a mut Text) -> Result<Option<Line<'a>>, Fault> {
    let is_row =
        |line: Line| !line.is_comment() && line.text.iter().any(|byte| !b",; \t".contains(byte));
    while text.peek()?.is_some_and(|line| !is_row(line)) {
        text.advance();
    }
    text.peek()
}

/// A line that matters, with its number.
enum Row<T> {
    Edge(u64, [Name; 2], T),
    DoubtfulComment(u64),
}

/// The edges so far, between provisional indices.
struct Edges<T> {
    numbering: Numbering,
    entries: Vec<(usize, usize, T)>,
    /// The first comment that would be an edge if `#` or `%` could start a name.
    doubtful_comment: Option<u64>,
    lacks_weights: bool,
    unread_columns: Vec<String>,
    assumptions: Vec<String>,
}

impl<T> Default for Edges<T> {
    fn default() -> Self {
        Self {
            numbering: Numbering::default(),
            entries: Vec::new(),
            doubtful_comment: None,
            lacks_weights: true,
            unread_columns: Vec::new(),
            assumptions: Vec::new(),
        }
    }
}

impl<T: Parse> Edges<T> {
    /// Reads the row `first` and all that follows it.
    fn read(
        &mut self,
        text: &mut Text,
        first: Line,
        separator: Separator,
        hints: Hints,
    ) -> Result<(), Fault> {
        let first_fields = separator
            .split(first.indented)
            .map_err(|why| first.fault(why))?;
        let second = peek_row(text)?.and_then(|line| separator.split(line.indented).ok());
        let second_fields: Fields = second.unwrap_or_default();
        let spacers = Spacers::of(&first_fields, &second_fields);
        let mut first_fields = spacers.remove(first_fields).unwrap_or_default();
        let second_fields = spacers.remove(second_fields).unwrap_or_default();
        // `1,2,` above `2,3,5` has a third field, which is empty.
        let ends_in_gap = matches!(first.text.last(), Some(b',' | b';'));
        if ends_in_gap && (first_fields.len(), second_fields.len()) == (2, 3) {
            first_fields.push(Default::default());
        }
        let role = match hints.header {
            Some(true) => FirstRow::Header,
            Some(false) => FirstRow::Edge,
            None => FirstRow::guess(&first_fields, &second_fields),
        };
        let rows = (&first_fields, &second_fields);
        let layout = Layout::new::<T>(first, (separator, spacers), rows, role == FirstRow::Header)
            .map_err(|reason| first.fault(reason))?;
        drop(second_fields);

        self.lacks_weights = layout.weight.is_none();
        if role == FirstRow::Header {
            self.unread_columns = layout.unread(&first_fields);
            if hints.header.is_none() && !titles::has_known_title(&first_fields) {
                self.assumptions.push(format!(
                    "{} is taken for a header; if it is an edge, say so (`--no-header`)",
                    quote(first.text)
                ));
            }
        }
        if let Some(title) = &layout.guessed_weight {
            self.assumptions.push(format!(
                "the column {title} is taken for the weight; if it is none, remove it"
            ));
        }

        // The comments above a header are no edges, and nor is a header behind a mark.
        let opening = (role != FirstRow::Header).then_some(first);
        let may_be_edge = |line: &Line| {
            let is_header = || {
                separator
                    .split(line.text)
                    .is_ok_and(|row| Titled::of(&row) != Titled::No)
            };
            line.number > first.number || (opening.is_some() && !is_header())
        };
        for line in opening
            .into_iter()
            .chain(text.comments().filter(may_be_edge))
        {
            let row = parse(&layout, line).map_err(|reason| line.fault(reason))?;
            self.add(row.into_iter())?;
        }
        parse_lines(
            text,
            |_| None,
            |line| parse(&layout, line),
            |_, rows| self.add(rows),
        )?;

        let is_vertex = |column: usize| {
            let title = String::from_utf8_lossy(&first_fields[column]);
            self.numbering.contains(&Name::verbatim(&title))
        };
        let is_doubtful = match role {
            FirstRow::Header => hints.header.is_none() && layout.ends.into_iter().any(is_vertex),
            FirstRow::Edge => false,
            FirstRow::Unclear => !self.first_edge_is_attached(),
        };
        if is_doubtful {
            return Err(first.fault(format!(
                "{} could be a header or an edge; say which (`--header` or `--no-header`)",
                quote(first.text)
            )));
        }
        match self.doubtful_comment {
            Some(line) if self.numbering.has_words() || self.entries.is_empty() => {
                let reason = "this could be a comment or an edge; put a space after the mark \
                              of a comment, or quotes around a name";
                Err(Fault::Line(line, reason.into()))
            }
            _ => Ok(()),
        }
    }

    /// Returns the number of edges so far.
    fn add(&mut self, rows: impl ExactSizeIterator<Item = Row<T>>) -> Result<usize, Fault> {
        reserve_on_huge_pages(&mut self.entries, rows.len())?;
        self.numbering.reserve(2 * rows.len())?;
        for row in rows {
            match row {
                Row::Edge(line, [source, target], weight) => {
                    let source = self.numbering.index(source, line);
                    let target = self.numbering.index(target, line);
                    self.entries.push((source, target, weight));
                }
                Row::DoubtfulComment(line) => _ = self.doubtful_comment.get_or_insert(line),
            }
        }
        if self.entries.len().max(self.numbering.len()) > u32::MAX as usize {
            let reason = format!("the edges or vertices pass the limit of {}", u32::MAX);
            return Err(Fault::Values(reason));
        }
        Ok(self.entries.len())
    }

    /// Whether a vertex of the first edge, which has the lowest indices, is on another edge.
    fn first_edge_is_attached(&self) -> bool {
        self.entries
            .split_first()
            .is_some_and(|(first, rest)| rest.iter().any(|edge| edge.0.min(edge.1) <= first.1))
    }
}

/// Whether a comment starts as a name such as `#rust` would.
fn resembles_edge(comment: Line) -> bool {
    comment
        .text
        .get(1)
        .is_some_and(|byte| !b" \t#%".contains(byte))
}

#[inline]
fn parse<T: Parse>(layout: &Layout, line: Line) -> Result<Option<Row<T>>, String> {
    let edge = match layout.fields(line) {
        Ok(fields) if fields.is_empty() => return Ok(None),
        Ok(fields) => layout.edge(&fields),
        Err(reason) => Err(reason),
    };
    if line.is_comment() {
        let mut errors = SPREADSHEET_ERRORS.iter();
        if let Some(error) = errors.find(|error| line.text.starts_with(error.as_bytes())) {
            return Err(format!(
                "`{error}` is a spreadsheet's error, not a vertex or a comment"
            ));
        }
        let is_doubtful = edge.is_ok() && resembles_edge(line);
        return Ok(is_doubtful.then_some(Row::DoubtfulComment(line.number)));
    }
    edge.map(|(ends, weight)| Some(Row::Edge(line.number, ends, weight)))
}
