//! The graph algorithms, against their textbook forms.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sparsecl::algorithm::{self, PageRank};

use super::super::trial::Outcome;
use super::*;

type Graph = Table<i32>;

const SOURCES: [usize; 3] = [0, HUB, 9];

pub const CHECKS: &[Check] = &[
    check("algorithm bfs", |on| {
        run(on, levels(&on.a, &[0]), |g| algorithm::bfs(g, 0))
    }),
    check("algorithm bfs_from_any", |on| {
        run(on, levels(&on.a, &SOURCES), |g| {
            algorithm::bfs_from_any(g, &SOURCES)
        })
    }),
    check("algorithm bfs_parents", |on| {
        let (levels, into) = (levels(&on.a, &[0]), on.a.t());
        let before = |v, level| {
            into.row(v)
                .find(|e| levels.get(e.0, 0).is_some_and(|l| l + 1 == level))
        };
        let parents = levels.map(|v, _, level| Some(before(v, level).map_or(v, |e| e.0) as u32));
        run(on, parents, |g| algorithm::bfs_parents(g, 0))
    }),
    check("algorithm bfs_from_each", |on| {
        let each = SOURCES.map(|source| levels(&on.a, &[source]));
        let expected = Table::from_fn((3, on.n), |k, v| each[k].get(v, 0));
        run(on, expected, |g| algorithm::bfs_from_each(g, &SOURCES))
    }),
    check("algorithm shortest_paths", |on| {
        run(on, relax(&on.a, &[(0, 0)], |d, w| d + w as u32), |g| {
            algorithm::shortest_paths(g, 0)
        })
    }),
    check("algorithm shortest_paths negative", |on| {
        // Differences of a potential change every path between two vertices alike.
        let potential = |v: usize| (v % 7) as f32 * 4.5;
        let graph = (on.a).map(|i, j, w| Some(w as f32 + potential(i) - potential(j)));
        let plain = relax(&on.a, &[(0, 0)], |d, w| d + w as u32);
        let expected = plain.map(|v, _, d| Some(d as f32 - potential(v)));
        let graph = on.matrix(&graph, Csr)?;
        gives(expected, move || algorithm::shortest_paths(&graph, 0))
    }),
    check("algorithm components", |on| {
        let own = Vec::from_iter((0..on.n).map(|v| (v, v as u32)));
        run(
            on,
            relax(&undirected(&on.a), &own, |label, _| label),
            algorithm::components,
        )
    }),
    check("algorithm spanning_forest", |on| {
        run(on, kruskal(&on.a), algorithm::spanning_forest)
    }),
    check("algorithm pagerank", |on| {
        run(on, pagerank(&on.a.map(|_, _, _| Some(1)), 3), |g| {
            PageRank::new().iterations(3).run::<f32>(g)
        })
        .map(Trial::roughly)
    }),
    check("algorithm pagerank weighted", |on| {
        run(on, pagerank(&on.a, 3), |g| {
            PageRank::new().iterations(3).weighted().run::<f32>(g)
        })
        .map(Trial::roughly)
    }),
    check("algorithm betweenness_from", |on| {
        run(on, brandes(&on.a, &SOURCES), |g| {
            algorithm::betweenness_from::<f32>(g, &SOURCES)
        })
        .map(Trial::roughly)
    }),
    check("algorithm triangle_count", |on| {
        let corners = triangles_at_edges(&undirected(&on.a))
            .values()
            .iter()
            .sum::<u32>();
        run(on, Table::list(&[corners / 6]), |g| {
            Ok(Table::list(&[algorithm::triangle_count(g)?]))
        })
    }),
    check("algorithm clustering_coefficients", |on| {
        run(
            on,
            clustering(&on.a),
            algorithm::clustering_coefficients::<f32>,
        )
        .map(Trial::roughly)
    }),
    check("algorithm k_truss", |on| {
        run(on, truss(&on.a, 4), |g| algorithm::k_truss(g, 4))
    }),
    check("algorithm label_propagation", |on| {
        run(on, vote(&on.a, 2), |g| algorithm::label_propagation(g, 2))
    }),
    check("algorithm label_propagation_until_stable", |on| {
        // Cliques of four, with a bridge between the first and the second, and so on.
        let is_edge = |i: usize, j: usize| i / 4 == j / 4 || (i % 8 == 3 && j == i + 1);
        let cliques = Table::from_fn((24, 24), |i, j| is_edge(i, j).then_some(0));
        let graph = on.matrix::<i32>(&cliques, Csr)?;
        gives(Table::vector(24, |v| Some(v as u32 / 4 * 4)), move || {
            algorithm::label_propagation_until_stable(&graph)
        })
    }),
];

fn run<O: Outcome>(
    on: &Setup,
    expected: impl Outcome,
    algorithm: fn(&ClMatrix<i32>) -> Result<O>,
) -> Result<Trial> {
    let graph = on.matrix(&on.a, Csr)?;
    gives(expected, move || algorithm(&graph))
}

/// Each edge both ways, with the lesser weight, and no loops.
fn undirected(graph: &Graph) -> Graph {
    let both = graph.zip(&graph.t(), |l, r| l.into_iter().chain(r).min());
    both.filter(|i, j| i != j)
}

fn neighbours(graph: &Graph) -> Vec<BTreeSet<usize>> {
    Vec::from_iter((0..graph.shape.0).map(|v| graph.row(v).map(|e| e.0).collect()))
}

/// Passes values along the edges, keeping the least at each vertex, until nothing changes.
fn relax(graph: &Graph, start: &[(usize, u32)], step: fn(u32, i32) -> u32) -> Table<u32> {
    let mut least = vec![None; graph.shape.0];
    start.iter().for_each(|&(v, value)| least[v] = Some(value));
    loop {
        let before = least.clone();
        for (i, j, weight) in graph.triplets() {
            let offer = least[i].map(|value| step(value, weight));
            least[j] = least[j].into_iter().chain(offer).min();
        }
        if least == before {
            return Table::vector(least.len(), |v| least[v]);
        }
    }
}

fn levels(graph: &Graph, sources: &[usize]) -> Table<u32> {
    let start = Vec::from_iter(sources.iter().map(|&v| (v, 0)));
    relax(graph, &start, |level, _| level + 1)
}

fn kruskal(graph: &Graph) -> Graph {
    let mut edges = Vec::from_iter(undirected(graph).filter(|i, j| i < j).triplets());
    edges.sort_by_key(|edge| edge.2);
    let mut parents = Vec::from_iter(0..graph.shape.0);
    edges.retain(|&(i, j, _)| {
        let [p, q] = [i, j].map(|mut v| {
            while parents[v] != v {
                v = parents[v];
            }
            v
        });
        parents[p.max(q)] = p.min(q);
        p != q
    });
    Table::new(graph.shape, edges)
}

fn pagerank(graph: &Graph, iterations: usize) -> Table<f64> {
    let n = graph.shape.0;
    let out = Vec::from_iter((0..n).map(|v| graph.row(v).map(|e| f64::from(e.1)).sum::<f64>()));
    let mut ranks = vec![1.0 / n as f64; n];
    for _ in 0..iterations {
        let stranded: f64 = (0..n).filter(|&v| out[v] == 0.0).map(|v| ranks[v]).sum();
        let mut next = vec![(0.15 + 0.85 * stranded) / n as f64; n];
        for (i, j, weight) in graph.triplets().filter(|edge| edge.2 > 0) {
            next[j] += 0.85 * ranks[i] * f64::from(weight) / out[i];
        }
        ranks = next;
    }
    Table::list(&ranks)
}

fn brandes(graph: &Graph, sources: &[usize]) -> Table<f64> {
    let n = graph.shape.0;
    let mut centrality = vec![0.0; n];
    for &source in sources {
        let level = levels(graph, &[source]).options();
        let onward = graph.filter(|i, j| level[i].is_some_and(|l| level[j] == Some(l + 1)));
        let mut edges = Vec::from_iter(onward.entries.into_keys());
        edges.sort_by_key(|edge| level[edge.0]);
        let (mut paths, mut dependency) = (vec![0.0; n], vec![0.0; n]);
        paths[source] = 1.0;
        edges.iter().for_each(|&(i, j)| paths[j] += paths[i]);
        for &(i, j) in edges.iter().rev().filter(|edge| edge.0 != source) {
            let share = paths[i] / paths[j] * (1.0 + dependency[j]);
            dependency[i] += share;
            centrality[i] += share;
        }
    }
    Table::list(&centrality)
}

fn triangles_at_edges(edges: &Graph) -> Table<u32> {
    let around = neighbours(edges);
    edges.map(|i, j, _| Some(around[i].intersection(&around[j]).count() as u32))
}

fn clustering(graph: &Graph) -> Table<f64> {
    let around = neighbours(&undirected(graph));
    let mut facing = vec![0.0; around.len()];
    for (i, j, _) in graph.filter(|i, j| i != j).triplets() {
        around[i]
            .intersection(&around[j])
            .for_each(|&v| facing[v] += 1.0);
    }
    let pairs = |degree: usize| (degree * (degree - 1)) as f64;
    Table::vector(around.len(), |v| {
        Some(facing[v] / pairs(around[v].len().max(2)))
    })
}

fn truss(graph: &Graph, k: u32) -> Table<u32> {
    let mut edges = undirected(graph);
    loop {
        let counts = triangles_at_edges(&edges);
        edges = edges.filter(|i, j| counts.get(i, j) >= Some(k - 2));
        if edges.entries.len() == counts.entries.len() {
            return counts;
        }
    }
}

fn vote(graph: &Graph, iterations: usize) -> Table<u32> {
    let mut labels = Vec::from_iter(0..graph.shape.0 as u32);
    for _ in 0..iterations {
        let mut votes = vec![BTreeMap::<u32, u32>::new(); labels.len()];
        for (i, j, _) in graph.triplets() {
            *votes[i].entry(labels[j]).or_default() += 1;
            *votes[j].entry(labels[i]).or_default() += 1;
        }
        for (label, votes) in labels.iter_mut().zip(votes) {
            let winner = votes.into_iter().min_by_key(|vote| Reverse(vote.1));
            *label = winner.map_or(*label, |vote| vote.0);
        }
    }
    Table::list(&labels)
}
