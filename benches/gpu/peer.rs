//! cuSPARSE, in a Python process that is sent the very matrix that we have.

use std::io::{BufRead, BufReader, BufWriter, Lines, Write};
use std::num::Wrapping;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use sparsecl::{DeviceInfo, DeviceKind};

use crate::Result;
use crate::digest::Digest;
use crate::generated::Generated;

pub struct Peer {
    python: Child,
    requests: BufWriter<ChildStdin>,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    /// Prints who it is, or why there is none.
    pub fn start(device: &DeviceInfo, a: &Generated) -> Option<Self> {
        let opened = match device.kind {
            DeviceKind::Gpu if device.platform.contains("NVIDIA") => Self::open("cupy", a),
            DeviceKind::Gpu => Err("cuSPARSE needs an NVIDIA card".into()),
            _ => Self::open("scipy", a),
        };
        opened.inspect_err(|why| println!("The peer is absent: {why}")).ok()
    }

    fn open(library: &str, a: &Generated) -> Result<Self> {
        let mut python = Command::new("python3")
            .args(["-c", include_str!("peer.py"), library])
            .args([a.size, a.values.len()].map(|count| count.to_string()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("python3: {error}"))?;
        let mut peer = Self {
            requests: BufWriter::with_capacity(1 << 20, python.stdin.take().expect("it is piped")),
            replies: BufReader::new(python.stdout.take().expect("it is piped")).lines(),
            python,
        };
        println!("The peer is {}.", peer.reply()?);
        for &index in a.offsets.iter().chain(&a.columns) {
            peer.requests.write_all(&i32::try_from(index)?.to_le_bytes())?;
        }
        for value in &a.values {
            peer.requests.write_all(&value.to_le_bytes())?;
        }
        Ok(peer)
    }

    /// The digest and the entries of the result of one of `peer.py`'s operations.
    pub fn compute(&mut self, operation: &str) -> Result<(Digest, usize)> {
        writeln!(self.requests, "{operation}")?;
        let reply = self.reply()?;
        let (digest, entries) = reply.split_once(' ').ok_or("it gave no digest")?;
        Ok((Wrapping(digest.parse()?), entries.parse()?))
    }

    /// One more call of that operation, in ms by its own clock.
    pub fn time(&mut self) -> Result<f64> {
        writeln!(self.requests)?;
        Ok(self.reply()?.parse()?)
    }

    fn reply(&mut self) -> Result<String> {
        self.requests.flush()?;
        let line = self.replies.next().ok_or("its process ended")??;
        match line.split_once(' ') {
            Some(("absent" | "failed", why)) => Err(why.into()),
            _ => Ok(line),
        }
    }
}

impl Drop for Peer {
    /// Frees the card before anything else is timed.
    fn drop(&mut self) {
        _ = self.python.kill();
        _ = self.python.wait();
    }
}
