//! Device memory: allocation, reuse, and our own account of it.
//!
//! A fresh buffer costs ten times a reused one on a CPU device, and drivers may grant more
//! than exists, so every byte goes through this pool.

use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use memmap2::MmapMut;
use opencl3::error_codes::{
    CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES,
};
use opencl3::memory::{
    self, CL_MEM_READ_WRITE, CL_MEM_USE_HOST_PTR, ClMem, set_mem_object_destructor_callback,
};
use opencl3::types::cl_mem;
use rustc_hash::FxHashMap;

use super::builder::Settings;
use super::evictable::Evict;
use super::handle::Handle;
use super::{Call, DeviceKind, fork, lock};
use crate::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;
/// Drivers say it in all of these ways.
pub(super) const SHORT_OF_MEMORY: [i32; 3] =
    [CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY];

/// The device memory that a [`Context`](crate::Context) holds, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUsage {
    /// Held by matrices, vectors and running operations.
    pub in_use: u64,
    /// The part of `in_use` that is matrices' other orientations, which go when memory is short.
    pub cached: u64,
    /// Freed, and kept for reuse. It goes first when memory is short.
    pub pooled: u64,
    /// The highest that `in_use` has been.
    pub peak: u64,
    /// How many buffers have been handed out, reused ones included.
    pub allocations: u64,
}

pub(super) struct Pool {
    runtime: Arc<Handle<opencl3::context::Context>>,
    memory_limit: u64,
    pool_limit: u64,
    largest_allocation: u64,
    uses_huge_pages: bool,
    state: Mutex<State>,
    evictables: Mutex<Vec<Weak<dyn Evict>>>,
    #[cfg(debug_assertions)]
    pub refused: super::faults::Cue,
}

#[derive(Default)]
struct State {
    free: FxHashMap<u64, Vec<Handle<memory::Buffer<u8>>>>,
    usage: MemoryUsage,
}

/// An allocation, which returns to its pool when dropped.
pub(super) struct Block {
    memory: Option<Handle<memory::Buffer<u8>>>,
    pub capacity: u64,
    pool: Arc<Pool>,
}

impl Block {
    pub fn handle(&self) -> cl_mem {
        self.memory.as_deref().map_or(ptr::null_mut(), ClMem::get)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let Some(mut state) = self.pool.own_state() else {
            return;
        };
        state.usage.in_use -= self.capacity;
        if self.capacity > self.pool.pool_limit {
            return;
        }
        // Starting afresh keeps sizes that are no longer asked for from crowding out those that are.
        if state.usage.pooled + self.capacity > self.pool.pool_limit {
            state.clear();
        }
        state.usage.pooled += self.capacity;
        let same_size = state.free.entry(self.capacity).or_default();
        same_size.extend(self.memory.take());
    }
}

impl State {
    fn clear(&mut self) {
        self.free.clear();
        self.usage.pooled = 0;
    }
}

impl Pool {
    pub fn new(runtime: Arc<Handle<opencl3::context::Context>>, settings: &Settings) -> Self {
        let device = &settings.device;
        Self {
            runtime,
            memory_limit: settings.machine.memory_limit,
            pool_limit: settings.pool_limit,
            largest_allocation: device.largest_allocation,
            uses_huge_pages: device.kind == DeviceKind::Cpu && device.shares_host_memory,
            state: Mutex::default(),
            evictables: Mutex::default(),
            #[cfg(debug_assertions)]
            refused: Default::default(),
        }
    }

    /// Hands out at least `bytes` of uninitialised memory, giving up caches before it fails.
    pub fn allocate(self: &Arc<Self>, bytes: u64) -> Result<Block> {
        fork::ensure_parent()?;
        let capacity = self.capacity_for(bytes);
        if capacity <= self.largest_allocation.min(self.memory_limit) {
            if let Some(block) = self.try_allocate(capacity)? {
                return Ok(block);
            }
            self.reclaim();
            if let Some(block) = self.try_allocate(capacity)? {
                return Ok(block);
            }
        }
        Err(self.out_of_memory(bytes))
    }

    pub fn out_of_memory(&self, needed: u64) -> Error {
        Error::OutOfMemory {
            needed,
            in_use: lock(&self.state).usage.in_use,
            limit: self.memory_limit,
            largest_allocation: self.largest_allocation,
        }
    }

    /// Eight sizes for each doubling, so that buffers are reused and waste at most an eighth.
    fn capacity_for(&self, bytes: u64) -> u64 {
        if self.pool_limit == 0 || bytes > self.largest_allocation {
            return bytes;
        }
        let step = (1 << bytes.ilog2().saturating_sub(3)).max(256);
        bytes.next_multiple_of(step).min(self.largest_allocation)
    }

    fn try_allocate(self: &Arc<Self>, capacity: u64) -> Result<Option<Block>> {
        #[cfg(debug_assertions)]
        if self.refused.next().is_some() {
            return Ok(None);
        }
        let mut state = lock(&self.state);
        let memory = if let Some(reused) = state.free.get_mut(&capacity).and_then(Vec::pop) {
            state.usage.pooled -= capacity;
            reused
        } else {
            let needed = state.usage.in_use + capacity;
            if needed > self.memory_limit {
                return Ok(None);
            }
            if needed + state.usage.pooled > self.memory_limit {
                state.clear();
            }
            match self.create(capacity as usize, state.usage.allocations) {
                Err(Error::Driver { code, .. }) if SHORT_OF_MEMORY.contains(&code) => {
                    return Ok(None);
                }
                created => Handle::new(created?),
            }
        };
        state.usage.allocations += 1;
        state.usage.in_use += capacity;
        state.usage.peak = state.usage.peak.max(state.usage.in_use);
        Ok(Some(Block { memory: Some(memory), capacity, pool: self.clone() }))
    }

    fn create(&self, bytes: usize, serial: u64) -> Result<memory::Buffer<u8>> {
        if self.uses_huge_pages && bytes >= HUGE_PAGE / 2 {
            return self.create_on_huge_pages(bytes, serial);
        }
        // SAFETY: no host pointer is given.
        unsafe { memory::Buffer::create(&self.runtime, CL_MEM_READ_WRITE, bytes, ptr::null_mut()) }
            .call("clCreateBuffer")
    }

    /// Huge pages make first use six times cheaper, and spare scattered accesses the page walks.
    fn create_on_huge_pages(&self, bytes: usize, serial: u64) -> Result<memory::Buffer<u8>> {
        extern "C" fn unmap(_: cl_mem, pages: *mut c_void) {
            // SAFETY: this is the box leaked below, and the driver calls back exactly once.
            drop(unsafe { Box::from_raw(pages.cast::<MmapMut>()) });
        }

        // Arrays that are read in step would fight for cache sets if all began on a page.
        let stagger = (serial % 31) as usize * 1152;
        let pages = MmapMut::map_anon((bytes + stagger).next_multiple_of(HUGE_PAGE));
        let mut pages = Box::new(pages.or(Err(CL_OUT_OF_HOST_MEMORY)).call("mmap")?);
        #[cfg(target_os = "linux")]
        drop(pages.advise(memmap2::Advice::HugePage));

        let start = pages[stagger..].as_mut_ptr().cast();
        let flags = CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR;
        // SAFETY: `start` has `bytes` bytes behind it, which stay mapped until the driver says,
        // through the callback, that the buffer and all commands on it are gone.
        unsafe {
            let buffer = memory::Buffer::create(&self.runtime, flags, bytes, start);
            let buffer = buffer.call("clCreateBuffer")?;
            set_mem_object_destructor_callback(buffer.get(), unmap, Box::into_raw(pages).cast())
                .call("clSetMemObjectDestructorCallback")?;
            Ok(buffer)
        }
    }

    /// Gives up everything that can be had again.
    pub fn reclaim(&self) {
        self.live_evictables().iter().for_each(|slot| slot.evict());
        self.clear();
    }

    pub fn register(&self, slot: Weak<dyn Evict>) {
        let mut slots = lock(&self.evictables);
        if slots.len() == slots.capacity() {
            slots.retain(|slot| slot.strong_count() > 0);
        }
        slots.push(slot);
    }

    fn live_evictables(&self) -> Vec<Arc<dyn Evict>> {
        let slots = lock(&self.evictables);
        slots.iter().filter_map(Weak::upgrade).collect()
    }

    /// A forked child holds no device memory, and may find the lock taken for good.
    fn own_state(&self) -> Option<MutexGuard<'_, State>> {
        (!fork::is_child()).then(|| lock(&self.state))
    }

    pub fn usage(&self) -> MemoryUsage {
        let Some(usage) = self.own_state().map(|state| state.usage) else {
            return MemoryUsage::default();
        };
        let cached = self.live_evictables().iter().map(|s| s.bytes()).sum();
        MemoryUsage { cached, ..usage }
    }

    pub fn reset_peak(&self) {
        if let Some(mut state) = self.own_state() {
            state.usage.peak = state.usage.in_use;
        }
    }

    pub fn clear(&self) {
        if let Some(mut state) = self.own_state() {
            state.clear();
        }
    }
}
