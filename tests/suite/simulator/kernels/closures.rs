//! Closures that break the rules or fail halfway, and operands that are one another.

use sparsecl::prelude::*;
use sparsecl::{Error, Result};

use super::DENSE;
use crate::aggregate::awkward_float;
use crate::model::strategy::{skewed_square, small_integer};
use crate::model::*;
use crate::spgemm::frugal_contexts;
use crate::support::{assert_error, contexts, fresh_context};
use crate::vector_map::{dividing, updating};

fn square() -> Matrix<i32> {
    skewed_square(24, 110, small_integer)
}

/// Neither associative nor commutative, and what is present depends on the order. Both halves
/// fail on `poison`, and then go on with whatever the division left.
fn lawless(poison: i32) -> Semiring<i32, i32, i32> {
    let multiply = op!(|l: i32, r: i32| Some(99 / (l - poison) + r).filter(|t| *t % 5 != 0));
    let add = op!(|p: Option<i32>, q: Option<i32>| {
        let sum = 3 * p.unwrap() - q.unwrap() + 7 / (q.unwrap() - poison);
        (sum % 3 != 0).then_some(sum % 50)
    });
    Semiring::multiply_partial(multiply).reduce_options(add)
}

/// Whatever its values, a result must be fit to be the next operand.
#[track_caller]
fn assert_well_formed(a: ClMatrix<i32>) {
    let (triplets, (rows, columns)) = (a.to_triplets().unwrap(), a.shape());
    assert!(triplets.is_sorted_by(|p, q| (p.0, p.1) < (q.0, q.1)));
    assert!(triplets.iter().all(|&(i, j, _)| i < rows && j < columns));
    assert_eq!(triplets.len(), a.nnz());
}

/// Matrix products evaluate their closures twice: once to count, and once to write.
#[test]
#[ignore = "for the simulator"]
fn lawless_and_failing_sums() {
    const NEVER: i32 = 1000;
    let x = Vector::from_fn(24, |i| (i % 4 == 0).then_some(i as i32 % 3));
    for ctx in frugal_contexts() {
        let (a, x) = (square().upload(&ctx, Layout::BY_ROWS), x.sparse(&ctx));
        let by_columns = square().upload(&ctx, Layout::BY_COLUMNS);
        for poison in [NEVER, 2] {
            let semiring = lawless(poison);
            let results: [Result<ClMatrix<i32>>; 4] = [
                a.spgemm(&a, &semiring),
                a.spgemm_masked(&a, &semiring, Mask::of(&a)),
                a.spmv_masked(&x, &semiring, Mask::not(&x)).map(Into::into),
                by_columns.spmv(&x, &semiring).map(Into::into),
            ];
            for result in results {
                match poison {
                    NEVER => assert_well_formed(result.unwrap()),
                    _ => assert_error!(result, Error::Closure { .. }),
                }
            }
        }
    }
}

/// Buckets are scattered over all of `u32`, and the small rounds run on after a fault.
#[test]
#[ignore = "for the simulator"]
fn lawless_and_failing_propagation() {
    let update = op!(|old: Option<i32>, new: i32| (old != Some(new)).then_some(new % 9));
    let bucket = op!(|value: i32| (value as u32 % 4).wrapping_mul(0x5555_5555));
    let start = Vector::new(24, [(8, 2), (20, 1)]);
    // With little scratch, the hub's round is a large one.
    for ctx in [contexts(), frugal_contexts()].concat() {
        let (a, start) = (square().upload(&ctx, Layout::BY_ROWS), start.sparse(&ctx));
        for poison in [1000, 1] {
            let (mut state, semiring) = (start.clone(), lawless(poison));
            let propagation = state.propagation(&start, &a, &semiring, &update);
            let ended = propagation.by(&bucket).max_rounds(8).run();
            assert_eq!(ended.is_err(), poison == 1, "{ended:?}");
            assert_well_formed(state.into());
        }
    }
}

#[test]
#[ignore = "for the simulator"]
fn failing_maps() {
    for ctx in contexts() {
        let [a, dense] = [Layout::BY_ROWS, DENSE].map(|layout| square().upload(&ctx, layout));
        for mut target in [a.clone(), dense] {
            let failed = target.map2_in_place(&a.t(), &dividing(1));
            assert_error!(failed, Error::Closure { .. });
            square().assert_is(Ok(target), "unchanged");
        }
        assert_error!(a.kronecker(&a, &dividing(1)), Error::Closure { .. });
    }
}

#[test]
#[ignore = "for the simulator"]
fn nan_in_sorts_and_modes() {
    let values = Vec::from_iter((0..70).map(|k| awkward_float(k * 0x104 + k % 2)));
    let mut expected = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    expected.sort_by(f32::total_cmp);
    assert!(expected.len() < values.len());
    for ctx in contexts() {
        let x = ClVector::from_dense(&ctx, &values).unwrap();
        let sorted = x.sort(SortOrder::Ascending).unwrap().to_pairs().unwrap();
        let sorted = Vec::from_iter(sorted.into_iter().map(|pair| pair.1));
        assert_eq!(sorted[..expected.len()], expected);
        assert!(sorted[expected.len()..].iter().all(|value| value.is_nan()));
        assert_eq!(x.entries().mode().unwrap(), Some(0.0));
    }
}

#[test]
#[ignore = "for the simulator"]
fn operands_that_are_their_own_target_mask_or_table() {
    let model = Vector::from_fn(70, |i| (i % 3 > 0).then_some((69 - i) as i32));
    let reversed = model.map(|value| model.get(value? as usize));
    let (a, algebra) = (skewed_square(70, 200, small_integer), Algebra::placed(1));
    for ctx in contexts() {
        for mut x in model.every_format(&ctx) {
            x.assign(&x.clone(), Mask::not(&x.pattern())).unwrap();
            let mut x = model.verified(Ok(x), "assigned");
            let at = x.lookup();
            let looked_up = op!(|value: Option<i32>, _: Option<i32>| at(value? as u32));
            x.map2_in_place(&x.clone(), &looked_up).unwrap();
            let mut x = reversed.verified(Ok(x), "looked up");
            let on_device = a.upload(&ctx, Layout::BY_ROWS);
            (on_device.spmv_into(&x.clone(), &algebra.semiring, &mut x)).unwrap();
            a.spmv(&reversed, &algebra).assert_is(Ok(x), "multiplied");
        }
    }
}

/// The simulator reports a buffer of another context as a misuse of its API.
#[test]
#[ignore = "for the simulator"]
fn operands_of_another_context() {
    let (ctx, other) = (&contexts()[0], fresh_context());
    let (model, semiring) = (square().column(12), Algebra::placed(1).semiring);
    let [mut x, far] = [ctx, &other].map(|ctx| model.dense(ctx));
    let [mut a, far_a] = [ctx, &other].map(|ctx| square().upload(ctx, Layout::BY_ROWS));
    let [indices, far_indices] = [ctx, &other].map(|ctx| ClVector::iota(ctx, 24).unwrap());
    let (add, at) = (op!(|p: i32, q: i32| p + q), far.lookup());
    let update = op!(|_: Option<i32>, new: i32| Some(new));
    let near = x.clone();
    let results = [
        x.map(&op!(|value| at(value? as u32))).map(drop),
        x.map2_in_place(&far, &updating()),
        x.gather(&far_indices).map(drop),
        x.scatter(&far_indices, &far, &add),
        x.scatter(&indices, &far, &add),
        x.assign(&far, Mask::of(&near)),
        x.assign_scalar(1, Mask::of(&far)),
        x.propagate(&far, &a, &semiring, &update).map(drop),
        x.equals(&far).map(drop),
        x.pmax().with(&far).eval().map(drop),
        a.assign_scalar(1, Mask::not(&far_a)),
        a.extract_rows(&far_indices).map(drop),
        a.permute(&far_indices).map(drop),
        a.kronecker(&far_a, &updating()).map(drop),
        a.spmv_masked(&x, &semiring, Mask::of(&far)).map(drop),
        a.spgemm(&far_a, &semiring).map(drop),
        a.view().rows(&far_indices).eval().map(drop),
        a.view().map2(far_a.view(), &updating()).eval().map(drop),
    ];
    for (case, result) in results.iter().enumerate() {
        let is_refused = matches!(result, Err(Error::ContextMismatch { .. }));
        assert!(is_refused, "{case}: {result:?}");
    }
}
