//! The operands as sparse rows, and the two passes that every plan over them takes: a symbolic
//! one that counts each row of the result, and a numeric one that fills it.

use super::plan::{Product, SHARED};
use crate::device::{Argument, Arguments, Buffer, ClFile, Context, Program, Source, cl_file};
use crate::primitive::{Entries, Outline, Slots, Values, narrow, scan};
use crate::storage::{Lines, Matrix, Order};
use crate::{Error, Result, Value};

static SIZES: ClFile = cl_file!("spgemm_sizes.cl");

/// One for each power of two up to the largest tile, and one for all other rows.
pub(super) const BINS: u32 = 16;

pub(super) const PRODUCT_ENTRIES: &str = "the number of entries in the product";

pub(super) struct Factors {
    pub a: Lines,
    pub b: Lines,
    /// In sparse storage, by rows. `None` also for a dense, negated one, which is tested in place.
    pub mask: Option<Matrix>,
    /// `MASK_PARAMS`.
    mask_arguments: Arguments,
}

/// The same entries in sparse storage, by rows.
pub(super) fn by_sparse_rows(matrix: &Matrix) -> Result<Matrix> {
    if matrix.is_dense() {
        return matrix.to_coo(Order::Rows);
    }
    matrix.in_order(Order::Rows)
}

impl Factors {
    /// Refuses a product that is sure to have too many entries, since counting them would take long.
    pub fn of(product: &Product) -> Result<Self> {
        let rows = |matrix: &Matrix| by_sparse_rows(matrix)?.lines(Order::Rows);
        let cells = product
            .mask
            .as_ref()
            .filter(|_| product.negated)
            .and_then(|mask| {
                let flags = mask.store.slots().present()?.clone();
                Some((flags, mask.order.arrange((mask.store.width, 1))))
            });
        let mask = product.mask.as_ref().filter(|_| cells.is_none());
        let mask = mask.map(by_sparse_rows).transpose()?;
        let none = None::<Buffer<u32>>;
        let mut mask_arguments = match mask.as_ref().map(rows).transpose()? {
            Some(mask) => Arguments::of((&mask.outline, mask.slots.indices())),
            None => Arguments::of((0_u32, &none, &none, &none)),
        };
        let (flags, steps) = cells.unzip();
        mask_arguments.push(&(product.negated, flags, steps.unwrap_or((0, 0))));
        let factors = Self {
            a: rows(&product.a)?,
            b: rows(&product.b)?,
            mask,
            mask_arguments,
        };
        product.ensure_may_fit(&factors)?;
        Ok(factors)
    }
}

/// `FACTOR_PARAMS`.
impl Argument for Factors {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(&self.a, &self.b, &self.mask_arguments));
    }
}

/// The kernels that read no value.
pub(super) fn sizes_program(ctx: &Context) -> Result<Program<'_>> {
    let source = Source::new(&SHARED)
        .element("A", u8::TYPE)
        .element("B", u8::TYPE);
    source.file(&SIZES).define("BINS", BINS).build(ctx)
}

/// Waits for the sum of `len` counts.
pub(super) fn total(ctx: &Context, counts: &Buffer<u32>, len: u32) -> Result<u64> {
    let total = ctx.repeat::<u64>(0, 1_u32)?;
    sizes_program(ctx)?.launch_over("total_counts", len, (counts, len, &total))?;
    Ok(ctx.download(&total, 1)?[0])
}

/// The result's rows. Kernels take it as `out_offsets, out_indices, out_values`.
pub(super) struct Rows {
    /// Each row's count during the symbolic pass.
    pub offsets: Buffer<u32>,
    /// `None` during the symbolic pass.
    pub entries: Option<Entries>,
}

impl Argument for Rows {
    fn push_to(&self, list: &mut Arguments) {
        let entries = self.entries.as_ref();
        let values = entries.and_then(|entries| entries.values.array.as_ref());
        list.push(&(
            &self.offsets,
            entries.map(|entries| &entries.indices),
            values,
        ));
    }
}

impl Product<'_> {
    /// Finds a lower bound on the result's entries, in one pass over A, if that could pass the limit.
    fn ensure_may_fit(&self, factors: &Factors) -> Result<()> {
        let (ctx, Factors { a, b, .. }) = (self.ctx(), factors);
        let rows = u64::from(a.outline.lines.min(self.a.count()));
        let fits = |row_length: u32| rows * u64::from(row_length) <= u32::MAX.into();
        if self.wanted().is_some()
            || fits(self.shape().1.min(self.b.count()))
            || self.drops()
            || fits(b.outline.profile(ctx)?.longest)
        {
            return Ok(());
        }
        let total = ctx.repeat::<u64>(0, 1_u32)?;
        sizes_program(ctx)?.launch_over("total_longest_met", a.outline.lines, (factors, &total))?;
        let ruled_out = self.mask.as_ref().map_or(0, Matrix::count);
        let least = ctx.download(&total, 1)?[0].saturating_sub(ruled_out.into());
        narrow("a lower bound on the entries of the product", least).map(drop)
    }

    /// Runs `pass` to count, allocates exactly the result, and runs it again to fill.
    pub(super) fn count_and_fill(
        &self,
        factors: &Factors,
        mut pass: impl FnMut(&Rows) -> Result<()>,
    ) -> Result<Lines> {
        let (ctx, outline) = (self.ctx(), &factors.a.outline);
        let mut rows = Rows {
            offsets: ctx.repeat(0, u64::from(outline.lines) + 1)?,
            entries: None,
        };
        pass(&rows)?;

        let entries = self.allocate_result(total(ctx, &rows.offsets, outline.lines)?)?;
        scan(ctx, &rows.offsets, outline.lines, &ctx.status(false)?)?;
        rows.entries = Some(entries.clone());
        pass(&rows)?;
        Ok(Lines {
            outline: Outline::new(outline.lines, outline.ids.clone(), rows.offsets),
            slots: Slots::Sparse(entries),
        })
    }

    fn allocate_result(&self, entries: u64) -> Result<Entries> {
        let (ctx, ty) = (self.ctx(), self.sum.ty);
        let count = narrow(PRODUCT_ENTRIES, entries)?;
        let allocate = || {
            Ok(Entries {
                count,
                values: Values::allocate(ctx, ty, count)?,
                indices: ctx.allocate(count)?,
            })
        };
        allocate().map_err(|mut error| {
            if let Error::OutOfMemory { needed, in_use, .. } = &mut error {
                *needed = entries * (4 + ty.size() as u64);
                *in_use = ctx.memory().in_use;
            }
            error
        })
    }
}
