//! The boundary between Rust and the kernels. Faults are planted in a copy of the crate, and each
//! must stop its build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A file, some text of it, what that becomes, and part of the error that must follow.
type Fault = [&'static str; 4];

/// Every file in a folder of the crate, by its path from the root.
fn files_in(folder: &str) -> Vec<PathBuf> {
    let names = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let paths = names.map(|name| Path::new(folder).join(name.unwrap().file_name()));
    let within = |path: PathBuf| match Path::new(ROOT).join(&path).is_dir() {
        true => files_in(path.to_str().unwrap()),
        false => vec![path],
    };
    paths.flat_map(within).collect()
}

fn assert_refused(faults: &[Fault]) {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    // Cargo takes any two copies for one crate, and would give one the other's build.
    let turn = fs::File::create(scratch.join("planted.lock")).unwrap();
    turn.lock().unwrap();
    let copy = scratch.join("planted-crate");
    _ = fs::remove_dir_all(&copy);
    let folders =
        ["benches", "build", "cl", "docs", "examples", "macros", "src", "tests/mpi", "tests/suite"];
    let loose = ["Cargo.toml", "Cargo.lock", "README.md"].map(PathBuf::from);
    for file in folders.into_iter().flat_map(files_in).chain(loose) {
        fs::create_dir_all(copy.join(&file).parent().unwrap()).unwrap();
        fs::copy(Path::new(ROOT).join(&file), copy.join(&file)).unwrap();
    }
    for [file, sound, planted, _] in faults {
        let text = fs::read_to_string(copy.join(file)).unwrap();
        assert!(text.contains(sound), "{file} has no {sound}");
        fs::write(copy.join(file), text.replacen(sound, planted, 1)).unwrap();
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--offline", "--lib", "--no-default-features", "--message-format=short"]);
    let cargo = cargo.arg("--target-dir").arg(scratch.join("planted")).current_dir(copy);
    let output = cargo.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success(), "{errors}");
    for [.., expected] in faults {
        assert!(errors.contains(expected), "no {expected} in\n{errors}");
    }
}

#[test]
#[ignore = "builds a crate"]
fn rustc_refuses_swapped_arguments_a_missing_constant_and_a_changed_enum() {
    let swap = [
        "src/storage/retain.rs",
        "outline, words, before,",
        "outline, words: before, before: words,",
        "expected `&Buffer<u64>`, found `&Buffer<u32>`",
    ];
    let constant = ["src/primitive/gather.rs", ", has_gaps }", " }", "missing field `has_gaps`"];
    let variant =
        ["cl/aggregate/computed_terms.cl", "    ALONG, ", "    BESIDE, ", "named `Along`"];
    let parameter = ["cl/indexing/mark.cl", "uint len,", "uint len, uint more,", "field `more`"];
    assert_refused(&[swap, constant, variant, parameter]);
    let float = ["cl/indexing/mark.cl", "uchar *flags", "float *flags", "NoKernelTakes_float"];
    assert_refused(&[float]);
}

#[test]
#[ignore = "builds a crate"]
fn the_build_script_refuses_an_undeclared_constant_and_schedules_that_disagree() {
    let swap = [
        "cl/primitive/sort.gpu.cl",
        "uint count, uint shift,",
        "uint shift, uint count,",
        "count_digits differs between cl/primitive/sort.cpu.cl and cl/primitive/sort.gpu.cl",
    ];
    let constant =
        ["cl/propagate/large.cl", ", SETS_ASIDE;", ";", "large.cl uses SETS_ASIDE, which nothing"];
    let variant = ["cl/prelude/operand.cl", "ALIGNED,", "LEVEL,", "entries.cl uses ALIGNED, which"];
    let unit = ["cl/map/update.cl", "map/combiner", "map/gone", "includes map/gone, which is no"];
    let closure = ["cl/primitive/store.cl", "#ifdef combine", "#ifdef combined", "uses combined,"];
    assert_refused(&[swap, constant, variant, unit, closure]);
}

#[test]
#[ignore = "reads the source, which the GPU kit lacks"]
fn only_planners_look_at_the_schedule() {
    let folders = ["src/primitive", "src/storage", "src/ops", "src/view", "src/algorithm"];
    let looks = |file: &PathBuf| {
        let text = fs::read_to_string(Path::new(ROOT).join(file)).unwrap();
        let code = text.split("#[cfg(test)]").next().unwrap();
        code.contains("Schedule") || code.contains(".schedule")
    };
    let lookers: Vec<_> = folders.into_iter().flat_map(files_in).filter(looks).collect();
    assert!(!lookers.is_empty() && lookers.iter().all(|it| it.ends_with("plan.rs")), "{lookers:?}");
}

#[test]
#[ignore = "reads the source, which the GPU kit lacks"]
fn the_distributed_layer_knows_nothing_of_kernels_or_storage() {
    let inside =
        ["cl::", "closure::", "device::", "ops::", "primitive::", "storage::", ".erased()"];
    let files = files_in("src/distributed");
    for file in &files {
        let text = fs::read_to_string(Path::new(ROOT).join(file)).unwrap();
        let mut code = text
            .lines()
            .filter(|line| !line.starts_with("pub use") && !line.starts_with("use std::"));
        assert_eq!(
            code.find(|line| inside.iter().any(|path| line.contains(path))),
            None,
            "{file:?}"
        );
    }
    assert!(files.len() > 10);
}
