//! The error of a float aggregate does not grow with the length.

use sparsecl::prelude::*;
use sparsecl::{Aggregate, Result, Schedule};

use crate::support::{builder, contexts, open};

#[track_caller]
fn assert_near<T: Float>(found: Result<Option<T>>, exact: f64, tolerance: f64, case: &str) {
    let found = found.unwrap().unwrap().to_f64().unwrap();
    let is_near = (found - exact).abs() <= tolerance * exact;
    assert!(is_near, "{case}: {found}, not {exact}");
}

/// A column of `len` values that alternate between the two of `pair`, in every format and view.
fn check<T: Float<Real = T>>(ctx: &Context, len: usize, pair: [T; 2], tolerance: f64) {
    let [low, high] = pair.map(|value| value.to_f64().unwrap());
    let (mean, deviation) = ((low + high) / 2.0, (high - low) / 2.0);
    let (sum, variance) = (mean * len as f64, deviation * deviation);
    let x = ClVector::from_dense(ctx, &pair.repeat(len / 2)).unwrap();
    let case = format!("a vector in {ctx:?}");
    assert_near(x.sum(), sum, tolerance, &case);
    assert_near(x.mean(), mean, tolerance, &case);
    assert_near(x.std_dev(), deviation, tolerance, &case);

    let check_line = |lines: Aggregate<T>, case: &str| {
        let first = |result: Result<ClVector<T>>| result?.get(0);
        assert_near(first(lines.sum()), sum, tolerance, case);
        assert_near(first(lines.mean()), mean, tolerance, case);
        assert_near(first(lines.variance()), variance, tolerance, case);
    };
    for format in [Format::Csr, Format::Csc, Format::Coo, Format::Dense] {
        let a = ClMatrix::from(x.clone()).to_format(format).unwrap();
        check_line(a.columns(), &format!("{format:?} in {ctx:?}"));
    }
    let view = x.view().map(&op!(|v| Some(v? * T::one())));
    check_line(view.each_column(), &format!("a view in {ctx:?}"));
}

/// With one work-group, each running total is as long as it can be.
fn serial(schedule: Schedule) -> Context {
    contexts();
    open(builder(schedule).grain(1 << 30))
}

#[test]
fn ten_million_tenths() {
    check(&serial(Schedule::Cpu), 10_000_000, [0.1_f32, 0.1], 1e-6);
}

#[test]
fn long_columns() {
    check(&serial(Schedule::Cpu), 2_000_000, [0.1_f32, 0.7], 1e-6);
    check(&serial(Schedule::Cpu), 1_000_000, [0.1_f64, 0.7], 1e-14);
    check(&serial(Schedule::Gpu), 200_000, [0.1_f32, 0.7], 1e-6);
}

#[test]
fn long_columns_on_a_device_without_f64() {
    let ctx = open(builder(Schedule::Cpu).grain(1 << 30).allow_f64(false));
    check(&ctx, 10_000_000, [0.1_f32, 0.7], 1e-6);
}

#[test]
#[ignore = "slow"]
fn ten_million_on_the_gpu_schedule() {
    let [_, ctx] = contexts();
    check(&ctx, 10_000_000, [0.1_f32, 0.7], 1e-6);
}

#[test]
fn a_long_product() {
    let factor = 1.000_01_f32;
    for ctx in [Schedule::Cpu, Schedule::Gpu].map(serial) {
        let x = ClVector::fill(&ctx, 200_000, factor).unwrap();
        assert_near(x.product(), f64::from(factor).powi(200_000), 1e-6, "f32");
    }
}

#[test]
fn infinities_and_the_sign_of_zero_survive() {
    for ctx in contexts() {
        let sum = |usual: f32, odd: f32| {
            let values = [vec![usual; 50], vec![odd], vec![usual; 50]].concat();
            let x = ClVector::from_dense(&ctx, &values).unwrap();
            x.sum().unwrap().unwrap()
        };
        assert_eq!(sum(0.1, f32::INFINITY), f32::INFINITY);
        assert_eq!(sum(-3e38, 1.0), f32::NEG_INFINITY);
        assert!(sum(f32::INFINITY, f32::NEG_INFINITY).is_nan());
        assert_eq!(sum(-0.0, -0.0).to_bits(), (-0.0_f32).to_bits());
    }
}
