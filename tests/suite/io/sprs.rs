//! `sprs` in other index types than `usize`, and its triplets.

use sparsecl::Error;
use sparsecl::prelude::*;
use sprs::{CsMatI, CsVecI, SpIndex, TriMatI};

use crate::support::{assert_error, contexts};

fn assert_comes_back<I: SpIndex, P: SpIndex>() {
    let index = |indices: &[usize]| indices.iter().map(|&k| I::from_usize(k)).collect();
    let offsets = [0, 1, 1, 3].map(P::from_usize).to_vec();
    let matrix = CsMatI::<_, I, P>::new((3, 4), offsets, index(&[3, 0, 2]), vec![5, 0, -7]);
    let triplets = TriMatI::from_triplets((3, 4), index(&[0, 2]), index(&[3, 1]), vec![5, 0]);
    let vector = CsVecI::new(4, index(&[0, 2]), vec![0, -7]);
    for ctx in contexts() {
        for view in [matrix.view(), matrix.transpose_view()] {
            let a = ClMatrix::<i32>::from_sprs(&ctx, &view).unwrap();
            assert_eq!(a.to_sprs_as::<I, P>().unwrap().view(), view);
        }
        let a = ClMatrix::<i32>::from_sprs_triplets(&ctx, &triplets.view()).unwrap();
        assert_eq!(a.to_sprs_triplets_as::<I>().unwrap(), triplets);
        let x = ClVector::from_sprs(&ctx, &matrix.outer_view(2).unwrap()).unwrap();
        assert_eq!(x.to_sprs_as::<I>().unwrap(), vector);
    }
}

#[test]
fn matrices_triplets_and_vectors_come_back_in_any_index_type() {
    assert_comes_back::<usize, usize>();
    assert_comes_back::<u16, u64>();
    assert_comes_back::<i32, i16>();
}

#[test]
fn repeated_triplets_are_summed_as_sprs_sums_them() {
    let host = TriMatI::from_triplets((2, 2), vec![1_u32, 0, 1], vec![0, 1, 0], vec![3, 4, -3]);
    for ctx in contexts() {
        let a = ClMatrix::<i32>::from_sprs_triplets(&ctx, &host).unwrap();
        assert_eq!(a.to_triplets().unwrap(), [(0, 1, 4), (1, 0, 0)]);
    }
}

#[test]
fn an_index_type_that_is_too_small_is_an_error() {
    let [ctx, _] = contexts();
    let wide = ClMatrix::from_csr(&ctx, (1, 65_536), &[0, 1], &[0], &[1]).unwrap();
    let tall = ClMatrix::<i32>::empty(&ctx, (65_535, 1)).unwrap();
    let full = ClMatrix::from_dense(&ctx, (256, 256), &vec![1; 65_536]).unwrap();
    let message = "invalid index type: u16 cannot hold the dimension, 65536";
    assert_error!(wide.to_sprs_as::<u16, u32>(), Error::InvalidArgument { .. }, message);
    assert_error!(wide.to_sprs_triplets_as::<u16>(), Error::InvalidArgument { .. }, message);
    assert_error!(tall.to_sprs_as::<u32, u16>(), Error::InvalidArgument { .. });
    assert_error!(full.to_sprs_as::<u32, u16>(), Error::InvalidArgument { .. });
    let long = ClVector::<i32>::empty(&ctx, 32_768).unwrap();
    assert_error!(long.to_sprs_as::<i16>(), Error::InvalidArgument { .. });
    assert_eq!(long.to_sprs_as::<u16>().unwrap().dim(), 32_768);
}
