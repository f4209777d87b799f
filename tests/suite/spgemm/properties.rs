use proptest::prelude::Strategy;
use sparsecl::prelude::*;

use super::{Operands, frugal_contexts};
use crate::model::strategy::{Axis, any_axis, check, matrix, skewed_square, small_integer};
use crate::model::*;
use crate::support::contexts;

const COO: Layout = Layout::Plain(Storage::Coo);
const DENSE: Layout = Layout::Plain(Storage::Dense);

fn operands(axes: impl Strategy<Value = Axis> + Clone) -> impl Strategy<Value = Operands> {
    (axes.clone(), axes.clone(), axes).prop_flat_map(|(rows, inner, columns)| {
        let of = |rows, columns| matrix(rows, columns, small_integer);
        let all = (of(&rows, &inner), of(&inner, &columns), of(&rows, &columns));
        all.prop_map(|(a, b, mask)| Operands { a, b, mask })
    })
}

fn short_axis() -> impl Strategy<Value = Axis> + Clone {
    proptest::sample::select(&[0, 1, 1, 3, 9, 20, 37][..]).prop_map(Axis::of)
}

/// Every pair of layouts for the factors, with the mask's layouts taking turns.
fn every_pair(operands: &Operands) -> Vec<[Layout; 3]> {
    let mut masks = operands.mask.layouts().into_iter().cycle();
    let mut pairs = Vec::new();
    for a in operands.a.layouts() {
        masks.next();
        let rights = operands.b.layouts().into_iter().zip(&mut masks);
        pairs.extend(rights.map(|(b, mask)| [a, b, mask]));
    }
    pairs
}

#[test]
fn every_format_pair_agrees_with_the_model() {
    check(14, operands(short_axis()), |operands| {
        for ctx in frugal_contexts() {
            operands.check(&ctx, &every_pair(&operands), &Algebra::placed(1));
        }
    });
}

#[test]
fn columns_and_rows_of_vectors_agree_with_the_model() {
    let column = |len, step| Matrix::from_fn((len, 1), |i, _| (i % step == 0).then_some(i as i32));
    let outer = Operands {
        a: column(9, 2),
        b: column(12, 3).t(),
        mask: Matrix::from_fn((9, 12), |i, j| (i < j).then_some(0)),
    };
    let inner = Operands { a: column(90, 2).t(), b: column(90, 3), mask: column(1, 1) };
    for ctx in frugal_contexts() {
        for operands in [&outer, &inner] {
            operands.check(&ctx, &every_pair(operands), &Algebra::placed(1));
        }
    }
}

#[test]
fn larger_and_vast_shapes_agree_with_the_model() {
    check(40, operands(any_axis()), |operands| {
        for ctx in frugal_contexts() {
            operands.check(&ctx, &[[COO; 3]], &Algebra::placed(1));
        }
    });
}

#[test]
fn products_and_sums_may_be_absent_and_first_takes_the_lowest_inner_index() {
    check(16, operands(short_axis()), |operands| {
        for ctx in frugal_contexts() {
            for algebra in [Algebra::dropping_zeros(), Algebra::first_above(0)] {
                operands.check(&ctx, &[[COO; 3]], &algebra);
            }
        }
    });
}

#[test]
fn dense_blocks_keep_absent_sums_absent() {
    let full = |shape| Matrix::from_fn(shape, |i, j| Some(small_integer((i * i + 5 * j) as u32)));
    let operands = Operands {
        a: full((21, 19)),
        b: full((19, 70)),
        mask: Matrix::new((21, 70), [(3, 4, 0), (20, 69, 0)]),
    };
    for ctx in frugal_contexts() {
        for algebra in [Algebra::placed(1), Algebra::dropping_zeros()] {
            operands.check(&ctx, &[[DENSE, DENSE, COO], [COO, DENSE, COO]], &algebra);
        }
    }
}

#[test]
fn a_multiplication_over_options_sees_only_stored_pairs() {
    let a = skewed_square(30, 120, small_integer);
    let algebra = Algebra::defaulting(Some(7));
    for ctx in frugal_contexts() {
        let ours = a.upload(&ctx, COO);
        (a.spgemm(&a, &algebra)).assert_is(ours.spgemm(&ours, &algebra.semiring), "options");
    }
}

#[test]
fn operands_and_result_may_all_differ_in_type() {
    let a = skewed_square(30, 120, |bits| bits as u8);
    let b = skewed_square(30, 150, small_integer).pattern();
    let algebra = Algebra::plain(
        op!(|l: u8, r: bool| (f64::from(l), u16::from(r))),
        op!(|p: (f64, u16), q: (f64, u16)| (p.0 + q.0, p.1 + q.1)),
    );
    for ctx in frugal_contexts() {
        let product = a.upload(&ctx, COO).spgemm(&b.upload(&ctx, COO).pattern(), &algebra.semiring);
        a.spgemm(&b, &algebra).assert_is(product, "mixed");
    }
}

#[test]
fn a_gpu_takes_structs_and_lookups_in_every_plan() {
    #[derive(Clone, Copy, Debug, PartialEq, sparsecl::Element)]
    struct Route {
        hops: u8,
        length: i64,
    }
    let [_, ctx] = frugal_contexts();
    let tolls = Vector::new(9, [(1, 30_i64), (4, 500), (8, 7000)]);
    let toll = tolls.dense(&ctx).lookup();
    let algebra = Algebra::plain(
        op!(|l: Route, r: Route| Route {
            hops: l.hops + r.hops,
            length: l.length - r.length + toll(r.hops as u32).unwrap_or(0),
        }),
        op!(|p: Route, q: Route| Route {
            hops: p.hops.max(q.hops),
            length: p.length + q.length + toll(0).unwrap_or(0),
        }),
    );
    // One row is too heavy for a tile.
    let a = skewed_square(40, 260, |bits| Route {
        hops: (bits % 9) as u8,
        length: small_integer(bits >> 8).into(),
    });
    let (ours, whole) = (a.upload(&ctx, Layout::BY_ROWS), a.spgemm(&a, &algebra));
    whole.assert_is(ours.spgemm(&ours, &algebra.semiring), "sparse");
    let dense = a.upload(&ctx, DENSE);
    whole.assert_is(ours.spgemm(&dense, &algebra.semiring), "dense");
    let mask = Matrix::new((40, 40), [(13, 20, 0), (2, 3, 0)]);
    let few = mask.upload(&ctx, Layout::BY_ROWS);
    let dots = ours.spgemm_masked(&ours, &algebra.semiring, Mask::of(&few));
    whole.masked(&mask, false).assert_is(dots, "dots");
}

/// Rows of a few, a few hundred and thousands of entries are each ordered in their own way.
#[test]
fn rows_of_every_length_come_out_sorted() {
    let width = 40_000;
    let b =
        (0..300).flat_map(|k| (0..20).map(move |e| (k, (k * 7919 + e * 1999) % width, e as i32)));
    let a = Matrix::from_fn((6, 300), |i, k| (k < [1, 3, 4, 12, 40, 300][i]).then_some(1));
    let operands = Operands {
        mask: Matrix::from_fn((6, width), |i, j| (j % (50 + i * i * 400) == 0).then_some(0)),
        b: Matrix::new((300, width), b),
        a,
    };
    for ctx in contexts() {
        operands.check(&ctx, &[[Layout::BY_ROWS; 3]], &Algebra::placed(1));
    }
}
