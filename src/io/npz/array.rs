//! One `.npy` array of an archive: its header, and any run of its items.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use crc32fast::Hasher;
use flate2::bufread::DeflateDecoder;
use npyz::{DType, Endianness, NpyHeader, TypeChar, TypeStr};
use zip::{CompressionMethod, ZipArchive};

use super::checksum::Checksum;
use super::store::{Place, Store};
use super::{Dtype, damaged};
use crate::io::text::Fault;

/// Small enough to be summed, checked and converted while it is in a core's cache.
pub const CHUNK_BYTES: usize = 1 << 18;
/// The items of a stored array that one core takes at a time.
const PIECE_ITEMS: u64 = 1 << 19;
/// The most by which deflate can shrink anything.
const MOST_DEFLATION: u64 = 1032;
const LONGEST_HEADER: usize = 1 << 12;

/// The arrays of an archive, by name.
pub struct Directory<'s, 'a> {
    store: &'s Store<'a>,
    zip: ZipArchive<BufReader<Place<'s, 'a>>>,
}

impl<'s, 'a> Directory<'s, 'a> {
    pub fn read(store: &'s Store<'a>) -> Result<Self, Fault> {
        // No checksum covers the directory, and damage there could hide an array of names.
        let checked = |mut zip: ZipArchive<_>| zip.validate_header_consistency().map(|()| zip);
        let zip =
            ZipArchive::new(BufReader::new(store.at(0))).and_then(checked).map_err(|cause| {
                Fault::Values(format!("the archive is cut short or damaged ({cause})"))
            })?;
        Ok(Self { store, zip })
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(&format!("{name}.npy")).is_some()
    }

    pub fn get(&mut self, name: &'static str) -> Result<Array, Fault> {
        self.find(name)?.ok_or_else(|| {
            Fault::Values(format!(
                "it has no array `{name}`, so it is no matrix as `scipy.sparse.save_npz` writes one"
            ))
        })
    }

    pub fn find(&mut self, name: &'static str) -> Result<Option<Array>, Fault> {
        let Some(index) = self.zip.index_for_name(&format!("{name}.npy")) else {
            return Ok(None);
        };
        let entry = self.zip.by_index_raw(index).map_err(|cause| damaged(name, cause))?;
        let (is_deflated, most_growth) = match entry.compression() {
            CompressionMethod::STORE if !entry.encrypted() => (false, 1),
            CompressionMethod::DEFLATE if !entry.encrypted() => (true, MOST_DEFLATION),
            _ => {
                return Err(refused(name, "is encrypted, or compressed otherwise than by deflate"));
            }
        };
        let (start, packed) = (entry.data_start().unwrap_or(u64::MAX), entry.compressed_size());
        let (size, crc) = (entry.size(), Checksum(entry.crc32()));
        if start.saturating_add(packed) > self.store.len || size > packed * most_growth {
            return Err(damaged(name, format!("it claims {size} bytes, more than the file holds")));
        }
        Array::read(Member { name, start, packed, size, is_deflated }, crc, self.store).map(Some)
    }
}

pub fn refused(name: &str, why: impl std::fmt::Display) -> Fault {
    Fault::Values(format!("the array `{name}` {why}"))
}

/// Where an array's bytes are, its header included.
#[derive(Clone, Copy)]
struct Member {
    name: &'static str,
    start: u64,
    packed: u64,
    size: u64,
    is_deflated: bool,
}

impl Member {
    /// Seeks to `position` or, if it is deflated, passes over all before it.
    fn bytes_from<'s>(self, store: &'s Store, position: u64) -> Result<Bytes<'s>, Fault> {
        let stream: Box<dyn Read + Send> = if self.is_deflated {
            let packed = BufReader::with_capacity(1 << 16, store.at(self.start).take(self.packed));
            let mut stream = DeflateDecoder::new(packed);
            io::copy(&mut stream.by_ref().take(position), &mut io::sink())
                .map_err(|cause| self.blame(cause))?;
            Box::new(stream)
        } else {
            Box::new(store.at(self.start + position))
        };
        Ok(Bytes { member: self, position, sum: Hasher::new(), stream })
    }

    /// Tells a fault of the system's from one of the file's.
    fn blame(self, cause: io::Error) -> Fault {
        match cause.raw_os_error() {
            Some(_) => Fault::Io(cause),
            None => damaged(self.name, cause),
        }
    }
}

/// A member's bytes, and the checksum of those that have been read.
struct Bytes<'s> {
    member: Member,
    position: u64,
    sum: Hasher,
    stream: Box<dyn Read + Send + 's>,
}

impl Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<(), Fault> {
        self.position += buffer.len() as u64;
        if self.position > self.member.size {
            return Err(damaged(self.member.name, "it ends too soon"));
        }
        self.stream.read_exact(buffer).map_err(|cause| self.member.blame(cause))?;
        self.sum.update(buffer);
        Ok(())
    }

    fn checksum(self) -> Checksum {
        Checksum::of(self.sum, self.member.size - self.position)
    }

    fn header(&mut self) -> Result<NpyHeader, Fault> {
        let name = self.member.name;
        let mut header = vec![0; 10];
        self.read(&mut header)?;
        // Later versions have two more bytes of length, and no plain type needs them.
        let text_start = if header[6] == 1 { 10 } else { 12 };
        let length = usize::from(u16::from_le_bytes([header[8], header[9]]));
        header.resize(text_start + length.min(LONGEST_HEADER), 0);
        self.read(&mut header[10..])?;

        // The parser trusts a length, multiplies dimensions unchecked, and backtracks in brackets.
        let count = |set: &[u8]| header[text_start..].iter().filter(|b| set.contains(b)).count();
        if count(b"([{") > 2 {
            return Err(refused(name, "holds records, which are not read"));
        }
        if length > LONGEST_HEADER || header[10..text_start].iter().any(|&byte| byte != 0) {
            return Err(damaged(name, "its header is too long"));
        }
        if count(b"0123456789") > 19 || count(b"xX") > 0 {
            return Err(damaged(name, "it claims a size that no file holds"));
        }
        NpyHeader::from_reader(&header[..]).or(Err(damaged(name, "its header is not NumPy's")))
    }
}

/// An array whose header agrees with its size.
#[derive(Clone)]
pub struct Array {
    member: Member,
    pub descr: TypeStr,
    pub shape: Vec<u64>,
    pub is_fortran: bool,
    pub len: u64,
    pub item_size: usize,
    /// Where the first item is in the member.
    first: u64,
    /// What the checksums of all the items must come to.
    pub checksum: Checksum,
}

impl Array {
    fn read(member: Member, crc: Checksum, store: &Store) -> Result<Self, Fault> {
        let mut bytes = member.bytes_from(store, 0)?;
        let header = bytes.header()?;
        let (DType::Plain(descr), false) = (header.dtype(), header.uses_pickled_array()) else {
            let advice = "save plain numbers, or text as `astype(str)` gives it";
            let why = format!("is pickled, and reading it could run any code; {advice}");
            return Err(refused(member.name, why));
        };
        let (len, item_size) = (header.len(), descr.num_bytes().unwrap_or(0));
        let (first, held) = (bytes.position, member.size - bytes.position);
        if item_size == 0 || len.checked_mul(item_size as u64) != Some(held) {
            let why = format!("it claims {len} items of {item_size} bytes, but holds {held} bytes");
            return Err(damaged(member.name, why));
        }
        let (shape, is_fortran) = (header.shape().into(), header.order() == npyz::Order::Fortran);
        let checksum = crc ^ bytes.checksum();
        Ok(Self { member, descr, shape, is_fortran, len, item_size, first, checksum })
    }

    pub fn name(&self) -> &'static str {
        self.member.name
    }

    /// Runs of items for different cores to read. A deflated array can only be read from its start.
    pub fn pieces(&self) -> Vec<Range<u64>> {
        let step = if self.member.is_deflated { self.len.max(1) } else { PIECE_ITEMS };
        let starts = (0..self.len).step_by(step as usize);
        starts.map(|start| start..self.len.min(start + step)).collect()
    }

    pub fn dtype(&self) -> Result<Dtype, Fault> {
        Dtype::described_by(&self.descr).ok_or_else(|| {
            let advice = "use bool, an integer type, float32, float64, complex64 or complex128";
            refused(self.name(), format!("has the type `{}`; {advice}", self.descr))
        })
    }

    pub fn integer_dtype(&self) -> Result<Dtype, Fault> {
        Dtype::described_by(&self.descr).filter(|dtype| dtype.is_integer()).ok_or_else(|| {
            refused(self.name(), format!("must hold integers, but its type is `{}`", self.descr))
        })
    }

    /// Fails unless it has one dimension, of this length.
    pub fn with_len(self, len: u64) -> Result<Self, Fault> {
        if self.shape == [len] {
            return Ok(self);
        }
        let why = format!("has the shape {:?}, but the other arrays call for [{len}]", self.shape);
        Err(refused(self.name(), why))
    }

    pub fn flattened(self) -> Self {
        Self { shape: vec![self.len], ..self }
    }

    /// The rows of an array of two dimensions. The first has the checksum of both.
    pub fn halves(self) -> [Self; 2] {
        let len = self.len / 2;
        let upper = Self { shape: vec![len], len, ..self };
        let first = upper.first + len * upper.item_size as u64;
        [upper.clone(), Self { first, checksum: Checksum::default(), ..upper }]
    }

    pub fn items_from<'s>(&self, store: &'s Store, item: u64) -> Result<Items<'s>, Fault> {
        let bytes = self.member.bytes_from(store, self.first + item * self.item_size as u64)?;
        let is_foreign =
            ![Endianness::of_machine(), Endianness::Irrelevant].contains(&self.descr.endianness());
        let reversed = is_foreign.then(|| match self.descr.type_char() {
            TypeChar::Complex => self.item_size / 2,
            TypeChar::UnicodeStr => 4,
            TypeChar::ByteStr => 1,
            _ => self.item_size,
        });
        Ok(Items { bytes, item_size: self.item_size, reversed, chunk: Vec::new() })
    }

    /// Gives `visit` all the items, a chunk at a time, and checks their sum.
    pub fn scan(
        &self,
        store: &Store,
        visit: impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.verify(self.scan_piece(store, 0..self.len, visit)?)
    }

    pub fn scan_piece(
        &self,
        store: &Store,
        piece: Range<u64>,
        mut visit: impl FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<Checksum, Fault> {
        let mut items = self.items_from(store, piece.start)?;
        let step = CHUNK_BYTES.div_ceil(self.item_size);
        for done in piece.clone().step_by(step) {
            visit(items.next((piece.end - done).min(step as u64) as usize)?)?;
        }
        Ok(items.checksum())
    }

    pub fn verify(&self, found: Checksum) -> Result<(), Fault> {
        match found == self.checksum {
            true => Ok(()),
            false => Err(damaged(self.name(), "its checksum is wrong")),
        }
    }
}

/// An array's items from some place on, in this machine's byte order.
pub struct Items<'s> {
    bytes: Bytes<'s>,
    item_size: usize,
    /// The size of the words whose bytes are the wrong way round.
    reversed: Option<usize>,
    chunk: Vec<u8>,
}

impl Items<'_> {
    pub fn read(&mut self, items: &mut [u8]) -> Result<(), Fault> {
        self.bytes.read(items)?;
        if let Some(word) = self.reversed {
            items.chunks_exact_mut(word).for_each(<[u8]>::reverse);
        }
        Ok(())
    }

    /// The bytes of so many further items.
    pub fn next(&mut self, count: usize) -> Result<&[u8], Fault> {
        let mut chunk = std::mem::take(&mut self.chunk);
        chunk.try_reserve((count * self.item_size).saturating_sub(chunk.len()))?;
        chunk.resize(count * self.item_size, 0);
        self.read(&mut chunk)?;
        self.chunk = chunk;
        Ok(&self.chunk)
    }

    /// The share of the items that were read.
    pub fn checksum(self) -> Checksum {
        self.bytes.checksum()
    }
}
