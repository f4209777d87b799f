//! The Matrix Market writer.

use std::fs;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::Error;
use sparsecl::io::{
    FileElement, MatrixMarketWriter, Triplets, read_matrix_market, write_matrix_market,
};
use sparsecl::prelude::*;

use super::with_file;
use crate::support::contexts;

fn row<T: FileElement>(values: &[T]) -> ClMatrix<T> {
    let entries = values.iter().enumerate().map(|(j, &value)| (0, j, value));
    ClMatrix::from_triplets(&contexts()[0], (1, values.len()), entries).unwrap()
}

fn text<T: FileElement>(writer: &MatrixMarketWriter<T>) -> String {
    let mut bytes = Vec::new();
    writer.write_to(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// What `values` become when written to a file of this name and read as `U`.
fn read_back<T: FileElement, U: FileElement>(name: &str, values: &[T]) -> Vec<U> {
    with_file(name, "old", |path| {
        write_matrix_market(path, &row(values)).unwrap();
        let file = read_matrix_market::<U>(path).unwrap();
        assert_eq!(file.shape, (1, values.len()));
        file.entries.iter().map(|entry| entry.2).collect()
    })
}

#[test]
fn the_text_is_frozen() {
    let values = [1.0, -0.0, 0.1, 2.5e-7, 1e16, f64::NEG_INFINITY, f64::NAN];
    let entries = values.into_iter().enumerate().map(|(k, v)| (k / 3, k % 3, v));
    let a = ClMatrix::from_triplets(&contexts()[0], (4, 4_000_000_000), entries).unwrap();
    assert_eq!(
        text(&MatrixMarketWriter::new(&a).unwrap().comment("a\n\nb")),
        "%%MatrixMarket matrix coordinate real general\n% a\n%\n% b\n4 4000000000 7\n\
         1 1 1\n1 2 -0\n1 3 0.1\n2 1 2.5e-7\n2 2 1e16\n2 3 -inf\n3 1 nan\n"
    );

    #[track_caller]
    fn assert_written<T: FileElement>(value: T, field: &str, entry: &str) {
        let expected =
            format!("%%MatrixMarket matrix coordinate {field} general\n1 1 1\n{entry}\n");
        let writer = MatrixMarketWriter::new(&row(&[value])).unwrap();
        assert_eq!(text(&writer), expected);
    }
    assert_written(true, "pattern", "1 1");
    assert_written(false, "integer", "1 1 0");
    assert_written(-7_i8, "integer", "1 1 -7");
    assert_written(7_u64, "integer", "1 1 7");
    assert_written(u64::MAX, "unsigned-integer", "1 1 18446744073709551615");
    assert_written(0.1_f32, "real", "1 1 0.10000000149011612");
    assert_written((1.5, -2.0), "complex", "1 1 1.5 -2");
}

#[test]
fn values_read_back_exactly() {
    let mut random = Pcg64::seed_from_u64(1);
    let bits: Vec<u64> = (0..2000).map(|_| random.random()).collect();
    let doubles = bits.iter().map(|&bits| f64::from_bits(bits));
    let doubles: Vec<_> = doubles.filter(|value| !value.is_nan()).collect();
    assert_eq!(read_back::<_, f64>("a.mtx.gz", &doubles), doubles);

    let singles = bits.iter().map(|&bits| f32::from_bits(bits as u32));
    let singles: Vec<_> = singles.filter(|value| !value.is_nan()).collect();
    let widened: Vec<f64> = singles.iter().map(|&value| value.into()).collect();
    assert_eq!(read_back::<_, f32>("a.mtx", &singles), singles);
    assert_eq!(read_back::<_, f64>("a.mtx", &singles), widened);

    assert_eq!(read_back::<_, u64>("a.mtx", &bits), bits);
    assert_eq!(read_back::<_, i64>("a.mtx", &[i64::MIN]), [i64::MIN]);
    assert_eq!(read_back::<_, bool>("a.mtx", &[true, false]), [true, false]);
    assert!(read_back::<_, f64>("a.mtx", &[-0.0])[0].is_sign_negative());
    assert!(read_back::<f64, f64>("a.mtx", &[]).is_empty());
}

#[test]
fn a_comment_never_becomes_data() {
    let long = "é".repeat(1 << 20);
    let comment = format!("x\n9 9 1\r9 9 9\r\n%%MatrixMarket\u{b}8 8\u{2028}7 7\0{long}");
    let writer = MatrixMarketWriter::new(&row(&[5])).unwrap();
    let text = text(&writer.comment(&comment));
    let data: Vec<_> = text.lines().filter(|line| !line.starts_with('%')).collect();
    assert_eq!(data, ["1 1 1", "1 1 5"]);
    assert!(text.lines().all(|line| line.len() <= 1024));
    let file = with_file("a.mtx", text, |path| read_matrix_market::<i32>(path));
    assert_eq!(file.unwrap().entries, [(0, 0, 5)]);
}

#[test]
fn entries_on_the_host_must_lie_within_their_shape() {
    let (shape, entries) = ((2, 3), vec![(1, 2, 1), (2, 0, 1)]);
    let outcome = MatrixMarketWriter::from_triplets(sparsecl::io::Triplets { shape, entries });
    assert!(matches!(outcome, Err(Error::IndexOutOfRange { index: (2, 0), .. })));
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for wanted in [folder.path().join("missing/a.mtx"), folder.path().into()] {
        let outcome = write_matrix_market(&wanted, &row(&[1]));
        assert!(matches!(outcome, Err(Error::Io { path, .. }) if path == wanted));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_symbolic_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    with_file("a.mtx", "old", |path| {
        let link = path.with_file_name("link.mtx");
        symlink("a.mtx", &link).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o640)).unwrap();
        write_matrix_market(&link, &row(&[3])).unwrap();
        assert!(link.is_symlink());
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(read_matrix_market(path).unwrap().entries, [(0, 0, 3)]);
    });
}

#[test]
fn text_is_not_written_under_a_binary_formats_name() {
    let (shape, entries) = ((1, 1), vec![(0, 0, 1)]);
    let writer = MatrixMarketWriter::from_triplets(Triplets { shape, entries }).unwrap();
    for name in ["x.npz", "x.NPY", "x.mtx.bz2", "x.parquet.gz"] {
        with_file(name, "old", |path| {
            let error = writer.write(path).unwrap_err().to_string();
            assert!(error.contains("is a binary format"), "{error}");
            assert_eq!(std::fs::read(path).unwrap(), b"old");
        });
    }
}

#[test]
fn an_array_runs_down_the_columns_and_has_every_entry() {
    let array =
        |entries| MatrixMarketWriter::from_triplets(Triplets { shape: (2, 2), entries })?.array();
    let mut text = Vec::new();
    let full = array(vec![(0, 0, 1), (0, 1, 2), (1, 0, 0), (1, 1, 4)]);
    full.unwrap().write_to(&mut text).unwrap();
    assert_eq!(text, b"%%MatrixMarket matrix array integer general\n2 2\n 1\n 0\n 2\n 4\n");
    assert!(array(vec![(0, 0, 1), (0, 1, 2), (0, 1, 0), (1, 1, 4)]).is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_during_a_write_leaves_the_old_file_and_no_other() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    const TARGET: &str = "SPARSECL_TEST_TARGET";
    const SIGNAL: &str = "SPARSECL_TEST_SIGNAL";
    if let (Ok(target), Ok(signal)) = (std::env::var(TARGET), std::env::var(SIGNAL)) {
        let written = sparsecl::__private::write_file(target, |out| {
            out.write_all(b"half of the new")?;
            let signal = signal.parse().unwrap();
            #[allow(unsafe_code)]
            // SAFETY: it only ends this child, even if its parent ignores the signal.
            unsafe {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            Ok(())
        });
        return written.unwrap();
    }
    with_file("old.mtx", "old", |old| {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL] {
            for target in [old, &old.with_file_name("new.mtx")] {
                let mut child = Command::new(std::env::current_exe().unwrap());
                child.args(["--exact", std::thread::current().name().unwrap()]);
                child.env(TARGET, target).env(SIGNAL, signal.to_string());
                assert_eq!(child.output().unwrap().status.signal(), Some(signal));
                assert_eq!(fs::read_dir(old.parent().unwrap()).unwrap().count(), 1);
                assert_eq!(fs::read_to_string(old).unwrap(), "old");
            }
        }
    });
}
