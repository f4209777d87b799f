//! Two processes of one core each, beside one process on both cores and beside PETSc.
//!
//! `make bench-mpi` runs it. Each side is a job that stays alive, and sleeps on a socket while
//! another has its turn. A job reads its input from a file, as a user's would.

mod job;
#[path = "../common/turns.rs"]
#[expect(dead_code, reason = "the jobs time themselves")]
mod turns;
mod worker;

use std::path::{Path, PathBuf};

use job::{Job, Side};
use sparsecl::io::{NpzWriter, Triplets, generate};
use turns::{TimedSide, medians_in_turns};

type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// A task of `worker.rs` and `petsc.py`, its input, the peer of two processes, and the target.
const CONTESTS: [(&str, &str, Side, f64); 8] = [
    ("spmv-f32", "rmat-21", Side::One, 0.7),
    ("pagerank", "rmat-21", Side::One, 0.7),
    ("spgemm-f32", "rmat-15", Side::One, 0.7),
    ("bfs", "rmat-21", Side::One, 0.7),
    ("spmv-f64", "grid-1000", Side::Petsc, 1.2),
    ("spmv-f64", "rmat-21", Side::Petsc, 1.2),
    ("spgemm-f64", "grid-1000", Side::Petsc, 2.0),
    ("spgemm-f64", "rmat-15", Side::Petsc, 2.0),
];
const FOOTPRINTS: [(&str, &str); 3] =
    [("pagerank", "rmat-21"), ("spmv-f64", "grid-1000"), ("spgemm-f32", "rmat-15")];

fn main() -> Result {
    if let Some(socket) = std::env::var_os(job::SOCKET) {
        return worker::serve(socket.as_ref());
    }
    let only = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    let is_wanted = |name: String| only.iter().all(|word| name.contains(word));

    println!(
        "| Task | Input | Peer | Peer, ms | Ours, ms | Ratio | Target | Once, ms: peer | ours | Bytes sent |"
    );
    for (task, input, peer, target) in CONTESTS {
        if is_wanted(format!("speed {task} {input}")) {
            contest(task, input, peer, target)?;
        }
    }
    println!(
        "\n| Task | Input | Processes | Peak, MiB: one process | each | Over its share | On the device: one | each | Over its share |"
    );
    for (task, input) in FOOTPRINTS {
        if is_wanted(format!("memory {task} {input}")) {
            footprints(task, input)?;
        }
    }
    Ok(())
}

fn contest(task: &str, input: &str, peer: Side, target: f64) -> Result {
    let file = file_of(input)?;
    let (mut theirs, mut ours) = (Job::start(peer)?, Job::start(Side::Several(2))?);
    // The first time compiles.
    ours.prepare(task, &file_of("rmat-11")?)?;
    theirs.prepare(task, &file_of("rmat-11")?)?;
    let (peer_once, once) = (theirs.prepare(task, &file)?, ours.prepare(task, &file)?);
    let (expected, found) = (theirs.ask("digest")?, ours.ask("digest")?);
    let is_near = (found[1] - expected[1]).abs() <= 1e-4 * expected[1];
    assert!(found[0] == expected[0] && is_near, "{task}: {found:?}, not {expected:?}");

    // A block is transposed once doing without has cost as much.
    for _ in 0..if task == "bfs" { 8 } else { 0 } {
        theirs.ask("run").and(ours.ask("run"))?;
    }
    let bytes = ours.ask("run")?[1];
    let time = |mut job: Job| Box::new(move || job.ask("run").unwrap()[0]) as TimedSide;
    let [peer_ms, ms] = medians_in_turns(vec![time(theirs), time(ours)])[..] else {
        unreachable!()
    };
    let ratio = peer_ms / ms;
    println!(
        "| {task} | {input} | {peer:?} | {peer_ms:.2} | {ms:.2} | {ratio:.2} | {target} | \
         {peer_once:.0} | {once:.0} | {bytes} |"
    );
    Ok(())
}

/// From reading the file to the result, beyond what the same job takes for a tiny input.
fn footprints(task: &str, input: &str) -> Result {
    let peaks = |side| -> Result<[f64; 2]> {
        let mut job = Job::start(side)?;
        let before = job.prepare(task, &file_of("rmat-11")?).and_then(|_| job.ask("peaks"))?;
        let after = job.prepare(task, &file_of(input)?).and_then(|_| job.ask("peaks"))?;
        Ok([after[0] - before[0], after[1]])
    };
    let whole = peaks(Side::One)?;
    for processes in [2, 4] {
        let each = peaks(Side::Several(processes))?;
        let [host, device] = [0, 1].map(|at| {
            format!(
                "{:.0} | {:.0} | {:.2}",
                whole[at],
                each[at],
                each[at] * processes as f64 / whole[at]
            )
        });
        println!("| {task} | {input} | {processes} | {host} | {device} |");
    }
    Ok(())
}

/// Generated the first time that it is needed.
fn file_of(input: &str) -> Result<PathBuf> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mpi-{input}.npz"));
    if !path.exists() {
        let entries: Triplets<f32> = match input.split_once('-') {
            Some(("rmat", scale)) => generate::rmat(scale.parse()?, 16, 1)?,
            _ => generate::grid(1000, 1000, 1)?,
        };
        NpzWriter::from_triplets(entries)?.write(&path)?;
    }
    Ok(path)
}
