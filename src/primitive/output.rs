//! The cells that a kernel writes: which arrays they may take, and how they get their count.

use super::{Cells, Sum, Values};
use crate::Result;
use crate::cl::primitive::store;
use crate::closure::Closure;
use crate::device::{Buffer, Context, Footprint, Status};
use crate::element::Type;

/// Arrays of an operation's target, which only its last command may overwrite, and only if that
/// cannot fail. Reading a count is a command too, which a driver may refuse.
#[derive(Default)]
pub(crate) struct Spare {
    pub values: Option<Buffer<u8>>,
    pub flags: Option<Buffer<bool>>,
}

impl Spare {
    /// Whether writing to these would overwrite `values`.
    pub fn holds(&self, values: &Values) -> bool {
        let arrays = self.values.as_ref().zip(values.array.as_ref());
        arrays.is_some_and(|(spare, array)| spare.is(array))
    }

    /// These, or none if they are `needed` as they are.
    pub fn unless(self, needed: bool) -> Self {
        if needed { Self::default() } else { self }
    }

    /// Cells to be written, in the spare arrays where those are large enough.
    /// `ty` is `None` for a pattern, and `count` is `None` if the kernel will tell.
    pub fn cells(
        self,
        ctx: &Context,
        ty: Option<Type>,
        len: u32,
        count: Option<u32>,
    ) -> Result<Cells> {
        let fits = |size: usize, bytes: u64| bytes >= u64::from(len) * size as u64;
        let values = match (ty, self.values) {
            (Some(ty), Some(array)) if fits(ty.size(), array.bytes()) => {
                Values { ty, array: Some(array) }
            }
            _ => Values::allocate_stored(ctx, ty, len)?,
        };
        let mut flags = self.flags.filter(|flags| fits(1, flags.bytes()));
        if flags.is_none() && count != Some(len) {
            flags = Some(ctx.allocate(len)?);
        }
        Ok(Cells { len, count: count.unwrap_or(0), values, flags })
    }
}

/// Where a dense result goes.
#[derive(Default)]
pub(crate) struct Target<'a> {
    pub spare: Spare,
    /// Cells that a product is added to, by a closure from two options to one that drops nothing.
    /// They are no pattern.
    pub onto: Option<(Cells, &'a Closure)>,
    /// Whether the result has been written here, rather than into arrays of its own.
    pub is_taken: bool,
}

impl<'a> Target<'a> {
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { is_taken: true, ..Self::default() })
    }

    pub fn unit(&self, sum: Sum<'a>) -> store::Unit<'a> {
        store::Unit { sum: sum.unit(), combine: self.onto.as_ref().map(|onto| onto.1) }
    }
}

impl From<Spare> for Target<'_> {
    fn from(spare: Spare) -> Self {
        Self { spare, ..Self::default() }
    }
}

/// Cells that kernels are to write, and the status that will tell their faults and their count.
pub(crate) struct Output<'a> {
    pub cells: Cells,
    pub status: Status<'a>,
    onto: Option<Cells>,
    is_counted: bool,
}

impl<'a> Output<'a> {
    /// `faults` is live if a kernel can raise one. `ty` and `count` are as for [`Spare::cells`].
    pub fn new(
        faults: Status<'a>,
        Target { spare, onto, .. }: Target,
        ty: Option<Type>,
        len: u32,
        mut count: Option<u32>,
    ) -> Result<Self> {
        let onto = onto.map(|onto| onto.0);
        if let Some(onto) = &onto {
            count = (onto.count == len || count == Some(len)).then_some(len);
        }
        let waits = faults.is_live() || count.is_none();
        let cells = spare.unless(waits).cells(faults.ctx(), ty, len, count)?;
        Ok(Self { cells, status: faults.or_live(waits)?, onto, is_counted: count.is_some() })
    }

    /// Cells that need no wait.
    pub fn done(ctx: &'a Context, cells: Cells) -> Self {
        Self { cells, status: ctx.no_status(), onto: None, is_counted: true }
    }

    /// Cells that `status` is to count.
    pub fn pending(cells: Cells, status: Status<'a>) -> Self {
        Self { cells, status, onto: None, is_counted: false }
    }

    /// The cells that are added to. If there are none, no kernel looks at what this gives.
    pub fn onto(&self) -> &Cells {
        self.onto.as_ref().unwrap_or(&self.cells)
    }

    /// Waits only if the count or a fault has to be read.
    pub fn wait(mut self) -> Result<Cells> {
        if let Some(counted) = self.status.read()?.filter(|_| !self.is_counted) {
            self.cells.count = counted + self.onto.map_or(0, |onto| onto.count);
        }
        Ok(self.cells)
    }
}
