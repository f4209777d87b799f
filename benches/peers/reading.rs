//! Reading large files from the page cache, beside SciPy. Matrix Market goes to arrays on the host,
//! which both sides parse on every core. An `.npz` file goes on to the device, in memory that is new
//! each time, as SciPy's is.

use std::fs;
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::io::{FileElement, GraphReader, MatrixMarketWriter, NpzWriter, Triplets};
use sparsecl::io::{generate, read_matrix_market};
use sparsecl::{Context, Result};

use crate::python::Python;
use crate::timing::timed;
use crate::turns::medians_in_turns;

pub const NAME: &str = "read Matrix Market";
pub const NPZ: &str = "load npz";

pub fn report() -> Result<()> {
    println!("\nReading rmat-19 as a Matrix Market file. Times are in ms.\n");
    println!("| field | MB | sparsecl | scipy.io.mmread | ratio | SciPy | target 1 |");
    println!("|---|--:|--:|--:|--:|---|---|");
    compare::<_, f64>("real", real()?, |value| value)?;
    compare::<i64, i64>("integer", generate::rmat(19, 16, 1)?, |value| value as f64)?;
    // SciPy gives a pattern as `f64`, so this side does too.
    compare::<bool, f64>("pattern", generate::rmat(19, 16, 1)?, |value| value)
}

fn real() -> Result<Triplets<f64>> {
    let mut real = generate::rmat::<f64>(19, 16, 1)?;
    let mut random = Pcg64::seed_from_u64(2);
    (real.entries.iter_mut()).for_each(|entry| entry.2 = random.random_range(-1.0..1.0));
    Ok(real)
}

fn megabytes(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len() / 1_000_000)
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
    let megabytes = megabytes(&path);
    let (ratio, verdict) = (scipy / ours, if ours <= scipy { "met" } else { "MISSED" });
    println!(
        "| {field} | {megabytes} | {ours:.0} | {scipy:.0} | {ratio:.2} | {version} | {verdict} |"
    );
    Ok(())
}

pub fn report_npz() -> Result<()> {
    println!("\nLoading rmat-19 to the device. Times are in ms.\n");
    println!(
        "| values | MB | .npz | Matrix Market | ratio | target 8 | load_npz | ratio | target 1 | SciPy |"
    );
    println!("|---|--:|--:|--:|--:|---|--:|--:|---|---|");
    let ctx = &Context::builder().pool_limit(0).build()?;
    compare_npz(ctx, "f64", real()?, |value| value)?;
    compare_npz::<i64>(ctx, "i64", generate::rmat(19, 16, 1)?, |value| value as f64)?;
    compare_npz::<bool>(ctx, "pattern", generate::rmat(19, 16, 1)?, f64::from)
}

/// A row for the file as sparsecl writes it, and one for it as `save_npz` does by default.
fn compare_npz<T: FileElement>(
    ctx: &Context,
    values: &str,
    matrix: Triplets<T>,
    as_f64: fn(T) -> f64,
) -> Result<()> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [text, binary] = ["a.mtx", "a.npz"].map(|name| folder.path().join(name));
    MatrixMarketWriter::from_triplets(matrix.clone())?.write(&text)?;
    NpzWriter::from_triplets(matrix)?.write(&binary)?;
    let load = |path: &Path| {
        let graph = GraphReader::new().read::<T>(ctx, path)?;
        ctx.finish().map(|()| graph.adjacency)
    };
    for (peer, kind) in [("load_npz", ""), ("load_deflated_npz", ", deflated")] {
        let (mut python, expected) = Python::start(peer, folder.path());
        for path in [&text, &binary] {
            let found = load(path)?.to_triplets()?.into_iter();
            let found = found.flat_map(|(i, j, value)| [i as f64, j as f64, as_f64(value)]);
            assert!(found.eq(expected.iter().copied()), "SciPy read other entries");
        }
        let ours = [&binary, &text].map(|path| timed(move || load(path).expect("it ran before")));
        let mut sides = Vec::from(ours);
        sides.push(Box::new(|| python.time()));
        let times = medians_in_turns(sides);

        let beside = |time: f64, target: f64| {
            let ratio = time / times[0];
            format!("{time:.0} | {ratio:.2} | {}", if ratio >= target { "met" } else { "MISSED" })
        };
        let (megabytes, version) = (megabytes(&binary), &python.scipy_version);
        let (ours, text, scipy) = (times[0], beside(times[1], 8.0), beside(times[2], 1.0));
        println!("| {values}{kind} | {megabytes} | {ours:.1} | {text} | {scipy} | {version} |");
    }
    Ok(())
}
