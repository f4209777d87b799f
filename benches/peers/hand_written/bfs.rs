//! Direction-optimising breadth-first search, with the GAP suite's thresholds.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::{Counter, Graph, Queue, Team, UNREACHED, filled};

/// It pulls once the frontier has one in `ALPHA` of the unexplored edges, until it shrinks to one
/// in `BETA` of the vertices.
const ALPHA: usize = 15;
const BETA: usize = 18;

struct Search<'a> {
    graph: &'a Graph<'a>,
    levels: Vec<AtomicU32>,
    queue: Queue,
    /// What the threads have counted in a step, and what they read of it after they have met.
    counted: Counter,
    total: AtomicUsize,
    queue_end: AtomicUsize,
}

/// The level of each vertex.
pub fn bfs(graph: &Graph, source: usize, cores: usize) -> Vec<AtomicU32> {
    let vertices = graph.vertices();
    let search = Search {
        graph,
        levels: filled(vertices, || AtomicU32::new(UNREACHED)),
        queue: Queue::with_room(vertices),
        counted: Counter::default(),
        total: AtomicUsize::new(0),
        queue_end: AtomicUsize::new(1),
    };
    let bits = [(); 2].map(|()| filled(vertices.div_ceil(64), || AtomicU64::new(0)));
    search.levels[source].store(0, Relaxed);
    search.queue.append(&mut vec![source as u32]);

    Team::run(cores, |team| {
        let (mut own, mut frontier, mut level) = (Vec::new(), 0..1, 0);
        let (mut unexplored, mut edges) = (graph.targets.len(), graph.neighbours(source).len());
        while !frontier.is_empty() {
            if edges > unexplored / ALPHA {
                let [mut from, mut to] = [&bits[0], &bits[1]];
                team.meet(|| from.iter().for_each(|word| word.store(0, Relaxed)));
                for vertex in team.chunks(frontier.clone(), 1024).flatten() {
                    let vertex = search.queue.get(vertex);
                    from[vertex / 64].fetch_or(1 << (vertex % 64), Relaxed);
                }
                team.meet(|| ());
                let (mut before, mut size) = (0, frontier.len());
                while size >= before.max(1) || size > vertices / BETA {
                    level += 1;
                    (before, size) =
                        (size, search.add_up(team, search.pull(team, from, to, level)));
                    (from, to) = (to, from);
                }
                for word in team.chunks(0..from.len(), 256).flatten() {
                    let mut rest = from[word].load(Relaxed);
                    while rest != 0 {
                        own.push(64 * word as u32 + rest.trailing_zeros());
                        rest &= rest - 1;
                    }
                }
                edges = 0;
            } else {
                (level, unexplored, edges) = (level + 1, unexplored - edges, 0);
                for chunk in team.chunks(frontier.clone(), 64) {
                    for place in chunk {
                        edges += search.push(team, search.queue.get(place), level, &mut own);
                    }
                }
            }
            search.queue.append(&mut own);
            edges = search.add_up(team, edges);
            frontier = frontier.end..search.queue_end.load(Relaxed);
        }
    });
    search.levels
}

impl Search<'_> {
    fn add_up(&self, team: &Team, own: usize) -> usize {
        self.counted.0.fetch_add(own, Relaxed);
        team.meet(|| {
            self.total.store(self.counted.0.swap(0, Relaxed), Relaxed);
            self.queue_end.store(self.queue.len.0.load(Relaxed), Relaxed);
        });
        self.total.load(Relaxed)
    }

    /// Gives the number of edges of the vertices that it finds.
    fn push(&self, team: &Team, vertex: usize, level: u32, found: &mut Vec<u32>) -> usize {
        let mut edges = 0;
        for &target in self.graph.neighbours(vertex) {
            let cell = &self.levels[target as usize];
            if cell.load(Relaxed) == UNREACHED && team.claim(cell, level) {
                found.push(target);
                edges += self.graph.neighbours(target as usize).len();
            }
        }
        edges
    }

    /// Gives the number of vertices that this thread finds.
    fn pull(&self, team: &Team, from: &[AtomicU64], to: &[AtomicU64], level: u32) -> usize {
        let is_in_frontier = |&v: &u32| from[v as usize / 64].load(Relaxed) >> (v % 64) & 1 == 1;
        let mut found = 0;
        for word in team.chunks(0..to.len(), 16).flatten() {
            let mut bits = 0_u64;
            for vertex in 64 * word..self.levels.len().min(64 * word + 64) {
                let cell = &self.levels[vertex];
                if cell.load(Relaxed) == UNREACHED
                    && self.graph.neighbours(vertex).iter().any(is_in_frontier)
                {
                    cell.store(level, Relaxed);
                    bits |= 1 << (vertex % 64);
                }
            }
            to[word].store(bits, Relaxed);
            found += bits.count_ones() as usize;
        }
        found
    }
}
