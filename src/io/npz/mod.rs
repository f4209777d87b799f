//! SciPy's `.npz`: a zip archive with an `.npy` file for each array of a CSR, CSC or COO matrix.

mod array;
mod ascent;
mod checksum;
mod dtype;
mod entries;
mod names;
pub(crate) mod pieces;
mod positions;
mod store;
mod upload;
mod write;

pub(crate) use checksum::Checksum;
pub use dtype::Dtype;
pub(super) use store::Store;
pub use write::{NpzWriter, write_npz};

use std::fmt::Display;

use array::{Array, Directory, refused};
use names::Naming;
use npyz::TypeChar;

use super::element::Parse;
use super::file::{Direction, Facts};
use super::parallel::map_jobs;
use super::share::Share;
use super::text::{Fault, quote};
use super::{FileElement, GraphReader, Input, Triplets};
use crate::storage::{Order, widen_shape};
use crate::{ClMatrix, Context, Result};

/// Reads the matrix that `scipy.sparse.save_npz` or [`write_npz`] wrote onto the device, from a
/// path or another [`Input`]. Repeats add up, and zeros are kept.
///
/// It is short for a [`GraphReader`] of any shape, which gives the names of the vertices too.
///
/// ```
/// let ctx = sparsecl::Context::new()?;
/// let a = sparsecl::io::read_npz::<f32>(&ctx, "fixtures/npz/csr.npz")?;
/// assert_eq!((a.shape(), a.nnz()), ((3, 4), 4));
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn read_npz<'a, T: FileElement>(
    ctx: &Context,
    input: impl Into<Input<'a>>,
) -> Result<ClMatrix<T>> {
    Ok(GraphReader::new().rectangular(true).read(ctx, input)?.adjacency)
}

/// An archive whose arrays agree with each other in length. No entry has been read.
pub(crate) struct Npz<'a> {
    store: Store<'a>,
    pub shape: (u32, u32),
    pub dtype: Dtype,
    /// The number of entries, repeats included.
    pub len: u64,
    /// Whether `majors` are the rows or the columns.
    pub order: Order,
    majors: Majors,
    minors: Array,
    values: Array,
    naming: Naming,
}

enum Majors {
    /// CSR and CSC.
    Offsets(Array),
    /// COO.
    Listed(Array),
    /// COO in one dimension.
    Single,
}

fn damaged(name: &str, cause: impl Display) -> Fault {
    refused(name, format!("is damaged: {cause}"))
}

impl<'a> Npz<'a> {
    pub(super) fn open(store: Store<'a>) -> Result<Self, Fault> {
        let mut arrays = Directory::read(&store)?;
        let format = format(&arrays.get("format")?, &store)?;
        if !matches!(&*format, "csr" | "csc" | "coo") {
            return Err(Fault::Values(format!(
                "the format {} is not read, but CSR, CSC and COO are; save `matrix.tocsr()`",
                quote(format.as_bytes())
            )));
        }
        // As in Matrix Market, a vector is one column.
        let (shape, is_vector) = match small_integers(&arrays.get("shape")?, &store)?[..] {
            [rows, columns] => ((rows, columns), false),
            [rows] => ((rows, 1), true),
            ref other => {
                return Err(refused("shape", format!("is {other:?}, which is no matrix's")));
            }
        };
        let (Ok(rows), Ok(columns)) = (u32::try_from(shape.0), u32::try_from(shape.1)) else {
            let why = format!("is {}×{}, above the limit of {}", shape.0, shape.1, u32::MAX);
            return Err(refused("shape", why));
        };
        let order = if format == "csc" || is_vector { Order::Columns } else { Order::Rows };
        let values = arrays.get("data")?;
        let (dtype, len) = (values.dtype()?, values.len);
        let (majors, minors) = match &*format {
            "coo" if arrays.has("coords") => coordinates(arrays.get("coords")?, len, is_vector)?,
            "coo" => (Majors::Listed(arrays.get("row")?.with_len(len)?), arrays.get("col")?),
            _ => {
                let offsets = arrays.get("indptr")?.with_len(order.arrange(shape).0 + 1)?;
                (Majors::Offsets(offsets), arrays.get("indices")?)
            }
        };
        let (shape, minors, values) =
            ((rows, columns), minors.with_len(len)?, values.with_len(len)?);
        let naming = Naming::find(&mut arrays, &store, shape)?;
        drop(arrays);
        Ok(Self { store, shape, dtype, len, order, majors, minors, values, naming })
    }

    /// Checks the `^` of the checksums of runs that together have each entry once.
    pub fn verify(&self, found: Checksum) -> Result<(), Fault> {
        let majors = match &self.majors {
            Majors::Listed(array) => array.checksum,
            _ => Checksum::default(),
        };
        match found == majors ^ self.minors.checksum ^ self.values.checksum {
            true => Ok(()),
            false => Err(Fault::Values("the entries are damaged: a checksum is wrong".into())),
        }
    }

    /// Whether every value is `true`, so that the file only says where its entries are.
    pub fn is_pattern(&self) -> Result<bool, Fault> {
        if self.dtype != Dtype::Bool {
            return Ok(false);
        }
        let pieces = map_jobs(self.values.pieces(), |piece| {
            let mut all_true = true;
            let share = self.values.scan_piece(&self.store, piece, |bytes| {
                all_true &= memchr::memchr(0, bytes).is_none();
                Ok(())
            })?;
            Ok((all_true, share))
        })?;
        self.values.verify(pieces.iter().map(|piece| piece.1).sum())?;
        Ok(pieces.iter().all(|piece| piece.0))
    }

    fn ensure_held_by<T: Parse>(&self) -> Result<(), Fault> {
        if self.dtype.kind() == TypeChar::Complex && !T::TAKES_COMPLEX {
            return Err(Fault::Values(T::refusal_of_complex()));
        }
        Ok(())
    }

    /// All but the entries, for readers that will hold every one of those.
    pub(super) fn facts(&self, reader: &GraphReader, share: Share) -> Result<Facts, Fault> {
        if self.len > share.most_entries() {
            let reason =
                format!("its {} entries pass the limit of {}", self.len, share.most_entries());
            return Err(Fault::Values(reason));
        }
        let mut facts = Facts::new(self.vertices()?, Direction::OneWay, !self.is_pattern()?);
        (facts.is_edge_list, facts.dtype) = (false, Some(self.dtype));
        reader.check_sets(&facts).map(|()| facts)
    }

    pub(super) fn triplets<T: Parse>(&self, share: Share) -> Result<Triplets<T>, Fault> {
        Ok(Triplets { shape: widen_shape(self.shape), entries: self.share_of_entries(share)? })
    }
}

/// Rows and columns in one array, with a row for each dimension.
fn coordinates(coords: Array, len: u64, is_vector: bool) -> Result<(Majors, Array), Fault> {
    match coords.shape[..] {
        [1, count] if is_vector && count == len => Ok((Majors::Single, coords.flattened())),
        [2, count] if !is_vector && count == len && !coords.is_fortran => {
            let [rows, columns] = coords.halves();
            Ok((Majors::Listed(rows), columns))
        }
        _ => Err(refused("coords", "must have a row of indices for each dimension, in C's order")),
    }
}

/// The bytes of an array that describes the others.
fn small(array: &Array, store: &Store) -> Result<Vec<u8>, Fault> {
    if array.len * array.item_size as u64 > 512 {
        return Err(refused(array.name(), "is too long"));
    }
    let mut bytes = Vec::new();
    array.scan(store, |chunk| {
        bytes.extend(chunk);
        Ok(())
    })?;
    Ok(bytes)
}

fn small_integers(array: &Array, store: &Store) -> Result<Vec<u64>, Fault> {
    let (dtype, bytes) = (array.integer_dtype()?, small(array, store)?);
    let mut numbers = vec![0; array.len as usize];
    dtype.decode(&bytes, &mut numbers).or(Err(refused(array.name(), "has a negative number")))?;
    Ok(numbers)
}

/// It is ASCII, in bytes or in words of four.
fn format(array: &Array, store: &Store) -> Result<String, Fault> {
    Ok(small(array, store)?.into_iter().filter(|&byte| byte != 0).map(char::from).collect())
}
