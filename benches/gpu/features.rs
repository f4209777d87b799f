//! The products of a graph with its vertices' features, which are dense and by rows.

use std::num::Wrapping;

use sparsecl::prelude::*;

use crate::Result;
use crate::digest::{Digest, of_matrix, term, weight};
use crate::generated::Generated;
use crate::sparse::plus_times;
use crate::table::{Table, Target};

const FEATURES: u32 = 64;
/// Rows repeat, so that the host has few dot products to work out. `peer.py` has the same.
const PERIOD: usize = 251;

pub fn products(table: &mut Table, host: &Generated, a: &ClMatrix<f32>) -> Result {
    let (period, semiring) = (PERIOD as u32, plus_times());
    let feature = op!(|i: u32, k: u32| (1 + i % period * (k + 1) % period % 4) as f32);
    let full = ClMatrix::fill(&table.ctx, (host.size, FEATURES as usize), true)?;
    let x = full.map_indexed(&op!(|i, k, _| Some(feature(i, k))))?;
    let feature = |i: usize, k: u32| feature(i as u32, k);

    let weigh = |i| (0..FEATURES).map(move |k| Wrapping(feature(i, k) as u64) * weight(k as usize));
    let weighed: Vec<Digest> = (0..PERIOD).map(|i| weigh(i).sum()).collect();
    let expected = host.sum(|i, j, v| weight(i) * Wrapping(v as u64) * weighed[j % PERIOD]);
    let mut y = x.clone();
    let spmm = || a.times(&x, &semiring).eval_into(&mut y).map(|()| y.clone());
    table.row("spmm", spmm, expected, |y| Ok((of_matrix(y)?, Target::Peer("spmm", None))));

    let dot = |i, j| (0..FEATURES).map(|k| feature(i, k) * feature(j, k)).sum::<f32>();
    let dots: Vec<_> = (0..PERIOD * PERIOD).map(|at| dot(at / PERIOD, at % PERIOD)).collect();
    let expected = host.sum(|i, j, _| term(i, j, dots[i % PERIOD * PERIOD + j % PERIOD]));
    let sddmm = || x.times(&x.t(), &semiring).mask(Mask::of(a)).eval();
    table.row("sddmm", sddmm, expected, |c| {
        Ok((of_matrix(c)?, Target::Peer("sddmm", Some(c.nnz()))))
    });
    Ok(())
}
