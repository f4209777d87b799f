//! Edge lists: SNAP's text files, CSV and their relatives.
//!
//! A file is read if it describes itself, if its columns have known titles, or if it plainly has
//! two columns and perhaps a weight. Where two readings would give different answers, the error
//! shows the line, says what is in doubt, and names the option that settles it.

mod columns;
mod doubts;
mod fields;
mod head;
mod layout;
mod sample;
mod titles;

use super::element::Parse;
use super::file::{Declared, GraphFile};
use super::numbering::Edges;
use super::options::Hints;
use super::parallel::parse_blocks;
use super::share::Share;
use super::text::{Block, Fault, Line, Lines, Text, quote};
use fields::Fields;
use head::Head;
use layout::Layout;
pub use layout::starts_as_formula;
use titles::Pair;

/// Reads the edges in the file's order, repeats included.
pub(super) fn read<T: Parse>(
    text: &mut Text,
    share: Share,
    hints: &Hints,
    declared: Declared,
) -> Result<GraphFile<T>, Fault> {
    let head = Head::read(text, hints, declared.delimiter)?;
    let mut edges = Edges::new(&declared);
    let Some(first) = head.first() else {
        return edges.finish(hints.text_names, share);
    };
    let is_plain = hints.columns.is_none() && head.header.is_none() && !declared.is_konect;
    let columns = match (&hints.columns, &head.header) {
        (Some(given), _) => columns::given(&head, first, given)?,
        (None, Some(header)) => {
            let ends = columns::titled_ends(&head, header, declared.is_bipartite)?;
            match columns::titled_weight(&head, header, &ends) {
                Err(doubt) if T::IS_WEIGHT => return Err(doubt),
                weight => ends.into_iter().chain(weight.unwrap_or(None)).collect(),
            }
        }
        (None, None) if is_plain => columns::plain(&head, first, T::IS_WEIGHT)?,
        (None, None) => (0..first.filled().clamp(2, 3)).collect(),
    };
    if T::IS_WEIGHT && columns.len() > 2 && hints.titles().next().is_none() {
        columns::check_keys(&head, first, columns[2])?;
    }
    // Words in one column and numbers in the other are no slip, unless there is a third.
    let differ = head.kind(columns[0]) != head.kind(columns[1]) && head.rows.len() > 2;
    edges.may_mix = differ && !(is_plain && columns.len() > 2);
    let layout = Layout::new(&head, first, columns, hints, is_plain);

    // An item is an edge, or the line of a comment that could be one.
    let parse = |lines: Lines, items: &mut Vec<_>| {
        Fields::each_row(lines, head.delimiter, |line, row| {
            match line.is_comment() {
                true if layout.is_doubtful::<T>(line, row.ok())? => items.push(Err(line.number)),
                true => {}
                false => items.extend(layout.edge(line, row?)?.map(Ok)),
            }
            Ok(true)
        })
    };
    let is_in_table = |line: &Line| head.header.is_none() || line.number > first.line;
    for line in text.comments().filter(is_in_table) {
        let mut items = Vec::new();
        parse((line.number - 1, &[line.text, b"\n"].concat()), &mut items)?;
        edges.add(items.into_iter())?;
    }
    let parse = |block: &Block, items: &mut Vec<_>| parse(block.rest(), items);
    share.narrow(text, |_| 0)?;
    parse_blocks(text, parse, |_, items| edges.add(items))?;
    let mut file = edges.finish(hints.text_names, share)?;

    let facts = &mut file.facts;
    if hints.header.is_none() && !declared.is_konect {
        doubts::settle(&head, &layout.columns, &facts.vertices, &file.edges.entries, share)?;
    }
    facts.has_weights |= head.rows.is_empty() && layout.columns.len() > 2;
    facts.titles = head.titles.iter().map(|row| row.text.clone()).collect();
    if let Some(header) = &head.header {
        let is_read = |at| layout.columns.contains(&at) || layout.direction == Some(at);
        let unread = (0..header.width()).filter(|&at| !is_read(at) && !header.cell(at).is_empty());
        facts.unread_columns = unread.map(|at| header.cell(at).into()).collect();
        facts.header_line = Some(header.line);
        if hints.header.is_none() && hints.columns.is_none() && Pair::all(&header.cells).is_empty()
        {
            let header = quote(header.text.as_bytes());
            facts.assumptions = vec![format!("{header} is a header, with the source first")];
        }
    }
    Ok(file)
}
