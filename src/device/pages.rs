//! Host arrays on huge pages.

use std::collections::TryReserveError;

/// [`Vec::try_reserve`], for a vector that may grow large. Faulting in small pages can cost more
/// than all the work that fills them.
pub(crate) fn reserve_on_huge_pages<T>(
    vector: &mut Vec<T>,
    more: usize,
) -> Result<(), TryReserveError> {
    let before = vector.capacity();
    vector.try_reserve(more)?;
    let bytes = vector.capacity() * size_of::<T>();
    if vector.capacity() > before && bytes >= 4 << 20 {
        advise(vector.as_mut_ptr().cast(), bytes);
    }
    Ok(())
}

/// The range is rounded outwards, so that the allocator's mapping stays whole and can grow
/// without a copy.
#[cfg(target_os = "linux")]
fn advise(start: *mut libc::c_void, bytes: usize) {
    // SAFETY: `sysconf` takes no pointer, and this advice changes neither contents nor access.
    unsafe {
        let offset = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let page = start.wrapping_byte_sub(offset);
        libc::madvise(page, bytes + offset, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *mut libc::c_void, _: usize) {}
