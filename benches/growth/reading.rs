//! Reading a Matrix Market file, in a process of its own so that the peak is the reader's.

use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use sparsecl::io::read_matrix_market;

use crate::generated::Family;
use crate::ratios::{self, Sample};
use crate::{FACTOR, Result, process_memory};

/// The argument, before a path, that calls [`as_child`].
pub const CHILD: &str = "--read";
const READS: usize = 3;

pub fn report(entries: usize) -> Result {
    // The benchmark reads R-MAT at the scale above its others.
    let (small, large) = (sample(2 * entries)?, sample(2 * FACTOR * entries)?);
    ratios::print_row("read Matrix Market", "rmat", "bytes", [&small, &large]);
    Ok(())
}

fn sample(entries: usize) -> Result<Sample> {
    let file = tempfile::NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR"))?;
    let (a, mut out) = (Family::Rmat.generate(entries), BufWriter::new(&file));
    let (size, entries) = (a.size, a.values.len());
    writeln!(out, "%%MatrixMarket matrix coordinate integer general")?;
    writeln!(out, "{size} {size} {entries}")?;
    for i in 0..size {
        (a.row(i)).try_for_each(|(j, v)| writeln!(out, "{} {} {}", i + 1, j + 1, v as u8))?;
    }
    out.flush()?;
    drop(a);

    let mut child = Command::new(std::env::current_exe()?);
    child.arg(CHILD).arg(file.path()).stderr(Stdio::inherit());
    let reply = String::from_utf8(child.output()?.stdout)?;
    let numbers: Vec<u64> = reply.split_whitespace().flat_map(str::parse).collect();
    match numbers[..] {
        [read, nanoseconds, peak] if read == entries as u64 => Ok(Sample {
            job: file.as_file().metadata()?.len(),
            time: Duration::from_nanos(nanoseconds),
            entries: read,
            peak,
        }),
        _ => Err(format!("the reader did not find {entries} entries: {reply}").into()),
    }
}

/// Prints the entries, the least time in nanoseconds, and what one read adds to the process's peak.
pub fn as_child(path: &str) -> Result {
    let read = || -> Result<_> {
        let (start, file) = (Instant::now(), read_matrix_market::<i64>(path)?);
        Ok((start.elapsed(), file.entries.len()))
    };
    let before = process_memory("VmHWM")?;
    let (mut least, entries) = read()?;
    let peak = process_memory("VmHWM")? - before;
    for _ in 1..READS {
        least = least.min(read()?.0);
    }
    println!("{entries} {} {peak}", least.as_nanos());
    Ok(())
}
