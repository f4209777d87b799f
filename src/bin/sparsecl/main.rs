//! The command line. Results go to standard output, and everything else to standard error.

mod aggregate;
mod bfs;
mod devices;
mod generate;
mod input;
mod kronecker;
mod multiply;
mod output;
mod pagerank;
mod triangles;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const SETTINGS: &str = "\
Environment:
  SPARSECL_DEVICE    A device's index, or part of its name [default: the strongest GPU, else the CPU]
  SPARSECL_SCHEDULE  The shape of the kernels, `cpu` or `gpu` [default: to suit the device]
  SPARSECL_CACHE     The folder for compiled kernels";

/// Graph algorithms and sparse algebra on any OpenCL device
#[derive(Parser)]
#[command(version, after_help = SETTINGS)]
enum Command {
    Devices(devices::Devices),
    Bfs(bfs::Bfs),
    Pagerank(pagerank::Pagerank),
    Aggregate(aggregate::Aggregate),
    Kronecker(kronecker::Kronecker),
    Triangles(triangles::Triangles),
    Multiply(multiply::Multiply),
    Generate(generate::Generate),
}

impl Command {
    fn run(self, out: &mut impl Write) -> Result {
        match self {
            Self::Devices(command) => command.run(out),
            Self::Bfs(command) => command.run(out),
            Self::Pagerank(command) => command.run(out),
            Self::Aggregate(command) => command.run(out),
            Self::Kronecker(command) => command.run(out),
            Self::Triangles(command) => command.run(out),
            Self::Multiply(command) => command.run(out),
            Self::Generate(command) => command.run(out),
        }?;
        Ok(out.flush()?)
    }
}

fn main() -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let Err(error) = Command::parse().run(&mut out) else {
        return ExitCode::SUCCESS;
    };
    // The library wraps its own I/O errors, so a bare one is from standard output.
    match error.downcast_ref::<io::Error>() {
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Some(error) => output::tell(format_args!("error: cannot write the result: {error}")),
        None => output::tell(format_args!("error: {error}")),
    }
    ExitCode::FAILURE
}
