//! Bad input gives a typed error that names the cause.

use sparsecl::Error;
use sparsecl::prelude::*;

use crate::model::VAST;
use crate::support::{assert_error, contexts};

#[test]
fn an_index_out_of_range() {
    let [ctx, _] = contexts();
    assert_error!(
        ClMatrix::from_triplets(&ctx, (2, 3), [(0, 0, 1), (2, 1, 1)]),
        Error::IndexOutOfRange { .. },
        "position (2, 1) is out of range for the shape 2×3"
    );
    assert_error!(
        ClMatrix::from_csr(&ctx, (2, 3), &[0, 0, 1], &[3], &[1]),
        Error::IndexOutOfRange { .. },
        "position (1, 3) is out of range for the shape 2×3"
    );
    assert_error!(
        ClMatrix::from_csc(&ctx, (2, 3), &[0, 1, 1, 1], &[2], &[1]),
        Error::IndexOutOfRange { .. },
        "position (2, 0) is out of range for the shape 2×3"
    );
    assert_error!(
        ClVector::from_pairs(&ctx, 4, [(1 << 32, 1)]),
        Error::IndexOutOfRange { .. },
        "position (4294967296, 0) is out of range for the shape 4×1"
    );
}

#[test]
fn a_repeated_position() {
    for ctx in contexts() {
        assert_error!(
            ClMatrix::from_triplets(&ctx, (3, 3), [(1, 2, 1), (0, 0, 1), (1, 2, 1)]),
            Error::DuplicateEntry { .. },
            "position (1, 2) is given more than once; a `_with` constructor combines repeats"
        );
        assert_error!(
            ClMatrix::from_csc(&ctx, (3, 1), &[0, 2], &[2, 2], &[1, 1]),
            Error::DuplicateEntry { index: (2, 0), .. }
        );
        assert_error!(
            ClVector::from_pairs(&ctx, 9, [(4, 1), (4, 1)]),
            Error::DuplicateEntry { index: (4, 0), .. }
        );
    }
}

#[test]
fn bad_compressed_arrays() {
    let [ctx, _] = contexts();
    let cases: [(&[usize], &[usize], &str); 6] = [
        (&[], &[0, 1], "there are 0 offsets, not 3"),
        (&[0, 1, 2, 2], &[0, 1], "there are 4 offsets, not 3"),
        (&[0, 1, 2], &[0], "there are 1 indices but 2 values"),
        (&[1, 1, 2], &[0, 1], "the offsets run from 1 to 2, not from 0 to 2"),
        (&[0, 1, 9], &[0, 1], "the offsets run from 0 to 9, not from 0 to 2"),
        (&[0, 9, 2], &[0, 1], "offset 2 is less than the one before it"),
    ];
    for (offsets, indices, reason) in cases {
        for build in [ClMatrix::from_csr, ClMatrix::from_csc] {
            assert_error!(
                build(&ctx, (2, 2), offsets, indices, &[1, 2]),
                Error::InvalidArgument { .. },
                format!("invalid compressed arrays: {reason}")
            );
        }
    }
}

#[test]
fn a_wrong_shape() {
    let [ctx, _] = contexts();
    assert_error!(
        ClMatrix::from_dense(&ctx, (2, 3), &[1; 5]),
        Error::InvalidArgument { .. },
        "invalid values: 5 do not fill a 2×3 matrix"
    );
    let wide = ClMatrix::<i32>::empty(&ctx, (2, 3)).unwrap();
    assert_error!(
        wide.to_format(Format::Vector),
        Error::ShapeMismatch { .. },
        "to_vector needs a matrix of one column, but the shapes are 2×3 and 2×1"
    );
}

#[test]
fn a_size_beyond_32_bits() {
    let [ctx, _] = contexts();
    assert_error!(
        ClMatrix::<i32>::empty(&ctx, (1, 1 << 32)),
        Error::TooLarge { .. },
        "the number of columns is 4294967296, above the limit of 4294967295"
    );
    assert_error!(ClVector::<i32>::empty(&ctx, usize::MAX), Error::TooLarge { .. });
    assert_error!(
        ClMatrix::<i32>::from_dense(&ctx, (1 << 16, 1 << 16), &[]),
        Error::TooLarge { .. }
    );
    let vast = ClMatrix::from_triplets(&ctx, (VAST, VAST), [(1, 2, 3)]).unwrap();
    assert_error!(
        vast.to_dense(),
        Error::TooLarge { .. },
        "the number of cells in a dense matrix is 16000000000000000000, \
         above the limit of 4294967295"
    );
    assert_error!(vast.to_options(), Error::TooLarge { .. });
}
