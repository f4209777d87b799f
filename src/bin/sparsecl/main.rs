//! The command line. Results go to standard output, and everything else to standard error.

mod command;
mod console;
#[cfg(feature = "mpi")]
mod distributed;
mod export;
mod input;
mod names;
mod numbers;
mod operand;
mod output;
mod place;
mod progress;
mod reading;
mod source;
mod spy;
mod value;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use sparsecl::__private::{ExitWhenFull, compile_pocl_kernels_once, pin_pocl_workers};

use command::Command;
use console::Console;

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

#[cfg(not(feature = "mpi"))]
const NO_MPI: &str = "--distributed needs a build with MPI; install its library (Debian: \
    `libopenmpi-dev openmpi-bin libclang-dev`), and give `cargo install` the option `--features mpi`";

type Result<T = (), E = Box<dyn Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let command = Command::parse();
    compile_pocl_kernels_once(); // Before the console starts a thread.
    if command.is_distributed() {
        #[cfg(feature = "mpi")]
        return distributed::run(command);
        #[cfg(not(feature = "mpi"))]
        return finish(&Console::new(), Some(NO_MPI.into()));
    }
    pin_pocl_workers();
    let mut console = Console::new();
    let complaint = complaint(command, &mut console);
    finish(&console, complaint)
}

/// Runs the command, and says what went wrong. That is empty if only the output's reader has left.
fn complaint(command: Command, console: &mut Console) -> Option<String> {
    let error = command.run(console).and_then(|()| Ok(console.flush()?)).err()?;
    // The library wraps its own I/O errors, so a bare one is from standard output.
    let is_closed = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    Some(match (error.downcast_ref(), error.downcast_ref()) {
        (Some(cause), _) | (_, Some(sparsecl::Error::Io { cause, .. })) if is_closed(cause) => {
            String::new()
        }
        (Some(cause), _) => format!("cannot write the result: {cause}"),
        _ => error.to_string(),
    })
}

fn finish(console: &Console, complaint: Option<String>) -> ExitCode {
    let Some(complaint) = complaint.filter(|complaint| !complaint.is_empty()) else {
        return ExitCode::SUCCESS;
    };
    console.tell(format_args!("error: {complaint}"));
    ExitCode::FAILURE
}
