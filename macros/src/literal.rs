//! Number literals, whose type is not known until rustc has inferred it.

use crate::{ungrouped, unsupported};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Expr, Lit, Result, UnOp};

/// The tree's `Literal`, if `expr` is a literal other than a `bool`. A minus sign is part of it,
/// since `128` alone is not an `i8`.
pub fn number(expr: &Expr) -> Option<Result<TokenStream>> {
    let (literal, is_negated) = match expr {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => (ungrouped(&unary.expr), true),
        _ => (expr, false),
    };
    let Expr::Lit(literal) = literal else {
        return None;
    };
    let sign = if is_negated { -1 } else { 1 };
    Some(match &literal.lit {
        Lit::Bool(_) => return None,
        Lit::Byte(byte) => Ok(integer(byte.value().into())),
        Lit::Int(int) if int.suffix().starts_with('f') => float(expr, int.base10_digits(), sign),
        Lit::Int(int) => int.base10_parse().map(|value: i128| integer(value * i128::from(sign))),
        Lit::Float(digits) => float(expr, digits.base10_digits(), sign),
        other => unsupported(other, "text"),
    })
}

fn integer(value: i128) -> TokenStream {
    quote!(Literal::Integer(#value))
}

/// Each width is parsed on its own, since rounding twice can give another `f32`.
fn float(expr: &Expr, digits: &str, sign: i8) -> Result<TokenStream> {
    let invalid = |error| Error::new_spanned(expr, error);
    let single = (digits.parse::<f32>().map_err(invalid)? * f32::from(sign)).to_bits();
    let double = (digits.parse::<f64>().map_err(invalid)? * f64::from(sign)).to_bits();
    Ok(quote!(Literal::Float(#single, #double)))
}

/// Whether `expr` is a literal under unary operators, whose type a cast around it would decide.
pub fn is_bare(expr: &Expr) -> bool {
    match ungrouped(expr) {
        Expr::Lit(_) => true,
        Expr::Unary(unary) => is_bare(&unary.expr),
        _ => false,
    }
}
