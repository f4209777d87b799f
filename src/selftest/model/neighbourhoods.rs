//! The graph algorithms that look at each vertex's neighbours, in their textbook forms.

use std::collections::{BTreeMap, BTreeSet};

use sparsecl::SortOrder;

use super::statistics::mode;
use super::{Matrix, Vector};

impl Matrix<i32> {
    /// The neighbours of each vertex that has any, in either direction.
    fn neighbours(&self) -> BTreeMap<usize, BTreeSet<usize>> {
        let mut around = BTreeMap::<_, BTreeSet<_>>::new();
        for (i, j) in self.undirected().entries.into_keys() {
            around.entry(i).or_default().insert(j);
        }
        around
    }

    pub fn k_truss(&self, k: u32) -> Matrix<u32> {
        let (edges, around) = (self.undirected(), self.neighbours());
        let common = |i, j| around[&(i as usize)].intersection(&around[&(j as usize)]);
        let truss = edges.map_indexed(|i, j, _| {
            Some(common(i, j).count() as u32).filter(|triangles| triangles + 2 >= k)
        });
        match truss.entries.len() == edges.entries.len() {
            true => truss,
            false => edges.masked(&truss, false).k_truss(k),
        }
    }

    pub fn triangle_count(&self) -> u64 {
        u64::from(self.k_truss(2).entries.values().sum::<u32>() / 6)
    }

    pub fn clustering_coefficients(&self) -> Vector<f64> {
        let (around, mut facing) = (self.neighbours(), vec![0.0; self.shape.0]);
        for (i, j) in self.entries.keys().filter(|(i, j)| i != j) {
            (around[i].intersection(&around[j])).for_each(|&v| facing[v] += 1.0);
        }
        Vector::from_fn(facing.len(), |v| {
            let degree = around.get(&v).map_or(0, BTreeSet::len).max(2);
            Some(facing[v] / (degree * (degree - 1)) as f64)
        })
    }

    pub fn label_propagation(&self, iterations: usize) -> Vector<u32> {
        let (mut labels, into) = (Vec::from_iter(0..self.shape.0 as u32), self.t());
        for _ in 0..iterations {
            let votes = |v| self.row(v).chain(into.row(v)).map(|edge| labels[edge.0]);
            labels = Vec::from_iter((0..labels.len()).map(|v| mode(votes(v)).unwrap_or(labels[v])));
        }
        Vector::from_dense(&labels)
    }

    pub fn core_numbers(&self) -> Vector<u32> {
        let (mut around, mut cores, mut core) = (self.neighbours(), vec![0; self.shape.0], 0);
        let mut by_degree = BTreeSet::from_iter(around.iter().map(|(&v, set)| (set.len(), v)));
        while let Some((degree, vertex)) = by_degree.pop_first() {
            core = core.max(degree as u32);
            cores[vertex] = core;
            for other in around.remove(&vertex).unwrap_or_default() {
                let others = around.entry(other).or_default();
                by_degree.remove(&(others.len(), other));
                others.remove(&vertex);
                by_degree.insert((others.len(), other));
            }
        }
        Vector::from_dense(&cores)
    }

    pub fn jaccard(&self) -> Matrix<f64> {
        let around = self.neighbours();
        self.undirected().map_indexed(|i, j, _| similarity(&around, i as usize, j as usize))
    }

    pub fn jaccard_top_k(&self, k: usize) -> Matrix<f64> {
        let around = self.neighbours();
        let of_others = |i, j| similarity(&around, i, j).filter(|&share| share > 0.0 && i != j);
        Matrix::from_fn(self.shape, of_others).best_of_rows(k, SortOrder::Descending)
    }

    /// Each entry is an edge of that weight, whichever way it points.
    pub fn modularity(&self, labels: &Vector<u32>, resolution: f64) -> f64 {
        let total = 2.0 * self.entries.values().map(|&weight| f64::from(weight)).sum::<f64>();
        let (mut inside, mut shares) = (0.0, BTreeMap::<_, f64>::new());
        for (&(i, j), &weight) in self.entries.iter().filter(|edge| *edge.1 > 0) {
            let (share, ends) = (f64::from(weight) / total, [labels.get(i), labels.get(j)]);
            inside += if ends[0] == ends[1] { 2.0 * share } else { 0.0 };
            ends.into_iter().for_each(|label| *shares.entry(label).or_default() += share);
        }
        inside - resolution * shares.values().map(|share| share * share).sum::<f64>()
    }
}

fn similarity(around: &BTreeMap<usize, BTreeSet<usize>>, i: usize, j: usize) -> Option<f64> {
    let (left, right) = (around.get(&i)?, around.get(&j)?);
    let shared = left.intersection(right).count();
    Some(shared as f64 / (left.len() + right.len() - shared) as f64)
}
