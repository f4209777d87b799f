//! Bad shapes and indices, and closures that fail.

use sparsecl::Error::*;
use sparsecl::prelude::*;

use super::{COO, DENSE, Twin, both, inverse, numbered, on_device};
use crate::model::*;
use crate::support::{assert_error, contexts, fresh_context};

fn three_by_four() -> View<i32> {
    numbered((3, 4)).upload(&contexts()[0], DENSE).view()
}

#[test]
fn mismatches_name_both_shapes() {
    let a = three_by_four();
    let sum = a.map2(a.t(), &both()).rows(9).t();
    let message = "map2 needs extents that are equal or 1, but the shapes are 3×4 and 4×3";
    assert_error!(sum.shape(), ShapeMismatch { .. }, message);
    assert_error!(a.map2(&sum, &both()).eval(), ShapeMismatch { .. }, message);
    assert_error!(sum.each_row().sum(), ShapeMismatch { .. }, message);
    assert_error!(sum.entries().absent_as_zero().count(), ShapeMismatch { .. }, message);
    assert_error!(
        a.sweep(Margin::Columns, a.cols(0), &both()).eval(),
        ShapeMismatch { .. },
        "sweep needs a vector with an element for each column, but the shapes are 3×4 and 3×1"
    );
    let shape = |view: View<i32>| view.shape().ok();
    assert_eq!(shape(a.rows(0).sweep(Margin::Rows, a.cols(0), &both())), None);
    assert_eq!(shape(a.sweep(Margin::Rows, &a, &both())), None);
    assert_eq!(shape(a.sweep(Margin::Columns, a.rows(0), &both())), Some((3, 4)));
    assert_eq!(shape(a.rows(0..0).map2(a.rows(1), &both())), Some((0, 4)));
}

#[test]
#[expect(clippy::reversed_empty_ranges, reason = "that is the mistake")]
fn indices_on_the_host_are_checked_by_shape() {
    let a = three_by_four();
    for (view, index) in [
        (a.rows(3), (3, 0)),
        (a.rows(4..), (4, 0)),
        (a.rows(..=usize::MAX), (usize::MAX, 0)),
        (a.rows((0..9).rev().step_by(4)), (8, 0)),
        (a.cols(..5), (0, 4)),
        (a.cols((1..=5).step_by(2)), (0, 5)),
        (a.cols([0, 7, 1]), (0, 7)),
    ] {
        let message = format!("position {index:?} is out of range for the shape 3×4");
        assert_error!(view.shape(), IndexOutOfRange { .. }, message);
    }
    assert_error!(a.at(12).shape(), IndexOutOfRange { index: (12, 0), shape: (12, 1), .. });
    assert_error!(a.rows(2..1).shape(), InvalidArgument { name: "indices", .. });
    for (view, rows) in [(a.rows(3..), 0), (a.rows(..=1), 2), (a.rows((0..=2).rev()), 3)] {
        assert_eq!(view.shape().unwrap(), (rows, 4));
    }
}

#[test]
fn indices_on_the_device_are_checked_whole() {
    let [ctx, _] = contexts();
    let stray = on_device(&ctx, &[1, 4_000_000_000, 0]);
    let message = "position (4000000000, 0) is out of range for the shape 3×4";
    for layout in [DENSE, COO] {
        let picked = numbered((3, 4)).upload(&ctx, layout).view().rows(&stray);
        for view in [picked.clone(), picked.rows(0), picked.cols(0..0)] {
            assert_error!(view.eval(), IndexOutOfRange { .. }, message);
        }
        assert_error!(picked.entries().sum(), IndexOutOfRange { .. }, message);
    }
    let nothing = three_by_four().rows(0..0).rows(on_device(&ctx, &[0]));
    assert_error!(nothing.eval(), IndexOutOfRange { shape: (0, 4), .. });
    let gapped = ClVector::from_options(&ctx, &[Some(0), Some(1), None, Some(1)]).unwrap();
    assert_error!(
        three_by_four().cols(gapped).eval(),
        InvalidArgument { .. },
        "invalid indices: entry 2 of the vector is absent"
    );
}

#[test]
fn other_contexts_and_vast_results_are_refused() {
    let (a, other) = (three_by_four(), fresh_context());
    let foreign = a.map2(View::scalar(&other, 1), &both());
    assert_error!(foreign.shape(), ContextMismatch { .. });
    assert_error!(a.rows(on_device(&other, &[0])).eval(), ContextMismatch { .. });
    let long = View::seq(&other, 0, 1, 70_000);
    let square = long.map2(long.t(), &both());
    assert_error!(square.eval(), TooLarge { .. });
    assert_error!(square.at(..).shape(), TooLarge { .. });
    assert_error!(View::seq(&other, 0, 1, usize::MAX).shape(), TooLarge { .. });
    let corner = square.at([70_000 * 69_999 + 5]).eval().unwrap();
    assert_eq!(corner.to_triplets().unwrap(), [(0, 0, 5 - 69_999)]);
}

#[test]
fn closures_fail_only_for_the_elements_asked_for() {
    let [ctx, _] = contexts();
    let model = Matrix::from_fn((5, 6), |i, j| Some(i32::from((i, j) != (3, 2))));
    for layout in [DENSE, Layout::BY_ROWS] {
        let a = Twin::of(&ctx, model.clone(), layout);
        let inverses = a.view.map(&inverse());
        assert_error!(inverses.rows(2..4).eval(), Closure { .. });
        let expected = a.rows(0..3).map(&inverse()).model;
        expected.assert_is(inverses.rows(0..3).eval(), layout);
    }
}

#[test]
fn a_swept_vector_fails_even_opposite_absent_entries() {
    let [ctx, _] = contexts();
    let a = Twin::of(&ctx, Matrix::new((3, 90), [(0, 7, 1), (1, 2, 5)]), COO);
    let divisors = Matrix::from_fn((3, 1), |i, _| Some(2 - i as i32));
    let x = Twin::of(&ctx, divisors, Layout::Plain(Storage::DenseVector));
    let swept = a.view.sweep(Margin::Rows, x.view.map(&inverse()), &both());
    assert_error!(swept.eval(), Closure { .. });
    let expected = Matrix::new((2, 90), [(0, 7, 1 - 420), (1, 2, 5 - 840)]);
    expected.assert_is(swept.rows(..2).eval(), "the rows with no zero");
}
