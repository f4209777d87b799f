//! What the first rows tell: the delimiter, the lines of a title, and the header.

use super::Hints;
use super::fields::BLANKS;
use super::sample::{Kind, Row, are_written_plainly};
use super::titles::{Pair, has_word};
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
        let start = titled.map_or_else(|| title_rows(&head.rows, head.delimiter), |(_, at)| at);
        head.titles = head.rows.drain(..start).collect();
        let has_header = titled.is_some() || hints.header.unwrap_or(heads_values(&head.rows));
        head.header = (has_header && !head.rows.is_empty()).then(|| head.rows.remove(0));
        let is_ruled =
            matches!((&head.header, &head.rows[..]), (Some(it), [row, ..]) if row.underlines(it));
        let rule = is_ruled.then(|| head.rows.remove(0));
        let last = rule.as_ref().or(head.first()).map_or(0, |row| row.line);
        text.skip_lines(head.rows.first().map_or(last, |row| row.line - 1), true)?;
        match &mut head.header {
            Some(header) if has_row_names(header, &head.rows) => header.cells.insert(0, "".into()),
            None if hints.header.is_none() => head.header = head.commented_header(text),
            _ => {}
        }
        Ok(head)
    }

    /// A header behind the mark of a comment, as NumPy writes it.
    fn commented_header(&self, text: &Text) -> Option<Row> {
        let first = self.first().filter(|_| !are_written_plainly(&self.rows))?;
        let nearby = text.comments().filter(|it| it.number + 10 > first.line);
        let lines = nearby.map(|it| (it.number - 1, [&it.text[1..], b"\n"].concat()));
        let rows = lines.flat_map(|(before, line)| Row::sample((before, &line), self.delimiter));
        let fits = |row: &Row| row.width() == first.width() && Pair::is_plain(&row.cells);
        rows.filter(fits).last()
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

/// Whether the rows start with R's row names, which have no title.
fn has_row_names(header: &Row, rows: &[Row]) -> bool {
    let [first, ..] = rows else { return false };
    let is_quoted = header.text.starts_with('"') && first.text.starts_with('"');
    let is_counted = (1..).zip(rows).all(|(n, row)| row.cell(0).parse() == Ok(n));
    let is_whole = first.kind(1) == Kind::Word || has_word(&header.text, "weight");
    let has_number = header.width() + 1 == first.width() && first.kind(0) == Kind::Number;
    has_number && (is_quoted || is_counted && is_whole)
}

/// Whether a row has titles that the caller gave, or known ones, with only words above it.
fn has_known_titles((delimiter, rows): &(u8, Vec<Row>), at: usize, hints: &Hints) -> bool {
    let Some((above, [row, below @ ..])) = rows.split_at_checked(at) else {
        return false;
    };
    let is_given = |cell: &String| hints.titles().any(|title| title.eq_ignore_ascii_case(cell));
    let is_below_edge = above.iter().any(|it| it.filled() == row.filled());
    let is_like_edge = is_below_edge || row.numbers(0..row.width()) > 0 || are_alike(&rows[at..]);
    let is_new = |pair: &Pair| !pair.ends.iter().any(|&at| row.recurs(at, below));
    let is_likely = |pair: Pair| pair.merits[..2].contains(&true) && is_new(&pair) && !is_like_edge;
    // A sentence may hold `from` and `to`, but it has more words than a row.
    let is_sentence =
        *delimiter == BLANKS && below.first().is_some_and(|it| it.width() < row.width());
    let is_known = row.cells.iter().any(is_given) && row.filled() > 1
        || Pair::is_sure(&row.cells)
        || Pair::all(&row.cells).pop().is_some_and(is_likely);
    let is_passed = is_below_edge && hints.header.is_some();
    is_known && !is_sentence && !is_passed && above.iter().all(|title| title.numbers(0..2) < 2)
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
    let may_be_header = matches!(titles, [.., row] if row.filled() > 1 && could_head(row));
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
    let is_vertex = (0..2).any(|at| first.recurs(at, below));
    let is_title = |at: usize| (first.kind(at) == Kind::Word || at == 0) && heads(at);
    let counts = |from| (from..first.width()).all(|at| first.cell(at).parse() == Ok(at - from));
    first.cell(0).is_empty() && counts(1) && heads(0)
        || counts(0) && !below.is_empty() && below.iter().all(|row| row.cell(0).ends_with(".0"))
        || first.numbers(0..first.width()) == 0
            && (2 * usize::from(is_vertex)..first.width()).any(is_title)
}
