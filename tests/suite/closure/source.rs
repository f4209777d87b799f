//! The OpenCL C that closures become.

use insta::assert_snapshot;
use sparsecl::op;

#[test]
fn union() {
    let difference = op!(|l: Option<f32>, r: Option<f32>| match (l, r) {
        (None, None) => None,
        (l, r) => Some(l.unwrap_or(0.0) - r.unwrap_or(0.0)),
    });
    assert_snapshot!(difference.to_opencl());
}

#[test]
fn inlined_callee_with_a_capture() {
    let scale = 0.5;
    let product = op!(|a: f64, b: f64| a * b * scale);
    assert_snapshot!(op!(|a: Option<f64>, b: Option<f64>| Some(product(a?, b?))).to_opencl());
}

#[test]
fn guarded_division() {
    assert_snapshot!(op!(|a: Option<u32>, b: Option<u32>| Some(a? / b?)).to_opencl());
}

#[test]
fn tuples() {
    let nearer = op!(|a: (f32, u32), b: (f32, u32)| if a <= b { a } else { b });
    assert_snapshot!(nearer.to_opencl());
}

#[test]
fn for_loop() {
    let series = op!(|x: f32, terms: u32| {
        let mut sum = 0.0;
        for _ in 0..terms {
            sum = sum * (x * x) + 1.0;
        }
        sum
    });
    assert_snapshot!(series.to_opencl());
}
