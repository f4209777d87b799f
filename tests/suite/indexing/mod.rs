//! Operations that move entries by their indices.

mod assign;
mod building;
mod extract;
mod gather_scatter;
mod kernels;
mod roots;
mod sample;
mod sort;
mod unite;
mod values;

use proptest::prelude::Strategy;
use sparsecl::prelude::*;

use crate::model::Vector;
use crate::model::strategy::{Axis, vector};

/// A vector along `axis` of indices below `len`. Half of them are among `likely`, so they repeat.
fn indices(
    axis: &Axis,
    len: usize,
    likely: Vec<usize>,
) -> impl Strategy<Value = Vector<u32>> + use<> {
    vector(axis, |bits| bits).prop_map(move |bits| {
        bits.map(|bits| {
            let (is_likely, rest) = (bits? % 2 == 0, bits? as usize / 2);
            let chosen = likely.get(rest % likely.len().max(1)).filter(|_| is_likely);
            Some(chosen.copied().or(rest.checked_rem(len))? as u32)
        })
    })
}

/// One whose calls may be regrouped but not reordered, and one that allows neither.
fn combiners() -> [Op<(i32, i32), i32>; 2] {
    [op!(|_, q| q), op!(|p, q| 31 * p - q)]
}

fn any_bits(bits: u32) -> i32 {
    bits as i32
}
