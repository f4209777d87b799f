//! The launches and waits of a warm call.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use sparsecl::Schedule;

use super::{Check, Inputs, assert_each, catalogue, exclusive};

/// Chains of steps, each of which needs its count; a product that waits once more to learn of an
/// overflow; a plan and its use.
const OVER_THE_BOUND: &[&str] = &[
    "top_k vector dense",
    "unique",
    "from_vectors",
    "spgemm vast coo",
    "times plan",
    "times map_indexed",
    "times top_k",
    "view sparse subset",
];

/// The most waits in a round. An algorithm is many operations.
fn bound(check: &Check) -> Option<u64> {
    let each = if check.name.starts_with("spgemm") { 3 } else { 2 };
    (!check.has("algorithm")).then_some(each)
}

#[test]
fn warm_calls_launch_and_wait_as_recorded() {
    // A device without f64 must give the same table.
    let (mut checks, inputs) = (catalogue(), Inputs::new(72));
    checks.retain(|check| !check.has("f64"));
    let (rows, over) = (RefCell::new(BTreeMap::<_, String>::new()), RefCell::new(Vec::new()));
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let ctx = exclusive(schedule);
        assert_each(&ctx, &checks, |check| {
            let trial = check.prepare(&ctx, &inputs)?;
            trial.run()?;
            let mut call = (trial.start)()?;
            let before = ctx.stats();
            let outcome = call.run();
            let cost = ctx.stats() - before;
            let mut rows = rows.borrow_mut();
            write!(rows.entry(check.name).or_default(), "{:14}{:7}", cost.launches, cost.waits)?;
            if bound(check).is_some_and(|bound| cost.waits > bound * trial.rounds) {
                over.borrow_mut().push(check.name);
            }
            trial.verify(&*call, outcome)
        });
    }
    let mut table = format!("{:42}  cpu launches  waits  gpu launches  waits\n", "operation");
    for check in &checks {
        writeln!(table, "{:42}{}", check.name, rows.borrow()[check.name]).unwrap();
    }
    insta::assert_snapshot!(table);

    checks.retain(|check| over.borrow().contains(&check.name));
    assert_eq!(Vec::from_iter(checks.iter().map(|check| check.name)), OVER_THE_BOUND);
}
