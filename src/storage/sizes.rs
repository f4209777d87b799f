//! All that a plan may know of a matrix, which a test can make up with no device.

use super::store::Store;
use super::{Matrix, Order};
use crate::Result;
use crate::primitive::Profile;

#[derive(Clone, Copy)]
pub(crate) struct Sizes<'a> {
    pub shape: (u32, u32),
    pub order: Order,
    pub is_dense: bool,
    /// How many entries are present, and how many values are held, present or not.
    pub count: u32,
    pub held: u32,
    /// The size of the data, which unlike its footprint depends on nothing else.
    pub bytes: u64,
    pub lines: &'a dyn Profiled,
}

/// The stored lines. The first look at them may cost a wait.
pub(crate) trait Profiled {
    fn profile(&self) -> Result<Profile>;
}

impl Profiled for Store {
    fn profile(&self) -> Result<Profile> {
        self.lines()?.outline.profile(&self.ctx)
    }
}

impl Sizes<'_> {
    pub fn positions(&self) -> u64 {
        u64::from(self.shape.0) * u64::from(self.shape.1)
    }
}

impl Matrix {
    pub fn sizes(&self) -> Sizes<'_> {
        let (shape, order, is_dense) = (self.shape(), self.order, self.is_dense());
        let slots = self.store.slots();
        let (count, held, bytes) = (slots.count(), slots.len(), slots.data_bytes());
        Sizes { shape, order, is_dense, count, held, bytes, lines: &*self.store }
    }
}

#[cfg(test)]
impl Profiled for u32 {
    fn profile(&self) -> Result<Profile> {
        Ok(Profile { longest: 64, occupied: *self })
    }
}

#[cfg(test)]
impl<'a> Sizes<'a> {
    /// A square matrix of four-byte values, with entries in all of its rows.
    pub fn csr(rows: &'a u32, count: u32) -> Self {
        let (shape, bytes) = ((*rows, *rows), 8 * u64::from(count));
        Self { shape, order: Order::Rows, is_dense: false, count, held: count, bytes, lines: rows }
    }
}
