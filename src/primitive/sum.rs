//! Addition, in the one form that every reduction uses, and the sharing out of its terms.
//!
//! The shares of a sum are its grouping. Where that shows in the result, they follow from the sizes
//! alone. So a plan that splits a sum asks the sum how, and never the device.

use crate::cl::primitive::sum;
use crate::closure::{Closure, Presence};
use crate::device::Machine;
use crate::element::Type;
use crate::{Element, Op, op};

/// An addition that is defined on absent values too.
pub(crate) type Addition<T> = Op<(Option<T>, Option<T>), Option<T>>;

/// Extends `add` to options, with `None` as its identity.
pub(crate) fn with_none_as_identity<T: Element>(add: &Op<(T, T), T>) -> Addition<T> {
    partial_with_none_as_identity(&op!(|p, q| Some(add(p, q))))
}

/// The same for an addition that can give `None` itself.
pub(crate) fn partial_with_none_as_identity<T: Element>(
    add: &Op<(T, T), Option<T>>,
) -> Addition<T> {
    op!(|p: Option<T>, q: Option<T>| match (p, q) {
        (Some(p), Some(q)) => add(p, q),
        _ => p.or(q),
    })
}

/// How terms are added up.
#[derive(Clone, Copy)]
pub(crate) struct Sum<'a> {
    pub ty: Type,
    /// From two options to one, associative, with `None` as its identity.
    pub add: &'a Closure,
    /// Whether no later term can change a sum.
    pub settled: Option<&'a Closure>,
    /// Whether each sum is `true`, so that only its presence is computed.
    pub is_pattern: bool,
    /// Whether the outcome depends on how the terms are grouped.
    pub shows_grouping: bool,
}

impl<'a> Sum<'a> {
    pub fn new(ty: Type, add: &'a Closure) -> Self {
        let shows_grouping = add.rounds() || add.can_fail();
        Self { ty, add, settled: None, is_pattern: false, shows_grouping }
    }

    /// The machine to share the terms out for: this one, unless that would show in the result.
    pub fn sharing(&self, machine: &Machine) -> Machine {
        if self.shows_grouping { machine.standard() } else { *machine }
    }

    /// How many accumulators should share `work` terms, given the bytes of one and of the
    /// operands; 0 if none fits. There is one for each core, unless that would show. Then there are
    /// two, or more if each has enough terms to repay it on a machine with no core to spare.
    pub fn accumulators(
        &self,
        machine: &Machine,
        work: u64,
        enough: u64,
        bytes: (u64, u64),
    ) -> u32 {
        let compute_units = match self.shows_grouping {
            true => 1 << (work / enough.max(1)).clamp(2, 64).ilog2(),
            false => machine.compute_units,
        };
        Machine { compute_units, ..*machine }.workers(work, bytes.0, bytes.1)
    }

    pub fn unit(&self) -> sum::Unit<'a> {
        let identity_bits = self.add.outcome(&[true, true]).identity;
        let sum_drops = !self.never_drops();
        sum::Unit { sum: self.stored_type(), add: self.add, sum_drops, identity_bits }
    }

    /// Whether two present terms always have a present sum.
    pub fn never_drops(&self) -> bool {
        self.add.outcome(&[true, true]).presence == Presence::Always
    }

    /// The type of the sums, if they are stored.
    pub fn stored_type(&self) -> Option<Type> {
        (!self.is_pattern).then_some(self.ty)
    }
}
