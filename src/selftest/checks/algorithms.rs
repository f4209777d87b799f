//! The graph algorithms.

use sparsecl::algorithm::{self, Leiden, PageRank};

use super::*;

const SOURCES: [usize; 3] = [0, HUB, 9];

checks! { on:
    "algorithm bfs" => gives!(on, g: Csr = on.a; algorithm::bfs(&g, 0) => g.bfs(&[0]));
    "algorithm bfs_from_any" => gives!(on, g: Csr = on.a;
        algorithm::bfs_from_any(&g, &SOURCES) => g.bfs(&SOURCES));
    "algorithm bfs_parents" => gives!(on, g: Csr = on.a;
        algorithm::bfs_parents(&g, 0) => g.bfs_parents(0));
    "algorithm bfs_from_each" => gives!(on, g: Csr = on.a;
        algorithm::bfs_from_each(&g, &SOURCES) => g.bfs_from_each(&SOURCES));
    "algorithm shortest_paths" => gives!(on, g: Csr = on.a;
        algorithm::shortest_paths(&g, 0) => g.shortest_paths(0));
    "algorithm shortest_paths negative" => {
        // Differences of a potential change every path between two vertices alike.
        let potential = |v| (v % 7) as f32 * 4.5;
        let weigh = |i, j, weight| Some(weight as f32 + potential(i) - potential(j));
        let shifted = |d: Vector<i32>| d.map_indexed(|v, d| Some(d as f32 - potential(v)));
        gives!(on, g: Csr = on.a.map_indexed(weigh);
            algorithm::shortest_paths(&g, 0) => on.a.shortest_paths(0).map(shifted))
    };
    "algorithm shortest_path_tree" => gives!(on, g: Csr = on.a;
        Ok(algorithm::shortest_path_tree(&g, 0)?.parents) => g.path_parents(0));
    "algorithm strong_components" => gives!(on, g: Csr = on.a.filter(|i, j| i / 12 <= j / 12);
        algorithm::strong_components(&g) => g.strong_components());
    "algorithm components" => gives!(on, g: Csr = on.a;
        algorithm::components(&g) => g.components());
    "algorithm spanning_forest" => gives!(on, g: Csr = on.a;
        algorithm::spanning_forest(&g) => g.spanning_forest());
    "algorithm pagerank" => gives!(on, g: Csr = on.a; PageRank::new().iterations(3).run::<f32>(&g)
        => Vector::from_dense(&g.map_values(|_| 1).pagerank(0.85, 3))).map(Trial::roughly);
    "algorithm pagerank weighted" => gives!(on, g: Csr = on.a;
        PageRank::new().iterations(3).weighted().run::<f32>(&g)
        => Vector::from_dense(&g.pagerank(0.85, 3))).map(Trial::roughly);
    "algorithm pagerank personalised" => gives!(on,
        g: Csr = on.a, seeds: Sparse = Vector::new(on.n, SOURCES.map(|source| (source, 1.0_f32)));
        PageRank::new().iterations(3).personalised(&g, &seeds) => {
            let seeds = Vec::from_iter(seeds.options().iter().map(|seed| seed.map_or(0.0, f64::from)));
            Vector::from_dense(&g.map_values(|_| 1).personalised_pagerank(&seeds, 0.85, 3))
        }
    ).map(Trial::roughly);
    "algorithm betweenness_from" => gives!(on, g: Csr = on.a;
        algorithm::betweenness_from::<f32>(&g, &SOURCES)
        => Vector::from_dense(&g.betweenness(&SOURCES))).map(Trial::roughly);
    "algorithm triangle_count" => gives!(on, g: Csr = on.a;
        Ok(scalar(Some(algorithm::triangle_count(&g)?))) => scalar(Some(g.triangle_count())));
    "algorithm clustering_coefficients" => gives!(on, g: Csr = on.a;
        algorithm::clustering_coefficients::<f32>(&g) => g.clustering_coefficients()
    ).map(Trial::roughly);
    "algorithm k_truss" => gives!(on, g: Csr = on.a; algorithm::k_truss(&g, 4) => g.k_truss(4));
    "algorithm label_propagation" => gives!(on, g: Csr = on.a;
        algorithm::label_propagation(&g, 2) => g.label_propagation(2));
    "algorithm label_propagation_until_stable" => gives!(on, g: Csr = barbells();
        algorithm::label_propagation_until_stable(&g) => cliques());
    "algorithm leiden" => gives!(on, g: Csr = barbells(); Leiden::new().run(&g) => cliques());
    "algorithm core_numbers" => gives!(on, g: Csr = on.a;
        algorithm::core_numbers(&g) => g.core_numbers());
    "algorithm jaccard" => gives!(on, g: Csr = on.a; algorithm::jaccard::<f32>(&g) => g.jaccard())
        .map(Trial::roughly);
}

/// Cliques of four, with a bridge between the first and the second, and so on.
fn barbells() -> Matrix<i32> {
    Matrix::from_fn((24, 24), |i, j| (i / 4 == j / 4 || (i % 8 == 3 && j == i + 1)).then_some(0))
}

fn cliques() -> Vector<u32> {
    Vector::from_fn(24, |vertex| Some(vertex as u32 / 4 * 4))
}
