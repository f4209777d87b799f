//! Some of an operand's positions, as sparse lines.

use crate::Result;
use crate::device::{Argument, Arguments, Buffer, ClFile, Source, cl_file};
use crate::primitive::Cells;
use crate::storage::{Body, Lines, Matrix, Order};

static COMPLEMENT: ClFile = cl_file!("complement.cl");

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
    pub height: u32,
    width: u32,
    /// Which of those the operand has, unless it has all.
    present: Option<Buffer<bool>>,
}

impl Factor {
    pub fn new(operand: &Matrix, part: Part, order: Order) -> Result<Self> {
        let (ctx, shape) = (operand.ctx(), operand.shape());
        let (height, width) = order.arrange(shape);
        let factor = |lines, present| Self {
            lines,
            height,
            width,
            present,
        };
        if part == Part::Present && !operand.is_dense() {
            return Ok(factor(operand.lines(order)?, None));
        }
        let cells = operand.in_order(order)?.flatten()?.to_cells()?;
        let (chosen, present) = match part {
            Part::Present => (cells, None),
            Part::All => (
                Cells::full(cells.len, cells.values.clone()),
                cells.present().cloned(),
            ),
            Part::Absent => {
                let (count, flags) = (cells.len - cells.count, ctx.allocate(cells.len)?);
                let program = Source::new(&COMPLEMENT).build(ctx)?;
                program.launch_over(
                    "complement",
                    cells.len,
                    (cells.present(), cells.len, &flags),
                )?;
                let flags = Some(flags);
                (
                    Cells {
                        count,
                        flags,
                        ..cells
                    },
                    Some(ctx.repeat(0, count)?),
                )
            }
        };
        let chosen = Matrix::new(ctx, order, shape, Body::Dense(chosen));
        Ok(factor(chosen.to_compressed(order)?.store.lines()?, present))
    }

    /// Whether it holds only the lines in use.
    pub fn skips_lines(&self) -> bool {
        self.lines.outline.ids.is_some()
    }
}

/// `FACTOR_PARAMS`.
impl Argument for Factor {
    fn push_to(&self, list: &mut Arguments) {
        let Lines { outline, slots } = &self.lines;
        list.push(&(self.height, self.width, outline));
        list.push(&(
            slots.count(),
            slots.indices(),
            &self.present,
            slots.values(),
        ));
    }
}
