//! What does not fit one device or one message, and how devices are shared.

use sparsecl::algorithm::{self, PageRank};
use sparsecl::distributed::{self, Cluster, DistMatrix};
use sparsecl::io::generate;
use sparsecl::mpi::topology::SimpleCommunicator;
use sparsecl::{Error, Result};

use super::{Case, assert_near, assert_same, cases, quick_to_compile};

pub const CASES: &[Case] = cases![a_graph_that_one_device_refuses, a_message_of_over_2_gib];
pub const DEVICES: &[Case] = cases![processes_take_turns_among_two_devices];

fn processes_take_turns_among_two_devices(cluster: &Cluster) -> Result<()> {
    let (ctx, rank) = (cluster.context(), cluster.rank());
    assert_eq!(ctx.device().index, rank % 2);
    // Both have the host's memory.
    match sparsecl::ClVector::fill(ctx, u32::MAX as usize, (0_u64, 0_u64, 0_u64, 0_u64)) {
        Err(Error::OutOfMemory { limit, .. }) => {
            assert!(limit * cluster.size() as u64 <= ctx.device().memory)
        }
        other => panic!("{other:?}"),
    }
    Ok(())
}

fn a_graph_that_one_device_refuses(cluster: &Cluster) -> Result<()> {
    let (graph, pagerank) = (generate::rmat::<f64>(11, 32, 1)?, PageRank::new().iterations(3));
    // Its entries alone take more than this.
    let limit = 14 * graph.entries.len() as u64;
    let limited =
        Cluster::open(&SimpleCommunicator::world(), |it| quick_to_compile(it).memory_limit(limit))?;
    assert!(matches!(graph.to_matrix(limited.context()), Err(Error::OutOfMemory { .. })));

    let own = graph.entries[limited.range(graph.entries.len())].iter().copied();
    let (spread, whole) = (
        DistMatrix::from_triplets(&limited, graph.shape, own)?,
        graph.to_matrix(cluster.context())?,
    );
    assert_near(&pagerank.run_distributed(&spread)?, &pagerank.run(&whole)?);
    let source = graph.entries[0].0;
    assert_same(distributed::algorithm::bfs(&spread, source), algorithm::bfs(&whole, source));
    Ok(())
}

fn a_message_of_over_2_gib(cluster: &Cluster) -> Result<()> {
    const LEN: usize = (1 << 31) + 5;
    let marks = [(0, 1), ((1 << 30) - 1, 2), (1 << 30, 3), (1 << 31, 4), (LEN - 1, 5)];
    let mut message = vec![0_u8; if cluster.rank() == 0 { LEN } else { 0 }];
    marks.iter().filter(|_| cluster.rank() == 0).for_each(|&(at, mark)| message[at] = mark);
    let mut messages = vec![&[][..]; cluster.size()];
    messages[1] = &message;

    let before = cluster.traffic();
    let (received, lengths) = cluster.exchange(&messages)?;
    let sent = cluster.traffic() - before;
    match cluster.rank() {
        0 => assert_eq!((sent.bytes, sent.messages), (LEN as u64, 3)),
        1 => assert!(lengths[0] == LEN && marks.iter().all(|&(at, mark)| received[at] == mark)),
        _ => assert!(received.is_empty()),
    }
    Ok(())
}
