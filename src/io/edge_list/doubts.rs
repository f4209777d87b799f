//! What only the whole file can tell about its first rows.

use std::collections::BTreeSet;

use super::head::{Head, are_alike};
use super::sample::{Kind, Row, are_written_plainly};
use super::titles::Pair;
use crate::io::Vertices;
use crate::io::text::Fault;

type Edges<'a, T> = &'a [(usize, usize, T)];

/// Refuses a file whose first rows may be other than they were taken for.
pub fn settle<T>(
    head: &Head,
    columns: &[usize],
    names: &Vertices,
    edges: Edges<T>,
) -> Result<(), Fault> {
    let (Some(first), [edge, below @ ..]) = (head.first(), edges) else {
        return Ok(());
    };
    let find = |from, to| [names.index_of(from), names.columns().index_of(to)];
    let ends = |row| find(Row::cell(row, columns[0]), row.cell(columns[1]));
    let is_edge = |ends: [Option<usize>; 2]| {
        !ends.contains(&None) && edges.iter().any(|it| [Some(it.0), Some(it.1)] == ends)
    };
    let or_edge = |row: &Row, what: &str, option: &str| {
        let option = format!("`{option}` or `--no-header`");
        row.doubt(format!("could be {what} or an edge; give {option}"))
    };
    let is_like_edge = |title: &&Row| title.filled() == first.filled();
    let like_edges: Vec<_> = head.titles.iter().filter(is_like_edge).collect();
    if let [title, more @ ..] = &like_edges[..]
        && (ends(title) != [None; 2] || !more.is_empty())
    {
        return or_edge(title, "a title", &format!("--skip {}", first.line - 1));
    }
    if head.header.is_some() {
        let advice = "remove it there, or give `--header` if that is an edge";
        return match ends(first) {
            ends if is_edge(ends) => first.doubt(format!("occurs again below; {advice}")),
            [None, None] => Ok(()),
            _ if first.cell(0).is_empty() || Pair::is_sure(&first.cells) => Ok(()),
            _ => or_edge(first, "a header", "--header"),
        };
    }
    if is_edge(find("source", "target")) {
        return first.doubt("stands above `source,target`; move that up, or give `--no-header`");
    }
    // A last row such as `0 0` may only mark the end.
    let unmarked = below.split_last().filter(|(last, _)| last.0 == last.1);
    let mut lists = unmarked.map(|(_, rest)| rest).into_iter().chain([below]);
    let is_counted = lists.any(|list| !list.is_empty() && counts(first, names, list));
    if is_counted && !are_written_plainly(&head.rows) {
        let skip = format!("--skip {}", first.line);
        return or_edge(first, "the numbers of vertices and edges,", &skip);
    }
    // A header is unlike the rows below it, and its titles do not occur again.
    let numbers = |row: &Row| row.numbers([columns[0], columns[1]]);
    let is_weight = |&at: &usize| first.kind(at) == Kind::Number && first.cell(at) != "0";
    let has_weight = columns.get(2).is_some_and(is_weight) && Pair::all(&first.cells).is_empty();
    let may_be_header = match (numbers(first), head.rows.get(1).map(numbers)) {
        (2, Some(0)) => true,
        (0, Some(_)) => !has_weight && !are_alike(&head.rows),
        _ => false,
    };
    let meets = |&(from, to, _): &(usize, usize, T)| {
        from == edge.0 || to == edge.1 || !names.is_bipartite() && (from == edge.1 || to == edge.0)
    };
    match may_be_header && !below.iter().any(meets) {
        true if columns.len() > 2 => or_edge(first, "a header", "--header --columns 1,2,3"),
        true => or_edge(first, "a header", "--header"),
        false => Ok(()),
    }
}

/// Whether a row counts the vertices and the edges below it, as `n m` or as `rows columns m`.
fn counts<T>(row: &Row, names: &Vertices, below: Edges<T>) -> bool {
    let numbers: Vec<usize> = row.cells.iter().map_while(|it| it.parse().ok()).collect();
    let bounds = match numbers[..] {
        _ if numbers.len() < row.filled() => return false,
        [n, m] | [n, m, _] if m == below.len() && m + 1 >= numbers.len() => [n, n],
        [n, m] if m > 2 && m.checked_mul(2) == Some(below.len()) => [n, n], // Listed both ways.
        [n, k, m] if m == below.len() && (n == k || m > 2 || names.is_bipartite()) => [n, k],
        _ => return false,
    };
    let number = |names: &Vertices, index| names.name(index)?.to_string().parse::<usize>().ok();
    let ends = |it: &(usize, usize, T)| [number(names, it.0), number(names.columns(), it.1)];
    let is_within = |it| (0..2).all(|side| ends(it)[side].is_some_and(|end| end <= bounds[side]));
    let used: BTreeSet<_> = below.iter().flat_map(|it| [it.0, it.1]).collect();
    bounds == [used.len(); 2] || below.iter().all(is_within)
}
