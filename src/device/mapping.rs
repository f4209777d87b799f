//! Filling or reading a device array in place. Where the device shares the host's memory, nothing is copied.

use std::cell::Cell;
use std::ffi::c_void;
use std::{ptr, slice};

use opencl3::command_queue::{enqueue_map_buffer, enqueue_unmap_mem_object};
use opencl3::memory::CL_MAP_WRITE_INVALIDATE_REGION;
use opencl3::types::CL_BLOCKING;

use super::{Buffer, Context};
use crate::{Element, Result};

/// An array that the host is using, and that no kernel can be given meanwhile.
pub(crate) struct Mapping<'c, T> {
    ctx: &'c Context,
    buffer: Buffer<T>,
    /// Null unless it is mapped.
    start: *mut c_void,
    bytes: usize,
}

impl Context {
    /// Waits for an array of `len` elements, each of which the caller must write.
    pub(crate) fn map_new<T: Element>(&self, len: u64) -> Result<Mapping<'_, T>> {
        self.ensure_supports(T::TYPE)?;
        self.map(self.allocate(len)?, len, CL_MAP_WRITE_INVALIDATE_REGION)
    }

    /// Waits for the first `len` elements, which the caller must not change.
    #[cfg(feature = "mpi")]
    pub(crate) fn map_to_read<T: Element>(
        &self,
        buffer: Buffer<T>,
        len: u64,
    ) -> Result<Mapping<'_, T>> {
        self.0.queue.counters.bytes_downloaded.add(len as usize * T::TYPE.size());
        self.map(buffer, len, opencl3::memory::CL_MAP_READ)
    }

    fn map<T: Element>(&self, buffer: Buffer<T>, len: u64, flags: u64) -> Result<Mapping<'_, T>> {
        let queue = &self.0.queue;
        let (start, bytes) = (Cell::new(ptr::null_mut()), len as usize * T::TYPE.size());
        // SAFETY: the driver checks the range, and writes only the pointer.
        let command = || unsafe {
            let queue = queue.commands.get();
            let (memory, start) = (buffer.handle(), &mut *start.as_ptr());
            enqueue_map_buffer(queue, memory, CL_BLOCKING, flags, 0, bytes, start, 0, ptr::null())
        };
        if bytes > 0 {
            queue.counters.waits.add(1);
            self.enqueue("clEnqueueMapBuffer", &buffer, command)?;
        }
        let mapping = Mapping { ctx: self, buffer, start: start.get(), bytes };
        queue.outcomes.look().map(|()| mapping)
    }
}

impl<T> Mapping<'_, T> {
    /// The elements in the device's form, in which a `bool` must be 0 or 1.
    pub fn bytes(&mut self) -> &mut [u8] {
        if self.start.is_null() {
            return &mut [];
        }
        // SAFETY: the driver lends these bytes until they are unmapped, which takes `&mut self`.
        unsafe { slice::from_raw_parts_mut(self.start.cast(), self.bytes) }
    }

    /// Queues the array's way to the device.
    pub fn finish(mut self) -> Result<Buffer<T>> {
        let _span = tracing::trace_span!("upload", bytes = self.bytes).entered();
        self.ctx.0.queue.counters.bytes_uploaded.add(self.bytes);
        self.unmap().map(|()| self.buffer.clone())
    }

    fn unmap(&mut self) -> Result<()> {
        if self.start.is_null() {
            return Ok(());
        }
        // SAFETY: `start` is what mapping this buffer gave, and nothing borrows it.
        let command = || unsafe {
            let queue = self.ctx.0.queue.commands.get();
            enqueue_unmap_mem_object(queue, self.buffer.handle(), self.start, 0, ptr::null())
        };
        let unmapping = self.ctx.enqueue("clEnqueueUnmapMemObject", &self.buffer, command)?;
        self.start = ptr::null_mut();
        self.ctx.watch("clEnqueueUnmapMemObject", unmapping)
    }
}

/// The buffer goes back to the pool, where it must not be mapped.
impl<T> Drop for Mapping<'_, T> {
    fn drop(&mut self) {
        _ = self.unmap();
    }
}
