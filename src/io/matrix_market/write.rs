//! Writing Matrix Market files: `coordinate general`, sorted by row and then column.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::value::PATTERN;
use crate::io::batches::Batches;
use crate::io::file_name::check_text_name;
use crate::io::replace::write_file;
use crate::io::{FileElement, Triplets};
use crate::{ClMatrix, Error, Result};

/// The format allows a line 1024 characters, and one character takes up to four bytes.
const COMMENT_WIDTH: usize = 250;

/// Writes a Matrix Market file that reads back exactly, through gzip if its name ends in `.gz`.
/// An old file is replaced only once the new one is complete. The name of a binary format, such as
/// `.npz`, is an error.
///
/// ```
/// # use sparsecl::{io, prelude::*};
/// # let ctx = Context::new()?;
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("a.mtx.gz");
/// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 2, 0.1), (1, 0, -4.0)])?;
/// io::write_matrix_market(&path, &a)?;
/// assert_eq!(io::read_matrix_market::<f64>(&path)?.entries, a.to_triplets()?);
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn write_matrix_market<T: FileElement>(
    path: impl AsRef<Path>,
    matrix: &ClMatrix<T>,
) -> Result<()> {
    MatrixMarketWriter::new(matrix)?.write(path)
}

/// A matrix on its way to a Matrix Market file with comments, or to a stream.
///
/// ```
/// # use sparsecl::prelude::*;
/// use sparsecl::io::MatrixMarketWriter;
///
/// # let ctx = Context::new()?;
/// let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 2, 7)])?;
/// let mut text = Vec::new();
/// MatrixMarketWriter::new(&a)?.comment("one entry").write_to(&mut text)?;
/// assert_eq!(
///     text,
///     b"%%MatrixMarket matrix coordinate integer general\n% one entry\n2 3 1\n1 3 7\n"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MatrixMarketWriter<T> {
    matrix: Triplets<T>,
    comments: Vec<String>,
    is_array: bool,
}

impl<T: FileElement> MatrixMarketWriter<T> {
    /// Fetches the entries from the device.
    pub fn new(matrix: &ClMatrix<T>) -> Result<Self> {
        let (shape, entries) = (matrix.shape(), matrix.to_triplets()?);
        Self::from_triplets(Triplets { shape, entries })
    }

    /// Takes entries on the host, which are written in their order, repeats included.
    pub fn from_triplets(matrix: Triplets<T>) -> Result<Self> {
        let shape = matrix.shape;
        let mut positions = matrix.entries.iter().map(|entry| (entry.0, entry.1));
        if let Some(index) = positions.find(|index| index.0 >= shape.0 || index.1 >= shape.1) {
            return Err(Error::IndexOutOfRange { index, shape });
        }
        Ok(Self { matrix, comments: Vec::new(), is_array: false })
    }

    /// Makes it a dense `array`, whose zeros are no edges. Each position must have one entry.
    pub fn array(mut self) -> Result<Self> {
        let Triplets { shape, entries } = &mut self.matrix;
        entries.sort_unstable_by_key(|&(row, column, _)| (column, row));
        let is_at = |(at, entry): (usize, &(usize, usize, T))| {
            (at % shape.0, at / shape.0) == (entry.0, entry.1)
        };
        if shape.0.checked_mul(shape.1) != Some(entries.len())
            || !entries.iter().enumerate().all(is_at)
        {
            let reason = "an array has one entry at each position";
            return Err(Error::invalid("entries", reason));
        }
        Ok(Self { is_array: true, ..self })
    }

    /// Adds text below the banner. Each of its lines becomes a comment, and a long one several.
    /// Control characters other than tabs end a line.
    pub fn comment(mut self, text: &str) -> Self {
        let ends_line =
            |c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}' | '\u{2029}');
        for line in text.lines().flat_map(|line| line.split(ends_line)) {
            let characters: Vec<_> = line.chars().collect();
            let pieces = characters.chunks(COMMENT_WIDTH).map(String::from_iter);
            self.comments.extend(pieces);
            self.comments.extend(line.is_empty().then(String::new));
        }
        self
    }

    /// Writes a file, as [`write_matrix_market`] does.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        check_text_name(path.as_ref())?;
        write_file(path, |out| self.write_to(out))
    }

    /// Writes the text to a stream, which need not be buffered.
    pub fn write_to(&self, out: impl Write) -> io::Result<()> {
        let entries = &self.matrix.entries;
        self.write_batches_to(
            out,
            Batches { count: entries.len() as u64, pass: &|visit| visit(entries) },
        )
    }

    /// The same with these entries in place of its own.
    #[doc(hidden)]
    pub fn write_batches_to(&self, out: impl Write, entries: Batches<T>) -> io::Result<()> {
        let (shape, mut out) = (self.matrix.shape, BufWriter::with_capacity(1 << 16, out));
        // Any batch that needs more than no entries do decides.
        let plainest = T::banner_field(std::iter::empty());
        let mut field = plainest;
        (entries.pass)(&mut |batch| {
            if field == plainest {
                field = T::banner_field(batch.iter().map(|entry| entry.2));
            }
            Ok(())
        })?;
        let (format, field) = match field {
            PATTERN if self.is_array => ("array", "integer"),
            field if self.is_array => ("array", field),
            field => ("coordinate", field),
        };
        writeln!(out, "%%MatrixMarket matrix {format} {field} general")?;
        // The space keeps a comment from being a directive, such as `%%GraphBLAS`.
        for comment in &self.comments {
            writeln!(out, "{}", format!("% {comment}").trim_end())?;
        }
        match self.is_array {
            true => writeln!(out, "{} {}", shape.0, shape.1)?,
            false => writeln!(out, "{} {} {}", shape.0, shape.1, entries.count)?,
        }
        let has_values = field != PATTERN;
        (entries.pass)(&mut |batch| {
            batch.iter().try_for_each(|&(row, column, value)| {
                if !self.is_array {
                    write!(out, "{} {}", row + 1, column + 1)?;
                }
                if has_values {
                    value.print_in_file(&mut out)?;
                }
                out.write_all(b"\n")
            })
        })?;
        out.flush()
    }
}
