//! The driver's objects, which are not always safe to release.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::exit;

/// Releases its object when dropped, except in a forked child or a process that is ending.
pub(super) struct Handle<T>(ManuallyDrop<T>);

impl<T> Handle<T> {
    pub fn new(object: T) -> Self {
        Self(ManuallyDrop::new(object))
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: nothing uses the object after this.
        exit::unless_ending(|| unsafe { ManuallyDrop::drop(&mut self.0) });
    }
}
