//! One file's figures, as a table or as JSON.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use indicatif::HumanBytes;
use serde_json::{Value, json};
use sparsecl::{Context, KernelTime, Stats};

use super::Bench;
use super::operation::{Outcome, Sent};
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
        if let Some((time, bytes)) = outcome.prepared {
            object["prepare_ms"] = ms(time).into();
            object["prepared_bytes"] = bytes.into();
        }
        if let Some(Sent { grid, bytes, messages }) = outcome.sent {
            object["grid"] = json!([grid.0, grid.1]);
            object["compute_units"] = device.compute_units.into();
            object["bytes_sent"] = bytes.into();
            object["messages_sent"] = messages.into();
        }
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
        let (file, entries) = (name_of(self.file), self.entries);
        let (device, schedule) = (&self.ctx.device().name, self.ctx.schedule());
        let (min, max, runs) = (ms(measured.min), ms(measured.max), measured.times.len());
        let (op, Outcome { computed, result_size, .. }) = (self.op(), outcome);
        let (peak, operands) = (self.peak_bytes(), outcome.operand_bytes);
        let [peak, operands] = [peak, operands].map(HumanBytes);
        let [load, compile, upload] = [self.load, measured.compile, self.upload].map(ms);
        let [first_call, median] = [measured.first_call, measured.median].map(ms);
        let (millions, Stats { launches, waits, .. }) = (self.throughput() / 1e6, measured.stats);
        let prepare = outcome.prepared.map_or_else(String::new, |(time, bytes)| {
            format!("prepare      {:.3} ms, for {}\n", ms(time), HumanBytes(bytes))
        });
        write!(
            f,
            "\
input        {file}: {rows}×{columns}, {entries} entries
operation    {op}: {computed}
result size  {result_size}
device       {device}, {schedule} schedule
load         {load:.3} ms
compile      {compile:.3} ms
upload       {upload:.3} ms
{prepare}first call   {first_call:.3} ms
run          {median:.3} ms, the median of {runs} (min {min:.3}, max {max:.3})
throughput   {millions:.3} million {unit}/s, with {work} in a run
peak memory  {peak}, of which operands {operands}
each run     launches {launches}, waits {waits}
"
        )?;
        if let Some(Sent { grid: (rows, columns), bytes, messages }) = outcome.sent {
            let bytes = HumanBytes(bytes);
            writeln!(
                f,
                "processes    {rows}×{columns}; in each run the first sends {bytes}, messages {messages}"
            )?;
        }
        for kernel in &measured.kernels {
            let (name, launches, time) = (kernel.name, kernel.launches, ms(kernel.time));
            writeln!(f, "kernel       {time:.3} ms in {launches} × {name}")?;
        }
        Ok(())
    }
}
