//! Makes a graph undirected on the device, as A ∪ Aᵀ. A transposition costs far less than sorting
//! the edges together with their reverses.

use super::file::Facts;
use super::{FileElement, GraphReader, Merge};
use crate::{Op, op};

/// The weights at a position and at its mirror image. If only one is there, it stands for both.
type Pair<T> = (T, T);

/// `a.map2(&a.t(), pair)?.map_indexed(weight)`. Where the host must judge a pair, `weight` fails.
pub(crate) struct Reverses<T: FileElement> {
    pub pair: Op<Pair<Option<T>>, Option<Pair<T>>>,
    pub weight: Op<(u32, u32, Pair<T>), Option<T>>,
}

impl<T: FileElement> Reverses<T> {
    /// The edge above the diagonal counts as the earlier, and two of one weight are one edge.
    fn under(rule: Option<Merge>) -> Self {
        let merge = match rule.map(|rule| (rule, rule.op())) {
            None => op!(|p: T, q: T| (p == q).then_some(p).unwrap()),
            Some((Merge::Sum, sum)) => op!(|p: T, q: T| if p == q { p } else { sum(p, q) }),
            Some((_, pick)) => pick,
        };
        let weight = op!(|i: u32, j: u32, pair: Pair<T>| {
            let (earlier, later) = if i <= j { pair } else { (pair.1, pair.0) };
            Some(merge(earlier, later))
        });
        Self { pair: op!(|p: Option<T>, q: Option<T>| Some((p.or(q)?, q.or(p)?))), weight }
    }
}

/// All that is left to do with the entries as a file lists them.
pub(crate) struct Assembly<T: FileElement> {
    /// What a repeated position means, if that is known.
    pub repeats: Option<Op<(T, T), T>>,
    pub reverses: Option<Reverses<T>>,
}

impl GraphReader {
    /// `None` if an undirected edge's weight depends on how its repeats and reverses are listed.
    pub(crate) fn assembly<T: FileElement>(&self, facts: &Facts) -> Option<Assembly<T>> {
        let (adds, rule) = (self.adds_entries(facts), self.rule(facts));
        let repeats = if adds { Some(Merge::Sum) } else { rule }.map(Merge::op);
        let reverses = self.mirrors(facts).then(|| Reverses::under(rule));
        (reverses.is_none() || adds || matches!(rule, Some(Merge::Min | Merge::Max)))
            .then_some(Assembly { repeats, reverses })
    }
}
