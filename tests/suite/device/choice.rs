//! Finding a device, and opening it.

use std::sync::Barrier;
use std::thread;

use sparsecl::prelude::*;
use sparsecl::{Error, Schedule, devices};

use super::{assert_passes, is_child, rerun};
use crate::support::assert_error;

#[test]
fn a_device_is_chosen_by_index_or_by_name() {
    for device in devices().unwrap() {
        let chosen = |wanted| Context::builder().device(wanted).build().unwrap();
        assert_eq!(chosen(device.index.to_string()).device().index, device.index);
        assert_eq!(chosen(device.name.to_uppercase()).device().name, device.name);
    }
}

#[test]
fn an_unknown_device_lists_the_known_ones() {
    let names: Vec<_> = devices().unwrap().into_iter().map(|d| d.name).collect();
    for wanted in ["abacus".to_owned(), names.len().to_string()] {
        assert_error!(
            Context::builder().device(&wanted).build(),
            Error::UnknownDevice { .. },
            format!("no OpenCL device matches {wanted:?}; counting from 0, there are {names:?}")
        );
    }
}

#[test]
fn the_builder_overrides_the_environment() {
    if !is_child() {
        let variables = [("SPARSECL_DEVICE", "abacus"), ("SPARSECL_SCHEDULE", "fast")];
        return assert_passes(rerun().envs(variables).spawn());
    }
    assert_error!(Context::new(), Error::UnknownDevice { .. });
    let first = Context::builder().device(0);
    assert_error!(
        first.clone().build(),
        Error::InvalidArgument { .. },
        r#"invalid schedule: "fast" is neither "cpu" nor "gpu""#
    );
    let ctx = first.schedule(Schedule::Gpu).build().unwrap();
    assert_eq!(ctx.schedule(), Schedule::Gpu);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_platform_the_error_says_what_to_install() {
    if !is_child() {
        let no_vendors = tempfile::tempdir().unwrap();
        let mut command = rerun();
        command.env("OCL_ICD_VENDORS", no_vendors.path());
        command.env_remove("OCL_ICD_FILENAMES");
        return assert_passes(command.env_remove("OPENCL_DYLIB_PATH").spawn());
    }
    let error = Context::new().unwrap_err();
    assert!(matches!(error, Error::NoDevice { .. }), "{error:?}");
    let advice =
        "no OpenCL platform was found; install your GPU's driver or, to run on the CPU, PoCL";
    assert!(error.to_string().starts_with(advice), "{error}");
}

#[test]
fn sixteen_threads_open_a_context_as_the_process_starts() {
    if !is_child() {
        return assert_passes(rerun().spawn());
    }
    let start = Barrier::new(16);
    thread::scope(|scope| {
        for value in 0..16 {
            let start = &start;
            scope.spawn(move || {
                start.wait();
                let x = ClVector::from_dense(&Context::new().unwrap(), &[value]).unwrap();
                assert_eq!(x.to_options().unwrap(), [Some(value)]);
            });
        }
    });
}
