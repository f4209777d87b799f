//! The graph algorithms that follow paths, in their sequential textbook forms.

use std::collections::{BTreeMap, VecDeque};

use super::{Matrix, Vector};

/// Disjoint sets, each of which is named by its smallest vertex.
#[derive(Default)]
struct Sets(BTreeMap<usize, usize>);

impl Sets {
    fn find(&self, vertex: usize) -> usize {
        let ancestors = std::iter::successors(Some(vertex), |child| self.0.get(child).copied());
        ancestors.last().unwrap_or(vertex)
    }

    /// Whether they were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0.extend((a != b).then_some((a.max(b), a.min(b))));
        a != b
    }
}

impl Matrix<i32> {
    pub fn bfs(&self, sources: &[usize]) -> Vector<u32> {
        let mut levels = Vector::new(self.shape.0, sources.iter().map(|&source| (source, 0)));
        let mut queue = VecDeque::from(levels.pairs());
        while let Some((from, level)) = queue.pop_front() {
            for (to, _) in self.row(from) {
                levels.entries.entry(to).or_insert_with(|| {
                    queue.push_back((to, level + 1));
                    level + 1
                });
            }
        }
        levels
    }

    pub fn bfs_from_each(&self, sources: &[usize]) -> Matrix<u32> {
        let each = Vec::from_iter(sources.iter().map(|&source| self.bfs(&[source])));
        Matrix::from_fn((sources.len(), self.shape.0), |k, v| each[k].get(v))
    }

    /// The edges that lead one level further from `source`, level after level.
    fn onward_edges(&self, source: usize) -> Vec<(usize, usize)> {
        let levels = self.bfs(&[source]);
        let onward = self.filter(|i, j| levels.get(i).is_some_and(|l| levels.get(j) > Some(l)));
        let mut edges = Vec::from_iter(onward.entries.into_keys());
        edges.sort_by_key(|edge| levels.get(edge.0));
        edges
    }

    pub fn bfs_parents(&self, source: usize) -> Vector<u32> {
        // A vertex keeps the last of its pairs, which has its lowest parent.
        let edges = self.onward_edges(source).into_iter().rev();
        let pairs = (edges.chain([(source, source)])).map(|(from, to)| (to, from as u32));
        Vector::new(self.shape.0, pairs)
    }

    /// Brandes's recurrence.
    pub fn betweenness(&self, sources: &[usize]) -> Vec<f64> {
        let n = self.shape.0;
        let mut centrality = vec![0.0; n];
        for &source in sources {
            let edges = self.onward_edges(source);
            let (mut paths, mut dependency) = (vec![0.0; n], vec![0.0; n]);
            paths[source] = 1.0;
            edges.iter().for_each(|&(i, j)| paths[j] += paths[i]);
            for &(i, j) in edges.iter().rev().filter(|edge| edge.0 != source) {
                let share = paths[i] / paths[j] * (1.0 + dependency[j]);
                dependency[i] += share;
                centrality[i] += share;
            }
        }
        centrality
    }

    /// Bellman-Ford. `None` stands for a negative cycle.
    pub fn shortest_paths(&self, source: usize) -> Option<Vector<i32>> {
        let mut distances = Vector::new(self.shape.0, [(source, 0)]);
        for _ in 0..=self.shape.0.min(self.entries.len() + 1) {
            let before = distances.clone();
            for (&(from, to), weight) in &self.entries {
                if let Some(distance) = before.get(from) {
                    let known = distances.entries.entry(to).or_insert(i32::MAX);
                    *known = (distance + weight).min(*known);
                }
            }
            if distances == before {
                return Some(distances);
            }
        }
        None
    }

    /// The lowest parent on a shortest path of the fewest edges. No cycle is negative.
    pub fn path_parents(&self, source: usize) -> Vector<u32> {
        let distances = self.shortest_paths(source).unwrap_or(Vector::new(0, []));
        let distance = |vertex| distances.get(vertex as usize);
        self.map_indexed(|i, j, w| (distance(i)? + w == distance(j)?).then_some(w))
            .bfs_parents(source)
    }

    /// Each edge both ways, with the lesser weight, and no loops.
    pub(super) fn undirected(&self) -> Self {
        let both = self.map2(&self.t(), |l, r| l.into_iter().chain(r).min());
        both.filter(|i, j| i != j)
    }

    pub fn components(&self) -> Vector<u32> {
        let mut sets = Sets::default();
        self.entries.keys().for_each(|&(i, j)| _ = sets.join(i, j));
        Vector::from_fn(self.shape.0, |vertex| Some(sets.find(vertex) as u32))
    }

    /// Kosaraju's algorithm.
    pub fn strong_components(&self) -> Vector<u32> {
        let (n, into) = (self.shape.0, self.t());
        let (mut is_seen, mut finished) = (vec![false; n], Vec::new());
        let mut stack = Vec::from_iter((0..n).map(|vertex| (vertex, false)));
        while let Some((vertex, is_finished)) = stack.pop() {
            if is_finished {
                finished.push(vertex);
            } else if !std::mem::replace(&mut is_seen[vertex], true) {
                stack.push((vertex, true));
                stack.extend(self.row(vertex).map(|edge| (edge.0, false)));
            }
        }
        let (mut sets, mut stack) =
            (Sets::default(), Vec::from_iter(finished.into_iter().map(|v| (v, v))));
        while let Some((vertex, root)) = stack.pop() {
            if std::mem::replace(&mut is_seen[vertex], false) {
                sets.join(vertex, root);
                stack.extend(into.row(vertex).map(|edge| (edge.0, root)));
            }
        }
        Vector::from_fn(n, |vertex| Some(sets.find(vertex) as u32))
    }

    /// Kruskal's algorithm.
    pub fn spanning_forest(&self) -> Self {
        let (mut edges, mut sets) = (self.undirected().triplets(), Sets::default());
        edges.sort_by_key(|edge| edge.2);
        edges.retain(|&(i, j, _)| i < j && sets.join(i, j));
        Self::new(self.shape, edges)
    }

    /// Weighted, so a plain graph has weights of 1.
    pub fn pagerank(&self, damping: f64, iterations: usize) -> Vec<f64> {
        self.personalised_pagerank(&vec![1.0; self.shape.0], damping, iterations)
    }

    pub fn personalised_pagerank(
        &self,
        seeds: &[f64],
        damping: f64,
        iterations: usize,
    ) -> Vec<f64> {
        let (n, seeded) = (self.shape.0, seeds.iter().sum::<f64>());
        let totals = Vec::from_iter((0..n).map(|v| self.row(v).map(|edge| edge.1).sum::<i32>()));
        let spread = |rank: f64| Vec::from_iter(seeds.iter().map(|seed| rank * seed / seeded));
        let mut ranks = spread(1.0);
        for _ in 0..iterations {
            let stranded: f64 = (0..n).filter(|&v| totals[v] == 0).map(|v| ranks[v]).sum();
            let mut next = spread(1.0 - damping + damping * stranded);
            for (&(i, j), &weight) in &self.entries {
                next[j] += damping * ranks[i] * f64::from(weight) / f64::from(totals[i].max(1));
            }
            ranks = next;
        }
        ranks
    }
}
