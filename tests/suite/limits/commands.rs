//! Every subcommand, on the same input.

use std::io;
use std::process::{Command, Stdio};

use super::{BANNER, FALSE_CLAIMS, FOUR_GIB, LITTLE, capped, endless, vast_graph};
use crate::cli::{assert_fails, sparsecl, stdout};
use crate::io::with_file;

/// Each subcommand that reads a file, and the end of what it prints for the vast graph. Those
/// with a result for every vertex have none.
const COMMANDS: [(&str, Option<&str>); 18] = [
    ("info FILE --spy FILE.png", Some("3 #\n")),
    ("convert FILE --to csv", Some("4000000000,1,1.0\n")),
    ("bfs FILE --source 1", Some("4000000000\t2\n")),
    ("sssp FILE --source 1", Some("4000000000\t2\n")),
    ("spanning-forest FILE", Some("4000000000\t1\n")),
    ("triangles FILE", Some("1\n")),
    ("k-truss FILE -k 3", Some("2\t4000000000\t1\n")),
    ("aggregate FILE --op sum", Some("4000000000\t1\n")),
    ("multiply FILE FILE", Some("4000000000 2 1\n")),
    ("aggregate FILE --op sum --absent-as-zero", None),
    ("components FILE", None),
    ("pagerank FILE", None),
    ("betweenness FILE", None),
    ("clustering FILE", None),
    ("label-propagation FILE", None),
    ("kronecker FILE FILE", None),
    ("bench spmv FILE", None),
    ("bench pagerank FILE", None),
];

fn command(line: &str, file: &str) -> Command {
    let words: Vec<_> = line.split(' ').map(|word| word.replace("FILE", file)).collect();
    capped(FOUR_GIB, sparsecl(&[]).args(words))
}

#[test]
fn every_command_refuses_a_false_claim_and_an_endless_line() {
    for ((line, _), (rest, cause)) in COMMANDS.iter().zip(FALSE_CLAIMS.iter().cycle()) {
        with_file("claim.mtx", format!("%%MatrixMarket matrix {rest}"), |file| {
            assert_fails(&mut command(line, file.to_str().unwrap()), 1, cause);
        });
        let mut piped = command(line, "-");
        piped.stdin(std::fs::File::open("/dev/zero").unwrap());
        if !line.contains("--spy") {
            assert_fails(&mut piped, 1, "standard input, line 1: the line is longer than");
        }
    }
}

#[test]
#[ignore = "builds the programs of every algorithm"]
fn every_command_answers_or_refuses_a_vast_graph() {
    with_file("vast.mtx", vast_graph(), |file| {
        for (line, ending) in COMMANDS {
            let mut command = command(line, file.to_str().unwrap());
            match (ending, line.starts_with("kronecker")) {
                (Some(ending), _) => {
                    let printed = stdout(&mut command);
                    assert!(printed.ends_with(ending), "{line}: {printed}");
                }
                (None, true) => assert_fails(&mut command, 1, "above the limit of 4294967295"),
                (None, false) => assert_fails(&mut command, 1, "out of device memory"),
            }
        }
    });
}

#[test]
fn generate_refuses_absurd_sizes() {
    for (line, cause) in [
        ("generate rmat --scale 99", "99 is above 31"),
        ("generate rmat --scale 27", "out of host memory"),
        ("generate grid --rows 9999999999 --columns 9999999999", "above the limit"),
        ("generate uniform --vertices 4000000000 --edges 1000000000000000", "above the limit"),
        ("generate uniform --vertices 4000000000 --edges 4000000000", "out of host memory"),
    ] {
        assert_fails(&mut command(line, ""), 1, cause);
    }
}

#[test]
fn a_stream_that_fills_the_memory_is_an_error() {
    let mut info = capped(LITTLE, &sparsecl(&["info", "-"]));
    let mut child = info.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let comment = format!("%{}\n", "x".repeat(500_000));
    let mut comments = endless(BANNER.as_bytes(), |_| comment.clone().into());
    io::copy(&mut comments, &mut child.stdin.take().unwrap()).unwrap_err();
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.starts_with("error: out of host memory"), "{message}");
}
