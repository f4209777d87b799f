//! A formula with sparse leaves: which positions to visit, and by which operation.
//!
//! Each sparse leaf is cut down to what the view reads. Any number of maps over one or two such
//! leaves are one `map2`. Otherwise presence analysis finds the leaves outside whose entries the
//! result is absent, and the fused closure runs at those entries alone.

use std::cmp::Reverse;

use super::dense::Dense;
use super::formula::{COLUMN, Formula, ROW, Step, StepId, ZERO};
use super::fuse::Fuser;
use crate::closure::{Outcome, Port, Presence};
use crate::primitive::{Cells, Values, dwarfs};
use crate::storage::{Body, Matrix, Order, cell_count};
use crate::{ClMatrix, Result, Value, op};

type Shape = (u32, u32);

/// A repeated leaf with an entry at one position in this many is no cheaper than dense storage.
const DENSE_RATIO: u64 = 4;

/// A sparse leaf that has the result's indices.
#[derive(Clone)]
struct Leaf {
    step: StepId,
    matrix: Matrix,
}

impl Formula {
    /// The dense kernel checks the lists itself, but needs an index to clamp them to.
    pub fn is_ready_for_dense(&self) -> bool {
        let mut extents = self.unchecked_lists().map(|list| list.bound.extent());
        extents.all(|extent| extent > 0)
            && self.shape.0.min(self.shape.1) > 0
            && !self.steps.iter().any(Step::is_sparse)
    }

    /// The result if it is sparse or stored already. Otherwise this is now a [`Dense`] formula.
    pub fn eval_unless_dense(&mut self) -> Result<Option<Matrix>> {
        let (root, shape) = (self.root(), self.shape);
        if self.is_ready_for_dense() {
            let is_checked = self.unchecked_lists().next().is_none();
            return Ok(self.stored(root, shape).filter(|_| is_checked));
        }
        self.check_lists()?;
        if shape.0 == 0 || shape.1 == 0 {
            self.ctx.ensure_supports(self.type_of(root))?;
            return Matrix::empty(&self.ctx, Order::Rows, shape, self.type_of(root)).map(Some);
        }
        for step in 0..=root {
            match &self.steps[step] {
                Step::Read(matrix, at) if !matrix.is_dense() => {
                    if let Some((part, at)) = self.extract(matrix, *at)? {
                        self.steps[step] = Step::Read(part, at);
                    }
                }
                Step::Call { operands, .. } => self.store_operands(step, &operands.clone())?,
                _ => {}
            }
        }
        self.eval_sparse(root, shape)
    }

    /// The matrix that a step reads, if it reads all of it as it is.
    fn stored(&self, step: StepId, shape: Shape) -> Option<Matrix> {
        let matrix = match self.steps[step] {
            Step::Read(ref matrix, (ROW | ZERO, COLUMN | ZERO)) => matrix.clone(),
            Step::Read(ref matrix, (COLUMN | ZERO, ROW | ZERO)) => matrix.t(),
            _ => return None,
        };
        (matrix.shape() == shape).then_some(matrix)
    }

    fn sparse_leaves(&self, root: StepId) -> Vec<Leaf> {
        let leaf = |step: StepId| match &self.steps[step] {
            Step::Read(matrix, (ROW | ZERO, COLUMN | ZERO)) if !matrix.is_dense() => {
                Some(Leaf { step, matrix: matrix.clone() })
            }
            _ => None,
        };
        self.needed_by(root).into_iter().filter_map(leaf).collect()
    }

    /// The result's shape, with an extent of 1 where the step does not vary.
    fn own_shape(&self, root: StepId) -> Shape {
        let steps = self.needed_by(root).into_iter();
        let axes: Vec<_> = steps.flat_map(|step| self.axes(&self.steps[step])).collect();
        let extent = |axis: Order| match axes.contains(&Some(axis)) {
            true => axis.arrange(self.shape).0,
            false => 1,
        };
        (extent(Order::Rows), extent(Order::Columns))
    }

    /// The two operands, which may be the same, if the step is only maps over whole sparse leaves.
    fn as_map2(&self, root: StepId, shape: Shape) -> Option<[Leaf; 2]> {
        let (steps, mut leaves) = (self.needed_by(root).into_iter(), self.sparse_leaves(root));
        leaves.retain(|leaf| leaf.is_whole(shape));
        let reads = steps.filter(|&step| self.steps[step].strides().is_some()).count();
        match &leaves[..] {
            [left @ right] | [left, right] if reads == leaves.len() => {
                Some([left.clone(), right.clone()])
            }
            _ => None,
        }
    }

    /// What a step gives where these leaves are absent, whatever the others hold.
    fn without(&self, root: StepId, absent: &[StepId]) -> Result<Outcome> {
        let parameters = ["row", "column"].map(|name| (name, Port::Plain(u64::TYPE)));
        let (mut fuser, at) = Fuser::new(self, None, parameters);
        fuser.locate(at.into());
        for step in self.needed_by(root) {
            match &self.steps[step] {
                _ if absent.contains(&step) => {
                    let none = fuser.composer.option(None);
                    fuser.bind(step, none);
                }
                Step::Read(matrix, _) if !matrix.is_dense() => fuser.bind_unknown(step, matrix),
                _ => {}
            }
        }
        Ok(fuser.finish(root)?.outcome(&[]))
    }

    /// Whether a step needs no visit where these leaves are absent.
    fn is_absent_without(&self, root: StepId, absent: &[Leaf]) -> Result<bool> {
        let outcome = self.without(root, &steps_of(absent))?;
        Ok(outcome.presence == Presence::Never && !outcome.can_fail)
    }

    /// Computes those operands of a step that are better stored than fused into it.
    fn store_operands(&mut self, step: StepId, operands: &[StepId]) -> Result<()> {
        let whole = self.own_shape(step);
        let varying = operands.iter().filter(|&&of| self.own_shape(of) != (1, 1));
        let is_map = varying.count() == 1;
        for &operand in operands {
            let leaves = self.sparse_leaves(step);
            if leaves.is_empty() || self.as_map2(step, whole).is_some() {
                break;
            }
            if !matches!(self.steps[operand], Step::Call { .. }) {
                continue;
            }
            let (shape, own) = (self.own_shape(operand), self.sparse_leaves(operand));
            let when_absent = self.without(operand, &steps_of(&own))?;
            let is_stored = if own.is_empty() || shape != whole {
                // It must fail even opposite absent entries, which would take a visit to each.
                self.without(operand, &[])?.can_fail
            } else if when_absent.presence == Presence::Never && !when_absent.can_fail {
                if is_map {
                    // Only `map2` finds out whether captured values let the step stay sparse.
                    self.without(step, &steps_of(&leaves))?.presence == Presence::Maybe
                } else {
                    // Merging is faster than searching.
                    leaves.iter().filter(|leaf| leaf.is_whole(whole)).count() > 1
                }
            } else {
                // Captured values may decide that of the operand too.
                when_absent.presence != Presence::Always && self.as_map2(operand, shape).is_some()
            };
            if is_stored {
                self.store(operand, shape)?;
            }
        }
        Ok(())
    }

    /// Replaces a step by its result, and lets go of what only it needed.
    fn store(&mut self, step: StepId, shape: Shape) -> Result<()> {
        let dense = |formula: &Self| Dense::new(formula, step, shape).eval();
        let leaves = self.sparse_leaves(step);
        let matrix = self.eval_sparse(step, shape)?.map_or_else(|| dense(self), Ok)?;
        // Later steps may need a leaf as it was before this one made it dense.
        for leaf in leaves {
            if let Step::Read(matrix, _) = &mut self.steps[leaf.step] {
                *matrix = leaf.matrix;
            }
        }
        let index = |axis, extent| if extent == 1 { ZERO } else { axis };
        self.steps[step] = Step::Read(matrix, (index(ROW, shape.0), index(COLUMN, shape.1)));
        let needed = self.needed_by(self.root());
        for unused in (0..step).filter(|step| needed.binary_search(step).is_err()) {
            self.steps[unused] = Step::Released;
        }
        Ok(())
    }

    /// The step at every position of `shape`, or `None` if that is for the dense kernel.
    fn eval_sparse(&mut self, root: StepId, shape: Shape) -> Result<Option<Matrix>> {
        if let Some(matrix) = self.stored(root, shape) {
            return Ok(Some(matrix));
        }
        if let Some([left, right]) = self.as_map2(root, shape) {
            let port = |leaf: &Leaf| Port::Optional(leaf.matrix.element());
            let parameters = [("left", port(&left)), ("right", port(&right))];
            let (mut fuser, values) = Fuser::new(self, None, parameters);
            fuser.bind(right.step, values[1]);
            fuser.bind(left.step, values[0]);
            let (f, ty) = (fuser.finish(root)?, self.type_of(root));
            return left.matrix.map2(&right.matrix, f, ty).map(Some);
        }
        let leaves = self.sparse_leaves(root);
        match self.cover(root, shape, &leaves)? {
            Some(cover) => self.at_entries(root, shape, &leaves, &cover).map(Some),
            None => self.at_cells(root, shape, &leaves),
        }
    }

    /// Some leaves, with as few entries as can be found, outside which the step is absent.
    fn cover(&self, root: StepId, shape: Shape, leaves: &[Leaf]) -> Result<Option<Vec<Leaf>>> {
        if leaves.is_empty() || !self.is_absent_without(root, leaves)? {
            return Ok(None);
        }
        let mut cover = leaves.to_vec();
        cover.sort_by_key(|leaf| (leaf.is_whole(shape), Reverse(leaf.entries_in(shape))));
        for step in steps_of(&cover) {
            let rest: Vec<_> = cover.iter().filter(|leaf| leaf.step != step).cloned().collect();
            if self.is_absent_without(root, &rest)? {
                cover = rest;
            }
        }
        let is_crowded = |leaf: &Leaf| {
            let fills = |cells: u32| leaf.entries_in(shape) > u64::from(cells) / DENSE_RATIO;
            !leaf.is_whole(shape) && cell_count(shape).is_ok_and(fills)
        };
        Ok((!cover.iter().any(is_crowded)).then_some(cover))
    }

    fn at_entries(
        &mut self,
        root: StepId,
        shape: Shape,
        leaves: &[Leaf],
        cover: &[Leaf],
    ) -> Result<Matrix> {
        let (driver, positions) = match cover {
            [only] if only.is_whole(shape) => (Some(only.step), only.matrix.clone()),
            _ => (None, self.union(root, shape, leaves, cover)?),
        };
        for leaf in leaves.iter().filter(|leaf| !leaf.is_whole(shape)) {
            let len = u32::try_from(leaf.matrix.positions());
            if len.is_ok_and(|len| !dwarfs(len, positions.count())) {
                self.make_dense(leaf)?;
            }
        }
        let (index, value) = (Port::Plain(u32::TYPE), Port::Plain(positions.element()));
        let parameters = [("row", index), ("column", index), ("entry", value)];
        let (mut fuser, [row, column, value]) = Fuser::new(self, None, parameters);
        let widen = op!(|index: u32| u64::from(index));
        let at = [row, column].map(|index| fuser.apply("", widen.closure(), &[index]));
        fuser.locate(at.into());
        if let Some(driver) = driver {
            let value = fuser.composer.option(Some(value));
            fuser.bind(driver, value);
        }
        positions.map_indexed(&fuser.finish(root)?, self.type_of(root))
    }

    /// The pattern of the positions at which some leaf of the cover has an entry.
    fn union(&self, root: StepId, shape: Shape, leaves: &[Leaf], cover: &[Leaf]) -> Result<Matrix> {
        let mut union = Matrix::empty(&self.ctx, Order::Rows, shape, bool::TYPE)?.typed();
        for leaf in cover.iter().filter(|leaf| leaf.matrix.count() > 0) {
            let mut positions = leaf.matrix.pattern();
            if !leaf.is_whole(shape) {
                let copies = self.copies(root, leaf.repeats_in(shape), leaves)?;
                positions = positions.kronecker(&copies, &op!(|l, r| l.and(r)))?;
            }
            union = match union.nnz() {
                0 => positions,
                _ => positions.map2(&union, &op!(|l, r| l.or(r)))?,
            };
        }
        Ok(union.erased())
    }

    /// Which copies of a repeated leaf matter: all, unless, as in an outer product, the step also
    /// needs a leaf that runs the other way.
    fn copies(&self, root: StepId, repeats: Shape, leaves: &[Leaf]) -> Result<ClMatrix<bool>> {
        for other in leaves.iter().filter(|other| other.is_whole(repeats)) {
            if self.is_absent_without(root, std::slice::from_ref(other))? {
                return Ok(other.matrix.pattern());
            }
        }
        let all = Body::Dense(Cells::full(cell_count(repeats)?, Values::PATTERN));
        Ok(Matrix::new(&self.ctx, Order::Rows, repeats, all).typed())
    }

    /// Readies a step for the dense kernel, and runs that if its result should then be sparse.
    fn at_cells(&mut self, root: StepId, shape: Shape, leaves: &[Leaf]) -> Result<Option<Matrix>> {
        cell_count(shape)?;
        let is_repeated =
            |step| (leaves.iter()).any(|leaf| leaf.step == step && !leaf.is_whole(shape));
        let whole = self.needed_by(root).into_iter().filter(|&step| !is_repeated(step));
        let whole: Vec<_> = whole.filter(|&step| self.steps[step].is_sparse()).collect();
        let is_sparse =
            !whole.is_empty() && self.without(root, &whole)?.presence == Presence::Never;
        leaves.iter().try_for_each(|leaf| self.make_dense(leaf))?;
        if !is_sparse {
            return Ok(None);
        }
        let cells = Dense::new(self, root, shape).eval()?;
        cells.to_coo(cells.order).map(Some)
    }

    fn make_dense(&mut self, leaf: &Leaf) -> Result<()> {
        if let Step::Read(matrix, _) = &mut self.steps[leaf.step] {
            *matrix = matrix.to_dense()?;
        }
        Ok(())
    }
}

impl Leaf {
    /// Whether it has all of this shape, and so is not repeated in it.
    fn is_whole(&self, shape: Shape) -> bool {
        self.matrix.shape() == shape
    }

    /// How often it is repeated down and across a shape.
    fn repeats_in(&self, (rows, columns): Shape) -> Shape {
        let own = self.matrix.shape();
        (rows / own.0, columns / own.1)
    }

    fn entries_in(&self, shape: Shape) -> u64 {
        let (down, across) = self.repeats_in(shape);
        u64::from(self.matrix.count()) * u64::from(down) * u64::from(across)
    }
}

fn steps_of(leaves: &[Leaf]) -> Vec<StepId> {
    leaves.iter().map(|leaf| leaf.step).collect()
}
