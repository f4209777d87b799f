//! A matrix's arrays, described by major and minor index so that a transpose can share them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Format, Vector};
use crate::Result;
use crate::device::{Argument, Arguments, Buffer, Context, Evictable, Footprint};
use crate::element::Type;
use crate::primitive::{Cells, Entries, Outline, Slots, Values};

/// Whether lines are rows or columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Rows,
    Columns,
}

impl Order {
    pub fn flipped(self) -> Self {
        match self {
            Self::Rows => Self::Columns,
            Self::Columns => Self::Rows,
        }
    }

    /// (row, column) to (major, minor), and back.
    pub fn arrange<T>(self, (first, second): (T, T)) -> (T, T) {
        match self {
            Self::Rows => (first, second),
            Self::Columns => (second, first),
        }
    }
}

/// A matrix of any format as kernels read it: line by line.
#[derive(Clone)]
pub(crate) struct Lines {
    pub outline: Outline,
    pub slots: Slots,
}

/// `OUTLINE_PARAMS, SLOTS_PARAMS`.
impl Argument for Lines {
    fn push_to(&self, list: &mut Arguments) {
        list.push(&(&self.outline, &self.slots));
    }
}

impl Footprint for Lines {
    fn bytes(&self) -> u64 {
        self.outline.bytes() + self.slots.bytes()
    }
}

/// Entries are sorted by major index, then by minor, and no position repeats.
#[derive(Clone)]
pub(crate) enum Body {
    /// A single line needs no `majors`.
    Coo {
        majors: Option<Buffer<u32>>,
        entries: Entries,
    },
    /// The outline holds every line.
    Compressed {
        outline: Outline,
        entries: Entries,
    },
    Dense(Cells),
}

pub(crate) struct Store {
    pub ctx: Context,
    /// The major dimension.
    pub height: u32,
    /// The minor dimension.
    pub width: u32,
    pub body: Body,
    /// The outline of a body that has none of its own.
    outline: OnceLock<Outline>,
    /// The lines that run the other way.
    crossed: Evictable<Lines>,
    regret: AtomicU64,
    /// The greatest magnitude of its integers, once a product has measured it.
    pub magnitude: OnceLock<u64>,
}

impl Store {
    pub fn slots(&self) -> Slots {
        match &self.body {
            Body::Coo { entries, .. } | Body::Compressed { entries, .. } => {
                Slots::Sparse(entries.clone())
            }
            Body::Dense(cells) => Slots::Dense(cells.clone()),
        }
    }

    /// The lines as they are stored.
    pub fn lines(&self) -> Result<Lines> {
        let (ctx, slots) = (&self.ctx, self.slots());
        let outline = match (&self.body, self.outline.get()) {
            (Body::Compressed { outline, .. }, _) | (_, Some(outline)) => {
                let outline = outline.clone();
                return Ok(Lines { outline, slots });
            }
            (Body::Coo { majors: None, .. }, _) => Outline::even(ctx, 1, slots.len())?,
            (
                Body::Coo {
                    majors: Some(majors),
                    ..
                },
                _,
            ) => Outline::of_sorted(ctx, majors, slots.len(), self.height)?,
            (Body::Dense(_), _) => Outline::dense(ctx, self.height, self.width)?,
        };
        let outline = self.outline.get_or_init(|| outline).clone();
        Ok(Lines { outline, slots })
    }
}

/// A matrix of any element type.
#[derive(Clone)]
pub(crate) struct Matrix {
    pub store: Arc<Store>,
    pub order: Order,
}

impl Matrix {
    pub fn new(ctx: &Context, order: Order, shape: (u32, u32), body: Body) -> Self {
        let (height, width) = order.arrange(shape);
        let store = Arc::new(Store {
            ctx: ctx.clone(),
            height,
            width,
            body,
            outline: OnceLock::new(),
            crossed: Evictable::default(),
            regret: AtomicU64::new(0),
            magnitude: OnceLock::new(),
        });
        Self { store, order }
    }

    /// A COO matrix with no entries.
    pub fn empty(ctx: &Context, order: Order, shape: (u32, u32), ty: Type) -> Result<Self> {
        let entries = Entries::empty(ctx, ty)?;
        let majors = Some(entries.indices.clone());
        Ok(Self::new(ctx, order, shape, Body::Coo { majors, entries }))
    }

    /// A vector as an n×1 matrix.
    pub fn column(vector: Vector) -> Self {
        let body = match vector.slots {
            Slots::Dense(cells) => Body::Dense(cells),
            Slots::Sparse(entries) => Body::Coo {
                majors: None,
                entries,
            },
        };
        Self::new(&vector.ctx, Order::Columns, (vector.len, 1), body)
    }

    pub fn ctx(&self) -> &Context {
        &self.store.ctx
    }

    pub fn shape(&self) -> (u32, u32) {
        self.order.arrange((self.store.height, self.store.width))
    }

    /// The number of positions, present or absent.
    pub fn positions(&self) -> u64 {
        u64::from(self.store.height) * u64::from(self.store.width)
    }

    /// The number of present entries.
    pub fn count(&self) -> u32 {
        match &self.store.body {
            Body::Coo { entries, .. } | Body::Compressed { entries, .. } => entries.count,
            Body::Dense(cells) => cells.count,
        }
    }

    pub fn element(&self) -> Type {
        self.store.slots().values().ty
    }

    pub fn is_dense(&self) -> bool {
        matches!(self.store.body, Body::Dense(_))
    }

    /// Whether two matrices of one shape are known to have their entries in the same slots.
    /// A transpose shares its arrays too, but reads them in the other order.
    pub fn shares_positions(&self, other: &Self) -> bool {
        self.order == other.order && self.store.slots().shares_structure(&other.store.slots())
    }

    /// The order in which to walk both: its own, unless `other` would cost far more to transpose.
    pub fn order_with(&self, other: &Self) -> Order {
        let is_minor = self.store.slots().len() < other.store.slots().len() / 4;
        if is_minor { other.order } else { self.order }
    }

    pub fn format(&self) -> Format {
        match (&self.store.body, self.order) {
            (Body::Coo { .. }, _) => Format::Coo,
            (Body::Compressed { .. }, Order::Rows) => Format::Csr,
            (Body::Compressed { .. }, Order::Columns) => Format::Csc,
            (Body::Dense(_), _) => Format::Dense,
        }
    }

    pub fn t(&self) -> Self {
        Self {
            store: self.store.clone(),
            order: self.order.flipped(),
        }
    }

    /// Its rows or its columns. Those that run across the stored ones are computed and kept.
    pub fn lines(&self, order: Order) -> Result<Lines> {
        let store = &self.store;
        if order == self.order {
            return store.lines();
        }
        store.crossed.get_or_compute(&store.ctx, || store.cross())
    }

    /// The same as [`Self::lines`], for a single use: nothing new is kept.
    pub fn passing_lines(&self, order: Order) -> Result<Lines> {
        if self.has_lines(order) {
            return self.lines(order);
        }
        self.store.cross()
    }

    /// Whether [`Self::lines`] would cost no transposition.
    pub fn has_lines(&self, order: Order) -> bool {
        order == self.order || self.store.crossed.get().is_some()
    }

    /// Notes that `loss` was spent for lack of the other orientation. Returns all spent so far.
    pub fn regret(&self, loss: u64) -> u64 {
        self.store.regret.fetch_add(loss, Relaxed) + loss
    }

    pub fn clear_cache(&self) {
        self.store.crossed.clear();
        self.store.regret.store(0, Relaxed);
    }

    /// The same positions with other values, sharing the index arrays.
    pub fn with_values(&self, values: Values) -> Self {
        let mut body = self.store.body.clone();
        match &mut body {
            Body::Coo { entries, .. } | Body::Compressed { entries, .. } => entries.values = values,
            Body::Dense(cells) => cells.values = values,
        }
        let matrix = Self::new(self.ctx(), self.order, self.shape(), body);
        matrix.with_outline(self.store.outline.get().cloned())
    }

    /// Keeps an outline of the stored lines that is known already, since finding it may wait.
    pub(super) fn with_outline(self, outline: Option<Outline>) -> Self {
        if let Some(outline) = outline {
            self.store.outline.get_or_init(|| outline);
        }
        self
    }
}
