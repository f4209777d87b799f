//! Finding a GPU's OpenCL driver, which a container often has but does not register.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use super::Kit;
use super::process::Running;
use super::report::{Report, quoted};
use crate::Result;

const LIBRARIES: [&str; 4] =
    ["libnvidia-opencl.so.*", "libamdocl64.so*", "libigdrcl.so*", "intel-opencl/libigdrcl.so*"];
const USUAL_FOLDERS: [&str; 13] = [
    "/usr/local/nvidia/lib*",
    "/usr/lib*",
    "/usr/lib*/nvidia",
    "/usr/lib*/nvidia/current",
    "/usr/lib/*-linux-gnu",
    "/usr/lib/*-linux-gnu/nvidia",
    "/usr/lib/*-linux-gnu/nvidia/current",
    "/opt/rocm*/lib",
    "/opt/rocm*/opencl/lib",
    "/opt/amdgpu-pro/lib64",
    "/opt/amdgpu-pro/lib/*-linux-gnu",
    "/run/opengl-driver/lib",
    "/usr/local/lib",
];
const TIME_FOR_A_TRY: Duration = Duration::from_secs(20);

/// Gives the kit the variables with which a GPU opens, or the device that is named for a rehearsal,
/// and describes that device.
pub fn find(kit: &mut Kit, report: &mut Report) -> Result<String> {
    let given = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let given = env::split_paths(&given).filter(|folder| folder != Path::new(""));
    let path = Vec::from_iter([env::current_dir()?.join("lib")].into_iter().chain(given));
    kit.variables.push(("LD_LIBRARY_PATH", env::join_paths(&path)?));
    let mut tries = match open(kit) {
        Ok(device) => {
            report.fact("Driver: a registered one");
            return Ok(device);
        }
        Err(why) => format!("registered drivers: {why}\n"),
    };

    let (vendors, known) = (kit.work.join("vendors"), loaders_folders());
    fs::create_dir(&vendors)?;
    kit.variables.push(("OCL_ICD_VENDORS", vendors.clone().into()));
    for (folder, library) in libraries(path.iter().chain(&known)) {
        fs::write(vendors.join("found.icd"), format!("{}\n", library.display()))?;
        // A driver loads its compiler by name, and a container may keep that off the loader's path.
        let beside = Some(&folder).filter(|folder| !known.contains(folder));
        kit.variables.push(("LD_LIBRARY_PATH", env::join_paths(path.iter().chain(beside))?));
        match open(kit) {
            Ok(device) => {
                report.fact(format!("Driver: {}, which was not registered", library.display()));
                return Ok(device);
            }
            Err(why) => tries += &format!("{}: {why}\n", library.display()),
        }
        let needs = printed(Command::new("ldd").arg(&library).envs(kit.variables.iter().cloned()));
        tries.extend(needs.split_inclusive('\n').filter(|line| line.contains("not found")));
    }
    report.section("Drivers tried", quoted(&tries, 40));
    Err(match env::var("SPARSECL_DEVICE") {
        Ok(name) => format!("No OpenCL driver opens the device {name}.").into(),
        Err(_) => "No GPU with an OpenCL driver was found. To rehearse on another device, name it \
                   in SPARSECL_DEVICE."
            .into(),
    })
}

fn open(kit: &Kit) -> Result<String> {
    let end = kit.after(0.1).min(Instant::now() + TIME_FOR_A_TRY);
    let ended = Running::start(kit.command("bench").arg("device"))?.finish(end);
    let is_wanted = ended.output.starts_with("GPU") || env::var_os("SPARSECL_DEVICE").is_some();
    let said = |text: &str| text.trim().replace('\n', " ");
    match ended.status {
        _ if ended.has_passed() && is_wanted => Ok(said(&ended.output)),
        Some(_) => Err(said(&(ended.output + &ended.errors)).into()),
        None => Err("no answer in time".into()),
    }
}

fn printed(command: &mut Command) -> String {
    command.output().map(|it| String::from_utf8_lossy(&it.stdout).into()).unwrap_or_default()
}

/// Where the dynamic loader looks by itself.
fn loaders_folders() -> Vec<PathBuf> {
    let listing = printed(Command::new("/sbin/ldconfig").arg("-p"));
    let folders = listing.lines().filter_map(|line| Path::new(line.split_once("=> ")?.1).parent());
    let mut seen = HashSet::new();
    folders.filter(|folder| seen.insert(*folder)).map(PathBuf::from).collect()
}

/// Each vendor's library in these folders and the usual ones, once, after its own folder.
fn libraries<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> Vec<(PathBuf, PathBuf)> {
    let folders = folders.map(|folder| glob::Pattern::escape(&folder.to_string_lossy()));
    let folders = folders.chain(USUAL_FOLDERS.map(String::from));
    let patterns = folders.flat_map(|folder| LIBRARIES.map(|name| format!("{folder}/{name}")));
    let found = patterns.flat_map(|pattern| glob::glob(&pattern).expect("it is valid").flatten());
    let mut seen = HashSet::new();
    let found = found.filter(|library| library.canonicalize().is_ok_and(|real| seen.insert(real)));
    found.filter_map(|library| Some((library.parent()?.into(), library))).collect()
}
