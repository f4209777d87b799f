//! Reading a large Matrix Market file beside `scipy.io.mmread`. Both sides parse on every core,
//! from the page cache to arrays on the host, and free those within the time.

use std::fs;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::Result;
use sparsecl::io::{FileElement, MatrixMarketWriter, Triplets, generate, read_matrix_market};

use crate::python::Python;
use crate::timing::timed;
use crate::turns::medians_in_turns;

pub const NAME: &str = "read Matrix Market";

pub fn report() -> Result<()> {
    println!("\nReading rmat-19 as a Matrix Market file. Times are in ms.\n");
    println!("| field | MB | sparsecl | scipy.io.mmread | ratio | SciPy | target 1 |");
    println!("|---|--:|--:|--:|--:|---|---|");
    let mut real = generate::rmat::<f64>(19, 16, 1)?;
    let mut random = Pcg64::seed_from_u64(2);
    (real.entries.iter_mut()).for_each(|entry| entry.2 = random.random_range(-1.0..1.0));
    compare::<_, f64>("real", real, |value| value)?;
    compare::<i64, i64>("integer", generate::rmat(19, 16, 1)?, |value| value as f64)?;
    // SciPy gives a pattern as `f64`, so this side does too.
    compare::<bool, f64>("pattern", generate::rmat(19, 16, 1)?, |value| value)
}

fn compare<Written: FileElement, Read: FileElement>(
    field: &str,
    matrix: Triplets<Written>,
    as_f64: fn(Read) -> f64,
) -> Result<()> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("a.mtx");
    MatrixMarketWriter::from_triplets(matrix)?.write(&path)?;

    let (mut python, expected) = Python::start("mmread", folder.path());
    let found = read_matrix_market(&path)?.entries.into_iter();
    let found = found.flat_map(|(row, column, value)| [row as f64, column as f64, as_f64(value)]);
    assert!(found.eq(expected), "SciPy read other entries");

    let ours = timed(|| read_matrix_market::<Read>(&path).expect("it ran before"));
    let times = medians_in_turns(vec![ours, Box::new(|| python.time())]);

    let (ours, scipy, version) = (times[0], times[1], &python.scipy_version);
    let megabytes = fs::metadata(&path).map_or(0, |file| file.len() / 1_000_000);
    let (ratio, verdict) = (scipy / ours, if ours <= scipy { "met" } else { "MISSED" });
    println!(
        "| {field} | {megabytes} | {ours:.0} | {scipy:.0} | {ratio:.2} | {version} | {verdict} |"
    );
    Ok(())
}
