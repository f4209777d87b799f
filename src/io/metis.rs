//! METIS's graphs: `VERTICES EDGES [FORMAT [CONSTRAINTS]]`, and then a line of neighbours for each
//! vertex, which may be blank.

use super::Vertices;
use super::element::Parse;
use super::file::{Direction, GraphFile};
use super::number::{index, value, whole};
use super::parallel::parse_blocks;
use super::text::{Block, Fault, Line, Text, words};
use crate::device::reserve_on_huge_pages;

const OR_EDGE_LIST: &str = "if this is an edge list, and not METIS's format, give `--columns 1,2`";

pub struct Sizes {
    line: u64,
    vertices: usize,
    edges: usize,
    /// How many numbers describe the vertex itself, before its neighbours.
    own_numbers: usize,
    has_weights: bool,
}

enum Item<T> {
    Comment,
    /// The line's number, a neighbour and the weight.
    Edge(u64, usize, T),
}

impl Sizes {
    /// Consumes the first line, if it is of this kind. Sorted lines with tabs are an edge list.
    pub fn find(text: &mut Text) -> Result<Option<Self>, Fault> {
        let lines = text.look_ahead()?;
        let rows = || Block::lines_of(lines).filter(|line| !line.is_comment());
        let source = |line: Line| words(line.text).next().and_then(|word| whole(word).ok());
        let is_edge_list =
            rows().all(|line| line.text.contains(&b'\t')) && rows().is_sorted_by_key(source);
        let sizes = rows().next().filter(|_| !is_edge_list).and_then(Self::parse);
        Ok(sizes.inspect(|_| text.skip()))
    }

    fn parse(line: Line) -> Option<Self> {
        let number = |word| Some(str::from_utf8(word).ok()?.parse::<u32>().ok()? as usize);
        let numbers: Vec<_> = words(line.text).map(number).collect::<Option<_>>()?;
        let (&[vertices, edges], rest) = numbers.split_first_chunk()?;
        let format = rest.first().copied().unwrap_or(0);
        let [has_sizes, has_own_weights, has_weights] =
            [format / 100, format / 10 % 10, format % 10];
        (rest.len() <= 2 && has_sizes.max(has_own_weights).max(has_weights) <= 1).then(|| Self {
            line: line.number,
            vertices,
            edges,
            own_numbers: has_sizes + has_own_weights * rest.get(1).map_or(1, |&count| count.max(1)),
            has_weights: has_weights == 1,
        })
    }

    pub fn read<T: Parse>(&self, text: &mut Text) -> Result<GraphFile<T>, Fault> {
        let neighbours = |line: Line, items: &mut Vec<Item<T>>| {
            if line.is_comment() {
                items.push(Item::Comment);
                return Ok(());
            }
            let mut fields = words(line.text).skip(self.own_numbers);
            while let Some(word) = fields.next() {
                let neighbour = index("vertex", self.vertices, word)
                    .map_err(|why| format!("{why}; {OR_EDGE_LIST}"))?;
                let weight = match self.has_weights {
                    true => fields.next().ok_or("the last neighbour has no weight")?,
                    false => b"1",
                };
                items.push(Item::Edge(line.number, neighbour, value(weight)?));
            }
            Ok(())
        };
        let (mut entries, mut first_line) = (Vec::new(), self.line + 1);
        let parse = |block: &Block, items: &mut Vec<_>| block.parse(|_| None, neighbours, items);
        parse_blocks(text, parse, |_, items| {
            reserve_on_huge_pages(&mut entries, items.len())?;
            for item in items {
                match item {
                    Item::Comment => first_line += 1,
                    Item::Edge(line, ..) if line - first_line >= self.vertices as u64 => {
                        let reason = format!(
                            "line {} promises {} vertices, but more follow; {OR_EDGE_LIST}",
                            self.line, self.vertices
                        );
                        return Err(Fault::Line(line, reason));
                    }
                    Item::Edge(line, target, weight) => {
                        entries.push(((line - first_line) as usize, target, weight))
                    }
                }
            }
            Ok(entries.len())
        })?;
        let upwards = entries.iter().filter(|entry| entry.0 < entry.1).count();
        if (upwards, entries.len()) != (self.edges, 2 * self.edges) {
            let (line, promised, found) = (self.line, self.edges, entries.len());
            return Err(text.fault_at_end(format!("line {line} promises {promised} edges, each at both its ends, but the {found} neighbours are not those; {OR_EDGE_LIST}")));
        }
        let (vertices, has_weights) = (Vertices::one_to(self.vertices), self.has_weights);
        Ok(GraphFile::new(entries, vertices, Direction::BothWays, has_weights))
    }
}
