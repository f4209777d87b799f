//! A fault in one process is the same error in all, and the cluster goes on.

use std::fmt::Debug;

use sparsecl::distributed::{Cluster, DistMatrix, DistVector, Grid};
use sparsecl::io::generate;
use sparsecl::mpi::topology::SimpleCommunicator;
use sparsecl::prelude::*;
use sparsecl::{ClosureFault, Error, Result};

use super::{Case, agree, both, both_vectors, cases, on_every_grid, quick_to_compile, vectors};

pub const CASES: &[Case] = cases![bad_arguments, a_failing_closure, own_steps, a_full_device];

/// The error, which has the same text in every process.
#[track_caller]
pub fn shared_error(cluster: &Cluster, outcome: Result<impl Debug>) -> Error {
    let error = outcome.unwrap_err();
    let text = format!("{error:?}").into_bytes();
    assert_eq!(cluster.all_gather(&text).unwrap(), text.repeat(cluster.size()));
    error
}

fn is_last(cluster: &Cluster) -> bool {
    cluster.rank() + 1 == cluster.size()
}

fn bad_arguments(cluster: &Cluster) -> Result<()> {
    let from_last = |entries: &[(usize, usize, i32)]| {
        let own = entries.iter().copied().filter(|_| is_last(cluster));
        shared_error(cluster, DistMatrix::from_triplets(cluster, (9, 9), own))
    };
    assert!(matches!(from_last(&[(9, 0, 1)]), Error::IndexOutOfRange { index: (9, 0), .. }));
    assert!(matches!(from_last(&[(7, 2, 1); 2]), Error::DuplicateEntry { index: (7, 2), .. }));
    let twice = shared_error(cluster, DistVector::from_pairs(cluster, 9, [(8, 1), (8, 1)]));
    assert!(matches!(twice, Error::DuplicateEntry { index: (8, 0), .. }));
    let last = DistMatrix::from_triplets_with(
        cluster,
        (9, 9),
        [(7, 2, cluster.rank() as i32)],
        &op!(|_, q| q),
    )?;
    assert_eq!(last.to_triplets()?, [(7, 2, cluster.size() as i32 - 1)]);
    if cluster.size() > 1 {
        let uneven = DistVector::fill(cluster, 5 + usize::from(is_last(cluster)), 0);
        assert!(matches!(
            shared_error(cluster, uneven),
            Error::InvalidArgument { name: "shape", .. }
        ));
    }
    assert!(cluster.with_grid(Grid { rows: 5, columns: 1, is_scattered: false }).is_err());

    let (a, x) =
        (both(cluster, &generate::uniform::<i32>((4, 6), 9, 1)?)?, vectors(cluster, 5, 1)?);
    let (fits, times) = (vectors(cluster, 6, 1)?, Semiring::plus_times());
    agree!(|a, x| a.spmv(x, &times));
    agree!(|a, x| x.spmspv(a, &times));
    agree!(|a, x, fits| a.spmv_masked(fits, &times, Mask::of(x)));
    agree!(|a| a.spgemm(a, &times));
    agree!(|a| a.spgemm_masked(&a.t(), &times, Mask::of(a)));
    agree!(|a| a.map2(&a.t(), &op!(|p: Option<i32>, _| p)));
    agree!(|x, fits| x.map2(fits, &op!(|p: Option<i32>, _| p)));
    let beyond = both_vectors(cluster, 9, &[(8, 5_u32)])?;
    agree!(|x, beyond| x.gather(beyond));
    Ok(())
}

fn a_failing_closure(cluster: &Cluster) -> Result<()> {
    let mut matrix = generate::grid::<i32>(24, 3, 1)?;
    // One entry alone, whose column another process holds.
    matrix.entries.push((70, 1, 0));
    let quotient = Semiring::multiply(op!(|a: i32, x: i32| x / a)).reduce(op!(|p, q| p + q));
    for cluster in &on_every_grid(cluster) {
        let (a, x) = (both(cluster, &matrix)?, vectors(cluster, 72, 1)?);
        for error in [
            shared_error(cluster, a.0.map(&op!(|v: Option<i32>| Some(9 / v?)))),
            shared_error(cluster, a.0.spmv(&x.0, &quotient)),
            shared_error(cluster, a.0.spgemm(&a.0, &quotient)),
        ] {
            assert!(matches!(error, Error::Closure { fault: ClosureFault::DivisionByZero, .. }));
        }
        let row = both_vectors(cluster, 72, &[(70, 0)])?;
        let masked = a.0.spmv_masked(&x.0, &quotient, Mask::not(&row.0))?;
        assert_eq!(
            masked.to_pairs()?,
            a.1.spmv_masked(&x.1, &quotient, Mask::not(&row.1))?.to_pairs()?
        );
    }
    Ok(())
}

fn own_steps(cluster: &Cluster) -> Result<()> {
    let missing = || sparsecl::io::read_matrix_market::<i32>("no such file");
    let outcome = cluster.together(|| {
        if is_last(cluster) {
            missing()?;
        }
        // The others are deep in a call when they hear of it, and try again in vain.
        DistVector::iota(cluster, 9).or_else(|_| DistVector::iota(cluster, 8))?.sum()
    });
    assert_eq!(shared_error(cluster, outcome).to_string(), missing().unwrap_err().to_string());
    assert_eq!(DistVector::iota(cluster, 9)?.sum()?, Some(36));

    let settings = |builder: sparsecl::ContextBuilder| {
        builder.device(if is_last(cluster) { "none such" } else { "" })
    };
    let opened = Cluster::open(&SimpleCommunicator::world(), settings);
    assert!(matches!(shared_error(cluster, opened), Error::UnknownDevice { .. }));
    Ok(())
}

/// The last process runs out of memory at one point after another.
fn a_full_device(cluster: &Cluster) -> Result<()> {
    let (graph, times) = (generate::rmat::<i32>(6, 4, 2)?, Semiring::plus_times());
    let work = |cluster: &Cluster| {
        let own = graph.entries.iter().copied().skip(cluster.rank()).step_by(cluster.size());
        let a = DistMatrix::from_triplets(cluster, graph.shape, own)?;
        let y = a.spmv(&DistVector::fill(cluster, 64, 1)?, &times)?;
        a.spgemm(&a.t(), &times)?.spmv(&y, &times)?.to_pairs()
    };
    let (expected, mut limit, mut failures) = (work(cluster)?, 256, 0);
    loop {
        let own_limit = if is_last(cluster) { limit } else { 1 << 30 };
        let small = Cluster::open(&SimpleCommunicator::world(), |it| {
            quick_to_compile(it).memory_limit(own_limit)
        })?;
        match work(&small) {
            Ok(found) => break assert!(found == expected && failures > 2),
            refused => {
                let error = shared_error(&small, refused);
                assert!(
                    matches!(error, Error::OutOfMemory { limit: its, .. } if its == limit),
                    "{error}"
                );
            }
        }
        (limit, failures) = (limit * 2, failures + 1);
    }
    Ok(())
}
