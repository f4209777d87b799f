//! Presence analysis: what a closure does once it is known which arguments are present.

use super::code::Source;
use super::graph::{Graph, Node, Primitive, Step};
use super::lower::lower;
use crate::element::{Scalar, Type};

/// Whether a closure's result is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Always,
    Never,
    /// It depends on values, of arguments or of captures.
    Maybe,
}

/// What holds for all values of the present arguments and of the captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// For the calls that do not fail. A result that is not an `Option` is always present.
    pub presence: Presence,
    pub can_fail: bool,
    /// The parameter whose value is always the result's, if the call cannot fail.
    pub passes_through: Option<usize>,
    /// If the result is one common operation on two scalar parameters, the bits of its identity.
    pub identity: Option<u64>,
    /// The parameter whose value is the result's whenever there is one, as in a filter.
    pub selects: Option<usize>,
}

impl Outcome {
    /// Bit `k` of `present` is the flag of parameter `k`.
    pub(super) fn of(source: &Source, present: usize) -> Self {
        let Some(lowered) = lower(source, Some(present)) else {
            return Self::unknown(source);
        };
        let (flag, result) = lowered.result.as_entry();
        let presence = match flag {
            Node::TRUE => Presence::Always,
            Node::FALSE => Presence::Never,
            _ => Presence::Maybe,
        };
        let can_fail = lowered.fault.is_some();
        let arguments = || lowered.arguments.iter().map(|argument| argument.as_entry());
        let selects = arguments().position(|argument| argument == (Node::TRUE, result));
        let passes_through = selects.filter(|_| presence == Presence::Always && !can_fail);

        let inputs: Vec<_> = arguments().flat_map(|(_, value)| value.nodes()).collect();
        let identity = match (&result.nodes()[..], &inputs[..]) {
            (&[result], &[left, right]) if presence == Presence::Always && !can_fail => {
                identity(&lowered.graph, result, [left, right])
            }
            _ => None,
        };
        Self { presence, can_fail, passes_through, identity, selects }
    }

    fn unknown(source: &Source) -> Self {
        Self {
            presence: match source.result {
                Type::Option(_) => Presence::Maybe,
                _ => Presence::Always,
            },
            can_fail: true,
            passes_through: None,
            identity: None,
            selects: None,
        }
    }
}

fn identity(graph: &Graph, result: Node, [left, right]: [Node; 2]) -> Option<u64> {
    let Step::Apply(primitive, operands) = graph.step(result) else {
        return None;
    };
    if operands[..] != [left, right] && operands[..] != [right, left] {
        return None;
    }
    let value = match primitive {
        Primitive::Add | Primitive::Or | Primitive::Xor => -0.0, // 0.0 would change a sum of -0.0.
        Primitive::Mul => 1.0,
        Primitive::Exact("fmin" | "fmax") => f64::NAN,
        _ => return None,
    };
    Some(match graph.scalar(result) {
        Scalar::F32 => (value as f32).to_bits().into(),
        Scalar::F64 => value.to_bits(),
        _ => value as u64,
    })
}
