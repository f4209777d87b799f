//! Ending the process cleanly. A driver that is torn down while it compiles or has work in flight
//! can crash, and a context in a static is never dropped.

use std::cell::Cell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};
use std::thread;
use std::time::Duration;

use super::queue::Queue;
use super::{fork, lock};

const RENEWAL_PERIOD: Duration = Duration::from_millis(1);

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
}

/// Calls the driver, and has the exit wait for that. If another thread is ending the process
/// already, this one stops here.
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

/// The same for a call that may load or run the driver's compiler. That registers exit handlers as
/// it goes, which tear it down. The last to be registered runs first, so ours is renewed meanwhile.
pub(super) fn delay_for_compiler<R>(driver_call: impl FnOnce() -> R) -> R {
    let renewing = || {
        thread::scope(|scope| {
            let (_running, end) = mpsc::channel::<()>();
            let renew = move || {
                while end.recv_timeout(RENEWAL_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    add_handler();
                }
            };
            _ = thread::Builder::new().spawn_scoped(scope, renew);
            let outcome = driver_call();
            add_handler();
            outcome
        })
    };
    delay_for(renewing)
}

/// Makes a call to the driver that can be left out if the process is ending, or is a forked child.
pub(super) fn unless_ending(driver_call: impl FnOnce()) {
    if !fork::is_child()
        && let Ok(is_exiting) = IS_EXITING.try_read()
        && !*is_exiting
    {
        driver_call();
    }
}

extern "C" fn finish_all() {
    if fork::is_child() {
        return;
    }
    if !CALLED_EXIT.replace(true) {
        *IS_EXITING.write().unwrap_or_else(PoisonError::into_inner) = true;
    }
    for queue in lock(&OPEN_QUEUES).iter().filter_map(Weak::upgrade) {
        _ = queue.finish();
    }
}

fn add_handler() {
    // Windows ends a driver's threads before such handlers run, so waiting there would hang.
    if cfg!(unix) {
        // SAFETY: the handler is a plain function that lives as long as the process.
        unsafe { libc::atexit(finish_all) };
    }
}

/// When the main thread exits, glibc drops its thread-locals before it runs any exit handler, and
/// it drops them at no other time. That leaves the compiler no moment at all in which to come first.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod main_thread {
    struct Exit;

    impl Drop for Exit {
        fn drop(&mut self) {
            super::finish_all();
        }
    }

    thread_local! {
        static EXIT: Exit = const { Exit };
    }

    extern "C" fn watch() {
        // SAFETY: neither call takes anything, and neither can fail.
        if unsafe { libc::syscall(libc::SYS_gettid) == libc::getpid().into() } {
            EXIT.with(|_| {});
        }
    }

    /// The loader calls this, since the main thread itself may never call the library.
    #[used]
    #[unsafe(link_section = ".init_array")]
    static ON_LOAD: extern "C" fn() = watch;
}
