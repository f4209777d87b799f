//! Written archives, and what is read back from them.

use proptest::prelude::*;
use sparsecl::io::{Dtype, GraphReader, Input, NpzWriter, Triplets, read_npz, write_npz};
use sparsecl::{ClMatrix, Error, Format};

use super::{faults, names, routes};
use crate::io::with_file;
use crate::model::strategy::check;
use crate::support::assert_error;

pub fn bytes(writer: NpzWriter) -> Vec<u8> {
    let mut file = Vec::new();
    writer.write_to(&mut file).unwrap();
    file
}

fn writer(shape: (usize, usize), entries: &[(usize, usize, i64)]) -> NpzWriter {
    NpzWriter::from_triplets(Triplets { shape, entries: entries.into() }).unwrap()
}

#[test]
fn entries_in_any_order_come_back_summed() {
    let entries = prop::collection::vec((0..6_usize, 0..5_usize, -9..9_i64), 0..12);
    check(24, (entries, 0..3), |(mut entries, tidiness)| {
        match tidiness {
            0 => {}
            1 => entries.sort_by_key(|entry| entry.0),
            _ => entries.sort(),
        }
        let mut sums = std::collections::BTreeMap::new();
        entries.iter().for_each(|&(i, j, value)| *sums.entry((i, j)).or_insert(0) += value);
        let expected = Vec::from_iter(sums.into_iter().map(|((i, j), sum)| (i, j, sum)));
        let file = bytes(writer((6, 5), &entries));
        let read = read_npz::<i64>(&routes()[1], Input::stream("-", &file[..])).unwrap();
        assert_eq!(read.to_triplets().unwrap(), expected);
    });
}

#[test]
fn a_matrix_of_several_pieces_comes_back_and_each_piece_is_checked() {
    let entries = Vec::from_iter((0..600_000).map(|k| (k / 15, k % 15 * 2, (k % 251) as u8)));
    let matrix = Triplets { shape: (40_000, 30), entries };
    let mut file = bytes(NpzWriter::from_triplets(matrix.clone()).unwrap());
    let read = |file: &[u8]| read_npz::<u8>(&routes()[0], Input::stream("-", file));
    let found = read(&file).unwrap().to_sprs().unwrap();
    assert!(found.iter().map(|(&value, (i, j))| (i, j, value)).eq(matrix.entries.iter().copied()));
    let on_host = GraphReader::new().rectangular(true).read_edges(Input::stream("-", &file[..]));
    assert!(on_host.unwrap().0 == matrix);
    let in_last_piece = file.len() - 2000;
    file[in_last_piece] ^= 1;
    faults::assert_invalid(read(&file), "checksum");
}

#[test]
fn a_file_has_the_matrixs_format_unless_that_would_dwarf_its_entries() {
    let ctx = &routes()[1];
    let vast = 4_000_000_000;
    for (rows, given, written) in [
        (3, Format::Csc, Format::Csc),
        (3, Format::Coo, Format::Csr),
        (3, Format::Dense, Format::Csr),
        (vast, Format::Coo, Format::Coo),
    ] {
        let entries = [(0, 1, 0), (rows - 1, 0, 7)];
        let a = ClMatrix::from_triplets(ctx, (rows, 2), entries).unwrap().to_format(given).unwrap();
        with_file("a.npz", "old", |path| {
            write_npz(path, &a).unwrap();
            let again = read_npz::<i32>(ctx, path).unwrap();
            assert_eq!((again.shape(), again.format()), ((rows, 2), written));
            assert_eq!(again.to_triplets().unwrap(), entries);
        });
    }
}

#[test]
fn names_come_back_as_they_were() {
    for given in [["18446744073709551615", "-3"], ["9", "-3"], ["007", "7"], [" é 🙂", "=1+1"]] {
        let file = bytes(writer((2, 2), &[]).names(given).unwrap());
        let read = GraphReader::new().read_any(Input::stream("-", &file[..])).unwrap();
        assert_eq!(names(&read.vertices), given);
    }
}

#[test]
fn what_would_not_be_read_back_is_not_written() {
    let sound = || writer((2, 2), &[(0, 1, 300)]);
    for given in [&["a"][..], &["a", "b", "c"], &["a", "a"], &["a", ""], &["a", "b\n"]] {
        assert_error!(sound().names(given), Error::InvalidArgument { name: "names", .. });
    }
    let message = "invalid element type: `300` does not fit in u8";
    assert_error!(sound().dtype(Dtype::U8), Error::InvalidArgument { .. }, message);
    let outside = Triplets { shape: (2, 2), entries: vec![(2, 0, 1)] };
    assert_error!(NpzWriter::from_triplets(outside), Error::IndexOutOfRange { .. });
    with_file("a.npz.gz", "old", |path| {
        assert_error!(sound().write(path), Error::InvalidArgument { name: "path", .. });
        assert_eq!(std::fs::read(path).unwrap(), b"old");
    });
}

#[test]
fn a_stream_that_fills_up_anywhere_is_an_error() {
    let writer = writer((1, 1), &[(0, 0, 1); 10_000]);
    let size = bytes(writer.clone()).len();
    for room in [0, size / 2, size - 1] {
        let outcome = writer.write_to(&mut vec![0; room][..]);
        assert_eq!(outcome.unwrap_err().kind(), std::io::ErrorKind::WriteZero);
    }
}
