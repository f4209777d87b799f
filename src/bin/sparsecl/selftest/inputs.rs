//! The seeded inputs, and their way to the device.

use std::cell::RefCell;
use std::ops::Deref;

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sparsecl::Result;
use sparsecl::prelude::*;

use super::table::Table;
use super::trial::{Operand, Outcome};

/// The row that has an entry in most columns. The next column has one in many rows.
pub const HUB: usize = 1;

/// Small whole numbers, so that sums are exact in any order.
pub struct Inputs {
    pub n: usize,
    /// n×n, from 1 to 9, with hubs, empty lines and triangles. It is also the graph.
    pub a: Table<i32>,
    /// Another such, from -4 to 4.
    pub b: Table<i32>,
    /// n×5, with gaps.
    pub tall: Table<i32>,
    /// n×5, with none.
    pub block: Table<i32>,
    /// 5×3, with gaps.
    pub small: Table<i32>,
    /// Vectors of length n: two with gaps, one with none, and one of few entries.
    pub x: Table<i32>,
    pub y: Table<i32>,
    pub full: Table<i32>,
    pub few: Table<i32>,
    /// n indices below n, with repeats.
    pub indices: Vec<u32>,
}

struct Dice(Pcg64Mcg);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        (self.0.next_u64() % end as u64) as usize
    }

    /// Entries from -4 to 4, at about so many positions in four.
    fn table(&mut self, shape: (usize, usize), quarters: usize) -> Table<i32> {
        Table::from_fn(shape, |_, _| {
            (self.below(4) < quarters).then(|| self.below(9) as i32 - 4)
        })
    }

    fn skewed(&mut self, n: usize, least: i32) -> Table<i32> {
        let mut triplets = Vec::new();
        for i in 0..n {
            let mut positions = vec![(HUB, i), (i, HUB + 1)];
            positions.truncate(self.below(4));
            positions.extend([0; 2].map(|_| (i, (i + self.below(4)) % n)));
            positions.extend([0; 2].map(|_| (i, self.below(n))));
            for (i, j) in positions {
                triplets.push((i, j, least + self.below(9) as i32));
            }
        }
        Table::new((n, n), triplets).filter(|i, j| i % 7 != 6 && j % 14 != 13)
    }
}

impl Inputs {
    /// `n` is at least 24.
    pub fn new(n: usize) -> Self {
        let mut dice = Dice(Pcg64Mcg::seed_from_u64(1));
        Self {
            n,
            a: dice.skewed(n, 1),
            b: dice.skewed(n, -4),
            tall: dice.table((n, 5), 3),
            block: dice.table((n, 5), 4),
            small: dice.table((5, 3), 2),
            x: dice.table((n, 1), 2),
            y: dice.table((n, 1), 3),
            full: dice.table((n, 1), 4),
            few: dice.table((n, 1), 4).filter(|i, _| i % 40 == HUB),
            indices: (0..n).map(|_| dice.below(n) as u32).collect(),
        }
    }

    /// Two tables of one shape, which is small enough for these formats.
    pub fn pair(&self, formats: &[Format]) -> (&Table<i32>, &Table<i32>) {
        match formats.contains(&Format::Dense) {
            true => (&self.tall, &self.block),
            false => (&self.a, &self.b),
        }
    }
}

/// What a check prepares its operands with. It notes them, so that they can be read again later.
pub struct Setup<'a> {
    ctx: &'a Context,
    inputs: &'a Inputs,
    operands: RefCell<Vec<Operand>>,
}

impl Deref for Setup<'_> {
    type Target = Inputs;

    fn deref(&self) -> &Inputs {
        self.inputs
    }
}

impl<'a> Setup<'a> {
    pub fn new(ctx: &'a Context, inputs: &'a Inputs) -> Self {
        let operands = RefCell::default();
        Self {
            ctx,
            inputs,
            operands,
        }
    }

    pub fn into_operands(self) -> Vec<Operand> {
        self.operands.into_inner()
    }

    pub fn ctx(&self) -> Context {
        self.ctx.clone()
    }

    pub fn matrix<T: Element>(&self, table: &Table<T>, format: Format) -> Result<ClMatrix<T>> {
        self.note(table, table.to_matrix(self.ctx, format)?)
    }

    pub fn vector<T: Element>(&self, table: &Table<T>, format: Format) -> Result<ClVector<T>> {
        self.note(table, table.to_vector(self.ctx, format)?)
    }

    pub fn list(&self, indices: &[u32]) -> Result<ClVector<u32>> {
        self.vector(&Table::list(indices), Format::Dense)
    }

    /// Makes an unshared matrix for each call to write to.
    pub fn matrix_target(
        &self,
        table: &Table<i32>,
        format: Format,
    ) -> impl Fn() -> Result<ClMatrix<i32>> + use<> {
        let (ctx, table) = (self.ctx(), table.clone());
        move || table.to_matrix(&ctx, format)
    }

    /// The same for a vector.
    pub fn vector_target(
        &self,
        table: &Table<i32>,
        format: Format,
    ) -> impl Fn() -> Result<ClVector<i32>> + use<> {
        let (ctx, table) = (self.ctx(), table.clone());
        move || table.to_vector(&ctx, format)
    }

    fn note<O: Outcome + Clone>(&self, table: &impl Outcome, operand: O) -> Result<O> {
        let noted = (Box::new(operand.clone()) as _, table.read()?);
        self.operands.borrow_mut().push(noted);
        Ok(operand)
    }
}
