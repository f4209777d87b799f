//! What must hold for any file, whichever parser reads it. Nothing here needs OpenCL.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::io::Read;

use sparsecl::io::{AnyTriplets, FileContents, GraphReader, Input, Merge, Triplets};
use sparsecl::{Error, Result};

/// How much the readers take at a time.
const BLOCK_BYTES: usize = 1 << 18;

/// A file, and the three bytes after it, which say how to read it.
pub struct Case<'a> {
    pub file: &'a [u8],
    /// Picks the element type.
    pub element: u8,
    flags: u8,
    cut: u8,
}

impl<'a> Case<'a> {
    pub fn new(data: &'a [u8]) -> Option<Self> {
        let (file, &[element, flags, cut]) = data.split_last_chunk()?;
        Some(Self { file, element, flags, cut })
    }

    pub fn reader(&self) -> GraphReader {
        let flag = |bit: u8| self.flags >> bit & 1 == 1;
        let reader = GraphReader::new()
            .undirected(flag(0))
            .rectangular(flag(1))
            .text_names(flag(2))
            .default_merge(Merge::Sum);
        if flag(3) { reader.header(flag(4)) } else { reader }
    }

    /// The lines, if the file is plain text.
    pub fn lines(&self) -> Option<Vec<&'a str>> {
        let text = str::from_utf8(self.file).ok()?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Some(text.lines().flat_map(|line| line.split('\r')).collect())
    }

    /// Reads the file. An error must name a line that exists, and be safe to print.
    pub fn read<R: Debug>(&self, read: impl Fn(Input) -> Result<R>) -> Option<R> {
        if self.flags >> 5 == 7 {
            self.check_any_blocks_agree(&read);
        }
        let error = match read(Input::stream("file", self.file)) {
            Ok(result) => return Some(result),
            Err(error) => error,
        };
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
        match error {
            Error::Parse { line, .. } => {
                let last = self.lines().map_or(usize::MAX, |lines| lines.len().max(1));
                assert!((1..=last).contains(&(line as usize)), "{error}");
            }
            Error::Io { .. } | Error::InvalidFile { .. } => {}
            _ => panic!("{error:?}"),
        }
        None
    }

    /// A long blank line before the file makes a block end inside it, which must change nothing.
    fn check_any_blocks_agree<R: Debug>(&self, read: impl Fn(Input) -> Result<R>) {
        let cut = usize::from(self.cut) % (self.file.len() + 1);
        let [whole, parted] = [512, BLOCK_BYTES - cut].map(|length| {
            let blank = vec![b' '; length - 1];
            let file = blank.chain(&b"\n"[..]).chain(self.file);
            format!("{:?}", read(Input::stream("file", file)))
        });
        assert_eq!(whole, parted);
    }

    /// Whatever type reads the file, `read_any` and `read_pattern` find the same `positions`.
    pub fn check_contents(&self, positions: Option<Positions>) {
        let reader = self.reader();
        let any = self.read(|input| reader.read_any(input));
        let pattern = self.read(|input| reader.read_pattern(input));
        // A matrix has an array's zeros, and its pattern does not.
        let pattern = pattern.filter(|file| !file.is_array);
        let found = [any, pattern].into_iter().flatten().map(tidy_positions);
        let all: Vec<_> = found.chain(positions).collect();
        assert!(all.windows(2).all(|pair| pair[0] == pair[1]), "{all:?}");
    }
}

pub type Positions = BTreeSet<(usize, usize)>;

/// The positions, which must lie within the shape.
pub fn positions<T>(Triplets { shape, entries }: &Triplets<T>) -> Positions {
    assert!(entries.iter().all(|e| e.0 < shape.0 && e.1 < shape.1));
    entries.iter().map(|entry| (entry.0, entry.1)).collect()
}

/// The same, where they must also be sorted and distinct.
fn tidy_positions(contents: FileContents) -> Positions {
    fn of<T>(triplets: Triplets<T>) -> Positions {
        let (positions, listed) = (positions(&triplets), triplets.entries.iter());
        assert!(listed.map(|e| (e.0, e.1)).eq(positions.iter().copied()));
        positions
    }
    match contents.triplets {
        AnyTriplets::Pattern(triplets) => of(triplets),
        AnyTriplets::Integer(triplets) => of(triplets),
        AnyTriplets::Unsigned(triplets) => of(triplets),
        AnyTriplets::Real(triplets) => of(triplets),
        AnyTriplets::Complex(triplets) => of(triplets),
        other => panic!("{other:?}"),
    }
}

/// Equality under which NaN is itself, and -0 is not 0.
pub fn assert_same<T: Debug>(left: &T, right: &T) {
    assert_eq!(format!("{left:?}"), format!("{right:?}"));
}
