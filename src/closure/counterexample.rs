//! Showing that a closure is not associative, so that no sum in parallel can use it.
//!
//! The closure's steps are folded on a few small numbers, in both groupings. A step that does not
//! fold, such as a captured value, leaves the question open.

use std::collections::BTreeMap;

use super::code::Source;
use super::graph::{Graph, Node, Primitive, Step};
use super::lower::lower;
use crate::element::Scalar;

const TRIED: [[u8; 3]; 3] = [[1, 2, 3], [7, 3, 2], [2, 9, 4]];
/// Far more than rounding can do to two calls.
const TOLERANCE: f64 = 1e-3;

/// Three numbers whose sum, under a closure of two present numbers, depends on the grouping.
pub(super) fn find(source: &Source) -> Option<[u8; 3]> {
    let mut lowered = lower(source, Some(0b11))?;
    let (flag, result) = lowered.result.as_entry();
    let [left, right] = [0, 1].map(|k| lowered.arguments[k].as_entry().1.nodes());
    let (&[left], &[right], &[result]) = (&left[..], &right[..], &result.nodes()[..]) else {
        return None;
    };
    let fails = lowered.fault.map_or(Node::FALSE, |(fails, _)| fails);
    let (graph, roots) = (&mut lowered.graph, [flag, fails, result]);
    let scalar = Some(graph.scalar(result)).filter(|&scalar| scalar != Scalar::Bool)?;
    let call = |graph: &mut Graph, p, q| match fold(graph, [(left, p), (right, q)], roots)? {
        [Node::TRUE, Node::FALSE, sum] => Some(sum),
        _ => None,
    };
    let mut differs = |numbers: [u8; 3]| {
        let [a, b, c] = numbers.map(|number| graph.number(scalar, number.into()));
        let (ab, bc) = (call(graph, a, b)?, call(graph, b, c)?);
        let sums = [call(graph, ab, c)?, call(graph, a, bc)?];
        Some(match sums.map(|sum| graph.as_float(sum)) {
            [Some(p), Some(q)] => (p - q).abs() > TOLERANCE * p.abs().max(q.abs()).max(1.0),
            _ => graph.as_integer(sums[0])? != graph.as_integer(sums[1])?,
        })
    };
    TRIED.into_iter().find(|&it| differs(it) == Some(true))
}

/// What the `roots` become when constants take the place of two inputs.
fn fold(graph: &mut Graph, inputs: [(Node, Node); 2], roots: [Node; 3]) -> Option<[Node; 3]> {
    let mut folded = BTreeMap::from(inputs);
    for node in graph.needed_by(roots.into()) {
        let value = match graph.step(node).clone() {
            Step::Constant(_) => node,
            Step::Apply(primitive, operands) => {
                let operands: Vec<_> = operands.iter().map(|it| folded[it]).collect();
                match (primitive, &operands[..]) {
                    (Primitive::Opaque, &[condition]) => condition,
                    (Primitive::Select, &[condition, yes, no]) => graph.select(condition, yes, no),
                    _ => graph.apply_as(primitive, graph.scalar(node), &operands),
                }
            }
            _ => *folded.get(&node)?,
        };
        folded.insert(node, value);
    }
    Some(roots.map(|root| folded[&root]))
}

#[cfg(test)]
mod tests {
    use crate::{Op, op};

    fn is_refused<T>(f: Op<(T, T), T>) -> bool {
        f.closure().ensure_may_regroup("f").is_err()
    }

    #[test]
    fn what_plainly_depends_on_the_grouping_is_refused() {
        assert!(is_refused::<u32>(op!(|count, _| count + 1)));
        assert!(is_refused::<u8>(op!(|p, q| p - q)));
        assert!(is_refused::<f32>(op!(|p, q| (p + q) / 2.0)));
        assert!(is_refused::<f64>(op!(|sum, q| sum + q * q)));
        assert!(is_refused::<i64>(op!(|p, q| p * 10 + q)));
    }

    #[test]
    fn nothing_that_may_be_associative_is() {
        let cap = 5;
        assert!(!is_refused::<u32>(op!(|p, q| (p + q).min(cap))));
        assert!(!is_refused::<i8>(op!(|p, q| p.saturating_add(q))));
        assert!(!is_refused::<u8>(op!(|p, q| p.strict_mul(q))));
        assert!(!is_refused::<u32>(op!(|p, q| (p + q) % 7)));
        assert!(!is_refused::<f32>(op!(|p, q| p + q - p * q)));
        assert!(!is_refused::<f32>(op!(|p, q| (p * p + q * q).sqrt())));
        assert!(!is_refused::<f32>(op!(|p, q| (p.exp() + q.exp()).ln())));
        assert!(!is_refused::<f32>(op!(|p, q| if q < p { q } else { p })));
        assert!(!is_refused::<(u8, u8)>(op!(|p, q| (p.0 * q.0, p.1 * q.0 + q.1))));
    }
}
