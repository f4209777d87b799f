//! The readers, on files that claim too much or never end.

use std::io::{ErrorKind, Read};

use sparsecl::io::{AnyTriplets, GraphReader, Input, read_matrix_market};
use sparsecl::{Error, Result};

use super::{BANNER, FALSE_CLAIMS, FOUR_GIB, LITTLE, endless, under_cap, vast_graph};
use crate::io::text::gzip;
use crate::io::{assert_refused, with_file};

fn read(stream: impl Read + Send) -> Result<AnyTriplets> {
    let reader = GraphReader::new().undirected(true);
    Ok(reader.read_any(Input::stream("stream", stream))?.triplets)
}

/// `start`, and then `text` for ever: plain, and as a gzip bomb.
fn repeating(start: &str, text: &str) -> [impl Read + Send + use<>; 2] {
    let piece = text.repeat((1 << 20) / text.len());
    let forms = [(start.into(), piece.clone().into()), (gzip(start), gzip(&piece))];
    forms.map(|(start, piece): (Vec<u8>, Vec<u8>)| {
        std::io::Cursor::new(start).chain(endless(b"", move |_| piece.clone()))
    })
}

#[test]
fn claims_take_no_memory() {
    under_cap(FOUR_GIB, || {
        for (rest, cause) in FALSE_CLAIMS {
            let error = read(format!("%%MatrixMarket matrix {rest}").as_bytes()).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
        let size = |text: &str| match read(text.as_bytes()).unwrap() {
            AnyTriplets::Real(matrix) => (matrix.shape.0, matrix.entries.len()),
            other => panic!("{other:?}"),
        };
        assert_eq!(size(&vast_graph()), (4_000_000_000, 6));
        assert_eq!(size("1 4000000000 0.5\n18446744073709551615 1 2"), (3, 4));
        let flat = &b"%%MatrixMarket matrix array real general\n0 4000000000"[..];
        let flat = read_matrix_market::<f32>(Input::stream("flat", flat)).unwrap();
        assert_eq!((flat.shape, flat.entries), ((0, 4_000_000_000), vec![]));
    });
}

#[test]
fn an_endless_line_is_refused() {
    under_cap(FOUR_GIB, || {
        for (start, text, line) in [("", "\0", 1), ("1 2\n2 3\n3 ", "4", 3), (BANNER, "%", 2)] {
            for stream in repeating(start, text) {
                assert_refused(read(stream), line, "longer than the limit of 1 MiB");
            }
        }
    });
}

#[track_caller]
fn assert_gives_up(stream: impl Read + Send) {
    let error = read(stream).unwrap_err().to_string();
    assert!(error.contains("no entry follows within"), "{error}");
}

#[test]
fn endless_blank_lines_are_refused() {
    under_cap(FOUR_GIB, || {
        let [plain, _] = repeating("", "\n");
        assert_gives_up(plain);
    });
}

#[test]
#[ignore = "reads gigabytes"]
fn endless_comments_are_refused_wherever_they_start() {
    under_cap(FOUR_GIB, || {
        let long = format!("%{}\n", " x".repeat(10_000));
        let entries = format!("{BANNER}2 2 1\n1 1 1\n");
        for (start, text) in [(BANNER, &*long), (&entries, "%\n"), ("1 2\n2 3\n", "\n")] {
            let [_, zipped] = repeating(start, text);
            assert_gives_up(zipped);
        }
        let finite = "\n".repeat(11_000_000) + "1 2";
        let file = with_file("late.txt", finite, |path| GraphReader::new().read_edges::<u8>(path));
        assert_eq!(file.unwrap().0.entries, [(0, 1, 1)]);
    });
}

#[track_caller]
fn assert_out_of_memory(stream: impl Read + Send) {
    match read(stream) {
        Err(Error::Io { cause, .. }) => assert_eq!(cause.kind(), ErrorKind::OutOfMemory),
        other => panic!("{other:?}"),
    }
}

#[test]
fn endless_names_end_in_an_error() {
    under_cap(LITTLE, || {
        let padding = "x".repeat(100_000);
        assert_out_of_memory(endless(b"", |k| format!("v{k} v{k}{padding}\n").into()));
    });
}

#[test]
#[ignore = "parses millions of lines"]
fn a_gzip_bomb_of_entries_ends_in_an_error() {
    under_cap(LITTLE, || {
        let promise = format!("{BANNER}9 9 4000000000\n");
        for (start, text) in [(&*promise, "1 2 3\n"), ("", "1 2\n"), (BANNER, "%\n")] {
            let [_, zipped] = repeating(start, text);
            assert_out_of_memory(zipped);
        }
    });
}

#[test]
fn a_row_of_very_many_empty_columns_is_read() {
    let titles = format!("source,target{}\n", ",,x".repeat(20_000));
    let file = titles.clone() + &titles.replace("source,target", "1,2");
    let edges = GraphReader::new().read_edges::<bool>(Input::stream("wide", file.as_bytes()));
    assert_eq!(edges.unwrap().0.entries, [(0, 1, true)]);
}
