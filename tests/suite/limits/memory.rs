//! Results that the device or the host has no room for.

use sparsecl::algorithm::{self, PageRank};
use sparsecl::io::generate;
use sparsecl::{ClMatrix, ClVector, Error, Schedule, op};

use super::{FOUR_GIB, LITTLE, is_capped, under_cap};
use crate::support::{assert_error, builder, fresh_context, open};

#[test]
fn generators_refuse_absurd_sizes() {
    under_cap(FOUR_GIB, || {
        assert_error!(generate::rmat::<u8>(31, 16, 1), Error::TooLarge { .. });
        for graph in [
            generate::rmat::<u8>(31, 0, 1),
            generate::rmat(24, 16, 1),
            generate::grid(8000, 8000, 1),
            generate::uniform((99_999, 99_999), 200_000_000, 1),
            generate::uniform((60_000, 60_000), 3_599_999_999, 1),
        ] {
            assert_error!(graph, Error::OutOfHostMemory { .. });
        }
    });
}

/// A result, and the number of programs that were saved for it.
fn first_program() -> sparsecl::Result<(Vec<(usize, u32)>, usize)> {
    let folder = tempfile::tempdir().unwrap();
    let ctx = builder(Schedule::Cpu).cache_dir(folder.path()).build()?;
    let pairs = ClVector::iota(&ctx, 2)?.to_pairs()?;
    Ok((pairs, folder.path().read_dir().unwrap().count()))
}

/// Other drivers need other amounts.
fn is_on_pocl() -> bool {
    let device = fresh_context().device().clone();
    device.platform == "Portable Computing Language" && device.driver.starts_with("3.")
}

#[test]
fn with_no_room_to_save_a_program_it_runs_unsaved() {
    if is_capped() || is_on_pocl() {
        under_cap(280 << 20, || {
            assert_eq!(first_program().unwrap(), (vec![(0, 0), (1, 1)], 0));
        });
    }
}

#[test]
fn with_no_room_to_compile_a_program_it_is_an_error() {
    if is_capped() || is_on_pocl() {
        under_cap(LITTLE, || {
            assert_error!(first_program(), Error::OutOfHostMemory { .. });
        });
    }
}

#[test]
fn dense_results_that_do_not_fit_are_errors() {
    under_cap(FOUR_GIB, || {
        // A GPU's memory is outside the cap.
        let ctx = open(builder(Schedule::Cpu).memory_limit(1 << 30));
        let edges = [(0, 1, true), (1, 2, true), (2, 0, true)];
        let graph = ClMatrix::from_triplets(&ctx, (4_000_000_000, 4_000_000_000), edges).unwrap();
        assert_error!(algorithm::components(&graph), Error::OutOfMemory { .. });
        assert_error!(PageRank::new().run::<f32>(&graph), Error::OutOfMemory { .. });
        assert_error!(graph.to_options(), Error::TooLarge { .. });
    });
}

#[test]
#[ignore = "fills gigabytes"]
fn transfers_that_do_not_fit_are_errors() {
    under_cap(FOUR_GIB, || {
        let ctx = fresh_context();
        let nothing = ClVector::<u8>::from_pairs(&ctx, 200_000_000, []).unwrap();
        let ones = nothing.map(&op!(|value| value.or(Some(1)))).unwrap();
        assert_error!(ones.to_pairs(), Error::OutOfHostMemory { .. });
        let wide = (0_u64, 0_u64, 0_u64, 0_u64, 0_u64, 0_u64, 0_u64, 0_u64);
        let endless = (0..).map(|row| (row, 0, (wide, wide, wide, wide)));
        let matrix = ClMatrix::from_triplets(&ctx, (4_000_000_000, 1), endless);
        assert_error!(matrix, Error::OutOfHostMemory { .. });
        assert_eq!(ones.nnz(), 200_000_000);
    });
}
