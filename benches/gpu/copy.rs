//! The bandwidth of the driver's own buffer copy, which owes nothing to our kernels.
#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::time::Instant;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::platform::get_platforms;
use opencl3::types::CL_BLOCKING;
use sparsecl::DeviceInfo;

use crate::Result;

const COPIES: usize = 12;

/// Bytes read and written in a millisecond, by the fastest copy of eight bytes for each entry.
pub fn bandwidth(info: &DeviceInfo, entries: usize) -> Result<f64> {
    let ids = get_platforms()?.into_iter();
    let ids = ids.flat_map(|platform| platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
    let is_it = |device: &Device| device.name().is_ok_and(|name| name.trim() == info.name);
    let device = ids.map(Device::new).find(is_it).ok_or("the device is gone")?;
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&context, 0)?;

    let len = entries.min(info.largest_allocation as usize / 8);
    // Not a constant, which some cards would compress.
    let word = |index: usize| (index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let words: Vec<_> = (0..len).map(word).collect();
    // SAFETY: there is no host pointer, and the size is within the device's limit.
    let buffer = || unsafe { Buffer::<u64>::create(&context, CL_MEM_READ_WRITE, len, null_mut()) };
    let (mut source, mut target) = (buffer()?, buffer()?);
    // SAFETY: the buffer is as long as `words`, and the call blocks.
    unsafe { queue.enqueue_write_buffer(&mut source, CL_BLOCKING, 0, &words, &[]) }?;

    let mut fastest = f64::INFINITY;
    for _ in 0..COPIES {
        let start = Instant::now();
        // SAFETY: these are two buffers of this many bytes.
        unsafe { queue.enqueue_copy_buffer(&source, &mut target, 0, 0, 8 * len, &[]) }?;
        queue.finish()?;
        fastest = fastest.min(start.elapsed().as_secs_f64());
    }
    let mut last = [0];
    // SAFETY: the buffer has this word, and the call blocks.
    unsafe { queue.enqueue_read_buffer(&target, CL_BLOCKING, 8 * (len - 1), &mut last, &[]) }?;
    if last != [word(len - 1)] {
        return Err("the driver's copy is wrong".into());
    }
    Ok(16.0 * len as f64 / fastest / 1e3)
}
