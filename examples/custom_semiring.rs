//! A semiring of your own, over a struct: the shortest paths from a vertex, and how many there are.

use sparsecl::prelude::*;

/// The shortest paths that are known to reach a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Paths {
    length: u32,
    count: u64,
}

fn main() -> sparsecl::Result<()> {
    let extend =
        op!(|paths: Paths, road: u32| Paths { length: paths.length.saturating_add(road), ..paths });
    // A sum must be associative and commutative. It needs no zero: that is an absent entry.
    let shortest = op!(|mut p: Paths, q: Paths| {
        if p.length == q.length {
            p.count += q.count;
        }
        if p.length <= q.length { p } else { q }
    });
    let semiring = Semiring::multiply(extend).reduce(shortest.clone());
    let merge = op!(|p: Option<Paths>, q: Option<Paths>| match (p, q) {
        (Some(p), Some(q)) => Some(shortest(p, q)),
        _ => p.or(q),
    });
    // Longer paths lead to no shortest one. With positive lengths, this empties the frontier.
    let still_shortest = op!(|found: Option<Paths>, best: Option<Paths>| {
        (found?.length == best?.length).then_some(found?)
    });

    let ctx = Context::new()?;
    let roads = [(0, 1, 1), (0, 2, 2), (1, 2, 1), (1, 3, 3), (2, 3, 2)];
    let roads = ClMatrix::from_triplets(&ctx, (5, 5), roads)?;
    let paths = |length, count| Paths { length, count };

    // Round k finds the paths of k roads.
    let mut best = ClVector::from_pairs(&ctx, 5, [(0, paths(0, 1))])?;
    let mut frontier = best.clone();
    while frontier.nnz() > 0 {
        let found = frontier.spmspv(&roads, &semiring)?;
        best.map2_in_place(&found, &merge)?;
        frontier = found.map2(&best, &still_shortest)?;
    }

    print!("{}", best.snapshot()?);
    let expected = [paths(0, 1), paths(1, 1), paths(2, 2), paths(4, 3)];
    assert_eq!(best.to_pairs()?, (0..).zip(expected).collect::<Vec<_>>());
    Ok(())
}
