//! Proving that a closure is associative, so that a fold may regroup its calls.
//!
//! Each scalar of the result must be one common operation on that scalar of the two arguments, or
//! be chosen between them by comparisons. A choice depends only on how the values are ordered, so
//! trying three values in each order is a proof.

use super::code::Source;
use super::graph::{Graph, Node, Primitive, Primitive::*, Step};
use super::lower::lower;
use crate::element::Scalar;

/// Beyond this many steps in all, the proof is given up.
const MOST_WORK: usize = 2_000_000;

/// One scalar of the arguments and of the result.
#[derive(Clone, Copy)]
struct Field {
    arguments: [Node; 2],
    result: Node,
}

/// Whether a closure of two present values is known to be associative, but for rounding.
pub(super) fn is_associative(source: &Source) -> bool {
    let Some(lowered) = lower(source, Some(0b11)) else {
        return false;
    };
    let (graph, (flag, result)) = (&lowered.graph, lowered.result.as_entry());
    let [left, right] = [0, 1].map(|k| lowered.arguments[k].as_entry().1.nodes());
    let results = result.nodes();
    if flag != Node::TRUE || lowered.fault.is_some() || results.len() != left.len() {
        return false;
    }
    let fields = results
        .iter()
        .enumerate()
        .map(|(k, &result)| Field { arguments: [left[k], right[k]], result });
    let chosen = Vec::from_iter(fields.filter(|field| !field.is_common_operation(graph)));
    Choice::of(graph, &chosen).and_then(|choice| choice.regroups_alike()) == Some(true)
}

impl Field {
    fn is_common_operation(&self, graph: &Graph) -> bool {
        let [left, right] = self.arguments;
        matches!(
            graph.step(self.result),
            Step::Apply(Add | Mul | And | Or | Xor | Exact("fmin" | "fmax"), operands)
                if operands[..] == [left, right] || operands[..] == [right, left]
        )
    }
}

/// What stands in for a value.
#[derive(Clone, Copy, Default)]
struct Sample {
    /// A truth belongs to no field.
    field: Option<usize>,
    /// Its place in the order, or NaN.
    rank: f32,
    /// Which of the three a float is, since equal floats can differ: -0 and 0.
    origin: usize,
}

impl Sample {
    fn truth(holds: bool) -> Self {
        Self { rank: holds.into(), ..Self::default() }
    }

    fn is(&self, other: &Self) -> bool {
        (self.rank.to_bits(), self.origin) == (other.rank.to_bits(), other.origin)
    }
}

enum Instruction {
    Truth(bool),
    Argument { side: usize, field: usize },
    Apply(Primitive, Vec<usize>),
}

/// The part of a closure that only compares and selects.
struct Choice {
    instructions: Vec<Instruction>,
    results: Vec<usize>,
    /// For each field, each way in which three values can differ to the closure.
    cases: Vec<Vec<[Sample; 3]>>,
}

impl Choice {
    fn of(graph: &Graph, fields: &[Field]) -> Option<Self> {
        let nodes = Vec::from_iter(graph.needed_by(fields.iter().map(|it| it.result).collect()));
        let place = |node: &Node| nodes.partition_point(|earlier| earlier < node);
        let instruction = |&node: &Node| match graph.step(node) {
            _ if node <= Node::TRUE => Some(Instruction::Truth(node == Node::TRUE)),
            Step::Apply(primitive, operands) => {
                Some(Instruction::Apply(*primitive, operands.iter().map(place).collect()))
            }
            _ => fields.iter().enumerate().find_map(|(field, it)| {
                let side = it.arguments.iter().position(|&own| own == node)?;
                Some(Instruction::Argument { side, field })
            }),
        };
        let truths = nodes.iter().filter(|&&node| graph.scalar(node) == Scalar::Bool);
        let deciding = graph.needed_by(truths.copied().collect());
        let cases = fields.iter().enumerate().map(|(index, field)| {
            let decides = field.arguments.iter().any(|node| deciding.contains(node));
            orders(index, graph.scalar(field.result), decides)
        });
        Some(Self {
            instructions: nodes.iter().map(instruction).collect::<Option<_>>()?,
            results: fields.iter().map(|field| place(&field.result)).collect(),
            cases: cases.collect(),
        })
    }

    /// `None` if that cannot be told.
    fn regroups_alike(&self) -> Option<bool> {
        let count = (self.cases.iter()).try_fold(1, |count, it| it.len().checked_mul(count))?;
        if count.checked_mul(self.instructions.len())? > MOST_WORK {
            return None;
        }
        for mut case in 0..count {
            let triples = Vec::from_iter(self.cases.iter().map(|orders| {
                let triple = orders[case % orders.len()];
                case /= orders.len();
                triple
            }));
            let [a, b, c] = [0, 1, 2].map(|k| Vec::from_iter(triples.iter().map(|it| it[k])));
            let from_left = self.call([&self.call([&a, &b])?, &c])?;
            let from_right = self.call([&a, &self.call([&b, &c])?])?;
            if !from_left.iter().zip(&from_right).all(|(p, q)| p.is(q)) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// `None` if it computes anything, or mixes two fields.
    fn call(&self, arguments: [&[Sample]; 2]) -> Option<Vec<Sample>> {
        let mut values = Vec::<Sample>::with_capacity(self.instructions.len());
        for instruction in &self.instructions {
            values.push(match *instruction {
                Instruction::Truth(holds) => Sample::truth(holds),
                Instruction::Argument { side, field } => arguments[side][field],
                Instruction::Apply(primitive, ref operands) => {
                    let (first, last) = (values[operands[0]], values[*operands.last()?]);
                    match primitive {
                        Select if first.rank == 1.0 => values[operands[1]],
                        Select | Opaque => last,
                        _ if first.field != last.field => return None,
                        Less => Sample::truth(first.rank < last.rank),
                        LessOrEqual => Sample::truth(first.rank <= last.rank),
                        Equal => Sample::truth(first.rank == last.rank),
                        Exact("isnan") => Sample::truth(first.rank.is_nan()),
                        _ => return None,
                    }
                }
            });
        }
        let results = self.results.iter().zip(arguments[0]);
        let own = results.map(|(&at, like)| (values[at].field == like.field).then_some(values[at]));
        own.collect()
    }
}

/// Each order of three values of a field, or just one if no condition depends on it.
fn orders(index: usize, scalar: Scalar, decides: bool) -> Vec<[Sample; 3]> {
    let ranks: &[f32] = match scalar {
        Scalar::Bool => &[0.0, 1.0],
        _ if scalar.is_float() => &[0.0, 1.0, 2.0, f32::NAN],
        _ => &[0.0, 1.0, 2.0],
    };
    let base = ranks.len();
    let triples = (0..base.pow(3)).map(|n| [n, n / base, n / base / base].map(|n| ranks[n % base]));
    let is_needed = |triple: &[f32; 3]| match scalar {
        Scalar::Bool => true,
        // A gap among the ranks gives no new order.
        _ if decides => !(triple.iter()).any(|&rank| rank > 0.0 && !triple.contains(&(rank - 1.0))),
        _ => *triple == [0.0, 1.0, 2.0],
    };
    let samples = |triple: [f32; 3]| {
        [0, 1, 2].map(|k| Sample {
            field: (scalar != Scalar::Bool).then_some(index),
            rank: triple[k],
            origin: if scalar.is_float() { k } else { 0 },
        })
    };
    triples.filter(is_needed).map(samples).collect()
}

#[cfg(test)]
mod tests {
    use crate::{Op, op};

    fn is_proved<T>(f: Op<(T, T), T>) -> bool {
        f.closure().is_associative()
    }

    type Edge = (f32, u32, u32);

    #[test]
    fn common_operations_and_choices_are_proved() {
        assert!(is_proved::<i8>(op!(|p, q| q + p)));
        assert!(is_proved::<f64>(op!(|p, q| p * q)));
        assert!(is_proved::<f32>(op!(|p, q| p.max(q))));
        assert!(is_proved::<u32>(op!(|p, q| p.min(q))));
        assert!(is_proved::<bool>(op!(|p, q| p != q)));
        assert!(is_proved::<(u8, f32)>(op!(|p, q| (p.0 | q.0, q.1))));
        assert!(is_proved::<(u8, i64, u8)>(op!(|p, q| p.max(q))));
        assert!(is_proved::<(u8, f32)>(op!(|p, q| if q.0 < p.0 { q } else { p })));
        assert!(is_proved::<Edge>(op!(|p, q| if q < p || p.0.is_nan() { q } else { p })));
    }

    #[test]
    fn nothing_is_proved_of_what_depends_on_the_grouping() {
        assert!(!is_proved::<u32>(op!(|count, _| count + 1)));
        assert!(!is_proved::<u32>(op!(|p, _| p + p)));
        assert!(!is_proved::<i32>(op!(|p, q| p - q)));
        assert!(!is_proved::<i32>(op!(|p, q| p.saturating_add(q))));
        assert!(!is_proved::<i32>(op!(|p, q| p.checked_add(q).unwrap())));
        assert!(!is_proved::<u32>(op!(|p, q| if q < 5 { q } else { p })));
        assert!(!is_proved::<bool>(op!(|p, q| !(p && q))));
        assert!(!is_proved::<(u8, u8)>(op!(|p, _| (p.1, p.0))));
        assert!(!is_proved::<(u8, u8)>(op!(|p, q| if p.0 < q.1 { p } else { q })));
        assert!(!is_proved::<(u8, u8)>(op!(|p, q| if p.0 == q.0 { q } else { p })));
        // The choice rests on a sum.
        assert!(!is_proved::<(u8, u8)>(op!(|p, q| (p.0 + q.0, if p.0 < q.0 { p.1 } else { q.1 }))));
        // A NaN in the middle hides what follows it from one grouping.
        assert!(!is_proved::<Edge>(op!(|p, q| if q < p { q } else { p })));
    }
}
