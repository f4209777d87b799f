//! From edges between names to a matrix between indices.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::element::Parse;
use super::file::{Declared, Direction, GraphFile};
use super::merge::{mirror, pair_off};
use super::share::Share;
use super::text::{Fault, ensure_room, quote};
use super::vertices::{Name, Spelling, Vertices};
use crate::device::reserve_on_huge_pages;

const ROUNDED: &str = "may have been rounded, as spreadsheets do; write all its digits";
const STRAY: &str =
    "is not a 64-bit whole number, as most others are; mend the line, choose other `--columns`";

/// A row of an edge list.
pub struct Edge<T> {
    pub line: u64,
    pub ends: [Name; 2],
    pub weight: Option<T>,
    pub is_undirected: bool,
}

/// The edges so far, between provisional indices.
pub struct Edges<'a, T> {
    declared: &'a Declared,
    /// The second is only for a bipartite graph's targets.
    numberings: [Numbering; 2],
    /// The edges whose rows call them undirected come second.
    entries: [Vec<(usize, usize, T)>; 2],
    has_weights: bool,
    doubtful_comment: Option<u64>,
    /// Whether a few words among numbers are names, rather than a slip.
    pub may_mix: bool,
}

impl<'a, T: Parse> Edges<'a, T> {
    pub fn new(declared: &'a Declared) -> Self {
        Self {
            declared,
            numberings: Default::default(),
            entries: Default::default(),
            has_weights: false,
            doubtful_comment: None,
            may_mix: false,
        }
    }

    /// Takes in edges, and the lines of comments that could be edges. Returns the edges so far.
    pub fn add(
        &mut self,
        items: impl ExactSizeIterator<Item = Result<Edge<T>, u64>>,
    ) -> Result<usize, Fault> {
        let (count, targets) = (items.len(), usize::from(self.declared.is_bipartite));
        reserve_on_huge_pages(&mut self.entries[0], count)?;
        self.entries[1].try_reserve(count)?;
        self.numberings[0].reserve(2 * count)?;
        self.numberings[1].reserve(targets * count)?;
        for item in items {
            match item {
                Ok(Edge { line, ends: [source, target], weight, is_undirected }) => {
                    let source = self.numberings[0].index(source, line);
                    let target = self.numberings[targets].index(target, line);
                    self.has_weights |= weight.is_some();
                    let weight = weight.unwrap_or(T::from_small(1));
                    self.entries[usize::from(is_undirected)].push((source, target, weight));
                }
                Err(line) => _ = self.doubtful_comment.get_or_insert(line),
            }
        }
        Ok(self.entries.iter().map(Vec::len).sum())
    }

    pub fn finish(mut self, verbatim: bool, share: Share) -> Result<GraphFile<T>, Fault> {
        self.numberings.iter_mut().try_for_each(|numbering| numbering.pool(share))?;
        let ([sources, targets], [mut entries, mut undirected]) = (self.numberings, self.entries);
        if let Some(line) = self.doubtful_comment
            && (sources.words > 0 || sources.indices.is_empty())
        {
            let reason = "this could be a comment or an edge; put a space after the mark of a \
                          comment, or quotes around a name";
            return Err(Fault::Line(line, reason.into()));
        }
        let (mut vertices, rows) = sources.finish(verbatim, self.may_mix)?;
        let (targets, columns) = targets.finish(verbatim, self.may_mix)?;
        let columns = if self.declared.is_bipartite {
            vertices = vertices.with_columns(targets);
            &columns
        } else {
            &rows
        };
        for (source, target, _) in entries.iter_mut().chain(&mut undirected) {
            (*source, *target) = (rows[*source], columns[*target]);
        }
        let holders = share.total(usize::from(!undirected.is_empty()));
        let is_undirected =
            self.declared.is_undirected || share.every(entries.is_empty()) && holders > 0;
        // A bipartite graph's matrix holds each edge once.
        let is_square = !vertices.is_bipartite();
        if is_square && !is_undirected {
            if holders > 1 {
                let reason = "several processes cannot share a file that has both directed and \
                              undirected rows; convert it to .npz first";
                return Err(Fault::Values(reason.into()));
            }
            pair_off(&mut undirected)?;
            mirror(&mut undirected)?;
        }
        entries.try_reserve(undirected.len())?;
        entries.append(&mut undirected);
        let direction = match is_square && is_undirected {
            true => Direction::BothWays,
            false => Direction::OneWay,
        };
        Ok(GraphFile::new(entries, vertices, direction, share.any(self.has_weights)))
    }
}

/// Gives each new name the next provisional index.
#[derive(Default)]
struct Numbering {
    indices: FxHashMap<Name, usize>,
    /// One more than the index of each small number that has been seen, which spares its hashing.
    small: Vec<u32>,
    words: usize,
    first_word: Option<(u64, Name)>,
    first_rounded: Option<(u64, Name)>,
}

impl Numbering {
    /// The provisional index of a name that occurs on `line`.
    #[inline]
    fn index(&mut self, name: Name, line: u64) -> usize {
        let slot = match name {
            Name::Number(number) if number < self.small.len() as u64 => number as usize,
            _ => return self.hashed_index(name, line),
        };
        if self.small[slot] == 0 {
            self.small[slot] = (self.hashed_index(name, line) + 1) as u32;
        }
        self.small[slot].wrapping_sub(1) as usize
    }

    /// Makes room for `more` names.
    fn reserve(&mut self, more: usize) -> Result<(), Fault> {
        self.indices.try_reserve(more)?;
        let length = self.small.len().max(4 * self.indices.capacity());
        self.small.try_reserve(length - self.small.len())?;
        self.small.resize(length, 0);
        Ok(())
    }

    fn hashed_index(&mut self, name: Name, line: u64) -> usize {
        let next = self.indices.len();
        match self.indices.entry(name) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let first = || (line, new.key().clone());
                match new.key().spelling() {
                    Spelling::Word => {
                        self.words += 1;
                        self.first_word.get_or_insert_with(first);
                    }
                    Spelling::Rounded => _ = self.first_rounded.get_or_insert_with(first),
                    Spelling::Digits | Spelling::Float(_) => {}
                }
                *new.insert(next)
            }
        }
    }

    /// Takes in the names that the other readers have met, and the lines of those that may be slips.
    fn pool(&mut self, share: Share) -> Result<(), Fault> {
        if share.is_whole() {
            return Ok(());
        }
        let marked = self.first_word.iter().chain(&self.first_rounded);
        let marked = marked.map(|(line, name)| format!("{name}\t{line}\n"));
        let own: String =
            marked.chain(self.indices.keys().map(|name| format!("{name}\n"))).collect();
        share.each_other(own.as_bytes(), |theirs| {
            for row in String::from_utf8_lossy(theirs).lines() {
                let (name, line) = row.split_once('\t').unwrap_or((row, ""));
                let (name, line) = (Name::verbatim(name), line.parse().unwrap_or(u64::MAX));
                let first = match name.spelling() {
                    Spelling::Word => &mut self.first_word,
                    Spelling::Rounded => &mut self.first_rounded,
                    Spelling::Digits | Spelling::Float(_) => &mut None,
                };
                if first.as_ref().is_none_or(|first| line < first.0) {
                    *first = Some((line, name.clone()));
                }
                self.indices.try_reserve(1)?;
                self.hashed_index(name, line);
            }
            Ok(())
        })
    }

    /// The sorted names, and the final index for each provisional one.
    ///
    /// Unless `verbatim` is set, `7` and `7.0` are one vertex in a file of numbers, and a few
    /// words among numbers are taken for a mistake.
    fn finish(self, verbatim: bool, may_mix: bool) -> Result<(Vertices, Vec<usize>), Fault> {
        let is_numeric = !verbatim && self.words == 0;
        let has_strays = !may_mix && 2 * self.words < self.indices.len();
        let slip = match (self.first_rounded, self.first_word) {
            (Some(at), _) => Some((at, ROUNDED)),
            (_, Some(at)) if has_strays => Some((at, STRAY)),
            _ => None,
        };
        if let Some(((line, name), why)) = slip.filter(|_| !verbatim) {
            let name = quote(name.to_string().as_bytes());
            let reason =
                format!("the vertex {name} {why}, or read the vertices as text (`--text-names`)");
            return Err(Fault::Line(line, reason));
        }

        ensure_room::<((Name, usize), Name, usize)>(self.indices.len())?;
        let mut names: Vec<_> = self.indices.into_iter().collect();
        for (name, _) in names.iter_mut().filter(|_| is_numeric) {
            if let Spelling::Float(number) = name.spelling() {
                *name = number;
            }
        }
        names.sort_unstable();
        let (mut sorted, mut final_indices) =
            (Vec::with_capacity(names.len()), vec![0; names.len()]);
        for (name, provisional) in names {
            if sorted.last() != Some(&name) {
                sorted.push(name);
            }
            final_indices[provisional] = sorted.len() - 1;
        }
        Ok((Vertices::sorted(sorted), final_indices))
    }
}
