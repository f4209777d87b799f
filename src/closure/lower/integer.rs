//! The methods of integers.

use super::{Frame, Symbolic};
use crate::closure::fault::Fault;
use crate::closure::graph::{Node, Primitive};
use crate::closure::tree::{IntegerMethod, Operator};
use crate::element::Scalar;

impl Frame<'_> {
    pub fn integer_method(&mut self, method: IntegerMethod, operands: &[Node]) -> Symbolic {
        use IntegerMethod::*;
        let (value, other) = (operands[0], operands[operands.len() - 1]);
        let scalar = self.graph.scalar(value);
        let bits = self.graph.cast(value, scalar.unsigned());
        Symbolic::Scalar(match method {
            Wrapping(operator) => self.arithmetic(operator, value, other),
            WrappingNeg => self.graph.negate(value),
            Saturating(operator) => self.saturate(operator, value, other),
            Checked(operator) => {
                let (result, overflows) = self.overflowing(operator, value, other);
                return Symbolic::option(self.graph.not(overflows), Symbolic::Scalar(result));
            }
            AbsDiff => {
                let ascending = self.graph.less(value, other);
                let up = self.arithmetic(Operator::Sub, other, value);
                let down = self.arithmetic(Operator::Sub, value, other);
                let distance = self.graph.select(ascending, up, down);
                self.graph.cast(distance, scalar.unsigned())
            }
            UnsignedAbs => {
                let magnitude = self.absolute(value);
                self.graph.cast(magnitude, scalar.unsigned())
            }
            IsNegative => self.graph.is_negative(value),
            IsPositive => {
                let zero = self.graph.like(value, 0);
                self.graph.less(zero, value)
            }
            DivCeil => {
                let quotient = self.arithmetic(Operator::Div, value, other);
                let remainder = self.arithmetic(Operator::Rem, value, other);
                let (is_exact, one) = (self.graph.equals(remainder, 0), self.graph.like(value, 1));
                let above = self.arithmetic(Operator::Add, quotient, one);
                self.graph.select(is_exact, quotient, above)
            }
            IsMultipleOf => {
                let (remainder, by_zero) = self.divide(Operator::Rem, value, other);
                let remainder = self.graph.select(by_zero, value, remainder);
                self.graph.equals(remainder, 0)
            }
            IsPowerOfTwo => {
                let ones = self.count("popcount", bits);
                self.graph.equals(ones, 1)
            }
            CountOnes => self.count("popcount", bits),
            CountZeros => {
                let zeros = self.complement(bits);
                self.count("popcount", zeros)
            }
            LeadingZeros => self.count("clz", bits),
            TrailingZeros => {
                let (zeros, one) = (self.complement(bits), self.graph.like(bits, 1));
                let borrowed = self.arithmetic(Operator::Sub, bits, one);
                let trailing = self.arithmetic(Operator::BitAnd, zeros, borrowed);
                self.count("popcount", trailing)
            }
            RotateLeft | RotateRight => {
                let back = self.graph.negate(other);
                let (up, down) =
                    if matches!(method, RotateLeft) { (other, back) } else { (back, other) };
                let high = self.arithmetic(Operator::Shl, bits, up);
                let low = self.arithmetic(Operator::Shr, bits, down);
                let rotated = self.arithmetic(Operator::BitOr, high, low);
                self.graph.cast(rotated, scalar)
            }
        })
    }

    fn count(&mut self, function: &'static str, bits: Node) -> Node {
        let count = self.graph.apply(Primitive::Exact(function), &[bits]);
        self.graph.cast(count, Scalar::U32)
    }

    /// A sum, difference or product, held to the type's range.
    pub fn saturate(&mut self, operator: Operator, left: Node, right: Node) -> Node {
        let (result, overflows) = self.overflowing(operator, left, right);
        let right_is_negative = self.graph.is_negative(right);
        let downwards = match operator {
            Operator::Add => right_is_negative,
            Operator::Sub => self.graph.not(right_is_negative),
            _ => {
                let left_is_negative = self.graph.is_negative(left);
                self.graph.xor(left_is_negative, right_is_negative)
            }
        };
        let scalar = self.graph.scalar(left);
        let [least, greatest] =
            [scalar.least(), scalar.greatest()].map(|limit| self.graph.like(left, limit));
        let limit = self.graph.select(downwards, least, greatest);
        self.graph.select(overflows, limit, result)
    }

    /// A sum, difference or product that fails unless it fits.
    pub fn strict(&mut self, operator: Operator, left: Node, right: Node) -> Node {
        let (result, overflows) = self.overflowing(operator, left, right);
        self.fail_if(overflows, Fault::overflow(self.graph.scalar(left)));
        result
    }

    /// The wrapped result, and whether it is not the true one.
    fn overflowing(&mut self, operator: Operator, left: Node, right: Node) -> (Node, Node) {
        if matches!(operator, Operator::Div | Operator::Rem) {
            return self.divide(operator, left, right);
        }
        let result = self.arithmetic(operator, left, right);
        let overflows = match operator {
            Operator::Mul => self.product_overflows(left, right, result),
            _ => {
                // The result must lie on the side of `left` that the sign of `right` says.
                let crossed = match operator {
                    Operator::Add => self.graph.less(result, left),
                    _ => self.graph.less(left, result),
                };
                let is_negative = self.graph.is_negative(right);
                match self.graph.as_integer(left) {
                    Some(0) if operator == Operator::Add => Node::FALSE,
                    _ => self.graph.xor(crossed, is_negative),
                }
            }
        };
        (result, overflows)
    }

    /// A product fits if a wider type agrees, or else if its high half only extends the sign of
    /// its low half.
    fn product_overflows(&mut self, left: Node, right: Node, low: Node) -> Node {
        if self.graph.scalar(low).size() < 8 {
            let [left, right, low] = [left, right, low].map(|n| self.graph.cast(n, Scalar::I64));
            let product = self.arithmetic(Operator::Mul, left, right);
            let fits = self.graph.equal(product, low);
            return self.graph.not(fits);
        }
        let high = self.graph.apply(Primitive::Exact("mul_hi"), &[left, right]);
        let is_negative = self.graph.is_negative(low);
        let [ones, zeros] = [-1, 0].map(|fill| self.graph.like(low, fill));
        let extension = self.graph.select(is_negative, ones, zeros);
        let fits = self.graph.equal(high, extension);
        self.graph.not(fits)
    }
}
