//! The methods of floats that are not a single function of OpenCL C.

use super::Frame;
use crate::closure::graph::{Node, Primitive};
use crate::closure::tree::FloatMethod;
use crate::element::Scalar;

impl Frame<'_> {
    pub fn float_method(&mut self, method: FloatMethod, value: Node) -> Node {
        use FloatMethod::*;
        let scalar = self.graph.scalar(value);
        let (float, signed) = match scalar.size() {
            4 => (Scalar::F32, Scalar::I32),
            _ => (Scalar::F64, Scalar::I64),
        };
        match method {
            Recip => {
                let one = self.graph.like(value, 1);
                self.graph.apply(Primitive::Div, &[one, value])
            }
            Fract => {
                let whole = self.graph.apply(Primitive::Exact("trunc"), &[value]);
                self.graph.apply(Primitive::Sub, &[value, whole])
            }
            // PoCL's `rint` of a large constant is undefined, and its compiler then drops the kernel.
            RoundTiesEven => {
                let magnitude = self.absolute(value);
                let fraction_bits = if scalar == Scalar::F32 { 23 } else { 52 };
                let least_whole = self.graph.like(value, 1 << fraction_bits);
                let sum = self.graph.apply(Primitive::Add, &[magnitude, least_whole]);
                let rounded = self.graph.apply(Primitive::Sub, &[sum, least_whole]);
                let signed = self.graph.apply(Primitive::Exact("copysign"), &[rounded, value]);
                let has_fraction = self.graph.less(magnitude, least_whole);
                self.graph.select(has_fraction, signed, value)
            }
            IsNan => self.graph.is_nan(value),
            IsFinite | IsInfinite => {
                let (magnitude, infinity) =
                    (self.absolute(value), self.graph.float(scalar, f64::INFINITY));
                match method {
                    IsFinite => self.graph.less(magnitude, infinity),
                    _ => self.graph.equal(magnitude, infinity),
                }
            }
            IsSignNegative | IsSignPositive => {
                let bits = self.graph.apply_as(Primitive::Reinterpret, signed, &[value]);
                let is_negative = self.graph.is_negative(bits);
                self.graph.xor(is_negative, Node::of(matches!(method, IsSignPositive)))
            }
            ToBits => self.graph.apply_as(Primitive::Reinterpret, scalar.unsigned(), &[value]),
            FromBits => self.graph.apply_as(Primitive::Reinterpret, float, &[value]),
        }
    }
}
