//! The report, and the command that prints it.

use sparsecl::prelude::*;
use sparsecl::selftest::model::Vector;
use sparsecl::selftest::trial::{Trial, gives};
use sparsecl::selftest::{check, report};
use sparsecl::{Error, Schedule};

use super::{Check, INPUTS, pinned};
use crate::support::open;

fn claim<T: Element>(
    expected: &[Option<T>],
    found: &[Option<T>],
    ctx: Context,
) -> sparsecl::Result<Trial> {
    let found = found.to_vec();
    let expected = Vector::from_fn(expected.len(), |i| expected[i]);
    gives(expected, move || ClVector::from_options(&ctx, &found))
}

const FAULTY: &[Check] = &[
    check("right", |on| claim(&[Some(1)], &[Some(1)], on.ctx())),
    check("value", |on| {
        claim(&[Some(1), Some(2), Some(3)], &[Some(1), Some(5), Some(6)], on.ctx())
    }),
    check("missing", |on| claim(&[Some(1), Some(2)], &[None, Some(2)], on.ctx())),
    check("extra", |on| claim(&[Some(1), None], &[Some(1), Some(2)], on.ctx())),
    check("shape", |on| claim(&[Some(1)], &[Some(1), None], on.ctx())),
    check("sign", |on| claim(&[Some(0.0_f32)], &[Some(-0.0)], on.ctx())),
    check("near", |on| claim(&[Some(1.0_f32)], &[Some(1.00001)], on.ctx()).map(Trial::roughly)),
    check("far", |on| claim(&[Some(1.0_f32)], &[Some(1.001)], on.ctx()).map(Trial::roughly)),
    check("no fault", |on| claim(&[Some(1)], &[Some(1)], on.ctx()).map(Trial::dividing_by_zero)),
    check("log", |_| {
        let reason = "error: /home/ann/.cache/a.cl:3: x / y // z\nC:\\Users\\ann\\b.cl:4: w".into();
        Err(Error::InvalidArgument { name: "log", reason })
    }),
    check("wide f64", |on| claim(&[Some(1.0_f64)], &[Some(1.0)], on.ctx())),
];

#[test]
fn wrong_answers_and_errors_are_reported_as_failures() {
    let (ctx, mut text) = (open(pinned(Schedule::Cpu).allow_f64(false)), Vec::new());
    assert_eq!(report::write(&mut text, &ctx, FAULTY, &INPUTS, drop).unwrap(), 8);
    let text = String::from_utf8(text).unwrap();
    let expected = "  1/11 right     ok
  2/11 value     FAILED
        at (1, 0): expected 2, found 5
  3/11 missing   FAILED
        at (0, 0): expected 1, found no entry
  4/11 extra     FAILED
        at (1, 0): expected no entry, found 2
  5/11 shape     FAILED
        expected the shape (1, 1), found (2, 1)
  6/11 sign      FAILED
        at (0, 0): expected 0.0, found -0.0
  7/11 near      ok
  8/11 far       FAILED
        at (0, 0): expected 1.0, found 1.001
  9/11 no fault  FAILED
        expected integer division by zero, found no error
 10/11 log       FAILED
        invalid log: error: a.cl:3: x / y // z
        b.cl:4: w
 11/11 wide f64  not applicable: no f64

2 passed, 8 failed, 1 not applicable
";
    assert_eq!(text.split_once("\n\n").unwrap().1, expected);
}

#[test]
fn the_name_of_a_check_is_out_before_it_runs() {
    let (ctx, mut out) = (open(pinned(Schedule::Cpu)), std::io::BufWriter::new(Vec::new()));
    let crashing = [check("crash", |_| panic!("as a driver might"))];
    let run =
        std::panic::AssertUnwindSafe(|| report::write(&mut out, &ctx, &crashing, &INPUTS, drop));
    assert!(std::panic::catch_unwind(run).is_err());
    assert!(out.get_ref().ends_with(b"1/1 crash  "));
}

#[cfg(feature = "cli")]
#[test]
fn the_command_runs_the_checks_that_its_words_pick() {
    use crate::cli::{SCHEDULES, assert_fails, sparsecl, stdout};

    let device = open(Context::builder()).device().clone();
    for schedule in SCHEDULES {
        let mut command = sparsecl(&["selftest", "iota", "that fails"]);
        let text = stdout(command.env("SPARSECL_SCHEDULE", schedule));
        for fact in [&device.name, &device.platform, &device.driver] {
            assert!(text.contains(fact), "{text}");
        }
        let end =
            "  1/2 build iota          ok\n  2/2 closure that fails  ok\n\n2 passed, 0 failed";
        assert!(text.contains(&format!("schedule        {schedule}\n\n{end}")), "{text}");
    }
    assert_fails(&mut sparsecl(&["selftest", "iota", "iot"]), 2, "no check has it");
}
