//! Finding the system's OpenCL devices, and choosing one.

use std::fmt;
use std::sync::OnceLock;

use opencl3::device::{
    CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, Device,
};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::{Platform, get_platforms};

use super::host_memory::ensure_driver_room;
use super::{exit, fork, pocl};
use crate::{Error, Result};

/// What sort of processor a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// The host's own cores.
    Cpu,
    /// A graphics processor, discrete or integrated.
    Gpu,
    /// Any other accelerator.
    Other,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
            Self::Other => "other",
        })
    }
}

/// An OpenCL device, as its driver describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The position in [`devices`].
    pub index: usize,
    /// The device's name.
    pub name: String,
    /// The name of the OpenCL implementation.
    pub platform: String,
    /// The driver's version.
    pub driver: String,
    /// CPU, GPU or other.
    pub kind: DeviceKind,
    /// The number of cores or multiprocessors.
    pub compute_units: usize,
    /// The size of its memory.
    pub memory: u64,
    /// Whether it computes with `f64`.
    pub has_f64: bool,
    /// The most bytes in one buffer.
    pub largest_allocation: u64,
    /// The most work-items in a work-group.
    pub largest_work_group: usize,
    /// The size of one work-group's local memory.
    pub local_memory: u64,
    /// Whether its memory is the host's.
    pub shares_host_memory: bool,
    pub(super) handle: Device,
    pub(super) argument_bytes: usize,
    pub(super) divides_exactly: bool,
    clock_mhz: u32,
}

impl DeviceInfo {
    fn query(platform: &Platform, handle: Device, index: usize) -> Result<Self, ClError> {
        let kind = match handle.dev_type()? {
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
            _ => DeviceKind::Other,
        };
        Ok(Self {
            index,
            name: handle.name()?.trim().into(),
            platform: platform.name()?,
            driver: handle.driver_version()?,
            kind,
            compute_units: handle.max_compute_units()?.max(1) as usize,
            memory: handle.global_mem_size()?,
            has_f64: handle.double_fp_config().is_ok_and(|config| config != 0),
            handle,
            largest_allocation: handle.max_mem_alloc_size()?,
            largest_work_group: handle.max_work_group_size()?,
            local_memory: handle.local_mem_size()?,
            argument_bytes: handle.max_parameter_size()?,
            shares_host_memory: handle.host_unified_memory().unwrap_or(false),
            divides_exactly: handle.single_fp_config()? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            clock_mhz: handle.max_clock_frequency()?,
        })
    }

    /// Whether programs declare their own built-in functions: see `cl/prelude/pocl_builtins.cl`.
    pub(super) fn skips_header(&self) -> bool {
        self.is_pocl_cpu() && self.driver.starts_with("3.1")
    }

    pub(super) fn is_pocl_cpu(&self) -> bool {
        self.platform == pocl::PLATFORM && self.kind == DeviceKind::Cpu
    }

    /// Vendors count compute units differently, so a discrete card outranks an integrated one first.
    fn strength(&self) -> impl Ord + use<> {
        (
            self.kind == DeviceKind::Gpu,
            self.kind == DeviceKind::Cpu,
            !self.shares_host_memory,
            self.compute_units as u64 * u64::from(self.clock_mhz),
            std::cmp::Reverse(self.index),
        )
    }
}

/// Lists the OpenCL devices of this system.
///
/// # Errors
/// [`Error::NoDevice`], which says what to install, when there is none. If PoCL has none because it
/// cannot write to its folder, an [`Error::Io`] names that.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    // Once, because PoCL's first discovery is not thread-safe.
    static FOUND: OnceLock<Result<Vec<DeviceInfo>, Missing>> = OnceLock::new();
    fork::ensure_parent()?;
    let found = FOUND.get_or_init(|| {
        fork::watch();
        exit::delay_for_compiler(discover)
    });
    let missing = match found {
        Ok(devices) => return Ok(devices.clone()),
        Err(Missing::Library) => "library",
        Err(Missing::Platform) => "platform",
        Err(Missing::Device) => "device",
        Err(Missing::PoclDevice) => pocl::ensure_cache_is_writable().map(|()| "device")?,
    };
    // A driver that has no room to load looks like one that is not installed.
    ensure_driver_room(256 << 20)?;
    let os_release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    Err(Error::NoDevice { missing, advice: install_advice(std::env::consts::OS, &os_release) })
}

enum Missing {
    Library,
    Platform,
    Device,
    PoclDevice,
}

fn discover() -> Result<Vec<DeviceInfo>, Missing> {
    let platforms = match get_platforms() {
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => return Err(Missing::Library),
        Ok(platforms) if !platforms.is_empty() => platforms,
        _ => return Err(Missing::Platform),
    };
    let (mut found, mut missing) = (Vec::new(), Missing::Device);
    for platform in &platforms {
        if platform.name().is_ok_and(|name| name == pocl::PLATFORM) {
            missing = Missing::PoclDevice;
            if pocl::has_empty_cache_name() {
                continue;
            }
        }
        // One broken driver must not hide the others.
        for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
            found.extend(DeviceInfo::query(platform, Device::new(id), found.len()));
        }
    }
    if found.is_empty() {
        return Err(missing);
    }
    Ok(found)
}

fn install_advice(os: &str, os_release: &str) -> &'static str {
    let is_like = |family: &str| {
        let mut ids = os_release.lines().filter(|line| line.starts_with("ID"));
        ids.any(|line| line.contains(family))
    };
    match os {
        "windows" => "Intel's CPU Runtime for OpenCL Applications",
        // Otherwise only Apple's own framework is loaded.
        "macos" => {
            "PoCL: brew install pocl opencl-icd-loader, and set OPENCL_DYLIB_PATH to \
             $(brew --prefix opencl-icd-loader)/lib/libOpenCL.dylib"
        }
        _ if is_like("debian") || is_like("ubuntu") => "PoCL: sudo apt-get install pocl-opencl-icd",
        _ if is_like("fedora") || is_like("rhel") => "PoCL: sudo dnf install pocl ocl-icd",
        _ if is_like("arch") => "PoCL: sudo pacman -S pocl ocl-icd",
        _ if is_like("suse") => "PoCL: sudo zypper install pocl libOpenCL1",
        _ if is_like("alpine") => "PoCL: sudo apk add pocl opencl-icd-loader",
        _ => "PoCL and an OpenCL ICD loader",
    }
}

/// The device with the wanted index or part of a name; by default the strongest.
pub(super) fn choose(wanted: Option<&str>) -> Result<DeviceInfo> {
    let all = devices()?;
    let wanted = wanted.unwrap_or_default();
    let index = wanted.parse::<usize>().ok();
    // A number that is no index may be part of a name, such as 4090.
    let matches = |device: &&DeviceInfo| match index {
        Some(index) if index < all.len().max(10) => device.index == index,
        _ => format!("{} {}", device.name, device.platform)
            .to_lowercase()
            .contains(&wanted.to_lowercase()),
    };
    let chosen = all.iter().filter(matches).max_by_key(|d| d.strength());
    chosen.cloned().ok_or_else(|| Error::UnknownDevice {
        wanted: wanted.into(),
        available: all.iter().map(|device| device.name.clone()).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::install_advice;

    #[test]
    fn advice_names_the_systems_package_manager() {
        let mint = "NAME=\"Linux Mint\"\nID=linuxmint\nID_LIKE=\"ubuntu debian\"";
        assert!(install_advice("linux", mint).contains("apt-get install pocl-opencl-icd"));
        assert!(install_advice("linux", "ID=fedora").contains("dnf"));
        assert!(install_advice("linux", "ID=gentoo\nURL=search").contains("ICD loader"));
        assert!(install_advice("macos", "").contains("OPENCL_DYLIB_PATH"));
    }
}
