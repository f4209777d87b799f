//! Faults that these tests do not notice. `scripts/oclgrind` fails unless it does.
#![allow(unsafe_code)]

use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use sparsecl::ClVector;

use crate::support::contexts;

/// Whether the driver accepted the launch.
fn launch(name: &str, sets_argument: bool) -> bool {
    let device = Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0]);
    let name_of_device = device.name().unwrap();
    assert!(name_of_device.contains("Oclgrind"), "{name_of_device}");
    let context = Context::from_device(&device).unwrap();
    let queue = CommandQueue::create_default(&context, 0).unwrap();
    let source = include_str!("planted.cl");
    let program = Program::create_and_build_from_source(&context, source, "-cl-std=CL1.2");
    let kernel = Kernel::create(&program.unwrap(), name).unwrap();
    // SAFETY: there is no host pointer, the buffer outlives the launch, and the device is the
    // simulator, which checks each access before it makes it.
    unsafe {
        let cells = Buffer::<u32>::create(&context, CL_MEM_READ_WRITE, 8, ptr::null_mut()).unwrap();
        if sets_argument {
            kernel.set_arg(0, &cells).unwrap();
        }
        let launched = queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &8, &4, &[]);
        queue.finish().unwrap();
        launched.is_ok()
    }
}

macro_rules! planted {
    ($($name:ident),*) => {$(
        #[test]
        #[ignore = "for the simulator"]
        fn $name() {
            assert!(launch(stringify!($name), true));
        }
    )*};
}
planted!(
    a_race_between_work_groups,
    a_missing_barrier,
    a_read_past_the_end,
    a_write_past_local_memory,
    a_divergent_barrier
);

#[test]
#[ignore = "for the simulator"]
fn a_missing_argument() {
    assert!(!launch("no_fault", false));
}

/// The library's buffers also end where their elements do, as the planted one does.
#[test]
#[ignore = "for the simulator"]
fn no_fault() {
    assert!(launch("no_fault", true));
    for ctx in contexts() {
        let _held = ClVector::from_dense(&ctx, &[0_u32; 3]).unwrap();
        assert_eq!(ctx.memory().in_use, 12);
    }
}
