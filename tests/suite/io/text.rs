//! What both readers share: compression, encodings, line ends and blocks.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use sparsecl::io::{GraphReader, Input, Triplets, read_matrix_market};
use sparsecl::{Error, Result};

use super::{assert_refused, with_file};

const SMALL: &str = "%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 2 3\n2 1 4\n";

/// Enough rows for several blocks.
const ROWS: usize = 60_000;

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Triplets<u32>> {
    with_file(name, content, |path| read_matrix_market(path))
}

pub fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn the_first_of_several_faults_is_reported() {
    let banner = "%%MatrixMarket matrix coordinate integer symmetric\n";
    let faults = [
        ("2 2 1\n1 1 1\n2 2 1\nx\n", "too many entries"),
        ("2 2 2\n1 2 1\n2 1 1\n2 2 1\n", "already implied"),
    ];
    for (rest, cause) in faults {
        assert_refused(read("a.mtx", format!("{banner}{rest}")), 4, cause);
    }
}

/// A first column of `ROWS` entries and then `last`, which stands on line `ROWS + 3`.
fn large(symmetry: &str, line_end: &str, last: &str) -> String {
    let banner = format!("%%MatrixMarket matrix coordinate integer {symmetry}");
    let sizes = format!("{ROWS} {ROWS} {}", ROWS + 1);
    let rows = (1..=ROWS).map(|row| format!("{row} 1 {row}"));
    let lines: Vec<_> = [banner, sizes].into_iter().chain(rows).chain([last.into()]).collect();
    lines.join(line_end)
}

#[test]
fn compression_encoding_and_line_ends_change_nothing() {
    let marked = format!("\u{feff}{SMALL}");
    let (start, end) = SMALL.split_at(20);
    let files = [
        ("a.mtx.gz", gzip(SMALL)),
        ("a.mtx", gzip(SMALL)),
        ("a.mtx.gz", SMALL.into()),
        ("A.MTX.GZ", [gzip(start), gzip(end)].concat()),
        ("a.mtx", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a.mtx", marked.into()),
        ("a.mtx", SMALL.replace('\n', "\r\n").into()),
        ("a.mtx", SMALL.replace('\n', "\r").into()),
    ];
    for (name, content) in files {
        assert_eq!(read(name, content).unwrap().entries, [(0, 1, 3), (1, 0, 4)]);
    }
}

#[test]
fn a_stream_may_come_a_byte_at_a_time_and_is_named_in_errors() {
    let zipped = gzip(SMALL);
    let slow = zipped[..1].chain(&zipped[1..]);
    let file = read_matrix_market(Input::stream("pipe", slow)).unwrap();
    assert_eq!(file.entries, [(0, 1, 3), (1, 0, 4)]);
    let error = read_matrix_market::<u8>(Input::stream("pipe", &b"1"[..])).unwrap_err();
    assert!(error.to_string().starts_with("pipe, line 1: "), "{error}");
}

#[test]
fn progress_rises_to_the_size_of_the_file() {
    let (zipped, mut reports) = (gzip(&large("general", "\n", "1 2 9")), Vec::new());
    with_file("a.gz", &zipped, |path| {
        let input = Input::from(path).on_progress(|done, total| reports.push((done, total)));
        read_matrix_market::<u32>(input).unwrap();
    });
    let size = zipped.len() as u64;
    assert!(reports.is_sorted() && reports.len() > 3);
    assert_eq!(reports.last(), Some(&(size, Some(size))));
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    let zipped = gzip(SMALL);
    let outcomes =
        [read("a.mtx.gz", &zipped[..zipped.len() - 4]), read_matrix_market("nowhere/a.mtx.gz")];
    for outcome in outcomes {
        let error = outcome.unwrap_err();
        assert!(matches!(error, Error::Io { .. }), "{error}");
        assert!(error.to_string().contains("a.mtx.gz"), "{error}");
    }
}

#[test]
fn blocks_keep_their_order_and_their_line_numbers() {
    let expected = (0..ROWS).map(|row| (row, 0, row as u32 + 1));
    let expected: Vec<_> = expected.chain([(0, 1, 9)]).collect();
    for line_end in ["\n", "\r\n", "\r"] {
        assert!(read("a.mtx", large("general", line_end, "1 2 9")).unwrap().entries == expected);
        let faulty = read("a.mtx", large("general", line_end, "1 2 x"));
        assert_refused(faulty, ROWS as u64 + 3, "`x`");
    }
    let twin = read("a.mtx", large("symmetric", "\n", "1 2 9"));
    assert_refused(twin, ROWS as u64 + 3, "already implied by (2, 1)");
}

#[test]
fn a_line_end_may_straddle_two_blocks() {
    let blank_lines = 1 << 18;
    for padding in ["", " "] {
        let content = format!("{SMALL}{padding}{}1 1 1", "\r\n".repeat(blank_lines));
        assert_refused(read("a.mtx", content), blank_lines as u64 + 5, "too many");
    }
}

#[test]
fn an_endless_line_is_refused() {
    let content = SMALL.to_owned() + &"7".repeat(3 << 20);
    assert_refused(read("a.mtx", content), 5, "longer than");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_graph_or_a_line(
        banner in "(%%MatrixMarket matrix (array|coordinate) (integer|complex|pattern) \
                   (general|skew-symmetric)\n[0-2] [0-2]( [0-2])?\n|source,target\n|)",
        body in "([0-2 ,\n]{1,4}|[-.e;\t\r\"#a]|weight){0,12}",
    ) {
        let content = banner + &body;
        match with_file("a", &content, |path| GraphReader::new().read_edges::<i8>(path)) {
            Ok((edges, vertices)) => {
                prop_assert_eq!(edges.shape, (vertices.len(), vertices.len()));
                prop_assert!(edges.entries.iter().all(|edge| edge.0.max(edge.1) < vertices.len()));
            }
            Err(error) => prop_assert!(matches!(error, Error::Parse { line: 1.., .. }), "{}", error),
        }
    }
}
