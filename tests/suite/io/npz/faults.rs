//! Archives that are no matrix, that are damaged, or that claim more than they hold.

use std::fmt::Debug;
use std::io::{Cursor, Write};

use sparsecl::io::{GraphReader, Input, NpzWriter, Triplets, read_matrix_market, read_npz};
use sparsecl::{Error, Result};

use super::{entries, fixture, names, routes, write};

#[track_caller]
pub fn assert_invalid<T: Debug>(outcome: Result<T>, cause: &str) {
    match outcome {
        Err(Error::InvalidFile { reason, .. }) if reason.contains(cause) => {}
        other => panic!("expected {cause:?}, got {other:?}"),
    }
}

#[test]
fn what_is_no_matrix_is_refused_with_its_cause() {
    let causes = [
        ("bsr", "the format `bsr` is not read"),
        ("dia", "save `matrix.tocsr()`"),
        ("dense", "no array `format`"),
        ("three-dimensions", "[2, 2, 2]"),
        ("pickled", "`data` is pickled"),
        ("pickled-names", "`names` is pickled"),
        ("records", "holds records"),
        ("float16", "the type `<f2`"),
        ("float-indices", "must hold integers"),
        ("index-too-large", "out of range: 4, where the size is 4"),
        ("index-beyond-32-bits", "out of range: 4294967299"),
        ("index-negative", "out of range: -2"),
        ("offsets-fall", "falls"),
        ("offsets-from-one", "starts at 1"),
        ("offsets-short", "ends at 3"),
        ("few-indices", "`indices` has the shape [3]"),
        ("too-wide", "above the limit"),
        ("few-names", "`names` has the shape [2]"),
        ("same-names", "`a` twice, at 0 and 2"),
        ("tab-in-name", "control character"),
    ];
    for (name, cause) in causes {
        for ctx in &routes()[..2] {
            assert_invalid(entries::<f32>(ctx, &format!("refused/{name}")), cause);
        }
    }
    assert_invalid(GraphReader::new().read_any(fixture("csr")), "this one is 3×4");
    assert_invalid(GraphReader::new().read_any(fixture("version-1-bipartite")), "--bipartite");
    assert_invalid(GraphReader::new().columns([1, 2]).read_any(fixture("path")), "--columns");
    assert_invalid(read_matrix_market::<f32>(fixture("path")), "`read_npz`");
    let one_array = GraphReader::new().read_any("fixtures/npz/refused/one-array.npy");
    assert!(one_array.unwrap_err().to_string().contains("save_npz"));
}

#[test]
fn a_changed_or_missing_byte_is_an_error_or_changes_nothing() {
    let read = |file: &[u8]| {
        let graph = GraphReader::new().read::<i64>(&routes()[1], Input::stream("a.npz", file))?;
        Ok((graph.adjacency.to_triplets()?, names(&graph.vertices)))
    };
    for name in ["version-1", "named"] {
        let sound = std::fs::read(fixture(name)).unwrap();
        let expected = read(&sound).unwrap();
        // Checksums cover the arrays, but not the directory at the end.
        for at in (0..sound.len()).filter(|at| at % 5 == 0 || at + 200 > sound.len()) {
            let mut changed = sound.clone();
            changed[at] ^= 1 << (at % 3);
            match read(&changed) {
                Ok(found) => assert_eq!(found, expected, "{name}, byte {at}"),
                Err(error) => assert!(matches!(error, Error::InvalidFile { .. }), "{at}: {error}"),
            }
        }
        for length in (8..sound.len()).step_by(7) {
            assert_invalid(read(&sound[..length]), "cut short");
        }
    }
}

/// The file `csr`, with this text for the header of `data`, and no values.
fn with_header(text: &str) -> Vec<u8> {
    let mut sound = zip::ZipArchive::new(std::fs::File::open(fixture("csr")).unwrap()).unwrap();
    let mut changed = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["format.npy", "shape.npy", "indptr.npy", "indices.npy"] {
        changed.raw_copy_file(sound.by_name(name).unwrap()).unwrap();
    }
    changed.start_file("data.npy", zip::write::SimpleFileOptions::default()).unwrap();
    let length = (text.len() as u16).to_le_bytes();
    changed.write_all(&[b"\x93NUMPY\x01\0", &length[..], text.as_bytes()].concat()).unwrap();
    changed.finish().unwrap().into_inner()
}

#[test]
fn a_size_that_the_file_cannot_hold_is_refused_before_any_memory_is_taken() {
    let read = |file: &[u8]| read_npz::<f32>(&routes()[1], Input::stream("-", file));
    let nested = "(".repeat(200);
    for (shape, cause) in [
        ("4000000000,", "claims 4000000000 items of 8 bytes, but holds 0"),
        ("99999999999999, 99999999999999", "a size that no file holds"),
        ("0xffffffffffffffff, 0xff", "a size that no file holds"),
        ("-1,", "not NumPy's"),
        (&nested, "records"),
        (&" ".repeat(5000), "too long"),
    ] {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape}), }}\n");
        assert_invalid(read(&with_header(&header)), cause);
    }
    // The first array's size, in its own header and in the archive's directory.
    let mut file = with_header("");
    let directory = file.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    for at in [22, directory + 24] {
        file[at..at + 4].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
    }
    assert_invalid(read(&file), "claims 4000000000 bytes");
}

#[test]
fn a_sum_of_repeats_that_overflows_names_its_edge() {
    let repeated = Triplets { shape: (2, 2), entries: vec![(1, 0, 200_u8), (1, 0, 100)] };
    let file = write::bytes(NpzWriter::from_triplets(repeated).unwrap());
    let sum = read_npz::<u8>(&routes()[1], Input::stream("-", &file[..]));
    assert_invalid(sum, "from `1` to `0` does not fit in u8");
}

#[test]
#[cfg(debug_assertions)]
fn a_device_that_runs_out_at_any_point_is_left_as_it_was() {
    use sparsecl::__private::{refuse_allocations, refuse_commands};

    use crate::support::{builder, open};

    let ctx = &open(builder(sparsecl::Schedule::Cpu).grain(1));
    let expected = entries::<f32>(ctx, "csr").unwrap();
    let in_use = ctx.memory().in_use;
    // Three arrays, each of which is mapped and unmapped.
    for (refuse, points) in [(refuse_allocations as fn(_, _), 3), (refuse_commands, 6)] {
        for point in 0..points {
            refuse(ctx, point..point + 2);
            let outcome = read_npz::<f32>(ctx, fixture("csr"));
            assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{point}: {outcome:?}");
            assert_eq!(ctx.memory().in_use, in_use);
            assert_eq!(entries::<f32>(ctx, "csr").unwrap(), expected);
        }
    }
}
