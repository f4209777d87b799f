//! Plain parallel graph code, written afresh by the methods of the GAP suite (Beamer, Asanović and
//! Patterson, "The GAP benchmark suite", 2015). Threads stay for a whole call, and meet at barriers
//! that spin, as OpenMP's do.

mod bfs;
mod brandes;

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

pub use bfs::bfs;
pub use brandes::betweenness;

pub const UNREACHED: u32 = u32::MAX;

/// Each edge is held both ways.
pub struct Graph<'a> {
    offsets: &'a [u32],
    targets: &'a [u32],
}

impl<'a> Graph<'a> {
    pub fn new(symmetric: &'a sprs::CsMatI<f32, u32>) -> Self {
        Self { offsets: symmetric.indptr().into_raw_storage(), targets: symmetric.indices() }
    }

    fn vertices(&self) -> usize {
        self.offsets.len() - 1
    }

    fn neighbours(&self, vertex: usize) -> &[u32] {
        &self.targets[self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize]
    }
}

/// All cores, and one alone, which on narrow levels can be faster.
pub fn core_counts() -> impl Iterator<Item = usize> {
    let all = std::thread::available_parallelism().map_or(1, usize::from);
    std::iter::once(all).chain((all > 1).then_some(1))
}

#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

/// The threads of one call.
#[derive(Default)]
struct Team {
    size: usize,
    arrived: Counter,
    meetings: Counter,
    /// How much of the work since the last meeting has been handed out.
    taken: Counter,
}

impl Team {
    /// Runs `work` on each of `size` threads.
    fn run(size: usize, work: impl Fn(&Self) + Sync) {
        let team = Self { size, ..Self::default() };
        if size == 1 {
            return work(&team);
        }
        rayon::in_place_scope(|scope| {
            let (team, work) = (&team, &work);
            (1..size).for_each(|_| scope.spawn(move |_| work(team)));
            work(team);
        });
    }

    /// A barrier, at which the last to arrive runs `alone`.
    fn meet(&self, alone: impl FnOnce()) {
        let meetings = self.meetings.0.load(Relaxed);
        if self.arrived.0.fetch_add(1, AcqRel) + 1 == self.size {
            alone();
            self.arrived.0.store(0, Relaxed);
            self.taken.0.store(0, Relaxed);
            return self.meetings.0.store(meetings + 1, Release);
        }
        for spins in 0_u64.. {
            match self.meetings.0.load(Acquire) == meetings {
                true if spins < 2000 => std::hint::spin_loop(),
                true => std::thread::yield_now(),
                false => return,
            }
        }
    }

    /// This thread's chunks of a range, which it takes as it becomes free.
    fn chunks(&self, of: Range<usize>, chunk: usize) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let begin = of.start + self.taken.0.fetch_add(chunk, Relaxed);
            (begin < of.end).then(|| begin..of.end.min(begin + chunk))
        })
    }

    /// Gives a level to a vertex that had none, and says whether this thread was the one to do so.
    fn claim(&self, cell: &AtomicU32, level: u32) -> bool {
        if self.size == 1 {
            cell.store(level, Relaxed);
            return true;
        }
        cell.compare_exchange(UNREACHED, level, Relaxed, Relaxed).is_ok()
    }
}

/// The vertices in the order of their levels.
struct Queue {
    vertices: Vec<AtomicU32>,
    len: Counter,
}

impl Queue {
    fn with_room(room: usize) -> Self {
        Self { vertices: filled(room, || AtomicU32::new(0)), len: Counter::default() }
    }

    fn get(&self, place: usize) -> usize {
        self.vertices[place].load(Relaxed) as usize
    }

    /// Empties a thread's own buffer into it.
    fn append(&self, own: &mut Vec<u32>) {
        let first = self.len.0.fetch_add(own.len(), Relaxed);
        for (cell, vertex) in self.vertices[first..].iter().zip(own.drain(..)) {
            cell.store(vertex, Relaxed);
        }
    }
}

fn filled<T>(len: usize, value: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(value).take(len).collect()
}
