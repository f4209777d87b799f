//! Each algorithm, on every grid.

use sparsecl::algorithm::{self as whole, PageRank};
use sparsecl::distributed::{Cluster, algorithm as spread};
use sparsecl::io::{Triplets, generate};
use sparsecl::{Error, Number, Result};

use super::{Case, assert_near, assert_same, both, both_vectors, cases, graphs, on_grids};

pub const CASES: &[Case] =
    cases![searches, negative_weights, pagerank, components_and_triangles, strong_components];

fn each_graph(
    cluster: &Cluster,
    check: impl Fn(&Cluster, Triplets<f64>) -> Result<()>,
) -> Result<()> {
    on_grids(cluster, &graphs(), |cluster, graph| {
        check(cluster, graph.clone().map(|w| f64::from(w) / 7.0))
    })
}

fn assert_same_paths<T: Number>(
    cluster: &Cluster,
    graph: &Triplets<T>,
    source: usize,
) -> Result<()> {
    let (a, b) = both(cluster, graph)?;
    match (spread::shortest_path_tree(&a, source), whole::shortest_path_tree(&b, source)) {
        (Ok(found), Ok(tree)) => {
            assert_same(Ok(found.distances), Ok(tree.distances));
            assert_same(Ok(found.parents), Ok(tree.parents));
        }
        (found, tree) => assert_same(found.map(|it| it.distances), tree.map(|it| it.distances)),
    }
    Ok(())
}

fn searches(cluster: &Cluster) -> Result<()> {
    // Its frontiers are thin, then thick, then thin.
    let (a, b) = both(cluster, &generate::uniform::<i32>((900, 900), 3000, 1)?)?;
    assert_same(spread::bfs_parents(&a, 0), whole::bfs_parents(&b, 0));
    each_graph(cluster, |cluster, graph| {
        let ((a, b), source) = (both(cluster, &graph)?, graph.entries.first().map_or(0, |it| it.0));
        assert_same(
            spread::bfs_from_any(&a, &[source, 1, 1]),
            whole::bfs_from_any(&b, &[source, 1]),
        );
        assert_same(spread::bfs_parents(&a, source), whole::bfs_parents(&b, source));
        assert_same(spread::bfs(&a, 99), whole::bfs(&b, 99));
        assert_same_paths(cluster, &graph, source)
    })
}

fn negative_weights(cluster: &Cluster) -> Result<()> {
    let cycle = |weights: [f64; 3]| {
        let entries = vec![
            (0, 3, 1e20),
            (3, 5, weights[0]),
            (5, 8, weights[1]),
            (8, 3, weights[2]),
            (7, 7, -1.0),
        ];
        Triplets { shape: (9, 9), entries }
    };
    // Heights change the weights, but not those of cycles.
    let mut hilly = generate::rmat::<f64>(6, 4, 2)?;
    hilly
        .entries
        .iter_mut()
        .for_each(|(i, j, w)| *w += (*i % 5 * 30) as f64 - (*j % 5 * 30) as f64);
    assert_same_paths(cluster, &hilly, hilly.entries[0].0)?;
    for weights in [
        [0.3, -0.1, -0.2],
        [1.0, -3.0, 1.0],
        [1e-20, -3e-20, 1e-20],
        [1.0, f64::INFINITY, -9.0],
        [1.0, f64::NAN, 1.0],
    ] {
        assert_same_paths(cluster, &cycle(weights), 0)?;
    }
    let refused = spread::shortest_paths(&both(cluster, &cycle([1.0, -3.0, 1.0]))?.0, 0);
    assert!(matches!(refused, Err(Error::NegativeCycle { from: 0, .. })));
    Ok(())
}

fn pagerank(cluster: &Cluster) -> Result<()> {
    let (plain, weighted) =
        (PageRank::new().damping(0.3).tolerance(1e-3), PageRank::new().weighted().iterations(3));
    each_graph(cluster, |cluster, graph| {
        let (a, b) = both(cluster, &graph)?;
        let seeds = both_vectors(cluster, graph.shape.0, &[(0, 1.0), (1, 3.0)])?;
        assert_near(&plain.run_distributed(&a)?, &plain.run(&b)?);
        assert_near(&weighted.run_distributed(&a)?, &weighted.run(&b)?);
        assert_near(
            &plain.personalised_distributed(&a, &seeds.0)?,
            &plain.personalised(&b, &seeds.1)?,
        );
        Ok(())
    })?;
    let (a, b) =
        both(cluster, &Triplets { shape: (9, 9), entries: vec![(0, 1, 1.0), (8, 7, -2.0)] })?;
    assert_same(weighted.run_distributed::<f64>(&a), weighted.run::<f64>(&b));
    Ok(())
}

fn components_and_triangles(cluster: &Cluster) -> Result<()> {
    let check = |cluster: &Cluster, graph: Triplets<f64>| {
        let (a, b) = both(cluster, &graph)?;
        assert_same(spread::components(&a), whole::components(&b));
        assert_same(spread::triangle_count(&a).map(Some), whole::triangle_count(&b).map(Some));
        Ok(())
    };
    each_graph(cluster, check)?;
    // Many small components, and long thin ones.
    (0..2).try_for_each(|seed| {
        check(cluster, generate::uniform((300, 300), 130 + 90 * seed, seed as u64)?)
    })?;
    let entries = (0..198).map(|at| (at * 83 % 199, (at + 1) * 83 % 199, 1.0)).collect();
    check(cluster, Triplets { shape: (199, 199), entries })
}

fn strong_components(cluster: &Cluster) -> Result<()> {
    // Triangles, of which each leads to the next.
    let edges = (0..30).flat_map(|at| [(at, at / 3 * 3 + (at + 1) % 3), (at, at + 3)]);
    let entries = edges.map(|(i, j)| (i * 7 % 33, j * 7 % 33, 1)).collect();
    for graph in [&graphs()[1..], &[Triplets { shape: (33, 33), entries }]].concat() {
        let (a, b) = both(cluster, &graph)?;
        assert_same(spread::strong_components(&a), whole::strong_components(&b));
    }
    Ok(())
}
