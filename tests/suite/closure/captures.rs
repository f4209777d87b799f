//! What a closure takes from its surroundings.

use super::{assert_agree, on_device};
use crate::support::fresh_context;
use sparsecl::{ClVector, Op, op};

struct Settings {
    limits: (i32, Option<i32>),
    combine: Op<(i32, i32), i32>,
    name: String,
}

impl Settings {
    fn bounded(&self) -> Op<(i32,), i32> {
        op!(|value| (self.combine)(value, self.limits.0).min(self.limits.1.unwrap_or(i32::MAX)))
    }
}

#[test]
fn values_fields_and_ops_are_captured() {
    let (weight, count, is_on, narrow, wide) = (3, 7_usize, true, (-2_i8, 9_u16), u64::MAX - 1);
    let settings = Settings {
        limits: (4, Some(20)),
        combine: op!(|a, b| a * weight + b),
        name: "kept".into(),
    };
    let (bounded, scale) = (&settings.bounded(), &0.5_f32);
    let answer = op!(|| 42);
    let six = op!(|a: u8, b: u8, c: u8, d: u8, e: u8, f: u8| a + b * c + d * e - f);
    assert_agree(
        &[-5, 0, 9],
        &op!(|value| (
            (value as f64 / count as f64, value as f32 * *scale, is_on, narrow, wide),
            (
                bounded(bounded(value)),
                (settings.combine)(value, answer()),
                six(1, 2, 3, 4, 5, value as u8)
            ),
        )),
    );
    assert_eq!((bounded(1), &*settings.name), (7, "kept"));
}

#[test]
fn a_changed_capture_builds_no_new_program() {
    let context = fresh_context();
    let vector = ClVector::from_dense(&context, &[1, 2]).unwrap();
    let shifted = |by: i32| {
        let add = op!(|value: i32| value + by);
        vector.map(&op!(|value| Some(add(value?) * by))).unwrap().to_options().unwrap()
    };
    assert_eq!(shifted(1), [Some(2), Some(3)]);
    let builds = context.stats().builds;
    assert_eq!(shifted(10), [Some(110), Some(120)]);
    assert_eq!(context.stats().builds, builds);
}

#[test]
fn closures_that_differ_in_a_constant_differ_on_the_device() {
    fn add<const AMOUNT: i32>() -> Op<(i32,), i32> {
        op!(|x| x + AMOUNT)
    }
    assert_eq!(on_device(&[5], &add::<1>()).unwrap(), [6]);
    assert_eq!(on_device(&[5], &add::<2>()).unwrap(), [7]);
}

#[test]
fn names_mean_what_they_mean_in_rust() {
    macro_rules! with_own_names {
        ($theirs:expr) => {{
            let fault = 100;
            op!(|float: i32| {
                let (kernel, r#if, t0) = (float + 1, 2, 3);
                kernel * r#if * t0 + fault + $theirs
            })
        }};
    }
    let (float, fault) = (1000, 10_000);
    assert_eq!(on_device(&[1], &with_own_names!(float + fault)).unwrap(), [11_112]);
}

#[test]
fn a_trait_of_the_user_cannot_split_host_from_device() {
    trait Doubling {
        fn abs(&self) -> i32;
    }
    impl Doubling for i32 {
        fn abs(&self) -> i32 {
            self * 2
        }
    }
    let three = &3;
    assert_eq!(three.abs(), 6);
    assert_agree(&[-3, 3], &op!(|value| Some(value).filter(|value| value.abs() == 3).is_some()));
}

#[test]
fn an_op_can_be_shared_and_shown() {
    let double = op!(|value: u8| value * 2);
    let copy = double.clone();
    assert_eq!(std::thread::spawn(move || copy(4)).join().unwrap(), 8);
    assert_eq!(format!("{double:?}"), "op!(|value: u8| value * 2)");
}
