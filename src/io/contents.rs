//! A file on the host, in the type that holds its values exactly.

use std::path::Path;

use super::exact::Exact;
use super::file::{Facts, GraphFile, Source};
use super::file_name::ending;
use super::matrix_market::Field;
use super::merge::{merge, sort};
use super::share::Share;
use super::text::{Fault, ensure_room};
use super::{Dtype, FileElement, GraphReader, Input, Merge, Triplets, Vertices};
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
    /// The entries, sorted by row and then column. No position is there twice, but for
    /// [`GraphReader::keep_repeats`].
    pub triplets: AnyTriplets,
    /// The name of each row and column.
    pub vertices: Vertices,
    /// Whether it is an edge list rather than a Matrix Market or `.npz` file. DIMACS, PACE and METIS
    /// files are.
    pub is_edge_list: bool,
    /// Whether it is a dense Matrix Market array, whose zeros are no edges.
    pub is_array: bool,
    /// The type of the values, if it is an `.npz` file.
    pub dtype: Option<Dtype>,
    /// How many entries were merged into another at the same position. An edge that an undirected
    /// graph lists both ways with one weight does not count.
    pub repeats: usize,
    /// The comments above the entries, without their marks, and the lines of a title.
    pub comments: Vec<String>,
    /// The titles of an edge list's columns that hold neither vertices nor weights.
    pub unread_columns: Vec<String>,
    /// How a header without known titles was read, as sentences for the user.
    pub assumptions: Vec<String>,
}

impl GraphReader {
    /// Reads the entries that [`read`](Self::read) would, but on the host and in a type that the
    /// file chooses: that of its banner, the widest of its `dtype`'s kind or, for an edge list, an integer type if every weight is
    /// spelled with digits alone. A `pattern` file whose repeats add up gives integers.
    ///
    /// ```
    /// use sparsecl::io::{AnyTriplets, GraphReader, Merge};
    ///
    /// let file = GraphReader::new().merge(Merge::Sum).read_any("fixtures/friends.csv")?;
    /// let AnyTriplets::Integer(edges) = file.triplets else { panic!() };
    /// assert_eq!((edges.entries.len(), file.repeats), (4, 1));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn read_any<'a>(&self, input: impl Into<Input<'a>>) -> Result<FileContents> {
        self.contents_of(input.into(), Share::WHOLE, true)
    }

    /// The same as [`read_any`](Self::read_any), but it ignores the values and gives a pattern. A
    /// dense array's zeros are not in it.
    pub fn read_pattern<'a>(&self, input: impl Into<Input<'a>>) -> Result<FileContents> {
        self.contents_of(input.into(), Share::WHOLE, false)
    }

    /// The type and the number of the values, if this is a sound `.npz` file. It reads none of them.
    #[doc(hidden)]
    pub fn archive_values(&self, path: &Path) -> Option<(Dtype, u64)> {
        let values = |source| match source {
            Source::Npz(npz) => Ok(Some((npz.dtype, npz.len))),
            Source::Text(..) => Ok(None),
        };
        // What is read from a pipe would be gone.
        (ending(path) == "npz" && path.is_file()).then(|| self.open(path.into(), values).ok()?)?
    }

    pub(crate) fn contents_of(
        &self,
        input: Input,
        share: Share,
        with_values: bool,
    ) -> Result<FileContents> {
        let reader = if with_values { self.clone() } else { self.clone().merge(Merge::Max) };
        reader.open(input, |source| reader.contents(source, share, with_values))
    }

    /// This reader's entries. If they are to be `tidy`, they are those that [`read`](Self::read)
    /// gives. Otherwise they are as listed, if the device can do the rest.
    #[cfg(feature = "mpi")]
    pub(crate) fn read_share<T: FileElement>(
        &self,
        path: &Path,
        share: Share,
        tidy: bool,
    ) -> Result<(GraphFile<T>, super::reverses::Assembly<T>)> {
        self.open(path.into(), |mut source| {
            let mut file = source.read(self, share)?;
            if let Some(assembly) = self.assembly(&file.facts).filter(|_| !tidy) {
                return Ok((file, assembly));
            }
            self.clone().keep_repeats(false).tidy(&mut file.edges.entries, &file.facts, share)?;
            Ok((file, super::reverses::Assembly { repeats: None, reverses: None }))
        })
    }

    fn contents(
        &self,
        mut source: Source,
        share: Share,
        with_values: bool,
    ) -> Result<FileContents, Fault> {
        let (mut triplets, facts) = match source.field() {
            _ if !with_values => {
                let GraphFile { mut edges, facts } = source.read::<bool>(self, share)?;
                edges.entries.retain(|entry| entry.2 || !facts.is_array);
                (AnyTriplets::Pattern(edges.map(|_| true)), facts)
            }
            Some(Field::Real) => source.read(self, share)?.split(AnyTriplets::Real),
            Some(Field::Complex) => source.read(self, share)?.split(AnyTriplets::Complex),
            Some(Field::Pattern) => source.read(self, share)?.split(AnyTriplets::Integer),
            Some(Field::Integer) | None => {
                let GraphFile { edges, facts } = source.read(self, share)?;
                (Exact::settle(edges, share)?, facts)
            }
        };
        let repeats = match &mut triplets {
            AnyTriplets::Pattern(triplets) => self.tidy(&mut triplets.entries, &facts, share),
            AnyTriplets::Integer(triplets) => self.tidy(&mut triplets.entries, &facts, share),
            AnyTriplets::Unsigned(triplets) => self.tidy(&mut triplets.entries, &facts, share),
            AnyTriplets::Real(triplets) => self.tidy(&mut triplets.entries, &facts, share),
            AnyTriplets::Complex(triplets) => self.tidy(&mut triplets.entries, &facts, share),
        }?;
        let triplets = match triplets {
            AnyTriplets::Integer(ones)
                if !facts.has_weights && share.every(ones.entries.iter().all(|e| e.2 == 1)) =>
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
        ensure_room::<u8>(source.comments().map(|line| 3 * line.text.len() + 64).sum())?;
        let comments = source.comments().filter(|line| Some(line.number) != facts.header_line);
        let comments = comments.map(|line| without_mark(line.text));
        Ok(FileContents {
            triplets,
            vertices: facts.vertices,
            is_edge_list: facts.is_edge_list,
            is_array: facts.is_array,
            dtype: facts.dtype,
            repeats: share.total(repeats),
            comments: comments.chain(facts.titles).collect(),
            unread_columns: facts.unread_columns,
            assumptions: facts.assumptions,
        })
    }

    /// Sorts, mirrors and merges repeats. Returns how many entries were merged.
    fn tidy<T: FileElement>(
        &self,
        entries: &mut Vec<(usize, usize, T)>,
        facts: &Facts,
        share: Share,
    ) -> Result<usize, Fault> {
        if !share.is_whole() && (self.mirrors(facts) || !share.is_ascending(entries)) {
            share.regroup(entries);
        }
        let (listed, mirrors) = (entries.len(), self.mirrors(facts));
        if self.adds_entries(facts) {
            merge(entries, Some(Merge::Sum), &facts.vertices, share)?;
            if !mirrors {
                return Ok(listed - entries.len());
            }
        }
        let added = listed - entries.len();
        let keeps_repeats = self.keep_repeats && self.merge.is_none();
        let rule = self.rule(facts).filter(|_| !keeps_repeats);
        self.add_reverses(entries, facts, rule)?;
        let edges = |entries: &[(usize, usize, T)]| {
            entries.iter().filter(|e| !mirrors || e.0 <= e.1).count()
        };
        let before = edges(entries);
        match keeps_repeats {
            true => sort(entries)?,
            false => merge(entries, rule, &facts.vertices, share)?,
        }
        Ok(added + before - edges(entries))
    }
}
