//! What the algorithms' subcommands read and print. Their answers are tested under `algorithm`.

use crate::cli::{assert_fails, sparsecl, stdout};
use crate::io::with_file;

/// Two triangles that share the edge from bob to cy, and a pair apart.
const KITE: &str = "from,to\nann,bob\nann,cy\nbob,cy\nbob,dee\ncy,dee\nfay,eve\n";

/// The lines that a subcommand prints for a file, with spaces for tabs.
#[track_caller]
fn printed(arguments: &str, content: &str) -> Vec<String> {
    let text = with_file("graph", content, |path| {
        stdout(sparsecl(&[]).args(arguments.split(' ')).arg(path))
    });
    assert!(!text.contains(' '), "{text}");
    text.lines().map(|line| line.replace('\t', " ")).collect()
}

#[test]
fn results_name_their_vertices() {
    let cases = [
        ("bfs -s ann --parents", "ann ann,bob ann,cy ann,dee bob"),
        ("bfs -s cy -s fay", "cy 0,dee 1,eve 1,fay 0"),
        ("bfs -s fay -s dee --each", "fay eve 1,fay fay 0,dee dee 0"),
        ("sssp -s ann", "ann 0,bob 1,cy 1,dee 2"),
        ("components", "ann ann,bob ann,cy ann,dee ann,eve eve,fay eve"),
        ("sssp -s ann --parents", "ann ann,bob ann,cy ann,dee bob"),
        ("components --strong", "ann ann,bob bob,cy cy,dee dee,eve eve,fay fay"),
        ("components --strong -u", "ann ann,bob ann,cy ann,dee ann,eve eve,fay eve"),
        ("cores", "ann 2,bob 2,cy 2,dee 2,eve 1,fay 1"),
        ("similar", "ann bob 0.25,ann cy 0.25,bob cy 0.5,bob dee 0.25,cy dee 0.25,eve fay 0"),
        (
            "similar --top 2",
            "ann dee 1,ann bob 0.25,bob cy 0.5,bob ann 0.25,cy bob 0.5,cy ann 0.25,dee ann 1,dee bob 0.25",
        ),
        (
            "pagerank -d 0.5 -i 1 -s fay -s dee -s fay",
            "ann 0,bob 0,cy 0,dee 0.375,eve 0.25,fay 0.375",
        ),
        ("spanning-forest", "ann bob 1,ann cy 1,bob dee 1,eve fay 1"),
        ("betweenness", "ann 0,bob 0.5,cy 0.5,dee 0,eve 0,fay 0"),
        ("betweenness -s bob -s fay", "ann 0,bob 0,cy 0,dee 0,eve 0,fay 0"),
        ("k-truss -k 3", "ann bob 1,ann cy 1,bob cy 2,bob dee 1,cy dee 1"),
        ("label-propagation", "ann ann,bob ann,cy ann,dee ann,eve eve,fay eve"),
        ("label-propagation -i 1", "ann bob,bob ann,cy ann,dee bob,eve fay,fay eve"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(printed(arguments, KITE).join(","), expected, "{arguments}");
    }
    let shares = printed("clustering", KITE);
    assert_eq!(shares[..2], ["ann 0.5", "bob 0.3333333333333333"]);
    assert!(printed("k-truss -k 4", KITE).is_empty());
    let mut each = printed("pagerank -d 0.5 -i 1 -s fay -s dee --each", KITE);
    each.retain(|line| !line.ends_with(" 0"));
    assert_eq!(each, ["fay eve 0.5", "fay fay 0.5", "dee dee 1"]);
}

#[test]
fn communities_follow_the_weights_and_tell_their_modularity() {
    let square = "from,to,weight\na,b,1\nb,c,4\nc,d,1\nd,a,9\nc,b,5\n";
    for (arguments, content, labels, modularity) in [
        ("communities", square, "a a,b b,c b,d a", "0.400000"),
        ("communities --unweighted -r 0", square, "a a,b a,c a,d a", "1.000000"),
        (
            "communities --seed 7",
            KITE,
            "ann ann,bob ann,cy ann,dee ann,eve eve,fay eve",
            "0.277778",
        ),
    ] {
        let output = with_file("graph", content, |path| {
            sparsecl(&[]).args(arguments.split(' ')).arg(path).output().unwrap()
        });
        let [printed, noted] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert_eq!(printed.trim_end().replace('\t', " ").replace('\n', ","), labels, "{noted}");
        assert!(noted.contains(&format!("modularity is {modularity}")), "{noted}");
    }
}

#[test]
fn weights_keep_their_type() {
    // No f64 holds 2⁵³ + 1.
    let whole = "1 2 9007199254740992\n2 3 1\n";
    assert_eq!(printed("sssp -s 1", whole)[2], "3 9007199254740993");
    assert_eq!(printed("spanning-forest", "2 1 -9007199254740993\n"), ["1 2 -9007199254740993"]);
    let triangle = "1 2 0\n2 3 4\n3 1 6\n4 3 4294967295\n";
    assert_eq!(printed("spanning-forest", triangle), ["1 2 0", "2 3 4", "3 4 4294967295"]);
    let real = "1 2 0.5\n2 3 0\n1 3 0.75\n";
    assert_eq!(printed("sssp -s 1", real), ["1 0", "2 0.5", "3 0.5"]);
}

#[test]
fn what_has_no_answer_is_an_error() {
    let complex = "%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 1 1\n";
    let wide = "%%MatrixMarket matrix coordinate real general\n2 3 0\n";
    let cases = [
        ("sssp -s 70", "70 80 1\n80 70 -2\n", 1, "reached from `70`"),
        ("sssp -s 1", complex, 1, "complex"),
        ("spanning-forest", wide, 1, "square"),
        ("spanning-forest", "1 2 1.5\n2 3 nan\n", 1, "NaN"),
        ("bfs -s ann -s bob --parents", KITE, 1, "only one --source"),
        ("bfs -s ann --parents --each", KITE, 2, "cannot be used with"),
        ("betweenness -s ann -s zed", KITE, 1, "no vertex `zed`"),
        ("sssp -s 70 --parents", "70 80 1\n80 70 -2\n", 1, "reached from `70`"),
        ("pagerank -s zed", KITE, 1, "no vertex `zed`"),
        ("pagerank --each", KITE, 2, "--source"),
        ("communities", "1 2 0.5\n2 3 -1\n", 1, "--unweighted"),
        ("communities -r -1", KITE, 1, "resolution"),
        ("k-truss", KITE, 2, "--k"),
    ];
    for (arguments, content, status, cause) in cases {
        with_file("graph", content, |path| {
            assert_fails(sparsecl(&[]).args(arguments.split(' ')).arg(path), status, cause)
        });
    }
}
