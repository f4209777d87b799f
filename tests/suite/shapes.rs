//! Shapes that strain the `gpu` schedule's tiles, teams and searches.

use sparsecl::prelude::*;

use crate::aggregate::{argmaxes, awkward_float, statistic, values};
use crate::model::strategy::small_integer;
use crate::model::*;
use crate::support::contexts;
use crate::vector_map::decided_by_capture;

const DENSE: Layout = Layout::Plain(Storage::Dense);

/// Each cell's own bits, with a gap at one in seven.
fn scrambled<T: Element>(shape: (usize, usize), value: impl Fn(u32) -> T) -> Matrix<T> {
    let bits = |i: usize, j: usize| ((i * shape.1 + j) as u32).wrapping_mul(0x9E37_79B9) >> 3;
    Matrix::from_fn(shape, |i, j| (bits(i, j) % 7 > 0).then(|| value(bits(i, j))))
}

#[test]
fn dense_aggregates_with_wide_states_or_lookups() {
    let [_, ctx] = contexts();
    let weight = ClVector::from_dense(&ctx, &[3, 5, 7]).unwrap().lookup();
    let weighted = op!(|v: Option<i32>| weight(v?.rem_euclid(4) as u32));
    let variance = statistic!(|of| of.variance(), |line| {
        let (count, values) = (line.len() as i64, values(line).map(i64::from));
        let (sum, squares): (i64, i64) = (values.clone().sum(), values.map(|v| v * v).sum());
        (count * squares - sum * sum) as f64 / (count * count) as f64
    });
    for shape in [(700, 3), (150, 130), (2, 9000)] {
        let model = scrambled(shape, small_integer);
        let a = model.upload(&ctx, DENSE);
        variance.check_skipping(&model, &[(shape, a.clone())]);
        let sums = (model.map(&*weighted)).aggregate_rows(|row| row.iter().map(|e| e.1).sum());
        sums.assert_is(a.view().map(&weighted).each_row().sum(), shape);
    }
}

mod kernels {
    use super::*;

    #[test]
    fn structs_cross_in_tiles_of_every_shape() {
        #[derive(Clone, Copy, Debug, PartialEq, Element)]
        struct Padded(u8, u64, i16);

        let [_, ctx] = contexts();
        for shape in [(37, 35), (2, 150), (150, 2), (65, 3)] {
            let model = scrambled(shape, |bits| Padded(bits as u8, bits.into(), -1));
            let by_columns = model.upload(&ctx, DENSE).to_format(Format::Csc);
            let by_columns = model.verified(by_columns, shape);
            model.assert_is(by_columns.to_dense(), shape);
        }
    }

    #[test]
    fn compaction_spans_several_tiles() {
        let [_, ctx] = contexts();
        // A full stretch, an empty one, and a ragged end.
        let is_present = |i: usize| i < 300 || (i > 600 && i % 11 < 2);
        let model = Vector::from_fn(9003, |i| is_present(i).then_some(i as i32));
        model.assert_is(model.dense(&ctx).to_sparse(), "compacted");
    }

    #[test]
    fn hubs_merge_beside_empty_rows() {
        let with = |has: fn(usize, usize) -> bool| {
            Matrix::from_fn((90, 400), |i, j| has(i, j).then_some((i + j) as i32 % 4))
        };
        let left = with(|i, j| (i == 3 && j % 3 > 0) || (i == 40 && j < 200) || i + j == 89);
        let right = with(|i, j| (i == 3 && j % 2 > 0) || (i == 40 && j >= 199) || i == 41);
        let ([_, ctx], f) = (contexts(), decided_by_capture(0b1110));
        for (left, right) in [(&left, &right), (&right, &left), (&right, &right)] {
            let [l, r] = [left, right].map(|model| model.upload(&ctx, Layout::BY_ROWS));
            left.map2(right, &*f).assert_is(l.map2(&r, &f), "merged");
        }
    }

    #[test]
    fn short_dense_rows_are_summed_by_teams() {
        let [_, ctx] = contexts();
        for shape in [(301, 3), (131, 18)] {
            let model = scrambled(shape, awkward_float);
            argmaxes().check_skipping(&model, &[(shape, model.upload(&ctx, DENSE))]);
        }
    }

    #[test]
    fn a_scatter_may_send_everything_to_one_index() {
        let ([_, ctx], later) = (contexts(), op!(|_, later: i32| later));
        let given = Vector::from_fn(1500, |k| Some(k as i32));
        let chosen = Vector::from_fn(1500, |k| Some(if k == 700 { 1 } else { 2 }));
        let mut x = ClVector::from_dense(&ctx, &[-1; 4]).unwrap();
        (x.scatter(&chosen.dense(&ctx), &given.dense(&ctx), &later)).unwrap();
        assert_eq!(x.to_options().unwrap(), [-1, 700, 1499, -1].map(Some));
    }
}
