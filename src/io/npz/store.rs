//! An archive's bytes, which several threads read at places of their own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Mutex;

use crate::io::input::Report;

/// A file, or all that a stream held.
pub struct Store<'a> {
    bytes: Bytes,
    pub len: u64,
    /// The bytes read so far, and who is told of them.
    progress: Option<Mutex<(u64, Report<'a>)>>,
}

enum Bytes {
    File(File),
    Memory(Vec<u8>),
}

impl<'a> Store<'a> {
    pub fn of_file(file: File, len: u64, report: Option<Report<'a>>) -> Self {
        let progress = report.map(|report| Mutex::new((0, report)));
        Self { bytes: Bytes::File(file), len, progress }
    }

    /// An archive's directory is at its end, so a stream must be held whole.
    pub fn of_stream(mut stream: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes)?;
        Ok(Self { len: bytes.len() as u64, bytes: Bytes::Memory(bytes), progress: None })
    }

    pub fn at(&self, position: u64) -> Place<'_, 'a> {
        Place { store: self, position }
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        let count = match &self.bytes {
            #[cfg(unix)]
            Bytes::File(file) => std::os::unix::fs::FileExt::read_at(file, buffer, position),
            #[cfg(windows)]
            Bytes::File(file) => std::os::windows::fs::FileExt::seek_read(file, buffer, position),
            Bytes::Memory(bytes) => (&bytes[position.min(self.len) as usize..]).read(buffer),
        }?;
        if let Some(Ok(mut progress)) = self.progress.as_ref().map(Mutex::lock) {
            let (done, report) = &mut *progress;
            *done = self.len.min(*done + count as u64);
            report(*done, Some(self.len));
        }
        Ok(count)
    }
}

/// A reader that moves no other.
pub struct Place<'s, 'a> {
    store: &'s Store<'a>,
    position: u64,
}

impl Read for Place<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.store.read_at(buffer, self.position.min(self.store.len))?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Place<'_, '_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.store.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
