//! The dense and sparse matrices of `faer`.

use faer::Mat;
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use sparsecl::Error;
use sparsecl::prelude::*;

use crate::support::{assert_error, contexts};

#[test]
fn a_dense_matrix_with_any_strides_comes_back() {
    let host = Mat::from_fn(3, 5, |i, j| (5 * i + j) as f32);
    for ctx in contexts() {
        for view in
            [host.as_ref(), host.transpose(), host.get(1.., 2..).reverse_rows(), host.get(..0, ..)]
        {
            let a = ClMatrix::from_faer(&ctx, view).unwrap();
            assert_eq!((a.shape(), a.nnz()), (view.shape(), view.nrows() * view.ncols()));
            assert!(a.to_triplets().unwrap().iter().all(|&(i, j, value)| value == view[(i, j)]));
            assert_eq!(a.to_faer(-1.0).unwrap(), view);
        }
        let x = ClVector::from_faer(&ctx, host.row(1).transpose()).unwrap();
        assert_eq!(x.to_vec().unwrap(), [5.0, 6.0, 7.0, 8.0, 9.0]);
        let sparse = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 1, 0.0_f32)]).unwrap();
        assert_eq!(sparse.to_faer(-1.0).unwrap(), faer::mat![[-1.0, 0.0_f32]]);
        let sparse = ClVector::from_pairs(&ctx, 2, [(1, 0.0_f32)]).unwrap();
        assert_eq!(sparse.to_faer(-1.0).unwrap(), faer::col![-1.0, 0.0_f32]);
    }
}

#[test]
fn a_sparse_matrix_may_be_unsorted_and_have_room_between_its_lines() {
    let (offsets, lengths, rows) = ([0_u32, 3, 4], [2, 1], [2, 0, 1, 1]);
    let pattern =
        SymbolicSparseColMatRef::new_unsorted_checked(3, 2, &offsets, Some(&lengths), &rows);
    let host = SparseColMatRef::new(pattern, &[5, 0, 99, 7]);
    for ctx in contexts() {
        let a = ClMatrix::<i32>::from_faer_csc(&ctx, host).unwrap();
        assert_eq!(a.to_triplets().unwrap(), [(0, 0, 0), (1, 1, 7), (2, 0, 5)]);
        let turned = ClMatrix::<i32>::from_faer_csr(&ctx, host.transpose()).unwrap();
        assert_eq!(turned.to_triplets().unwrap(), [(0, 0, 0), (0, 2, 5), (1, 1, 7)]);
        assert_eq!((a.format(), turned.format()), (Format::Csc, Format::Csr));

        let csc = a.to_faer_csc::<usize>().unwrap();
        assert_eq!([csc.col_ptr(), csc.row_idx()], [[0, 2, 3], [0, 2, 1]]);
        assert_eq!((csc.shape(), csc.val()), ((3, 2), &[0, 5, 7][..]));
        let csr = a.to_faer_csr::<u32>().unwrap();
        assert_eq!((csr.row_ptr(), csr.col_idx()), (&[0, 1, 2, 3][..], &[0, 1, 0][..]));
        assert_eq!((csr.shape(), csr.val()), ((3, 2), &[0, 7, 5][..]));
    }
}

#[test]
fn an_index_type_that_is_too_small_is_an_error() {
    let tall = ClMatrix::from_triplets(&contexts()[0], (1 << 31, 1), [(5, 0, 1)]).unwrap();
    assert_error!(tall.to_faer_csc::<u32>(), Error::InvalidArgument { name: "index type", .. });
    assert_eq!(tall.to_faer_csc::<u64>().unwrap().row_idx(), [5]);
}
