//! Lazy views: subsets, transposes, maps and sweeps that are computed only when asked for.
//!
//! A view is a graph of [`node`]s. To evaluate it, its subsets are pushed down to the leaves,
//! which gives a [`formula`] for one element, and [`fuse`] makes that one closure. It runs at
//! every position in one [`dense`] kernel, or at the entries of [`sparse`] leaves.

mod aggregate;
mod dense;
mod extract;
mod extremum;
mod formula;
mod fuse;
mod indices;
mod node;
mod search;
mod sparse;

pub use extremum::Extremum;
pub use indices::Indices;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::primitive::narrow;
use crate::storage::{Matrix, Order, span, widen_shape};
use crate::{ClMatrix, ClVector, Context, Element, Error, Number, Op, Result, op};
use dense::Dense;
use formula::{Formula, Step};
use node::{Kind, Node, again};

/// An expression over matrices and vectors, of which [`eval`](Self::eval) computes only the
/// elements asked for. Over dense operands it is one kernel, with no temporaries.
///
/// A vector is one column. Views are immutable and cheap to clone, and share their operands.
/// Building one cannot fail: the first error is kept for [`shape`](Self::shape) and `eval`.
///
/// ```
/// # use sparsecl::prelude::*;
/// # let ctx = Context::new()?;
/// let a = ClMatrix::from_dense(&ctx, (3, 3), &[1, 2, 3, 4, 5, 6, 7, 8, 9])?;
/// let picked = a.view().t().map2(a.view(), &op!(|l, r| Some(l? + r?))).rows([2, 0]).eval()?;
/// assert_eq!(picked.to_options()?, [10, 14, 18, 2, 6, 10].map(Some));
/// # Ok::<(), sparsecl::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a view computes nothing until `eval`"]
pub struct View<T> {
    node: Result<Arc<Node>, Arc<Error>>,
    element: PhantomData<T>,
}

/// What [`View::sweep`] has one element for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Margin {
    /// Element `i` meets all of row `i`.
    Rows,
    /// Element `j` meets all of column `j`.
    Columns,
}

impl<T: Element> ClMatrix<T> {
    /// This matrix as the start of a lazy expression. It copies nothing.
    pub fn view(&self) -> View<T> {
        let kind = match self {
            Self::Vector(vector) => return vector.view(),
            _ => Kind::Matrix(self.erased()),
        };
        View::new(Node::new(self.context(), self.erased().shape(), T::TYPE, kind))
    }
}

impl<T: Element> ClVector<T> {
    /// This vector, as one column, as the start of a lazy expression. It copies nothing.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_pairs(&ctx, 4, [(0, 5), (1, 7)])?;
    /// let reversed = x.view().rows((0..4).rev()).eval()?.to_vector()?;
    /// assert_eq!(reversed.to_pairs()?, [(2, 7), (3, 5)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn view(&self) -> View<T> {
        let column = Matrix::column(self.erased());
        View::new(Node::new(self.context(), column.shape(), T::TYPE, Kind::Vector(column)))
    }
}

impl<T: Number> View<T> {
    /// The column `from + by · k` for each `k` below `len`, which takes no memory. Integers wrap.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = View::seq(&ctx, 10.0, -2.5, 3).eval()?;
    /// assert_eq!(x.to_options()?, [10.0, 7.5, 5.0].map(Some));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn seq(ctx: &Context, from: T, by: T, len: usize) -> Self {
        let term = op!(|k: u64| Some(from + by * k.cast::<T>()));
        let kind = Kind::Sequence(term.closure().clone());
        Self::new(narrow("the length", len).and_then(|len| Node::new(ctx, (len, 1), T::TYPE, kind)))
    }
}

impl<T: Element> View<T> {
    fn new(node: Result<Arc<Node>>) -> Self {
        Self { node: node.map_err(Arc::new), element: PhantomData }
    }

    fn node(&self) -> Result<Arc<Node>> {
        self.node.clone().map_err(|error| again(&error))
    }

    fn then<U: Element>(&self, make: impl FnOnce(Arc<Node>) -> Result<Arc<Node>>) -> View<U> {
        View::new(self.node().and_then(make))
    }

    /// One element, which takes no memory and broadcasts to any shape.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_dense(&ctx, &[1, 2])?;
    /// let rest = View::scalar(&ctx, 10).map2(&x, &op!(|l, r| Some(l? - r?))).eval()?;
    /// assert_eq!(rest.to_options()?, [Some(9), Some(8)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn scalar(ctx: &Context, value: T) -> Self {
        let kind = Kind::Mapped(op!(|| Some(value)).closure().clone(), SmallVec::new());
        Self::new(Node::new(ctx, (1, 1), T::TYPE, kind))
    }

    /// The transpose.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// assert_eq!(View::seq(&ctx, 0, 1, 5).t().shape()?, (1, 5));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "transpose")]
    pub fn t(&self) -> Self {
        self.then(|node| node.transposed())
    }

    /// `C[k,j] = A[indices[k], j]`, for any [`Indices`]. One index gives a matrix of one row.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_triplets(&ctx, (5, 2), [(0, 1, 5), (3, 0, 6), (4, 0, 7)])?;
    /// let even = a.view().rows((0..5).step_by(2)).eval()?;
    /// assert_eq!(even.to_triplets()?, [(0, 1, 5), (2, 0, 7)]);
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn rows(&self, indices: impl Into<Indices>) -> Self {
        self.then(|node| node.picked(Order::Rows, indices.into()))
    }

    /// `C[i,k] = A[i, indices[k]]`, for any [`Indices`]. One index gives a matrix of one column.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (1, 3), &[5, 6, 7])?;
    /// let chosen = ClVector::from_dense(&ctx, &[2, 2, 0])?;
    /// assert_eq!(a.view().cols(&chosen).eval()?.to_options()?, [7, 7, 5].map(Some));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    #[doc(alias = "columns")]
    pub fn cols(&self, indices: impl Into<Indices>) -> Self {
        self.then(|node| node.picked(Order::Columns, indices.into()))
    }

    /// One column of the elements at linear [`Indices`], which count down each column in turn:
    /// with m rows, index `i + m·j` is `A[i,j]`.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1, 2, 3, 4])?;
    /// assert_eq!(a.view().at(..).eval()?.to_options()?, [1, 3, 2, 4].map(Some));
    /// assert_eq!(a.view().t().at([1, 3]).eval()?.to_options()?, [2, 4].map(Some));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn at(&self, indices: impl Into<Indices>) -> Self {
        self.then(|node| node.flattened(indices.into()))
    }

    /// `C[i,j] = f(A[i,j])` at every position, absent ones included. Only elements that reach the
    /// result can make `f` fail.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_dense(&ctx, &[0, 2, 3])?;
    /// let shares = x.view().map(&op!(|v| Some(6 / v?)));
    /// assert_eq!(shares.rows(1..).eval()?.to_options()?, [Some(3), Some(2)]);
    /// assert!(shares.eval().is_err());
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map<U: Element>(&self, f: &Op<(Option<T>,), Option<U>>) -> View<U> {
        let kind = |node| Kind::Mapped(f.closure().clone(), smallvec![node]);
        self.then(|node| Node::new(&node.ctx, node.shape, U::TYPE, kind(node.clone())))
    }

    /// `C[i,j] = f(A[i,j], B[i,j])` at every position, where `other` is a view, a matrix or a
    /// vector. An extent of 1, on either side, is repeated to match the other.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = View::seq(&ctx, 1, 1, 2);
    /// let outer = x.map2(x.t(), &op!(|l, r| Some(10 * l? + r?))).eval()?;
    /// assert_eq!(outer.to_options()?, [11, 12, 21, 22].map(Some));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn map2<U: Element, V: Element>(
        &self,
        other: impl Into<View<U>>,
        f: &Op<(Option<T>, Option<U>), Option<V>>,
    ) -> View<V> {
        self.then(|node| node.combined(other.into().node()?, f.closure(), V::TYPE))
    }

    /// `C[i,j] = f(A[i,j], x[i])` for [`Margin::Rows`], and `f(A[i,j], x[j])` for
    /// [`Margin::Columns`]. `x` is a vector, or a view of one row or one column.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::from_dense(&ctx, (2, 2), &[1.0_f32, 10.0, 3.0, 30.0])?;
    /// let means = a.columns().mean()?;
    /// let centred = a.view().sweep(Margin::Columns, &means, &op!(|v, mean| Some(v? - mean?)));
    /// assert_eq!(centred.eval()?.to_options()?, [-1.0, -10.0, 1.0, 10.0].map(Some));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn sweep<U: Element, V: Element>(
        &self,
        margin: Margin,
        x: impl Into<View<U>>,
        f: &Op<(Option<T>, Option<U>), Option<V>>,
    ) -> View<V> {
        let axis = match margin {
            Margin::Rows => Order::Rows,
            Margin::Columns => Order::Columns,
        };
        self.then(|node| node.combined(node.beside(axis, x.into().node()?)?, f.closure(), V::TYPE))
    }

    /// The numbers of rows and columns, or the first error in the expression. It runs nothing, so
    /// only [`eval`](Self::eval) finds an index out of range in a list on the device.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let a = ClMatrix::<f32>::empty(&ctx, (4, 6))?;
    /// assert_eq!(a.view().cols(1..3).t().shape()?, (2, 4));
    /// assert!(a.view().rows(4).t().shape().is_err());
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn shape(&self) -> Result<(usize, usize)> {
        Ok(widen_shape(self.node()?.shape))
    }

    /// Computes the view. Sparse operands give a sparse result unless the closures fill it, and
    /// [`to_vector`](ClMatrix::to_vector) makes a vector of one column.
    pub fn eval(&self) -> Result<ClMatrix<T>> {
        let _span = span("eval", &[self]);
        Ok(self.node()?.eval()?.typed())
    }

    /// The OpenCL C that gives one element, as a function named `closure`. It is the one that
    /// [`eval`](Self::eval) runs, so a view with a sparse operand, which has no such function, is
    /// an error.
    ///
    /// ```
    /// # use sparsecl::prelude::*;
    /// # let ctx = Context::new()?;
    /// let x = ClVector::from_dense(&ctx, &[1.0_f32, 4.0])?;
    /// assert!(x.view().map(&op!(|v| Some(v?.sqrt()))).to_opencl()?.contains("sqrt"));
    /// # Ok::<(), sparsecl::Error>(())
    /// ```
    pub fn to_opencl(&self) -> Result<String> {
        let formula = Formula::of(&*self.node()?)?;
        if formula.steps.iter().any(Step::is_sparse) {
            return Err(Error::invalid("view", "one with a sparse operand is not a single kernel"));
        }
        Ok(Dense::whole(&formula).element()?.to_opencl())
    }
}

impl Node {
    fn eval(&self) -> Result<Matrix> {
        // All the elements of a dense view are that view stored by columns, with no division.
        if let (Kind::Flattened(of, None), 1..) = (&self.kind, self.shape.0) {
            let formula = Formula::of(of)?;
            if formula.is_ready_for_dense() {
                let cells = Dense::whole(&formula).in_order(Order::Columns).eval()?;
                return cells.flatten().map(Matrix::column);
            }
        }
        let mut formula = Formula::of(self)?;
        (formula.eval_unless_dense()?).map_or_else(|| Dense::whole(&formula).eval(), Ok)
    }
}

impl<T: Element> From<&ClMatrix<T>> for View<T> {
    fn from(matrix: &ClMatrix<T>) -> Self {
        matrix.view()
    }
}

impl<T: Element> From<&ClVector<T>> for View<T> {
    fn from(vector: &ClVector<T>) -> Self {
        vector.view()
    }
}

impl<T: Element> From<&Self> for View<T> {
    fn from(view: &Self) -> Self {
        view.clone()
    }
}

impl<T: Element> fmt::Debug for View<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("shape", &self.shape()).finish_non_exhaustive()
    }
}
