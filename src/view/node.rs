//! A view as it was written, with the shape of each part. Nothing here launches a kernel.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::indices::{Bound, Indices, Pick};
use crate::closure::Closure;
use crate::element::Type;
use crate::primitive::narrow;
use crate::storage::{Matrix, Order, widen_shape};
use crate::{Context, Error, Result};

/// Nodes are walked and dropped by recursion, which this keeps to a small part of any stack.
const DEEPEST: u32 = 500;

pub(super) struct Node {
    pub ctx: Context,
    pub shape: (u32, u32),
    pub ty: Type,
    pub kind: Kind,
    depth: u32,
}

pub(super) enum Kind {
    Matrix(Matrix),
    /// One column, whatever its length.
    Vector(Matrix),
    /// One column, as a closure of the `u64` row.
    Sequence(Closure),
    Transposed(Arc<Node>),
    /// Some rows, or some columns.
    Picked(Arc<Node>, Order, Pick),
    /// One column of the elements at some linear indices, or at all.
    Flattened(Arc<Node>, Option<Pick>),
    /// A closure of optional elements. With no operands, it is a scalar.
    Mapped(Closure, SmallVec<[Arc<Node>; 2]>),
}

impl Node {
    pub fn new(ctx: &Context, shape: (u32, u32), ty: Type, kind: Kind) -> Result<Arc<Self>> {
        let depth = match &kind {
            Kind::Matrix(_) | Kind::Vector(_) | Kind::Sequence(_) => 0,
            Kind::Transposed(of) | Kind::Picked(of, ..) | Kind::Flattened(of, _) => of.depth + 1,
            Kind::Mapped(_, operands) => operands.iter().map(|of| of.depth + 1).fold(0, u32::max),
        };
        if depth > DEEPEST {
            return Err(too_long(format!("is more than {DEEPEST} operations deep")));
        }
        Ok(Arc::new(Self { ctx: ctx.clone(), shape, ty, kind, depth }))
    }

    pub fn transposed(self: &Arc<Self>) -> Result<Arc<Self>> {
        let (shape, kind) = ((self.shape.1, self.shape.0), Kind::Transposed(self.clone()));
        Self::new(&self.ctx, shape, self.ty, kind)
    }

    pub fn picked(self: &Arc<Self>, axis: Order, indices: Indices) -> Result<Arc<Self>> {
        let shape = (self.shape.0.into(), self.shape.1.into());
        let Some((pick, len)) = indices.resolve(&self.ctx, Bound { axis, shape })? else {
            return Ok(self.clone());
        };
        let shape = axis.arrange((len, axis.arrange(self.shape).1));
        let kind = Kind::Picked(self.clone(), axis, pick);
        Self::new(&self.ctx, shape, self.ty, kind)
    }

    pub fn flattened(self: &Arc<Self>, indices: Indices) -> Result<Arc<Self>> {
        let positions = match self.shape {
            (_, 1) => return self.picked(Order::Rows, indices),
            (1, _) => return self.transposed()?.picked(Order::Rows, indices),
            (rows, columns) => u64::from(rows) * u64::from(columns),
        };
        let (axis, shape) = (Order::Rows, (positions, 1));
        let (pick, len) = indices.resolve(&self.ctx, Bound { axis, shape })?.unzip();
        let len = len.map_or_else(|| narrow("the number of indices", positions), Ok)?;
        let kind = Kind::Flattened(self.clone(), pick);
        Self::new(&self.ctx, (len, 1), self.ty, kind)
    }

    pub fn combined(
        self: &Arc<Self>,
        other: Arc<Self>,
        f: &Closure,
        ty: Type,
    ) -> Result<Arc<Self>> {
        self.ctx.ensure_same(&other.ctx, "map2")?;
        let broadcast = |extents| match extents {
            (1, extent) | (extent, 1) => Some(extent),
            (left, right) => (left == right).then_some(left),
        };
        let rows = broadcast((self.shape.0, other.shape.0));
        let Some(shape) = rows.zip(broadcast((self.shape.1, other.shape.1))) else {
            return Err(self.mismatch("map2", "extents that are equal or 1", &other));
        };
        let kind = Kind::Mapped(f.clone(), smallvec![self.clone(), other]);
        Self::new(&self.ctx, shape, ty, kind)
    }

    /// `vector`, turned so that it has an element for each of this node's rows or columns.
    pub fn beside(&self, axis: Order, vector: Arc<Self>) -> Result<Arc<Self>> {
        self.ctx.ensure_same(&vector.ctx, "sweep")?;
        let fits = |(len, across)| across == 1 && [1, axis.arrange(self.shape).0].contains(&len);
        let column = match vector.shape {
            shape if fits(shape) => vector,
            (rows, columns) if fits((columns, rows)) => vector.transposed()?,
            _ => {
                let expected = match axis {
                    Order::Rows => "a vector with an element for each row",
                    Order::Columns => "a vector with an element for each column",
                };
                return Err(self.mismatch("sweep", expected, &vector));
            }
        };
        match axis {
            Order::Rows => Ok(column),
            Order::Columns => column.transposed(),
        }
    }

    fn mismatch(&self, operation: &'static str, expected: &'static str, other: &Self) -> Error {
        let (left, right) = (widen_shape(self.shape), widen_shape(other.shape));
        Error::ShapeMismatch { operation, expected, left, right }
    }
}

pub(super) fn too_long(excess: String) -> Error {
    Error::invalid("view", format!("it {excess}; `eval` a part of it first"))
}

/// An error that a view met as it was built, once more. Not every error can be cloned.
pub(super) fn again(error: &Error) -> Error {
    macro_rules! copy {
        ($($variant:ident { $($field:ident),* })*) => {
            match error {
                $(Error::$variant { $($field),* } => {
                    Error::$variant { $($field: Clone::clone($field)),* }
                })*
                other => Error::invalid("view", other.to_string()),
            }
        };
    }
    copy! {
        ShapeMismatch { operation, expected, left, right }
        IndexOutOfRange { index, shape }
        ContextMismatch { operation }
        InvalidArgument { name, reason }
        TooLarge { what, size }
        OutOfMemory { needed, in_use, limit, largest_allocation }
        OutOfHostMemory { needed }
        Driver { call, code }
    }
}
