//! The graphs of the DIMACS and PACE challenges: `p sp 3 2`, and then `a 1 2 5` for each edge.

use super::Vertices;
use super::element::Parse;
use super::file::{Direction, GraphFile};
use super::number::{index, value, whole};
use super::parallel::parse_blocks;
use super::share::Share;
use super::text::{Block, Fault, Line, Text, quote, words};
use crate::device::reserve_on_huge_pages;

/// What the line `p KIND VERTICES EDGES` says.
pub struct Problem {
    line: u64,
    vertices: usize,
    edges: usize,
    direction: Direction,
}

/// A comment, or what a problem says about one vertex.
fn is_remark(line: Line) -> bool {
    line.is_comment() || matches!(words(line.text).next(), Some(b"c" | b"n"))
}

impl Problem {
    /// Consumes the lines up to the problem's, if the text is of this kind.
    pub fn find(text: &mut Text) -> Result<Option<Self>, Fault> {
        let first = Block::lines_of(text.look_ahead()?).find(|&line| !is_remark(line));
        let Some(problem) = first.and_then(Self::parse) else {
            return Ok(None);
        };
        if let Some(line) =
            first.filter(|line| matches!(words(line.text).nth(1), Some(b"cnf" | b"wcnf" | b"hs")))
        {
            return Err(line.fault("this problem lists clauses or sets, and is no graph"));
        }
        while text.peek()?.is_some_and(|line| line.number < problem.line) {
            text.keep_as_comment();
        }
        text.skip();
        Ok(Some(problem))
    }

    fn parse(line: Line) -> Option<Self> {
        let size = |word| u32::try_from(whole(word).ok()?).ok().map(|size| size as usize);
        let (kind, vertices, edges) = match words(line.text).collect::<Vec<_>>()[..] {
            [b"p", kind @ b"ocr", fixed, free, edges, ..] => {
                (kind, size(fixed)? + size(free)?, edges)
            }
            [b"p", kind, vertices, edges] if kind[0].is_ascii_alphabetic() => {
                (kind, size(vertices)?, edges)
            }
            _ => return None,
        };
        Some(Self {
            line: line.number,
            vertices,
            edges: size(edges)?,
            direction: match kind {
                b"sp" | b"max" | b"min" | b"asn" | b"arc" | b"mcf" => Direction::OneWay,
                _ => Direction::BothWays,
            },
        })
    }

    pub fn read<T: Parse>(&self, text: &mut Text, share: Share) -> Result<GraphFile<T>, Fault> {
        share.narrow(text, |_| 0)?;
        let (mut entries, mut has_weights) = (Vec::new(), false);
        let edge = |line: Line| {
            if is_remark(line) {
                return Ok(None);
            }
            let mut fields = words(line.text).peekable();
            fields.next_if(|word| matches!(*word, b"a" | b"e"));
            let (Some(source), Some(target), weight, None) =
                (fields.next(), fields.next(), fields.next(), fields.next())
            else {
                return Err(format!(
                    "expected `[a] source target [weight]`, found {}",
                    quote(line.text)
                ));
            };
            let [source, target] =
                [source, target].map(|word| index("vertex", self.vertices, word));
            Ok(Some((source?, target?, weight.map(value).transpose()?)))
        };
        let parse = |block: &Block, items: &mut Vec<_>| {
            block.parse(|_| None, |line, items| edge(line).map(|edge| items.extend(edge)), items)
        };
        parse_blocks(text, parse, |_, edges| {
            reserve_on_huge_pages(&mut entries, edges.len())?;
            for (source, target, weight) in edges {
                has_weights |= weight.is_some();
                entries.push((source, target, weight.unwrap_or(T::from_small(1))));
            }
            Ok(entries.len())
        })?;
        let (vertices, direction) = (Vertices::one_to(self.vertices), self.direction);
        // Some files list an undirected edge both ways, and count it once.
        let (line, promised, found) = (self.line, self.edges, share.total(entries.len()));
        let is_kept =
            found == promised || (direction != Direction::OneWay && found == 2 * promised);
        if !is_kept && share.is_last() {
            return Err(text.fault_at_end(format!(
                "line {line} promises {promised} edges, but the file has {found}"
            )));
        }
        Ok(GraphFile::new(entries, vertices, direction, share.any(has_weights)))
    }
}
