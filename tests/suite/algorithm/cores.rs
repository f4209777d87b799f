use sparsecl::algorithm::core_numbers;
use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::graphs;
use super::trees::regular_graphs;
use crate::model::strategy::{check, small_axis};
use crate::model::*;
use crate::support::{assert_error, builder, contexts, open};

#[test]
fn every_layout_peels_as_the_model_does() {
    check(24, graphs(small_axis()), |graph| {
        let ([cpu, gpu], expected) = (contexts(), graph.core_numbers());
        for (layout, uploaded) in graph.every_layout(&cpu) {
            expected.assert_is(core_numbers(&uploaded), layout);
        }
        expected.assert_is(core_numbers(&graph.upload(&gpu, Layout::BY_ROWS)), gpu);
    });
}

#[test]
fn long_peelings_share_their_launches() {
    let ctx = open(builder(Schedule::Cpu).grain(4096));
    for (name, graph) in regular_graphs(14_400) {
        let (uploaded, before) = (graph.upload(&ctx, Layout::BY_ROWS), ctx.stats().launches);
        let found = core_numbers(&uploaded);
        let launches = ctx.stats().launches - before;
        assert!(launches < 60, "{name}: {launches} launches");
        Vector::from_fn(14_400, |_| Some(1 + u32::from(name == "grid"))).assert_is(found, name);
    }
}

#[test]
fn a_graph_must_be_square() {
    let wide = ClMatrix::<i32>::empty(&contexts()[0], (2, 3)).unwrap();
    assert_error!(core_numbers(&wide), Error::NotSquare { .. });
}
