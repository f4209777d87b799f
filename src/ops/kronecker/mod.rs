//! `C[i·p + k, j·q + l] = f(A[i,j], B[k,l])`, where B is p×q.
//!
//! Presence analysis tells which of B's positions matter opposite A's entries, and which opposite
//! its absent positions. That gives one or two [`Term`]s, each the product of two sparse
//! [`Factor`]s. The place of every pair has a closed form, so nothing is counted or sorted,
//! unless the pairs are too many to hold and the closure may drop them: those are [`sift`]ed.

mod factor;
mod sift;

use factor::{Factor, Part};

use super::presence::{Cases, Combiner};
use crate::cl::kronecker::pairs::{self, Output};
use crate::cl::kronecker::probe;
use crate::closure::Presence;
use crate::device::{Buffer, Status};
use crate::primitive::{Entries, Outline, Spare, dwarfs, narrow};
use crate::storage::{Body, Matrix, Order, span};
use crate::{ClMatrix, Element, Error, Op, Result, op};

impl<A: Element> ClMatrix<A> {
    /// The Kronecker product `C[i·p + k, j·q + l] = f(A[i,j], B[k,l])`, where B is p×q.
    ///
    /// `f` sees absent values too, and the cost follows the pairs for which it can give an entry.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (1, 2), [(0, 1, 10)])?;
    /// let b = ClMatrix::from_triplets(&ctx, (2, 2), [(0, 0, 2), (1, 1, 3)])?;
    /// let product = a.kronecker(&b, &op!(|l, r| Some(l? * r?)))?;
    /// assert_eq!(product.to_triplets()?, [(0, 2, 20), (1, 3, 30)]);
    /// let tiled = a.kronecker(&b, &op!(|_, r| r))?;
    /// assert_eq!(tiled.to_triplets()?, [(0, 0, 2), (0, 2, 2), (1, 1, 3), (1, 3, 3)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn kronecker<B: Element, C: Element>(
        &self,
        other: &ClMatrix<B>,
        f: &Op<(Option<A>, Option<B>), Option<C>>,
    ) -> Result<ClMatrix<C>> {
        let _span = span("kronecker", &[self, other]);
        self.context().ensure_same(other.context(), "kronecker")?;
        self.context().ensure_supports(C::TYPE)?;
        let product =
            Kronecker { left: self.erased(), right: other.erased(), combiner: Combiner::new(f) };
        let (shape, wanted) = (product.shape()?, product.cases_to_visit()?);
        let result = match product.place_pairs(shape, wanted) {
            Err(Error::TooLarge { .. } | Error::OutOfMemory { .. })
                if product.combiner.drops(wanted) =>
            {
                let left = op!(|_: u32, _: u32, l: A| f(Some(l), None).and(Some(l)));
                let right = op!(|_: u32, _: u32, r: B| f(None, Some(r)).and(Some(r)));
                product.sift(shape, wanted, [left.closure(), right.closure()])
            }
            placed => placed,
        };
        Ok(result?.typed())
    }
}

struct Kronecker {
    left: Matrix,
    right: Matrix,
    combiner: Combiner,
}

/// Every pair from a part of the left operand and a part of the right one.
type Term = (Part, Part);

impl Kronecker {
    fn shape(&self) -> Result<(u32, u32)> {
        let ((m, n), (p, q)) = (self.left.shape(), self.right.shape());
        Ok((
            narrow("the number of rows", u64::from(m) * u64::from(p))?,
            narrow("the number of columns", u64::from(n) * u64::from(q))?,
        ))
    }

    /// Gives each pair of the `wanted` kinds a place, and then drops those that gave no entry.
    fn place_pairs(&self, shape: (u32, u32), wanted: Cases) -> Result<Matrix> {
        let Self { left, right, .. } = self;
        let (ctx, order) = (left.ctx(), left.order_with(right));
        let terms = terms(wanted);
        let size = |(l, r): Term| u128::from(l.size(left)) * u128::from(r.size(right));
        let count = terms.iter().flatten().copied().map(size).sum::<u128>();
        let count = narrow("the number of entries in a Kronecker product", count)?;
        if count == 0 {
            return Matrix::empty(ctx, order, shape, self.combiner.out);
        }

        let (height, width) = order.arrange(shape);
        let is_dense = u64::from(count) == u64::from(height) * u64::from(width)
            && (wanted.neither || left.is_dense() && right.is_dense());
        // The result comes first, so that one that is too large costs nothing else.
        let drops = self.combiner.drops(wanted);
        let ty = Some(self.combiner.out);
        let mut cells = Spare::default().cells(ctx, ty, count, (!drops).then_some(count))?;
        let allocate = |needed: bool, len: u64| needed.then(|| ctx.allocate(len)).transpose();
        let indices = allocate(!is_dense, count.into())?;

        let factors =
            |(l, r): Term| Ok((Factor::new(left, l, order)?, Factor::new(right, r, order)?));
        let factors = terms.into_iter().flatten().map(factors);
        let factors = factors.collect::<Result<Vec<_>>>()?;
        let is_coo = dwarfs(height, count)
            || factors.iter().any(|(l, r)| l.skips_lines() || r.skips_lines());
        let offsets = allocate(!is_dense && !is_coo, u64::from(height) + 1)?;
        let majors = allocate(!is_dense && is_coo, count.into())?;
        let status = ctx.status(drops || self.combiner.f.can_fail())?;
        let out = Output { majors: majors.as_ref(), indices: indices.as_ref(), cells: &cells };
        self.fill(wanted, order, &factors, (out, offsets.as_ref()), &status)?;
        cells.count = status.read()?.unwrap_or(count);

        let Some(indices) = indices else {
            return Ok(Matrix::new(ctx, order, shape, Body::Dense(cells)));
        };
        let entries = Entries { count, indices, values: cells.values.clone() };
        let body = match offsets.map(|offsets| Outline::new(height, None, offsets)) {
            Some(outline) => Body::Compressed { outline, entries },
            None => Body::Coo { majors, entries },
        };
        Matrix::new(ctx, order, shape, body).with_cells(cells)
    }

    fn fill(
        &self,
        wanted: Cases,
        order: Order,
        terms: &[(Factor, Factor)],
        (out, offsets): (Output, Option<&Buffer<u32>>),
        status: &Status,
    ) -> Result<()> {
        let (ctx, (left_height, left_width)) = (self.left.ctx(), order.arrange(self.left.shape()));
        let (right_height, right_width) = order.arrange(self.right.shape());
        let no_lines = Outline::implied(0, 0, None);
        for (index, (left, right)) in terms.iter().enumerate() {
            let unit = pairs::Unit {
                combiner: self.combiner.unit(&left.lines.slots, &right.lines.slots),
                meets_absent: wanted.filter(|l, r| !(l && r)).any(),
                has_majors: out.majors.is_some(),
                has_indices: out.indices.is_some(),
                drops: out.cells.present().is_some(),
            };
            let term = pairs::Term {
                left: &left.lines,
                right: &right.lines,
                left_present: left.present.as_ref(),
                right_present: right.present.as_ref(),
                // The other term's right factor, if there are two.
                between: terms.get(index ^ 1).map_or(&no_lines, |other| &other.1.lines.outline),
                left_width,
                right_height,
                right_width,
            };
            let program = unit.build(ctx)?;
            let count = term.left.slots.count() * term.right.slots.count();
            program.launch_over(count, pairs::Kronecker { term, out, status })?;
            if let (Some(out_offsets), 0) = (offsets, index) {
                let kernel = pairs::KroneckerOffsets { term, count: out.cells.len, out_offsets };
                program.launch_over(left_height * right_height, kernel)?;
            }
        }
        Ok(())
    }

    /// The kinds of pair that occur, and can give an entry or an error.
    fn cases_to_visit(&self) -> Result<Cases> {
        let Self { left, right, .. } = self;
        let has = |operand, present| Part::of(present).size(operand) > 0;
        let occurring = Cases::ALL.filter(|l, r| has(left, l) && has(right, r));
        let wanted = self.combiner.that_matter(occurring);
        let is_open = |l, r| !(l && r) && self.combiner.outcome(l, r).presence != Presence::Always;
        let open = wanted.filter(is_open);
        if !open.any() {
            return Ok(wanted);
        }
        let found = self.probe(open)?;
        Ok(wanted.filter(|l, r| !open.has(l, r) || found.has(l, r)))
    }

    /// Which of these kinds of pair give any entry. Each has an absent side, so trying it costs
    /// only the entries of the other.
    fn probe(&self, open: Cases) -> Result<Cases> {
        let (ctx, left, right) =
            (self.left.ctx(), &self.left.store.slots(), &self.right.store.slots());
        let program = probe::Unit { combiner: self.combiner.unit(left, right) }.build(ctx)?;
        let status = ctx.status(true)?;
        let kernel = probe::Probe {
            left,
            right,
            tries_left_only: open.left_only,
            tries_right_only: open.right_only,
            tries_neither: open.neither,
            status: &status,
        };
        program.launch(program.groups(left.len().max(right.len())), kernel)?;
        let (_, found) = status.read_with_notes::<u32>()?;
        let [left_only, right_only, neither] = [0, 1, 2].map(|bit| found >> bit & 1 == 1);
        Ok(Cases { left_only, right_only, neither, both: false })
    }
}

/// Terms that cover exactly the `wanted` kinds of pair.
fn terms(wanted: Cases) -> [Option<Term>; 2] {
    let opposite_entries = Part::with(wanted.both, wanted.left_only);
    let opposite_gaps = Part::with(wanted.right_only, wanted.neither);
    if opposite_entries == opposite_gaps {
        return [opposite_entries.map(|right| (Part::All, right)), None];
    }
    [
        opposite_entries.map(|right| (Part::Present, right)),
        opposite_gaps.map(|right| (Part::Absent, right)),
    ]
}
