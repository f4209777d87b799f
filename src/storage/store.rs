//! A matrix's arrays, described by major and minor index so that a transpose can share them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Format, Slices, Symmetry, Vector};
use crate::Result;
use crate::cl::prelude::operand;
use crate::device::{Argument, Arguments, Buffer, Context, Evictable, Footprint};
use crate::element::Type;
use crate::primitive::{Cells, Entries, Filter, Outline, Slots, Values, dwarfs};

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

impl Lines {
    fn with_values(&self, values: Values) -> Self {
        Self { outline: self.outline.clone(), slots: self.slots.with_values(values) }
    }
}

impl Argument for Lines {
    fn push_to(&self, list: &mut Arguments) {
        let Self { outline, slots } = self;
        let (ids, offsets) = (outline.ids.as_ref(), outline.offsets.as_ref());
        let (count, indices, present) = (slots.len(), slots.indices(), slots.present());
        let (lines, values) = (outline.lines, slots.values());
        list.push(&operand::Lines { lines, ids, offsets, count, indices, present, values });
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

/// What follows from the positions alone. Matrices that differ only in their values share it.
#[derive(Default)]
pub(super) struct Structure {
    /// The outline of a body that has none of its own.
    outline: OnceLock<Outline>,
    /// The lines that run the other way, as a pattern.
    crossed: Evictable<Lines>,
    regret: AtomicU64,
    pub is_symmetric: OnceLock<bool>,
}

pub(crate) struct Store {
    pub ctx: Context,
    /// The major dimension.
    pub height: u32,
    /// The minor dimension.
    pub width: u32,
    pub body: Body,
    pub(super) structure: Arc<Structure>,
    /// The values of the lines that run the other way.
    pub(super) crossed: Evictable<Values>,
    /// Whether each value has the bits of its mirror image, where the positions are symmetric.
    pub(super) is_symmetric: OnceLock<bool>,
    /// The same entries, laid out for products with a vector.
    pub slices: Option<Slices>,
    /// The greatest magnitude of its integers, once a product has measured it.
    pub magnitude: OnceLock<u64>,
}

impl Store {
    fn new(ctx: &Context, (height, width): (u32, u32), body: Body) -> Self {
        Self {
            ctx: ctx.clone(),
            height,
            width,
            body,
            structure: Arc::default(),
            crossed: Evictable::default(),
            is_symmetric: OnceLock::new(),
            slices: None,
            magnitude: OnceLock::new(),
        }
    }

    /// The same positions with other values, sharing the index arrays and all that is known of them.
    pub(super) fn with_values(&self, values: Values) -> Self {
        let mut body = self.body.clone();
        match &mut body {
            Body::Coo { entries, .. } | Body::Compressed { entries, .. } => entries.values = values,
            Body::Dense(cells) => cells.values = values,
        }
        let structure = self.structure.clone();
        Self { structure, ..Self::new(&self.ctx, (self.height, self.width), body) }
    }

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
        let outline = match (&self.body, self.structure.outline.get()) {
            (Body::Compressed { outline, .. }, _) | (_, Some(outline)) => {
                return Ok(Lines { outline: outline.clone(), slots });
            }
            (Body::Coo { majors: None, .. }, _) => Outline::even(ctx, 1, slots.len())?,
            (Body::Coo { majors: Some(majors), .. }, _) => {
                Outline::of_sorted(ctx, majors, slots.len(), self.height)?
            }
            (Body::Dense(_), _) => Outline::dense(ctx, self.height, self.width)?,
        };
        Ok(Lines { outline: self.structure.outline.get_or_init(|| outline).clone(), slots })
    }

    /// The values of the lines that run the other way, if they and the positions are at hand.
    fn crossed_values(&self) -> Option<Values> {
        let own = self.slots().values().clone();
        match self.symmetry() {
            Symmetry::Unknown if self.structure.crossed.get().is_none() => None,
            Symmetry::Unknown | Symmetry::Positions if own.array.is_some() => self.crossed.get(),
            _ => Some(own),
        }
    }

    /// The lines that run the other way. What has to be computed is kept.
    fn crossed_lines(&self) -> Result<Lines> {
        let Self { ctx, structure, .. } = self;
        let mut pattern = match self.symmetry() {
            Symmetry::Unknown => structure.crossed.get(),
            _ => Some(self.lines()?),
        };
        if let Some((pattern, values)) = pattern.as_ref().zip(self.crossed_values()) {
            return Ok(pattern.with_values(values));
        }
        let crossed = self.cross()?;
        structure.regret.store(0, Relaxed);
        let values = self.crossed.keep(ctx, crossed.slots.values().clone());
        let keep = || structure.crossed.keep(ctx, crossed.with_values(Values::PATTERN));
        Ok(pattern.get_or_insert_with(keep).with_values(values))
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
        Self { store: Arc::new(Store::new(ctx, order.arrange(shape), body)), order }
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
            Slots::Sparse(entries) => Body::Coo { majors: None, entries },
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
    /// A transpose shares its arrays too, but reads them in the other order, unless that is the same.
    pub fn shares_positions(&self, other: &Self) -> bool {
        let is_symmetric = self.store.symmetry().min(other.store.symmetry()) == Symmetry::Values;
        (self.order == other.order || is_symmetric)
            && self.store.slots().shares_structure(&other.store.slots())
    }

    /// Whether both came from one matrix by transposing it or changing its values.
    pub fn shares_structure(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store.structure, &other.store.structure)
    }

    /// The order in which to read both: its own, unless `other` would cost far more to transpose.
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
        Self { store: self.store.clone(), order: self.order.flipped() }
    }

    /// Its rows or its columns. Those that run across the stored ones are computed and kept.
    pub fn lines(&self, order: Order) -> Result<Lines> {
        if order == self.order { self.store.lines() } else { self.store.crossed_lines() }
    }

    /// An outline of every stored line that never costs a wait, for finding this many of them.
    /// If that is few, COO is searched rather than given offsets.
    pub fn quick_outline(&self, visits: u32) -> Result<Outline> {
        let Store { height, width, .. } = *self.store;
        match &self.store.body {
            _ if height == 1 || self.is_dense() => Ok(Outline::implied(height, width, None)),
            Body::Coo { majors, entries }
                if dwarfs(height, entries.count) || dwarfs(entries.count, visits) =>
            {
                Ok(Outline::implied(height, width, majors.clone()))
            }
            _ => Ok(self.store.lines()?.outline),
        }
    }

    /// Its positions as a mask. A dense one is tested where it lies.
    pub fn filter(&self, negated: bool) -> Result<Filter> {
        let steps = self.order.arrange((self.store.width, 1));
        let rows = (!self.is_dense()).then(|| self.lines(Order::Rows)).transpose()?;
        let (rows, stored) = rows.map(|rows| (rows.outline, rows.slots)).unzip();
        Ok(Filter { stored: stored.unwrap_or_else(|| self.store.slots()), negated, rows, steps })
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
        order == self.order || self.store.crossed_values().is_some()
    }

    /// Lets a planner see, and add to, what has been lost for lack of the other orientation.
    /// There is nothing to see while that is kept.
    pub fn with_regret<P>(&self, plan: impl FnOnce(Option<&mut u64>) -> P) -> P {
        let mut regret = self.store.structure.regret.load(Relaxed);
        let plan = plan((!self.has_lines(self.order.flipped())).then_some(&mut regret));
        self.store.structure.regret.store(regret, Relaxed);
        plan
    }

    pub fn clear_cache(&self) {
        self.store.crossed.clear();
        self.store.structure.crossed.clear();
        self.store.structure.regret.store(0, Relaxed);
    }

    /// The same positions with other values, sharing the index arrays.
    pub fn with_values(&self, values: Values) -> Self {
        let slices = self.store.slices.as_ref().filter(|_| values.array.is_none());
        let store = Store { slices: slices.map(Slices::pattern), ..self.store.with_values(values) };
        Self { store: Arc::new(store), order: self.order }
    }

    /// Keeps an outline of the stored lines that is known already, since finding it may wait.
    pub fn with_outline(self, outline: Option<Outline>) -> Self {
        if let Some(outline) = outline {
            self.store.structure.outline.get_or_init(|| outline);
        }
        self
    }
}
