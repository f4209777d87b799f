//! A side's processes, each of which answers a line with a line of numbers.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::Result;

/// The variable that names the socket.
pub const SOCKET: &str = "SPARSECL_BENCH_SOCKET";

#[derive(Clone, Copy, Debug)]
pub enum Side {
    /// Ours, with no MPI, on every core.
    One,
    /// So many of ours, with a core each.
    Several(usize),
    /// Two processes.
    Petsc,
}

pub struct Job {
    child: Child,
    processes: Vec<BufReader<UnixStream>>,
}

impl Job {
    pub fn start(side: Side) -> Result<Self> {
        let (ours, folder) = (std::env::current_exe()?, tempfile::tempdir()?);
        let launcher = |processes: usize| {
            let mut command = Command::new("mpirun");
            let binding = if processes == 2 { "core" } else { "none" };
            command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", binding]);
            command.args(["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]);
            command.args(["--mca", "oob_tcp_if_include", "lo", "-n", &processes.to_string()]);
            (command, processes)
        };
        let (mut command, count) = match side {
            Side::One => (Command::new(&ours), 1),
            Side::Several(processes) => launcher(processes),
            Side::Petsc => launcher(2),
        };
        match side {
            Side::One => &mut command,
            Side::Several(_) => command.arg(ours).arg("--distributed"),
            Side::Petsc => command.args(["/usr/bin/python3", "benches/mpi/petsc.py"]),
        };
        let socket = folder.path().join("socket");
        let listener = UnixListener::bind(&socket)?;
        listener.set_nonblocking(true)?;
        let child = command.env(SOCKET, socket).stdin(Stdio::null()).spawn()?;
        let mut job = Self { child, processes: Vec::new() };
        while job.processes.len() < count {
            match (listener.accept(), job.child.try_wait()?) {
                (Ok((stream, _)), _) => job.processes.push(BufReader::new(stream)),
                (_, Some(status)) => return Err(format!("{side:?} ended with {status}").into()),
                _ => std::thread::sleep(Duration::from_millis(10)),
            }
        }
        Ok(job)
    }

    /// The milliseconds that preparing and the first run take.
    pub fn prepare(&mut self, task: &str, file: &Path) -> Result<f64> {
        Ok(self.ask(&format!("{task} {}", file.display()))?[0])
    }

    /// The greatest of each number among the answers.
    pub fn ask(&mut self, line: &str) -> Result<Vec<f64>> {
        for process in &mut self.processes {
            process.get_mut().write_all(format!("{line}\n").as_bytes())?;
        }
        let mut greatest = Vec::new();
        for process in &mut self.processes {
            let answer = process.lines().next().ok_or("a process has ended")??;
            let numbers = answer.split(' ').map(str::parse).collect::<Result<Vec<f64>, _>>()?;
            greatest.resize(numbers.len(), 0.0_f64);
            greatest.iter_mut().zip(numbers).for_each(|(most, number)| *most = most.max(number));
        }
        Ok(greatest)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.processes.clear();
        _ = self.child.wait();
    }
}
