//! Matrix Market files: what is read must be what the lines say, and must survive being written.

#![no_main]

use sparsecl::io::{FileElement, Input, MatrixMarketWriter, Triplets, read_matrix_market};
use sparsecl_fuzz::{Case, assert_same, positions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(case) = Case::new(data) else { return };
    match case.element % 8 {
        0 => _ = round_trip(&case).map(|matrix| check_against_std(&case, &matrix)),
        1 => _ = round_trip::<f32>(&case),
        2 => _ = round_trip::<i8>(&case),
        3 => _ = round_trip::<i64>(&case),
        4 => _ = round_trip::<u64>(&case),
        5 => _ = round_trip::<bool>(&case),
        6 => _ = round_trip::<(f64, f64)>(&case),
        _ if case.file.starts_with(b"%%MatrixMarket") => case.check_contents(None),
        _ => {}
    }
});

fn round_trip<T: FileElement>(case: &Case) -> Option<Triplets<T>> {
    let matrix = case.read(|input| read_matrix_market::<T>(input))?;
    positions(&matrix);
    let mut text = Vec::new();
    let writer = MatrixMarketWriter::from_triplets(matrix.clone()).unwrap();
    let comment = String::from_utf8_lossy(case.file);
    writer.comment(&comment).write_to(&mut text).unwrap();
    let again = read_matrix_market(Input::stream("written", &text[..])).unwrap();
    assert_same(&matrix, &again);
    Some(matrix)
}

/// A line of three numbers that the standard library can parse is the entry at its place.
fn check_against_std(case: &Case, matrix: &Triplets<f64>) {
    let lines = case.lines().unwrap_or_default();
    let lines = lines.iter().map(|line| line.trim_ascii());
    let mut rows = lines
        .filter(|line| !line.is_empty() && !line.starts_with(['%', '#']))
        .map(|line| line.split_ascii_whitespace().map(str::parse::<f64>).collect::<Vec<_>>());
    let Some([Ok(height), Ok(width), _]) = rows.next().and_then(|row| <[_; 3]>::try_from(row).ok())
    else {
        return;
    };
    assert_eq!(matrix.shape, (height as usize, width as usize));
    for (at, row) in rows.enumerate() {
        if let [Ok(i), Ok(j), Ok(value)] = row[..] {
            let entry = matrix.entries[at];
            assert_eq!((entry.0 + 1, entry.1 + 1), (i as usize, j as usize));
            assert!(entry.2 == value || (entry.2.is_nan() && value.is_nan()));
        }
    }
}
