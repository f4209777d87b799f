//! A process that runs one of the peers in `python.py`, and times it by its own clock.

use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Python {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
    pub scipy_version: String,
}

impl Python {
    /// The peer of this name, on the files in `folder`, and its result.
    pub fn start(name: &str, folder: &Path) -> (Self, Vec<f64>) {
        let mut command = Command::new("python3");
        command.args(["-c", include_str!("python.py"), name]).arg(folder);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.expect("python3 starts");
        let replies = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let mut python = Self { child, replies, scipy_version: String::new() };
        python.scipy_version = python.reply();

        let bytes = fs::read(folder.join("result")).expect("the peer wrote its result");
        fs::remove_file(folder.join("result")).expect("it is not to be written out while timing");
        (python, bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect())
    }

    /// The same, on a square matrix.
    pub fn start_on(name: &str, a: &sprs::CsMatI<f32, u32>) -> (Self, Vec<f64>) {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let values = Vec::from_iter(a.data().iter().map(|value| value.to_bits()));
        let offsets = a.proper_indptr();
        for (file, words) in [("offsets", &*offsets), ("columns", a.indices()), ("values", &values)]
        {
            let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
            fs::write(folder.path().join(file), bytes).expect("there is room");
        }
        Self::start(name, folder.path())
    }

    /// The milliseconds of one call.
    pub fn time(&mut self) -> f64 {
        writeln!(self.child.stdin.as_mut().expect("it is piped")).expect("the peer is waiting");
        self.reply().parse().expect("it is a time")
    }

    fn reply(&mut self) -> String {
        self.replies.next().and_then(Result::ok).expect("the peer runs")
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        self.child.wait().expect("python3 ends with its input");
    }
}
