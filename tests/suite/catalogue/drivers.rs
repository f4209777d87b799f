//! Drivers that kill a command after accepting it, or that allow a kernel few work-items.

use sparsecl::__private::{kill_commands, limit_kernels};
use sparsecl::prelude::*;
use sparsecl::{Error, Result, Schedule};

use super::{Inputs, assert_each, catalogue, picked};
use crate::support::{assert_error, builder, open};

/// An upload, a fill and some launches, of which none waits.
fn queue_work(ctx: &Context) -> Result<ClVector<u32>> {
    let x = ClVector::from_dense(ctx, &[1_u32, 2])?;
    ClVector::hstack(&[&x, &x.map(&op!(|v| Some(v? + 1)))?])
}

#[test]
fn a_killed_command_fails_the_next_wait_and_all_that_follows() {
    for schedule in [Schedule::Cpu, Schedule::Gpu] {
        let culprits = (0..).map_while(|number| {
            let ctx = open(builder(schedule));
            kill_commands(&ctx, number..number + 1);
            let y = queue_work(&ctx).unwrap();
            let outcome = y.map(&op!(|v| v.filter(|v| *v > 1))).map(drop);
            let Err(Error::Driver { call, code: -5, .. }) = outcome else {
                assert_eq!((outcome.ok(), y.to_vec().unwrap()), (Some(()), vec![1, 2, 2, 3]));
                return None;
            };
            for outcome in [y.to_vec().map(drop), queue_work(&ctx).map(drop), ctx.finish()] {
                assert_error!(outcome, Error::Driver { code: -5, .. });
            }
            Some(call)
        });
        let fill = if schedule == Schedule::Cpu { "clEnqueueFillBuffer" } else { "repeat_byte" };
        let all =
            ["clEnqueueWriteBuffer", "map_cells", "copy_range", "copy_range", fill, "map_cells"];
        assert_eq!(Vec::from_iter(culprits), all);
    }
}

#[test]
fn a_host_that_never_waits_learns_of_it_too() {
    let ctx = open(builder(Schedule::Cpu));
    kill_commands(&ctx, 1..2);
    let failure = (0..100_000).find_map(|_| queue_work(&ctx).err());
    assert!(matches!(failure, Some(Error::Driver { call: "map_cells", .. })), "{failure:?}");
}

#[test]
fn a_kernel_limited_to_64_work_items_is_built_again() {
    let ctx = open(builder(Schedule::Gpu).work_group_size(256).grain(256));
    limit_kernels(&ctx, |_| 64);
    let inputs = Inputs::new(600);
    assert_each(&ctx, &picked(&["spmv pull csr", "sort argsort"]), |check| {
        check.run(&ctx, &inputs)
    });
}

#[test]
#[ignore = "slow"]
fn slow_the_kernels_of_one_operation_may_have_limits_of_their_own() {
    let ctx = open(builder(Schedule::Gpu).work_group_size(16));
    limit_kernels(&ctx, |kernel| if kernel.len() % 2 == 0 { 7 } else { 16 });
    let (mut checks, inputs) = (catalogue(), Inputs::new(72));
    checks.retain(|check| !check.has("algorithm"));
    assert_each(&ctx, &checks, |check| check.run(&ctx, &inputs));
}
