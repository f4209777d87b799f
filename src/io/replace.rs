//! Writing a file so that an old one is replaced only by a complete new one.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::text::{Fault, has_extension};
use crate::Result;

/// Writes any file as the Matrix Market writer does: through gzip if its name ends in `.gz`, and
/// in place of an old one only once `fill` has succeeded. The stream is not buffered.
///
/// An old file keeps its permissions, and a link stays a link. A pipe or a device cannot be
/// replaced, and is written directly.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("edges.txt.gz");
/// sparsecl::io::write_file(&path, |out| out.write_all(b"1 2\n2 3\n"))?;
/// # Ok::<(), sparsecl::Error>(())
/// ```
pub fn write_file(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    write(path, fill).map_err(|cause| Fault::Io(cause).in_file(path))
}

fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |mut file: &File| {
        if !has_extension(path, "gz") {
            return fill(&mut file);
        }
        let mut zipped = GzEncoder::new(file, Compression::fast());
        fill(&mut zipped)?;
        zipped.finish().map(drop)
    };
    let old_permissions = match File::options().write(true).open(path) {
        Ok(old) if old.metadata()?.is_file() => Some(old.metadata()?.permissions()),
        Ok(stream) => return fill(&stream),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    replace(&behind_links(path), old_permissions, fill)
}

fn replace(
    path: &Path,
    permissions: Option<Permissions>,
    fill: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut drafts = tempfile::Builder::new();
    let draft = (drafts.prefix(".sparsecl-")).make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    fill(draft.as_file())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.into()), follow);
    chain.take(64).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.mtx");
        fs::write(&path, "old").unwrap();
        let outcome = write(&path, |out| {
            out.write_all(b"half of the new")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
