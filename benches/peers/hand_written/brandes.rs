//! Brandes's betweenness, one source after another, with all threads in each level.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::{Graph, Queue, Team, UNREACHED, filled};

/// Only ratios of counts matter, so they begin at 2⁻¹⁰²⁰, and have room for a grid of 1000×1000.
const ONE_PATH: f64 = 4.0 * f64::MIN_POSITIVE;

pub fn betweenness(graph: &Graph, sources: &[usize], cores: usize) -> Vec<f32> {
    let vertices = graph.vertices();
    let [levels, dependencies, scores] = [(); 3].map(|()| filled(vertices, || AtomicU32::new(0)));
    let counts = filled(vertices, || AtomicU64::new(0));
    let (queue, queue_end) = (Queue::with_room(vertices), AtomicUsize::new(0));
    let count = |vertex: usize| f64::from_bits(counts[vertex].load(Relaxed));
    let float = |cell: &AtomicU32| f32::from_bits(cell.load(Relaxed));

    Team::run(cores, |team| {
        let mut own = Vec::new();
        for &source in sources {
            for vertex in team.chunks(0..vertices, 16_384).flatten() {
                levels[vertex].store(UNREACHED, Relaxed);
                counts[vertex].store(0, Relaxed);
            }
            team.meet(|| {
                levels[source].store(0, Relaxed);
                counts[source].store(ONE_PATH.to_bits(), Relaxed);
                queue.len.0.store(0, Relaxed);
                queue.append(&mut vec![source as u32]);
            });

            let (mut frontier, mut earlier) = (0..1, Vec::new());
            while !frontier.is_empty() {
                earlier.push(frontier.clone());
                let next = earlier.len() as u32;
                for place in team.chunks(frontier.clone(), 64).flatten() {
                    let vertex = queue.get(place);
                    let paths = count(vertex);
                    for &target in graph.neighbours(vertex) {
                        let cell = &levels[target as usize];
                        if cell.load(Relaxed) == UNREACHED && team.claim(cell, next) {
                            own.push(target);
                        }
                        if cell.load(Relaxed) == next {
                            add(team, &counts[target as usize], paths);
                        }
                    }
                }
                queue.append(&mut own);
                team.meet(|| queue_end.store(queue.len.0.load(Relaxed), Relaxed));
                frontier = frontier.end..queue_end.load(Relaxed);
            }

            for (level, places) in earlier.into_iter().enumerate().skip(1).rev() {
                for place in team.chunks(places, 64).flatten() {
                    let vertex = queue.get(place);
                    let (paths, mut dependency) = (count(vertex), 0.0);
                    for &target in graph.neighbours(vertex) {
                        let target = target as usize;
                        if levels[target].load(Relaxed) == level as u32 + 1 {
                            let share = (paths / count(target)) as f32;
                            dependency += share * (1.0 + float(&dependencies[target]));
                        }
                    }
                    dependencies[vertex].store(f32::to_bits(dependency), Relaxed);
                    scores[vertex].store((float(&scores[vertex]) + dependency).to_bits(), Relaxed);
                }
                team.meet(|| ());
            }
            team.meet(|| ());
        }
    });
    scores.iter().map(float).collect()
}

fn add(team: &Team, count: &AtomicU64, paths: f64) {
    let sum = |bits| (f64::from_bits(bits) + paths).to_bits();
    match team.size {
        1 => count.store(sum(count.load(Relaxed)), Relaxed),
        _ => _ = count.fetch_update(Relaxed, Relaxed, |bits| Some(sum(bits))),
    }
}
