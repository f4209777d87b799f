//! `--distributed` prints once what one process would.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::launch::Job;

const SPARSECL: &str = env!("CARGO_BIN_EXE_sparsecl");
const FRIENDS: &str = "fixtures/friends.csv";

fn alone(line: &str) -> Job {
    let mut job = Job::alone(SPARSECL);
    job.0.args(line.split(' '));
    job
}

fn spread(processes: usize, line: &str) -> Job {
    let mut job = Job::new(processes, SPARSECL);
    job.0.args(line.split(' ')).arg("--distributed");
    job
}

/// A file with hubs, in the folder.
fn generated(folder: &Path) -> String {
    let file = folder.join("graph.npz").display().to_string();
    alone(&format!("generate rmat --scale 5 --edge-factor 4 -o {file}")).succeeds();
    file
}

#[test]
fn exact_results_are_the_same_text() {
    let folder = tempfile::tempdir().unwrap();
    let graph = generated(folder.path());
    let sets = folder.path().join("sets.txt").display().to_string();
    fs::write(&sets, "0 0 2\n1 2 3\n2 1 4\n").unwrap();
    let large = folder.path().join("large.npz").display().to_string();
    alone(&format!("generate grid --rows 150 --columns 150 -o {large}")).succeeds();
    for line in [
        format!("aggregate {large} --op sum"),
        format!("multiply {sets} {sets} --bipartite"),
        format!("bfs {graph} --source 3 --parents"),
        format!("bfs {FRIENDS} --source ann --source bob --each --undirected"),
        format!("sssp {FRIENDS} --source ann"),
        format!("components {graph}"),
        format!("components {graph} --strong"),
        format!("triangles {graph}"),
        format!("aggregate {FRIENDS} --op argmax --by rows"),
        format!("multiply {FRIENDS} {FRIENDS} --to csv"),
    ] {
        let expected = alone(&line).succeeds();
        assert!(!expected.is_empty());
        assert_eq!(spread(3, &line).succeeds(), expected, "{line}");
    }
    let [one, four] = ["one.npz", "four.npz"].map(|name| folder.path().join(name));
    let line = |file: &Path| format!("multiply {FRIENDS} {FRIENDS} -o {}", file.display());
    assert_eq!(alone(&line(&one)).succeeds(), spread(4, &line(&four)).succeeds());
    assert_eq!(fs::read(one).unwrap(), fs::read(four).unwrap());
}

#[test]
fn ranks_differ_only_by_rounding() {
    let line = format!("pagerank {FRIENDS} --iterations 5");
    let [expected, found] = [alone(&line), spread(4, &line)].map(|mut job| job.succeeds());
    let rank = |line: &str| {
        line.split_once('\t')
            .map(|(name, rank)| format!("{name} {:.12}", rank.parse::<f64>().unwrap()))
    };
    assert!(
        !expected.is_empty() && found.lines().map(rank).eq(expected.lines().map(rank)),
        "{found}"
    );
}

#[test]
fn bench_reports_once_and_shares_the_cores() {
    let mut job = spread(2, &format!("bench map {FRIENDS} --json --repeats 2"));
    job.0.env_remove("POCL_MAX_PTHREAD_COUNT");
    let report: Value = serde_json::from_str(&job.succeeds()).unwrap();
    assert_eq!((&report["entries"], &report["result_size"]), (&4.into(), &4.into()));
    let machine = fs::read_to_string("/proc/cpuinfo").unwrap();
    let cores = machine.lines().filter(|line| line.starts_with("processor")).count() as u64;
    assert!(report["compute_units"].as_u64().unwrap() <= (cores / 2).max(1), "{report}");
}

#[test]
fn an_error_is_told_once() {
    for line in [format!("bfs {FRIENDS} --source nobody"), "triangles fixtures/missing.mtx".into()]
    {
        let (expected, found) = (alone(&line).fails(), spread(3, &line).fails());
        assert_eq!(
            Vec::from_iter(found.lines().filter(|it| it.starts_with("error"))),
            [expected.trim()]
        );
    }
    assert!(spread(2, "triangles -").fails().contains("cannot share standard input"));
}
