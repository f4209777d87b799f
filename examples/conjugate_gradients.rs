//! Solves Poisson's equation on a square grid by conjugate gradients. The matrix is prepared once,
//! and an iteration brings only two dot products back to the host.

use sparsecl::Result;
use sparsecl::prelude::*;

const SIDE: usize = 48;
const LEN: usize = SIDE * SIDE;

/// `b - A·x`
fn residual(a: &ClMatrix<f32>, x: &ClVector<f32>, b: &ClVector<f32>) -> Result<ClVector<f32>> {
    let mut r = b.clone();
    a.times(x, &Semiring::plus_times()).accumulate(&mut r, &op!(|b, ax| b - ax))?;
    Ok(r)
}

/// Improves `x` until the residual is this share of `b`, and gives the number of iterations.
fn solve(
    a: &ClMatrix<f32>,
    x: &mut ClVector<f32>,
    b: &ClVector<f32>,
    tolerance: f32,
) -> Result<usize> {
    let (a, plus_times) = (a.prepare()?, Semiring::plus_times());
    let dot =
        |u: &ClVector<f32>, v: &ClVector<f32>| u.dot(v, &plus_times).map(|sum| sum.unwrap_or(0.0));
    let add = |scale: f32| op!(|u: Option<f32>, v: Option<f32>| Some(u? + scale * v?));

    let mut r = residual(&a, x, b)?;
    let (mut direction, mut square, enough) = (r.clone(), dot(&r, &r)?, tolerance * b.norm()?);
    let mut iterations = 0;
    while square.sqrt() > enough {
        let image = a.spmv(&direction, &plus_times)?;
        let step = square / dot(&direction, &image)?;
        x.map2_in_place(&direction, &add(step))?;
        r.map2_in_place(&image, &add(-step))?;
        let before = std::mem::replace(&mut square, dot(&r, &r)?);
        direction = r.map2(&direction, &add(square / before))?;
        iterations += 1;
    }
    Ok(iterations)
}

fn main() -> Result<()> {
    let across = (1..LEN).filter(|v| v % SIDE > 0).map(|v| (v - 1, v));
    let edges = across.chain((SIDE..LEN).map(|v| (v - SIDE, v)));
    let entries = edges.flat_map(|(u, v)| [(u, v, -1.0), (v, u, -1.0)]);
    let ctx = Context::new()?;
    let a =
        ClMatrix::from_triplets(&ctx, (LEN, LEN), entries.chain((0..LEN).map(|v| (v, v, 4.0))))?;

    let answer = ClVector::iota(&ctx, LEN)?.map(&op!(|v| Some((v? % 7) as f32)))?;
    let (b, mut x) = (a.spmv(&answer, &Semiring::plus_times())?, ClVector::fill(&ctx, LEN, 0.0)?);
    let iterations = solve(&a, &mut x, &b, 1e-6)?;

    let error = x.map2(&answer, &op!(|x, answer| Some(x? - answer?)))?.norm()? / answer.norm()?;
    println!("{iterations} iterations leave an error of {error:.1e}.");
    assert!(error < 1e-4 && iterations < 4 * SIDE);
    Ok(())
}
