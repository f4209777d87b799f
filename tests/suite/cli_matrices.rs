//! The commands that take matrices, run as a user would run them.

use std::fs;

use crate::cli::{SCHEDULES, assert_fails, sparsecl, stdout};
use crate::io::with_file;

const BANNER: &str = "%%MatrixMarket matrix coordinate real general\n";

/// Gives `run` the name of a file that holds the matrix `-1 . 0.1 . / 3 . . . / . . 0.2 .`.
fn with_matrix(run: impl FnOnce(&str)) {
    let text = format!("{BANNER}3 4 4\n1 1 -1\n2 1 3\n1 3 0.1\n3 3 0.2\n");
    with_file("a.mtx", text, |path| run(path.to_str().unwrap()));
}

#[test]
fn aggregate_prints_exact_values_at_the_files_own_indices() {
    let cases = [
        ("sum", "1 2,3 0.30000000000000004"),
        ("sum --by rows", "1 -0.9,2 3,3 0.2"),
        ("product", "1 -3,3 0.020000000000000004"),
        ("min", "1 -1,3 0.1"),
        ("max", "1 3,3 0.2"),
        ("argmin", "1 1,3 1"),
        ("argmax", "1 2,3 3"),
        ("argmin --absent-as-zero", "1 1,2 1,3 2,4 1"),
        ("mean", "1 1,3 0.15000000000000002"),
        ("variance", "1 4,3 0.0025000000000000005"),
        ("variance --sample", "1 8,3 0.005000000000000001"),
        ("std-dev", "1 2,3 0.05"),
        ("count --by rows", "1 2,2 1,3 1"),
        ("count --absent-as-zero", "1 3,2 3,3 3,4 3"),
    ];
    with_matrix(|file| {
        for (options, expected) in cases {
            let mut command = sparsecl(&["aggregate", file, "--op"]);
            let printed = stdout(command.args(options.split(' ')));
            let expected = expected.replace(' ', "\t").replace(',', "\n") + "\n";
            assert_eq!(printed, expected, "{options}");
        }
    });
}

#[test]
fn aggregate_names_an_edge_lists_vertices() {
    let text = "from,to,weight\nann,bob,2\nann,cy,5\ncy,ann,1\n";
    with_file("friends.csv", text, |path| {
        for schedule in SCHEDULES {
            let mut command = sparsecl(&["aggregate", "--op", "argmax", "--by", "rows"]);
            let printed = stdout(command.arg(path).env("SPARSECL_SCHEDULE", schedule));
            assert_eq!(printed, "ann\tcy\ncy\tann\n");
        }
    });
}

#[test]
fn kronecker_writes_a_file_or_prints_it() {
    let row = format!("{BANNER}1 2 1\n1 2 -2\n");
    let expected = format!("{BANNER}3 8 4\n1 2 2\n1 6 -0.2\n2 2 -6\n3 6 -0.4\n");
    with_matrix(|a| {
        with_file("b.mtx", row, |b| {
            assert_eq!(stdout(sparsecl(&["kronecker", a]).arg(b)), expected);
            assert_eq!(stdout(sparsecl(&["kronecker", a, "-o", a]).arg(b)), "");
            assert_eq!(fs::read_to_string(a).unwrap(), expected);
        });
    });
}

#[test]
fn a_product_that_is_too_large_leaves_the_old_file() {
    let row = format!("{BANNER}1 70000 1\n1 1 1\n");
    with_file("row.mtx", &row, |path| {
        let file = path.to_str().unwrap();
        let mut command = sparsecl(&["kronecker", file, file, "-o", file]);
        assert_fails(&mut command, 1, "4900000000");
        assert_eq!(fs::read_to_string(path).unwrap(), row);
    });
}

#[test]
fn bad_settings_are_refused_before_the_file_is_read() {
    let refused = |arguments: &str, status, cause| {
        let mut command = sparsecl(&arguments.split(' ').collect::<Vec<_>>());
        assert_fails(command.arg("missing.mtx"), status, cause);
    };
    refused("pagerank --damping 2", 1, "damping");
    refused("pagerank --tolerance 0", 1, "tolerance");
    refused("aggregate --op sum --sample", 1, "--sample");
    refused("aggregate --op median", 2, "std-dev");
}

#[test]
fn only_a_square_matrix_can_be_undirected() {
    with_matrix(|file| {
        let mut command = sparsecl(&["aggregate", file, "--op", "sum", "--undirected"]);
        assert_fails(&mut command, 1, "3×4");
    });
}

#[test]
fn multiply_takes_a_semiring_and_either_mask() {
    let square = format!("{BANNER}2 2 3\n1 1 2\n1 2 3\n2 2 5\n");
    let corner = format!("{BANNER}2 2 1\n1 2 0\n");
    with_file("a.mtx", square, |a| {
        with_file("m.mtx", corner, |mask| {
            let (a, mask) = (a.to_str().unwrap(), mask.to_str().unwrap());
            let cases: [(&[&str], _); 5] = [
                (&[], "3\n1 1 4\n1 2 21\n2 2 25"),
                (&["--semiring", "min-plus"], "3\n1 1 4\n1 2 5\n2 2 10"),
                (&["--semiring", "or-and"], "3\n1 1 1\n1 2 1\n2 2 1"),
                (&["--mask", mask], "1\n1 2 21"),
                (&["--mask-not", mask], "2\n1 1 4\n2 2 25"),
            ];
            for (options, entries) in cases {
                let printed = stdout(sparsecl(&["multiply", a, a]).args(options));
                let field = if options.contains(&"or-and") { "integer" } else { "real" };
                let banner = BANNER.replace("real", field);
                assert_eq!(printed, format!("{banner}2 2 {entries}\n"), "{options:?}");
            }
        });
    });
}

#[test]
fn multiply_refuses_operands_that_do_not_line_up() {
    with_matrix(|a| assert_fails(&mut sparsecl(&["multiply", a, a]), 1, "3×4 and 3×4"));
    let mut named = sparsecl(&["multiply", "fixtures/links.txt", "fixtures/triangle.mtx"]);
    assert_fails(&mut named, 1, "have different vertices");
}

#[test]
fn triangles_ignores_direction_and_self_loops() {
    with_file("edges.txt", "1 2\n2 1\n3 2\n1 3\n3 3\n3 9\n9 1\n", |path| {
        assert_eq!(stdout(sparsecl(&["triangles"]).arg(path)), "2\n");
    });
}

#[test]
fn whole_numbers_stay_exact_or_are_refused() {
    let large = "1 2 9007199254740992\n3 2 9007199254740993";
    let cancelling = "1 4 9007199254740991\n2 4 2\n3 4 -9007199254740991";
    let cancelling_products = "1 2 94906267\n1 3 -94906267\n2 4 94906267\n3 4 94906267";
    let cases = [
        (large, "aggregate A --op max", Ok("2\t9007199254740993\n")),
        (large, "aggregate A --op argmax", Ok("2\t3\n")),
        (large, "aggregate A --op sum --round", Ok("2\t18014398509481984\n")),
        (large, "aggregate A --op sum", Ok("2\t18014398509481985\n")),
        (large, "aggregate A --op mean", Err("cannot hold 9007199254740993")),
        (large, "aggregate A --op product", Err("--round")),
        (large, "kronecker A A", Err("overflowed")),
        ("1 2 -7\n2 2 3", "aggregate A --op sum", Ok("2\t-4\n")),
        ("1 2 9223372036854775807\n2 2 1", "aggregate A --op sum", Ok("2\t9223372036854775808\n")),
        (cancelling, "aggregate A --op sum", Ok("4\t2\n")),
        (cancelling_products, "multiply A A --to txt", Ok("1\t4\t0\n")),
        ("1 1 94906267", "multiply A A --to txt", Ok("1\t1\t9007199515875289\n")),
        (
            "1 1 94906267",
            "kronecker A A --to tsv",
            Ok("source\ttarget\tweight\n\"(1, 1)\"\t\"(1, 1)\"\t9007199515875289\n"),
        ),
        ("1 1 4294967296", "multiply A A", Err("overflowed")),
        ("1 1 4294967296", "multiply A A --round --to txt", Ok("1\t1\t1.8446744073709552e19\n")),
    ];
    for (text, arguments, expected) in cases {
        with_file("A", text, |path| {
            let mut command = sparsecl(&arguments.split(' ').collect::<Vec<_>>());
            command.current_dir(path.parent().unwrap());
            match expected {
                Ok(printed) => assert_eq!(stdout(&mut command), printed, "{arguments}"),
                Err(cause) => assert_fails(&mut command, 1, cause),
            }
        });
    }
}

#[test]
fn a_product_takes_the_format_that_its_name_tells() {
    with_file("k.csv", "1,2\n2,3", |path| {
        let file = path.to_str().unwrap();
        stdout(&mut sparsecl(&["multiply", file, file, "-o", file]));
        assert_eq!(fs::read_to_string(path).unwrap(), "source,target,weight\n1,3,1\n");
        for command in ["kronecker", "multiply"] {
            assert_fails(&mut sparsecl(&[command, file, file, "-o", "k.npy"]), 1, "binary format");
        }
    });
}
