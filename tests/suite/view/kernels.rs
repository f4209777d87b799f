//! The views' kernels on both schedules, with inputs that are small enough for a simulator.

use sparsecl::prelude::*;

use super::aggregates::{check_argmaxes, ragged};
use super::{COO, DENSE, Twin, both, numbered, on_device};
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::support::{assert_error, contexts};

#[test]
fn tiles_and_lists() {
    for ctx in contexts() {
        let a = Twin::of(&ctx, numbered((70, 70)), DENSE);
        let skew = a.map2(&a.t(), &both());
        for (rows, columns) in [(67, 69), (1, 70), (270, 9), (40, 3), (3, 1)] {
            let list: Vec<_> = (0..rows).map(|k| k * 37 % 70).collect();
            let picked = skew.rows_by(on_device(&ctx, &list), &list);
            _ = picked.cols(70 - columns..70).check((rows, columns));
        }
        let stray = skew.view.rows(on_device(&ctx, &[5, 70])).cols(0..9);
        assert_error!(stray.eval(), sparsecl::Error::IndexOutOfRange { index: (70, 0), .. });
    }
}

#[test]
fn all_elements_by_columns() {
    for ctx in contexts() {
        for shape @ (rows, columns) in [(19, 21), (2, 70)] {
            let twin = ragged(&ctx, shape);
            _ = twin.at_by(.., &Vec::from_iter(0..rows * columns)).check(shape);
        }
    }
}

#[test]
fn patterns_and_tuples() {
    let model = skewed_square(12, 60, small_integer);
    let expected = model.t().map_indexed(|i, _, _| Some((true, 0.5 + f64::from(i))));
    for ctx in contexts() {
        let pattern = model.upload(&ctx, DENSE).pattern().view().t();
        let halves = View::seq(&ctx, 0.5, 1.0, 12);
        let pairs = pattern.sweep(Margin::Rows, halves, &op!(|l, r| l.zip(r)));
        // A view may go to another thread.
        let result = std::thread::spawn(move || pairs.eval()).join().unwrap();
        expected.assert_is(result, "pairs");
    }
}

#[test]
fn searching() {
    let list: Vec<_> = (0..90).map(|k| k * k % 900).collect();
    for ctx in contexts() {
        let a = Twin::of(&ctx, skewed_square(30, 200, small_integer), COO);
        assert_ne!(a.at_by(&list, &list).check("at").format(), Format::Dense);
    }
}

#[test]
fn folding() {
    for ctx in contexts() {
        check_argmaxes(&ragged(&ctx, (19, 21)));
        check_argmaxes(&ragged(&ctx, (3, 260)));
    }
}
