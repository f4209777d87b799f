use sparsecl::Result;
use sparsecl::io::{FileElement, Triplets, read_matrix_market};

use super::{assert_refused, with_file};

/// Reads a file whose banner ends with `kind`.
fn read<T: FileElement>(kind: &str, body: &str) -> Result<Triplets<T>> {
    let content = format!("%%MatrixMarket {kind}\n{body}");
    with_file("a.mtx", content, |path| read_matrix_market(path))
}

fn entries<T: FileElement>(kind: &str, body: &str) -> Vec<(usize, usize, T)> {
    read(&format!("matrix {kind}"), body).unwrap().entries
}

/// Reads a single value, which stands on line 3.
fn value<T: FileElement>(field: &str, text: &str) -> Result<T> {
    let kind = format!("matrix coordinate {field} general");
    Ok(read(&kind, &format!("1 1 1\n1 1 {text}"))?.entries[0].2)
}

#[test]
fn reals_are_read_in_every_spelling() {
    let spellings = [
        (".25", 0.25),
        ("-.5", -0.5),
        ("+1.5", 1.5),
        ("1.5D+02", 150.0),
        ("1.5-100", 1.5e-100),
        ("-2.+101", -2e101),
        ("3.", 3.0),
        ("-Inf", f64::NEG_INFINITY),
    ];
    for (text, expected) in spellings {
        assert_eq!(value::<f64>("real", text).unwrap(), expected);
    }
    assert!(value::<f32>("real", "NaN").unwrap().is_nan());
    // Rounding to `f64` first would give 1.
    assert_eq!(value::<f32>("real", "1.0000000596046447754").unwrap(), 1.000_000_1);
}

#[test]
fn integers_are_exact() {
    assert_eq!(value::<i64>("integer", "-9223372036854775808").unwrap(), i64::MIN);
    assert_eq!(value::<u64>("integer", "18446744073709551615").unwrap(), u64::MAX);
    assert_eq!(value::<u64>("real", "9.007199254740993e15").unwrap(), (1 << 53) + 1);
    assert_eq!(value::<i8>("real", "-1200e-2").unwrap(), -12);
    assert_eq!(value::<u8>("integer", "+12.0").unwrap(), 12);
}

#[test]
fn digits_are_read_at_every_length_and_up_to_any_other_byte() {
    let digits = "9081726354453627180";
    for length in 1..=digits.len() {
        let text = &digits[..length];
        assert_eq!(value::<u64>("integer", text).ok(), text.parse().ok());
        for stranger in ["/", ":", "°"] {
            let spoiled = value::<u64>("integer", &format!("{text}{stranger}1"));
            assert_refused(spoiled, 3, "not a number");
        }
    }
}

#[test]
fn a_value_that_would_change_is_refused() {
    assert_refused(value::<f64>("integer", "2.7"), 3, "`2.7` is not a whole");
    assert_refused(value::<bool>("integer", "2.7"), 3, "banner says `integer`");
    assert_refused(value::<f64>("integer", "inf"), 3, "not a whole");
    assert_refused(value::<f64>("real", "1,5"), 3, "with a point");
    assert_refused(value::<f64>("real", "1.5x"), 3, "not a number");
    assert_refused(value::<i32>("real", "2.00000000000000000001"), 3, "not a whole");
    assert_refused(value::<i32>("real", "5e-3"), 3, "not a whole");
    assert_refused(value::<u8>("integer", "256"), 3, "does not fit in u8");
    assert_refused(value::<u32>("integer", "-1"), 3, "does not fit in u32");
    assert_refused(value::<i64>("integer", "1e60"), 3, "does not fit in i64");
    assert_refused(value::<f32>("real", "1e39"), 3, "does not fit in f32");
    assert_refused(value::<f64>("complex", "1 2"), 1, "complex values");
}

#[test]
fn every_field_can_be_read_as_bool_and_as_complex() {
    assert!(value::<bool>("pattern", "").unwrap());
    assert!(value::<bool>("complex", "0 -1").unwrap());
    assert!(!value::<bool>("real", "-0.0").unwrap());
    assert_eq!(value::<(f32, f32)>("pattern", "").unwrap(), (1.0, 0.0));
    assert_eq!(value::<(f64, f64)>("integer", "-3").unwrap(), (-3.0, 0.0));
}

#[test]
fn a_graphblas_type_overrides_an_integer_banner() {
    let body = "%%GraphBLAS type float\n1 1 1\n1 1 inf";
    assert_eq!(entries("coordinate integer general", body), [(0, 0, f32::INFINITY)]);
}

#[test]
fn layout_is_free() {
    let body = "% note\n\n  2\t3   2 \n% more\n\n 2  3\t0\r\n1 1 4";
    let file = read::<i32>(" MATRIX  Coordinate Real General ", body).unwrap();
    assert_eq!(file.shape, (2, 3));
    assert_eq!(file.entries, [(1, 2, 0), (0, 0, 4)]);
}

#[test]
fn symmetries_add_the_other_triangle() {
    let symmetric = entries("coordinate real symmetric", "3 3 3\n1 1 7\n2 1 5\n2 3 6");
    assert_eq!(symmetric, [(0, 0, 7), (1, 0, 5), (1, 2, 6), (0, 1, 5), (2, 1, 6)]);
    let skew = entries("coordinate integer skew-symmetric", "2 2 1\n2 1 5");
    assert_eq!(skew, [(1, 0, 5), (0, 1, -5)]);
    let hermitian = entries("coordinate complex hermitian", "2 2 1\n2 1 5 6");
    assert_eq!(hermitian, [(1, 0, (5.0, 6.0)), (0, 1, (5.0, -6.0))]);
}

#[test]
fn arrays_run_down_the_columns() {
    let general = entries("array integer general", "2 2\n1\n0\n3\n4");
    assert_eq!(general, [(0, 0, 1), (1, 0, 0), (0, 1, 3), (1, 1, 4)]);
    let symmetric = entries("array integer symmetric", "2 2\n1\n2\n3");
    assert_eq!(symmetric, [(0, 0, 1), (1, 0, 2), (1, 1, 3), (0, 1, 2)]);
    let skew = entries("array integer skew-symmetric", "2 2\n9");
    assert_eq!(skew, [(1, 0, 9), (0, 0, 0), (1, 1, 0), (0, 1, -9)]);
    assert_eq!(entries::<u8>("array real general", "0 4000000000"), []);
}

#[test]
fn an_array_may_have_several_values_on_a_line() {
    let general = entries("array integer general", "2 2\n1 0  3\n4");
    assert_eq!(general, [(0, 0, 1), (1, 0, 0), (0, 1, 3), (1, 1, 4)]);
    let complex = entries("array complex general", "2 1\n1 2 3 4");
    assert_eq!(complex, [(0, 0, (1.0, 2.0)), (1, 0, (3.0, 4.0))]);
    let read =
        |field: &str, body| read::<(f32, f32)>(&format!("matrix array {field} general"), body);
    assert_refused(read("real", "3 1\n1 2\n3 4"), 4, "too many");
    assert_refused(read("complex", "2 1\n1 2 3\n4"), 3, "expected `real imaginary`");
}

#[test]
fn a_hermitian_diagonal_is_real() {
    let read = |format: &str, body| {
        read::<(f64, f64)>(&format!("matrix {format} complex hermitian"), body)
    };
    assert_refused(read("coordinate", "2 2 2\n2 1 5 6\n2 2 1 2"), 4, "diagonal");
    assert_refused(read("array", "2 2\n1 0 5 6\n1 2"), 4, "diagonal");
    assert_eq!(read("array", "1 1\n7 -0").unwrap().entries, [(0, 0, (7.0, 0.0))]);
}

#[test]
fn a_vector_is_a_column() {
    let sparse = read::<u8>("vector coordinate real general", "4 1\n3 9").unwrap();
    assert_eq!((sparse.shape, sparse.entries), ((4, 1), vec![(2, 0, 9)]));
    let dense = read::<u8>("vector array real general", "2\n5\n6").unwrap();
    assert_eq!(dense.entries, [(0, 0, 5), (1, 0, 6)]);
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_cause() {
    let general = "coordinate real general";
    let skew = "coordinate real skew-symmetric";
    let cases = [
        ("coordinate real", "1 1 0", 1, "symmetry is missing"),
        ("coordinate text general", "1 1 0", 1, "field is `text`"),
        ("coordinate real general x", "1 1 0", 1, "extra word"),
        ("array pattern general", "1 1", 1, "has no values"),
        (general, "% only this", 2, "before its size line"),
        (general, "2 2", 2, "`rows columns entries`"),
        (general, "2 -2 0", 2, "not a size"),
        (general, "2 2 1\n0 1 1", 3, "row `0` is out of range"),
        (general, "2 2 1\n1 3 1", 3, "they run from 1 to 2"),
        (general, "2 2 1\n18446744073709551617 1 1", 3, "out of range"),
        (general, "2 2 1\n1 1.5 1", 3, "column `1.5`"),
        (general, "2 2 1\n1 1", 3, "expected `row column value`"),
        (general, "2 2 1\n1 1 1 4", 3, "found `1 1 1 4`"),
        (general, "2 2 1\n1 1 1\n\n% c\n2 2 2", 6, "too many entries"),
        (general, "2 2 2\n1 1 1\n", 3, "ends after 1"),
        ("coordinate pattern general", "2 2 1\n1 1 1", 3, "expected `row column`"),
        ("coordinate real symmetric", "2 3 0", 2, "must be square"),
        ("coordinate real symmetric", "2 2 2\n2 1 5\n1 2 5", 4, "already implied"),
        (skew, "2 2 1\n1 1 5", 3, "diagonal"),
        (skew, "2 2 1\n2 1 -128", 3, "minus `-128` does not fit"),
    ];
    for (kind, body, line, cause) in cases {
        assert_refused(read::<i8>(&format!("matrix {kind}"), body), line, cause);
    }
    let bare = with_file("a.mtx", "1 1 0", |path| read_matrix_market::<u8>(path));
    assert_refused(bare, 1, "banner");
}

#[test]
fn a_claimed_size_allocates_nothing() {
    let read = |kind: &str, body| read::<f64>(&format!("matrix {kind} real general"), body);
    assert_refused(read("coordinate", "9 9 1000000000000000"), 2, "above the limit");
    assert_refused(read("coordinate", "4294967296 1 0"), 2, "above the limit");
    assert_refused(read("array", "4000000000 4000000000"), 2, "above the limit");
    assert_refused(read("coordinate", "9 9 4000000000\n1 1 1"), 3, "too few");
    let vast = read("coordinate", "4294967295 4294967295 1\n4294967295 1 2").unwrap();
    assert_eq!(vast.entries, [(4_294_967_294, 0, 2.0)]);
}
