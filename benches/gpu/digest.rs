//! One number for a whole result: Σ weight(i) · C[i,j] · weight(j), in wrapping `u64`.
//!
//! Every value is a whole number, so the device, the host and the peer must agree exactly. The sum
//! is linear, so the host finds that of a product without forming it. A vector is one column.

use std::num::Wrapping;

use sparsecl::prelude::*;
use sparsecl::{Number, Result};

use crate::generated::{Generated, in_parallel};

pub type Digest = Wrapping<u64>;

/// `peer.py` has the same. It is odd, so that no one wrong value can go unseen.
pub fn weight(index: usize) -> Digest {
    let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    Wrapping((mixed ^ mixed >> 32) | 1)
}

/// What one entry adds.
pub fn term(row: usize, column: usize, value: f32) -> Digest {
    weight(row) * Wrapping(value as u64) * weight(column)
}

pub fn of_matrix<T: Number>(matrix: &ClMatrix<T>) -> Result<Digest> {
    let weight = op!(|index: u32| {
        let mixed = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 32) | 1
    });
    let term = op!(|i: u32, j: u32, value: T| {
        Some((weight(i).wrapping_mul(value.cast::<u64>())).wrapping_mul(weight(j)))
    });
    let terms = matrix.map_indexed(&term)?;
    let sum = terms.entries().reduce(&op!(|p, q| p.wrapping_add(q)))?;
    Ok(Wrapping(sum.unwrap_or(0)))
}

pub fn of_vector<T: Number>(vector: &ClVector<T>) -> Result<Digest> {
    of_matrix(&vector.clone().into())
}

/// The sum of `term` over `0..len`, on the host.
pub fn sum(len: usize, term: impl Fn(usize) -> Digest + Sync) -> Digest {
    let parts = in_parallel(len, |share| share.map(&term).sum::<Digest>());
    parts.into_iter().sum()
}

impl Generated {
    /// The sum of `term` over each row, column and value.
    pub fn sum(&self, term: impl Fn(usize, usize, f32) -> Digest + Sync) -> Digest {
        sum(self.size, |i| self.row(i).map(|(j, v)| term(i, j, v)).sum())
    }
}
