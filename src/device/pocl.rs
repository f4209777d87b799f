//! What PoCL takes from the environment.

use std::env::var_os;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::{Error, Result};

pub(super) const PLATFORM: &str = "Portable Computing Language";
const CACHE_DIR: &str = "POCL_CACHE_DIR";

/// PoCL then aborts the process when it is asked for its devices.
pub(super) fn has_empty_cache_name() -> bool {
    var_os(CACHE_DIR).is_some_and(|folder| folder.is_empty())
}

/// PoCL compiles through files. If it cannot write them, it has no device or refuses every program,
/// and does not say why.
pub(super) fn ensure_cache_is_writable() -> Result<()> {
    if has_empty_cache_name() {
        return Err(Error::invalid(CACHE_DIR, "it is empty; name a folder, or unset it"));
    }
    let Some(path) = cache_folder() else {
        return Ok(());
    };
    let write = || {
        std::fs::create_dir_all(&path)?;
        tempfile::tempfile_in(&path)?.write_all(&[0; 1 << 16])
    };
    write().map_err(|cause| {
        let advice = format!("set {CACHE_DIR} to a folder that it can");
        let message = format!("PoCL cannot write its files here: {cause}; {advice}");
        let cause = io::Error::new(cause.kind(), message);
        Error::Io { path, cause }
    })
}

fn cache_folder() -> Option<PathBuf> {
    let by_default = || {
        let moved = var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
        let in_home = var_os("HOME").map(|mut home| {
            home.push("/.cache");
            home
        });
        PathBuf::from(moved.or(in_home).unwrap_or("/tmp".into())).join("pocl/kcache")
    };
    (var_os(CACHE_DIR).map(PathBuf::from)).or_else(|| cfg!(unix).then(by_default))
}

/// For the start of a program's `main`, like [`pin_pocl_workers`]. PoCL compiles a kernel once for
/// the binary that is stored, and again for the size that it is launched with, unless it is told
/// not to. Work-groups of one gain nothing from the second.
pub fn compile_pocl_kernels_once() {
    const SETTING: &str = "POCL_WORK_GROUP_SPECIALIZATION";
    if is_only_thread() && var_os(SETTING).is_none() {
        // SAFETY: there is no other thread to read the environment, or to start one that would.
        unsafe { std::env::set_var(SETTING, "0") };
    }
}

pub(super) fn is_only_thread() -> bool {
    std::fs::read_dir("/proc/self/task").is_ok_and(|all| all.count() == 1)
}

/// For the start of a program's `main`. The library itself leaves the environment alone:
///
/// ```
/// let before = std::env::var_os("POCL_AFFINITY");
/// sparsecl::Context::new()?;
/// assert_eq!(std::env::var_os("POCL_AFFINITY"), before);
/// # Ok::<(), sparsecl::Error>(())
/// ```
///
/// Linux tends to wake all of PoCL's workers on one core, which doubles the time of any kernel
/// under a few milliseconds. PoCL pins worker i to core i if asked, so this asks, unless the user
/// has said otherwise or has kept the process to some of the cores. The busy workers of two pinned
/// processes could share a core while another is idle, so only one process at a time asks.
pub fn pin_pocl_workers() {
    #[cfg(target_os = "linux")]
    {
        const SETTINGS: [&str; 3] =
            ["POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"];
        // SAFETY: `sysconf` only reads.
        let cores = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) };
        let ours = std::thread::available_parallelism();
        let has_every_core = ours.is_ok_and(|ours| Ok(ours.get()) == cores.try_into());
        let is_unset = SETTINGS.iter().all(|name| var_os(name).is_none());
        if has_every_core
            && is_only_thread()
            && is_unset
            && let Ok(claim) = std::fs::File::open("/sys/devices/system/cpu")
            && claim.try_lock().is_ok()
        {
            std::mem::forget(claim); // The lock is only advice, and ends with the process.
            // SAFETY: there is no other thread to read the environment, or to start one that would.
            unsafe { std::env::set_var(SETTINGS[0], "1") };
        }
    }
}
