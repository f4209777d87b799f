//! Reading a file on every core.
//!
//! For text, a worker reads a block, parses it and merges it, so the block never leaves that core's cache.
//! The `merge` function itself passes from each block to the next like a baton, which keeps the
//! file's order. A worker that meets a fault drops the baton, which stops the others.

use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, OnceLock};
use std::vec::Drain;
use std::{mem, thread};

use super::text::{Block, Fault, Text};

/// Beyond this, reading and merging are what take the time.
const MOST_WORKERS: usize = 8;

/// Has `parse` make items of each remaining block, and gives them to `merge`, in order, which
/// returns the number of entries so far. The fault reported is the first in the file.
pub fn parse_blocks<Item>(
    text: &mut Text,
    parse: impl Fn(&Block, &mut Vec<Item>) -> Result<(), Fault> + Sync,
    mut merge: impl FnMut(&Block, Drain<Item>) -> Result<usize, Fault> + Send,
) -> Result<(), Fault> {
    let most_workers = if text.is_exhausted { 1 } else { MOST_WORKERS };
    let mut patience = text.patience;
    let merge = move |block: &Block, items: Drain<Item>| patience.pass(block, merge(block, items)?);
    let (start, first_turn) = sync_channel(1);
    _ = start.send(merge);
    let queue: Mutex<(&mut Text, Receiver<_>)> = Mutex::new((text, first_turn));
    let first_fault = OnceLock::new();

    let work = || {
        let (mut spare, mut items) = (Block::default(), Vec::new());
        while let Ok(mut queue) = queue.lock()
            && let Some(block) = queue.0.take_block(mem::take(&mut spare)).transpose()
        {
            let (pass_on, next_turn) = sync_channel(1);
            let turn = mem::replace(&mut queue.1, next_turn);
            drop(queue);

            let parsed = block.map(|block| (parse(&block, &mut items), block));
            let Ok(mut merge) = turn.recv() else { return };
            // The items above a bad line are merged too, since one of them may be at fault.
            let merged = parsed.and_then(|(outcome, block)| {
                merge(&block, items.drain(..)).and(outcome).map(|()| block)
            });
            match merged {
                Ok(block) => spare = block,
                Err(fault) => {
                    _ = first_fault.set(fault);
                    return;
                }
            }
            _ = pass_on.send(merge);
        }
    };
    on_every_core(most_workers, work);
    first_fault.into_inner().map_or(Ok(()), Err)
}

/// What `work` makes of each job, in their order, or the fault of the first that fails.
pub fn map_jobs<Job: Send, Outcome: Send>(
    jobs: Vec<Job>,
    work: impl Fn(Job) -> Result<Outcome, Fault> + Sync,
) -> Result<Vec<Outcome>, Fault> {
    let most_workers = jobs.len();
    let mut outcomes = Vec::from_iter(jobs.iter().map(|_| None));
    let queue = Mutex::new(Some(jobs.into_iter().zip(&mut outcomes)));
    let next_job = || queue.lock().ok()?.as_mut()?.next();
    on_every_core(most_workers, || {
        while let Some((job, outcome)) = next_job() {
            if outcome.insert(work(job)).is_err() {
                _ = queue.lock().map(|mut queue| *queue = None);
            }
        }
    });
    outcomes.into_iter().flatten().collect()
}

/// Runs `work` on this thread and on others, any one of which must be able to do all of it.
fn on_every_core(most_workers: usize, work: impl Fn() + Sync) {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let workers = if most_workers > 1 { cores().min(most_workers).min(MOST_WORKERS) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..workers {
            // If no thread can be had, this one does all the work.
            _ = thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}
