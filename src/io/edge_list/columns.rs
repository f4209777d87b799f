//! Which columns hold the vertices and the weight.

use super::head::Head;
use super::sample::{Kind, Row, are_written_plainly, is_time};
use super::titles::{ITEMS, Pair, SOURCES, TARGETS, WEIGHTS, has_word, is_aside};
use crate::io::text::{Fault, quote};

const CHOOSE: &str = "choose the columns (`--columns SOURCE,TARGET[,WEIGHT]`)";

/// The columns of the source, the target and perhaps the weight.
pub type Columns = Vec<usize>;

/// The columns that the caller gave, by their titles or their numbers.
pub fn given(head: &Head, first: &Row, given: &[String]) -> Result<Columns, Fault> {
    let widths = head.rows.iter().map(Row::width);
    let width = widths.fold(first.width(), usize::max);
    let numbered = |name: &String| (0..width).find(|at| name.parse() == Ok(at + 1));
    let by_title = head.header.is_some() && given.iter().any(|name| numbered(name).is_none());
    let has_dictionaries = head.values(2).any(|cell| cell.starts_with('{'));
    let find = |name: &String| {
        let is_titled = |&at: &usize| by_title && first.cell(at).eq_ignore_ascii_case(name);
        let titled: Vec<_> = (0..width).filter(is_titled).collect();
        let key = (has_dictionaries && given.get(2) == Some(name)).then_some(2);
        match (&titled[..], numbered(name).or(key)) {
            (&[at], _) | ([], Some(at)) => Ok(at),
            _ => first.doubt(format!("has no one column `{name}`; {CHOOSE}")),
        }
    };
    given.iter().map(find).collect()
}

/// The columns of a file without a header: two, and perhaps a weight.
pub fn plain(head: &Head, first: &Row, wants_weight: bool) -> Result<Columns, Fault> {
    let is_used = |&at: &usize| head.values(at).any(|cell| !cell.is_empty());
    let used: Columns = (0..first.width()).filter(is_used).collect();
    let has_times = |at: usize| head.kind(at) == Kind::Date || head.values(at).all(is_time);
    let count = |at: usize, marks: [char; 3]| first.cell(at).matches(marks).count();
    let is_cut = |at: usize| {
        let has_remark = first.cell(at).ends_with([':', ';']) || first.cell(at).contains(" # ");
        has_remark || count(at, ['(', '[', '{']) != count(at, [')', ']', '}'])
    };
    let are_bits = |row: &Row| row.cells.iter().all(|cell| cell == "0" || cell == "1");
    let is_table = head.rows.len() == 3 && head.rows.iter().all(are_bits);
    let is_word = |at: usize| head.kind(at) == Kind::Word;
    let is_timed = |from, third| has_times(from) || has_times(third) && wants_weight;
    let why = match used[..] {
        [] | [_] | [_, _, _, _, ..] => "is not `source target` or `source target weight`",
        _ if are_written_plainly(&head.rows) => return Ok(used),
        [from, to, ..] if is_cut(from) || is_cut(to) => "has stray marks or brackets in a name",
        [_, _, _] if is_table => "may start a table with a column for each vertex",
        [from, to, at] if is_word(at) && (is_word(from) || is_word(to)) => "ends in no weight",
        [from, to, third] if is_timed(from, third) && !has_times(to) => "may hold a time",
        _ => return Ok(used),
    };
    let advice = format!("{CHOOSE}, or give `--delimiter` or `--skip`");
    first.doubt(format!("{why}; {advice}"))
}

/// Refuses dictionaries whose numbers are under other keys than `weight`.
pub fn check_keys(head: &Head, first: &Row, at: usize) -> Result<(), Fault> {
    let dictionaries = || head.values(at).filter(|cell| cell.starts_with('{'));
    let has_number = |cell: &str| cell.split(": ").any(|it| it.starts_with(char::is_numeric));
    match dictionaries().any(has_number) && !dictionaries().any(|cell| cell.contains("weight")) {
        true => first.doubt("has no `weight`; give `--columns 1,2,KEY`, or `--columns 1,2`"),
        false => Ok(()),
    }
}

/// The columns of the vertices, by their titles, or because no others could be.
pub fn titled_ends(head: &Head, header: &Row, is_bipartite: bool) -> Result<Columns, Fault> {
    let others = unknown(head, header);
    let unclear = || header.doubt(format!("does not tell where the vertices are; {CHOOSE}"));
    let has = |at: usize, words| has_word(header.cell(at), words);
    let is_labelled = header.cell(0).is_empty() && head.kind(0) == Kind::Word;
    // In `user,friend,from,to` the pair only describes the edge.
    let is_late = |pair: &Pair| others.get(1).is_some_and(|&second| pair.ends[0] > second);
    let is_certain = |pair: &Pair| pair.merits[0] && !has(pair.ends[0], "from");
    let are_numbers = |from, to| [from, to].map(|at| head.kind(at)) == [Kind::Number; 2];
    let ends = match (&Pair::all(&header.cells)[..], &others[..]) {
        ([.., rival, best], _) if rival.merits == best.merits => return unclear(),
        ([.., best], _) if is_late(best) && !is_certain(best) => return unclear(),
        ([.., best], _) => best.ends,
        // A table with a row and a column for each vertex has labels, and no title for them.
        ([], &[from, to]) if !(is_labelled || has(from, TARGETS) || has(to, SOURCES)) => {
            if has(from, ITEMS) != has(to, ITEMS) && are_numbers(from, to) && !is_bipartite {
                return header.doubt(format!("may number two sets (`--bipartite`); or {CHOOSE}"));
            }
            [from, to]
        }
        _ => return unclear(),
    };
    match others.len() > 2 && head.kind(ends[0]) == Kind::Date && !has(ends[0], "source") {
        true => unclear(),
        false => Ok(ends.into()),
    }
}

/// The column of the weight, by its title. Other columns of numbers leave it in doubt.
pub fn titled_weight(head: &Head, header: &Row, ends: &[usize]) -> Result<Option<usize>, Fault> {
    let all = |test: &dyn Fn(usize) -> bool| -> Columns {
        let free = (0..header.width()).filter(|at| !ends.contains(at));
        free.filter(|&at| test(at)).collect()
    };
    let unknown = unknown(head, header);
    let exact = all(&|at| header.cell(at).eq_ignore_ascii_case("weight"));
    let known = all(&|at| is_weight(head, header, at) && head.kind(at) != Kind::Missing);
    let is_free = |at| unknown.binary_search(&at).is_ok() && !has_word(header.cell(at), "id key");
    let numbers = all(&|at| is_free(at) && head.kind(at) == Kind::Number);
    match (&exact[..], &known[..], &numbers[..]) {
        (&[at], ..) | ([], &[at], _) => Ok(Some(at)),
        (_, &[at, ..], _) | (_, _, &[at, ..]) => {
            let title = quote(header.cell(at).as_bytes());
            let ends = format!("--columns {},{}", ends[0] + 1, ends[1] + 1);
            let advice = format!("give `{ends},{}`, or `{ends}` for none", at + 1);
            header.doubt(format!("leaves open if {title} is the weight; {advice}"))
        }
        _ => Ok(None),
    }
}

fn is_weight(head: &Head, header: &Row, at: usize) -> bool {
    // Under pandas' `,0,1,2`, three rows could be a table.
    let is_third = at == 3 && header.cells == ["", "0", "1", "2"] && head.rows.len() != 3;
    let title = header.cell(at);
    is_third || has_word(title, WEIGHTS) && !has_word(title, "id") && !is_aside(title)
}

/// The columns that are neither weights nor only describe an edge.
fn unknown(head: &Head, header: &Row) -> Columns {
    let is_unknown = |&at: &usize| !is_weight(head, header, at) && !is_aside(header.cell(at));
    (0..header.width()).filter(is_unknown).collect()
}
