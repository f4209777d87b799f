//! Some of an operand's positions, as sparse lines.

use crate::Result;
use crate::cl::kronecker::complement as cl;
use crate::device::Buffer;
use crate::primitive::Cells;
use crate::storage::{Body, Lines, Matrix, Order};

/// Which of an operand's positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Present,
    Absent,
    All,
}

impl Part {
    pub fn of(present: bool) -> Self {
        if present { Self::Present } else { Self::Absent }
    }

    pub fn with(present: bool, absent: bool) -> Option<Self> {
        match (present, absent) {
            (true, true) => Some(Self::All),
            (false, false) => None,
            _ => Some(Self::of(present)),
        }
    }

    pub fn size(self, operand: &Matrix) -> u64 {
        match self {
            Self::Present => operand.count().into(),
            Self::Absent => operand.positions() - u64::from(operand.count()),
            Self::All => operand.positions(),
        }
    }
}

pub(super) struct Factor {
    /// One entry for each position of the part.
    pub lines: Lines,
    /// Which of those the operand has, unless it has all.
    pub present: Option<Buffer<bool>>,
}

impl Factor {
    pub fn new(operand: &Matrix, part: Part, order: Order) -> Result<Self> {
        let (ctx, shape) = (operand.ctx(), operand.shape());
        if part == Part::Present && !operand.is_dense() {
            return Ok(Self { lines: operand.lines(order)?, present: None });
        }
        let cells = operand.in_order(order)?.flatten()?.to_cells()?;
        let (chosen, present) = match part {
            Part::Present => (cells, None),
            Part::All => (Cells::full(cells.len, cells.values.clone()), cells.present().cloned()),
            Part::Absent => {
                let (count, flags) = (cells.len - cells.count, ctx.allocate(cells.len)?);
                let kernel =
                    cl::Complement { present: cells.present(), len: cells.len, absent: &flags };
                cl::Unit.build(ctx)?.launch_over(cells.len, kernel)?;
                (Cells { count, flags: Some(flags), ..cells }, Some(ctx.repeat(0, count)?))
            }
        };
        let chosen = Matrix::new(ctx, order, shape, Body::Dense(chosen));
        Ok(Self { lines: chosen.to_compressed(order)?.store.lines()?, present })
    }

    /// Whether it holds only the lines in use.
    pub fn skips_lines(&self) -> bool {
        self.lines.outline.ids.is_some()
    }
}
