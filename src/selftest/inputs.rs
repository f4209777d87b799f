//! The seeded inputs, and their way to the device.

use std::cell::RefCell;
use std::ops::Deref;

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64Mcg;
use sparsecl::Result;
use sparsecl::prelude::*;

use super::model::{Matrix, Vector};
use super::trial::{Operand, Outcome};

/// The row that has an entry in most columns. The next column has one in many rows.
pub const HUB: usize = 1;

/// Small whole numbers, so that sums are exact in any order.
pub struct Inputs {
    pub n: usize,
    /// n×n, from 1 to 9, with hubs, empty lines and triangles. It is also the graph.
    pub a: Matrix<i32>,
    /// Another such, from -4 to 4.
    pub b: Matrix<i32>,
    /// n×5, with gaps.
    pub tall: Matrix<i32>,
    /// n×5, with none.
    pub block: Matrix<i32>,
    /// 5×3, with gaps.
    pub small: Matrix<i32>,
    /// Vectors of length n: two with gaps, one with none, and one of few entries.
    pub x: Vector<i32>,
    pub y: Vector<i32>,
    pub full: Vector<i32>,
    pub few: Vector<i32>,
    /// n indices below n, with repeats.
    pub indices: Vector<u32>,
}

struct Dice(Pcg64Mcg);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        (self.0.next_u64() % end as u64) as usize
    }

    /// Entries from -4 to 4, at about so many positions in four.
    fn matrix(&mut self, shape: (usize, usize), quarters: usize) -> Matrix<i32> {
        Matrix::from_fn(shape, |_, _| (self.below(4) < quarters).then(|| self.below(9) as i32 - 4))
    }

    fn skewed(&mut self, n: usize, least: i32) -> Matrix<i32> {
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
        Matrix::new((n, n), triplets).filter(|i, j| i % 7 != 6 && j % 14 != 13)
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
            tall: dice.matrix((n, 5), 3),
            block: dice.matrix((n, 5), 4),
            small: dice.matrix((5, 3), 2),
            x: dice.matrix((n, 1), 2).column(0),
            y: dice.matrix((n, 1), 3).column(0),
            full: dice.matrix((n, 1), 4).column(0),
            few: (dice.matrix((n, 1), 4).filter(|i, _| i % 40 == HUB)).column(0),
            indices: Vector::new(n, (0..n).map(|k| (k, dice.below(n) as u32))),
        }
    }

    /// Two matrices of one shape, which is small enough for these formats.
    pub fn pair(&self, formats: &[Format]) -> (&Matrix<i32>, &Matrix<i32>) {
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
        Self { ctx, inputs, operands }
    }

    pub fn into_operands(self) -> Vec<Operand> {
        self.operands.into_inner()
    }

    pub fn ctx(&self) -> Context {
        self.ctx.clone()
    }

    pub fn operand<M: Model>(&self, model: &M, format: Format) -> Result<M::OnDevice> {
        let operand = model.store(self.ctx, format)?;
        let noted = (Box::new(operand.clone()) as _, model.read()?);
        self.operands.borrow_mut().push(noted);
        Ok(operand)
    }

    /// Makes an unshared target for each call to write to.
    pub fn target<M: Model>(
        &self,
        model: &M,
        format: Format,
    ) -> impl Fn() -> Result<M::OnDevice> + use<M> {
        let (ctx, model) = (self.ctx(), model.clone());
        move || model.store(&ctx, format)
    }
}

/// A host matrix or vector.
pub trait Model: Outcome + Clone {
    type OnDevice: Outcome + Clone;

    fn store(&self, ctx: &Context, format: Format) -> Result<Self::OnDevice>;
}

impl<T: Element> Model for Matrix<T> {
    type OnDevice = ClMatrix<T>;

    fn store(&self, ctx: &Context, format: Format) -> Result<ClMatrix<T>> {
        match format {
            Format::Dense => ClMatrix::from_options(ctx, self.shape, &self.options()),
            _ => ClMatrix::from_triplets(ctx, self.shape, self.triplets())?.to_format(format),
        }
    }
}

impl<T: Element> Model for Vector<T> {
    type OnDevice = ClVector<T>;

    /// Any format but `Dense` gives a sparse vector.
    fn store(&self, ctx: &Context, format: Format) -> Result<ClVector<T>> {
        match format {
            Format::Dense => ClVector::from_options(ctx, &self.options()),
            _ => ClVector::from_pairs(ctx, self.len, self.pairs()),
        }
    }
}
