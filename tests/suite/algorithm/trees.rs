//! Graphs with long paths or with hubs, which several algorithms' tests share.

use proptest::prelude::{Strategy, any};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::model::Matrix;

/// Graphs of about one edge for each vertex, whose components are many, deep and of all sizes.
pub fn thin_graphs() -> impl Strategy<Value = Matrix<i32>> {
    (300..900_usize, 150..1200, any::<u64>()).prop_map(|(vertices, edges, seed)| {
        let mut random = Pcg32::seed_from_u64(seed);
        let edges = (0..edges).map(|_| {
            let [from, to] = [(); 2].map(|()| random.random_range(0..vertices));
            (from, to, random.random_range(-2..3))
        });
        Matrix::new((vertices, vertices), edges)
    })
}

/// Connected graphs that take a round for each vertex, if hooks or jumps are naive.
pub fn awkward_trees(vertices: usize) -> Vec<(&'static str, Matrix<i32>)> {
    let (shape, hub) = ((vertices, vertices), vertices - 1);
    let path = |order: &[usize]| {
        let steps = order.windows(2).zip(0..);
        Matrix::new(shape, steps.map(|(ends, k)| (ends[0], ends[1], k)))
    };
    let mut order: Vec<_> = (0..vertices).collect();
    let rising = path(&order);
    order.shuffle(&mut Pcg32::seed_from_u64(1));
    let star = Matrix::new(shape, (0..hub).map(|leaf| (hub, leaf, 0)));
    vec![
        ("falling path", rising.t()),
        ("rising path", rising),
        ("shuffled path", path(&order)),
        ("star inwards", star.t()),
        ("star outwards", star),
    ]
}

/// A path, a grid and a star of about so many vertices, with each edge one way.
pub fn regular_graphs(vertices: usize) -> [(&'static str, Matrix<i32>); 3] {
    let (side, shape) = (vertices.isqrt(), (vertices, vertices));
    let path = (1..vertices).map(|v| (v - 1, v, 1));
    let down = (side..vertices).map(|v| (v - side, v, 1));
    [
        ("path", Matrix::new(shape, path.clone())),
        ("grid", Matrix::new(shape, path.filter(|edge| edge.1 % side > 0).chain(down))),
        ("star", Matrix::new(shape, (1..vertices).map(|v| (0, v, 1)))),
    ]
}
