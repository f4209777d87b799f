//! Copies between the host and the device.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{mem, ptr};

use opencl3::command_queue::{enqueue_read_buffer, enqueue_write_buffer};
use opencl3::event::{CL_COMPLETE, Event};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING, cl_bool, cl_event};

use super::host_memory::ensure_host_room;
use super::{Buffer, Call, Context};
use crate::{Element, Result};

/// The bytes that may be on their way to the device before a further upload waits for them.
const MOST_STAGED: usize = 1 << 30;

/// What one upload has yet to copy, and the queue's count of all such bytes.
struct Staged {
    bytes: Vec<u8>,
    total: Arc<AtomicUsize>,
}

fn encode<T: Element>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<u8>> {
    let size = const { T::TYPE.size() };
    ensure_host_room::<u8>(items.len() * size)?;
    let mut bytes = vec![0; items.len() * size];
    for (item, slot) in items.zip(bytes.chunks_exact_mut(size)) {
        item.to_device_bytes(slot);
    }
    // Presence analysis counts on 0 or 1, whatever an `Element` that is written by hand stores.
    for at in T::TYPE.offsets_of_bools() {
        (bytes.chunks_exact_mut(size)).for_each(|slot| slot[at] = slot[at].min(1));
    }
    Ok(bytes)
}

/// Room for the bytes of `len` elements, if there will be room to decode them too.
fn download_space<T: Element>(len: usize) -> Result<Vec<u8>> {
    ensure_host_room::<u8>(len * (T::TYPE.size() + size_of::<T>()))?;
    Ok(vec![0; len * T::TYPE.size()])
}

fn decode<T: Element>(bytes: &[u8]) -> Vec<T> {
    let items = bytes.chunks_exact(const { T::TYPE.size() });
    items.map(T::from_device_bytes).collect()
}

impl Context {
    /// Queues the copy, so that the host can prepare the next array meanwhile.
    pub(crate) fn upload<T: Element>(
        &self,
        items: impl ExactSizeIterator<Item = T>,
    ) -> Result<Buffer<T>> {
        extern "C" fn release(_: cl_event, _: i32, staged: *mut c_void) {
            // SAFETY: this is the box leaked below, and the driver calls back exactly once.
            let staged = unsafe { Box::from_raw(staged.cast::<Staged>()) };
            staged.total.fetch_sub(staged.bytes.len(), Relaxed);
        }

        self.ensure_supports(T::TYPE)?;
        let (queue, buffer) = (&self.0.queue, self.allocate(items.len() as u64)?);
        if queue.staged.load(Relaxed) > MOST_STAGED {
            self.finish()?;
        }
        let bytes = encode(items)?;
        if bytes.is_empty() {
            return Ok(buffer);
        }
        let _span = tracing::trace_span!("upload", bytes = bytes.len()).entered();
        queue.counters.bytes_uploaded.add(bytes.len());
        // SAFETY: once this is queued, the bytes are freed only by the driver's call on its end.
        // The driver checks the range.
        let command = || unsafe {
            enqueue_write_buffer(
                queue.commands.get(),
                buffer.handle(),
                CL_NON_BLOCKING,
                0,
                bytes.len(),
                bytes.as_ptr().cast(),
                0,
                ptr::null(),
            )
        };
        let copy = self.enqueue("clEnqueueWriteBuffer", &buffer, command)?;
        queue.staged.fetch_add(bytes.len(), Relaxed);
        let staged = Box::into_raw(Box::new(Staged { bytes, total: queue.staged.clone() }));
        (copy.set_callback(CL_COMPLETE, release, staged.cast())).call("clSetEventCallback")?;
        self.watch("clEnqueueWriteBuffer", copy)?;
        queue.commands.flush().call("clFlush")?;
        Ok(buffer)
    }

    /// Waits for the first `len` elements.
    pub(crate) fn download<T: Element>(&self, buffer: &Buffer<T>, len: usize) -> Result<Vec<T>> {
        let mut bytes = download_space::<T>(len)?;
        if len > 0 {
            self.0.queue.counters.waits.add(1);
            // SAFETY: the read blocks.
            let read = unsafe { self.read(buffer, &mut bytes, CL_BLOCKING) };
            self.0.queue.outcomes.look().and(read)?;
        }
        Ok(decode(&bytes))
    }

    /// Waits once for the first `len` elements of two arrays.
    pub(crate) fn download_pair<A: Element, B: Element>(
        &self,
        (first, second): (&Buffer<A>, &Buffer<B>),
        len: usize,
    ) -> Result<(Vec<A>, Vec<B>)> {
        if len == 0 {
            return Ok(Default::default());
        }
        let mut bytes = download_space::<A>(len)?;
        // SAFETY: `bytes` is left alone until the copy has ended, or else for ever.
        let copy = unsafe { self.read(first, &mut bytes, CL_NON_BLOCKING) }?;
        let bytes = mem::ManuallyDrop::new(bytes);
        let second = self.download(second, len);
        copy.wait().call("clWaitForEvents")?;
        Ok((decode(&mem::ManuallyDrop::into_inner(bytes)), second?))
    }

    /// # Safety
    /// Unless the read `blocks`, `bytes` must be neither used nor freed until it has ended.
    unsafe fn read<T>(
        &self,
        buffer: &Buffer<T>,
        bytes: &mut [u8],
        blocks: cl_bool,
    ) -> Result<Event> {
        let (queue, len, target) = (&self.0.queue, bytes.len(), bytes.as_mut_ptr());
        let _span = tracing::trace_span!("download", bytes = len).entered();
        queue.counters.bytes_downloaded.add(len);
        // SAFETY: it writes the `len` bytes that the caller vouches for. The driver checks the range.
        let command = || unsafe {
            let (queue, buffer) = (queue.commands.get(), buffer.handle());
            enqueue_read_buffer(queue, buffer, blocks, 0, len, target.cast(), 0, ptr::null())
        };
        self.enqueue("clEnqueueReadBuffer", buffer, command)
    }
}
