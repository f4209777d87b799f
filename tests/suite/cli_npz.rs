//! The commands on `.npz` files.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use sparsecl::io::{FileElement, NpzWriter, Triplets};

use crate::cli::{assert_fails, sparsecl, stdout};

/// A command in which `@` stands for this folder, and `~` for that of SciPy's files.
fn command(folder: &Path, line: &str) -> Command {
    let word = |word: &str| {
        word.replace('~', "fixtures/npz/").replace('@', &format!("{}/", folder.display()))
    };
    let mut command = sparsecl(&[]);
    command.args(line.split(' ').map(word));
    command
}

#[test]
fn a_converted_file_gives_every_command_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(&mut command(folder.path(), line));
    for (file, source) in [("triangle.mtx", "2"), ("friends.csv", "dee"), ("links.txt", "20")] {
        let rule = if file == "friends.csv" { " --merge sum" } else { "" };
        run(&format!("convert fixtures/{file} -o @a.npz{rule}"));
        for line in [
            "bfs FILE --source SOURCE",
            "sssp FILE --source SOURCE",
            "pagerank FILE --iterations 2",
            "aggregate FILE --op argmax",
            "multiply FILE FILE --to csv",
            "kronecker FILE FILE --to csv",
        ] {
            let on =
                |file: &str| run(&(line.replace("FILE", file).replace("SOURCE", source) + rule));
            assert_eq!(on("@a.npz"), on(&format!("fixtures/{file}")), "{line} on {file}");
        }
    }
}

#[test]
fn a_large_archive_goes_straight_to_the_device_and_gives_what_text_does() {
    fn check<T: FileElement>(value: impl Fn(usize) -> T) {
        let folder = tempfile::tempdir().unwrap();
        let entries = (0..70_000).map(|at| (at / 250, at % 250, value(at))).collect();
        let writer = NpzWriter::from_triplets(Triplets { shape: (280, 280), entries }).unwrap();
        writer.write(folder.path().join("a.npz")).unwrap();
        stdout(&mut command(folder.path(), "convert @a.npz -o @a.txt"));
        for line in ["sssp FILE -s 279", "aggregate FILE --op sum", "aggregate FILE --op mean"] {
            let [arrays, text] = ["@a.npz", "@a.txt"].map(|file| {
                let output = command(folder.path(), &line.replace("FILE", file)).output().unwrap();
                (
                    String::from_utf8(output.stdout).unwrap(),
                    String::from_utf8(output.stderr).unwrap(),
                )
            });
            assert_eq!(arrays, text, "{line}");
            assert!(!text.0.is_empty() || line.ends_with("mean"), "{line}: {}", text.1);
        }
    }
    check(|at| (at % 9) as f32 / 4.0);
    check(|at| if at == 69_999 { -3 } else { at as i16 % 100 + 100 });
    // A sum that only `u64` holds, and then a value.
    check(|at| if at == 0 || at == 250 { i64::MAX - 1000 } else { 1 });
    check(|at| if at == 0 { u64::MAX - 1000 } else { 1 });
}

#[test]
fn a_large_archives_repeats_and_reverses_are_merged_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let ones = (0..70_000).map(|at| (2 + at / 250, 2 + at % 250, 1));
    let entries = ones.chain([(0, 1, 1_i64 << 53), (1, 0, (1 << 53) + 1)]).collect();
    let writer = NpzWriter::from_triplets(Triplets { shape: (282, 282), entries }).unwrap();
    writer.write(folder.path().join("a.npz")).unwrap();
    let sums = stdout(&mut command(folder.path(), "aggregate @a.npz --op sum -u --round"));
    assert!(sums.starts_with("0\t18014398509481984\n"), "{}", &sums[..30]);

    // It has 70,000 ones at (0, 1).
    let output = command(folder.path(), "sssp ~many-repeats.npz -s 0").output().unwrap();
    assert_eq!(output.stdout, b"0\t0\n1\t70000\n");
    assert!(String::from_utf8(output.stderr).unwrap().contains("repeated entries add up"));
}

#[test]
fn convert_keeps_the_element_type() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(&mut command(folder.path(), line));
    for dtype in ["bool", "uint8", "int16", "uint64", "float32", "complex64"] {
        run(&format!("convert ~{dtype}.npz -o @a.npz"));
        assert!(run("info @a.npz").starts_with(&format!("format            npz, of {dtype}\n")));
        assert_eq!(run("convert @a.npz"), run(&format!("convert ~{dtype}.npz")));
    }
    run("convert ~float32.npz --pattern -o @a.npz");
    assert!(run("info @a.npz").contains("npz, of bool"));
}

#[test]
fn products_and_generated_graphs_are_written_with_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(&mut command(folder.path(), line));
    for (line, expected) in [
        ("generate grid --rows 1 --columns 2", "source,target\n0,1\n1,0\n"),
        ("multiply ~path.npz ~path.npz", "source,target,weight\n0,2,35\n"),
        ("multiply ~named.npz ~named.npz", "source,target,weight\nzoë,007,35\n"),
        ("multiply ~path.npz ~csr.npz", "source,target,weight\n1,0,0.0\n1,2,700.0\n"),
        (
            "multiply ~csr.npz fixtures/triangle.mtx",
            "source,target,weight\n1,3,2.5\n3,1,25.0\n3,2,0.0\n",
        ),
        (
            "kronecker ~bool.npz ~vector-csr.npz",
            "source,target,weight\n1,1,0\n3,1,0\n5,0,7\n7,0,9\n",
        ),
    ] {
        run(&format!("{line} -o @a.npz"));
        assert_eq!(run("convert @a.npz --to csv"), expected, "{line}");
    }
    run("kronecker ~named.npz ~numbered.npz -o @a.npz");
    assert!(run("convert @a.npz --to tsv").contains("\"(zoë, 30)\"\t\"(東京, -1)\"\t25\n"));
    assert_fails(&mut command(folder.path(), "multiply ~named.npz ~path.npz"), 1, "do not line up");
}

#[test]
fn an_archive_passes_through_the_standard_streams() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("piped");
    let mut writing = command(folder.path(), "convert ~named.npz --to npz");
    stdout(writing.stdout(File::create(&path).unwrap()));
    let mut reading = command(folder.path(), "bfs - --source 東京");
    assert_eq!(stdout(reading.stdin(File::open(&path).unwrap())), "東京\t0\n007\t1\n");
}

#[test]
fn numbers_that_change_get_a_note_and_take_no_memory() {
    let folder = tempfile::tempdir().unwrap();
    let vast = "generate uniform --vertices 4000000000 --edges 1 -o @a.npz";
    stdout(&mut command(folder.path(), vast));
    let output = command(folder.path(), "convert @a.npz").output().unwrap();
    let note = "note: the vertices are now 1 to 4000000000; they counted from 0\n";
    assert_eq!(String::from_utf8_lossy(&output.stderr), note);
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().count(), 3);
}

#[test]
fn a_vast_side_without_names_is_given_none() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| stdout(&mut command(folder.path(), line));
    let wide = Triplets { shape: (1, 4_000_000_000), entries: vec![(0, 7, true)] };
    let writer = NpzWriter::from_triplets(wide).unwrap().names(["ann"]).unwrap();
    writer.write(folder.path().join("a.npz")).unwrap();
    run("convert @a.npz -o @b.npz");
    assert!(run("convert @b.npz").ends_with("% row 1 ann\n% column 8 7\n1 4000000000 1\n1 8\n"));
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.npz");
    fs::write(&path, "old").unwrap();
    for (line, cause) in [
        ("convert ~refused/index-too-large.npz -o @a.npz", "out of range"),
        ("convert ~path.npz --to csv -o @a.npz", "binary format"),
        ("convert ~path.npz -o @a.npz.gz", "leave out the .gz"),
        ("convert fixtures/friends.csv -o @a.npz", "--merge"),
        ("pagerank ~complex64.npz", "--unweighted"),
    ] {
        assert_fails(&mut command(folder.path(), line), 1, cause);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
