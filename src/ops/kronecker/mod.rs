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
use crate::closure::Presence;
use crate::device::{Buffer, ClFile, Source, Status, cl_file};
use crate::primitive::{Cells, Entries, Outline, Spare, dwarfs, narrow};
use crate::storage::{Body, Matrix, span};
use crate::{ClMatrix, Element, Error, Op, Result, op};

static PAIRS: ClFile = cl_file!("kronecker_pairs.cl");
static KRONECKER: ClFile = cl_file!(scheduled "kronecker.cl");
static PROBE: ClFile = cl_file!("kronecker_probe.cl");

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
        let product = Kronecker {
            left: self.erased(),
            right: other.erased(),
            combiner: Combiner::new(f),
        };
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

/// The arrays that the terms fill. Each may be missing from a result that has no use for it.
struct Output {
    offsets: Option<Buffer<u32>>,
    majors: Option<Buffer<u32>>,
    indices: Option<Buffer<u32>>,
    cells: Cells,
}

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
        let cells = Spare::default().cells(ctx, ty, count, (!drops).then_some(count))?;
        let allocate = |needed: bool, len: u64| needed.then(|| ctx.allocate(len)).transpose();
        let indices = allocate(!is_dense, count.into())?;

        let factors =
            |(l, r): Term| Ok((Factor::new(left, l, order)?, Factor::new(right, r, order)?));
        let factors = terms.into_iter().flatten().map(factors);
        let factors = factors.collect::<Result<Vec<_>>>()?;
        let is_coo = dwarfs(height, count)
            || factors
                .iter()
                .any(|(l, r)| l.skips_lines() || r.skips_lines());
        let mut out = Output {
            offsets: allocate(!is_dense && !is_coo, u64::from(height) + 1)?,
            majors: allocate(!is_dense && is_coo, count.into())?,
            indices,
            cells,
        };
        let status = ctx.status(drops || self.combiner.f.can_fail())?;
        self.fill(wanted, &factors, &out, &status)?;
        out.cells.count = status.read()?.unwrap_or(count);

        let Output {
            offsets,
            majors,
            indices,
            cells,
        } = out;
        let Some(indices) = indices else {
            return Ok(Matrix::new(ctx, order, shape, Body::Dense(cells)));
        };
        let values = cells.values.clone();
        let entries = Entries {
            count,
            indices,
            values,
        };
        let body = match offsets.map(|offsets| Outline::new(height, None, offsets)) {
            Some(outline) => Body::Compressed { outline, entries },
            None => Body::Coo { majors, entries },
        };
        Matrix::new(ctx, order, shape, body).with_cells(cells)
    }

    fn fill(
        &self,
        wanted: Cases,
        terms: &[(Factor, Factor)],
        out: &Output,
        status: &Status,
    ) -> Result<()> {
        let ctx = self.left.ctx();
        for (index, (left, right)) in terms.iter().enumerate() {
            let source = Source::new(&PAIRS)
                .file(&KRONECKER)
                .define("MEETS_ABSENT", wanted.filter(|l, r| !(l && r)).any())
                .define("HAS_MAJORS", out.majors.is_some())
                .define("HAS_INDICES", out.indices.is_some())
                .define("DROPS", out.cells.present().is_some());
            let source = self
                .combiner
                .declare(&left.lines.slots, &right.lines.slots, source);
            let program = source.build(ctx)?;
            // The other term's right factor, if there are two.
            let between = terms.get(index ^ 1).map(|(_, right)| &right.lines.outline);
            let between = (
                between.map_or(0, |outline| outline.lines),
                between.and_then(|outline| outline.ids.as_ref()),
                between.map(|outline| &outline.offsets),
            );
            let factors = (left, right, between);
            let pairs = left.lines.slots.count() * right.lines.slots.count();
            let output = (&out.majors, &out.indices, &out.cells);
            let report = (status, program.closures(status));
            program.launch_over("kronecker", pairs, (factors, output, report))?;
            if let (Some(offsets), 0) = (&out.offsets, index) {
                let arguments = (factors, out.cells.len, offsets);
                program.launch_over("kronecker_offsets", left.height * right.height, arguments)?;
            }
        }
        Ok(())
    }

    /// The kinds of pair that occur, and can give an entry or an error.
    fn cases_to_visit(&self) -> Result<Cases> {
        let Self { left, right, .. } = self;
        let has = |operand, present| Part::of(present).size(operand) > 0;
        let occurring = Cases::ALL.filter(|l, r| has(left, l) && has(right, r));
        let wanted = self.combiner.fruitful(occurring);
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
        /// The width of a count of work-groups.
        const FIELD: u32 = 11;
        let (ctx, left, right) = (
            self.left.ctx(),
            self.left.store.slots(),
            self.right.store.slots(),
        );
        let source = Source::new(&PROBE).define("FIELD", FIELD);
        let program = self.combiner.declare(&left, &right, source).build(ctx)?;
        let status = program.status(true)?;
        let groups = ctx.groups(left.len().max(right.len()));
        let tries = (open.left_only, open.right_only, open.neither);
        let report = (&status, program.closures(&status));
        program.launch("probe", groups, (left, right, tries, report))?;
        let counts = status.count()?;
        let is_found = |field| (counts >> (field * FIELD)) & ((1 << FIELD) - 1) != 0;
        Ok(Cases {
            left_only: is_found(0),
            right_only: is_found(1),
            neither: is_found(2),
            both: false,
        })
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
