//! A line on the terminal during a long run: a bar while a file is read, and otherwise a spinner
//! with the device's counts. A thread draws it, so no algorithm has to report anything.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressDrawTarget, ProgressStyle};
use sparsecl::Context;

/// A shorter run shows nothing.
const DELAY: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(100);

const FILE: &str = "{spinner} {elapsed} [{bar:24}] {bytes} of {total_bytes} {wide_msg}";
const STREAM: &str = "{spinner} {elapsed} {bytes} {wide_msg}";
const WORK: &str = "{spinner} {elapsed} {wide_msg}";

pub struct Progress {
    bar: ProgressBar,
    watched: Arc<Mutex<Watched>>,
    /// The thread ends when the sender is dropped.
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Default)]
struct Watched {
    /// Gone once the reader has let go of its callback.
    reading: Weak<Mutex<Reading>>,
    ctx: Option<Context>,
}

struct Reading {
    name: String,
    done: u64,
    total: Option<u64>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Progress {
    pub fn start() -> Self {
        let (bar, watched) = (ProgressBar::hidden(), Arc::default());
        let (running, stopped) = channel();
        let shared = (bar.clone(), Arc::clone(&watched));
        let draw = move || {
            let (bar, watched) = shared;
            while stopped.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {
                if bar.elapsed() >= DELAY {
                    lock::<Watched>(&watched).draw(&bar);
                }
            }
        };
        let thread = (io::stderr().is_terminal()).then(|| thread::Builder::new().spawn(draw).ok());
        Self { bar, watched, drawing: thread.flatten().map(|thread| (running, thread)) }
    }

    pub fn watch(&self, ctx: &Context) {
        lock(&self.watched).ctx = Some(ctx.clone());
    }

    /// The callback for a reader, which shows a bar for as long as it lives.
    pub fn reading(&self, name: String) -> impl FnMut(u64, Option<u64>) + use<> {
        let (done, total) = (0, None);
        let reading = Arc::new(Mutex::new(Reading { name, done, total }));
        lock(&self.watched).reading = Arc::downgrade(&reading);
        move |done, total| {
            let mut reading = lock(&reading);
            (reading.done, reading.total) = (done, total);
        }
    }

    /// Takes the line away while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    /// Takes the line away for good.
    pub fn stop(&mut self) {
        if let Some((running, thread)) = self.drawing.take() {
            drop(running);
            _ = thread.join();
            self.bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Watched {
    fn draw(&self, bar: &ProgressBar) {
        let (template, message) = match (self.reading.upgrade(), &self.ctx) {
            (Some(reading), _) => {
                let reading = lock(&reading);
                // Until a pipe gives something, the line belongs to the command that feeds it.
                if reading.done == 0 {
                    return;
                }
                bar.set_length(reading.total.unwrap_or(u64::MAX));
                bar.set_position(reading.done);
                let template = reading.total.map_or(STREAM, |_| FILE);
                (template, format!("read from {}", reading.name))
            }
            (None, Some(ctx)) => {
                let stats = ctx.stats();
                let (launches, builds) = (HumanCount(stats.launches), stats.builds);
                let counts = format!("{launches} kernels launched, {builds} programs built");
                (WORK, format!("{counts} on {}", ctx.device().name))
            }
            (None, None) => (WORK, "working".into()),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.set_message(message);
        if bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.tick();
    }
}
