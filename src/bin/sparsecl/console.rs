//! What a subcommand runs in: the standard streams, the device, and the display of progress.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::mem;
use std::path::Path;

use sparsecl::Context;
use sparsecl::io::Input;

use crate::Result;
use crate::progress::Progress;

/// Writing to it prints the result, and ends the display of progress.
pub struct Console {
    out: BufWriter<StdoutLock<'static>>,
    progress: Progress,
    ctx: Option<Context>,
    has_read_stdin: bool,
    /// Whether another process speaks for this one.
    pub is_quiet: bool,
    #[cfg(feature = "mpi")]
    pub cluster: Option<sparsecl::distributed::Cluster>,
}

/// Whether a file's name stands for standard input or output.
pub fn is_standard(file: &Path) -> bool {
    file.as_os_str() == "-"
}

/// What messages call an input.
pub fn name_of(file: &Path) -> String {
    match is_standard(file) {
        true => "standard input".into(),
        false => file.display().to_string(),
    }
}

impl Console {
    pub fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            progress: Progress::start(),
            ctx: None,
            has_read_stdin: false,
            is_quiet: false,
            #[cfg(feature = "mpi")]
            cluster: None,
        }
    }

    pub fn is_distributed(&self) -> bool {
        #[cfg(feature = "mpi")]
        return self.cluster.is_some();
        #[cfg(not(feature = "mpi"))]
        false
    }

    /// Whether something holds in any of the run's processes.
    pub fn anywhere(&self, holds: bool) -> Result<bool> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.all_gather(&[holds])?.contains(&true));
        }
        Ok(holds)
    }

    /// The run's one context, whose work shows as progress.
    pub fn context(&mut self) -> Result<Context> {
        #[cfg(feature = "mpi")]
        if let Some(cluster) = &self.cluster {
            return Ok(cluster.context().clone());
        }
        let ctx = self.ctx.take().map_or_else(Context::new, Ok)?;
        self.progress.watch(&ctx);
        Ok(self.ctx.insert(ctx).clone())
    }

    /// A file, or standard input for `-`, whose reading shows as progress.
    pub fn open(&mut self, file: &Path) -> Result<Input<'static>> {
        let input = match is_standard(file) {
            false => Input::from(file),
            true if mem::replace(&mut self.has_read_stdin, true) => {
                return Err("only one file can be `-`: standard input is read once".into());
            }
            true => Input::stream(name_of(file), io::stdin()),
        };
        Ok(input.on_progress(self.progress.reading(name_of(file))))
    }

    /// Prints a line on standard error. Unlike `eprintln!`, it survives a closed one.
    pub fn tell(&self, message: impl Display) {
        if !self.is_quiet {
            (self.progress).suspend(|| _ = writeln!(io::stderr(), "{message}"));
        }
    }

    /// Tells of something that the user may not expect, but that is no error.
    pub fn note(&self, message: impl Display) {
        self.tell(format_args!("note: {message}"));
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.stop();
        if self.is_quiet { Ok(bytes.len()) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
