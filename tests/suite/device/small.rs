//! A context that makes its device look smaller or stricter.

use sparsecl::prelude::*;
use sparsecl::{Error, Schedule, devices};

use super::assert_increments;
use crate::support::{assert_error, builder, open};

#[test]
fn settings_lower_limits_and_never_raise_them() {
    let small = Context::builder().work_group_size(64).local_memory(16 << 10);
    let small = small.largest_allocation(1 << 20);
    let small = open(small.allow_f64(false).allow_shared_memory(false));
    let device = small.device();
    assert_eq!(device.largest_work_group, 64);
    assert_eq!(device.local_memory, 16 << 10);
    assert_eq!(device.largest_allocation, 1 << 20);
    assert!(!device.has_f64 && !device.shares_host_memory);

    let large = Context::builder().work_group_size(usize::MAX);
    let large = large.local_memory(u64::MAX).largest_allocation(u64::MAX);
    let large = open(large.allow_f64(true).allow_shared_memory(true));
    let real = &devices().unwrap()[large.device().index];
    assert_eq!(format!("{:?}", large.device()), format!("{real:?}"));
}

#[test]
fn too_little_local_memory_is_refused_at_once() {
    assert_error!(
        Context::builder().local_memory(100).build(),
        Error::InvalidArgument { .. },
        "invalid local_memory: kernels need 4096 bytes, not 100"
    );
}

#[test]
fn one_buffer_cannot_pass_the_largest_allocation() {
    let ctx = open(builder(Schedule::Cpu).largest_allocation(1000));
    let _two = [(); 2].map(|()| ClVector::from_dense(&ctx, &[0_u8; 1000]).unwrap());
    assert_error!(
        ClVector::from_dense(&ctx, &[0_u8; 1001]),
        Error::OutOfMemory { needed: 1001, largest_allocation: 1000, .. }
    );
    assert_increments(&ctx);
}

#[test]
fn without_f64_every_way_to_it_is_an_error() {
    let ctx = open(builder(Schedule::Cpu).allow_f64(false));
    let message = format!("{} does not support f64; use f32 or another device", ctx.device().name);
    let x = ClVector::from_dense(&ctx, &[1, 2]).unwrap();
    let outcomes = [
        ClVector::from_dense(&ctx, &[1.0_f64]).map(drop),
        ClVector::from_pairs(&ctx, 9, [(3, (1_u8, 1.0_f64))]).map(drop),
        x.map(&op!(|v| Some(v? as f64))).map(drop),
        x.map(&op!(|v| Some((v? as f64).sqrt() as i32))).map(drop),
        x.entries().mean().map(drop),
    ];
    for outcome in outcomes {
        assert_error!(outcome, Error::NoF64 { .. }, message);
    }
    assert_eq!(x.entries().mean_as::<f32>().unwrap(), Some(1.5));
}
