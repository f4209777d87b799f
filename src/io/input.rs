//! Where a reader's bytes come from.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use super::file_name::ending;
use super::npz::{Npz, Store};
use super::patience::Patience;
use super::text::{Fault, Text};
use crate::Result;

pub(super) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const NPY_MAGIC: &[u8] = b"\x93NUMPY";
/// Packed files that are not read: the kind, and where it has which bytes.
const ARCHIVES: [(&str, usize, &[u8]); 7] = [
    (".bz2", 4, b"1AY&SY"),
    (".xz", 0, b"\xfd7zXZ\0"),
    (".zst", 0, b"\x28\xb5\x2f\xfd"),
    (".7z", 0, b"7z\xbc\xaf"),
    (".zip", 0, b"PK\x03\x04"),
    (".tar", 257, b"ustar\0"),
    (".tar", 257, b"ustar  \0"),
];

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;
pub(super) type Report<'a> = Box<dyn FnMut(u64, Option<u64>) + Send + 'a>;

/// What an input's first bytes show it to be.
pub(crate) enum Content<'a> {
    Text(Box<Text<'a>>),
    Npz(Box<Npz<'a>>),
}

/// A file or a stream for a reader, plain or gzipped. Any path converts into one. An `.npz` archive
/// that is no plain file is held in memory while it is read.
///
/// ```
/// use sparsecl::io::{Input, read_matrix_market};
///
/// let text = "%%MatrixMarket matrix coordinate integer general\n2 2 1\n2 1 7\n";
/// let mut done = 0;
/// let input = Input::stream("example", text.as_bytes()).on_progress(|bytes, _| done = bytes);
/// assert_eq!(read_matrix_market(input)?.entries, [(1, 0, 7)]);
/// assert_eq!(done, text.len() as u64);
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[must_use]
pub struct Input<'a> {
    pub(super) name: PathBuf,
    stream: Option<Bytes<'a>>,
    report: Option<Report<'a>>,
}

impl<P: AsRef<Path>> From<P> for Input<'_> {
    fn from(path: P) -> Self {
        Self { name: path.as_ref().into(), stream: None, report: None }
    }
}

impl<'a> Input<'a> {
    /// A stream, which need not be buffered. `name` stands in for a file's name, in errors too.
    pub fn stream(name: impl AsRef<Path>, stream: impl Read + Send + 'a) -> Self {
        Self { stream: Some(Box::new(stream)), ..name.into() }
    }

    /// Has `report` called with the bytes read so far, and with their total if that is known.
    /// Both count the bytes before they are unzipped. The calls may come from other threads.
    pub fn on_progress(self, report: impl FnMut(u64, Option<u64>) + Send + 'a) -> Self {
        Self { report: Some(Box::new(report)), ..self }
    }

    /// Gives `read` the content and its name, and puts that name on any fault.
    pub(crate) fn read<R>(
        self,
        encoding: Option<&'static Encoding>,
        read: impl FnOnce(Content<'a>, &Path) -> Result<R, Fault>,
    ) -> Result<R> {
        let name = self.name.clone();
        let content = self.open(encoding);
        content.and_then(|content| read(content, &name)).map_err(|fault| fault.in_file(&name))
    }

    pub(super) fn open(self, encoding: Option<&'static Encoding>) -> Result<Content<'a>, Fault> {
        let npz = |store| Ok(Content::Npz(Box::new(Npz::open(store)?)));
        let (mut bytes, total): (Bytes, _) = match self.stream {
            Some(stream) => (stream, None),
            None => {
                let file = File::open(&self.name)?;
                let facts = file.metadata()?;
                let (start, total) = (first_bytes(&file)?, facts.is_file().then_some(facts.len()));
                if let Some(len) = total.filter(|_| is_npz(&start, &self.name)) {
                    return npz(Store::of_file(file, len, self.report));
                }
                (Box::new(Cursor::new(start).chain(file)), total)
            }
        };
        if let Some(report) = self.report {
            bytes = Box::new(Counted { bytes, done: 0, total, report });
        }
        let (mut start, mut bytes) = peek(bytes)?;
        let is_zipped = start.starts_with(&GZIP_MAGIC);
        if is_zipped {
            (start, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)))?;
        }
        if is_npz(&start, &self.name) {
            return npz(Store::of_stream(bytes)?);
        }
        let has =
            |at: usize, magic: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let reason = match ARCHIVES.iter().find(|&&(_, at, magic)| has(at, magic)) {
            Some((kind, ..)) => format!(
                "this is a {kind} file; unpack it first, or save a workbook as CSV, as only plain \
                 text, gzip and .npz are read"
            ),
            None if has(0, NPY_MAGIC) => {
                "this is one NumPy array; save a matrix with `scipy.sparse.save_npz`".into()
            }
            None => {
                let patience = Patience::new(is_zipped || total.is_none());
                return Ok(Content::Text(Box::new(Text::new(bytes, encoding, patience))));
            }
        };
        Err(io::Error::new(io::ErrorKind::InvalidData, reason).into())
    }
}

/// Whether it is a zip archive that starts with an array, or is named as one and is no text.
fn is_npz(start: &[u8], name: &Path) -> bool {
    let has_array = memchr::memmem::find(start, b".npy").is_some();
    let is_other = start.starts_with(&GZIP_MAGIC) || start.starts_with(NPY_MAGIC);
    (start.starts_with(b"PK\x03\x04") && has_array)
        || (ending(name) == "npz" && start.contains(&0) && !is_other)
}

fn first_bytes(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    bytes.take(512).read_to_end(&mut start).map(|_| start)
}

/// The first bytes, which tell the kind of file, and the whole stream again.
fn peek(mut bytes: Bytes<'_>) -> io::Result<(Vec<u8>, Bytes<'_>)> {
    let start = first_bytes(&mut bytes)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

struct Counted<'a> {
    bytes: Bytes<'a>,
    done: u64,
    total: Option<u64>,
    report: Report<'a>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.done += count as u64;
        (self.report)(self.done, self.total);
        Ok(count)
    }
}
