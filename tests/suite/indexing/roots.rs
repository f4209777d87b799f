//! Following parents to their roots.

use proptest::prelude::Strategy;
use sparsecl::Error;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, vector};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn parents_may_come_in_any_order() {
    let keys = any_axis().prop_flat_map(|axis| vector(&axis, |bits| bits));
    check(24, keys, |keys| {
        // In the order of the keys, a parent is the entry itself or one just before it.
        let mut order = keys.pairs();
        order.sort_by_key(|pair| pair.1);
        let parent = |k: usize| order[k.saturating_sub((order[k].1 as usize % 32).min(2))].0 as u32;
        // The first tenth are roots by having no parent.
        let children = (order.len() / 10..order.len()).map(|k| (order[k].0, parent(k)));
        let model = Vector::new(keys.len, children);
        for x in contexts().iter().flat_map(|ctx| model.every_format(ctx)) {
            model.roots().assert_is(x.roots(), &x);
        }
    });
}

#[test]
fn a_cycle_and_a_stray_index_are_errors() {
    for ctx in contexts() {
        let roots = |parents: &[u32]| ClVector::from_dense(&ctx, parents).unwrap().roots();
        for cycle in [&[1, 0][..], &[0, 2, 3, 1], &[1, 2, 3, 0, 0]] {
            assert_error!(
                roots(cycle),
                Error::InvalidArgument { .. },
                "invalid parents: they form a cycle, which has no root"
            );
        }
        for stray in [3, u32::MAX] {
            assert_error!(roots(&[0, stray, 1]), Error::IndexOutOfRange { .. });
        }
    }
}

mod kernels {
    use super::*;

    #[test]
    fn a_path_is_followed_up_or_down() {
        for len in [63, 64, 65] {
            let down = Vector::from_fn(len, |i| Some(i.saturating_sub(1) as u32));
            let up = Vector::from_fn(len, |i| (i + 1 < len).then_some(i as u32 + 1));
            for model in [down, up] {
                for x in contexts().iter().flat_map(|ctx| model.every_format(ctx)) {
                    model.roots().assert_is(x.roots(), &x);
                }
            }
        }
    }
}
