//! What a view's rows, columns or elements can be chosen by.

use std::iter::{Rev, StepBy};
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::primitive::{Cells, Values, narrow};
use crate::storage::{Order, Vector};
use crate::{ClVector, Context, Error, Result};

/// The indices that [`View::rows`](crate::View::rows), [`cols`](crate::View::cols) and
/// [`at`](crate::View::at) take. They count from 0, and convert from any of these:
///
/// | Kind | Examples |
/// |---|---|
/// | all | `..` |
/// | one | `3` |
/// | a range | `2..5`, `2..=4`, `2..`, `..5`, `..=4` |
/// | with a step | `(0..9).step_by(2)`, `(0..=8).step_by(2)` |
/// | backwards | `(0..9).rev()`, `(0..9).rev().step_by(2)`, `(0..9).step_by(2).rev()` |
/// | a list on the host | an array, a slice or a `Vec` of `usize` |
/// | a list on the device | a `ClVector<u32>` with no absent entry |
///
/// A list may have any order, and repeats. A range takes no memory.
#[derive(Clone, Debug)]
pub struct Indices(Form);

#[derive(Clone, Debug)]
enum Form {
    All,
    From(usize),
    Backwards { start: usize, end: usize },
    Stepped { start: usize, step: i128, len: u128 },
    Host(Vec<usize>),
    Device(ClVector<u32>),
}

/// Where index `k` of a subset lies in what it was taken from.
#[derive(Clone)]
pub(super) enum Pick {
    /// At `start + step · k`, which is in range.
    Stepped {
        start: i128,
        step: i128,
    },
    Listed(List),
}

/// Indices on the device: `u32`s, unless their bound needs `u64`s.
#[derive(Clone)]
pub(super) struct List {
    pub len: u32,
    pub values: Values,
    pub bound: Bound,
    /// The user's vector, whose indices only the device can check.
    pub unchecked: Option<ClVector<u32>>,
}

/// The rows or the columns of a shape. Linear indices count the rows of one long column.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub axis: Order,
    pub shape: (u64, u64),
}

impl Bound {
    pub fn extent(self) -> u64 {
        self.axis.arrange(self.shape).0
    }

    fn ensure_holds(self, index: usize) -> Result<()> {
        match (index as u64) < self.extent() {
            true => Ok(()),
            false => Err(Error::IndexOutOfRange {
                index: self.axis.arrange((index, 0)),
                shape: (self.shape.0 as usize, self.shape.1 as usize),
            }),
        }
    }
}

impl List {
    pub fn to_vector(&self, ctx: &Context) -> Vector {
        Vector::dense(ctx, Cells::full(self.len, self.values.clone()))
    }

    /// Fails if an index is out of range, and names the greatest. It runs on the device.
    pub fn ensure_in_range(&self) -> Result<()> {
        let greatest = self.unchecked.as_ref().map(ClVector::max).transpose()?;
        (greatest.flatten()).map_or(Ok(()), |index| self.bound.ensure_holds(index as usize))
    }
}

impl Indices {
    /// The pick and its length, or `None` for all. Whatever the host can check is checked.
    pub(super) fn resolve(self, ctx: &Context, bound: Bound) -> Result<Option<(Pick, u32)>> {
        let count = |len: u128| narrow("the number of indices", len);
        Ok(Some(match self.0 {
            Form::All => return Ok(None),
            Form::From(start) => {
                let len = bound.extent().checked_sub(start as u64).map_or(1, u128::from);
                return Self::stepped(start, 1, len).resolve(ctx, bound);
            }
            Form::Backwards { start, end } => {
                let reason = format!("the range starts at {start}, after its end at {end}");
                return Err(Error::invalid("indices", reason + "; `rev` turns one round"));
            }
            Form::Stepped { start, step, len } => {
                let first = start as i128;
                if len > 0 {
                    let last = first + step * (len as i128 - 1);
                    bound.ensure_holds(first.max(last) as usize)?;
                }
                (Pick::Stepped { start: first, step }, count(len)?)
            }
            Form::Host(indices) => {
                (indices.iter()).try_for_each(|&index| bound.ensure_holds(index))?;
                let (len, indices) = (count(indices.len() as u128)?, indices.into_iter());
                let values = match u32::try_from(bound.extent()) {
                    Ok(_) => Values::of(&ctx.upload(indices.map(|index| index as u32))?),
                    Err(_) => Values::of(&ctx.upload(indices.map(|index| index as u64))?),
                };
                (Pick::Listed(List { len, values, bound, unchecked: None }), len)
            }
            Form::Device(indices) => {
                ctx.ensure_same(indices.context(), "a view's subset")?;
                ensure_full(&indices)?;
                let Cells { len, values, .. } = indices.erased().slots.held();
                (Pick::Listed(List { len, values, bound, unchecked: Some(indices) }), len)
            }
        }))
    }

    fn stepped(start: usize, step: i128, len: u128) -> Self {
        Self(Form::Stepped { start, step, len })
    }

    /// A range from `start` up to `end`, and then `more`.
    fn between(start: usize, end: usize, more: u128) -> Self {
        match (end as u128 + more).checked_sub(start as u128) {
            Some(len) => Self::stepped(start, 1, len),
            None => Self(Form::Backwards { start, end }),
        }
    }

    /// One of the standard library's progressions, which know their length.
    fn progression(mut indices: impl Iterator<Item = usize>) -> Self {
        let start = indices.next();
        let len = u128::from(start.is_some()) + indices.size_hint().0 as u128;
        let start = start.unwrap_or(0);
        let step = (indices.next()).map_or(1, |second| second as i128 - start as i128);
        Self::stepped(start, step, len)
    }
}

fn ensure_full(indices: &ClVector<u32>) -> Result<()> {
    if indices.nnz() == indices.len() {
        return Ok(());
    }
    let pairs = indices.to_pairs()?;
    let gap = (0..).zip(pairs).take_while(|(k, pair)| *k == pair.0).count();
    Err(Error::invalid("indices", format!("entry {gap} of the vector is absent")))
}

macro_rules! conversions {
    ($($($source:ty),+ => |$value:pat_param| $indices:expr;)*) => {$($(
        impl From<$source> for Indices {
            fn from($value: $source) -> Self {
                $indices
            }
        }
    )+)*};
}
// `usize` must stay the only integer here, or `rows([2, 0])` would no longer infer its type.
conversions! {
    RangeFull => |_| Self(Form::All);
    usize => |index| Self::stepped(index, 1, 1);
    Range<usize> => |range| Self::between(range.start, range.end, 0);
    RangeInclusive<usize> => |range| Self::between(*range.start(), *range.end(), 1);
    RangeFrom<usize> => |range| Self(Form::From(range.start));
    RangeTo<usize> => |range| Self::between(0, range.end, 0);
    RangeToInclusive<usize> => |range| Self::between(0, range.end, 1);
    StepBy<Range<usize>>, StepBy<RangeInclusive<usize>>,
    Rev<Range<usize>>, Rev<RangeInclusive<usize>>,
    StepBy<Rev<Range<usize>>>, StepBy<Rev<RangeInclusive<usize>>>,
    Rev<StepBy<Range<usize>>> => |indices| Self::progression(indices);
    Vec<usize> => |indices| Self(Form::Host(indices));
    &Vec<usize>, &[usize] => |indices| indices.to_vec().into();
    ClVector<u32> => |indices| Self(Form::Device(indices));
    &ClVector<u32> => |indices| indices.clone().into();
}

impl<const N: usize> From<[usize; N]> for Indices {
    fn from(indices: [usize; N]) -> Self {
        indices.to_vec().into()
    }
}

impl<const N: usize> From<&[usize; N]> for Indices {
    fn from(indices: &[usize; N]) -> Self {
        indices.to_vec().into()
    }
}
