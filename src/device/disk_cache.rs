//! Compiled programs on disk. A file is a checksum and the driver's binary, and its name is
//! a hash of everything that the binary depends on.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_128;

pub(super) struct CacheFile<'a> {
    folder: &'a Path,
    path: PathBuf,
}

impl<'a> CacheFile<'a> {
    pub fn new(folder: &'a Path, key: &[&str]) -> Self {
        let hash = xxh3_128(key.join("\0").as_bytes());
        let path = folder.join(format!("{hash:032x}.bin"));
        Self { folder, path }
    }

    /// The binary, if the file exists and is whole. Drivers crash on damaged ones.
    pub fn read(&self) -> Option<Vec<u8>> {
        let bytes = fs::read(&self.path).ok()?;
        let (checksum, binary) = bytes.split_first_chunk()?;
        (u128::from_le_bytes(*checksum) == xxh3_128(binary)).then(|| binary.to_vec())
    }

    /// Other processes see the whole file or none of it, and other users see nothing.
    pub fn write(&self, binary: &[u8]) -> io::Result<()> {
        let mut folders = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(self.folder)?;

        let mut file = NamedTempFile::new_in(self.folder)?;
        file.write_all(&xxh3_128(binary).to_le_bytes())?;
        file.write_all(binary)?;
        file.persist(&self.path)?;
        Ok(())
    }
}
