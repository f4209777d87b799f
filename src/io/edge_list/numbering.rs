//! From the names in an edge list to indices.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::io::number::lacks_digits;
use crate::io::text::{Fault, ensure_room, quote};
use crate::io::vertices::{Name, Vertices};

/// Gives each new name the next provisional index.
#[derive(Default)]
pub struct Numbering {
    indices: FxHashMap<Name, usize>,
    /// How many names are words, which spell no 64-bit number in any way.
    words: usize,
    first_word: Option<(u64, String)>,
    /// The first name such as `1.2E+18`, and the first such as `12e3`, which among words is one.
    first_rounded: [Option<(u64, String)>; 2],
}

impl Numbering {
    pub fn reserve(&mut self, more: usize) -> Result<(), Fault> {
        Ok(self.indices.try_reserve(more)?)
    }

    /// The provisional index of a name that occurs on `line`.
    #[inline]
    pub fn index(&mut self, name: Name, line: u64) -> usize {
        let next = self.indices.len();
        match self.indices.entry(name) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                if let Name::Text(text) = new.key()
                    && Name::number(text).is_none()
                {
                    self.words += 1;
                    self.first_word
                        .get_or_insert_with(|| (line, text.to_string()));
                }
                if let Name::Text(text) = new.key()
                    && lacks_digits(text)
                {
                    self.first_rounded[usize::from(!text.contains('+'))]
                        .get_or_insert_with(|| (line, text.to_string()));
                }
                *new.insert(next)
            }
        }
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn contains(&self, name: &Name) -> bool {
        self.indices.contains_key(name)
    }

    pub fn has_words(&self) -> bool {
        self.words > 0
    }

    /// The sorted names, and the final index for each provisional one.
    ///
    /// Unless `verbatim` is set, `7`, `007` and `7.0` are one vertex in a file of numbers, and
    /// a few words among numbers are taken for a mistake.
    pub fn finish(self, verbatim: bool) -> Result<(Vertices, Vec<usize>), Fault> {
        let is_numeric = !verbatim && !self.has_words();
        let [with_sign, without] = self.first_rounded;
        if let Some((line, name)) = with_sign.or(without.filter(|_| is_numeric))
            && !verbatim
        {
            let reason = format!(
                "the vertex {} may have been rounded, as spreadsheets do; write all its digits, \
                 or read the vertices as text (`--text-names`)",
                quote(name.as_bytes())
            );
            return Err(Fault::Line(line, reason));
        }
        if let Some((line, word)) = self.first_word
            && !verbatim
            && 2 * self.words < self.indices.len()
        {
            let reason = format!(
                "the vertex {} is not a 64-bit whole number, as most others are; mend the line, \
                 or read the vertices as text (`--text-names`)",
                quote(word.as_bytes())
            );
            return Err(Fault::Line(line, reason));
        }

        ensure_room::<((Name, usize), Name, usize)>(self.indices.len())?;
        let mut names: Vec<_> = self.indices.into_iter().collect();
        for (name, _) in names.iter_mut().filter(|_| is_numeric) {
            if let Name::Text(text) = name
                && let Some(number) = Name::number(text)
            {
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
