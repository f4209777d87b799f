//! `sparsecl bench`

#[cfg(feature = "mpi")]
mod distributed;
mod operation;
mod report;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::builder::RangedU64ValueParser;
use sparsecl::Context;
use sparsecl::io::{AnyTriplets, Triplets};

use crate::console::name_of;
use crate::place::Distribution;
use crate::reading::Reading;
use crate::{Console, Result};
use operation::{Operation, Workload, upload};
use report::Report;

const EXAMPLES: &str = "\
Examples:
  sparsecl bench spmv roads.mtx.gz links.txt
  sparsecl bench spgemm email-Enron.txt.gz --repeats 3 --kernels
  sparsecl bench bfs *.mtx --undirected --json | jq -r '[.input, .median_ms] | @tsv'
  sparsecl generate rmat --scale 16 | sparsecl bench pagerank -";

/// Time an operation on each file, with loading, compiling and uploading apart
///
/// Each file becomes a CSR matrix A of f32. A run lasts until the device has finished, and its
/// result stays there. A file that fails is reported, and the others are still timed.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// What to time
    #[arg(value_enum)]
    op: Operation,

    /// Matrix Market or .npz files or edge lists (text or CSV), plain or gzipped; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print one JSON object for each file, on a line of its own
    #[arg(long)]
    json: bool,

    /// The runs that are timed
    #[arg(short, long, value_name = "N", default_value_t = 11, value_parser = positive())]
    repeats: usize,

    /// The untimed runs before those
    #[arg(short, long, value_name = "N", default_value_t = 3)]
    warmups: usize,

    /// List each kernel's time on the device, which slows launches a little
    #[arg(short, long)]
    pub kernels: bool,

    /// Let `kronecker`, `spgemm` and `spgemm-top` use only as much of A as gives this many products
    #[arg(long, value_name = "N", default_value_t = 1 << 26, value_parser = positive())]
    max_products: usize,

    #[command(flatten)]
    pub distribution: Distribution,

    #[command(flatten)]
    reading: Reading,
}

fn positive() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=u32::MAX.into())
}

impl Bench {
    pub fn run(self, console: &mut Console) -> Result {
        let ctx = match console.is_distributed() {
            true => console.context()?,
            false => Context::builder().time_kernels(self.kernels).build()?,
        };
        let mut timed = 0;
        for file in &self.files {
            let report = match self.measure(&ctx, console, file) {
                Ok(report) => report,
                Err(error) if self.files.len() == 1 => return Err(error),
                Err(error) => {
                    console.tell(format_args!("error: {error}"));
                    continue;
                }
            };
            match (self.json, timed) {
                (true, _) => writeln!(console, "{}", report.json()),
                (false, 0) => write!(console, "{report}"),
                (false, _) => write!(console, "\n{report}"),
            }?;
            console.flush()?;
            timed += 1;
        }
        match self.files.len() - timed {
            0 => Ok(()),
            failed => Err(format!("{failed} of {} files failed", self.files.len()).into()),
        }
    }

    fn measure<'a>(
        &'a self,
        ctx: &'a Context,
        console: &mut Console,
        file: &'a Path,
    ) -> Result<Report<'a>> {
        let start = Instant::now();
        let contents = self.reading.contents(console, file, &self.op.reader(&self.reading))?;
        let host = as_f32(contents.triplets)?;
        let load = start.elapsed();
        let named = |error| format!("{}: {error}", name_of(file));
        let bench = sparsecl::bench::Bench::new().warmups(self.warmups).repeats(self.repeats);
        let (shape, max_products) = (host.shape, self.max_products as u64);

        #[cfg(feature = "mpi")]
        if let Some(cluster) = &console.cluster {
            let own = host.entries.iter().copied();
            let spread = || sparsecl::distributed::DistMatrix::from_triplets(cluster, shape, own);
            let (a, upload) = distributed::timed(cluster, spread).map_err(named)?;
            let (entries, workload) =
                (a.nnz() as usize, distributed::Workload { a, share: &host, bench, max_products });
            let outcome = cluster.together(|| workload.run(self.op)).map_err(named)?;
            let outcome =
                outcome.ok_or(format!("--distributed can time {}", distributed::OPERATIONS))?;
            return Ok(Report { settings: self, ctx, file, shape, entries, load, upload, outcome });
        }

        let mut a = None;
        let uploading = || upload(ctx, host.shape, &host.entries).map(|new| a = Some(new));
        let uploaded = sparsecl::bench::Bench::new()
            .warmups(0)
            .repeats(1)
            .run(ctx, uploading)
            .map_err(named)?;
        let workload = Workload {
            a: a.ok_or("nothing was uploaded")?,
            entries: &host.entries,
            bench,
            max_products,
            at_start: ctx.stats(),
        };
        let mut outcome = workload.run(self.op).map_err(named)?;
        outcome.measured.compile += uploaded.compile;
        Ok(Report {
            settings: self,
            ctx,
            file,
            shape,
            entries: host.entries.len(),
            load,
            upload: uploaded.first_call,
            outcome,
        })
    }
}

/// Any file's values in one type, so that times compare. A complex value becomes its modulus.
fn as_f32(triplets: AnyTriplets) -> Result<Triplets<f32>> {
    Ok(match triplets {
        AnyTriplets::Pattern(triplets) => triplets.map(|_| 1.0),
        AnyTriplets::Integer(triplets) => triplets.map(|value| value as f32),
        AnyTriplets::Unsigned(triplets) => triplets.map(|value| value as f32),
        AnyTriplets::Real(triplets) => triplets.map(|value| value as f32),
        AnyTriplets::Complex(triplets) => triplets.map(|(re, im)| re.hypot(im) as f32),
        _ => return Err("values of this kind cannot be timed".into()),
    })
}
