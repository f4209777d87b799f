//! The work of a product that follows from its patterns alone, as a value that can be kept.

use super::expand::Expansion;
use super::factors::Factors;
use super::hashed::Hashing;
use super::plan::ByRows;
use super::product::Product;
use crate::primitive::{Sum, Target, Values};
use crate::storage::Matrix;
use crate::{Result, Value, op};

/// What a plan's symbolic pass has found. There is nothing to keep if the result's pattern depends
/// on values, or if no plan counts it: a mask gives it, or it is dense.
pub(crate) struct Symbolic(Option<(ByRows, Found)>);

enum Found {
    /// The result's positions.
    Pattern(Matrix),
    Hashing(Hashing),
    Expansion(Expansion),
}

impl Symbolic {
    pub fn of(product: &Product) -> Result<Self> {
        let Some(plan) = counting_plan(product)? else {
            return Ok(Self(None));
        };
        // The same plan on no values, so that none of them can raise a fault now.
        let meet = op!(|a: Option<bool>, b: Option<bool>, _: u32, _: u32, _: u32| a.and(b));
        let first = op!(|p: Option<bool>, q: Option<bool>| p.or(q));
        let patterns = Product {
            a: product.a.with_values(Values::PATTERN),
            b: product.b.with_values(Values::PATTERN),
            mask: product.mask.clone(),
            multiply: meet.closure().clone(),
            sum: Sum::new(bool::TYPE, first.closure()),
            order: product.order,
        };
        let factors = Factors::of(&patterns)?;
        let found = match plan {
            ByRows::Accumulate { workers } => {
                Found::Pattern(factors.accumulate(workers)?.with_values(Values::PATTERN))
            }
            ByRows::Hash(tables) => Found::Hashing(factors.count_hashed(tables)?),
            ByRows::Expand(limits) => Found::Expansion(factors.count_expanded(limits)?.0),
        };
        Ok(Self(Some((plan, found))))
    }

    /// For operands with the patterns and the storage that it was made from.
    pub(super) fn rows(&self, product: &Product, target: &mut Target) -> Result<Matrix> {
        let Some((planned, found)) = &self.0 else {
            return product.rows(target);
        };
        match (found, counting_plan(product)?) {
            (Found::Pattern(pattern), Some(ByRows::Accumulate { workers }))
                if pattern.count() > 0 =>
            {
                Factors::of(product)?.accumulate_at(pattern, workers, product.mask.is_none())
            }
            (Found::Hashing(hashing), Some(ByRows::Hash(tables))) => {
                Factors::of(product)?.fill_hashed(hashing, tables)
            }
            // Sums of another width, as after an overflow, have other tiles and batches.
            (Found::Expansion(expansion), Some(plan)) if plan == *planned => {
                Factors::of(product)?.fill_expanded(expansion, None, product.ctx().no_status())
            }
            _ => product.rows(target),
        }
    }
}

/// The plan of a product, if it has a symbolic pass whose outcome the patterns decide.
fn counting_plan(product: &Product) -> Result<Option<ByRows>> {
    let planner = product.planner();
    let is_counted = planner.wanted.is_none() && !planner.suits_dense_rows();
    if product.is_empty() || product.drops() || !is_counted {
        return Ok(None);
    }
    Ok(Some(planner.plan()?.by_rows))
}
