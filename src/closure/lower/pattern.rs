//! Patterns and `match`.

use super::{Frame, Symbolic};
use crate::closure::graph::Node;
use crate::closure::tree::{Arm, Bound, Pattern, Place, Variant};

/// One way in which a pattern can match. Only or-patterns give more than one.
#[derive(Clone)]
struct Alternative<'p> {
    matches: Node,
    bindings: Vec<(&'p Place, Symbolic)>,
}

fn only(matches: Node) -> Vec<Alternative<'static>> {
    vec![Alternative { matches, bindings: Vec::new() }]
}

impl Frame<'_> {
    /// Sets the pattern's variables from its first alternative that matches; gives whether any does.
    pub fn bind(&mut self, pattern: &Pattern, value: &Symbolic) -> Node {
        let mut any = Node::FALSE;
        for Alternative { matches, bindings } in self.alternatives(pattern, value) {
            for (place, value) in bindings {
                if let Some(earlier) = self.place(place).cloned() {
                    let value = self.graph.choose(any, &earlier, &value);
                    self.assign(place, value);
                }
            }
            any = self.graph.or(any, matches);
        }
        any
    }

    fn assign(&mut self, place: &Place, value: Symbolic) {
        if let Some(target) = self.place(place) {
            *target = value;
        }
    }

    pub fn first_match(&mut self, value: &Symbolic, arms: &[Arm]) -> Option<Symbolic> {
        let (arm, rest) = arms.split_first()?;
        let taken = self.takes(arm, value)?;
        if rest.is_empty() && taken != Node::FALSE {
            return self.evaluate(&arm.body); // The match is exhaustive.
        }
        self.branch(
            taken,
            |frame| frame.evaluate(&arm.body),
            |frame| frame.first_match(value, rest),
        )
    }

    /// Whether the arm applies. Rust tries its guard again for each alternative that matches.
    fn takes(&mut self, arm: &Arm, value: &Symbolic) -> Option<Node> {
        let Some(guard) = &arm.guard else {
            return Some(self.bind(&arm.pattern, value));
        };
        let mut taken = Node::FALSE;
        for Alternative { matches, bindings } in self.alternatives(&arm.pattern, value) {
            let tried = self.graph.select(taken, Node::FALSE, matches);
            let try_guard = |frame: &mut Self| {
                for (place, value) in bindings {
                    frame.assign(place, value);
                }
                frame.evaluate(guard)
            };
            taken =
                self.branch(tried, try_guard, |_| Some(Symbolic::Scalar(taken)))?.as_scalar()?;
        }
        Some(taken)
    }

    fn alternatives<'p>(&mut self, pattern: &'p Pattern, value: &Symbolic) -> Vec<Alternative<'p>> {
        match pattern {
            Pattern::Wild => only(Node::TRUE),
            Pattern::Bind(place) => {
                vec![Alternative { matches: Node::TRUE, bindings: vec![(place, value.clone())] }]
            }
            Pattern::Both(first, second) => {
                let first = self.alternatives(first, value);
                self.extend(first, second, value)
            }
            Pattern::Or(cases) => {
                cases.iter().flat_map(|case| self.alternatives(case, value)).collect()
            }
            Pattern::Tuple(head, tail) => {
                let length = value.fields().len().max(head.len() + tail.len());
                let fields = (0..).zip(*head).chain((length - tail.len()..).zip(*tail));
                fields.fold(only(Node::TRUE), |so_far, (index, field)| {
                    self.extend(so_far, field, value.field(index))
                })
            }
            Pattern::Struct(fields) => {
                fields.iter().fold(only(Node::TRUE), |so_far, (member, field)| {
                    self.extend(so_far, field, value.member(*member))
                })
            }
            // A tuple struct that has a variant's name.
            Pattern::Variant(_, fields) if matches!(value, Symbolic::Struct(..)) => {
                self.alternatives(fields, value)
            }
            Pattern::Variant(variant, pattern) => {
                let (matches, fields) = self.deconstruct(*variant, value);
                self.extend(only(matches), pattern, &Symbolic::Tuple(fields))
            }
            Pattern::Compare(operator, bound) => {
                let bound = self.bound(bound, value);
                let holds = bound.and_then(|bound| self.graph.compare(*operator, value, &bound));
                only(holds.unwrap_or(Node::FALSE))
            }
        }
    }

    /// Each of `so_far`, followed by each alternative of `pattern`.
    fn extend<'p>(
        &mut self,
        so_far: Vec<Alternative<'p>>,
        pattern: &'p Pattern,
        value: &Symbolic,
    ) -> Vec<Alternative<'p>> {
        let endings = self.alternatives(pattern, value);
        let pairs = so_far.iter().flat_map(|start| endings.iter().map(move |end| (start, end)));
        pairs
            .map(|(start, end)| Alternative {
                matches: self.graph.and(start.matches, end.matches),
                bindings: [&start.bindings[..], &end.bindings].concat(),
            })
            .collect()
    }

    /// Whether `value` is the variant, and the variant's fields.
    fn deconstruct(&mut self, variant: Variant, value: &Symbolic) -> (Node, Vec<Symbolic>) {
        let (flag, payload) = value.as_entry();
        let (has_left, left) = value.field(0).as_entry();
        let (has_right, right) = value.field(1).as_entry();
        match variant {
            Variant::None => (self.graph.not(flag), Vec::new()),
            Variant::Some => (flag, vec![payload.clone()]),
            Variant::Left => (self.graph.not(has_right), vec![left.clone()]),
            Variant::Right => (self.graph.not(has_left), vec![right.clone()]),
            Variant::Both => {
                (self.graph.and(has_left, has_right), vec![left.clone(), right.clone()])
            }
        }
    }

    fn bound(&mut self, bound: &Bound, value: &Symbolic) -> Option<Symbolic> {
        match *bound {
            Bound::Bool(truth) => Some(Symbolic::Scalar(Node::of(truth))),
            Bound::Literal(literal) => {
                Some(self.literal(literal, self.graph.scalar(value.as_scalar()?)))
            }
            Bound::Constant(import) => self.imported(import),
        }
    }
}
