//! The command line. Results go to standard output, and everything else to standard error.

mod command;
mod console;
mod export;
mod input;
mod names;
mod numbers;
mod operand;
mod output;
mod progress;
mod reading;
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

type Result<T = (), E = Box<dyn Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let command = Command::parse();
    pin_pocl_workers(); // Before the console starts a thread.
    compile_pocl_kernels_once();
    let mut console = Console::new();
    let outcome = command.run(&mut console);
    let Err(error) = outcome.and_then(|()| Ok(console.flush()?)) else {
        return ExitCode::SUCCESS;
    };
    // The library wraps its own I/O errors, so a bare one is from standard output.
    let is_closed = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(cause), _) | (_, Some(sparsecl::Error::Io { cause, .. })) if is_closed(cause) => {
            return ExitCode::SUCCESS;
        }
        (Some(cause), _) => console.tell(format_args!("error: cannot write the result: {cause}")),
        _ => console.tell(format_args!("error: {error}")),
    }
    ExitCode::FAILURE
}
