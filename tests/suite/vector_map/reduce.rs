//! Reduction to a scalar.

use sparsecl::Schedule;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, vector_pairs};
use crate::model::*;
use crate::support::{builder, contexts, open};

#[test]
fn sums_and_ordered_reductions_match_the_model() {
    let last_nonzero = op!(|p: i32, q: i32| if q == 0 { p } else { q });
    check(64, vector_pairs(any_axis()), |(model, _)| {
        for x in contexts().iter().flat_map(|ctx| model.every_format(ctx)) {
            assert_eq!(x.sum().unwrap(), model.reduce(|p, q| p + q), "{x:?}");
            let last = x.reduce(&last_nonzero).unwrap();
            assert_eq!(last, model.reduce(&*last_nonzero), "{x:?}");
        }
    });
}

#[test]
fn the_sum_of_no_entries_is_none() {
    for ctx in contexts() {
        for x in [0, 5].map(|len| Vector::<f32>::new(len, []).every_format(&ctx)).concat() {
            assert_eq!(x.sum().unwrap(), None);
        }
    }
}

#[test]
fn the_last_entry_counts_at_every_length() {
    for ctx in contexts() {
        for len in [1, 15, 16, 17, 111, 112, 113, 255, 256, 257, 5000] {
            let x = ClVector::from_dense(&ctx, &Vec::from_iter(1..=len)).unwrap();
            assert_eq!(x.sum().unwrap(), Some(len * (len + 1) / 2));
        }
    }
}

#[test]
fn work_groups_may_be_capped_at_any_size() {
    for cap in [1, 100] {
        let ctx = open(builder(Schedule::Gpu).work_group_size(cap).grain(300));
        let x = ClVector::from_dense(&ctx, &Vec::from_iter(1..=1000)).unwrap();
        assert_eq!(x.sum().unwrap(), Some(500_500));
    }
}
