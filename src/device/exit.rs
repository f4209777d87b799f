//! Ending the process cleanly. A driver that is torn down while it compiles or has work in flight
//! can crash, and a context in a static is never dropped.

use std::cell::Cell;
use std::sync::{Arc, Mutex, Once, PoisonError, RwLock, Weak};
use std::thread;

use super::lock;
use super::queue::Queue;

static OPEN_QUEUES: Mutex<Vec<Weak<Queue>>> = Mutex::new(Vec::new());
/// Read for as long as a thread is giving the driver work.
static IS_EXITING: RwLock<bool> = RwLock::new(false);

thread_local! {
    static CALLED_EXIT: Cell<bool> = const { Cell::new(false) };
}

/// Has the exit wait for this queue's work.
pub(super) fn watch(queue: &Arc<Queue>) {
    let mut open = lock(&OPEN_QUEUES);
    open.retain(|queue| queue.strong_count() > 0);
    open.push(Arc::downgrade(queue));
    static FIRST: Once = Once::new();
    FIRST.call_once(add_handler);
}

/// Runs a build or queues a command, and has the exit wait for that. If another thread is ending
/// the process already, this one stops here.
pub(super) fn delay_for<R>(driver_call: impl FnOnce() -> R) -> R {
    let is_exiting = IS_EXITING.read().unwrap_or_else(PoisonError::into_inner);
    if *is_exiting && !CALLED_EXIT.get() {
        drop(is_exiting);
        loop {
            thread::park();
        }
    }
    driver_call()
}

/// Exit handlers run last in, first out, so call this again after the driver's compiler has
/// registered its own.
pub(super) fn add_handler() {
    extern "C" fn finish_all() {
        if !CALLED_EXIT.replace(true) {
            *IS_EXITING.write().unwrap_or_else(PoisonError::into_inner) = true;
        }
        for queue in lock(&OPEN_QUEUES).iter().filter_map(Weak::upgrade) {
            _ = queue.finish();
        }
    }
    // Windows ends a driver's threads before such handlers run, so waiting there would hang.
    if cfg!(unix) {
        // SAFETY: the handler is a plain function that lives as long as the process.
        unsafe { libc::atexit(finish_all) };
    }
}
