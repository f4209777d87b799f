//! What the first rows tell: the delimiter, the lines of a title, and the header.

use super::Hints;
use super::fields::BLANKS;
use super::sample::{Kind, Row};
use super::titles::Pair;
use crate::io::text::{Fault, Text};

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
        let start = titled.map_or_else(|| title_rows(&head.rows), |(_, at)| at);
        head.titles = head.rows.drain(..start).collect();
        let has_header = titled.is_some() || hints.header.unwrap_or(heads_values(&head.rows));
        head.header = (has_header && !head.rows.is_empty()).then(|| head.rows.remove(0));
        let Some(first) = head.rows.first() else {
            text.skip_lines(head.first().map_or(0, |row| row.line), true)?;
            return Ok(head);
        };
        text.skip_lines(first.line - 1, true)?;

        let has_row_name =
            first.text.starts_with("\"1\"") || first.cell(0) == "1" && first.kind(1) == Kind::Word;
        match (&mut head.header, text.comments().last()) {
            // R gives its row names no title.
            (Some(header), _) if has_row_name && header.width() + 1 == first.width() => {
                header.cells.insert(0, String::new());
            }
            // A header may stand behind the mark of a comment, as SNAP's does.
            (None, Some(comment)) if hints.header.is_none() => {
                let line = [&comment.text[1..], b"\n"].concat();
                let row = Row::sample((comment.number - 1, &line), head.delimiter).pop();
                let fits = |row: &Row| row.width() == first.width() && Pair::is_sure(&row.cells);
                head.header = row.filter(fits);
            }
            _ => {}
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
        !(is_like_edge || is_below_edge || are_alike(&rows[at..]))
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
    let score = |(delimiter, rows): &(u8, Vec<Row>)| {
        // In `1,<tab>2` the tab is only padding.
        let is_split = |row: &&Row| row.filled() > 1 && !row.cell(0).ends_with([',', ';']);
        let split: Vec<_> = rows.iter().filter(is_split).collect();
        let has_comma = |row: &Row| row.cell(2).contains(',') && row.kind(2) == Kind::Number;
        let is_plain = split
            .iter()
            .any(|row| row.numbers(0..2) == 2 || has_comma(row));
        let (count, fields) = (split.len(), split.iter().map(|row| row.filled()).sum());
        match *delimiter {
            BLANKS if is_plain && rows.iter().all(|row| row.width() == rows[0].width()) => {
                (count, 3, fields)
            }
            BLANKS => (rows.len().div_ceil(2), 0, 0),
            _ => (count, 1 + usize::from(*delimiter == b'\t'), fields),
        }
    };
    let mut ranked: Vec<_> = samples.iter().map(|it| (score(it), it)).collect();
    ranked.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
    match ranked[..] {
        [(score, (_, rows)), (same, _), ..] if score == same && score.0 > 0 => {
            rows[0].doubt("could be split in two ways; say where (`--delimiter`)")
        }
        _ => Ok(ranked[0].1),
    }
}

/// How many rows of words, unlike those below, stand above a header or above numbered vertices.
fn title_rows(rows: &[Row]) -> usize {
    let width = rows.get(rows.len() / 2).map_or(0, Row::width);
    let is_title =
        |row: &&Row| row.numbers(0..2) == 0 && (row.width() != width || row.filled() == 1);
    let (titles, table) = rows.split_at(rows.iter().take_while(is_title).count());
    // R's header is one short, above rows that are counted.
    let is_counted = (1..)
        .zip(table)
        .all(|(n, row)| row.cell(0).parse() == Ok(n));
    let is_short = width > 2 && titles.last().is_some_and(|row| row.width() + 1 == width);
    match table.iter().all(|row| row.numbers(0..2) == 2) || heads_values(table) {
        true if !table.is_empty() => titles.len() - usize::from(is_short && is_counted),
        _ => 0,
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
    let is_counted = (1..first.width()).all(|at| first.cell(at).parse() == Ok(at - 1));
    first.cell(0).is_empty() && is_counted && heads(0)
        || first.numbers(0..first.width()) == 0
            && (2 * usize::from(is_vertex)..first.width()).any(is_title)
}
