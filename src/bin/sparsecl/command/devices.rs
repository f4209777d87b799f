//! `sparsecl devices`

use std::io::Write;

use crate::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  sparsecl devices
  SPARSECL_DEVICE=1 sparsecl bfs roads.mtx --source 1";

/// List the OpenCL devices
///
/// To choose one, set SPARSECL_DEVICE to its index or to part of its name.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Devices {}

impl Devices {
    pub fn run(self, console: &mut Console) -> Result {
        for device in sparsecl::devices()? {
            let gibibytes = device.memory as f64 / f64::from(1 << 30);
            let precision = if device.has_f64 { "f64" } else { "no f64" };
            writeln!(console, "{}: {}", device.index, device.name)?;
            writeln!(
                console,
                "   {}, {} compute units, {gibibytes:.1} GiB, {precision}",
                device.kind, device.compute_units
            )?;
            writeln!(console, "   {}, driver {}", device.platform, device.driver)?;
        }
        Ok(())
    }
}
