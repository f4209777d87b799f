//! cuSPARSE, in a Python process that is sent the very matrix that we have.

use std::io::{BufRead, BufReader, BufWriter, Lines, Write};
use std::num::Wrapping;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use sparsecl::{DeviceInfo, DeviceKind};

use crate::Result;
use crate::digest::Digest;
use crate::generated::Generated;

pub enum Peer {
    Absent,
    /// It is installed, but could not compute the result.
    Failed,
    Ready(Box<Session>),
}

pub struct Session {
    /// Of its result.
    pub digest: Digest,
    pub entries: usize,
    python: Child,
    requests: BufWriter<ChildStdin>,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    /// Has the peer compute `operation` once, and prints who it is.
    pub fn start(device: &DeviceInfo, operation: &str, a: &Generated, x: &[f32]) -> Self {
        let absent = |why: &str| {
            println!("The peer is absent: {why}");
            Self::Absent
        };
        let library = match device.kind {
            DeviceKind::Gpu if device.platform.contains("NVIDIA") => "cupy",
            DeviceKind::Gpu => return absent("cuSPARSE needs an NVIDIA card"),
            _ => "scipy",
        };
        let (mut session, name) = match Session::open(library, operation, a) {
            Ok(opened) => opened,
            Err(error) => return absent(&format!("python3: {error}")),
        };
        if let Some(why) = name.strip_prefix("absent ") {
            return absent(why);
        }
        println!("The peer is {name}.");
        match session.compute(a, x) {
            Ok(()) => Self::Ready(Box::new(session)),
            Err(error) => {
                println!("The peer failed: {error}");
                Self::Failed
            }
        }
    }
}

impl Session {
    fn open(library: &str, operation: &str, a: &Generated) -> Result<(Self, String)> {
        let mut python = Command::new("python3")
            .args(["-c", include_str!("peer.py"), library, operation])
            .args([a.size, a.values.len()].map(|count| count.to_string()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let mut session = Self {
            digest: Digest::default(),
            entries: 0,
            requests: BufWriter::with_capacity(1 << 20, python.stdin.take().expect("it is piped")),
            replies: BufReader::new(python.stdout.take().expect("it is piped")).lines(),
            python,
        };
        let name = session.reply()?;
        Ok((session, name))
    }

    fn compute(&mut self, a: &Generated, x: &[f32]) -> Result {
        for &index in a.offsets.iter().chain(&a.columns) {
            (self.requests).write_all(&i32::try_from(index)?.to_le_bytes())?;
        }
        for value in a.values.iter().chain(x) {
            self.requests.write_all(&value.to_le_bytes())?;
        }
        let reply = self.reply()?;
        let (digest, entries) = reply.split_once(' ').ok_or("it gave no digest")?;
        (self.digest, self.entries) = (Wrapping(digest.parse()?), entries.parse()?);
        Ok(())
    }

    /// One call, in ms by its own clock.
    pub fn time(&mut self) -> Result<f64> {
        writeln!(self.requests)?;
        Ok(self.reply()?.parse()?)
    }

    fn reply(&mut self) -> Result<String> {
        self.requests.flush()?;
        Ok(self.replies.next().ok_or("its process ended")??)
    }
}

impl Drop for Session {
    /// Frees the card before anything else is timed.
    fn drop(&mut self) {
        _ = self.python.kill();
        _ = self.python.wait();
    }
}
