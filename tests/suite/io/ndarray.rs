//! The arrays of `ndarray`.

use ndarray::{Array2, array, s};
use sparsecl::Error;
use sparsecl::prelude::*;

use crate::support::{assert_error, contexts};

#[test]
fn an_array_with_any_strides_comes_back() {
    let host = Array2::from_shape_fn((4, 6), |(i, j)| (6 * i + j) as i32);
    for ctx in contexts() {
        for view in [host.view(), host.t(), host.slice(s![..;-2, 1..;3]), host.slice(s![..0, ..])] {
            let a = ClMatrix::from_ndarray(&ctx, &view).unwrap();
            let entries = view.indexed_iter().map(|((i, j), &value)| (i, j, value));
            assert_eq!(a.to_triplets().unwrap(), Vec::from_iter(entries));
            assert_eq!(a.to_ndarray(-1).unwrap(), view);
        }
        let x = ClVector::from_ndarray(&ctx, &host.slice(s![..;-1, 0])).unwrap();
        assert_eq!(x.to_vec().unwrap(), [18, 12, 6, 0]);
    }
}

#[test]
fn absent_entries_take_the_given_value_if_there_is_room_for_them() {
    for ctx in contexts() {
        let a = ClMatrix::from_triplets(&ctx, (2, 3), [(0, 2, 0), (1, 0, 7)]).unwrap();
        assert_eq!(a.to_ndarray(-1).unwrap(), array![[-1, -1, 0], [7, -1, -1]]);
        let x = ClVector::from_pairs(&ctx, 3, [(1, 0)]).unwrap();
        assert_eq!(x.to_ndarray(-1).unwrap(), array![-1, 0, -1]);
        let vast = ClMatrix::<i32>::empty(&ctx, (1 << 20, 1 << 20)).unwrap();
        assert_error!(vast.to_ndarray(0), Error::TooLarge { .. });
    }
}
