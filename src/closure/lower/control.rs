//! Branches, early exits and faults, all turned into conditions on values.

use super::{Frame, Symbolic};
use crate::closure::ClosureFault;
use crate::closure::fault::Fault;
use crate::closure::graph::Node;
use crate::closure::tree::{Expr, Label};
use crate::element::Scalar;

/// A region that control can leave early.
pub struct Scope {
    pub label: Option<Label>,
    /// The conditions of the branches that are open within this scope.
    guard: Node,
    /// An `Option`: if the scope has been left, its value and the variables at that moment.
    pub exit: Symbolic,
}

impl Scope {
    pub fn new(label: Option<Label>, guard: Node) -> Self {
        Self { label, guard, exit: Symbolic::none() }
    }
}

/// The value and the variables with which control arrives somewhere, if it ever does.
type Arrival = Option<(Symbolic, Symbolic)>;

impl Frame<'_> {
    /// The condition under which control is here.
    pub fn reached(&mut self) -> Node {
        self.reached_from(0)
    }

    /// The same, given that it entered the scope at `depth`.
    fn reached_from(&mut self, depth: usize) -> Node {
        self.scopes[depth..].iter().fold(Node::TRUE, |so_far, scope| {
            let inside = self.graph.select(scope.exit.as_entry().0, Node::FALSE, scope.guard);
            self.graph.and(so_far, inside)
        })
    }

    /// Raises `fault` where control is here and `condition` holds, unless one was raised before.
    pub fn fail_if(&mut self, condition: Node, fault: impl Into<Fault>) {
        let reached = self.reached();
        let fails = self.graph.and(reached, condition);
        let code = Symbolic::Scalar(self.graph.constant(Scalar::U32, fault.into().0.into()));
        *self.fault = self.graph.first_present(self.fault, &Symbolic::option(fails, code));
    }

    pub fn fail_unless(&mut self, condition: Node, fault: ClosureFault) {
        let opposite = self.graph.not(condition);
        self.fail_if(opposite, fault);
    }

    /// Runs both sides, each under its condition, and selects between their results.
    pub fn branch(
        &mut self,
        condition: Node,
        yes: impl FnOnce(&mut Self) -> Option<Symbolic>,
        no: impl FnOnce(&mut Self) -> Option<Symbolic>,
    ) -> Option<Symbolic> {
        let reached = self.reached();
        if self.graph.excludes(reached, condition) {
            return no(self);
        }
        if self.graph.implies(reached, condition) {
            return yes(self);
        }
        let opposite = self.graph.not(condition);
        let (yes, no) = (self.side(condition, yes), self.side(opposite, no));
        self.join(condition, yes, no)
    }

    fn side(
        &mut self,
        condition: Node,
        run: impl FnOnce(&mut Self) -> Option<Symbolic>,
    ) -> Arrival {
        let depth = self.scopes.len() - 1;
        let (guard, before) = (self.scopes[depth].guard, self.locals.clone());
        self.scopes[depth].guard = self.graph.and(guard, condition);
        let value = self.nested(run);
        self.scopes[depth].guard = guard;
        let after = std::mem::replace(&mut self.locals, before);
        Some((value?, Symbolic::Tuple(after)))
    }

    fn join(&mut self, condition: Node, yes: Arrival, no: Arrival) -> Option<Symbolic> {
        let (value, locals) = match (yes, no) {
            (Some(yes), Some(no)) => (
                self.graph.choose(condition, &yes.0, &no.0),
                self.graph.choose(condition, &yes.1, &no.1),
            ),
            (yes, no) => yes.or(no)?,
        };
        self.restore(&locals);
        Some(value)
    }

    /// Sets the variables from a tuple. Those past its end become undefined.
    pub fn restore(&mut self, locals: &Symbolic) {
        for (index, local) in self.locals.iter_mut().enumerate() {
            *local = locals.field(index).clone();
        }
    }

    pub fn labeled(&mut self, label: Label, body: &Expr) -> Option<Symbolic> {
        self.scopes.push(Scope::new(Some(label), Node::TRUE));
        let at_end = self.side(Node::TRUE, |frame| frame.evaluate(body));
        let exit = self.scopes.pop()?.exit;
        let (left, state) = exit.as_entry();
        let early = (left != Node::FALSE).then(|| (state.field(0).clone(), state.field(1).clone()));
        self.join(left, early, at_end)
    }

    /// Jumps to the end of a labeled scope, and so always gives `None`.
    pub fn leave(&mut self, label: Label, value: Symbolic) -> Option<Symbolic> {
        let depth = self.scopes.iter().rposition(|scope| scope.label == Some(label))?;
        let state = Symbolic::Tuple(vec![value, Symbolic::Tuple(self.locals.clone())]);
        let now = Symbolic::option(self.reached_from(depth), state);
        let exit = &mut self.scopes[depth].exit;
        *exit = self.graph.first_present(exit, &now);
        None
    }
}
