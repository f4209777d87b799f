//! Reading a file in the type that it chooses.

use sparsecl::Result;
use sparsecl::io::AnyTriplets::{self, Complex, Integer, Pattern, Real, Unsigned};
use sparsecl::io::{FileContents, GraphReader, Input, Merge, Triplets};

use super::assert_refused;

fn read(text: &str) -> Result<FileContents> {
    GraphReader::new().read_any(Input::stream("a", text.as_bytes()))
}

fn matrix_market(field: &str, lines: &str) -> String {
    let count = lines.lines().count();
    format!("%%MatrixMarket matrix coordinate {field} general\n2 2 {count}\n{lines}")
}

/// A 2×2 matrix with these values at (0, 1) and (1, 0).
fn crossed<T>(upper: T, lower: T) -> Triplets<T> {
    let (shape, entries) = ((2, 2), vec![(0, 1, upper), (1, 0, lower)]);
    Triplets { shape, entries }
}

#[test]
fn the_last_repeat_counts_even_if_it_reverses_an_earlier_one() {
    let undirected = GraphReader::new().undirected(true);
    let given = undirected.clone().merge(Merge::Last);
    for reader in [given, undirected.default_merge(Merge::Last)] {
        let file = reader.read_any(Input::stream("a", &b"7 9 4\n7 9 6\n9 7 4"[..]));
        assert_eq!(file.unwrap().triplets, Integer(crossed(4, 4)));
    }
}

#[test]
fn the_banner_or_the_spelling_chooses_the_type() {
    let extremes = "2 1 -9223372036854775808\n1 2 9223372036854775807";
    let large = "1 2 18446744073709551615\n2 1 0";
    let cases: [(String, AnyTriplets); _] = [
        (matrix_market("pattern", "2 1\n1 2"), Pattern(crossed(true, true))),
        (matrix_market("pattern", "2 1\n1 2\n2 1"), Integer(crossed(1, 2))),
        (matrix_market("integer", "2 1 1\n1 2 1"), Integer(crossed(1, 1))),
        (matrix_market("integer", extremes), Integer(crossed(i64::MAX, i64::MIN))),
        (matrix_market("integer", large), Unsigned(crossed(u64::MAX, 0))),
        (matrix_market("real", "1 2 3\n2 1 4"), Real(crossed(3.0, 4.0))),
        (matrix_market("complex", "1 2 3 4\n2 1 5 0"), Complex(crossed((3.0, 4.0), (5.0, 0.0)))),
        ("2 1\n1 2\n2 1".into(), Pattern(crossed(true, true))),
        (extremes.into(), Integer(crossed(i64::MAX, i64::MIN))),
        (large.into(), Unsigned(crossed(u64::MAX, 0))),
        ("1 2 3\n2 1 4.0".into(), Real(crossed(3.0, 4.0))),
        ("1 2 1e-3\n2 1 -7".into(), Real(crossed(0.001, -7.0))),
    ];
    for (text, expected) in cases {
        assert_eq!(read(&text).unwrap().triplets, expected, "{text}");
    }
}

#[test]
fn a_value_that_no_type_holds_is_refused() {
    let cases = [
        ("1 2 9007199254740993\n2 1 0.5".into(), "would round 9007199254740993"),
        ("1 2 18446744073709551615\n2 1 -1".into(), "would round 18446744073709551615"),
        (
            matrix_market("integer", "1 2 9223372036854775807\n1 2 1"),
            "from `1` to `2` does not fit",
        ),
    ];
    for (text, cause) in cases {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.starts_with("a: ") && message.contains(cause), "{message}");
    }
    assert_refused(read("1 2 18446744073709551616"), 1, "does not fit in 64 bits");
}

#[test]
fn repeats_are_merged_as_on_the_device_and_counted() {
    let lines = "1 2 3\n2 1 5\n1 2 4";
    let cases = [
        (matrix_market("integer", lines), false, crossed(7, 5), 1),
        (matrix_market("integer", lines), true, crossed(5, 5), 2),
        (lines.into(), false, crossed(3, 5), 1),
        (lines.into(), true, crossed(3, 3), 2),
        ("1 2 3\n2 1 3".into(), true, crossed(3, 3), 0),
    ];
    for (text, undirected, expected, repeats) in cases {
        let reader = GraphReader::new().undirected(undirected).default_merge(Merge::Min);
        let file = reader.read_any(Input::stream("a", text.as_bytes())).unwrap();
        assert_eq!((file.triplets, file.repeats), (Integer(expected), repeats), "{text}");
    }
}

#[test]
fn comments_and_unread_columns_are_reported() {
    let file = read("# one\n%%two\nkind,from,to\nroad,1,2").unwrap();
    assert_eq!((file.comments, file.is_edge_list), (vec!["one".into(), "two".into()], true));
    assert_eq!(file.unread_columns, ["kind"]);
}

#[test]
fn a_pattern_ignores_labels_and_keeps_zeros() {
    for text in ["1 2 road\n2 1 rail", "1 2 0\n2 1 0.5"] {
        let file = GraphReader::new().read_pattern(Input::stream("a", text.as_bytes()));
        assert_eq!(file.unwrap().triplets, Pattern(crossed(true, true)));
    }
}

#[test]
fn a_header_without_known_titles_is_reported() {
    let file = read("Payments\nwho,whom\n1,2").unwrap();
    assert_eq!(file.assumptions, ["`who,whom` is a header, with the source first"]);
    assert_eq!(file.comments, ["Payments"]);
    assert!(read("from,to,cost\na,b,3\n").unwrap().assumptions.is_empty());
}

#[test]
fn repeats_may_be_kept() {
    let input = Input::stream("a", &b"b a 5\na b 9\na b 3"[..]);
    let file = GraphReader::new().keep_repeats(true).read_any(input).unwrap();
    let (shape, entries) = ((2, 2), vec![(0, 1, 9), (0, 1, 3), (1, 0, 5)]);
    assert_eq!((file.triplets, file.repeats), (Integer(Triplets { shape, entries }), 0));
}
