//! `for` over a range: the only construct that stays a jump in C.
//!
//! The body is run again and again, and each scalar that it changes becomes a variable of the
//! loop, until a run changes no other. What the loop leaves alone stays known.

use super::control::Scope;
use super::value::Side;
use super::{Frame, Symbolic};
use crate::closure::graph::{self, Node, Primitive};
use crate::closure::tree::Loop;
use std::mem::replace;

impl Frame<'_> {
    pub fn repeat(&mut self, range: &Loop) -> Option<Symbolic> {
        let (start, end) = (self.scalar(&range.start)?, self.scalar(&range.end)?);
        let one = self.graph.like(start, 1);
        let (not_empty, highest) = match range.inclusive {
            true => (self.graph.less_or_equal(start, end), end),
            false => (self.graph.less(start, end), self.graph.apply(Primitive::Sub, &[end, one])),
        };
        let (first, last, step) = match range.reversed {
            true => (highest, start, Primitive::Sub),
            false => (start, highest, Primitive::Add),
        };
        let running = self.running();
        let enter = self.graph.and(running, not_empty);
        if enter == Node::FALSE {
            return Some(Symbolic::UNIT);
        }

        let id = self.graph.open_loop(enter);
        let counter = self.graph.variable(id, first);
        let next = self.graph.apply(step, &[counter, one]);
        self.graph.advance(counter, next);

        let mut state = Symbolic::Tuple(vec![
            Symbolic::Tuple(self.locals[..range.outer_locals].to_vec()),
            Symbolic::Tuple(vec![Symbolic::none(); self.scopes.len()]),
            Symbolic::none(),
        ]);
        let running = loop {
            let (after, running) = self.iterate(range, counter, state.field(0));
            let widened = self.widen(id, &state, &after);
            if widened == state {
                break running;
            }
            state = widened;
        };
        let is_last = self.graph.equal(counter, last);
        let repeat = self.graph.select(is_last, Node::FALSE, running);
        self.graph.close_loop(repeat);

        let state = state.map(&mut |node| self.graph.after_loop(id, node));
        self.restore(state.field(0));
        for (depth, scope) in self.scopes.iter_mut().enumerate() {
            scope.exit = self.graph.first_present(&scope.exit, state.field(1).field(depth));
        }
        *self.fault = self.graph.first_present(self.fault, state.field(2));
        Some(Symbolic::UNIT)
    }

    /// Whether control is here with no fault behind it. Elsewhere a loop's bounds may be garbage.
    fn running(&mut self) -> Node {
        let reached = self.reached();
        self.graph.select(self.fault.as_entry().0, Node::FALSE, reached)
    }

    /// Runs the body once. Gives the variables, exits and fault at its end, and whether to go on.
    fn iterate(&mut self, range: &Loop, counter: Node, locals: &Symbolic) -> (Symbolic, Node) {
        // An iteration only begins where every guard holds, and nothing has left or failed.
        let fresh = self.scopes.iter().map(|scope| Scope::new(scope.label, Node::TRUE)).collect();
        let outer_scopes = replace(&mut self.scopes, fresh);
        let outer_fault = replace(self.fault, Symbolic::none());

        self.restore(locals);
        self.bind(&range.pattern, &Symbolic::Scalar(counter));
        let (locals, running) = match self.evaluate(&range.body) {
            Some(_) => {
                (Symbolic::Tuple(self.locals[..range.outer_locals].to_vec()), self.running())
            }
            None => (Symbolic::Undefined, Node::FALSE),
        };

        let scopes = replace(&mut self.scopes, outer_scopes).into_iter();
        let exits = Symbolic::Tuple(scopes.map(|scope| scope.exit).collect());
        let fault = replace(self.fault, outer_fault);
        (Symbolic::Tuple(vec![locals, exits, fault]), running)
    }

    /// `before`, with a variable of the loop wherever `after` differs.
    fn widen(&mut self, id: graph::Loop, before: &Symbolic, after: &Symbolic) -> Symbolic {
        let graph = &mut *self.graph;
        before.zip(after, &mut |node, side| match (side, graph.home(node) == Some(id)) {
            (Side::Beside(next), true) => {
                graph.advance(node, next);
                node
            }
            (Side::LeftOnly, true) => {
                graph.advance(node, node);
                node
            }
            (Side::Beside(next), false) if next != node => graph.variable(id, node),
            (Side::RightOnly, true) => {
                let zero = graph.like(node, 0);
                graph.variable(id, zero)
            }
            (_, false) => node,
        })
    }
}
