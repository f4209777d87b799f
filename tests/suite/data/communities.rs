//! Components, cores, communities and similarities of the real graphs.

use sparsecl::Schedule;
use sparsecl::algorithm::*;
use sparsecl::io::{GraphReader, Merge};
use sparsecl::prelude::*;

use super::data;
use crate::support::open;

fn read(ctx: &Context, name: &str) -> ClMatrix<bool> {
    let path = data(&format!("graphs/{name}"));
    GraphReader::new().merge(Merge::Max).read(ctx, path).unwrap().adjacency
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn graphs_agree_with_other_libraries() -> sparsecl::Result<()> {
    // SciPy's largest strong component, NetworkX's greatest core number, and the highest
    // modularity in several runs of NetworKit's PLM with refinement.
    let graphs = [
        ("soc-Slashdot0902.txt.gz", 71_307, 55, 0.4042),
        ("git_edges.csv", 1, 34, 0.4620),
        ("email-Enron.txt.gz", 33_696, 43, 0.6049),
        ("CA-HepPh.txt", 11_204, 238, 0.6628),
        ("squirrel_edges.csv", 2_154, 159, 0.4061),
        ("florida-roads.mtx.gz", 1_070_376, 3, 0.9950),
        ("usroads.mtx", 126_146, 3, 0.9807),
        ("memplus.mtx", 17_758, 96, 0.7065),
        ("bayer10.mtx", 13_436, 14, 0.7703),
        ("bcsstk13.mtx", 2_003, 37, 0.6447),
    ];
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = open(Context::builder().schedule(schedule));
        for (name, largest, core, peer) in graphs {
            let graph = read(&ctx, name);
            let sizes = strong_components(&graph)?.bincount(graph.shape().0)?;
            assert_eq!(
                [sizes.max()?, core_numbers(&graph)?.max()?],
                [Some(largest), Some(core)],
                "{name}"
            );

            // On a CPU, the other schedule would take minutes for the larger graphs.
            if schedule == Schedule::Cpu || graph.nnz() < 400_000 {
                let found = modularity(&graph, &Leiden::new().run(&graph)?)?;
                assert!(found >= 0.99 * peer, "{name}, {schedule}: {found}");
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn the_best_of_thirty_million_candidates_take_little_memory() {
    let [cpu, gpu] = [Schedule::Cpu, Schedule::Gpu].map(|schedule| {
        let ctx = open(Context::builder().schedule(schedule));
        let best = jaccard_top_k::<f32>(&read(&ctx, "email-Enron.txt.gz"), 10).unwrap();
        assert!(ctx.memory().peak < 100_000_000, "{:?}", ctx.memory());
        best.to_triplets().unwrap()
    });
    assert!(cpu == gpu && cpu.len() == 336_756);
}
