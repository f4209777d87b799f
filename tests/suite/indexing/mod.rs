//! Operations that move entries by their indices.

mod assign;
mod extract;
mod gather_scatter;
mod kernels;
mod roots;
mod sort;
mod values;

use proptest::prelude::Strategy;
use sparsecl::prelude::*;

use crate::model::strategy::{Axis, vector};
use crate::model::{Matrix, Vector};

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

impl<T: sparsecl::Element> Vector<T> {
    fn gather(&self, indices: &Vector<u32>) -> Self {
        indices.map(|index| self.get(index? as usize))
    }

    fn scatter(&self, indices: &Vector<u32>, values: &Self, combine: &Op<(T, T), T>) -> Self {
        let mut out = self.clone();
        for (index, value) in indices.map2(values, Option::zip).entries.into_values() {
            let entry = out.entries.entry(index as usize);
            entry
                .and_modify(|old| *old = combine(*old, value))
                .or_insert(value);
        }
        out
    }
}

impl<T: sparsecl::Element> Matrix<T> {
    fn extract_rows(&self, indices: &Vector<u32>) -> Self {
        let triplets = indices.entries.iter().flat_map(|(&k, &i)| {
            let row = self.entries.range((i as usize, 0)..(i as usize + 1, 0));
            row.map(move |(at, &value)| (k, at.1, value))
        });
        Self::new((indices.len, self.shape.1), triplets)
    }

    fn permute(&self, order: &Vector<u32>) -> Self {
        self.extract_rows(order).t().extract_rows(order).t()
    }
}
