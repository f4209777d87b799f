//! What the first rows tell: the delimiter, the lines of a title, and the header.

use super::Hints;
use super::fields::BLANKS;
use super::sample::{Kind, Row, are_written_plainly};
use super::titles::{Pair, has_word};
use crate::io::text::{Fault, Line, Text};

const DELIMITERS: [u8; 5] = [b';', b'|', b',', b'\t', BLANKS];
const MOST_TITLE_ROWS: usize = 20;

#[derive(Default)]
pub struct Head {
    pub delimiter: u8,
    /// The rows above the table.
    pub titles: Vec<Row>,
    pub header: Option<Row>,
    /// The first rows of edges.
    pub rows: Vec<Row>,
}

impl Head {
    /// Looks at the text, which starts with a row, and consumes the titles and the header.
    pub fn read(text: &mut Text, hints: &Hints, delimiter: Option<u8>) -> Result<Self, Fault> {
        let (lines, mut head) = (text.look_ahead()?, Self::default());
        let tried = delimiter.map_or(DELIMITERS.into(), |given| vec![given]);
        let samples: Vec<_> = tried.iter().map(|&d| (d, Row::sample(lines, d))).collect();
        let tried = (0..MOST_TITLE_ROWS).flat_map(|at| samples.iter().map(move |s| (s, at)));
        let mut titled = tried.filter(|&(sample, at)| has_known_titles(sample, at, hints));
        let titled = titled.next().filter(|_| hints.header != Some(false));
        let sample = titled.map_or_else(|| likeliest(&samples), |(sample, _)| Ok(sample))?;
        (head.delimiter, head.rows) = sample.clone();
        let start = titled.map_or_else(|| title_rows(&head.rows, head.delimiter), |(_, at)| at);
        head.titles = head.rows.drain(..start).collect();
        let has_header = titled.is_some() || hints.header.unwrap_or(heads_values(&head.rows));
        head.header = (has_header && !head.rows.is_empty()).then(|| head.rows.remove(0));
        let is_rule =
            |row: &Row| row.text.contains("---") && !row.text.contains(char::is_alphanumeric);
        let rule = head
            .rows
            .first()
            .is_some_and(is_rule)
            .then(|| head.rows.remove(0));
        let Some(first) = head.rows.first() else {
            text.skip_lines(
                rule.as_ref().or(head.first()).map_or(0, |row| row.line),
                true,
            )?;
            return Ok(head);
        };
        text.skip_lines(first.line - 1, true)?;
        if let Some(header) = head
            .header
            .as_mut()
            .filter(|it| it.width() + 1 == first.width())
        {
            // R gives its row names no title.
            let is_quoted = header.text.starts_with('"') && first.text.starts_with('"');
            let is_counted = (1..)
                .zip(&head.rows)
                .all(|(n, row)| row.cell(0).parse() == Ok(n));
            let is_whole = first.kind(1) == Kind::Word || has_word(&header.text, "weight");
            if first.kind(0) == Kind::Number && (is_quoted || is_counted && is_whole) {
                header.cells.insert(0, String::new());
            }
        } else if head.header.is_none()
            && hints.header.is_none()
            && !are_written_plainly(&head.rows)
        {
            // A header may stand behind the mark of a comment, as NumPy's does.
            let split = |it: Line| {
                Row::sample(
                    (it.number - 1, &[&it.text[1..], b"\n"].concat()),
                    head.delimiter,
                )
            };
            let fits = |row: &Row| row.width() == first.width() && Pair::is_plain(&row.cells);
            let nearby = text.comments().filter(|it| it.number + 10 > first.line);
            head.header = nearby.flat_map(split).filter(fits).last();
        }
        Ok(head)
    }

    /// The header, or else the first row.
    pub fn first(&self) -> Option<&Row> {
        self.header.as_ref().or(self.rows.first())
    }

    pub fn values(&self, at: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(at))
    }

    pub fn kind(&self, at: usize) -> Kind {
        Kind::of_column(&self.rows, at)
    }
}

/// Whether a row has titles that the caller gave, or known ones, with only words above it.
fn has_known_titles((delimiter, rows): &(u8, Vec<Row>), at: usize, hints: &Hints) -> bool {
    let Some((above, [row, below @ ..])) = rows.split_at_checked(at) else {
        return false;
    };
    let is_given = |cell: &String| hints.titles().any(|title| title.eq_ignore_ascii_case(cell));
    let is_below_edge = above.iter().any(|it| it.filled() == row.filled());
    let is_likely = |pair: Pair| {
        let is_like_edge =
            row.numbers(0..row.width()) > 0 || pair.ends.iter().any(|&at| recurs(row, at, below));
        pair.merits[..2].contains(&true)
            && !(is_like_edge || is_below_edge || are_alike(&rows[at..]))
    };
    // A sentence may hold `from` and `to`, but it has more words than a row.
    let is_sentence =
        *delimiter == BLANKS && below.first().is_some_and(|it| it.width() < row.width());
    let is_known = row.cells.iter().any(is_given) && row.filled() > 1
        || Pair::is_sure(&row.cells)
        || Pair::all(&row.cells).pop().is_some_and(is_likely);
    let is_passed = is_below_edge && hints.header.is_some();
    is_known && !is_sentence && !is_passed && above.iter().all(|title| title.numbers(0..2) < 2)
}

/// Whether a cell's text occurs again, as a vertex does and a title does not.
fn recurs(row: &Row, at: usize, below: &[Row]) -> bool {
    let mut cells = below.iter().flat_map(|other| &other.cells);
    cells.any(|cell| !cell.is_empty() && cell == row.cell(at))
}

/// Whether the first two rows are of one kind, as `node1 node2` and `node7 node3` are.
pub fn are_alike(rows: &[Row]) -> bool {
    let stem = |row: &Row| Some(row.cell(0).split_once(char::is_numeric)?.0.to_owned());
    let [row, next, ..] = rows else { return false };
    stem(row).is_some() && stem(row) == stem(next) || !Pair::all(&next.cells).is_empty()
}

/// The delimiter that splits the most rows, into the most fields.
fn likeliest(samples: &[(u8, Vec<Row>)]) -> Result<&(u8, Vec<Row>), Fault> {
    let is_even = |rows: &[Row]| rows.iter().all(|row| row.width() == rows[0].width());
    let is_numbered = |row: &Row| row.numbers(0..2) == 2 && !row.cells[..2].concat().contains(',');
    let is_plain = |row: &Row| is_numbered(row) || row.cell(2).starts_with('{');
    let score = |(delimiter, rows): &&(u8, Vec<Row>)| {
        // In `1,<tab>2` the tab is only padding.
        let is_split = |row: &&Row| row.filled() > 1 && !row.cell(0).ends_with([',', ';']);
        let split = rows.iter().filter(is_split);
        let (count, fields) = (split.clone().count(), split.map(Row::filled).sum());
        match *delimiter {
            BLANKS if is_even(rows) && rows.iter().any(is_plain) => (count, 3, fields),
            BLANKS => (rows.len().div_ceil(2), 0, 0),
            _ => (count, 1 + usize::from(*delimiter == b'\t'), fields),
        }
    };
    let mut ranked: Vec<_> = samples.iter().collect();
    ranked.sort_by_key(score);
    let ([.., rival, best @ (_, rows)], [.., blanks]) = (&ranked[..], samples) else {
        return Ok(ranked[0]);
    };
    let is_weighted = |row: &Row| row.width() == 3 && row.kind(2) == Kind::Number;
    let suits_blanks = !rows.is_empty() && blanks.1.iter().all(is_weighted);
    match score(best) == score(rival) && score(best).0 > 0 {
        _ if suits_blanks && best.0 == b'\t' && !is_even(rows) => Ok(blanks),
        false if !(suits_blanks && rows[0].width() == 2) => Ok(best),
        _ => rows[0].doubt("could be split in two ways; say where (`--delimiter`)"),
    }
}

/// How many rows of words, unlike those below, stand above a header or above numbered vertices.
fn title_rows(rows: &[Row], delimiter: u8) -> usize {
    let width = rows.get(rows.len() / 2).map_or(0, Row::width);
    let is_odd = |row: &Row| row.width() != width || row.filled() == 1;
    let is_title = |row: &&Row| row.numbers(0..2) == 0 && is_odd(row);
    let (titles, table) = rows.split_at(rows.iter().take_while(is_title).count());
    // The last could also be a header, with a title too few or with spaces in its titles.
    let could_head =
        |row: &Row| delimiter != BLANKS || row.width() + 1 == width || Pair::is_plain(&row.cells);
    let may_be_header = titles
        .last()
        .is_some_and(|row| row.filled() > 1 && could_head(row));
    match !table.is_empty() && table.iter().all(|row| row.numbers(0..2) == 2) {
        _ if heads_values(table) => titles.len(),
        true => titles.len() - usize::from(may_be_header),
        false => 0,
    }
}

/// Whether the first row has only words, one of them above numbers, or is pandas' `,0,1`.
fn heads_values(rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else {
        return false;
    };
    let heads = |at| matches!(Kind::of_column(below, at), Kind::Number | Kind::Date);
    let is_vertex = (0..2).any(|at| recurs(first, at, below));
    let is_title = |at: usize| (first.kind(at) == Kind::Word || at == 0) && heads(at);
    let counts =
        |from: usize| (from..first.width()).all(|at| first.cell(at).parse() == Ok(at - from));
    first.cell(0).is_empty() && counts(1) && heads(0)
        || counts(0) && !below.is_empty() && below.iter().all(|row| row.cell(0).ends_with(".0"))
        || first.numbers(0..first.width()) == 0
            && (2 * usize::from(is_vertex)..first.width()).any(is_title)
}
