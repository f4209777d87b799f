//! A launch costs a card microseconds, so the `gpu` schedule's small jobs must take few.

use sparsecl::io::generate::rmat;
use sparsecl::prelude::*;
use sparsecl::{Result, Schedule};

use crate::support::{builder, open};

#[test]
fn small_jobs_take_few_launches() -> Result<()> {
    // The shares and the tiles of a card, whatever the tests' own.
    let card = builder(Schedule::Gpu).work_group_size(256).local_memory(32 << 10).grain(2048);
    let ctx = open(card);
    let graph = |scale| rmat::<i32>(scale, 16, 1)?.to_matrix(&ctx)?.to_format(Format::Csr);
    let (small, large) = (graph(10)?, graph(13)?);
    let other = large.t().to_format(Format::Csr)?;
    let x = ClVector::from_pairs(&ctx, 1 << 13, (0..1 << 13).step_by(100).map(|i| (i, 1)))?;
    let semiring = Semiring::multiply(op!(|l: i32, r: i32| l * r)).reduce(op!(|p, q| p + q));

    let jobs: [(_, _, &dyn Fn() -> Result<usize>); 4] = [
        ("A·A", 16, &|| Ok(small.spgemm(&small, &semiring)?.nnz())),
        ("a push", 5, &|| Ok(x.spmspv(&large, &semiring)?.nnz())),
        ("a union", 4, &|| Ok(large.map2(&other, &op!(|l, r| l.or(r)))?.nnz())),
        ("CSR to CSC", 10, &|| {
            large.clear_cache();
            Ok(large.to_format(Format::Csc)?.nnz())
        }),
    ];
    for (name, most, job) in jobs {
        job()?;
        let before = ctx.stats();
        assert!(job()? > 100);
        let launches = (ctx.stats() - before).launches;
        assert!((1..=most).contains(&launches), "{name}: {launches} launches");
    }
    Ok(())
}
