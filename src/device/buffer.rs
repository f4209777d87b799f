//! Typed device arrays.

use std::marker::PhantomData;
use std::ptr;
use std::sync::Arc;

use opencl3::command_queue as commands;
use opencl3::event::Event;
use opencl3::types::{cl_event, cl_mem};

use super::pool::{Block, SHORT_OF_MEMORY};
use super::{Call, Context, Footprint, Schedule, exit, fork};
use crate::cl::primitive::repeat as cl;
use crate::{Element, Result};

/// The most bytes that OpenCL takes as a pattern to fill a buffer with.
const LONGEST_PATTERN: usize = 128;

/// A shared array in device memory. Its owner knows how many elements are in use.
pub(crate) struct Buffer<T> {
    block: Arc<Block>,
    element: PhantomData<fn() -> T>,
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.cast()
    }
}

impl<T> Footprint for Buffer<T> {
    fn bytes(&self) -> u64 {
        self.block.capacity
    }
}

impl<T: Footprint> Footprint for Option<T> {
    fn bytes(&self) -> u64 {
        self.as_ref().map_or(0, T::bytes)
    }
}

impl<T> Buffer<T> {
    pub(super) fn handle(&self) -> cl_mem {
        self.block.handle()
    }

    /// The same memory, as another type.
    pub fn cast<U>(&self) -> Buffer<U> {
        Buffer { block: self.block.clone(), element: PhantomData }
    }

    /// Whether writing to it can change no other value.
    pub fn is_unshared(&self) -> bool {
        Arc::strong_count(&self.block) == 1
    }

    /// Whether both are one array.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.block, &other.block)
    }
}

fn bytes_of<T: Element>(len: u64) -> u64 {
    len.saturating_mul(T::TYPE.size() as u64)
}

impl Context {
    /// Queues a command. Some drivers allocate its buffers only now, so this may have to make room.
    pub(super) fn enqueue(
        &self,
        call: &'static str,
        buffers: &impl Footprint,
        command: impl Fn() -> Result<cl_event, i32>,
    ) -> Result<Event> {
        fork::ensure_parent()?;
        self.0.queue.outcomes.ensure_sound()?;
        let attempt = || {
            #[cfg(debug_assertions)]
            self.0.queue.faults.admit()?;
            exit::delay_for(&command)
        };
        let mut event = attempt();
        if event.is_err_and(|code| SHORT_OF_MEMORY.contains(&code)) {
            self.0.pool.reclaim();
            self.finish()?;
            event = attempt();
        }
        match event {
            Err(code) if SHORT_OF_MEMORY.contains(&code) => {
                Err(self.0.pool.out_of_memory(buffers.bytes()))
            }
            event => event.map(Event::new).call(call),
        }
    }

    /// Makes a later failure of this command the error of the next wait, and of all after it.
    pub(super) fn watch(&self, name: &'static str, command: Event) -> Result<()> {
        #[cfg(debug_assertions)]
        let command = self.0.queue.faults.outcome(self, command)?;
        self.0.queue.outcomes.watch(name, command)
    }

    /// An array whose contents are undefined. Its first element can be read even if `len` is 0.
    pub(crate) fn allocate<T: Element>(&self, len: impl Into<u64>) -> Result<Buffer<T>> {
        let bytes = bytes_of::<T>(len.into().max(1));
        Ok(Buffer { block: Arc::new(self.0.pool.allocate(bytes)?), element: PhantomData })
    }

    /// An array whose bytes all equal `byte`.
    pub(crate) fn repeat<T: Element>(&self, byte: u8, len: impl Into<u64>) -> Result<Buffer<T>> {
        let len = len.into();
        let buffer = self.allocate(len)?;
        if !self.machine().is_cpu || self.schedule() == Schedule::Gpu {
            // The fills of GPUs' drivers have aborted on long patterns, hung, and filled wrongly.
            let (byte, len) = (byte.into(), bytes_of::<T>(len));
            let kernel = cl::RepeatByte { byte, len, words: &buffer.cast() };
            return cl::Unit.build(self)?.launch_over(len.div_ceil(4), kernel).map(|()| buffer);
        }
        // Some drivers copy the pattern piece by piece, so the longer it is the better.
        let bytes = bytes_of::<T>(len).next_multiple_of(LONGEST_PATTERN as u64);
        let bytes = bytes.min(buffer.bytes()) as usize;
        if bytes > 0 {
            let period = (1 << bytes.trailing_zeros()).min(LONGEST_PATTERN);
            self.fill(&buffer, &[byte; LONGEST_PATTERN][..period], bytes)?;
        }
        Ok(buffer)
    }

    /// Queues the writing of a pattern, whose length is a power of two, over the first `bytes`.
    fn fill<T>(&self, buffer: &Buffer<T>, pattern: &[u8], bytes: usize) -> Result<()> {
        // SAFETY: the driver copies the pattern before it returns, and checks the range.
        let command = || unsafe {
            commands::enqueue_fill_buffer(
                self.0.queue.commands.get(),
                buffer.handle(),
                pattern.as_ptr().cast(),
                pattern.len(),
                0,
                bytes,
                0,
                ptr::null(),
            )
        };
        self.watch("clEnqueueFillBuffer", self.enqueue("clEnqueueFillBuffer", buffer, command)?)
    }
}
