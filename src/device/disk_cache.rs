//! Compiled programs on disk. A file is a checksum and the driver's binary, and its name is
//! a hash of everything that the binary depends on.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use super::Draft;

const HASH_DIGITS: usize = 32;
const SUFFIX: &str = ".bin";
/// How long to wait for another process's build. It may have been suspended.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct DiskCache {
    folder: PathBuf,
    limit: u64,
}

pub(super) struct CacheFile<'a> {
    cache: &'a DiskCache,
    hash: u128,
}

/// The right to compile one program, held as a lock that ends with the process at the latest.
pub(super) struct Claim {
    _lock: File,
    path: PathBuf,
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

impl DiskCache {
    pub fn new(folder: PathBuf, limit: u64) -> Self {
        Self { folder, limit }
    }

    pub fn file(&self, key: &[&str]) -> CacheFile<'_> {
        let hash = xxh3_128(key.join("\0").as_bytes());
        CacheFile { cache: self, hash }
    }

    fn create(&self) -> io::Result<()> {
        let mut folders = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(&self.folder)
    }

    /// Keeps the most recently used files that fit the limit, and any that are not programs.
    fn trim(&self) -> io::Result<()> {
        let entries = fs::read_dir(&self.folder)?.flatten();
        let ours = entries.filter(|entry| is_program_name(&entry.file_name()));
        let mut files = Vec::from_iter(ours.filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((Reverse(metadata.modified().ok()?), metadata.len(), entry))
        }));
        files.sort_unstable_by_key(|&(last_use, ..)| last_use);
        let mut room = self.limit;
        for (_, bytes, entry) in files {
            match room.checked_sub(bytes) {
                Some(left) => room = left,
                None => _ = fs::remove_file(entry.path()), // Another process may have been first.
            }
        }
        Ok(())
    }
}

/// What a killed process left, a lock or half a file, has more after the suffix.
fn is_program_name(name: &OsStr) -> bool {
    let parts = name.as_encoded_bytes().split_at_checked(HASH_DIGITS);
    parts.is_some_and(|(hash, rest)| {
        hash.iter().all(u8::is_ascii_hexdigit) && rest.starts_with(SUFFIX.as_bytes())
    })
}

/// For a file that may turn out to be a pipe, which would block, or a link to anywhere.
fn untrusted_file_options() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        (options.mode(0o600)).custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW);
    }
    options
}

/// A binary is code that this process will run, so nobody else may have had a hand in it.
#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: `geteuid` takes nothing, and cannot fail.
    metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0
}

#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}

/// A lock excludes nobody once its last holder has deleted its file.
#[cfg(unix)]
fn is_linked(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 0
}

#[cfg(not(unix))]
fn is_linked(_: &Metadata) -> bool {
    true
}

impl CacheFile<'_> {
    fn name(&self) -> String {
        format!("{:0HASH_DIGITS$x}{SUFFIX}", self.hash)
    }

    /// Seeded by the name, so that one program's file cannot pass for another's.
    fn checksum(&self, binary: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(binary, self.hash as u64).to_le_bytes()
    }

    /// The binary, if the file is the user's own and whole. Drivers crash on damaged ones.
    pub fn read(&self) -> Option<Vec<u8>> {
        let path = self.cache.folder.join(self.name());
        let mut file = untrusted_file_options().read(true).open(path).ok()?;
        file.metadata().ok().filter(|metadata| {
            metadata.is_file() && metadata.len() <= self.cache.limit && is_private(metadata)
        })?;

        let (mut checksum, mut binary) = ([0; 16], Vec::new());
        file.read_exact(&mut checksum).ok()?;
        file.read_to_end(&mut binary).ok()?;
        _ = file.set_modified(SystemTime::now());
        (checksum == self.checksum(&binary)).then_some(binary)
    }

    /// Waits until no other process is compiling this program. That saves their work being done
    /// again, and PoCL can give out a broken binary while two processes build one program.
    pub fn claim(&self) -> io::Result<Claim> {
        self.cache.create()?;
        let path = self.cache.folder.join(self.name() + ".lock");
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            // Windows cannot lock a file that is open only to append.
            let lock = untrusted_file_options().create(true).write(true).open(&path)?;
            match lock.try_lock() {
                Ok(()) if is_linked(&lock.metadata()?) => return Ok(Claim { _lock: lock, path }),
                Err(TryLockError::Error(error)) => return Err(error),
                _ => thread::sleep(Duration::from_millis(5)),
            }
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    /// Other processes see the whole file or none of it, and other users see nothing.
    pub fn write(&self, binary: &[u8]) -> io::Result<()> {
        let (folder, name) = (&self.cache.folder, self.name());
        self.cache.create()?;
        let mut draft = Draft::of(&folder.join(&name), &name, untrusted_file_options())?;
        draft.file.write_all(&self.checksum(binary))?;
        draft.file.write_all(binary)?;
        // The system's own stamps are too coarse to order two uses.
        draft.file.set_modified(SystemTime::now())?;
        draft.publish()?;
        self.cache.trim()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BINARY: &[u8] = &[7; 84];

    /// A cache with room for three programs.
    fn cache_in(parent: &tempfile::TempDir) -> DiskCache {
        DiskCache::new(parent.path().join("cache"), 300)
    }

    fn write(cache: &DiskCache, key: &str) -> PathBuf {
        let file = cache.file(&[key]);
        file.write(BINARY).unwrap();
        cache.folder.join(file.name())
    }

    fn has(cache: &DiskCache, key: &str) -> bool {
        cache.file(&[key]).read().as_deref() == Some(BINARY)
    }

    #[test]
    fn the_program_unused_for_longest_goes_and_other_files_stay() {
        let parent = tempfile::tempdir().unwrap();
        let cache = cache_in(&parent);
        let half_written = write(&cache, "a").with_extension("binXYZ");
        let notes = cache.folder.join("notes.bin");
        for path in [&half_written, &notes] {
            let file = File::create(path).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        write(&cache, "b");
        write(&cache, "c");
        assert!(has(&cache, "a"));
        write(&cache, "d");
        let kept = ["a", "b", "c", "d"].map(|key| has(&cache, key));
        assert_eq!(kept, [true, false, true, true]);
        assert!(notes.exists() && !half_written.exists());
    }

    #[test]
    fn a_program_beyond_the_limit_displaces_none() {
        let parent = tempfile::tempdir().unwrap();
        let cache = cache_in(&parent);
        write(&cache, "a");
        cache.file(&["large"]).write(&[7; 400]).unwrap();
        assert!(has(&cache, "a"));
        assert_eq!(fs::read_dir(&cache.folder).unwrap().count(), 1);
    }

    #[test]
    fn a_claim_has_one_holder_however_often_it_changes_hands() {
        let parent = tempfile::tempdir().unwrap();
        let (cache, holder) = (cache_in(&parent), std::sync::Mutex::new(()));
        let take_turns = || {
            for _ in 0..5 {
                let _claim = cache.file(&["a"]).claim().unwrap();
                let _alone = holder.try_lock().unwrap();
                thread::sleep(Duration::from_millis(8));
            }
        };
        thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(take_turns)));
    }

    #[test]
    fn a_file_under_another_programs_name_is_ignored() {
        let parent = tempfile::tempdir().unwrap();
        let cache = cache_in(&parent);
        fs::copy(write(&cache, "a"), write(&cache, "b")).unwrap();
        assert!(has(&cache, "a") && !has(&cache, "b"));
    }

    #[test]
    #[cfg(unix)]
    fn files_are_private_and_others_are_ignored() {
        use std::os::unix::fs::PermissionsExt;
        let parent = tempfile::tempdir().unwrap();
        let cache = cache_in(&parent);
        let path = write(&cache, "a");
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&cache.folder), mode(&path)), (0o700, 0o600));

        for (mode, is_read) in [(0o400, true), (0o620, false), (0o602, false)] {
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            assert_eq!(has(&cache, "a"), is_read, "{mode:o}");
        }
        fs::remove_file(&path).unwrap();
        let pipe = std::process::Command::new("mkfifo").arg(&path).status();
        assert!(pipe.unwrap().success() && !has(&cache, "a"));
    }
}
