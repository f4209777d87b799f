//! The C for one step, free of undefined behaviour and of implicit promotions.

use crate::closure::graph::{Graph, Node, Primitive, Step};
use crate::element::Scalar;

/// A literal of exactly the node's type, which built-in functions need to pick an overload.
pub fn constant(graph: &Graph, node: Node) -> String {
    let scalar = graph.scalar(node);
    let ty = scalar.c_name();
    let Some(value) = graph.as_integer(node) else {
        return match (graph.as_float(node), graph.step(node)) {
            (Some(value), _) if value.is_finite() && scalar == Scalar::F32 => {
                format!("{:?}f", value as f32)
            }
            (Some(value), _) if value.is_finite() => format!("{value:?}"),
            (Some(f64::INFINITY), _) => format!("({ty})INFINITY"),
            (Some(f64::NEG_INFINITY), _) => format!("({ty})-INFINITY"),
            (_, Step::Constant(bits)) if scalar == Scalar::F32 => format!("as_float({bits:#x}u)"),
            (_, Step::Constant(bits)) => format!("as_double({bits:#x}ul)"),
            _ => "0".into(),
        };
    };
    match scalar {
        Scalar::Bool => (value != 0).to_string(),
        Scalar::I32 if value == scalar.least() => "INT_MIN".into(),
        Scalar::I64 if value == scalar.least() => "LONG_MIN".into(),
        Scalar::I32 => value.to_string(),
        Scalar::U32 => format!("{value}u"),
        Scalar::I64 => format!("{value}l"),
        Scalar::U64 => format!("{value}ul"),
        _ => format!("({ty}){value}"),
    }
}

/// `primitive` on `operands`, of which the first has the type `from`.
pub fn apply(primitive: Primitive, from: Scalar, to: Scalar, operands: &[String]) -> String {
    let ty = to.c_name();
    let (first, last) = (&operands[0], &operands[operands.len() - 1]);
    let infix = |symbol| match to.size() < 4 && to != Scalar::Bool {
        true => format!("({ty})({first} {symbol} {last})"),
        false => format!("{first} {symbol} {last}"),
    };
    // Signed overflow is undefined in C, and narrow types are promoted to a signed one.
    let wrapping = |symbol| match to {
        Scalar::U32 | Scalar::U64 | Scalar::F32 | Scalar::F64 => infix(symbol),
        Scalar::I64 => format!("(long)((ulong){first} {symbol} (ulong){last})"),
        _ => format!("({ty})((uint){first} {symbol} (uint){last})"),
    };
    match primitive {
        Primitive::Add => wrapping("+"),
        Primitive::Sub => wrapping("-"),
        Primitive::Mul => wrapping("*"),
        Primitive::Shl => wrapping("<<"),
        Primitive::Shr => infix(">>"),
        Primitive::Div => infix("/"),
        Primitive::Rem => infix("%"),
        Primitive::And => infix("&"),
        Primitive::Or => infix("|"),
        Primitive::Xor => infix("^"),
        Primitive::Less => infix("<"),
        Primitive::LessOrEqual => infix("<="),
        Primitive::Equal => infix("=="),
        Primitive::Negate => format!("-{first}"),
        Primitive::Opaque => first.clone(),
        Primitive::Convert if from.is_float() && !to.is_float() => {
            format!("convert_{ty}_sat({first})")
        }
        Primitive::Convert => format!("({ty}){first}"),
        Primitive::Reinterpret => format!("as_{ty}({first})"),
        // PoCL's are undefined for a NaN that its compiler can foresee.
        Primitive::Exact(name @ ("floor" | "ceil" | "round" | "trunc")) => {
            format!("isnan({first}) ? {first} : {name}({first})")
        }
        Primitive::Exact(name) | Primitive::Rounded(name) => {
            format!("{name}({})", operands.join(", "))
        }
        // The older condition goes first: it is the one that says whether a value is garbage.
        Primitive::Select => match (operands[1].as_str(), last.as_str()) {
            (yes, "false") => format!("{yes} && {first}"),
            ("false", no) => format!("{no} && !{first}"),
            ("true", no) => format!("{no} || {first}"),
            (yes, "true") => format!("{yes} || !{first}"),
            (yes, no) => format!("{first} ? {yes} : {no}"),
        },
    }
}
