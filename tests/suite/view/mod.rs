//! Lazy views.

mod aggregates;
mod cost;
mod errors;
mod kernels;
mod sparse;
mod trees;

use sparsecl::Indices;
use sparsecl::prelude::*;

use crate::model::*;
use crate::vector_map::Binary;

const COO: Layout = Layout::Plain(Storage::Coo);
const DENSE: Layout = Layout::Plain(Storage::Dense);

type Unary = Op<(Option<i32>,), Option<i32>>;

fn affine(factor: i32, addend: i32) -> Unary {
    op!(|v| Some(factor * v? + addend))
}

/// Fails on a zero.
fn inverse() -> Unary {
    op!(|v| Some(840 / v?))
}

fn both() -> Binary {
    op!(|l, r| Some(l? - r?))
}

fn either() -> Binary {
    op!(|l: Option<i32>, r: Option<i32>| l.or(r).map(|_| l.unwrap_or(0) - r.unwrap_or(0)))
}

/// A full matrix whose entries all differ.
fn numbered(shape: (usize, usize)) -> Matrix<i32> {
    Matrix::from_fn(shape, |i, j| Some((1 + i * shape.1 + j) as i32))
}

/// A view, beside what eager evaluation on the host makes of the same calls.
#[derive(Clone)]
struct Twin {
    view: View<i32>,
    model: Matrix<i32>,
}

impl Twin {
    fn of(ctx: &Context, model: Matrix<i32>, layout: Layout) -> Self {
        let view = model.upload(ctx, layout).view();
        Self { view, model }
    }

    fn t(&self) -> Self {
        let (view, model) = (self.view.t(), self.model.t());
        Self { view, model }
    }

    /// `indices` must stand for `list`.
    fn rows_by(&self, indices: impl Into<Indices>, list: &[usize]) -> Self {
        let row = |(k, &i): (usize, &usize)| {
            let entries = self.model.entries.range((i, 0)..(i + 1, 0));
            entries.map(move |(&(_, j), &value)| (k, j, value))
        };
        let shape = (list.len(), self.model.shape.1);
        Self {
            view: self.view.rows(indices),
            model: Matrix::new(shape, list.iter().enumerate().flat_map(row)),
        }
    }

    fn cols_by(&self, indices: impl Into<Indices>, list: &[usize]) -> Self {
        Self { view: self.view.cols(indices), model: self.t().rows_by(.., list).model.t() }
    }

    fn at_by(&self, indices: impl Into<Indices>, list: &[usize]) -> Self {
        let rows = self.model.shape.0;
        let element = |k: usize, _| self.model.get((list[k] % rows, list[k] / rows));
        Self { view: self.view.at(indices), model: Matrix::from_fn((list.len(), 1), element) }
    }

    fn rows(&self, indices: impl Into<Indices> + IntoIterator<Item = usize> + Clone) -> Self {
        self.rows_by(indices.clone(), &Vec::from_iter(indices))
    }

    fn cols(&self, indices: impl Into<Indices> + IntoIterator<Item = usize> + Clone) -> Self {
        self.cols_by(indices.clone(), &Vec::from_iter(indices))
    }

    fn map(&self, f: &Unary) -> Self {
        let (view, model) = (self.view.map(f), self.model.map(&**f));
        Self { view, model }
    }

    fn map2(&self, other: &Self, f: &Binary) -> Self {
        let (left, right) = (self.model.shape, other.model.shape);
        let extent = |own, other| if own == 1 { other } else { own };
        let shape = (extent(left.0, right.0), extent(left.1, right.1));
        Self {
            view: self.view.map2(&other.view, f),
            model: self.repeated(shape).map2(&other.repeated(shape), &**f),
        }
    }

    /// `x` is one column.
    fn sweep(&self, margin: Margin, x: &Self, f: &Binary) -> Self {
        let turned = if margin == Margin::Rows { x } else { &x.t() };
        Self { view: self.view.sweep(margin, &x.view, f), model: self.map2(turned, f).model }
    }

    fn repeated(&self, shape: (usize, usize)) -> Matrix<i32> {
        let own = self.model.shape;
        match own == shape {
            true => self.model.clone(),
            false => Matrix::from_fn(shape, |i, j| self.model.get((i % own.0, j % own.1))),
        }
    }

    #[track_caller]
    fn check(&self, case: impl std::fmt::Debug) -> ClMatrix<i32> {
        assert_eq!(self.view.shape().unwrap(), self.model.shape, "{case:?}");
        self.model.verified(self.view.eval(), case)
    }
}

fn on_device(ctx: &Context, list: &[usize]) -> ClVector<u32> {
    let list: Vec<_> = list.iter().map(|&index| index as u32).collect();
    ClVector::from_dense(ctx, &list).unwrap()
}
