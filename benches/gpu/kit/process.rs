//! Running a program that may crash, or hang in a driver.
#![allow(unsafe_code)]

use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// Dropping it kills the program and its children, and does not wait for them.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
    errors: NamedTempFile,
    start: Instant,
}

pub struct Ended {
    /// `None` if its time ran out.
    pub status: Option<ExitStatus>,
    pub output: String,
    pub errors: String,
    pub time: Duration,
}

impl Running {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let errors = NamedTempFile::new()?;
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.reopen()?);
        // SAFETY: between fork and exec this makes one system call, by which the child dies with us.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            })
        };
        let mut child = command.process_group(0).spawn()?;
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n');
        let mut output = output.map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(text(&line))));
        Ok(Self { child, lines, errors, start: Instant::now() })
    }

    pub fn next_line(&self, end: Instant) -> Result<String, RecvTimeoutError> {
        let left = end.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout)?;
        self.lines.recv_timeout(left)
    }

    /// Lets it run until `end` at the latest.
    pub fn finish(mut self, end: Instant) -> Ended {
        let status = loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < end => thread::sleep(Duration::from_millis(10)),
                status => break status.ok().flatten(),
            }
        };
        let time = self.start.elapsed();
        self.kill();
        // An unfinished line names what hung, and arrives once the pipe has closed.
        let soon = Instant::now() + Duration::from_secs(1);
        let output = std::iter::from_fn(|| Some(self.next_line(soon).ok()? + "\n")).collect();
        let mut errors = Vec::new();
        _ = self.errors.read_to_end(&mut errors);
        Ended { status, output, errors: text(&errors), time }
    }

    fn kill(&self) {
        // SAFETY: it takes no pointers, and the child leads this group.
        unsafe { libc::killpg(self.child.id() as i32, libc::SIGKILL) };
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Ended {
    pub fn has_passed(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn outcome(&self) -> String {
        match self.status {
            _ if self.has_passed() => "passed".into(),
            Some(status) => format!("FAILED with {status}"),
            None => "FAILED: out of time".into(),
        }
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
