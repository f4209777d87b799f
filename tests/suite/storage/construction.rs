//! From host data and back.

use std::collections::BTreeMap;

use proptest::collection::vec;
use sparsecl::prelude::*;

use crate::model::strategy::{any_axis, check, matrices, small_axis, vector_pairs};
use crate::model::*;
use crate::support::contexts;

/// The same items, in an order that has nothing to do with the given one.
fn scrambled<T>(items: Vec<T>) -> impl Iterator<Item = T> {
    let keys = (0_u32..).map(|k| k.wrapping_mul(0x9e37_79b9).rotate_left(9));
    keys.zip(items).collect::<BTreeMap<_, _>>().into_values()
}

#[test]
fn every_layout_reads_back() {
    check(48, matrices(any_axis()), |model| {
        for ctx in contexts() {
            for (layout, a) in model.every_layout(&ctx) {
                model.t().assert_is(Ok(a.t()), layout);
                if Storage::Dense.suits(model.shape) {
                    assert_eq!(a.to_options().unwrap(), model.options(), "{layout:?}");
                }
                model.assert_is(Ok(a), layout);
            }
        }
    });
}

#[test]
fn triplets_and_pairs_come_in_any_order() {
    let inputs = (matrices(any_axis()), vector_pairs(any_axis()));
    check(48, inputs, |(matrix, (vector, _))| {
        for ctx in contexts() {
            let a = ClMatrix::from_triplets(&ctx, matrix.shape, scrambled(matrix.triplets()));
            assert_eq!(matrix.verified(a, "triplets").format(), Format::Coo);
            let x = ClVector::from_pairs(&ctx, vector.len, scrambled(vector.pairs()));
            vector.assert_is(x, "pairs");
        }
    });
}

#[test]
fn repeats_are_combined_in_their_given_order() {
    // Composing the maps v ↦ a·v + b, each held in 16 + 16 bits, is associative but not commutative.
    let compose = op!(|p: u32, q: u32| {
        let (a, b) = (p >> 16, p & 0xffff);
        ((a * (q >> 16)) << 16) | ((b * (q >> 16) + q) & 0xffff)
    });
    let triplet = (0..3_usize, 0..5_usize, 0..u32::MAX);
    check(24, vec(triplet, 0..400), |triplets| {
        let spread = |(i, j, value): (usize, usize, u32)| (i * (VAST / 3), j, value | 1 << 16);
        let triplets: Vec<_> = triplets.into_iter().map(spread).collect();
        let pairs: Vec<_> = triplets.iter().map(|&(i, _, value)| (i, value)).collect();
        let (mut matrix, mut vector) = (Matrix::new((VAST, 5), []), Vector::new(VAST, []));
        for &(i, j, value) in &triplets {
            let after = |before: Option<u32>| before.map_or(value, |p| compose(p, value));
            matrix.entries.insert((i, j), after(matrix.get((i, j))));
            vector.entries.insert(i, after(vector.get(i)));
        }
        for ctx in contexts() {
            let a = ClMatrix::from_triplets_with(&ctx, (VAST, 5), triplets.clone(), &compose);
            matrix.assert_is(a, "triplets");
            let x = ClVector::from_pairs_with(&ctx, VAST, pairs.clone(), &compose);
            vector.assert_is(x, "pairs");
        }
    });
}

#[test]
fn unsorted_compressed_lines_are_sorted_on_the_way_in() {
    let model = Matrix::new((2, 4), [(0, 0, 2), (0, 3, 1), (1, 1, 3)]);
    let (offsets, indices, values) = ([0, 2, 3], [3, 0, 1], [1, 2, 3]);
    for ctx in contexts() {
        let a = ClMatrix::from_csr(&ctx, (2, 4), &offsets, &indices, &values);
        assert_eq!(model.verified(a, "rows").format(), Format::Csr);
        let a = ClMatrix::from_csc(&ctx, (4, 2), &offsets, &indices, &values);
        assert_eq!(model.t().verified(a, "columns").format(), Format::Csc);
    }
}

#[test]
fn dense_slices_store_their_zeros() {
    for ctx in contexts() {
        let a = ClMatrix::from_dense(&ctx, (2, 3), &[0, 1, 2, 3, 4, 5]);
        Matrix::from_fn((2, 3), |i, j| Some((3 * i + j) as i32)).assert_is(a, "matrix");
        let x = ClVector::from_dense(&ctx, &[0, 7]);
        Vector::new(2, [(0, 0), (1, 7)]).assert_is(x, "vector");
    }
}

#[test]
fn the_largest_dimension_is_usable_to_its_end() {
    let side = u32::MAX as usize;
    let model = Matrix::new((side, side), [(0, side - 1, 1), (side - 1, side - 1, 2)]);
    for ctx in contexts() {
        let a = model.upload(&ctx, Layout::Plain(Storage::Coo));
        model.t().assert_is(Ok(a.t()), "transpose");
        model.row_counts().assert_is(a.rows().count(), "counts");
    }
}

#[test]
fn sprs_goes_both_ways() {
    let inputs = (matrices(small_axis()), vector_pairs(any_axis()));
    check(24, inputs, |(matrix, (vector, _))| {
        let (offsets, columns, values) = matrix.compressed_rows();
        let by_rows = sprs::CsMat::new(matrix.shape, offsets, columns, values);
        let by_columns = by_rows.to_csc();
        let (indices, values) = vector.pairs().into_iter().unzip();
        let host_vector = sprs::CsVec::new(vector.len, indices, values);
        for ctx in contexts() {
            for (host, format) in [(&by_rows, Format::Csr), (&by_columns, Format::Csc)] {
                let a = matrix.verified(ClMatrix::from_sprs(&ctx, host), format);
                assert_eq!(a.format(), format);
            }
            for (layout, a) in matrix.every_layout(&ctx) {
                let is_csc = a.format() == Format::Csc;
                let expected = if is_csc { &by_columns } else { &by_rows };
                assert_eq!(&a.to_sprs().unwrap(), expected, "{layout:?}");
            }
            vector.assert_is(ClVector::from_sprs(&ctx, &host_vector), "vector");
            for x in vector.every_format(&ctx) {
                assert_eq!(x.to_sprs().unwrap(), host_vector);
            }
        }
    });
}

#[test]
fn a_sprs_view_may_start_at_any_row_and_have_narrow_indices() {
    let host =
        sprs::CsMatI::<i32, u16>::new((3, 3), vec![0, 1, 2, 3], vec![2, 0, 1], vec![5, 6, 7]);
    let [ctx, _] = contexts();
    let a = ClMatrix::from_sprs(&ctx, &host.slice_outer(1..3));
    Matrix::new((2, 3), [(0, 0, 6), (1, 1, 7)]).assert_is(a, "view");
}
