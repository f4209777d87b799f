//! Conditions and selects.
//!
//! A condition is kept as a reduced, ordered decision diagram over comparisons and flags, with
//! the newest at the root. So equivalent conditions are one node, however they were written, and
//! one that always or never holds is a constant.

use super::{Graph, Node, Primitive};
use crate::element::Scalar;

/// Diagrams can grow exponentially, so one with more decisions than this becomes a plain flag.
const MOST_DECISIONS: usize = 24;

impl Graph {
    pub fn not(&mut self, condition: Node) -> Node {
        self.select(condition, Node::FALSE, Node::TRUE)
    }

    pub fn and(&mut self, left: Node, right: Node) -> Node {
        self.select(left, right, Node::FALSE)
    }

    pub fn or(&mut self, left: Node, right: Node) -> Node {
        self.select(left, Node::TRUE, right)
    }

    pub fn xor(&mut self, left: Node, right: Node) -> Node {
        let opposite = self.not(right);
        self.select(left, opposite, right)
    }

    /// `if condition { yes } else { no }`.
    pub fn select(&mut self, condition: Node, yes: Node, no: Node) -> Node {
        let scalar = self.scalar(yes);
        if scalar == Scalar::Bool {
            let diagram = self.decide(condition, yes, no);
            return match self.is_large(diagram) {
                true => self.verbatim(Primitive::Opaque, scalar, &[diagram]),
                false => diagram,
            };
        }
        if let Some([opposite, Node::FALSE, Node::TRUE]) =
            self.operands(condition, Primitive::Select)
        {
            return self.select(opposite, no, yes);
        }
        let opposite = self.decide(condition, Node::FALSE, Node::TRUE);
        let (yes, no) = (self.given(condition, yes), self.given(opposite, no));
        let compared = self.operands(condition, Primitive::Equal);
        let same_if_it_holds =
            !scalar.is_float() && [Some([yes, no]), Some([no, yes])].contains(&compared);
        match condition {
            Node::TRUE => yes,
            Node::FALSE => no,
            _ if yes == no || same_if_it_holds => no,
            _ => self.verbatim(Primitive::Select, scalar, &[condition, yes, no]),
        }
    }

    /// Whether `conclusion` is known to hold wherever `premise` does.
    pub fn implies(&mut self, premise: Node, conclusion: Node) -> bool {
        self.decide(premise, conclusion, Node::TRUE) == Node::TRUE
    }

    /// Whether the two are known never to hold together.
    pub fn excludes(&mut self, left: Node, right: Node) -> bool {
        self.decide(left, right, Node::FALSE) == Node::FALSE
    }

    /// `value`, less the selects at its root that `fact` decides.
    fn given(&mut self, fact: Node, mut value: Node) -> Node {
        while let Some([condition, yes, no]) = self.operands(value, Primitive::Select) {
            if self.implies(fact, condition) {
                value = yes;
            } else if self.excludes(fact, condition) {
                value = no;
            } else {
                break;
            }
        }
        value
    }

    /// The flag at the root of a diagram, and the diagrams for when it is true and false.
    fn root(&self, diagram: Node) -> [Node; 3] {
        self.operands(diagram, Primitive::Select).unwrap_or([diagram, Node::TRUE, Node::FALSE])
    }

    /// The diagram of a select between conditions, by Shannon expansion.
    fn decide(&mut self, condition: Node, yes: Node, no: Node) -> Node {
        let key = [condition, yes, no];
        match key {
            [Node::TRUE, ..] => return yes,
            [Node::FALSE, ..] => return no,
            [_, Node::TRUE, Node::FALSE] => return condition,
            _ if yes == no => return yes,
            _ => {}
        }
        if let Some(&diagram) = self.decisions.get(&key) {
            return diagram;
        }
        let roots = key.map(|diagram| self.root(diagram));
        let flag = roots[0][0].max(roots[1][0]).max(roots[2][0]);
        let [high, low] = [1, 2].map(|side| {
            let [condition, yes, no] = std::array::from_fn(|at| match roots[at][0] == flag {
                true => roots[at][side],
                false => key[at],
            });
            self.decide(condition, yes, no)
        });
        let diagram = match (high, low) {
            (Node::TRUE, Node::FALSE) => flag,
            _ if high == low => high,
            _ => self.verbatim(Primitive::Select, Scalar::Bool, &[flag, high, low]),
        };
        self.decisions.insert(key, diagram);
        diagram
    }

    fn is_large(&self, diagram: Node) -> bool {
        let (mut seen, mut pending) = (Vec::new(), vec![diagram]);
        while let Some(node) = pending.pop() {
            if let Some([_, high, low]) = self.operands(node, Primitive::Select)
                && !seen.contains(&node)
            {
                seen.push(node);
                pending.extend([high, low]);
            }
            if seen.len() > MOST_DECISIONS {
                return true;
            }
        }
        false
    }
}
