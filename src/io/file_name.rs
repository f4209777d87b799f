//! What a file's name says of its format.

use std::path::Path;

use crate::{Error, Result};

/// Whether a file's last extension is `wanted`, in any case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A file's extension before any `.gz`, in lower case.
pub fn ending(path: &Path) -> String {
    let unzipped = path.file_stem().filter(|_| has_extension(path, "gz"));
    let extension = unzipped.map_or(path, Path::new).extension();
    extension.unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses to put text under a name that promises a binary format.
pub fn check_text_name(path: &Path) -> Result<()> {
    const BINARY: &str = "npz npy mat h5 hdf5 pkl pickle pt rds parquet arrow feather xls xlsx ods \
                          sqlite zip 7z tar tgz bz2 xz zst lz4 png pdf";
    let ending = ending(path);
    if !BINARY.split(' ').any(|binary| binary == ending) {
        return Ok(());
    }
    let reason = format!("{} would hold text, but .{ending} is a binary format", path.display());
    Err(Error::invalid("path", reason))
}

/// Refuses to put an `.npz` archive where [`write_file`](super::replace::write_file) would gzip it.
pub fn check_npz_name(path: &Path) -> Result<()> {
    if !has_extension(path, "gz") {
        return Ok(());
    }
    let reason = format!("SciPy could not open {}; leave out the .gz", path.display());
    Err(Error::invalid("path", reason))
}
