//! The methods that run on the device.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// How the host is held to the meaning that the device gives a method.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    /// The call goes through this trait of `sparsecl`.
    Trait(&'static str),
    /// The call goes through `sparsecl`'s function of the same name.
    Function,
    /// The receiver is pinned to a type, whose inherent method outranks any trait's.
    Option,
    NestedOption,
    Bool,
}

pub enum Device {
    /// The tree's `Method`.
    Method(TokenStream),
    /// A conversion to the type of the call.
    Cast,
}

pub struct Method {
    pub host: Host,
    pub device: Device,
    /// Which arguments are closures, by the number of their parameters.
    pub lambdas: &'static [Option<usize>],
}

const ORDER: Host = Host::Trait("OrderMethods");
const NUMBER: Host = Host::Trait("NumberMethods");
const INTEGER: Host = Host::Trait("IntegerMethods");
const SIGNED: Host = Host::Trait("SignedIntegerMethods");
const UNSIGNED: Host = Host::Trait("UnsignedMethods");
const FLOAT: Host = Host::Trait("FloatMethods");

pub fn find(name: &str) -> Option<Method> {
    if !name.starts_with(char::is_alphabetic) || name.contains('#') {
        return None;
    }
    let same = camel_case(name);
    let option = quote!(Option(OptionMethod::#same));
    let number = quote!(Number(NumberMethod::#same));
    let integer = quote!(Integer(IntegerMethod::#same));
    let (host, device) = match name {
        "cast" => {
            return Some(Method { host: NUMBER, device: Device::Cast, lambdas: &[] });
        }

        "is_some" | "is_none" | "is_some_and" | "is_none_or" | "map" | "map_or" | "map_or_else" => {
            (Host::Option, option)
        }
        "and" | "and_then" | "or" | "or_else" | "xor" | "filter" | "zip" => (Host::Option, option),
        "unwrap" | "unwrap_or" | "unwrap_or_else" => (Host::Option, option),
        "expect" => (Host::Option, quote!(Option(OptionMethod::Unwrap))),
        "unwrap_or_default" => (Host::Option, quote!(Option(OptionMethod::UnwrapOr))),
        "flatten" => (Host::NestedOption, option),
        "then" | "then_some" => (Host::Bool, option),

        "min" | "max" | "clamp" => (ORDER, quote!(Order(OrderMethod::#same))),
        "saturating_add" | "div_euclid" | "rem_euclid" => (NUMBER, number),
        "abs" | "signum" | "is_zero" => (Host::Function, number),
        "strict_add" | "strict_sub" | "strict_mul" => {
            let operator = camel_case(name.strip_prefix("strict_")?);
            let strict = quote!(Number(NumberMethod::Strict(Operator::#operator)));
            (NUMBER, strict)
        }

        "pow" | "wrapping_pow" => (INTEGER, quote!(Number(NumberMethod::Pow))),
        "abs_diff" | "wrapping_neg" | "rotate_left" | "rotate_right" => (INTEGER, integer),
        "count_ones" | "count_zeros" | "leading_zeros" | "trailing_zeros" => (INTEGER, integer),
        "wrapping_add" | "wrapping_sub" | "wrapping_mul" | "wrapping_shl" | "wrapping_shr"
        | "saturating_sub" | "saturating_mul" | "checked_add" | "checked_sub" | "checked_mul"
        | "checked_div" | "checked_rem" => {
            let (form, operator) = name.split_once('_')?;
            let (form, operator) = (camel_case(form), camel_case(operator));
            (INTEGER, quote!(Integer(IntegerMethod::#form(Operator::#operator))))
        }
        "is_positive" | "is_negative" | "unsigned_abs" => (SIGNED, integer),
        "wrapping_abs" => (SIGNED, quote!(Number(NumberMethod::Abs))),
        "div_ceil" | "is_multiple_of" | "is_power_of_two" => (UNSIGNED, integer),

        "floor" | "ceil" | "round" | "trunc" | "copysign" => (FLOAT, quote!(Exact(#name))),
        "round_ties_even" => (FLOAT, quote!(Float(FloatMethod::#same))),
        "sqrt" | "cbrt" | "hypot" | "exp" | "exp2" | "log2" | "log10" | "sin" | "cos" | "tan"
        | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" => {
            (FLOAT, quote!(Rounded(#name)))
        }
        "ln" => (FLOAT, quote!(Rounded("log"))),
        "ln_1p" => (FLOAT, quote!(Rounded("log1p"))),
        "exp_m1" => (FLOAT, quote!(Rounded("expm1"))),
        "powf" => (FLOAT, quote!(Rounded("pow"))),
        "mul_add" => (FLOAT, quote!(Rounded("fma"))),
        "powi" => (FLOAT, quote!(Number(NumberMethod::Pow))),
        "recip" | "fract" | "to_bits" | "is_nan" | "is_finite" | "is_infinite"
        | "is_sign_negative" | "is_sign_positive" => (FLOAT, quote!(Float(FloatMethod::#same))),
        _ => return None,
    };
    let lambdas: &[_] = match name {
        "is_some_and" | "is_none_or" | "map" | "and_then" | "filter" => &[Some(1)],
        "then" | "or_else" | "unwrap_or_else" => &[Some(0)],
        "map_or" => &[None, Some(1)],
        "map_or_else" => &[Some(0), Some(1)],
        _ => &[],
    };
    Some(Method { host, device: Device::Method(quote!(Method::#device)), lambdas })
}

fn camel_case(name: &str) -> Ident {
    let words = name.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    format_ident!("{}", words.collect::<String>())
}
