//! A file that takes its place only once it is complete.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Where the file system allows, it has no name while it is written, so that nothing of it stays
/// however the process ends. Elsewhere it has one, and is deleted when dropped.
pub(crate) struct Draft<'a> {
    pub file: File,
    name: Option<TempPath>,
    names: tempfile::Builder<'a, 'static>,
    target: PathBuf,
}

impl<'a> Draft<'a> {
    /// A draft of `target`. If it needs a name, that is beside the target and starts with `prefix`.
    pub fn of(target: &Path, prefix: &'a str, mut options: OpenOptions) -> io::Result<Self> {
        let mut names = tempfile::Builder::new();
        names.prefix(prefix);
        let (file, name) = match unnamed::create(folder_of(target), options.write(true).clone()) {
            Ok(file) => (file, None),
            Err(_) => {
                options.create_new(true);
                let named = names.make_in(folder_of(target), |name| options.open(name))?;
                let (file, name) = named.into_parts();
                (file, Some(name))
            }
        };
        Ok(Self { file, name, names, target: target.into() })
    }

    /// Puts it in the place of the target, in one step.
    pub fn publish(self) -> io::Result<()> {
        let link = |name: &Path| unnamed::link(&self.file, name);
        let name = match self.name {
            Some(name) => name,
            None if link(&self.target).is_ok() => return Ok(()),
            // A link cannot replace a file, so the draft has a name of its own for an instant.
            None => (self.names.make_in(folder_of(&self.target), link)?).into_temp_path(),
        };
        Ok(name.persist(&self.target)?)
    }
}

fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::ffi::CString;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::OpenOptionsExt;

    use libc::{AT_FDCWD, AT_SYMLINK_FOLLOW};

    use super::*;

    fn path_of(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create(folder: &Path, mut options: OpenOptions) -> io::Result<File> {
        let file = options.custom_flags(libc::O_TMPFILE).open(folder)?;
        std::fs::metadata(path_of(&file))?; // Without `/proc`, it could never be linked.
        Ok(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let from = CString::new(path_of(file))?;
        let to = CString::new(name.as_os_str().as_bytes())?;
        let (from, to) = (from.as_ptr(), to.as_ptr());
        // SAFETY: both are C strings that outlive the call.
        match unsafe { libc::linkat(AT_FDCWD, from, AT_FDCWD, to, AT_SYMLINK_FOLLOW) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub fn create(_: &Path, _: OpenOptions) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
