//! Which columns of a header hold the vertices and the weight.

use super::fields::Fields;
use crate::io::number::{is_number, real};
use crate::io::text::quote;

/// The words for a source and a target that belong together.
const PARTNERS: [[&str; 2]; 11] = [
    ["source", "target"],
    ["source", "destination"],
    ["source", "dest"],
    ["src", "dst"],
    ["src", "dest"],
    ["from", "to"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["sender", "recipient"],
    ["sender", "receiver"],
    ["start", "end"],
];
const FILLERS: [&str; 4] = ["node", "vertex", "name", "id"];
const WEIGHTS: [&str; 5] = ["weight", "cost", "distance", "length", "value"];
const ROW_NUMBERS: [&str; 3] = ["", "index", "edge"];
const LABELS: [&str; 6] = ["label", "type", "kind", "note", "notes", "comment"];
const NO_VALUE: [&str; 7] = ["", "na", "nan", "null", "none", "unknown", "missing"];

/// A title's words, in lower case: `FromNode_2` is `from`, `node` and `2`.
fn words(title: &[u8]) -> Vec<String> {
    let characters: Vec<_> = String::from_utf8_lossy(title).chars().collect();
    let joins = |a: &char, b: &char| {
        a.is_numeric() == b.is_numeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let runs = characters.split(|character| !character.is_alphanumeric());
    let words = runs.flat_map(|run| run.chunk_by(joins));
    words
        .map(|word| String::from_iter(word).to_lowercase())
        .collect()
}

/// The text without fillers, even those that are run together, as in `fromnodeid`.
fn essence(text: &str) -> String {
    (FILLERS.iter()).fold(text.into(), |text: String, filler| text.replace(filler, ""))
}

fn is_one_of(title: &[u8], known: &[&str]) -> bool {
    known.contains(&&*essence(&words(title).concat()))
}

/// Whether a field stands for a value that is not known, as `NA`, `-` and nothing do.
pub fn is_no_value(field: &[u8]) -> bool {
    NO_VALUE.contains(&&*words(field).concat())
}

/// A title that may name an end of the edge.
struct End {
    column: usize,
    /// Such as `from`, or `1`.
    word: String,
    /// The title without that word.
    rest: String,
}

impl End {
    fn all(header: &Fields) -> Vec<Self> {
        let is_telling =
            |word: &str| matches!(word, "0" | "1" | "2") || PARTNERS.as_flattened().contains(&word);
        let end = |column: usize| {
            let mut words = words(&header[column]);
            let at = words.iter().position(|word| is_telling(&essence(word)))?;
            let word = essence(&words[at]);
            words[at] = words[at].replacen(&word, "", 1);
            let rest = words.concat();
            Some(Self { column, word, rest })
        };
        // Each is tried with each, so a hostile width must not count.
        (0..header.len()).filter_map(end).take(64).collect()
    }

    /// 0 for a source and 1 for a target. A number is neither by itself.
    fn side(&self) -> Option<usize> {
        (PARTNERS.iter()).find_map(|pair| pair.iter().position(|word| *word == self.word))
    }

    fn is_plain(&self) -> bool {
        essence(&self.rest).is_empty()
    }

    fn may_be_time(&self) -> bool {
        matches!(&*self.word, "start" | "end")
    }

    fn is_strong(&self) -> bool {
        self.side().is_some() && !self.may_be_time()
    }
}

/// Every two titles that could be the source and the target.
fn pairs(ends: &[End]) -> Vec<[&End; 2]> {
    let is_pair = |[a, b]: &[&End; 2]| {
        let is_alike = essence(&a.rest) == essence(&b.rest);
        match (&*a.word, &*b.word) {
            ("0", "1") => is_alike,
            ("1", "2") => is_alike && !ends.iter().any(|end| end.word == "0" && end.rest == a.rest),
            _ => (a.side(), b.side()) == (Some(0), Some(1)),
        }
    };
    let all = ends.iter().flat_map(|a| ends.iter().map(move |b| [a, b]));
    all.filter(is_pair).collect()
}

/// What speaks for a pair. One is chosen only if it is ahead of each other, and nowhere behind.
fn merits([a, b]: [&End; 2]) -> [bool; 5] {
    [
        a.rest == b.rest,
        a.side().is_none() || PARTNERS.contains(&[&*a.word, &*b.word]),
        a.is_strong() && b.is_strong(),
        a.is_plain() && b.is_plain(),
        a.rest.is_empty() && b.rest.is_empty(),
    ]
}

/// How clearly a row has titles for both the source and the target.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Titled {
    No,
    /// Such as `node1` and `node2`.
    Numbered,
    /// Such as `from_city` and `to_city`, or `start` and `end`, which could still be vertices.
    Likely,
    Surely,
}

impl Titled {
    pub fn of(row: &Fields) -> Self {
        let of_pair = |[a, b]: [&End; 2]| match (a.side(), a.is_plain() && b.is_plain()) {
            (None, true) => Self::Numbered,
            (Some(_), true) if a.is_strong() && b.is_strong() => Self::Surely,
            (Some(_), is_plain) if is_plain || a.rest == b.rest => Self::Likely,
            _ => Self::No,
        };
        pairs(&End::all(row))
            .into_iter()
            .map(of_pair)
            .max()
            .unwrap_or(Self::No)
    }
}

/// Whether any field is a title that tells what its column holds.
pub fn has_known_title(header: &Fields) -> bool {
    Titled::of(header) != Titled::No || titled_weight(header).is_some()
}

/// The column with the earliest of the titles for a weight.
pub fn titled_weight(header: &Fields) -> Option<usize> {
    let column_of = |&known| header.iter().position(|title| is_one_of(title, &[known]));
    WEIGHTS.iter().find_map(column_of)
}

/// The columns of the source and the target, by their titles or else by their order.
pub fn ends(header: &Fields, sample: &Fields) -> Result<[usize; 2], String> {
    if is_table(header, sample) {
        return Err(
            "this looks like a table with a row and a column for each vertex; list one \
                    edge on each row, under the titles `source`, `target` and `weight`"
                .into(),
        );
    }
    let weight = titled_weight(header);
    let mut free: Vec<_> = (0..header.len()).filter(|&at| Some(at) != weight).collect();
    if free.len() > 2 && is_one_of(&header[0], &ROW_NUMBERS) {
        free.remove(0);
    }
    let [first, second, ..] = free[..] else {
        return Err("the header needs a source and a target, besides the weight".into());
    };
    let unclear = |one: [usize; 2], other: [usize; 2]| {
        let [one, other] = [one, other].map(|ends| ends.map(|at| quote(&header[at])).join(" and "));
        Err(format!(
            "the vertices could be {one}, or {other}; call their columns `source` and `target`, \
             and no others by such words"
        ))
    };

    let ends = End::all(header);
    let pairs = pairs(&ends);
    let columns = |pair: [&End; 2]| pair.map(|end| end.column);
    let score = |pair: &&[&End; 2]| merits(**pair).into_iter().filter(|&merit| merit).count();
    if let Some(&best) = pairs.iter().rev().max_by_key(score) {
        let (chosen, own) = (columns(best), merits(best));
        let is_rival = |&&pair: &&[&End; 2]| {
            let its = merits(pair);
            columns(pair) != chosen && (its == own || its.iter().zip(&own).any(|(a, b)| a > b))
        };
        if let Some(&rival) = pairs.iter().find(is_rival) {
            return unclear(chosen, columns(rival));
        }
        // In `user,friend,start_time,end_time` the pair only describes the edge.
        let is_sure = best.iter().all(|end| end.is_plain() && !end.may_be_time());
        return match is_sure || chosen[0].min(chosen[1]) <= second {
            true => Ok(chosen),
            false => unclear([first, second], chosen),
        };
    }

    // A title without a partner can tell only the direction of the first two columns.
    let is_apart = |end: &&End| end.column > second && end.is_plain() && end.is_strong();
    if let Some(end) = ends.iter().find(is_apart) {
        return unclear([first, second], [second, end.column]);
    }
    let side = |column| ends.iter().find(|end| end.column == column)?.side();
    match (side(first), side(second)) {
        (Some(_), Some(_)) if free.len() > 2 => unclear([first, second], [first, free[2]]),
        (Some(1), None) | (None, Some(0)) => Ok([second, first]),
        _ => Ok([first, second]),
    }
}

/// Whether the rows have labels and then only numbers, as those of an adjacency table do.
fn is_table(header: &Fields, sample: &Fields) -> bool {
    let [label, cells @ ..] = &sample[..] else {
        return false;
    };
    let is_corner_empty = header[0].is_empty() && Titled::of(header) == Titled::No;
    let is_fully_titled = Titled::of(header) == Titled::Surely && titled_weight(header).is_some();
    header.len() > 2
        && !is_fully_titled
        && !is_number(label)
        && cells
            .iter()
            .all(|cell| is_number(cell) || is_no_value(cell))
        && (is_corner_empty || header[1..].contains(label))
}

/// The one column that the first row lets be the weight: after the vertices, or else anywhere.
pub fn untitled_weight(
    header: &Fields,
    sample: &Fields,
    ends: [usize; 2],
) -> Result<Option<usize>, String> {
    let may_be_weight = |&column: &usize| {
        let title = &header[column];
        let is_row_number = is_one_of(title, &ROW_NUMBERS) && (column == 0 || !title.is_empty());
        let value = sample.get(column).map_or(&[][..], |value| &value[..]);
        let is_gap = is_no_value(value) && !is_one_of(title, &LABELS);
        !(sample.is_empty()
            || ends.contains(&column)
            || is_row_number
            || is_one_of(title, PARTNERS.as_flattened()))
            && (is_number(value) || real::<f64>(value).is_ok() || is_gap)
    };
    let (after, before): (Vec<_>, Vec<_>) = (0..header.len())
        .filter(may_be_weight)
        .partition(|&column| column > ends[0].max(ends[1]));
    let candidates = if after.is_empty() { before } else { after };
    match candidates[..] {
        [one, other, ..] => Err(format!(
            "either {} or {} could be the weight; call one of them `weight`",
            quote(&header[one]),
            quote(&header[other])
        )),
        _ => Ok(candidates.first().copied()),
    }
}
