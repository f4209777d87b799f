//! A forked child has a copy of the driver's state and locks, but none of its threads. So it
//! must never call the driver, nor wait for anything that the parent was doing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Error, Result};

static IS_CHILD: AtomicBool = AtomicBool::new(false);

/// Has every child that is forked from now on know that it is one.
pub(super) fn watch() {
    #[cfg(unix)]
    {
        extern "C" fn in_child() {
            IS_CHILD.store(true, Relaxed);
        }
        // SAFETY: the handler is a plain function, and only stores a flag.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
    }
}

pub(super) fn is_child() -> bool {
    IS_CHILD.load(Relaxed)
}

pub(super) fn ensure_parent() -> Result<()> {
    match is_child() {
        true => Err(Error::Forked),
        false => Ok(()),
    }
}
