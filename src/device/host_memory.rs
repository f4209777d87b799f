//! Running out of memory on the host, where Rust's own answer is to abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::io::{self, Write};

use memmap2::MmapMut;

use crate::{Error, Result};

/// Less is not worth asking about, and asking would disturb the allocator's heap.
const SMALL: usize = 32 << 20;

/// Asks whether `count` items fit, before work that has no way to report that they do not.
/// It touches no page.
pub(crate) fn ensure_host_room<T>(count: usize) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>());
    if bytes >= SMALL {
        black_box(host_array::<u8>(bytes)?);
    }
    Ok(())
}

/// Asks whether a driver could have this much, whatever allocator the program has chosen.
pub(super) fn ensure_driver_room(bytes: usize) -> Result<()> {
    let needed = bytes as u64;
    (MmapMut::map_anon(bytes).map(drop)).or(Err(Error::OutOfHostMemory { needed }))
}

/// An empty vector with room for `count` items.
pub(crate) fn host_array<T>(count: usize) -> Result<Vec<T>> {
    let mut array = Vec::new();
    let needed = count.saturating_mul(size_of::<T>()) as u64;
    match array.try_reserve_exact(count) {
        Ok(()) => Ok(array),
        Err(_) => Err(Error::OutOfHostMemory { needed }),
    }
}

/// The command line's allocator: when memory runs out, it prints the error and exits with 1.
pub struct ExitWhenFull;

impl ExitWhenFull {
    fn granted(memory: *mut u8, bytes: usize) -> *mut u8 {
        if memory.is_null() {
            let needed = bytes as u64;
            _ = writeln!(io::stderr(), "error: {}", Error::OutOfHostMemory { needed });
            // SAFETY: it takes no pointer, and runs no handler that might allocate.
            unsafe { libc::_exit(1) }
        }
        memory
    }
}

// SAFETY: each method is the system allocator's, and none unwinds.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        Self::granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        Self::granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        Self::granted(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(memory, layout) }
    }
}
