//! The command line, run as a user would run it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};
use std::str::FromStr;

use crate::io::with_file;

pub const SCHEDULES: [&str; 2] = ["cpu", "gpu"];

pub fn sparsecl(arguments: &[&str]) -> Command {
    // The GPU kit runs this suite away from where it was built.
    let moved = |name, built: &str| std::env::var(name).unwrap_or_else(|_| built.into());
    let program = moved("SPARSECL_TEST_COMMAND", env!("CARGO_BIN_EXE_sparsecl"));
    let cache = moved("SPARSECL_TEST_TMPDIR", env!("CARGO_TARGET_TMPDIR")) + "/programs";
    let mut command = Command::new(program);
    command.args(arguments).env("SPARSECL_CACHE", cache);
    command
}

#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {complaint}");
    String::from_utf8(output.stdout).unwrap()
}

/// Lines of a numbered vertex and a value, with no vertex twice.
pub fn table<T: FromStr<Err: std::fmt::Debug>>(text: &str) -> BTreeMap<u64, T> {
    let rows = text.lines().map(|line| line.split_once(['\t', ' ']).unwrap());
    let table: BTreeMap<_, _> =
        rows.map(|(vertex, value)| (vertex.parse().unwrap(), value.parse().unwrap())).collect();
    assert_eq!(table.len(), text.lines().count());
    table
}

#[track_caller]
pub fn assert_close(found: &BTreeMap<u64, f64>, expected: &BTreeMap<u64, f64>, relative: f64) {
    assert!(found.keys().eq(expected.keys()), "the vertices differ");
    for ((vertex, found), expected) in found.iter().zip(expected.values()) {
        let is_close = (found - expected).abs() <= relative * expected;
        assert!(is_close, "vertex {vertex}: {found}, not {expected}");
    }
}

#[track_caller]
pub fn assert_fails(command: &mut Command, status: i32, cause: &str) {
    let Output { status: found, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!((found.code(), stdout.len()), (Some(status), 0), "{message}");
    assert!(message.contains(cause), "{message}");
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_how_to_get_it() {
    assert_fails(
        &mut sparsecl(&["triangles", "no such file", "--distributed"]),
        1,
        "--features mpi",
    );
}

#[test]
fn devices_names_each_device() {
    let listing = stdout(&mut sparsecl(&["devices"]));
    for device in sparsecl::devices().unwrap() {
        assert!(listing.contains(&format!("{}: {}\n", device.index, device.name)));
    }
}

#[test]
fn bfs_prints_the_reached_vertices_by_their_own_names() {
    let cases = [
        ("fixtures/triangle.mtx --source 2", "1\t2\n2\t0\n3\t1\n"),
        ("fixtures/triangle.mtx --source 4", "4\t0\n"),
        ("fixtures/triangle.mtx --source 2 --undirected", "1\t1\n2\t0\n3\t1\n"),
        ("fixtures/links.txt --source 20", "10\t2\n20\t0\n40\t2\n300\t1\n"),
        ("fixtures/friends.csv --source dee", "Lee, Kim\t3\nann\t1\nbob\t2\ndee\t0\n"),
    ];
    for (arguments, expected) in cases {
        for schedule in SCHEDULES {
            let mut bfs = sparsecl(&["bfs"]);
            bfs.args(arguments.split(' ')).env("SPARSECL_SCHEDULE", schedule);
            assert_eq!(stdout(&mut bfs), expected);
        }
    }
}

#[test]
fn bfs_follows_a_zero_weight_in_a_vast_matrix() {
    let content = "%%MatrixMarket matrix coordinate real general\n\
                   4000000000 4000000000 1\n4000000000 7 0\n";
    let levels = with_file("vast.mtx", content, |path| {
        stdout(sparsecl(&["bfs", "--source", "4000000000"]).arg(path))
    });
    assert_eq!(levels, "7\t1\n4000000000\t0\n");
}

#[test]
fn options_settle_an_ambiguous_edge_list() {
    with_file("a.csv", "x,y\n-1,b\nb,c\n", |path| {
        let bfs = |options: &[&str]| {
            let mut command = sparsecl(&["bfs"]);
            command.arg(path).args(options);
            command
        };
        assert_fails(&mut bfs(&["-s", "x"]), 1, "--no-header");
        assert_eq!(stdout(&mut bfs(&["-s", "x", "--no-header"])), "x\t0\ny\t1\n");
        assert_eq!(stdout(&mut bfs(&["-s", "-1", "--header"])), "-1\t0\nb\t1\nc\t2\n");
    });
}

#[test]
fn pagerank_spreads_dangling_rank_and_counts_a_repeated_edge_once() {
    let mut once = sparsecl(&["pagerank", "fixtures/links.txt"]);
    once.args(["--damping", "0.5", "--iterations", "1"]);
    // Each vertex gets 0.1 by jumping and 0.02 from 40, and then half of what links to it.
    let expected = [(5, 0.12), (10, 0.17), (20, 0.27), (40, 0.17), (300, 0.27)].into();
    assert_close(&table(&stdout(&mut once)), &expected, 1e-12);
}

#[test]
fn pagerank_converges() {
    // The lone vertex keeps r = (0.15 + 0.85 r) / 4.
    let (lone, each) = (1.0 / 21.0, 20.0 / 63.0);
    let expected = [(1, each), (2, each), (3, each), (4, lone)].into();
    for (options, error) in [(&[][..], 1e-4), (&["--tolerance", "1e-13"], 1e-11)] {
        let ranks = stdout(sparsecl(&["pagerank", "fixtures/triangle.mtx"]).args(options));
        assert_close(&table(&ranks), &expected, error);
    }
}

#[test]
fn a_graph_without_vertices_has_no_ranks() {
    let ranks =
        with_file("a.csv", "source,target\n", |path| stdout(sparsecl(&["pagerank"]).arg(path)));
    assert_eq!(ranks, "");
}

#[test]
fn a_generated_graph_reads_back() {
    let edges =
        stdout(&mut sparsecl(&["generate", "grid", "--rows=2", "--columns=2", "--weights"]));
    let levels =
        with_file("grid.txt", edges, |path| stdout(sparsecl(&["bfs", "--source", "0"]).arg(path)));
    assert_eq!(levels, "0\t0\n1\t1\n2\t1\n3\t2\n");
}

#[test]
fn errors_go_to_standard_error_with_a_failing_status() {
    let cases = [
        ("bfs nowhere.mtx --source 1", 1, "nowhere.mtx"),
        ("bfs Cargo.toml --source 1", 1, "Cargo.toml, line 1"),
        ("bfs fixtures/triangle.mtx --source 0", 1, "no vertex `0`; its first is `1`"),
        ("bfs fixtures/links.txt --source 11", 1, "no vertex `11`"),
        ("bfs fixtures/links.txt", 2, "--source"),
        ("pagerank fixtures/links.txt --damping 1.5", 1, "damping"),
        ("pagerank fixtures/links.txt --tolerance -1", 1, "tolerance"),
        ("pagerank fixtures/links.txt --iterations 1 --tolerance 1", 2, "cannot be used with"),
        ("generate rmat --scale 40", 1, "scale"),
    ];
    for (arguments, status, cause) in cases {
        assert_fails(sparsecl(&[]).args(arguments.split(' ')), status, cause);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut command = sparsecl(&["generate", "grid", "--rows=300", "--columns=300"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "# Nodes: 90000 Edges: 358800");
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let mut command = sparsecl(&["generate", "rmat", "--scale=2"]);
    assert_fails(command.stdout(full), 1, "cannot write");
}
