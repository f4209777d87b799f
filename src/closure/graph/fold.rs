//! Arithmetic steps: constants are folded, and identities that hold bit for bit are applied.

use super::{Graph, Node, Primitive, Primitive::*, Step};
use crate::element::Scalar;

impl Graph {
    /// A constant of any type. An integer wraps.
    pub fn number(&mut self, scalar: Scalar, value: i128) -> Node {
        match scalar {
            Scalar::F32 => self.constant(scalar, (value as f32).to_bits().into()),
            Scalar::F64 => self.constant(scalar, (value as f64).to_bits()),
            _ => self.constant(scalar, value as u64),
        }
    }

    /// A constant of the same type as `model`.
    pub fn like(&mut self, model: Node, value: i128) -> Node {
        self.number(self.scalar(model), value)
    }

    pub fn float(&mut self, scalar: Scalar, value: f64) -> Node {
        match scalar {
            Scalar::F32 => self.constant(scalar, (value as f32).to_bits().into()),
            _ => self.constant(scalar, value.to_bits()),
        }
    }

    pub fn as_integer(&self, node: Node) -> Option<i128> {
        let scalar = self.scalar(node);
        match *self.step(node) {
            Step::Constant(bits) if !scalar.is_float() => {
                let is_negative = i128::from(bits) > scalar.greatest();
                Some(i128::from(bits) - (i128::from(is_negative) << scalar.bits()))
            }
            _ => None,
        }
    }

    pub fn as_float(&self, node: Node) -> Option<f64> {
        match (self.step(node), self.scalar(node)) {
            (&Step::Constant(bits), Scalar::F32) => Some(f32::from_bits(bits as u32).into()),
            (&Step::Constant(bits), Scalar::F64) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    /// A step whose type is that of its first operand.
    pub fn apply(&mut self, primitive: Primitive, operands: &[Node]) -> Node {
        self.apply_as(primitive, self.scalar(operands[0]), operands)
    }

    pub fn apply_as(&mut self, primitive: Primitive, scalar: Scalar, operands: &[Node]) -> Node {
        let simpler = match *operands {
            [only] if matches!(primitive, Convert | Reinterpret) => {
                self.fold_conversion(primitive, scalar, only)
            }
            [first, ..] if self.scalar(first).is_float() => self
                .fold_floats(primitive, scalar, operands)
                .or_else(|| self.float_identity(primitive, operands)),
            _ => self
                .fold_integers(primitive, scalar, operands)
                .or_else(|| self.integer_identity(primitive, operands)),
        };
        simpler.unwrap_or_else(|| self.verbatim(primitive, scalar, operands))
    }

    pub fn less(&mut self, left: Node, right: Node) -> Node {
        self.apply_as(Less, Scalar::Bool, &[left, right])
    }

    pub fn less_or_equal(&mut self, left: Node, right: Node) -> Node {
        if self.scalar(left).is_float() {
            return self.apply_as(LessOrEqual, Scalar::Bool, &[left, right]);
        }
        let greater = self.less(right, left);
        self.not(greater)
    }

    pub fn equal(&mut self, left: Node, right: Node) -> Node {
        if self.scalar(left) == Scalar::Bool {
            let differ = self.xor(left, right);
            return self.not(differ);
        }
        let mut operands = [left, right];
        operands.sort_by_key(|&node| (matches!(self.step(node), Step::Constant(_)), node));
        self.apply_as(Equal, Scalar::Bool, &operands)
    }

    pub fn equals(&mut self, node: Node, value: i128) -> Node {
        let value = self.like(node, value);
        self.equal(node, value)
    }

    pub fn is_negative(&mut self, node: Node) -> Node {
        let zero = self.like(node, 0);
        self.less(node, zero)
    }

    pub fn is_nan(&mut self, node: Node) -> Node {
        self.apply_as(Exact("isnan"), Scalar::Bool, &[node])
    }

    pub fn negate(&mut self, node: Node) -> Node {
        if self.scalar(node).is_float() {
            return self.apply(Negate, &[node]);
        }
        let zero = self.like(node, 0);
        self.apply(Sub, &[zero, node])
    }

    /// Rust's `as`.
    pub fn cast(&mut self, node: Node, to: Scalar) -> Node {
        let from = self.scalar(node);
        let zero = self.number(to, 0);
        if from == Scalar::Bool {
            let one = self.number(to, 1);
            return self.select(node, one, zero);
        }
        let converted = self.apply_as(Convert, to, &[node]);
        if from.is_float() && !to.is_float() {
            let is_nan = self.is_nan(node);
            return self.select(is_nan, zero, converted);
        }
        converted
    }

    fn fold_conversion(&mut self, primitive: Primitive, to: Scalar, node: Node) -> Option<Node> {
        if self.scalar(node) == to {
            return Some(node);
        }
        let &Step::Constant(bits) = self.step(node) else {
            return None;
        };
        Some(match self.as_float(node) {
            _ if primitive == Reinterpret => self.constant(to, bits),
            Some(value) if to.is_float() => self.float(to, value),
            Some(value) => self.number(to, (value as i128).clamp(to.least(), to.greatest())),
            None => self.number(to, self.as_integer(node)?),
        })
    }

    /// Folds only what every device rounds alike. For these operations, computing an `f32`
    /// through `f64` gives the same bits.
    fn fold_floats(
        &mut self,
        primitive: Primitive,
        scalar: Scalar,
        operands: &[Node],
    ) -> Option<Node> {
        let values: Option<Vec<_>> = operands.iter().map(|&node| self.as_float(node)).collect();
        let value = match (primitive, &*values?) {
            (Less, [a, b]) => return Some(Node::of(a < b)),
            (LessOrEqual, [a, b]) => return Some(Node::of(a <= b)),
            (Equal, [a, b]) => return Some(Node::of(a == b)),
            (Exact("isnan"), [a]) => return Some(Node::of(a.is_nan())),
            (Add, [a, b]) => a + b,
            (Sub, [a, b]) => a - b,
            (Mul, [a, b]) => a * b,
            (Div, [a, b]) => a / b,
            (Negate, [a]) => -a,
            (Exact("fmod"), [a, b]) => a % b,
            (Exact("fmin"), [a, b]) => a.min(*b),
            (Exact("fmax"), [a, b]) => a.max(*b),
            (Exact("copysign"), [a, b]) => a.copysign(*b),
            (Exact("fabs"), [a]) => a.abs(),
            (Exact("floor"), [a]) => a.floor(),
            (Exact("ceil"), [a]) => a.ceil(),
            (Exact("round"), [a]) => a.round(),
            (Exact("trunc"), [a]) => a.trunc(),
            (Rounded("sqrt"), [a]) => a.sqrt(),
            _ => return None,
        };
        Some(self.float(scalar, value))
    }

    /// `x + 0.0` is not among these, since it turns `-0.0` into `0.0`.
    fn float_identity(&self, primitive: Primitive, operands: &[Node]) -> Option<Node> {
        let &[left, right] = operands else {
            return None;
        };
        let is = |node, value: f64| self.as_float(node).map(f64::to_bits) == Some(value.to_bits());
        match primitive {
            Mul | Div if is(right, 1.0) => Some(left),
            Mul if is(left, 1.0) => Some(right),
            Sub if is(right, 0.0) => Some(left),
            _ => None,
        }
    }

    fn fold_integers(
        &mut self,
        primitive: Primitive,
        scalar: Scalar,
        operands: &[Node],
    ) -> Option<Node> {
        let values: Option<Vec<_>> = operands.iter().map(|&node| self.as_integer(node)).collect();
        let value = match (primitive, &*values?) {
            (Add, [a, b]) => a + b,
            (Sub, [a, b]) => a - b,
            (Mul, [a, b]) => a.wrapping_mul(*b),
            (Div, [a, b]) => a.checked_div(*b)?,
            (Rem, [a, b]) => a.checked_rem(*b)?,
            (And, [a, b]) => a & b,
            (Or, [a, b]) => a | b,
            (Xor, [a, b]) => a ^ b,
            (Shl, [a, b]) => a << b,
            (Shr, [a, b]) => a >> b,
            (Less, [a, b]) => (a < b).into(),
            (Equal, [a, b]) => (a == b).into(),
            (Exact("mul_hi"), [a, b]) => a.wrapping_mul(*b) >> scalar.bits(),
            (Exact("popcount"), [a]) => a.count_ones().into(), // Only given unsigned values.
            _ => return None,
        };
        Some(self.number(scalar, value))
    }

    fn integer_identity(&mut self, primitive: Primitive, operands: &[Node]) -> Option<Node> {
        let &[left, right] = operands else {
            return None;
        };
        let scalar = self.scalar(left);
        let (least, greatest) = (Some(scalar.least()), Some(scalar.greatest()));
        Some(match (primitive, self.as_integer(left), self.as_integer(right)) {
            (Add | Sub | Or | Xor | Shl | Shr, _, Some(0)) | (Mul | Div, _, Some(1)) => left,
            (Add | Or | Xor, Some(0), _) | (Mul, Some(1), _) => right,
            (Mul | And | Div | Rem | Shl | Shr, Some(0), _) => left,
            (Mul | And, _, Some(0)) => right,
            (And | Or, ..) if left == right => left,
            (Sub | Xor, ..) if left == right => self.like(left, 0),
            (Equal, ..) if left == right => Node::TRUE,
            (Less, a, b) if left == right || a == greatest || b == least => Node::FALSE,
            (Less, a, b) if a == least || b == greatest => {
                let equal = self.equal(left, right);
                self.not(equal)
            }
            _ => return None,
        })
    }
}
