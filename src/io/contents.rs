//! A file on the host, in the type that holds its values exactly.

use super::element::Combine;
use super::exact::Exact;
use super::graph::{GraphFile, Opened, mirror};
use super::matrix_market::Field;
use super::text::{Fault, Text, ensure_room};
use super::{FileElement, GraphReader, Input, Triplets, Vertices};
use crate::Result;

/// Entries whose type was chosen by their file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AnyTriplets {
    /// Positions without values. Each holds `true`.
    Pattern(Triplets<bool>),
    /// Whole numbers.
    Integer(Triplets<i64>),
    /// Whole numbers, of which one is above `i64::MAX`.
    Unsigned(Triplets<u64>),
    /// Any other real numbers.
    Real(Triplets<f64>),
    /// Complex numbers, real part first.
    Complex(Triplets<(f64, f64)>),
}

/// What [`GraphReader::read_any`] found in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileContents {
    /// The entries, sorted by row and then column, with no position twice.
    pub triplets: AnyTriplets,
    /// The name of each row and column.
    pub vertices: Vertices,
    /// Whether it is an edge list rather than a Matrix Market file.
    pub is_edge_list: bool,
    /// How many entries were merged into another at the same position. An edge that an undirected
    /// graph lists both ways with one weight does not count.
    pub repeats: usize,
    /// The comments above the entries, without their marks.
    pub comments: Vec<String>,
    /// The titles of an edge list's columns that hold neither vertices nor weights.
    pub unread_columns: Vec<String>,
    /// What was guessed about an edge list's header or weights, as sentences for the user.
    pub assumptions: Vec<String>,
}

impl GraphReader {
    /// Reads the entries that [`read`](Self::read) would, but on the host and in a type that the
    /// file chooses: that of its banner or, for an edge list, an integer type if every weight is
    /// spelled with digits alone. A `pattern` file whose repeats add up gives integers.
    ///
    /// ```
    /// use sparsecl::io::{AnyTriplets, GraphReader};
    ///
    /// let file = GraphReader::new().read_any("fixtures/friends.csv")?;
    /// let AnyTriplets::Integer(edges) = file.triplets else { panic!() };
    /// assert_eq!((edges.entries.len(), file.repeats), (4, 1));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn read_any<'a>(&self, input: impl Into<Input<'a>>) -> Result<FileContents> {
        self.read_contents(input.into(), true)
    }

    /// The same as [`read_any`](Self::read_any), but it ignores the values and gives a pattern.
    pub fn read_pattern<'a>(&self, input: impl Into<Input<'a>>) -> Result<FileContents> {
        self.read_contents(input.into(), false)
    }

    fn read_contents(&self, input: Input, with_values: bool) -> Result<FileContents> {
        input.read(|text, name| self.contents(self.open(text, name)?, text, with_values))
    }

    fn contents(
        &self,
        opened: Opened,
        text: &mut Text,
        with_values: bool,
    ) -> Result<FileContents, Fault> {
        let field = opened.field();
        let (mut triplets, facts) = match field {
            _ if !with_values => (opened.read::<bool>(text)?)
                .split(|values| AnyTriplets::Pattern(values.map(|_| true))),
            Some(Field::Real) => opened.read(text)?.split(AnyTriplets::Real),
            Some(Field::Complex) => opened.read(text)?.split(AnyTriplets::Complex),
            Some(Field::Pattern) => opened.read(text)?.split(AnyTriplets::Integer),
            Some(Field::Integer) | None => {
                let GraphFile { edges, facts } = opened.read(text)?;
                (Exact::settle(edges)?, facts)
            }
        };
        let is_edge_list = facts.symmetry.is_none();
        let plan = (is_edge_list, self.mirrors(&facts));
        let repeats = match &mut triplets {
            AnyTriplets::Pattern(triplets) => tidy(&mut triplets.entries, plan),
            AnyTriplets::Integer(triplets) => tidy(&mut triplets.entries, plan),
            AnyTriplets::Unsigned(triplets) => tidy(&mut triplets.entries, plan),
            AnyTriplets::Real(triplets) => tidy(&mut triplets.entries, plan),
            AnyTriplets::Complex(triplets) => tidy(&mut triplets.entries, plan),
        }?;
        let may_be_pattern = facts.lacks_weights || field == Some(Field::Pattern);
        let triplets = match triplets {
            AnyTriplets::Integer(ones)
                if may_be_pattern && ones.entries.iter().all(|e| e.2 == 1) =>
            {
                AnyTriplets::Pattern(ones.map(|_| true))
            }
            other => other,
        };
        let without_mark = |comment: &[u8]| {
            let text = String::from_utf8_lossy(comment);
            let text = text.trim_start_matches(['%', '#']);
            text.strip_prefix(' ').unwrap_or(text).to_owned()
        };
        ensure_room::<u8>(text.comments().map(|line| 3 * line.text.len() + 64).sum())?;
        let comments = text.comments().map(|line| without_mark(line.text));
        Ok(FileContents {
            triplets,
            vertices: facts.vertices,
            is_edge_list,
            repeats,
            comments: comments.collect(),
            unread_columns: facts.unread_columns,
            assumptions: facts.assumptions,
        })
    }
}

/// Sorts, merges repeats and mirrors. Returns how many entries were merged.
fn tidy<T: FileElement>(
    entries: &mut Vec<(usize, usize, T)>,
    (is_edge_list, mirrors): (bool, bool),
) -> Result<usize, Fault> {
    let (listed, least) = (entries.len(), T::least_of_repeats());
    match is_edge_list {
        true => merge(entries, |a, b| Some(least(a, b)))?,
        false => merge(entries, Combine::checked_sum)?,
    }
    let (repeats, mut unequal) = (listed - entries.len(), 0);
    if mirrors {
        mirror(entries)?;
        merge(entries, |a, b| {
            unequal += usize::from(a != b);
            Some(least(a, b))
        })?;
    }
    Ok(repeats + unequal / 2)
}

fn merge<T: FileElement>(
    entries: &mut Vec<(usize, usize, T)>,
    mut combine: impl FnMut(T, T) -> Option<T>,
) -> Result<(), Fault> {
    ensure_room::<(usize, usize, T)>(entries.len() / 2)?; // For the stable sort.
    entries.sort_by_key(|&(row, column, _)| (row as u64) << 32 | column as u64);
    let mut overflow = None;
    entries.dedup_by(|&mut (row, column, value), kept| {
        let is_repeat = (row, column) == (kept.0, kept.1);
        match is_repeat.then(|| combine(kept.2, value)) {
            Some(Some(combined)) => kept.2 = combined,
            Some(None) => _ = overflow.get_or_insert((row + 1, column + 1)),
            None => {}
        }
        is_repeat
    });
    overflow.map_or(Ok(()), |position| {
        let reason = format!(
            "the sum at {position:?} does not fit in {}",
            T::name_in_messages()
        );
        Err(Fault::Values(reason))
    })
}
