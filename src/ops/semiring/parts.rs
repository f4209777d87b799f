//! What a product needs of its semiring to be computed in parts, on several devices.

use super::exact::Widened;
use super::{Semiring, SemiringBuilder};
use crate::primitive::Addition;
use crate::{Element, Op, op};

impl<L: Element, R: Element, O: Element> Semiring<L, R, O> {
    /// Its sum, with `None` as the identity.
    pub(crate) fn addition(&self) -> Addition<O> {
        self.add.clone()
    }

    /// The form in which no step overflows, if that of a step does not mean that of a result.
    pub(crate) fn widened(&self) -> Option<Widened<L, R, O>> {
        Some(self.exact.as_ref()?.widened?())
    }

    /// If the sum is its first term, the semiring that gives that term's inner index too.
    pub(crate) fn first_with_index(&self) -> Option<Semiring<L, R, (u32, O)>> {
        let multiply = &self.multiply;
        (self.add.closure().outcome(&[true, true]).passes_through == Some(0)).then(|| {
            SemiringBuilder(op!(|l, r, i, k, j| Some((k, multiply(l, r, i, k, j)?)))).first()
        })
    }

    /// The same semiring for operands whose `i`, `k` and `j` stand for these.
    pub(crate) fn relabelled(&self, [row, inner, column]: [Op<(u32,), u32>; 3]) -> Self {
        let multiply = &self.multiply;
        if !(2..5).any(|index| multiply.closure().reads(index)) {
            return self.clone();
        }
        let multiply = op!(|l, r, i, k, j| multiply(l, r, row(i), inner(k), column(j)));
        Self { multiply, ..self.clone() }
    }
}
