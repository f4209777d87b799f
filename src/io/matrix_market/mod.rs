//! The Matrix Market format: coordinate and array, in every field and symmetry.

mod entry;
mod header;
mod value;
mod write;

pub(super) use header::{Banner, Field, Header, Symmetry};
pub(super) use value::Print;
pub use write::{MatrixMarketWriter, write_matrix_market};

use std::collections::HashSet;

use super::element::Parse;
use super::input::Content;
use super::parallel::parse_blocks;
use super::share::Share;
use super::text::{Block, Fault, Line, Text, words};
use super::{FileElement, Input, Triplets};
use crate::Result;
use crate::device::reserve_on_huge_pages;

/// Reads a Matrix Market file, plain or gzipped, from a path or another [`Input`].
///
/// The entries come in the file's order, repeats and zeros included, followed by those that
/// its symmetry implies. A vector is one column.
///
/// ```
/// let file = sparsecl::io::read_matrix_market::<f32>("fixtures/triangle.mtx")?;
/// assert_eq!(file.shape, (4, 4));
/// assert_eq!(file.entries[0], (0, 1, 1.5));
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn read_matrix_market<'a, T: FileElement>(input: impl Into<Input<'a>>) -> Result<Triplets<T>> {
    input.into().read(None, |content, _| {
        let Content::Text(mut text) = content else {
            return Err(Fault::Values("this is an .npz file, which `read_npz` reads".into()));
        };
        let banner = Banner::find(&mut text)?.ok_or_else(Banner::missing)?;
        let header = Header::read(&mut text, banner)?;
        read_entries(&mut text, &header, Share::WHOLE)
    })
}

/// Reads all that follows the header.
pub(super) fn read_entries<T: Parse>(
    text: &mut Text,
    header: &Header,
    share: Share,
) -> Result<Triplets<T>, Fault> {
    header.ensure_within(share.most_entries())?;
    let &Header { banner, listed, .. } = header;
    if banner.field == Field::Complex && !T::TAKES_COMPLEX {
        return Err(Fault::Line(banner.line, T::refusal_of_complex()));
    }
    let promise = format!("line {} promises {listed}", header.size_line);

    let values_on = |line: Line| match banner.is_array {
        _ if line.is_comment() => 0,
        true => words(line.text).count() / banner.numbers_in_value(),
        false => 1,
    };
    let before = share.narrow(text, |block| block.lines().map(values_on).sum())?;
    let listed = listed.saturating_sub(before);

    let mut entries = Vec::new();
    let mut triangles = Triangles::default();
    let mut positions = array_positions(header).skip(before);
    let parse_line = |line: Line, entries: &mut Vec<_>| match line.is_comment() {
        true => Ok(()),
        false => entry::parse::<T>(header, line.text, entries),
    };
    let plain = |block: &Block, entries: &mut Vec<_>| {
        block.parse(|text| entry::plain(header, text), parse_line, entries)
    };
    parse_blocks(text, plain, |block, parsed| {
        let earlier = entries.len();
        let fault_at = |entry: usize, reason| {
            let mut numbers =
                block.lines().flat_map(|line| std::iter::repeat_n(line.number, values_on(line)));
            Fault::Line(numbers.nth(entry - earlier).unwrap_or(0), reason)
        };
        let promised = parsed.len().min(listed - earlier);
        reserve_on_huge_pages(&mut entries, promised)?;
        entries.extend_from_slice(&parsed.as_slice()[..promised]);
        if banner.is_array {
            for (entry, position) in entries[earlier..].iter_mut().zip(&mut positions) {
                (entry.0, entry.1) = position;
            }
        }
        let is_not_real =
            |e: &(usize, usize, T)| e.0 == e.1 && e.2.conjugated().bits() != e.2.bits();
        if banner.symmetry == Symmetry::Hermitian
            && let Some(at) = entries[earlier..].iter().position(is_not_real)
        {
            let reason = "a Hermitian matrix has only real numbers on its diagonal";
            return Err(fault_at(earlier + at, reason.into()));
        }
        if banner.symmetry != Symmetry::General
            && let Some(twin) = triangles.find_twin(&entries, earlier)?
        {
            return Err(fault_at(twin, implied_already(&entries[twin])));
        }
        if promised < parsed.len() {
            return Err(fault_at(listed, format!("too many entries: {promise}")));
        }
        Ok(entries.len())
    })?;
    if entries.len() < listed && share.is_last() {
        let found = before + entries.len();
        return Err(text
            .fault_at_end(format!("too few entries: {promise}, and the file ends after {found}")));
    }

    if !share.is_whole() && share.any(triangles.uses_lower) && share.any(triangles.uses_upper) {
        let mut positions = Vec::from_iter(entries.iter().map(|entry| (entry.0, entry.1, true)));
        share.regroup(&mut positions);
        if let Some(twin) = Triangles::default().find_twin(&positions, 0)? {
            return Err(Fault::Values(implied_already(&positions[twin])));
        }
    }
    if banner.is_array && banner.symmetry == Symmetry::Skew {
        let rows = share.of(header.shape.0 as u64).map(|row| row as usize);
        entries.try_reserve_exact(rows.size_hint().0)?;
        entries.extend(rows.map(|row| (row, row, T::from_small(0))));
    }
    add_implied(&mut entries, banner.symmetry)?;
    let shape = header.shape;
    Ok(Triplets { shape, entries })
}

fn implied_already<T>(entry: &(usize, usize, T)) -> String {
    let (row, column) = (entry.0 + 1, entry.1 + 1);
    format!(
        "({row}, {column}) is already implied by ({column}, {row}); \
         list one triangle, or change the banner's symmetry to `general`"
    )
}

/// Finds a symmetric file's first position that is listed on both sides of the diagonal.
/// A file that keeps to one side, as nearly all do, never needs the set.
#[derive(Default)]
struct Triangles {
    uses_lower: bool,
    uses_upper: bool,
    positions: HashSet<(usize, usize)>,
}

impl Triangles {
    /// Takes in `entries[earlier..]`, and gives the index of the first whose twin precedes it.
    fn find_twin<T>(
        &mut self,
        entries: &[(usize, usize, T)],
        earlier: usize,
    ) -> Result<Option<usize>, Fault> {
        for (row, column, _) in &entries[earlier..] {
            self.uses_lower |= row > column;
            self.uses_upper |= row < column;
        }
        if !(self.uses_lower && self.uses_upper) {
            return Ok(None);
        }
        let unchecked = if self.positions.is_empty() { 0 } else { earlier };
        self.positions.try_reserve(entries.len() - unchecked)?;
        Ok((unchecked..entries.len()).find(|&at| {
            let (row, column, _) = entries[at];
            self.positions.insert((row, column));
            row != column && self.positions.contains(&(column, row))
        }))
    }
}

/// The positions of an array's values: column by column, and only the lower triangle if there is
/// a symmetry.
fn array_positions(header: &Header) -> impl Iterator<Item = (usize, usize)> + use<> {
    let (rows, columns) = header.shape;
    let symmetry = header.banner.symmetry;
    (0..columns).flat_map(move |column| {
        let first_row = match symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric | Symmetry::Hermitian => column,
            Symmetry::Skew => column + 1,
        };
        (first_row..rows).map(move |row| (row, column))
    })
}

/// Appends the other triangle.
fn add_implied<T: Parse>(
    entries: &mut Vec<(usize, usize, T)>,
    symmetry: Symmetry,
) -> Result<(), Fault> {
    if symmetry == Symmetry::General {
        return Ok(());
    }
    let listed = entries.len();
    reserve_on_huge_pages(entries, listed)?;
    for at in 0..listed {
        let (row, column, value) = entries[at];
        let implied = match symmetry {
            Symmetry::Skew => value.negated().unwrap_or(value), // Checked on its line.
            Symmetry::Hermitian => value.conjugated(),
            _ => value,
        };
        if row != column {
            entries.push((column, row, implied));
        }
    }
    Ok(())
}
