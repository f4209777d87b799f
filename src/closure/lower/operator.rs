//! Rust's operators, as they behave in release mode.

use super::{Frame, Symbolic};
use crate::closure::ClosureFault;
use crate::closure::graph::{Node, Primitive};
use crate::closure::tree::Operator;
use crate::element::Scalar;

impl Frame<'_> {
    pub fn operate(
        &mut self,
        operator: Operator,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Option<Symbolic> {
        let result = match self.graph.compare(operator, left, right) {
            Some(holds) => holds,
            None => self.arithmetic(operator, left.as_scalar()?, right.as_scalar()?),
        };
        Some(Symbolic::Scalar(result))
    }

    /// The `!` operator.
    pub fn complement(&mut self, operand: Node) -> Node {
        if self.graph.scalar(operand) == Scalar::Bool {
            return self.graph.not(operand);
        }
        let ones = self.graph.like(operand, -1);
        self.graph.apply(Primitive::Xor, &[operand, ones])
    }

    /// Any operator but a comparison.
    pub fn arithmetic(&mut self, operator: Operator, left: Node, right: Node) -> Node {
        let scalar = self.graph.scalar(left);
        let (primitive, right) = match operator {
            Operator::BitAnd if scalar == Scalar::Bool => return self.graph.and(left, right),
            Operator::BitOr if scalar == Scalar::Bool => return self.graph.or(left, right),
            Operator::BitXor if scalar == Scalar::Bool => return self.graph.xor(left, right),
            Operator::Div if scalar.is_float() => (Primitive::Div, right),
            Operator::Rem if scalar.is_float() => (Primitive::Exact("fmod"), right),
            Operator::Div | Operator::Rem => {
                let (by_zero, overflows) = self.division_hazards(left, right);
                self.fail_if(by_zero, ClosureFault::DivisionByZero);
                self.fail_if(overflows, ClosureFault::DivisionOverflow);
                return self.divide(operator, left, right).0;
            }
            Operator::Shl => (Primitive::Shl, self.shift_count(right, scalar)),
            Operator::Shr => (Primitive::Shr, self.shift_count(right, scalar)),
            Operator::Add => (Primitive::Add, right),
            Operator::Sub => (Primitive::Sub, right),
            Operator::Mul => (Primitive::Mul, right),
            Operator::BitAnd => (Primitive::And, right),
            Operator::BitOr => (Primitive::Or, right),
            _ => (Primitive::Xor, right),
        };
        self.graph.apply(primitive, &[left, right])
    }

    /// An integer quotient or remainder that never traps, and whether it is meaningless.
    pub fn divide(&mut self, operator: Operator, left: Node, right: Node) -> (Node, Node) {
        let (by_zero, overflows) = self.division_hazards(left, right);
        let undefined = self.graph.or(by_zero, overflows);
        let one = self.graph.like(right, 1);
        let divisor = self.graph.select(undefined, one, right);
        let primitive = if operator == Operator::Div { Primitive::Div } else { Primitive::Rem };
        (self.graph.apply(primitive, &[left, divisor]), undefined)
    }

    /// Whether the division is by zero, and whether it overflows.
    fn division_hazards(&mut self, left: Node, right: Node) -> (Node, Node) {
        let scalar = self.graph.scalar(left);
        let by_zero = self.graph.equals(right, 0);
        if !scalar.is_signed() {
            return (by_zero, Node::FALSE);
        }
        let of_least = self.graph.equals(left, scalar.least());
        let by_minus_one = self.graph.equals(right, -1);
        (by_zero, self.graph.and(of_least, by_minus_one))
    }

    fn shift_count(&mut self, count: Node, shifted: Scalar) -> Node {
        let count = self.graph.cast(count, Scalar::U32);
        let mask = self.graph.like(count, (shifted.bits() - 1).into());
        self.graph.apply(Primitive::And, &[count, mask])
    }
}
