//! A dense result: one kernel that computes each cell from its position.

use super::formula::{COLUMN, Formula, ROW, Step, StepId, ZERO};
use super::fuse::Fuser;
use crate::cl::map::cells::Tiling;
use crate::closure::{Closure, Composer, Port, Presence};
use crate::ops::{Given, map_cells};
use crate::primitive::Spare;
use crate::storage::{Body, Matrix, Order, cell_count};
use crate::{Error, Result, Value, op};

/// The steps that give a value at every position of a shape.
pub(super) struct Dense<'a> {
    formula: &'a Formula,
    root: StepId,
    shape: (u32, u32),
    /// The order of the result.
    pub order: Order,
    leaves: Vec<&'a Step>,
}

impl<'a> Dense<'a> {
    /// Takes the order in which most bytes are read as they are stored.
    pub fn new(formula: &'a Formula, root: StepId, shape: (u32, u32)) -> Self {
        let steps = formula.needed_by(root).into_iter().map(|id| &formula.steps[id]);
        let leaves: Vec<_> = steps.filter(|step| step.strides().is_some()).collect();
        // A leaf that is repeated along an axis stays in cache, so it only breaks ties.
        let merit = |order: Order| {
            let (mut whole, mut repeated) = (0, 0);
            for &leaf in &leaves {
                match (leaf, formula.axes(leaf)) {
                    (_, [minor, _]) if minor != Some(order.flipped()) => {}
                    (Step::Read(matrix, at), [_, Some(_)]) => {
                        let is_listed = formula.indices[matrix.order.arrange(*at).1].base > ZERO;
                        whole += matrix.element().size() * if is_listed { 1 } else { 2 };
                    }
                    _ => repeated += 1,
                }
            }
            (whole, repeated)
        };
        let order = match merit(Order::Columns) > merit(Order::Rows) {
            true => Order::Columns,
            false => Order::Rows,
        };
        Self { formula, root, shape, order, leaves }
    }

    pub fn whole(formula: &'a Formula) -> Self {
        Self::new(formula, formula.root(), formula.shape)
    }

    pub fn in_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// From a line and a place in it, as `u64`s, to the optional element.
    pub fn element(&self) -> Result<Closure> {
        let (line, place) = self.order.arrange(("row", "column"));
        let parameters = [line, place].map(|name| (name, Port::Plain(u64::TYPE)));
        let (mut fuser, at) = Fuser::new(self.formula, Some(self.order.flipped()), parameters);
        fuser.locate(self.order.arrange(at.into()));
        fuser.finish(self.root)
    }

    /// Whether each leaf's lines follow on as the result's do, so that all can be taken as one.
    pub fn is_one_line(&self) -> bool {
        let (height, width) = self.order.arrange(self.shape);
        let (line, place) = self.order.arrange((ROW, COLUMN));
        let follows_on = |leaf: &&Step| {
            let Some(strides) = leaf.strides().filter(|_| !leaf.is_sparse()) else {
                return false;
            };
            let terms = self.formula.address(strides).terms;
            let stride = |base| terms.iter().find(|term| term.0 == base).map_or(0, |term| term.1);
            terms.iter().all(|&(base, _)| base <= ZERO)
                && stride(line) == stride(place).wrapping_mul(width.into())
        };
        height == 1 || self.leaves.iter().all(follows_on)
    }

    /// The shape must have positions.
    pub fn eval(&self) -> Result<Matrix> {
        let (ctx, len) = (&self.formula.ctx, cell_count(self.shape)?);
        let (ty, element) = (self.formula.type_of(self.root), self.element()?);
        let drops = element.outcome(&[]).presence != Presence::Always;
        let listed = self.formula.unchecked_lists().map(|list| list.len).max();
        let check = listed.map(|_| self.check());
        let mut out = Spare::default().cells(ctx, Some(ty), len, (!drops).then_some(len))?;
        let status = ctx.status(drops || check.is_some() || element.can_fail())?;
        map_cells(
            &element,
            Given::Position(self.tiling(len), check.as_ref().zip(listed)),
            &out,
            &status,
        )?;
        let counted = status.read();
        if let Err(Error::Closure { .. } | Error::Overflow { .. }) = counted {
            self.formula.ensure_in_range()?;
        }
        out.count = counted?.filter(|_| drops).unwrap_or(len);
        out.flags = out.present().cloned();
        Ok(Matrix::new(ctx, self.order, self.shape, Body::Dense(out)))
    }

    /// A closure of `k` that fails if index `k` of some list is out of range.
    fn check(&self) -> Closure {
        let (mut composer, [k]) = Composer::new([("k", Port::Plain(u32::TYPE))]);
        for list in self.formula.unchecked_lists() {
            let (index_at, extent) =
                (list.to_vector(&self.formula.ctx).lookup(), list.bound.extent());
            let check = op!(|k| assert!(index_at(k).is_none_or(|at: u32| u64::from(at) < extent)));
            let callee = composer.inline("extent", check.closure());
            composer.call(callee, &[k]);
        }
        composer.finish(k, Port::Plain(u32::TYPE))
    }

    fn tiling(&self, len: u32) -> Tiling {
        let shape = if self.is_one_line() { (1, len) } else { self.order.arrange(self.shape) };
        let across = [Some(self.order), Some(self.order.flipped())];
        let is_crossed = (self.leaves.iter()).any(|leaf| self.formula.axes(leaf) == across);
        Tiling::plan(self.formula.ctx.machine(), shape, is_crossed)
    }
}
