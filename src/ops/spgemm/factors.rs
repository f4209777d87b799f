//! The operands as sparse rows, and the two passes that every plan over them takes: a symbolic
//! one that counts each row of the result, and a numeric one that fills it.

use super::product::Product;
use crate::cl::spgemm::factors::{self as cl, Rows};
use crate::cl::spgemm::sizes;
use crate::device::{Buffer, Context};
use crate::primitive::{Entries, Filter, Outline, Slots, narrow, scan};
use crate::storage::{Lines, Matrix, Order};
use crate::{Error, Result};

pub(super) const PRODUCT_ENTRIES: &str = "the number of entries in the product";

pub(super) struct Factors<'a> {
    pub product: &'a Product<'a>,
    pub ctx: &'a Context,
    pub a: Lines,
    pub b: Lines,
    /// Sparse and by rows, unless it is dense and negated, which is tested in place.
    pub mask: Filter,
    /// The same as a matrix, if it lists the positions to keep.
    pub wanted: Option<Matrix>,
}

/// What the symbolic pass finds: where each row of the result begins, and how many entries it has.
pub(super) struct Counted {
    offsets: Buffer<u32>,
    count: u32,
}

/// The same entries in sparse storage, by rows.
pub(super) fn by_sparse_rows(matrix: &Matrix) -> Result<Matrix> {
    if matrix.is_dense() {
        return matrix.to_coo(Order::Rows);
    }
    matrix.in_order(Order::Rows)
}

/// Waits for the sum of so many `counts`.
pub(super) fn total(ctx: &Context, counts: &Buffer<u32>, rows: u32) -> Result<u64> {
    let total = &ctx.repeat(0, 1_u32)?;
    sizes::Unit.build(ctx)?.launch_over(rows, sizes::TotalCounts { counts, rows, total })?;
    Ok(ctx.download(total, 1)?[0])
}

impl<'a> Factors<'a> {
    /// Refuses a product that is sure to have too many entries, since counting them would take long.
    pub fn of(product: &'a Product<'a>) -> Result<Self> {
        let factors = Self::of_any_size(product)?;
        factors.ensure_may_fit().map(|()| factors)
    }

    pub fn of_any_size(product: &'a Product<'a>) -> Result<Self> {
        let rows = |matrix: &Matrix| by_sparse_rows(matrix)?.lines(Order::Rows);
        let (mask, wanted) = match &product.mask {
            None => (Filter::EVERYWHERE, None),
            Some((mask, true)) => (mask.filter(true)?, None),
            Some((mask, false)) => {
                let wanted = by_sparse_rows(mask)?;
                (wanted.filter(false)?, Some(wanted))
            }
        };
        let (ctx, a, b) = (product.ctx(), rows(&product.a)?, rows(&product.b)?);
        Ok(Self { product, ctx, a, b, mask, wanted })
    }

    pub fn unit(&self) -> cl::Unit<'a> {
        self.product.unit(&self.a.slots, &self.b.slots)
    }

    /// Finds a lower bound on the result's entries, in one pass over A, if that could pass the limit.
    fn ensure_may_fit(&self) -> Result<()> {
        let Self { product, ctx, a, b, .. } = self;
        let rows = u64::from(a.outline.lines.min(a.slots.count()));
        let fits = |row_length: u32| rows * u64::from(row_length) <= u32::MAX.into();
        if self.wanted.is_some()
            || fits(product.shape().1.min(b.slots.count()))
            || product.drops()
            || fits(b.outline.profile(ctx)?.longest)
        {
            return Ok(());
        }
        let total = &ctx.repeat(0, 1_u32)?;
        let kernel = sizes::TotalLongestMet { a, b, total };
        sizes::Unit.build(ctx)?.launch_over(a.outline.lines, kernel)?;
        let least = ctx.download(total, 1)?[0].saturating_sub(self.mask.stored.count().into());
        narrow("a lower bound on the entries of the product", least).map(drop)
    }

    pub fn count(&self, pass: impl FnOnce(Rows) -> Result<()>) -> Result<Counted> {
        let (ctx, rows) = (self.ctx, self.a.outline.lines);
        let offsets = ctx.repeat(0, u64::from(rows) + 1)?;
        pass(Rows { offsets: &offsets, indices: None, values: None })?;
        let count = narrow(PRODUCT_ENTRIES, total(ctx, &offsets, rows)?)?;
        scan(&offsets, rows, &ctx.no_status())?;
        Ok(Counted { offsets, count })
    }

    /// Allocates exactly the result, for `pass` to fill.
    pub fn fill(&self, counted: &Counted, pass: impl FnOnce(Rows) -> Result<()>) -> Result<Matrix> {
        let (ctx, ty, Counted { offsets, count }) = (self.ctx, self.product.sum.ty, counted);
        let entries = Entries::allocate(ctx, Some(ty), *count).map_err(|mut error| {
            if let Error::OutOfMemory { needed, in_use, .. } = &mut error {
                *needed = u64::from(*count) * (4 + ty.size() as u64);
                *in_use = ctx.memory().in_use;
            }
            error
        })?;
        pass(Rows { offsets, indices: Some(&entries.indices), values: Some(&entries.values) })?;
        let of_a = &self.a.outline;
        let outline = Outline::new(of_a.lines, of_a.ids.clone(), offsets.clone());
        let rows = Lines { outline, slots: Slots::Sparse(entries) };
        Matrix::of_lines(ctx, Order::Rows, self.product.shape(), rows)
    }
}
