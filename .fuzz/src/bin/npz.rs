//! `.npz` files: every reader must find the same positions, which must survive being written.

#![no_main]

use std::io::{self, Cursor};

use sparsecl::io::{FileElement, GraphReader, Input, NpzWriter};
use sparsecl_fuzz::{Case, Positions, assert_same, positions};
use zip::write::SimpleFileOptions;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(mut case) = Case::new(data) else { return };
    let mended = with_right_checksums(case.file).filter(|_| case.element < 128);
    case.file = mended.as_deref().unwrap_or(case.file);
    if !case.file.starts_with(b"PK\x03\x04") {
        return;
    }
    let found = match case.element % 4 {
        0 => round_trip::<f64>(&case),
        1 => round_trip::<i8>(&case),
        2 => round_trip::<bool>(&case),
        _ => round_trip::<(f32, f32)>(&case),
    };
    case.check_contents(found);
});

/// Otherwise next to no change to an array would get past its checksum.
fn with_right_checksums(file: &[u8]) -> Option<Vec<u8>> {
    let mut old = zip::ZipArchive::new(Cursor::new(file)).ok()?;
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut array = old.by_index_raw(index).ok()?;
        new.start_file(array.name().ok()?, SimpleFileOptions::default()).ok()?;
        io::copy(&mut array, &mut new).ok()?;
    }
    Some(new.finish().ok()?.into_inner())
}

fn round_trip<T: FileElement>(case: &Case) -> Option<Positions> {
    let (matrix, _) = case.read(|input| case.reader().read_edges::<T>(input))?;
    let mut file = Vec::new();
    NpzWriter::from_triplets(matrix.clone()).unwrap().write_to(&mut file).unwrap();
    let again =
        GraphReader::new().rectangular(true).read_edges(Input::stream("written", &file[..]));
    assert_same(&matrix, &again.unwrap().0);
    Some(positions(&matrix))
}
