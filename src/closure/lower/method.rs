//! Method calls, and the methods that are not particular to integers or floats.

use super::{Frame, Symbolic};
use crate::closure::ClosureFault;
use crate::closure::graph::{Node, Primitive};
use crate::closure::tree::{Expr, Method, NumberMethod, Operator, OptionMethod, OrderMethod};
use crate::element::Scalar;

impl Frame<'_> {
    pub fn method(&mut self, method: Method, operands: &[Expr]) -> Option<Symbolic> {
        let values = self.evaluate_all(operands)?;
        let scalars = || values.iter().map(Symbolic::as_scalar).collect::<Option<Vec<_>>>();
        Some(Symbolic::Scalar(match method {
            Method::Option(method) => return self.option_method(method, operands, &values),
            Method::Order(method) => return Some(self.order_method(method, &values)),
            Method::Integer(method) => return Some(self.integer_method(method, &scalars()?)),
            Method::Number(method) => self.number_method(method, &scalars()?),
            Method::Float(method) => self.float_method(method, scalars()?[0]),
            Method::Exact(name) => self.graph.apply(Primitive::Exact(name), &scalars()?),
            Method::Rounded(name) => self.graph.apply(Primitive::Rounded(name), &scalars()?),
        }))
    }

    /// Calls a closure that is written as a method's argument.
    fn run(&mut self, lambda: &Expr, argument: &Symbolic) -> Option<Symbolic> {
        let Expr::Lambda(parameter, body) = lambda else {
            return None;
        };
        self.bind(parameter, argument);
        self.evaluate(body)
    }

    fn option_method(
        &mut self,
        method: OptionMethod,
        operands: &[Expr],
        values: &[Symbolic],
    ) -> Option<Symbolic> {
        use OptionMethod::*;
        let (receiver, other) = (values.first()?, values.get(1).unwrap_or(&Symbolic::Undefined));
        let (flag, payload) = match receiver {
            Symbolic::Scalar(condition) => (*condition, &Symbolic::Undefined),
            option => option.as_entry(),
        };
        let (other_flag, other_payload) = other.as_entry();
        let none = Symbolic::none();
        let last = |frame: &mut Self| frame.run(operands.last()?, payload);
        let truth = |value| Some(Symbolic::Scalar(Node::of(value)));
        Some(match method {
            IsSome => Symbolic::Scalar(flag),
            IsNone => Symbolic::Scalar(self.graph.not(flag)),
            IsSomeAnd => self.branch(flag, last, |_| truth(false))?,
            IsNoneOr => self.branch(flag, last, |_| truth(true))?,
            Map | Then => {
                self.branch(flag, |frame| last(frame).map(Symbolic::some), |_| Some(none))?
            }
            MapOr => self.branch(flag, last, |_| Some(other.clone()))?,
            MapOrElse => self.branch(flag, last, |frame| frame.run(&operands[1], payload))?,
            And => self.graph.choose(flag, other, &none),
            AndThen => self.branch(flag, last, |_| Some(none))?,
            Or => self.graph.first_present(receiver, other),
            OrElse => self.branch(flag, |_| Some(Symbolic::some(payload.clone())), last)?,
            Xor => {
                let either = self.graph.choose(flag, payload, other_payload);
                Symbolic::option(self.graph.xor(flag, other_flag), either)
            }
            Filter => {
                let kept = self.branch(flag, last, |_| truth(false))?;
                Symbolic::option(kept.as_scalar()?, payload.clone())
            }
            Flatten => self.graph.choose(flag, payload, &none),
            Zip => {
                let both = Symbolic::Tuple(vec![payload.clone(), other_payload.clone()]);
                Symbolic::option(self.graph.and(flag, other_flag), both)
            }
            ThenSome => Symbolic::option(flag, other.clone()),
            Unwrap => {
                self.fail_unless(flag, ClosureFault::UnwrapNone);
                (flag != Node::FALSE).then(|| payload.clone())?
            }
            UnwrapOr => self.graph.choose(flag, payload, other),
            UnwrapOrElse => self.branch(flag, |_| Some(payload.clone()), last)?,
        })
    }

    fn order_method(&mut self, method: OrderMethod, values: &[Symbolic]) -> Symbolic {
        let (first, second, last) = (&values[0], &values[1], &values[values.len() - 1]);
        match method {
            OrderMethod::Min | OrderMethod::Max => {
                let is_min = matches!(method, OrderMethod::Min);
                if let (&Symbolic::Scalar(first), &Symbolic::Scalar(second)) = (first, second)
                    && self.graph.scalar(first).is_float()
                {
                    let skip_nan = Primitive::Exact(if is_min { "fmin" } else { "fmax" });
                    return Symbolic::Scalar(self.graph.apply(skip_nan, &[first, second]));
                }
                let descending = self.graph.precedes(second, first, Node::FALSE);
                let (yes, no) = if is_min { (second, first) } else { (first, second) };
                self.graph.choose(descending, yes, no)
            }
            OrderMethod::Clamp => {
                let in_order = self.graph.precedes(second, last, Node::TRUE);
                self.fail_unless(in_order, ClosureFault::ClampBounds);
                let below = self.graph.precedes(first, second, Node::FALSE);
                let above = self.graph.precedes(last, first, Node::FALSE);
                let capped = self.graph.choose(above, last, first);
                self.graph.choose(below, second, &capped)
            }
            OrderMethod::Contains | OrderMethod::ContainsInclusive => {
                let at_end = Node::of(matches!(method, OrderMethod::ContainsInclusive));
                let from_start = self.graph.precedes(first, last, Node::TRUE);
                let to_end = self.graph.precedes(last, second, at_end);
                Symbolic::Scalar(self.graph.and(from_start, to_end))
            }
        }
    }

    fn number_method(&mut self, method: NumberMethod, operands: &[Node]) -> Node {
        let (value, other) = (operands[0], operands[operands.len() - 1]);
        let is_float = self.graph.scalar(value).is_float();
        let one = self.graph.like(value, 1);
        match method {
            NumberMethod::Abs => self.absolute(value),
            NumberMethod::IsZero => self.graph.equals(value, 0),
            NumberMethod::Signum if is_float => {
                let sign = self.graph.apply(Primitive::Exact("copysign"), &[one, value]);
                let is_nan = self.graph.is_nan(value);
                self.graph.select(is_nan, value, sign)
            }
            NumberMethod::Signum => {
                let (is_zero, is_negative) =
                    (self.graph.equals(value, 0), self.graph.is_negative(value));
                let minus_one = self.graph.negate(one);
                let sign = self.graph.select(is_negative, minus_one, one);
                self.graph.select(is_zero, value, sign)
            }
            NumberMethod::SaturatingAdd if is_float => self.arithmetic(Operator::Add, value, other),
            NumberMethod::SaturatingAdd => self.saturate(Operator::Add, value, other),
            NumberMethod::Strict(operator) if is_float => self.arithmetic(operator, value, other),
            NumberMethod::Strict(operator) => self.strict(operator, value, other),
            NumberMethod::Pow if is_float => {
                let (magnitude, inverted) = (self.absolute(other), self.graph.is_negative(other));
                let power = self.power(value, magnitude);
                let inverse = self.arithmetic(Operator::Div, one, power);
                self.graph.select(inverted, inverse, power)
            }
            NumberMethod::Pow => self.power(value, other),
            NumberMethod::RemEuclid => {
                let remainder = self.arithmetic(Operator::Rem, value, other);
                let (modulus, is_negative) =
                    (self.absolute(other), self.graph.is_negative(remainder));
                let raised = self.arithmetic(Operator::Add, remainder, modulus);
                self.graph.select(is_negative, raised, remainder)
            }
            NumberMethod::DivEuclid => {
                let mut quotient = self.arithmetic(Operator::Div, value, other);
                if is_float {
                    quotient = self.graph.apply(Primitive::Exact("trunc"), &[quotient]);
                }
                let remainder = self.arithmetic(Operator::Rem, value, other);
                let sign = self.number_method(NumberMethod::Signum, &[other]);
                let adjusted = self.arithmetic(Operator::Sub, quotient, sign);
                let is_negative = self.graph.is_negative(remainder);
                self.graph.select(is_negative, adjusted, quotient)
            }
        }
    }

    pub fn absolute(&mut self, value: Node) -> Node {
        if self.graph.scalar(value).is_float() {
            return self.graph.apply(Primitive::Exact("fabs"), &[value]);
        }
        let (is_negative, negated) = (self.graph.is_negative(value), self.graph.negate(value));
        self.graph.select(is_negative, negated, value)
    }

    /// Squares and multiplies from the lowest bit up, which for floats rounds as `powi` does.
    fn power(&mut self, base: Node, exponent: Node) -> Node {
        let exponent = self.graph.cast(exponent, Scalar::U32);
        let mut state = [self.graph.like(base, 1), base, exponent];
        if self.graph.as_integer(exponent).is_some() {
            while self.graph.as_integer(state[2]) != Some(0) {
                state = self.power_step(state);
            }
            return state[0];
        }
        let id = self.graph.open_loop(Node::TRUE);
        let variables = state.map(|initial| self.graph.variable(id, initial));
        let next = self.power_step(variables);
        for (variable, next) in variables.into_iter().zip(next) {
            self.graph.advance(variable, next);
        }
        let done = self.graph.equals(next[2], 0);
        let repeat = self.graph.not(done);
        self.graph.close_loop(repeat);
        self.graph.after_loop(id, variables[0])
    }

    fn power_step(&mut self, [product, square, exponent]: [Node; 3]) -> [Node; 3] {
        let one = self.graph.like(exponent, 1);
        let low_bit = self.graph.apply(Primitive::And, &[exponent, one]);
        let is_even = self.graph.equals(low_bit, 0);
        let multiplied = self.graph.apply(Primitive::Mul, &[product, square]);
        [
            self.graph.select(is_even, product, multiplied),
            self.graph.apply(Primitive::Mul, &[square, square]),
            self.graph.apply(Primitive::Shr, &[exponent, one]),
        ]
    }
}
