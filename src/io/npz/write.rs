//! Writing what `scipy.sparse.load_npz` opens. Users keep these files, so no array may change its
//! name or its meaning.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use npyz::Endianness;

use super::Dtype;
use super::dtype::{encode, with_element};
use super::names::{COLUMN_NAMES, FIRST_VERTEX, NAMES, name_of};
use super::pieces::Archive;
use crate::device::host_memory::{ensure_host_room, host_array};
use crate::io::batches::Batches;
use crate::io::file_name::check_npz_name;
use crate::io::replace::write_file;
use crate::io::vertices::Name;
use crate::io::{FileElement, Triplets, Vertices};
use crate::storage::{Order, narrow_position, narrow_shape, widen_shape};
use crate::{ClMatrix, Error, Format, Result};

/// Writes an uncompressed `.npz` file, which `scipy.sparse.load_npz` opens with the same element
/// type. An old file is replaced only once the new one is complete.
///
/// ```
/// # use sparsecl::{io, prelude::*};
/// # let ctx = Context::new()?;
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("a.npz");
/// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 2, 0.1_f32), (1, 0, -4.0)])?;
/// io::write_npz(&path, &a)?;
/// assert_eq!(io::read_npz::<f32>(&ctx, &path)?.to_triplets()?, a.to_triplets()?);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn write_npz<T: FileElement>(path: impl AsRef<Path>, matrix: &ClMatrix<T>) -> Result<()> {
    NpzWriter::new(matrix)?.write(path)
}

/// A matrix on its way to an `.npz` file with names, or to a stream.
///
/// ```
/// use sparsecl::io::{Dtype, GraphReader, Input, NpzWriter, Triplets};
///
/// let edges = Triplets { shape: (2, 2), entries: vec![(0, 1, 7)] };
/// let mut file = Vec::new();
/// NpzWriter::from_triplets(edges)?.dtype(Dtype::U8)?.names(["zoë", "ann"])?.write_to(&mut file)?;
///
/// let read = GraphReader::new().read_any(Input::stream("example", &file[..]))?;
/// assert_eq!((read.dtype, read.vertices.index_of("ann")), (Some(Dtype::U8), Some(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct NpzWriter {
    shape: (usize, usize),
    order: Order,
    majors: Vec<u32>,
    minors: Vec<u32>,
    dtype: Dtype,
    values: Vec<u8>,
    names: [Option<Vertices>; 2],
    counts_from_one: bool,
}

impl NpzWriter {
    /// Fetches the entries from the device. The file is CSC if the matrix is, and otherwise CSR,
    /// but COO if its lines far outnumber its entries.
    pub fn new<T: FileElement>(matrix: &ClMatrix<T>) -> Result<Self> {
        let order = if matrix.format() == Format::Csc { Order::Columns } else { Order::Rows };
        let (ctx, coordinates) = (matrix.context(), matrix.erased().coordinates(order)?);
        let entries = &coordinates.entries;
        let positions = ctx.download_pair((&coordinates.majors, &entries.indices), matrix.nnz())?;
        let values = entries.values.download::<T>(ctx, entries.count)?;
        Self::of(matrix.shape(), order, positions, values.into_iter())
    }

    /// Takes entries on the host, which are written in their order, repeats included: as CSR if
    /// their rows are in order and do not far outnumber them, and otherwise as COO.
    pub fn from_triplets<T: FileElement>(matrix: Triplets<T>) -> Result<Self> {
        let (shape, entries) = (narrow_shape(matrix.shape)?, matrix.entries);
        let mut positions = (host_array(entries.len())?, host_array(entries.len())?);
        for &(row, column, _) in &entries {
            positions.extend([narrow_position((row, column), shape)?]);
        }
        Self::of(widen_shape(shape), Order::Rows, positions, entries.iter().map(|entry| entry.2))
    }

    fn of<T: FileElement>(
        shape: (usize, usize),
        order: Order,
        (majors, minors): (Vec<u32>, Vec<u32>),
        values: impl ExactSizeIterator<Item = T>,
    ) -> Result<Self> {
        let (dtype, values, names) = (Dtype::of::<T>(), bytes_of(values)?, [None, None]);
        Ok(Self { shape, order, majors, minors, dtype, values, names, counts_from_one: false })
    }

    /// Stores the values in another type, which must hold them as [`FileElement`] describes.
    pub fn dtype(self, dtype: Dtype) -> Result<Self> {
        let values = with_element!(dtype, |Target| self.values_as::<Target>())?;
        Ok(Self { dtype, values, ..self })
    }

    fn values_as<T: FileElement>(&self) -> Result<Vec<u8>> {
        let mut values = host_array(self.minors.len())?;
        values.resize(self.minors.len(), T::BLANK);
        let decoded = self.dtype.decode(&self.values, &mut values);
        decoded.map_err(|why| Error::invalid("element type", why))?;
        bytes_of(values.into_iter())
    }

    /// Names each row and, if the matrix is square and has no
    /// [`column_names`](Self::column_names), each column. No two names may be the same.
    pub fn names(mut self, names: impl IntoIterator<Item: Display>) -> Result<Self> {
        self.names[0] = Some(checked(names, self.shape.0)?);
        Ok(self)
    }

    /// Names the columns, which makes them a set apart from the rows.
    pub fn column_names(mut self, names: impl IntoIterator<Item: Display>) -> Result<Self> {
        self.names[1] = Some(checked(names, self.shape.1)?);
        Ok(self)
    }

    /// Whether vertices without names are 1 to n, as in Matrix Market, rather than from 0.
    pub fn count_from_one(self, counts_from_one: bool) -> Self {
        Self { counts_from_one, ..self }
    }

    /// Writes a file, as [`write_npz`] does. A name that ends in `.gz` is an error.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        check_npz_name(path.as_ref())?;
        write_file(path, |out| self.write_to(out))
    }

    /// Writes the archive to a stream, which need not be buffered.
    pub fn write_to(&self, out: impl Write) -> io::Result<()> {
        let (lines, count) = (self.order.arrange(self.shape).0, self.minors.len());
        let is_compressed = suits_offsets(lines, count as u64) && self.majors.is_sorted();
        let format = if is_compressed { self.order.arrange(("csr", "csc")).0 } else { "coo" };
        let mut archive = Archive::new(out, format, self.shape)?;
        if is_compressed {
            let mut entry = 0;
            let offsets = (0..lines + 1).map(|line| {
                entry += self.majors[entry..].iter().take_while(|&&m| (m as usize) < line).count();
                entry
            });
            self.write_indices(&mut archive, "indptr", offsets)?;
            self.write_indices(&mut archive, "indices", widened(&self.minors))?;
        } else {
            let (rows, columns) = self.order.arrange((&self.majors, &self.minors));
            self.write_indices(&mut archive, "row", widened(rows))?;
            self.write_indices(&mut archive, "col", widened(columns))?;
        }
        archive.begin("data", self.dtype, &[count as u64])?;
        archive.put_bytes(&self.values)?;
        self.finish(archive)
    }

    /// The same with these entries, which are sorted by row, in place of its own.
    #[doc(hidden)]
    pub fn write_batches_to<T: FileElement>(
        &self,
        out: impl Write,
        entries: Batches<T>,
    ) -> io::Result<()> {
        let (Batches { count, pass }, rows) = (entries, self.shape.0);
        let is_compressed = suits_offsets(rows, count);
        let mut archive = Archive::new(out, if is_compressed { "csr" } else { "coo" }, self.shape)?;
        let dtype = self.index_dtype(count);
        if is_compressed {
            archive.begin("indptr", dtype, &[rows as u64 + 1])?;
            let (mut next_row, mut before) = (0, 0);
            pass(&mut |batch| {
                batch.chunk_by(|p, q| p.0 == q.0).try_for_each(|row| {
                    let starts = std::iter::repeat_n(before, row[0].0 + 1 - next_row);
                    (next_row, before) = (row[0].0 + 1, before + row.len());
                    put_indices(&mut archive, dtype, starts)
                })
            })?;
            put_indices(&mut archive, dtype, std::iter::repeat_n(before, rows + 1 - next_row))?;
        } else {
            archive.begin("row", dtype, &[count])?;
            pass(&mut |batch| put_indices(&mut archive, dtype, batch.iter().map(|entry| entry.0)))?;
        }
        archive.begin(if is_compressed { "indices" } else { "col" }, dtype, &[count])?;
        pass(&mut |batch| put_indices(&mut archive, dtype, batch.iter().map(|entry| entry.1)))?;
        archive.begin("data", Dtype::of::<T>(), &[count])?;
        pass(&mut |batch| archive.put(batch.iter().map(|entry| entry.2)))?;
        self.finish(archive)
    }

    fn finish(&self, mut archive: Archive<impl Write>) -> io::Result<()> {
        for (array, names) in [NAMES, COLUMN_NAMES].into_iter().zip(&self.names) {
            names.iter().try_for_each(|names| write_names(&mut archive, array, names))?;
        }
        if self.counts_from_one {
            archive.begin(FIRST_VERTEX, Dtype::I64, &[])?;
            archive.put([1_i64])?;
        }
        archive.finish()
    }

    /// The type that SciPy would choose, so that it need not copy the indices.
    fn index_dtype(&self, entries: u64) -> Dtype {
        let largest = entries.max(self.shape.0.max(self.shape.1) as u64);
        if i32::try_from(largest).is_ok() { Dtype::I32 } else { Dtype::I64 }
    }

    fn write_indices(
        &self,
        archive: &mut Archive<impl Write>,
        name: &str,
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> io::Result<()> {
        let dtype = self.index_dtype(self.minors.len() as u64);
        archive.begin(name, dtype, &[indices.len() as u64])?;
        put_indices(archive, dtype, indices)
    }
}

fn suits_offsets(lines: usize, entries: u64) -> bool {
    lines as u64 <= 4 * entries + 1024
}

fn put_indices(
    archive: &mut Archive<impl Write>,
    dtype: Dtype,
    indices: impl Iterator<Item = usize>,
) -> io::Result<()> {
    match dtype {
        Dtype::I32 => archive.put(indices.map(|index| index as i32)),
        _ => archive.put(indices.map(|index| index as i64)),
    }
}

impl std::fmt::Debug for NpzWriter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("NpzWriter");
        fields.field("shape", &self.shape).field("dtype", &self.dtype).finish_non_exhaustive()
    }
}

fn widened(indices: &[u32]) -> impl ExactSizeIterator<Item = usize> {
    indices.iter().map(|&index| index as usize)
}

fn bytes_of<T: FileElement>(values: impl ExactSizeIterator<Item = T>) -> Result<Vec<u8>> {
    ensure_host_room::<T>(values.len())?;
    let mut bytes = vec![0; values.len() * T::TYPE.size()];
    encode(values, &mut bytes);
    Ok(bytes)
}

/// Names that will be read back.
fn checked(names: impl IntoIterator<Item: Display>, count: usize) -> Result<Vertices> {
    let invalid = |why| Error::invalid("names", format!("the list {why}"));
    let names = names.into_iter().take(count + 1).map(|name| name_of(&name.to_string()));
    let names =
        names.collect::<Result<Vec<_>, _>>().map_err(|why| invalid(format!("has {why}")))?;
    if names.len() != count {
        return Err(invalid(format!("must have {count}, as the matrix does")));
    }
    Vertices::listed(names).map_err(invalid)
}

/// As `int64` if that holds them all, and otherwise as NumPy's text, in which each name is padded
/// to the length of the longest.
fn write_names(archive: &mut Archive<impl Write>, array: &str, all: &Vertices) -> io::Result<()> {
    let (names, shape) = (|| (0..).map_while(|index| all.get(index)), [all.len() as u64]);
    let number = |name| match name {
        Name::Negative(number) => Some(number),
        Name::Number(number) => i64::try_from(number).ok(),
        Name::Text(_) => None,
    };
    if names().all(|name| number(name).is_some()) {
        archive.begin(array, Dtype::I64, &shape)?;
        return archive.put(names().filter_map(number));
    }
    let texts = || names().map(|name| name.to_string());
    let width = texts().map(|text| text.chars().count()).max().unwrap_or(1);
    archive.begin_described(array, &format!("{}U{width}", Endianness::of_machine()), &shape)?;
    let padded = |text: String| {
        Vec::from_iter(text.chars().map(u32::from).chain(std::iter::repeat(0)).take(width))
    };
    archive.put(texts().flat_map(padded))
}
