//! What only the whole file can tell about its first rows.

use std::collections::BTreeSet;

use super::head::{Head, are_alike};
use super::sample::{Kind, Row, are_written_plainly};
use super::titles::Pair;
use crate::io::Vertices;
use crate::io::share::{Share, decode, encode};
use crate::io::text::Fault;

type Edges<'a, T> = &'a [(usize, usize, T)];

/// Refuses a file whose first rows may be other than they were taken for.
pub fn settle<T>(
    head: &Head,
    columns: &[usize],
    names: &Vertices,
    edges: Edges<T>,
    share: Share,
) -> Result<(), Fault> {
    let ends_of =
        |edge: Option<&(usize, usize, T)>| edge.map_or((0, 0), |it| (it.0 as u32, it.1 as u32));
    let runs = share.all((!edges.is_empty(), ends_of(edges.first()), ends_of(edges.last())));
    let holders = || runs.iter().enumerate().filter(|(_, run)| run.0);
    let (Some(first), Some((opener, &(_, edge, _))), Some((closer, &(_, _, last)))) =
        (head.first(), holders().next(), holders().next_back())
    else {
        return Ok(());
    };
    let edge = (edge.0 as usize, edge.1 as usize);
    let below = edges.get(usize::from(share.rank == opener)..).unwrap_or_default();
    let find = |from, to| [names.index_of(from), names.columns().index_of(to)];
    let ends = |row| find(Row::cell(row, columns[0]), row.cell(columns[1]));
    let is_edge = |ends: [Option<usize>; 2]| {
        !ends.contains(&None) && share.any(edges.iter().any(|it| [Some(it.0), Some(it.1)] == ends))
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
    let unmarked = &below[..below.len().saturating_sub(usize::from(share.rank == closer))];
    let is_counted = last.0 == last.1 && counts(first, names, unmarked, share)?
        || counts(first, names, below, share)?;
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
    match may_be_header && !share.any(below.iter().any(meets)) {
        true if columns.len() > 2 => or_edge(first, "a header", "--header --columns 1,2,3"),
        true => or_edge(first, "a header", "--header"),
        false => Ok(()),
    }
}

/// Whether a row counts the vertices and the edges below it, as `n m` or as `rows columns m`.
fn counts<T>(row: &Row, names: &Vertices, below: Edges<T>, share: Share) -> Result<bool, Fault> {
    let edges = share.total(below.len());
    let numbers: Vec<usize> = row.cells.iter().map_while(|it| it.parse().ok()).collect();
    let bounds = match numbers[..] {
        _ if edges == 0 || numbers.len() < row.filled() => return Ok(false),
        [n, m] | [n, m, _] if m == edges && m + 1 >= numbers.len() => [n, n],
        [n, m] if m > 2 && m.checked_mul(2) == Some(edges) => [n, n], // Listed both ways.
        [n, k, m] if m == edges && (n == k || m > 2 || names.is_bipartite()) => [n, k],
        _ => return Ok(false),
    };
    let number = |names: &Vertices, index| names.name(index)?.to_string().parse::<usize>().ok();
    let ends = |it: &(usize, usize, T)| [number(names, it.0), number(names.columns(), it.1)];
    let is_within = |it| (0..2).all(|side| ends(it)[side].is_some_and(|end| end <= bounds[side]));
    let mut used: BTreeSet<_> = below.iter().flat_map(|it| [it.0 as u32, it.1 as u32]).collect();
    share.each_other(&encode(used.iter().copied()), |theirs| {
        used.extend(decode::<u32>(theirs));
        Ok(())
    })?;
    Ok(bounds == [used.len(); 2] || share.every(below.iter().all(is_within)))
}
