//! Random expressions agree with eager evaluation on the host.
//!
//! One generator decides what a program depends on, and another the sizes, bounds and entries,
//! so that each expression runs on many inputs for the cost of few programs.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use sparsecl::Indices;
use sparsecl::prelude::*;

use super::{Twin, Unary, affine, both, either, on_device};
use crate::model::{Layout, Matrix, Storage};
use crate::support::contexts;
use crate::vector_map::Binary;

type Shape = (usize, usize);

struct Grower<'a> {
    ctx: &'a Context,
    form: Pcg32,
    data: Pcg32,
    sparse_share: f64,
    /// The least extent that `data` draws. Below 2, it changes programs too.
    least: usize,
}

impl Grower<'_> {
    fn extent(&mut self) -> usize {
        let most = *[4, 9, 40].choose(&mut self.data).unwrap();
        self.data.random_range(self.least..most)
    }

    fn number(&mut self) -> i32 {
        self.data.random_range(-4..5)
    }

    fn leaf(&mut self, shape: Shape, is_vector: bool) -> Twin {
        let is_sparse = self.form.random_bool(self.sparse_share);
        let has_gaps = is_sparse || self.form.random_bool(0.3);
        let storage = match (is_sparse, is_vector) {
            (true, true) => Storage::SparseVector,
            (false, true) => Storage::DenseVector,
            (true, _) => {
                *[Storage::Coo, Storage::Csr, Storage::Csc].choose(&mut self.data).unwrap()
            }
            (false, _) => Storage::Dense,
        };
        let layout = match !is_vector && self.form.random() {
            true => Layout::Transposed(storage),
            false => Layout::Plain(storage),
        };
        let density = if is_sparse { 0.15 } else { 0.7 };
        let cells = (0..shape.0 * shape.1).filter_map(|k| {
            let is_present = !has_gaps || k == 1 || (k > 0 && self.data.random_bool(density));
            is_present.then(|| (k / shape.1, k % shape.1, self.number()))
        });
        let model = Matrix::new(shape, cells);
        Twin::of(self.ctx, model, layout)
    }

    fn column(&mut self, len: usize, depth: u32) -> Twin {
        let (from, by) = (self.number(), self.number());
        match self.form.random_range(0..if depth == 0 { 3 } else { 6 }) {
            0 => Twin {
                view: View::seq(self.ctx, from, by, len),
                model: Matrix::from_fn((len, 1), |k, _| Some(from + by * k as i32)),
            },
            1 | 2 => self.leaf((len, 1), true),
            3 => self.column(len, depth - 1).map(&self.unary()),
            4 => {
                let (shape, j) = ((len, self.extent() + 1), self.data.random::<u32>() as usize);
                self.matrix(shape, depth - 1).cols_by(j % shape.1, &[j % shape.1])
            }
            _ => {
                let (indices, list, needed) = self.indices(len);
                let rows = self.extent().max(1);
                let shape = (rows, needed.div_ceil(rows).max(2));
                self.matrix(shape, depth - 1).at_by(indices, &list)
            }
        }
    }

    /// `len` indices, the same as a list, and an extent that holds them.
    fn indices(&mut self, len: usize) -> (Indices, Vec<usize>, usize) {
        let (start, step) = (self.data.random_range(0..4), self.data.random_range(2..5));
        let (end, slack) = (start + len * step, self.data.random_range(0..3));
        let extent = self.extent().max(1);
        let list: Vec<_> = (0..len).map(|_| self.data.random_range(0..extent)).collect();
        fn range<R>(range: R, extent: usize) -> (Indices, Vec<usize>, usize)
        where
            R: Into<Indices> + Iterator<Item = usize> + Clone,
        {
            (range.clone().into(), range.collect(), extent)
        }
        match self.form.random_range(0..5) {
            0 => range(start..start + len, start + len + slack),
            1 => match self.data.random_range(0..3) {
                0 => range((start..start + len).rev(), end),
                1 => range((start..end).rev().step_by(step), end + slack),
                _ => range((start..end).step_by(step).rev(), end),
            },
            2 => range((start..end).step_by(step), end + slack),
            3 => ((&list).into(), list, extent),
            _ => (on_device(self.ctx, &list).into(), list, extent),
        }
    }

    fn unary(&mut self) -> Unary {
        let (p, q) = (self.number(), self.number());
        match self.form.random_range(0..6) {
            0 => op!(|v| v.filter(|v| *v > p)),
            1 => op!(|v| v.or(Some(p))),
            2 => op!(|v| v.or(Some(p)).filter(|v| *v > q)),
            _ => affine(p, q),
        }
    }

    fn binary(&mut self) -> Binary {
        match self.form.random_range(0..7) {
            0 => op!(|l, r| Some(l? - r.unwrap_or(7))),
            1 => op!(|l: Option<i32>, r| l.xor(r)),
            2..4 => either(),
            _ => both(),
        }
    }

    fn matrix(&mut self, shape @ (rows, columns): Shape, depth: u32) -> Twin {
        let Some(below) = depth.checked_sub(1) else {
            return self.leaf(shape, false);
        };
        match self.form.random_range(0..13) {
            0 => self.matrix((columns, rows), depth).t(),
            1 | 2 => {
                let (indices, list, rows) = self.indices(rows);
                self.matrix((rows, columns), below).rows_by(indices, &list)
            }
            3 | 4 => {
                let (indices, list, columns) = self.indices(columns);
                self.matrix((rows, columns), below).cols_by(indices, &list)
            }
            5 => self.matrix(shape, below).map(&self.unary()),
            6..9 => (self.matrix(shape, below)).map2(&self.matrix(shape, below), &self.binary()),
            9 => {
                let (margin, len) = match self.form.random() {
                    true => (Margin::Rows, rows),
                    false => (Margin::Columns, columns),
                };
                let x = self.column(len, below);
                self.matrix(shape, below).sweep(margin, &x, &self.binary())
            }
            10 => (self.column(rows, below)).map2(&self.column(columns, below).t(), &self.binary()),
            11 => {
                let value = self.number();
                let scalar = Twin {
                    view: View::scalar(self.ctx, value),
                    model: Matrix::new((1, 1), [(0, 0, value)]),
                };
                scalar.map2(&self.matrix(shape, below), &self.binary())
            }
            _ => {
                let shared = self.matrix(shape, below);
                shared.map2(&shared.rows((0..rows).rev()), &self.binary())
            }
        }
    }
}

/// Checks each form on `inputs` inputs. The schedules take turns.
fn check_trees(forms: std::ops::Range<u64>, inputs: u64, sparse_share: f64, least: usize) {
    for (form, input) in forms.flat_map(|form| (0..inputs).map(move |input| (form, input))) {
        let mut grower = Grower {
            ctx: &contexts()[usize::from(form % 3 == 0)],
            form: Pcg32::seed_from_u64(form),
            data: Pcg32::seed_from_u64(form << 16 | input),
            sparse_share,
            least,
        };
        let shape = (grower.extent(), grower.extent());
        let twin = match form % 4 {
            0 => grower.column(shape.0, 4),
            _ => grower.matrix(shape, 3),
        };
        _ = twin.check((form, input));
    }
}

#[test]
fn dense_expressions() {
    check_trees(0..16, 12, 0.0, 2);
}

#[test]
fn sparse_and_mixed_expressions() {
    check_trees(100..103, 12, 1.0, 2);
    check_trees(200..203, 12, 0.5, 2);
}

#[test]
#[ignore = "builds many programs"]
fn more_expressions_with_extents_of_zero_and_one() {
    check_trees(1000..1050, 10, 0.0, 0);
    check_trees(2000..2030, 10, 0.7, 0);
}
