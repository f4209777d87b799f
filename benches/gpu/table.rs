//! A row for each operation: checked, then timed, then set against its target.

use std::io::Write;

use sparsecl::Context;
use sparsecl::bench::{Bench, Measurement};

use crate::digest::Digest;
use crate::peer::Peer;
use crate::turns::{TimedSide, in_milliseconds, medians_in_turns, on_device};
use crate::{Result, copy};

/// Of the peer's time over ours.
const RATIO_TARGET: f64 = 1.0;
/// Of the copy bandwidth.
const SHARE_TARGET: f64 = 0.6;
const TOP_KERNELS: usize = 3;

/// What an operation's time is set against.
pub enum Target {
    None,
    /// The fewest bytes that it could read and write.
    Bytes(usize),
    /// The peer's operation of this name. Its entries are compared too, if ours are given.
    Peer(&'static str, Option<usize>),
}

pub struct Table {
    pub ctx: Context,
    pub peer: Option<Peer>,
    /// In bytes a millisecond.
    bandwidth: f64,
    failures: usize,
}

impl Table {
    pub fn new(ctx: &Context) -> Self {
        Self { ctx: ctx.clone(), peer: None, bandwidth: f64::NAN, failures: 0 }
    }

    pub fn measure_bandwidth(&mut self, entries: usize) -> Result {
        self.bandwidth = copy::bandwidth(self.ctx.device(), entries)?;
        let rate = self.bandwidth / 1e6;
        println!("The driver's buffer copy reads and writes {rate:.1} GB/s.");
        Ok(())
    }

    pub fn print_titles(&self) {
        println!(
            "\n| operation | ms | first call | peer, ms | ratio | share of copy | target \
             | launches | waits | peak MiB | top kernels, ms |\n\
             |---|--:|--:|--:|--:|--:|---|--:|--:|--:|---|"
        );
    }

    /// `judge` gives the digest of a result, which must be `expected`, and the target. A failure
    /// costs only this row.
    pub fn row<R>(
        &mut self,
        name: &str,
        mut call: impl FnMut() -> sparsecl::Result<R>,
        expected: Digest,
        judge: impl FnOnce(&R) -> sparsecl::Result<(Digest, Target)>,
    ) {
        // Beforehand, to show which operation hangs or crashes.
        print!("| {name} | ");
        _ = std::io::stdout().flush();
        let cells = (|| {
            let (found, target) = judge(&call()?)?;
            if found != expected {
                return Err(format!("the digest is {found}, but {expected} on the host").into());
            }
            self.time(&mut || call().map(drop), found, target)
        })();
        let cells = cells.unwrap_or_else(|error| {
            self.failures += 1;
            // In full on standard error, since a build log has many lines.
            eprintln!("{name}: {error}");
            let error = error.to_string();
            let cause = error.lines().next().unwrap_or_default();
            format!("| | | | | FAILED | | | | {cause}")
        });
        println!("{cells} |");
    }

    fn time(
        &mut self,
        call: &mut dyn FnMut() -> sparsecl::Result<()>,
        digest: Digest,
        target: Target,
    ) -> Result<String> {
        let mut peer = None;
        if let (&Target::Peer(operation, entries), Some(present)) = (&target, &mut self.peer) {
            match present.compute(operation) {
                Ok(theirs) if theirs == (digest, entries.unwrap_or(theirs.1)) => {
                    peer = Some(present)
                }
                Ok(_) => {
                    return Err(
                        "the peer's result differs from ours, which the host confirms".into()
                    );
                }
                Err(error) => eprintln!("The peer's {operation} failed: {error}"),
            }
        }
        let measured = Bench::new().warmups(0).repeats(3);
        let measured = measured.run(&self.ctx, &mut *call)?;
        let mut sides: Vec<TimedSide> = vec![on_device(&self.ctx, call)];
        if let Some(peer) = peer {
            sides.push(Box::new(|| peer.time().unwrap_or(f64::NAN)));
        }
        let times = medians_in_turns(sides);

        let verdict = |is_met| if is_met { "met" } else { "MISSED" };
        let against = match target {
            Target::None => "| | |".into(),
            Target::Peer(..) if self.peer.is_none() => "absent | absent | |".into(),
            Target::Peer(..) if times.get(1).is_some_and(|time| time.is_finite()) => {
                let ratio = times[1] / times[0];
                let verdict = verdict(ratio >= RATIO_TARGET);
                format!("{:.3} | {ratio:.2} | | {verdict}", times[1])
            }
            Target::Peer(..) => "failed | failed | |".into(),
            Target::Bytes(bytes) => {
                let share = bytes as f64 / times[0] / self.bandwidth;
                let verdict = verdict(share >= SHARE_TARGET);
                format!("| | {:.0}% | {verdict}", 100.0 * share)
            }
        };
        let (ours, first) = (times[0], in_milliseconds(measured.first_call));
        let profile = profile(&measured);
        Ok(format!("{ours:.3} | {first:.3} | {against} | {profile}"))
    }

    pub fn outcome(&self) -> Result {
        match self.failures {
            0 => Ok(()),
            count => Err(format!("{count} of the operations").into()),
        }
    }
}

/// The cells that say what to tune.
fn profile(measured: &Measurement) -> String {
    let kernels = measured.kernels.iter().take(TOP_KERNELS).map(|kernel| {
        let (name, time) = (kernel.name, in_milliseconds(kernel.time));
        format!("{name} ×{} {time:.3}", kernel.launches)
    });
    let all = in_milliseconds(measured.kernels.iter().map(|kernel| kernel.time).sum());
    format!(
        "{} | {} | {} | {}; all {all:.3}",
        measured.stats.launches,
        measured.stats.waits,
        measured.peak_memory >> 20,
        kernels.collect::<Vec<_>>().join(", "),
    )
}
