//! `sparsecl devices`

use std::io::Write;

use sparsecl::DeviceKind;

use crate::{Console, Result};

/// The platforms and driver versions on whose CPU device the self-test has passed, as in
/// `docs/devices.md`.
const PASSED: &[(&str, &str)] = &[("Portable Computing Language", "3.1"), ("rusticl", "25.0")];

const EXAMPLES: &str = "\
Examples:
  sparsecl devices
  SPARSECL_DEVICE=1 sparsecl bfs roads.mtx --source 1";

/// List the OpenCL devices
///
/// To choose one, set SPARSECL_DEVICE to its index or to part of its name. A device whose driver
/// has not passed the self-test is marked.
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
            if !has_passed(device.kind, &device.platform, &device.driver) {
                let check = format!("SPARSECL_DEVICE={} sparsecl selftest", device.index);
                writeln!(
                    console,
                    "   not yet known to give right results; check it with `{check}`"
                )?;
            }
        }
        Ok(())
    }
}

fn has_passed(kind: DeviceKind, platform: &str, driver: &str) -> bool {
    let is_version = |version| {
        driver.strip_prefix(version).is_some_and(|rest| !rest.starts_with(char::is_numeric))
    };
    kind == DeviceKind::Cpu
        && PASSED.iter().any(|&(name, version)| platform == name && is_version(version))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_version_or_kind_of_device_has_not_passed() {
        let pocl = |kind, driver| has_passed(kind, "Portable Computing Language", driver);
        assert!(pocl(DeviceKind::Cpu, "3.1+debian"));
        assert!(!pocl(DeviceKind::Gpu, "3.1+debian") && !pocl(DeviceKind::Cpu, "3.10"));
        assert!(!has_passed(DeviceKind::Cpu, "NVIDIA CUDA", "3.1"));
    }
}
