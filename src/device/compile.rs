//! From a program's text to the driver's code for one of its kernels.
//!
//! Drivers compile every kernel of a program that is stored, so each is a program of its own.

use std::time::Instant;

use opencl3::error_codes::CL_BUILD_PROGRAM_FAILURE;
use opencl3::program::Program as ClProgram;

use super::handle::Handle;
use super::host_memory::ensure_driver_room;
use super::{Call, Context, exit, pocl};
use crate::{Error, Result};

/// A compiler crashes or hangs if the host refuses it memory. PoCL's takes 120 MiB to start.
const ROOM_TO_COMPILE: usize = 160 << 20;
/// To give out a binary, PoCL compiles the kernel and then takes 256 MiB without checking.
const ROOM_FOR_BINARY: usize = 320 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Effort {
    /// Not optimised, which halves the time to compile.
    Quick,
    Full,
}

/// The source with its other kernels blanked, so that lines keep their numbers.
fn only_kernel(source: &str, name: &str) -> String {
    let mut is_other = false;
    let lines = source.lines().flat_map(|line| {
        if let Some(signature) = line.strip_prefix("KERNEL ") {
            is_other = signature.split('(').next() != Some(name);
        }
        let kept = if is_other { "" } else { line };
        is_other &= line != "}";
        [kept, "\n"]
    });
    lines.collect()
}

/// The kernel `name` of `source`, from the disk or from the compiler.
pub(super) fn load_or_compile(
    ctx: &Context,
    source: &str,
    name: &str,
    effort: Effort,
) -> Result<Handle<ClProgram>> {
    let span = tracing::debug_span!("build", cached = tracing::field::Empty).entered();
    let (shared, device, start) = (&ctx.0, ctx.device(), Instant::now());
    let mut options = format!("-cl-std=CL1.2{}", shared.settings.compiler_options);
    if device.divides_exactly {
        options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    if device.skips_header() {
        options += " -D_OPENCL_H_";
    }
    if device.platform == "rusticl" {
        options += " -D__RUSTICL__";
    }
    if effort == Effort::Quick {
        options += " -cl-opt-disable -D__QUICK_BUILD__";
    }
    let (options, text) = (options.as_str(), &*only_kernel(source, name));
    let key = [text, options, &device.name, &device.platform, &device.driver];
    let file = shared.settings.cache.as_ref().map(|cache| cache.file(&key));
    let load = |binary: &[u8]| {
        let build = || ClProgram::create_and_build_from_binary(&shared.runtime, &[binary], options);
        exit::delay_for_compiler(build).ok().map(Handle::new)
    };

    let read = || load(&file.as_ref()?.read()?);
    let mut _claim = None;
    let cached = read().or_else(|| {
        _claim = file.as_ref()?.claim().ok();
        read()
    });
    span.record("cached", cached.is_some());
    let program = match cached {
        Some(program) => {
            shared.queue.counters.cached_builds.add(1);
            program
        }
        None => {
            ensure_driver_room(ROOM_TO_COMPILE)?;
            let program = Handle::new(exit::delay_for_compiler(|| compile(ctx, text, options))?);
            let stored = file.as_ref().and_then(|file| {
                ensure_driver_room(ROOM_FOR_BINARY).ok()?;
                let binaries = exit::delay_for_compiler(|| program.get_binaries());
                let binary = binaries.ok()?.pop()?;
                // Loading the binary first keeps a bad one out of the cache.
                let loaded = load(&binary)?;
                _ = file.write(&binary); // A cache that cannot be written only costs time.
                Some(loaded)
            });
            stored.unwrap_or(program)
        }
    };
    let counters = &shared.queue.counters;
    counters.builds.add(1);
    counters.build_microseconds.add(start.elapsed().as_micros() as usize);
    Ok(program)
}

fn compile(ctx: &Context, text: &str, options: &str) -> Result<ClProgram> {
    let device = ctx.device().handle.id();
    let program = ClProgram::create_from_source(&ctx.0.runtime, text);
    let mut program = program.call("clCreateProgramWithSource")?;
    let outcome = program.build(&[device], options);
    if outcome.is_err() && ctx.device().platform == pocl::PLATFORM {
        pocl::ensure_cache_is_writable()?;
    }
    match outcome {
        Err(error) if error.0 == CL_BUILD_PROGRAM_FAILURE => {
            let log = program.get_build_log(device).unwrap_or_default();
            Err(Error::Build { log: explained(log, &ctx.device().platform) })
        }
        outcome => outcome.call("clBuildProgram").map(|()| program),
    }
}

/// NVIDIA's driver loads its compiler from a library of its own, and is silent if that is missing.
fn explained(log: String, platform: &str) -> String {
    if !platform.contains("NVIDIA") || log.contains(char::is_alphanumeric) {
        return log;
    }
    "it gave no reason; in a container, mount the driver's libnvidia-nvvm.so too".into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_nvidias_empty_log_names_its_missing_library() {
        let explained = |log: &str, platform| super::explained(log.into(), platform);
        assert!(explained("\n\0", "NVIDIA CUDA").contains("libnvidia-nvvm"));
        assert_eq!([explained("error", "NVIDIA CUDA"), explained("", "rusticl")], ["error", ""]);
    }

    #[test]
    fn other_kernels_go_and_lines_stay() {
        let source = "int f;\nKERNEL ab(int x) {\n    {\n    }\n}\nKERNEL a(\n) {\n}\nint g;\n";
        assert_eq!(super::only_kernel(source, "a"), "int f;\n\n\n\n\nKERNEL a(\n) {\n}\nint g;\n");
    }
}
