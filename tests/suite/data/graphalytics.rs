//! The 24 validation cases of LDBC Graphalytics, through the command line, with its tolerances.

use std::collections::BTreeMap;
use std::fs;

use super::{data, on_both_schedules};
use crate::cli::{assert_close, table};
use crate::io::with_file;

fn read(name: &str) -> String {
    fs::read_to_string(data("graphalytics").join(name)).unwrap()
}

/// An edge list, from one that is or from lines of a vertex and then its neighbours.
fn edges(input: &str) -> String {
    let to_edges = |line: &str| {
        let mut ids = line.split_whitespace();
        let from = ids.next().unwrap_or_default();
        ids.map(|to| format!("{from} {to}\n")).collect::<String>()
    };
    match input.ends_with(".e") {
        true => read(input),
        false => read(input).lines().map(to_edges).collect(),
    }
}

/// Runs an algorithm's four cases on both schedules, and has `check` compare each output with the
/// published one. `options` are for the two examples and then its own two graphs, directed first.
fn validate(algorithm: &str, command: &str, options: [&str; 4], check: impl Fn(&str, &str)) {
    let example = |kind| {
        let output = format!("example/example-{kind}-{}", algorithm.to_uppercase());
        (format!("example/example-{kind}.e"), output)
    };
    let ending = if algorithm == "sssp" { ".e" } else { "" };
    let own = |kind| {
        let output = format!("{algorithm}/{kind}-output");
        (format!("{algorithm}/{kind}-input{ending}"), output)
    };
    let cases = [example("directed"), example("undirected"), own("dir"), own("undir")];
    for ((input, output), options) in cases.into_iter().zip(options) {
        let direction = if input.contains("undir") { "-u" } else { "" };
        let arguments = format!("{command} {options} {direction}");
        println!("{input}: {arguments}");
        let run = |path: &_| on_both_schedules(path, &arguments);
        for found in with_file("edges", edges(&input), run) {
            check(&found, &read(&output));
        }
    }
}

const SOURCES: [&str; 4] = ["-s 1", "-s 2", "-s 1", "-s 1"];

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn bfs() {
    validate("bfs", "bfs", SOURCES, |found, published| {
        let mut expected = table::<i64>(published);
        expected.retain(|_, level| *level != i64::MAX);
        assert_eq!(table(found), expected);
    });
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn shortest_paths() {
    validate("sssp", "sssp", SOURCES, |found, published| {
        let mut expected = table::<f64>(published);
        expected.retain(|_, distance| distance.is_finite());
        assert_close(&table(found), &expected, 1e-4);
    });
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn pagerank() {
    let iterations = ["-i 2", "-i 2", "-i 14", "-i 26"];
    // A tenth of the tolerance that is allowed.
    validate("pr", "pagerank --unweighted", iterations, |found, published| {
        assert_close(&table(found), &table(published), 1e-5);
    });
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn components() {
    validate("wcc", "components", [""; 4], |found, published| {
        // Only the partition is published: its names are arbitrary.
        let (mut expected, mut smallest) = (table::<u64>(published), BTreeMap::new());
        for (&vertex, name) in &mut expected {
            *name = *smallest.entry(*name).or_insert(vertex);
        }
        assert_eq!(table(found), expected);
    });
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn label_propagation() {
    let iterations = ["-i 2", "-i 2", "-i 5", "-i 5"];
    validate("cdlp", "label-propagation", iterations, |found, published| {
        assert_eq!(table::<u64>(found), table(published));
    });
}

#[test]
#[ignore = "needs SPARSECL_DATA"]
fn clustering_coefficients() {
    // No coefficient is above 1, so this is within the absolute tolerance of the same size.
    validate("lcc", "clustering", [""; 4], |found, published| {
        assert_close(&table(found), &table(published), 1e-6);
    });
}
