//! Starting a job on this machine.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// Far longer than any job takes, so that one that hangs fails.
const SECONDS: &str = "600";

pub struct Job(pub Command);

impl Job {
    pub fn new(processes: usize, program: impl AsRef<OsStr>) -> Self {
        let mut job = Self::alone(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/mpirun-here"));
        job.0.args(["--timeout", SECONDS, "-n", &processes.to_string()]).arg(program);
        job
    }

    /// One process, with no launcher.
    pub fn alone(program: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(program);
        command.env("SPARSECL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("mpi-kernels"));
        command.env("POCL_WORK_GROUP_SPECIALIZATION", "0").env("POCL_MAX_PTHREAD_COUNT", "1");
        command.stdin(Stdio::null());
        Self(command)
    }

    pub fn of_cases(processes: usize, groups: &str) -> Self {
        let mut job = Self::new(processes, std::env::current_exe().unwrap());
        job.0
            .args(["process", "--exact", "--ignored", "--nocapture"])
            .env("SPARSECL_CASES", groups);
        job
    }

    pub fn with(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(variable, value);
        self
    }

    fn output(&mut self) -> Output {
        self.0.output().unwrap()
    }

    /// What it printed.
    pub fn succeeds(&mut self) -> String {
        let Output { status, stdout, stderr } = self.output();
        let [out, errors] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{:?}\n{out}\n{errors}", self.0);
        eprint!("{errors}");
        out
    }

    /// What it printed on standard error.
    pub fn fails(&mut self) -> String {
        let output = self.output();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && !errors.contains("time limit"),
            "{:?}\n{errors}",
            self.0
        );
        errors
    }
}
