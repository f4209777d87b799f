use sparsecl::Error;
use sparsecl::prelude::*;

use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn edges_may_come_in_batches_whichever_orientations_are_at_hand() {
    for count in [0, 150, 400, 3000] {
        let edges = skewed_square(500, count, small_integer);
        let [first, second] = [0, 1].map(|half| edges.filter(|i, j| (i + j) % 2 == half));
        for ctx in contexts() {
            let own = ClVector::iota(&ctx, 500).unwrap();
            let [a, b] = [&first, &second].map(|model| model.upload(&ctx, Layout::BY_ROWS));
            let sets = first.components().verified(own.unite(&a), count);
            let both_ways = b.map2(&b.t(), &op!(|l, r| l.or(r))).unwrap();
            edges.components().assert_is(sets.unite(&b), (count, "both orientations"));
            b.clear_cache();
            for b in [b.t(), b, both_ways] {
                edges.components().assert_is(sets.to_sparse().unwrap().unite(&b), count);
            }
        }
    }
}

#[test]
fn parents_must_be_present_and_no_greater() {
    for ctx in contexts() {
        let edges = ClMatrix::from_triplets(&ctx, (2, 2), [(1, 0, true)]).unwrap();
        let unite = |parents: &[Option<u32>]| ClVector::from_options(&ctx, parents)?.unite(&edges);
        for parents in [[Some(1), Some(1)], [Some(0), Some(u32::MAX)], [Some(0), None]] {
            assert_error!(unite(&parents), Error::InvalidArgument { name: "parents", .. });
        }
        assert_error!(unite(&[Some(0)]), Error::ShapeMismatch { .. });
    }
}
