//! No launch has so much work that a watchdog would kill it.

use sparsecl::__private::assume_compute_units;
use sparsecl::Schedule;
use sparsecl::prelude::*;

use crate::model::*;
use crate::support::{builder, open};

#[test]
fn a_large_dense_product_takes_several_launches() {
    // A launch then has 16,384 products.
    let ctx = small_card();
    let entry = |i: usize, j: usize| Some((i * j % 7) as i32 - 3);
    let (left, right) = (Matrix::from_fn((70, 30), entry), Matrix::from_fn((30, 41), entry));
    let (algebra, start) = (Algebra::placed(1), Matrix::from_fn((70, 41), entry));
    let expected = start.map2(&left.spgemm(&right, &algebra), |old, new| Some(old? + new?));
    for layout in [Layout::BY_ROWS, Layout::Plain(Storage::Dense)] {
        let dense = |model: &Matrix<i32>| model.upload(&ctx, Layout::Plain(Storage::Dense));
        let (a, b, mut c) = (left.upload(&ctx, layout), dense(&right), dense(&start));
        _ = a.spgemm(&b, &algebra.semiring).unwrap();
        let before = ctx.stats();
        a.times(&b, &algebra.semiring).accumulate(&mut c, &op!(|p, q| p + q)).unwrap();
        assert_eq!((ctx.stats() - before).launches, 6, "{layout:?}");
        expected.assert_is(Ok(c), layout);
    }
}

/// It holds 64 work-groups, so a launch has at most 512 calls of a closure that loops.
fn small_card() -> Context {
    open(assume_compute_units(builder(Schedule::Gpu).grain(1).time_kernels(true), 1))
}

fn looping() -> Op<(i32, i32), i32> {
    op!(|l: i32, r: i32| {
        let mut sum = l;
        for step in 0..r {
            sum += step;
        }
        sum
    })
}

mod kernels {
    use super::*;

    #[test]
    fn the_calls_of_a_closure_that_loops_take_several_launches() {
        let (ctx, f) = (small_card(), looping());
        let entry = |i: usize, j: usize| ((i + j) % 3 != 1).then_some((i * j % 5) as i32);
        let (model, x) = (Matrix::from_fn((36, 36), entry), Vector::from_dense(&[3; 36]));
        let (other, one) =
            (model.filter(|i, j| (i + 2 * j) % 7 > 0), Matrix::new((1, 2), [(0, 0, 4)]));
        let [a, b, unit] = [&model, &other, &one].map(|it| it.upload(&ctx, Layout::BY_ROWS));
        let (dense, on_device) = (a.to_format(Format::Dense).unwrap(), x.dense(&ctx));
        let map = op!(|v: Option<i32>| Some(f(1, v?)));
        let either =
            op!(|l: Option<i32>, r: Option<i32>| Some(f(l?, r.unwrap_or(2))).filter(|v| *v > 1));
        let union = op!(|l: Option<i32>, r: Option<i32>| Some(f(l.or(r)?, r.unwrap_or(2))));
        let algebra = Algebra::plain(f.clone(), op!(|p, q| p + q));
        let sums = model.map(&*map).aggregate_rows(|row| row.iter().map(|it| it.1).sum::<i32>());

        let jobs: [(_, &dyn Fn()); 6] = [
            ("map_entries", &|| model.map(&*map).assert_is(a.map(&map), "map")),
            ("map_cells", &|| model.map(&*map).assert_is(dense.map(&map), "dense")),
            ("merge_shares", &|| model.map2(&other, &*union).assert_is(a.map2(&b, &union), "map2")),
            ("probe", &|| {
                model.kronecker(&one, &*either).assert_is(a.kronecker(&unit, &either), "kronecker");
            }),
            ("reduce_lines", &|| {
                model.spmv(&x, &algebra).assert_is(a.spmv(&on_device, &algebra.semiring), "spmv");
            }),
            ("fold_grid", &|| sums.assert_is(dense.view().map(&map).each_row().sum(), "sums")),
        ];
        for (kernel, job) in jobs {
            job();
            let times = ctx.kernel_times().unwrap();
            let launches = times.iter().find(|time| time.name == kernel).map(|time| time.launches);
            assert!(launches > Some(1), "{kernel}: {times:?}");
        }
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_refused_later_launch_leaves_the_target_as_it_was() {
    let (ctx, f) = (small_card(), looping());
    let (x, f) = (Vector::from_dense(&[3; 999]), op!(|l: Option<i32>, r| Some(f(l?, r?))));
    let (mut y, on_device) = (x.dense(&ctx), x.dense(&ctx));
    sparsecl::__private::refuse_commands(&ctx, 1..u64::MAX);
    crate::support::assert_error!(
        y.map2_in_place(&on_device, &f),
        sparsecl::Error::OutOfMemory { .. }
    );
    sparsecl::__private::refuse_commands(&ctx, 0..0);
    x.assert_is(Ok(y), "the target");
}
