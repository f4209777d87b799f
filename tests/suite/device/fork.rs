//! A child that is forked while the device is at work.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use sparsecl::prelude::*;
use sparsecl::{Error, Schedule};

use super::exit::queue_work;
use super::{assert_passes, is_child, rerun};
use crate::support::{assert_error, builder, open};

/// Runs `body` in a forked child, which must then exit as any program does.
fn in_fork(body: impl FnOnce()) {
    // SAFETY: the child ends here, by an alarm if it hangs. The parent waits for that child alone.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(60);
            libc::exit(catch_unwind(AssertUnwindSafe(body)).is_err().into());
        }
        let mut status = -1;
        assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
    }
}

#[test]
fn a_forked_child_exits_and_any_use_of_the_device_is_an_error() {
    if !is_child() {
        return assert_passes(rerun().spawn());
    }
    let ctx = open(builder(Schedule::Cpu).time_kernels(true));
    let x = queue_work(&ctx);
    in_fork(|| {});

    let mut inherited = Some((queue_work(&ctx), ctx));
    in_fork(|| {
        let (mut y, ctx) = inherited.take().unwrap();
        assert_error!(y.to_pairs(), Error::Forked { .. });
        assert_error!(y.sum(), Error::Forked { .. });
        assert_error!(y.map_in_place(&op!(|v| Some(v? + 1))), Error::Forked { .. });
        assert_error!(ClVector::from_dense(&ctx, &[1]), Error::Forked { .. });
        assert_error!(ctx.finish(), Error::Forked { .. });
        assert_error!(ctx.kernel_times(), Error::Forked { .. });
        assert_error!(Context::new(), Error::Forked { .. });
        ctx.clear_pool();
        assert_eq!(ctx.memory().in_use, 0);
    });
    assert_eq!(x.sum().unwrap(), Some(50 << 16));

    let mut last_owner = Some(queue_work(x.context()));
    drop((x, inherited));
    in_fork(|| drop(last_owner.take()));
    assert_eq!(last_owner.unwrap().sum().unwrap(), Some(50 << 16));
}
