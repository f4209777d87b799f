//! `sparsecl bench`, run as a user would run it.

use std::process::Command;

use serde_json::{Value, json};

use crate::cli::{assert_fails, sparsecl, stdout};
use crate::io::with_file;

/// A cycle of three vertices, and a fourth on its own.
const CYCLE: &str = "fixtures/triangle.mtx";
const BANNER: &str = "%%MatrixMarket matrix coordinate real general\n";

fn bench(arguments: &str) -> Command {
    let mut command = sparsecl(&["bench", "--repeats", "2", "--warmups", "0"]);
    command.args(arguments.split(' '));
    command.env("SPARSECL_SCHEDULE", "cpu");
    command
}

fn objects(lines: &str) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap();
    lines.lines().map(parse).collect()
}

#[test]
fn each_operation_computes_what_it_says() {
    let folder = tempfile::tempdir().unwrap();
    let bodies = ["2 3 3\n1 1 1\n1 3 2\n2 3 3\n", "3 3 0\n", "0 0 0\n"];
    let files = [0, 1, 2].map(|index| folder.path().join(format!("{index}.mtx")));
    for (file, body) in files.iter().zip(bodies) {
        std::fs::write(file, [BANNER, body].concat()).unwrap();
    }
    // The size of the result and the work: on the cycle, then on the wide matrix.
    let cases = [
        ("spmv", [[3, 3], [2, 3]]),
        ("spmv-unprepared", [[3, 3], [2, 3]]),
        ("spmm", [[192, 192], [128, 192]]),
        ("sddmm", [[3, 192], [3, 192]]),
        ("spmspv", [[1, 1], [2, 2]]),
        ("map", [[3, 3], [3, 3]]),
        ("union", [[6, 6], [5, 6]]),
        ("transpose", [[3, 3], [3, 3]]),
        ("column-sums", [[3, 3], [2, 3]]),
        ("kronecker", [[96, 96], [96, 96]]),
        ("spgemm", [[3, 3], [4, 5]]),
        ("spgemm-top", [[3, 3], [4, 5]]),
        ("spgemm-masked", [[0, 3], [1, 3]]),
    ];
    for (op, [square, wide]) in cases {
        let found = objects(&stdout(bench(&format!("{op} --json {CYCLE}")).args(&files)));
        let sizes = found.iter().map(|o| json!([o["result_size"], o["work"]]));
        assert_eq!(Value::from_iter(sizes), json!([square, wide, [0, 0], [0, 0]]), "{op}");
        // No run may live off what an earlier one kept.
        assert!(found[0]["launches"].as_u64() > Some(0), "{}", found[0]);
        assert_eq!(found[0]["op"], op);
        assert_eq!(found[0]["prepare_ms"].is_number(), op == "spmv");
    }
}

#[test]
fn graph_algorithms_count_the_edges_that_they_follow() {
    for (op, size, work) in [
        ("bfs", 3, 3),
        ("sssp-parents", 3, 3),
        ("pagerank", 4, 60),
        ("pagerank-personalised", 4, 60),
        ("strong-components", 4, 3),
        ("cores", 4, 3),
        ("similar", 6, 3),
        ("similar-top", 6, 3),
        ("communities", 4, 3),
    ] {
        let found = &objects(&stdout(&mut bench(&format!("{op} --json {CYCLE}"))))[0];
        assert_eq!(json!([found["result_size"], found["work"]]), json!([size, work]));
    }
    with_file("wide.mtx", format!("{BANNER}2 3 1\n1 3 2\n"), |file| {
        assert_fails(bench("bfs").arg(file), 1, "square");
    });
    with_file("none.mtx", format!("{BANNER}0 0 0\n"), |file| {
        assert_fails(bench("bfs").arg(file), 1, "no vertex");
    });
}

#[test]
fn a_product_that_is_too_large_is_cut_and_says_so() {
    let text = stdout(&mut bench(&format!("kronecker {CYCLE} --max-products 70 --kernels")));
    assert!(text.contains("(the first 2 entries of A) ⊗ K"), "{text}");
    assert!(text.contains("\nresult size  64\n"), "{text}");
    for label in ["device", "load", "compile", "upload", "run", "throughput", "peak", "kernel"] {
        assert!(text.contains(&format!("\n{label} ")), "{text}");
    }
}

#[test]
fn a_bad_file_costs_only_its_own_line() {
    let name = if cfg!(unix) { "a \"b\"\\\n é.txt" } else { "é.txt" };
    with_file(name, "1 2\n", |odd| {
        let mut command = bench(&format!("map --json --kernels {CYCLE} missing.mtx"));
        let output = command.arg(odd).output().unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(complaint.contains("missing.mtx"), "{complaint}");
        assert!(complaint.contains("1 of 3 files failed"), "{complaint}");

        let found = objects(std::str::from_utf8(&output.stdout).unwrap());
        let inputs = found.iter().map(|object| object["input"].clone());
        assert_eq!(Value::from_iter(inputs), json!([CYCLE, odd]));
        let figure = |key: &str| found[0][key].as_f64().unwrap();
        assert!(figure("min_ms") <= figure("median_ms") && figure("median_ms") <= figure("max_ms"));
        assert!(figure("load_ms").min(figure("compile_ms")).min(figure("upload_ms")) > 0.0);
        assert!(figure("peak_bytes") > figure("operand_bytes"));
        assert_eq!(found[0]["kernels"][0]["launches"], found[0]["launches"]);
    });
}

#[test]
fn wrong_arguments_are_refused() {
    assert_fails(&mut bench("spmv"), 2, "FILE");
    assert_fails(&mut bench(&format!("sum {CYCLE}")), 2, "column-sums");
    assert_fails(&mut sparsecl(&["bench", "map", CYCLE, "-r", "0"]), 2, "--repeats");
}

#[test]
fn betweenness_counts_the_paths_across_a_grid() {
    let grid = stdout(&mut sparsecl(&["generate", "grid", "--rows", "60", "--columns", "60"]));
    with_file("grid.txt", grid, |file| {
        let found = objects(&stdout(bench("betweenness --json").arg(file)));
        assert_eq!(found[0]["result_size"], 3600);
    });
}
