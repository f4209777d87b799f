//! `sparsecl devices`

use std::io::Write;

use crate::Result;

/// List the OpenCL devices
///
/// To choose one, set SPARSECL_DEVICE to its index or to part of its name.
#[derive(clap::Args)]
pub struct Devices {}

impl Devices {
    pub fn run(self, out: &mut impl Write) -> Result {
        for device in sparsecl::devices()? {
            let gibibytes = device.memory_bytes as f64 / f64::from(1 << 30);
            let precision = if device.has_f64 { "f64" } else { "no f64" };
            writeln!(out, "{}: {}", device.index, device.name)?;
            writeln!(
                out,
                "   {}, {} compute units, {gibibytes:.1} GiB, {precision}",
                device.kind, device.compute_units
            )?;
            writeln!(out, "   {}, driver {}", device.platform, device.driver)?;
        }
        Ok(())
    }
}
