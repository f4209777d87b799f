//! Presence analysis: what a closure does once it is known which arguments are present.

use super::code::Source;
use super::graph::Node;
use super::lower::lower;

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
    /// One bit for each parameter.
    read: u8,
}

impl Outcome {
    /// Bit `k` of `present` is the flag of parameter `k`.
    pub(super) fn of(source: &Source, present: usize) -> Self {
        let lowered = lower(source, Some(present));
        let (flag, result) = lowered.result.as_entry();
        let presence = match flag {
            Node::TRUE => Presence::Always,
            Node::FALSE => Presence::Never,
            _ => Presence::Maybe,
        };
        let can_fail = lowered.fault.is_some();
        let arguments = || lowered.arguments.iter().map(|argument| argument.as_entry());
        let passes_through = arguments()
            .position(|argument| argument == (Node::TRUE, result))
            .filter(|_| presence == Presence::Always && !can_fail);

        let steps = lowered.steps();
        let read = arguments().rfold(0, |read, (_, value)| {
            read << 1 | u8::from(value.nodes().iter().any(|node| steps.contains(node)))
        });
        Self {
            presence,
            can_fail,
            passes_through,
            read,
        }
    }

    /// Whether the result, or a fault, depends on the parameter's value.
    pub fn reads(self, parameter: usize) -> bool {
        parameter < u8::BITS as usize && self.read >> parameter & 1 == 1
    }
}
