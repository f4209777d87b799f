//! A product without its types: its checks, and its way to the kernels of its form.

use std::fmt;

use tracing::span::EnteredSpan;

use super::stages::{Stage, apply};
use crate::ops::mask::AnyMask;
use crate::ops::product::Product;
use crate::ops::semiring::Operands;
use crate::ops::spgemm::{self, Symbolic};
use crate::primitive::Target;
use crate::storage::{Matrix, Order, Traced, span};
use crate::{Container, Element, Error, Result, Semiring, op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    MatrixMatrix,
    MatrixVector,
    VectorMatrix,
}

/// `left·right`. A vector is a row on the left, and a column as the right, the mask or the result.
pub(crate) struct Call {
    /// Its name in errors and spans.
    pub operation: &'static str,
    pub form: Form,
    pub left: Matrix,
    pub right: Matrix,
    /// Stored positions, and whether it is the others that are kept.
    pub mask: Option<(Matrix, bool)>,
    pub stages: Vec<Stage>,
}

impl Call {
    pub fn new<L: Container, R: Container>(operation: &'static str, left: &L, right: &R) -> Self {
        let (form, left) = match (L::IS_VECTOR, R::IS_VECTOR) {
            (true, _) => (Form::VectorMatrix, left.as_matrix().t()),
            (false, true) => (Form::MatrixVector, left.as_matrix()),
            (false, false) => (Form::MatrixMatrix, left.as_matrix()),
        };
        Self { operation, form, left, right: right.as_matrix(), mask: None, stages: Vec::new() }
    }

    /// The span of A·B. A vector product opens its own, for each run.
    pub fn span(&self, mask: Option<&Matrix>) -> Option<EnteredSpan> {
        let (operation, left, right) = (self.operation, &self.left, &self.right);
        (self.form == Form::MatrixMatrix).then(|| match mask {
            Some(mask) => span(operation, &[left, right, mask]),
            None => span(operation, &[left, right]),
        })
    }

    /// Checks that the operands, the mask and the target go together, and then applies the mask.
    pub fn checked(mut self, mask: Option<AnyMask>, target: Option<Matrix>) -> Result<Self> {
        let operands = match self.form {
            Form::MatrixMatrix => "a left operand as wide as the right one is tall",
            Form::MatrixVector => "a vector as long as the matrix is wide",
            Form::VectorMatrix => "a vector as long as the matrix is tall",
        };
        let [masks, targets] = match self.form {
            Form::MatrixMatrix => {
                ["a mask with the shape of the result", "a target with the shape of the result"]
            }
            _ => ["a mask as long as the result", "a target as long as the result"],
        };
        let (left, right) = (self.left.size().0, self.right.size().0);
        let operation = self.operation;
        let ensure = |fits: bool, left, other: &Matrix, expected| {
            self.left.ctx().ensure_same(other.ctx(), operation)?;
            let mismatch =
                Error::ShapeMismatch { operation, expected, left, right: other.size().0 };
            if fits { Ok(()) } else { Err(mismatch) }
        };
        ensure(left.1 == right.0, left, &self.right, operands)?;
        let result = match self.form {
            Form::VectorMatrix => (right.1, 1),
            _ => (left.0, right.1),
        };
        if let Some(mask) = &mask {
            ensure(mask.of.size().0 == result, result, &mask.of, masks)?;
        }
        if let Some(target) = &target {
            ensure(target.size().0 == result, result, target, targets)?;
        }
        self.mask = mask.map(AnyMask::positions).transpose()?;
        if self.form == Form::MatrixMatrix {
            spgemm::sharpen_mask(&mut self)?;
        }
        Ok(self)
    }

    /// One run, whose sums go through the `stages`.
    fn run_once<L: Element, R: Element, O: Element>(
        &self,
        (semiring, stages): (&Semiring<L, R, O>, &[Stage]),
        symbolic: Option<&Symbolic>,
        target: &mut Target,
    ) -> Result<Matrix> {
        match (self.form, &self.stages[..]) {
            (Form::MatrixMatrix, []) => {
                let sums = spgemm::Product::new(self, semiring).run(symbolic, target)?;
                apply(stages, sums, Order::Rows, None)
            }
            (Form::MatrixMatrix, _) => spgemm::Product::new(self, semiring).staged(stages),
            _ => {
                let sums = Product::new(self, semiring)?.run(target)?;
                apply(stages, Matrix::column(sums), Order::Columns, None)
            }
        }
    }

    /// The share of the products that are computed. That of a sparse A·B under a mask is not
    /// known, since the mask's positions tend to be where the products are.
    fn share(&self) -> f64 {
        match &self.mask {
            Some((mask, negated)) if self.form != Form::MatrixMatrix => {
                let stored = f64::from(mask.count()) / mask.positions().max(1) as f64;
                if *negated { 1.0 - stored } else { stored }
            }
            _ => 1.0,
        }
    }

    /// The fields that a builder and a plan have in common.
    pub fn describe<'a, 'b>(
        &self,
        name: &str,
        formatter: &'a mut fmt::Formatter<'b>,
    ) -> fmt::DebugStruct<'a, 'b> {
        let mut fields = formatter.debug_struct(name);
        fields.field("shapes", &[self.left.shape(), self.right.shape()]);
        fields.field("entries", &[self.left.count(), self.right.count()]);
        fields
    }
}

/// A [`Semiring`] without its types.
pub(super) trait AnySemiring: Send + Sync {
    /// The result of a checked call. A dense one may be written to `target`.
    fn run(&self, call: &Call, symbolic: Option<&Symbolic>, target: &mut Target) -> Result<Matrix>;
    fn symbolic(&self, call: &Call) -> Result<Symbolic>;
    fn boxed(&self) -> Box<dyn AnySemiring>;
}

impl<L: Element, R: Element, O: Element> AnySemiring for Semiring<L, R, O> {
    fn run(&self, call: &Call, symbolic: Option<&Symbolic>, target: &mut Target) -> Result<Matrix> {
        let (left, right, stages) = (Some(call.left.clone()), call.right.clone(), &call.stages[..]);
        let target = if stages.is_empty() { target } else { &mut Target::default() };
        self.exactly(
            Operands { left, right, share: call.share() },
            |semiring| {
                let sums = call.run_once((semiring, stages), symbolic, target);
                sums.inspect_err(|_| target.is_taken = false)
            },
            |(wide, narrow)| {
                let narrow = Stage::map(&op!(|_, _, sum| narrow(Some(sum))));
                let stages = [&[narrow], stages].concat();
                call.run_once((wide, &stages), symbolic, &mut Target::default())
            },
        )
    }

    fn symbolic(&self, call: &Call) -> Result<Symbolic> {
        Symbolic::of(&spgemm::Product::new(call, self))
    }

    fn boxed(&self) -> Box<dyn AnySemiring> {
        Box::new(self.clone())
    }
}
