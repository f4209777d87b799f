//! From a formula to one closure, in which subsets and transposes are index arithmetic.
//!
//! Reads are not checked. Ranges and the host's lists were checked as the view was built, and
//! the device's lists are clamped here, so every index is in range if the result's position is.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::formula::{Base, BaseId, Formula, Index, IndexId, Step, StepId, ZERO};
use super::indices::List;
use super::search::slot_finder;
use crate::closure::{Closure, Composer, Handle, Inlined, Port, Table, TableLayout};
use crate::storage::{Matrix, Order};
use crate::{Result, Value, op};

/// A leaf's slot: `offset + Σ coefficient · base`, with all constants folded into these.
pub(super) struct Address {
    offset: u64,
    /// The term of the index that steps through memory fastest comes first.
    pub terms: [(BaseId, u64); 2],
}

impl Formula {
    pub fn address(&self, strides: [(IndexId, u32); 2]) -> Address {
        let mut offset = 0_u64;
        let terms = strides.map(|(index, stride)| {
            let Index { base, start, step, .. } = self.indices[index];
            let scaled = |value: i128| (value as u64).wrapping_mul(stride.into());
            offset = offset.wrapping_add(scaled(start));
            (base, scaled(step))
        });
        Address { offset, terms }
    }
}

pub(super) struct Fuser<'a> {
    formula: &'a Formula,
    pub composer: Composer,
    /// The axis that a kernel's inner loop walks, along which a stride of 1 is worth compiling in.
    inner: Option<Order>,
    bases: Vec<Option<Handle>>,
    values: Vec<Option<Handle>>,
    slots: FxHashMap<[IndexId; 2], Handle>,
    callees: FxHashMap<usize, Inlined>,
    tables: FxHashMap<*const (), (Table, TableLayout)>,
}

impl<'a> Fuser<'a> {
    /// Starts a closure with these parameters.
    pub fn new<const N: usize>(
        formula: &'a Formula,
        inner: Option<Order>,
        parameters: [(&'static str, Port); N],
    ) -> (Self, [Handle; N]) {
        let (composer, parameters) = Composer::new(parameters);
        let fuser = Self {
            formula,
            composer,
            inner,
            bases: vec![None; formula.bases.len()],
            values: vec![None; formula.steps.len()],
            slots: FxHashMap::default(),
            callees: FxHashMap::default(),
            tables: FxHashMap::default(),
        };
        (fuser, parameters)
    }

    /// Gives the result's row and column, as `u64`s.
    pub fn locate(&mut self, (row, column): (Handle, Handle)) {
        self.bases[..2].copy_from_slice(&[Some(row), Some(column)]);
    }

    /// Gives the optional value of a step, which is then not computed.
    pub fn bind(&mut self, step: StepId, value: Handle) {
        self.values[step] = Some(value);
    }

    /// Binds a leaf to something that may be absent, or have any value, for analysis alone.
    pub fn bind_unknown(&mut self, step: StepId, matrix: &Matrix) {
        let (_, layout) = matrix.store.slots().table(matrix.ctx(), false);
        let layout = TableLayout { has_flags: true, ..layout };
        let zero = self.base(ZERO);
        let slot = self.composer.option(Some(zero));
        let value = self.composer.read(&(Arc::new(()) as Table), layout, slot);
        self.bind(step, value);
    }

    /// The closure that gives the value of `root`.
    pub fn finish(mut self, root: StepId) -> Result<Closure> {
        let mut value = self.composer.option(None);
        for step in self.formula.needed_by(root) {
            value = self.values[step].map_or_else(|| self.step(step), Ok)?;
            self.bind(step, value);
        }
        let port = Port::Optional(self.formula.type_of(root));
        Ok(self.composer.finish(value, port))
    }

    pub fn apply(&mut self, label: &'static str, f: &Closure, arguments: &[Handle]) -> Handle {
        let callee = self.composer.inline(label, f);
        self.composer.call(callee, arguments)
    }

    fn step(&mut self, id: StepId) -> Result<Handle> {
        let step = &self.formula.steps[id];
        let strides = step.strides().unwrap_or([(ZERO, 0); 2]);
        Ok(match step {
            Step::Read(matrix, _) => {
                let slot = if matrix.is_dense() {
                    let slot = self.slot(strides);
                    self.composer.option(Some(slot))
                } else {
                    let [minor, major] = strides.map(|(index, _)| self.index(index));
                    self.apply("sparse", slot_finder(matrix)?.closure(), &[major, minor])
                };
                let known = self.tables.entry(Arc::as_ptr(&matrix.store).cast());
                let (table, layout) =
                    known.or_insert_with(|| matrix.store.slots().table(matrix.ctx(), false));
                self.composer.read(table, *layout, slot)
            }
            Step::Sequence(f, _) => {
                let index = self.slot(strides);
                self.apply("seq", f, &[index])
            }
            Step::Call { f, origin, operands } => {
                let values: Vec<_> = operands.iter().filter_map(|&of| self.values[of]).collect();
                let known = self.callees.entry(*origin);
                let callee = *known.or_insert_with(|| self.composer.inline("capture", f));
                self.composer.call(callee, &values)
            }
            Step::Released => self.composer.option(None),
        })
    }

    fn index(&mut self, index: IndexId) -> Handle {
        let Index { base, is_plain, .. } = self.formula.indices[index];
        match is_plain {
            true => self.base(base),
            false => self.slot([(index, 1), (ZERO, 0)]),
        }
    }

    /// Leaves that have the same indices have the same extents, and so share their slot.
    fn slot(&mut self, strides: [(IndexId, u32); 2]) -> Handle {
        let key = strides.map(|(index, _)| index);
        if let Some(&slot) = self.slots.get(&key) {
            return slot;
        }
        let Address { offset, terms } = self.formula.address(strides);
        let is_inner = |side: usize| self.formula.axis(key[side]) == self.inner;
        let has_unit_stride = is_inner(0) && terms[0].1 == 1;
        // What is constant in the inner loop is added up first, so that it can leave that loop.
        let sides = if is_inner(1) { [0, 1] } else { [1, 0] };
        let mut slot = self.apply("offset", op!(|| offset).closure(), &[]);
        for side in sides.into_iter().filter(|&side| terms[side].0 != ZERO) {
            let (base, stride) = (self.base(terms[side].0), terms[side].1);
            let advance = match side == 0 && has_unit_stride {
                true => op!(|slot: u64, index: u64| slot + index),
                false => op!(|slot: u64, index: u64| slot + index * stride),
            };
            slot = self.apply("stride", advance.closure(), &[slot, base]);
        }
        self.slots.insert(key, slot);
        slot
    }

    fn base(&mut self, id: BaseId) -> Handle {
        loop {
            // The earliest that is missing goes first, so that a long chain needs no deep stack.
            let chain = self.formula.chain(id);
            let missing = chain.take_while(|&base| self.bases[base].is_none());
            match (self.bases[id], missing.last().unwrap_or(id)) {
                (Some(value), _) => return value,
                (None, next) => self.bases[next] = Some(self.compute_base(next)),
            }
        }
    }

    fn compute_base(&mut self, id: BaseId) -> Handle {
        match self.formula.bases[id] {
            Base::Axis(_) | Base::Zero => self.apply("", op!(|| 0_u64).closure(), &[]),
            Base::Listed(ref list, of) => {
                let index = self.index(of);
                self.listed(list, index)
            }
            Base::Split { axis, linear, shape } => {
                let (linear, rows) = (self.index(linear), u64::from(shape.0));
                if axis == Order::Columns {
                    let divide = op!(|linear: u64| linear.checked_div(rows).unwrap_or(0));
                    self.apply("rows", divide.closure(), &[linear])
                } else {
                    let column = self.base(id + 1);
                    let remainder = op!(|linear: u64, column: u64| linear - column * rows);
                    self.apply("rows", remainder.closure(), &[linear, column])
                }
            }
        }
    }

    fn listed(&mut self, list: &List, index: Handle) -> Handle {
        let (table, layout) =
            list.to_vector(&self.formula.ctx).slots.table(&self.formula.ctx, false);
        let slot = self.composer.option(Some(index));
        let entry = self.composer.read(&table, layout, slot);
        if list.values.ty == u64::TYPE {
            let unwrap = op!(|index: Option<u64>| index.unwrap_or(0));
            return self.apply("", unwrap.closure(), &[entry]);
        }
        let last = u32::try_from(list.bound.extent().saturating_sub(1)).unwrap_or(u32::MAX);
        let clamp = op!(|index: Option<u32>| u64::from(index.unwrap_or(0).min(last)));
        self.apply("last", clamp.closure(), &[entry])
    }
}
