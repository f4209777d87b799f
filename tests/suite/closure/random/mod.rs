//! Random closures, as Rust source: rustc compiles each as it is and through `op!`, and the device
//! must agree with the first.

mod compare;
mod expression;
mod statement;
mod writer;

use std::process::Command;
use std::{env, fs};

use sparsecl::op;

use compare::compare;

/// `SPARSECL_SEEDS=100..200` tries others. Each seed is one closure.
#[test]
#[ignore = "builds a crate"]
fn random_closures_agree_with_rustc() {
    let seeds = env::var("SPARSECL_SEEDS").unwrap_or("8..16".into());
    let (first, end) = seeds.split_once("..").expect("a range such as 100..200");
    let mut cases: Vec<_> = (first.parse().unwrap()..end.parse().unwrap()).collect();
    // This one lets PoCL foresee that `trunc` gets a NaN, and then goes wrong without a guard.
    cases.extend((!cases.contains(&214)).then_some(214));

    let (root, folder) =
        (env!("CARGO_MANIFEST_DIR"), concat!(env!("CARGO_TARGET_TMPDIR"), "/random"));
    let write = |name, text: String| fs::write(format!("{folder}/{name}"), text).unwrap();
    fs::create_dir_all(format!("{folder}/src")).unwrap();
    fs::copy(format!("{root}/Cargo.lock"), format!("{folder}/Cargo.lock")).unwrap();
    write("Cargo.toml", include_str!("manifest.toml").replace("ROOT", &format!("{root:?}")));
    write("src/compare.rs", include_str!("compare.rs").into());
    for batch in cases.chunks(24) {
        let calls: String = batch.iter().map(|seed| format!("case_{seed}(),")).collect();
        let functions: String = batch.iter().map(|&seed| writer::case(seed)).collect();
        let lints = "warnings, arithmetic_overflow, overflowing_literals, unconditional_panic";
        let main = format!("fn main() {{ assert!(![{calls}].contains(&false)); }}");
        write("src/main.rs", format!("#![allow({lints})]\nmod compare;\n{main}\n{functions}"));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--offline", "--target-dir", "../.."]);
        assert!(cargo.current_dir(folder).status().unwrap().success(), "see {folder}/src/main.rs");
    }
}

#[test]
fn the_comparison_sees_a_wrong_value_a_wrong_absence_and_a_wrong_fault() {
    type Host = fn(Option<u8>, Option<u8>) -> Option<u8>;
    let agrees = |host: Host| compare(0, 1, |_, ()| (host, op!(|l, r| Some(l? / r?))));
    assert!(agrees(|l, r| Some(l? / r?)));
    assert!(!agrees(|l, r| Some(l? % r?)));
    assert!(!agrees(|l, r| Some(l.unwrap_or(0) / r?)));
    assert!(!agrees(|l, r| l?.checked_div(r?)));
    assert!(!agrees(|l, r| Some(l?.checked_div(r?).unwrap())));
}
