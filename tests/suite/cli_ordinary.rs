//! Files as people really save them, in `fixtures/ordinary`, under default settings.

use std::fs;
use std::process::Command;

use crate::cli::{assert_fails, sparsecl, stdout};
use crate::io::with_file;

fn command(arguments: &str) -> Command {
    let mut command = sparsecl(&[]);
    let is_file = |word: &str| fs::exists(format!("fixtures/ordinary/{word}")).unwrap();
    command.args(arguments.split(' ').map(|word| match is_file(word) {
        true => format!("fixtures/ordinary/{word}"),
        false => word.into(),
    }));
    command
}

/// Each line is `ARGUMENTS => OUTPUT`. Numbers that end in `~` agree to four decimals.
#[track_caller]
fn assert_prints(cases: &str) {
    for case in cases.trim().lines() {
        let (arguments, expected) = case.trim().split_once(" => ").unwrap();
        let printed = stdout(&mut command(arguments));
        let agrees = |(found, wanted): (&str, &str)| match wanted.strip_suffix('~') {
            Some(rounded) => format!("{:.4}", found.parse::<f64>().unwrap()) == rounded,
            None => found == wanted,
        };
        let (found, wanted) = (printed.split_whitespace(), expected.split_whitespace());
        let is_right =
            found.clone().count() == wanted.clone().count() && found.zip(wanted).all(agrees);
        assert!(is_right, "{case}\n{printed}");
    }
}

#[test]
fn a_file_is_read_as_it_describes_itself() {
    assert_prints(
        "
        triangles ring-as-array.mtx => 0
        bfs pandas-index.csv --source 15 => 15 0 25 1 35 2
        bfs pandas-two-indices.csv --source 15 => 15 0 25 1 35 2
        bfs titled.txt --source ida => ida 0 joe 1 kit 2
        sssp workbook.csv --source Cove => Cove 0 Isle 6 Reef 8
        bfs gephi.csv --source 6 => 4 2 5 1 6 0
        bfs out.friends --source 3 => 1 2 2 1 3 0
        sssp out.messages --source 1 => 1 0 2 6 3 8
        bfs meetings.csv --source 4 => 4 0 5 1 6 2
        sssp semicolons.csv --source ida => ida 0 joe 0.5 kit 1203.25
        bfs pipes.csv --source 71 => 71 0 802 1 9003 2
        sssp networkx.edgelist --source 1 => 1 0 2 6 3 7
        sssp r-rows.txt --source ida => ida 0 joe 4 kit 5
        sssp washed-out.txt --source 1 => 1 0 2 0.5 4 3
        sssp towns.gr --source 1 => 1 0 2 3 3 11
        bfs pace.gr --source 3 => 1 2 2 1 3 0
        bfs strip.graph --source 5 => 1 3 2 2 4 1 5 0
        aggregate out.members --op count --by rows => 1 1 2 1 3 1
        ",
    );
}

#[test]
fn what_is_in_doubt_is_refused_with_the_option_that_settles_it() {
    let cases = [
        ("convert invoices.csv --to mtx", "from `ida` to `joe`"),
        ("convert invoices.csv --to mtx", "--merge"),
        ("bfs pandas-counted-titles.csv --source ida", "--header"),
        ("sssp pandas-stacked.csv --source ida", "--header --columns 1,2,3"),
        ("bfs counted.txt --source 5", "--skip 1"),
        ("bfs facts.tsv --source ida", "--columns"),
        ("bfs towns.txt --source Austin", "line 2"),
        ("components cells.edgelist", "line 1"),
        ("triangles out.members", "bipartite"),
        ("triangles line.txt --bipartite", "bipartite"),
        ("bfs ledger.csv --source ida", "--columns"),
        ("aggregate stars.csv --op mean", "--bipartite"),
        ("bfs latin.csv --source Zoë", "--encoding"),
        ("pagerank debts.csv", "--unweighted"),
    ];
    for (arguments, cause) in cases {
        assert_fails(&mut command(arguments), 1, cause);
    }
    assert_prints(
        "
        convert invoices.csv --merge max --to csv => source,target,weight ida,joe,40 joe,kit,8
        bfs pandas-counted-titles.csv --source ida --header => ida 0 joe 1 kit 2
        sssp pandas-stacked.csv --source ida --header --columns 1,2,3 => ida 0 joe 4 kit 5
        bfs counted.txt --source 5 --skip 1 => 5 0
        bfs facts.tsv --source ida --columns 1,3 --delimiter tab => ida 0 joe 1 kit 2
        sssp ledger.csv --source ida --columns debtor,creditor,amount => ida 0 joe 9 kit 11
        aggregate stars.csv --op mean --bipartite --absent-as-zero => 1 3.5 4 0.5
        aggregate stars.csv --op argmin --bipartite --by rows => 1 4 2 1
        bfs latin.csv --source Zoë --encoding windows-1252 => Björn 1 Zoë 0
        ",
    );
}

#[test]
fn a_repeated_edge_means_what_its_use_makes_of_it() {
    assert_prints(
        "
        aggregate invoices.csv --op sum --by rows => ida 55 joe 8
        multiply invoices.csv invoices.csv --to csv => source,target,weight ida,kit,440
        sssp invoices.csv --source ida => ida 0 joe 15 kit 23
        sssp invoices.csv --source ida --merge sum => ida 0 joe 55 kit 63
        spanning-forest invoices.csv => ida joe 15 joe kit 8
        convert invoices.csv --to csv => source,target,weight ida,joe,40 ida,joe,15 joe,kit,8
        ",
    );
}

#[test]
fn names_and_whole_numbers_stay_as_they_were() {
    assert_prints(
        r#"
        bfs zip-codes.csv --source 01002 => 00901 2 01002 0 94110 1
        bfs agents.csv --source 006 => 006 0 9 1
        bfs calls.csv --source +15550142 => +15550142 0 +15550177 1
        bfs r-numbers.txt --source 199999 => 199999 0 200000 1 200001 2
        aggregate big-counts.mtx --op sum => 1 9007199254740999
        multiply two-steps.csv two-steps.csv --to csv => source,target,weight ida,kit,21
        multiply two-steps.csv last-step.csv --to tsv => source target weight ida abe 15 joe lou 14
        multiply two-steps.csv two-steps.csv => %%MatrixMarket matrix coordinate integer general % vertex 1 ida % vertex 2 joe % vertex 3 kit 3 3 1 1 3 21
        kronecker debts.csv two-steps.csv --to csv => source,target,weight "(a, ida)","(b, joe)",-9 "(a, joe)","(b, kit)",-21
        kronecker debts.csv debts.csv => %%MatrixMarket matrix coordinate integer general % vertex 1 (a, a) % vertex 4 (b, b) 4 4 1 1 4 9
        "#,
    );
    let postcodes = "source,target\n00901,01002\n01002,94110\n";
    with_file("x.csv", postcodes, |path| {
        stdout(sparsecl(&["convert", "-o"]).arg(path).arg(path));
        assert_eq!(fs::read_to_string(path).unwrap(), postcodes);
    });
}

#[test]
fn a_name_is_no_formula_in_a_spreadsheet_and_comes_back_the_same() {
    for (format, delimiter) in [("csv", ","), ("tsv", "\t")] {
        let written = stdout(command("convert formulas.csv --to").arg(format));
        assert_eq!(written.replace(delimiter, "|"), "\"source\"|target\n''@ida|-5\n'=1+1|'@ida\n");
        let again = with_file("again", written, |path| {
            stdout(sparsecl(&["convert", "--to=txt"]).arg(path))
        });
        assert_eq!(again, "source\ttarget\n'@ida\t-5\n=1+1\t@ida\n");
    }
}

#[test]
fn a_converted_array_has_the_same_edges() {
    for options in ["--to mtx", "--to csv", "--pattern"] {
        let converted = stdout(&mut command(&format!("convert ring-as-array.mtx {options}")));
        let levels =
            with_file("ring", converted, |path| stdout(sparsecl(&["bfs", "-s1"]).arg(path)));
        assert_eq!(levels, "1\t0\n2\t1\n3\t2\n4\t1\n", "{options}");
    }
}

#[test]
fn algorithms_have_the_defaults_that_users_expect() {
    assert_prints(
        "
        pagerank pages.csv => a 0.4865~ b 0.3601~ c 0.1534~
        pagerank pages.csv --unweighted => a 0.4865~ b 0.2568~ c 0.2568~
        betweenness line.txt => 1 0 2 1 3 0
        betweenness line.txt --undirected => 1 0 2 1 3 0
        betweenness line.mtx => 1 0 2 1 3 0
        betweenness out.friends => 1 0 2 1 3 0
        label-propagation couples.txt --undirected => 5 5 6 5 7 7 8 7
        ",
    );
}
