//! The products of a graph with its vertices' features, which are dense and by rows.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sparsecl::Result;
use sparsecl::prelude::*;

use super::plus_times;
use crate::inputs::Input;
use crate::timing::{Contest, Peer, Times, is_close};

const FEATURES: usize = 64;
/// The host works out one of this many dot products.
const CHECKED: usize = 17;

fn features(input: &Input, seed: u64) -> Result<(Vec<f32>, ClMatrix<f32>)> {
    let mut random = Pcg64::seed_from_u64(seed);
    let host: Vec<_> = (0..input.size * FEATURES).map(|_| random.random_range(0.5..1.5)).collect();
    let ours = ClMatrix::from_dense(input.ours.context(), (input.size, FEATURES), &host)?;
    Ok((host, ours))
}

/// A·X, into the result of the call before.
fn spread(a: &ClMatrix<f32>, x: &ClMatrix<f32>) -> impl FnMut() -> Result<ClMatrix<f32>> {
    let (mut y, semiring) = (x.clone(), plus_times());
    move || a.times(x, &semiring).eval_into(&mut y).map(|()| y.clone())
}

pub fn spmm(input: &Input) -> Result<Times> {
    let (a, (host, x)) = (&input.ours, features(input, 6)?);
    Contest::new(a, spread(a, &x)).vendor_times(&input.sprs, &host).run()
}

/// X·Yᵀ at the entries of A, which is the same arithmetic as A·X.
pub fn sddmm(input: &Input) -> Result<Times> {
    let (a, semiring) = (&input.ours, plus_times());
    let ((host_x, x), (host_y, y)) = (features(input, 6)?, features(input, 7)?);
    let check = |ours: &ClMatrix<f32>| {
        let ours = ours.to_triplets().expect("it can be read");
        let positions = input.sprs.iter().map(|(_, (i, j))| (i as usize, j as usize));
        assert!(positions.eq(ours.iter().map(|&(i, j, _)| (i, j))), "the patterns differ");
        for &(i, j, found) in ours.iter().step_by(CHECKED) {
            let terms = (0..FEATURES).map(|k| host_x[i * FEATURES + k] * host_y[j * FEATURES + k]);
            assert!(is_close(found, terms.sum()), "found {found} at ({i}, {j})");
        }
    };
    Contest::new(a, || x.times(&y.t(), &semiring).mask(Mask::of(a)).eval())
        .own_call(Peer::OwnSpmm, spread(a, &x), check)
        .run()
}
