//! Derived device data that is worth keeping until memory runs short.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Context, lock};

/// Something that holds device memory.
pub(crate) trait Footprint {
    fn bytes(&self) -> u64;
}

pub(super) trait Evict: Footprint + Send + Sync {
    fn evict(&self);
}

impl<T: Footprint> Footprint for Mutex<Option<T>> {
    fn bytes(&self) -> u64 {
        lock(self).as_ref().map_or(0, T::bytes)
    }
}

impl<T: Footprint + Send> Evict for Mutex<Option<T>> {
    fn evict(&self) {
        lock(self).take();
    }
}

/// A slot for a value that can be computed again. The pool empties it rather than fail.
pub(crate) struct Evictable<T>(OnceLock<Arc<Mutex<Option<T>>>>);

impl<T> Default for Evictable<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Footprint + Clone + Send + 'static> Evictable<T> {
    pub fn get(&self) -> Option<T> {
        lock(self.0.get()?).clone()
    }

    /// Keeps `value`, unless another thread was first. Gives what is kept.
    pub fn keep(&self, ctx: &Context, value: T) -> T {
        let slot = self.0.get_or_init(|| {
            let slot = Arc::new(Mutex::new(None));
            ctx.0.pool.register(Arc::downgrade(&slot) as _);
            slot
        });
        lock(slot).get_or_insert(value).clone()
    }

    pub fn clear(&self) {
        if let Some(slot) = self.0.get() {
            slot.evict();
        }
    }
}
