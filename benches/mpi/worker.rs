//! One of our processes. The same lines run each task on one device and on a cluster.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Instant;

use sparsecl::algorithm::{self, PageRank};
use sparsecl::distributed::{self, Cluster, DistVector};
use sparsecl::io::{FileElement, GraphReader};
use sparsecl::prelude::*;

use crate::Result;
use crate::turns::in_milliseconds;

const ITERATIONS: usize = 20;

/// Runs once. If asked, it gives the entries of the result and a sum that depends on their places.
type Task = Box<dyn FnMut(bool) -> sparsecl::Result<Option<[f64; 2]>>>;

fn weighted<T: Number>() -> Op<(u32, T), Option<f64>> {
    op!(|i: u32, value: T| Some(f64::from(i % 7 + 1) * value.cast::<f64>()))
}

macro_rules! digest {
    ($is_wanted:expr, $entries:expr, $vector:expr) => {
        Ok(match $is_wanted {
            true => {
                Some([$entries as f64, $vector.map_indexed(&weighted())?.sum()?.unwrap_or(0.0)])
            }
            false => None,
        })
    };
}

/// Defines `$name`, which reads a file and gives what then prepares the task.
macro_rules! tasks {
    ($name:ident, $place:ty, $vector:ident, $read:ident, $pagerank:ident, $bfs:path) => {
        fn $name<T: Float + FileElement>(
            place: &$place,
            task: &str,
            file: &str,
        ) -> Result<Box<dyn FnOnce() -> sparsecl::Result<Task>>> {
            let times = Semiring::<T, T, T>::plus_times();
            if task == "bfs" {
                let graph = GraphReader::new().undirected(true).merge(sparsecl::io::Merge::Max);
                let a = graph.$read::<bool>(place, file)?.adjacency;
                let source =
                    a.rows().count()?.to_pairs()?.iter().max_by_key(|it| it.1).map_or(0, |it| it.0);
                return Ok(Box::new(move || {
                    Ok(Box::new(move |wants| {
                        $bfs(&a, source).and_then(|y| digest!(wants, y.nnz(), y))
                    }))
                }));
            }
            let a = GraphReader::new().$read::<T>(place, file)?.adjacency;
            let (x, task) = ($vector::fill(place, a.shape().1, T::one())?, task.to_owned());
            let x = x.map_indexed(&op!(|i: u32, _| Some((i % 3 + 1).cast::<T>())))?;
            Ok(Box::new(move || {
                Ok(match &*task {
                    "pagerank" => Box::new(move |wants| {
                        let y = PageRank::new().iterations(ITERATIONS).$pagerank::<T>(&a)?;
                        digest!(wants, y.nnz(), y)
                    }),
                    "spgemm-f32" | "spgemm-f64" => Box::new(move |wants| {
                        let c = a.spgemm(&a, &times)?;
                        digest!(wants, c.nnz(), c.rows().sum()?)
                    }),
                    _ => {
                        let a = a.prepare()?;
                        Box::new(move |wants| {
                            a.spmv(&x, &times).and_then(|y| digest!(wants, y.len(), y))
                        })
                    }
                })
            }))
        }
    };
}
tasks!(on_device, Context, ClVector, read, run, algorithm::bfs);
tasks!(
    on_cluster,
    Cluster,
    DistVector,
    read_distributed,
    run_distributed,
    distributed::algorithm::bfs
);

pub fn serve(socket: &Path) -> Result {
    if !std::env::args().any(|word| word == "--distributed") {
        sparsecl::__private::pin_pocl_workers();
        return answer(socket, &Context::new()?, None);
    }
    distributed::share_cores();
    let universe = sparsecl::mpi::initialize().ok_or("MPI has started already")?;
    let cluster = Cluster::open(&universe.world(), |defaults| defaults)?;
    answer(socket, cluster.context(), Some(&cluster))
}

fn answer(socket: &Path, ctx: &Context, cluster: Option<&Cluster>) -> Result {
    let (mut stream, mut task) = (UnixStream::connect(socket)?, None::<Task>);
    let sent = || cluster.map_or(0, |cluster| cluster.traffic().bytes);
    let start = || {
        ctx.finish()?;
        cluster.map_or(Ok(()), |cluster| cluster.together(|| Ok(()))).map(|()| Instant::now())
    };
    let since = |start: Instant| ctx.finish().map(|()| in_milliseconds(start.elapsed()));
    for line in BufReader::new(stream.try_clone()?).lines() {
        let numbers = match (&*line?, &mut task) {
            ("run", Some(task)) => {
                let (before, start) = (sent(), start()?);
                task(false)?;
                vec![since(start)?, (sent() - before) as f64]
            }
            ("digest", Some(task)) => task(true)?.into_iter().flatten().collect(),
            ("peaks", _) => vec![resident_peak()?, ctx.memory().peak as f64 / f64::from(1 << 20)],
            (line, _) => {
                let (name, file) = line.split_once(' ').ok_or("no file is named")?;
                let prepare = match (cluster, name.ends_with("f64")) {
                    (None, false) => on_device::<f32>(ctx, name, file),
                    (None, true) => on_device::<f64>(ctx, name, file),
                    (Some(cluster), false) => on_cluster::<f32>(cluster, name, file),
                    (Some(cluster), true) => on_cluster::<f64>(cluster, name, file),
                }?;
                let (start, task) = (start()?, task.insert(prepare()?));
                task(false)?;
                vec![since(start)?]
            }
        };
        let line = Vec::from_iter(numbers.iter().map(f64::to_string)).join(" ") + "\n";
        stream.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// In MiB. On a CPU it includes the device's memory.
fn resident_peak() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
}
