//! Writing a file so that an old one is replaced only by a complete new one.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::file_name::has_extension;
use super::text::Fault;
use crate::Result;
use crate::device::Draft;

/// Writes any file as the Matrix Market writer does: through gzip if its name ends in `.gz`, and
/// in place of an old one only once `fill` has succeeded. The stream is not buffered.
///
/// An old file keeps its permissions, and a link stays a link. A pipe, a device and an open stream
/// such as `/dev/stdout` cannot be replaced, and are written directly.
pub fn write_file(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    write(path, fill).map_err(|cause| Fault::Io(cause).in_file(path))
}

fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &mut dyn Write| {
        if !has_extension(path, "gz") {
            return fill(file);
        }
        let mut zipped = GzEncoder::new(file, Compression::fast());
        fill(&mut zipped)?;
        zipped.finish().map(drop)
    };
    // The shell's redirection has decided what becomes of the file behind a descriptor.
    match links(path).find_map(|link| descriptor(&link)) {
        Some(1) => return fill(&mut io::stdout()).and_then(|()| io::stdout().flush()),
        Some(2) => return fill(&mut io::stderr()),
        Some(_) => return fill(&mut File::options().append(true).open(path)?),
        None => {}
    }
    let old_permissions = match File::options().write(true).open(path) {
        Ok(old) if old.metadata()?.is_file() => Some(old.metadata()?.permissions()),
        Ok(mut stream) => return fill(&mut stream),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    replace(&links(path).last().unwrap_or_default(), old_permissions, fill)
}

fn replace(
    path: &Path,
    permissions: Option<Permissions>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut draft = Draft::of(path, ".sparsecl-", File::options())?;
    if let Some(permissions) = permissions {
        draft.file.set_permissions(permissions)?;
    }
    fill(&mut draft.file)?;
    draft.file.sync_all()?;
    draft.publish()
}

/// The path, and each step of its chain of symbolic links, whether or not a file is at the end.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(64)
}

/// The number in a path such as `/dev/fd/1`.
fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = fs::canonicalize(path.parent()?).ok()?;
    let is_folder = |own| fs::canonicalize(own).is_ok_and(|own| own == folder);
    ["/dev/fd", "/proc/self/fd"].into_iter().any(is_folder).then_some(number)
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
