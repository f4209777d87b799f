use sparsecl::Error;
use sparsecl::io::Triplets;
use sparsecl::io::generate::{grid, rmat, uniform};

/// The positions, after checking what every generator promises.
#[track_caller]
fn positions(matrix: &Triplets<u8>) -> Vec<(usize, usize)> {
    for &(row, column, value) in &matrix.entries {
        assert!(row < matrix.shape.0 && column < matrix.shape.1);
        assert!((1..=100).contains(&value));
    }
    let positions: Vec<_> = matrix.entries.iter().map(|entry| (entry.0, entry.1)).collect();
    assert!(positions.is_sorted_by(|earlier, later| earlier < later));
    positions
}

#[test]
fn a_seed_gives_the_same_graph_everywhere() {
    let pinned = [rmat::<u8>(10, 2, 7), uniform((1000, 50), 200, 7)];
    let last = pinned.map(|matrix| matrix.unwrap().entries.pop().unwrap());
    assert_eq!(last, [(1023, 724, 2), (997, 35, 90)]);
    assert_ne!(rmat::<u8>(6, 4, 7).unwrap(), rmat(6, 4, 8).unwrap());
}

#[test]
fn rmat_is_skewed_and_its_hub_is_relabelled() {
    let graph = rmat(10, 16, 1).unwrap();
    let mut degrees = vec![0; 1024];
    positions(&graph).iter().for_each(|&(row, _)| degrees[row] += 1);
    assert!((10_000..16_384).contains(&graph.entries.len()));
    let hub = (0..1024).max_by_key(|&vertex| degrees[vertex]).unwrap();
    assert!(hub != 0 && degrees[hub] > 200);
}

#[test]
fn a_grid_joins_exactly_the_neighbours_with_one_weight_both_ways() {
    for (rows, columns) in [(3_usize, 4_usize), (1, 5), (5, 1), (1, 1), (0, 3)] {
        let graph = grid(rows, columns, 1).unwrap();
        let vertices = rows * columns;
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
        let touch = |&(from, to): &(usize, usize)| {
            (from / columns).abs_diff(to / columns) + (from % columns).abs_diff(to % columns) == 1
        };
        assert_eq!(positions(&graph), pairs.filter(touch).collect::<Vec<_>>());
        for &(from, to, weight) in &graph.entries {
            assert!(graph.entries.contains(&(to, from, weight)));
        }
    }
}

#[test]
fn uniform_gives_exactly_the_entries_asked_for() {
    let vast = 4_000_000_000;
    let cases =
        [((9, 7), 0), ((9, 7), 31), ((9, 7), 32), ((9, 7), 63), ((0, 0), 0), ((vast, vast), 10)];
    for (shape, entries) in cases {
        assert_eq!(positions(&uniform(shape, entries, 3).unwrap()).len(), entries);
    }
}

#[test]
fn impossible_sizes_are_typed_errors() {
    let too_large = [
        rmat::<bool>(31, 2, 0),
        rmat(4, usize::MAX, 0),
        grid(usize::MAX, usize::MAX, 0),
        grid(40_000, 40_000, 0),
        uniform((usize::MAX, 1), 1, 0),
    ];
    for outcome in too_large {
        assert!(matches!(outcome, Err(Error::TooLarge { .. })), "{outcome:?}");
    }
    for outcome in [rmat::<bool>(32, 0, 0), uniform((2, 2), 5, 0)] {
        assert!(matches!(outcome, Err(Error::InvalidArgument { .. })), "{outcome:?}");
    }
}
