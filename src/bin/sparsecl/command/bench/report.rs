//! One file's figures, as a table or as JSON.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use indicatif::HumanBytes;
use serde_json::{Value, json};
use sparsecl::{Context, KernelTime};

use super::Bench;
use super::operation::Outcome;
use crate::console::name_of;

pub struct Report<'a> {
    pub settings: &'a Bench,
    pub ctx: &'a Context,
    pub file: &'a Path,
    pub shape: (usize, usize),
    pub entries: usize,
    pub load: Duration,
    pub upload: Duration,
    pub outcome: Outcome,
}

fn ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

impl Report<'_> {
    fn op(&self) -> String {
        let value = self.settings.op.to_possible_value();
        value.map_or_else(String::new, |value| value.get_name().into())
    }

    /// Work for each second. A coarse clock may give a median of zero.
    fn throughput(&self) -> f64 {
        self.outcome.work.0 as f64 / self.outcome.measured.median.as_secs_f64().max(1e-9)
    }

    fn peak_bytes(&self) -> u64 {
        self.outcome.operand_bytes + self.outcome.measured.peak_memory
    }

    pub fn json(&self) -> Value {
        let (outcome, measured, device) =
            (&self.outcome, &self.outcome.measured, self.ctx.device());
        let mut object = json!({
            "op": self.op(),
            "input": self.file.to_string_lossy(),
            "rows": self.shape.0,
            "columns": self.shape.1,
            "entries": self.entries,
            "computed": outcome.computed,
            "result_size": outcome.result_size,
            "device": device.name,
            "platform": device.platform,
            "driver": device.driver,
            "schedule": self.ctx.schedule().to_string(),
            "load_ms": ms(self.load),
            "compile_ms": ms(measured.compile),
            "upload_ms": ms(self.upload),
            "first_call_ms": ms(measured.first_call),
            "median_ms": ms(measured.median),
            "min_ms": ms(measured.min),
            "max_ms": ms(measured.max),
            "warmups": self.settings.warmups,
            "repeats": measured.times.len(),
            "work": outcome.work.0,
            "work_unit": outcome.work.1,
            "throughput": self.throughput(),
            "peak_bytes": self.peak_bytes(),
            "operand_bytes": outcome.operand_bytes,
            "launches": measured.stats.launches,
            "waits": measured.stats.waits,
            "bytes_uploaded": measured.stats.bytes_uploaded,
            "bytes_downloaded": measured.stats.bytes_downloaded,
        });
        if self.settings.kernels {
            let describe = |kernel: &KernelTime| json!({ "name": kernel.name, "launches": kernel.launches, "ms": ms(kernel.time) });
            object["kernels"] = measured.kernels.iter().map(describe).collect();
        }
        object
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (outcome, measured) = (&self.outcome, &self.outcome.measured);
        let ((rows, columns), (work, unit)) = (self.shape, outcome.work);
        let (file, entries, stats) = (name_of(self.file), self.entries, measured.stats);
        let (device, schedule) = (&self.ctx.device().name, self.ctx.schedule());
        let (min, max, runs) = (ms(measured.min), ms(measured.max), measured.times.len());
        let (peak, operands) = (
            HumanBytes(self.peak_bytes()),
            HumanBytes(outcome.operand_bytes),
        );
        let time = |time| format!("{:.3} ms", ms(time));
        let median = time(measured.median);
        let millions = self.throughput() / 1e6;

        let mut line = |label: &str, text: String| writeln!(f, "{label:<13}{text}");
        line(
            "input",
            format!("{file}: {rows}×{columns}, {entries} entries"),
        )?;
        line("operation", format!("{}: {}", self.op(), outcome.computed))?;
        line("result size", outcome.result_size.to_string())?;
        line("device", format!("{device}, {schedule} schedule"))?;
        line("load", time(self.load))?;
        line("compile", time(measured.compile))?;
        line("upload", time(self.upload))?;
        line("first call", time(measured.first_call))?;
        line(
            "run",
            format!("{median}, the median of {runs} (min {min:.3}, max {max:.3})"),
        )?;
        line(
            "throughput",
            format!("{millions:.3} million {unit}/s, with {work} in a run"),
        )?;
        line(
            "peak memory",
            format!("{peak}, of which operands {operands}"),
        )?;
        line(
            "each run",
            format!("launches {}, waits {}", stats.launches, stats.waits),
        )?;
        for kernel in &measured.kernels {
            let (name, launches) = (kernel.name, kernel.launches);
            line(
                "kernel",
                format!("{} in {launches} × {name}", time(kernel.time)),
            )?;
        }
        Ok(())
    }
}
