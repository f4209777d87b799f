//! Writing an archive array by array, and each array in pieces, to a stream that cannot seek.

use std::io::{self, BufWriter, Write};

use npyz::{DType, WriteOptions, WriterBuilder};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::Dtype;
use super::array::CHUNK_BYTES;
use super::dtype::encode;
use crate::io::FileElement;

/// An uncompressed archive on its way out. The caller gives each array as many items as it begins it
/// with.
pub struct Archive<W: Write> {
    zip: ZipWriter<StreamWriter<Fused<BufWriter<W>>>>,
    chunk: Vec<u8>,
}

impl<W: Write> Archive<W> {
    /// Starts a matrix of SciPy's `format`. `"csr"` and `"csc"` then need the arrays `indptr`,
    /// `indices` and `data`, and `"coo"` needs `row`, `col` and `data`.
    pub fn new(out: W, format: &str, shape: (usize, usize)) -> io::Result<Self> {
        let zip = ZipWriter::new_stream(Fused(Some(BufWriter::with_capacity(1 << 16, out))));
        let mut archive = Self { zip, chunk: vec![0; CHUNK_BYTES] };
        archive.begin_described("format", &format!("|S{}", format.len()), &[])?;
        archive.put_bytes(format.as_bytes())?;
        archive.begin("shape", Dtype::I64, &[2])?;
        archive.put([shape.0 as i64, shape.1 as i64])?;
        Ok(archive)
    }

    pub fn begin(&mut self, name: &str, dtype: Dtype, shape: &[u64]) -> io::Result<()> {
        self.begin_described(name, &dtype.descr(), shape)
    }

    pub fn begin_described(&mut self, name: &str, descr: &str, shape: &[u64]) -> io::Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::STORE);
        self.zip.start_file(format!("{name}.npy"), options.large_file(true))?;
        let dtype = DType::Plain(descr.parse().map_err(io::Error::other)?);
        let header = WriteOptions::new_header_only().dtype(dtype).shape(shape);
        header.writer(&mut self.zip).write_header_only().map(drop)
    }

    /// Adds items of the type that the array was begun with.
    pub fn put<T: FileElement>(&mut self, items: impl IntoIterator<Item = T>) -> io::Result<()> {
        let mut items = items.into_iter();
        loop {
            let mut bytes = 0;
            encode(items.by_ref().inspect(|_| bytes += T::TYPE.size()), &mut self.chunk);
            self.zip.write_all(&self.chunk[..bytes])?;
            if bytes < self.chunk.len() {
                return Ok(());
            }
        }
    }

    pub fn put_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.zip.write_all(bytes)
    }

    pub fn finish(self) -> io::Result<()> {
        self.zip.finish()?.into_inner().flush()
    }
}

/// A stream that fails only once. A zip writer that is dropped tries to finish, and prints any error.
struct Fused<W>(Option<W>);

impl<W> Fused<W> {
    fn attempt(&mut self, step: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        self.0.as_mut().map_or(Ok(()), step).inspect_err(|_| self.0 = None)
    }
}

impl<W: Write> Write for Fused<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush)
    }
}
