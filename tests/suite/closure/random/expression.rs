//! Random expressions of a given type.
//!
//! Most are a template, in which `$` and a letter stand for an operand. What Rust leaves open is
//! kept out of sight: the sign and payload of a NaN, and the sign of `0.0.min(-0.0)`.

use super::writer::{BOOL, FLOATS, INTEGERS, Scope, Type, Writer};

/// `$T` has the wanted type, `$O` is an `Option` of it, and `$B` is a `bool`. `$A` has some other
/// type, and `$P` is an `Option` of that. `$t`, `$o` and `$b` are the bodies of methods' closures,
/// where `x` is an `$A` if the template names it.
const ANY: &str = "if $B { $T } else { $T } # $O.unwrap_or($T) # $O.unwrap_or_default() \
    # $O.unwrap_or_else(|| $t) # $P.map_or($T, |x| $t) # ($T, $A).0 # ($A, $T).1";
const ORDERED: &str = "$T.min($T) # $T.max($T)";
/// `$I` is an integer, `$U` an unsigned one, `$S` a signed one, and `$F` a float. `$N` is a float
/// that is not NaN. The type stays the same within a template.
const BOOLEAN: &str = "$B && $B # $B || $B # $B & $B # $B | $B # $B ^ $B # !$B # $A == $A \
    # $A != $A # $A < $A # $A <= $A # $A > $A # $A >= $A # $I < $I # $F >= $F # $P.is_some() \
    # $P.is_none() # $P.is_some_and(|x| $b) # $P.is_none_or(|x| $b) # ($I..$I).contains(&$I) \
    # ($F..=$F).contains(&$F) # $S.is_negative() # $S.is_positive() # $U.is_power_of_two() \
    # $U.is_multiple_of($U) # $F.is_nan() # $F.is_finite() # $F.is_infinite() \
    # $N.is_sign_negative()";
/// `$W` is a `u32`, and `@` the wanted type's name.
const NUMBER: &str = "$T + $T # $T - $T # $T * $T # $I as @ # $F as @ # $T + $T # $T * $T";
const INTEGER: &str = "$T & $T # $T | $T # $T ^ $T # !$T # $T << $I # $T >> $I # $B as @ \
    # $T / ($T | 1) # $T.pow($W) # $T.abs_diff($T) as @ # $I.count_ones() as @ \
    # $I.count_zeros() as @ # $I.leading_zeros() as @ # $I.trailing_zeros() as @ \
    # $T.rotate_left($W) # $T.rotate_right($W) # $T.wrapping_neg() # $T.wrapping_shl($W) \
    # $T.wrapping_shr($W) # $T.wrapping_mul($T) # $T.saturating_add($T) # $T.saturating_sub($T) \
    # $T.saturating_mul($T) # $N.to_bits() as @ # $S.unsigned_abs() as @";
const SIGNED: &str = "-$T # $T.abs() # $T.signum() # $T.wrapping_abs()";
const FLOAT: &str = "$T / $T # $T % $T # -$T # $T.abs() # $T.signum() # $T.floor() # $T.ceil() \
    # $T.round() # $T.round_ties_even() # $T.trunc() # $T.fract() # $T.recip() # $T.sqrt() \
    # $T.mul_add($T, $T) # $T.copysign($N as @) # $T.min($T) + 0.0 # $T.max($T) + 0.0 \
    # $T.div_euclid($T) # $T.rem_euclid($T) # $T.powi($S as i32 % 9)";
/// `$V` has the type of the payload, and `$v` is a closure's body of that type.
const OPTION: &str = "Some($V) # Some($V) # $B.then_some($V) # $B.then(|| $v) # $T.or($T) \
    # $T.xor($T) # $P.and($T) # $T.or_else(|| $t) # $P.map(|x| $v) # $P.and_then(|x| $t) \
    # $O.flatten() # $T.filter(|_| $b) # $P.map_or_else(|| $t, |x| $t)";
const CHECKED: &str = "$V.checked_add($V) # $V.checked_sub($V) # $V.checked_mul($V) \
    # $V.checked_div($V) # $V.checked_rem($V)";

/// The templates for `ty`: those that cannot panic, and those that can.
fn templates(ty: &Type) -> [Vec<&'static str>; 2] {
    let division = "$T / $T # $T % $T # $T.div_euclid($T) # $T.rem_euclid($T) # $T.clamp($T, $T)";
    let (own, risky): (&[&str], _) = match ty {
        Type::Scalar("bool") => (&[BOOLEAN], "$T.clamp($T, $T)"),
        Type::Scalar("f32" | "f64") => (&[NUMBER, FLOAT], "$T.clamp($T, $T) + 0.0"),
        Type::Scalar(name) if name.starts_with('i') => (&[NUMBER, INTEGER, SIGNED], division),
        Type::Scalar(_) => (&[NUMBER, INTEGER, "$U.div_ceil($U | 1) as @"], division),
        Type::Option(payload) => match **payload {
            Type::Scalar(name) if INTEGERS.contains(&name) => (&[OPTION, CHECKED], ""),
            _ => (&[OPTION], ""),
        },
        Type::Pair(_) => (&[], ""),
    };
    let order = if ty.lacks_floats() { ORDERED } else { "" };
    let unwrap = "$O.unwrap() # if $B || $B { $T } else { unreachable!() }";
    [[own, &[ANY, order]].concat(), vec![risky, unwrap]].map(|lists| {
        let all = lists.into_iter().flat_map(|list| list.split(" # "));
        all.filter(|template| !template.is_empty()).collect()
    })
}

impl Writer {
    /// An expression of type `ty`, which binds as tightly as a name.
    pub fn expression(&mut self, ty: &Type, scope: &Scope) -> String {
        if scope.depth == 0 {
            return self.leaf(ty, scope);
        }
        let (inner, [safe, risky]) = (scope.deeper(), templates(ty));
        let text = match (self.below(40), ty) {
            (0..3, _) => return self.leaf(ty, scope),
            (3..8, _) => self.block(ty, &inner),
            (8..12, _) => self.branches(ty, &inner),
            (12, _) if scope.returns.is_some() => self.expression(&ty.optional(), &inner) + "?",
            (13 | 14, _) => self.fill(&risky, ty, &inner),
            (15..36, Type::Pair(fields)) => {
                let [first, second] = fields.each_ref().map(|field| self.expression(field, scope));
                format!("{first}, {second}")
            }
            _ => self.fill(&safe, ty, &inner),
        };
        format!("({text})")
    }

    /// A variable if one will do, even by a cast, and now and then a constant.
    fn leaf(&mut self, ty: &Type, scope: &Scope) -> String {
        let place = self.pick(&scope.places);
        let alike: Vec<_> = scope.places.iter().filter(|place| place.ty == *ty).collect();
        match (ty, &place.ty, self.below(6)) {
            (.., 2..) if !alike.is_empty() => self.pick(&alike).path.clone(),
            (Type::Scalar(name), _, 0) => self.literal(name),
            (Type::Scalar("bool"), ..) => {
                format!("({} < {})", place.path, self.leaf(&place.ty, scope))
            }
            (Type::Scalar(name), Type::Scalar("bool"), _) => {
                format!("({} as u8 as {name})", place.path)
            }
            (Type::Scalar(name), Type::Scalar(_), _) => format!("({} as {name})", place.path),
            (Type::Scalar(_), ..) => self.leaf(ty, scope),
            (Type::Option(payload), _, 0) => format!("None::<{payload}>"),
            (Type::Option(payload), _, 1 | 2) => format!("Some({})", self.leaf(payload, scope)),
            (Type::Option(payload), ..) => {
                format!("{}.then_some({})", self.leaf(&BOOL, scope), self.leaf(payload, scope))
            }
            (Type::Pair(fields), ..) => {
                format!("({}, {})", self.leaf(&fields[0], scope), self.leaf(&fields[1], scope))
            }
        }
    }

    /// One of the templates, with its operands filled in.
    fn fill(&mut self, templates: &[&str], ty: &Type, scope: &Scope) -> String {
        let template = self.pick(templates).replace('@', &ty.to_string());
        let (other, parameter) = (self.any_type(scope), self.name());
        let [integer, unsigned, signed, float] =
            [&INTEGERS[..], &INTEGERS[..4], &INTEGERS[4..8], &FLOATS]
                .map(|names| Type::Scalar(self.pick(names)));
        let mut text = String::new();
        for (at, piece) in template.split('$').enumerate() {
            let (hole, rest) = piece.split_at(at.min(1));
            let operand = match (&*hole.to_uppercase(), ty) {
                ("", _) => None,
                ("V", Type::Option(payload)) => Some((**payload).clone()),
                ("O", _) => Some(ty.optional()),
                ("B", _) => Some(BOOL),
                ("A", _) => Some(other.clone()),
                ("P", _) => Some(other.optional()),
                ("I", _) => Some(integer.clone()),
                ("U", _) => Some(unsigned.clone()),
                ("S", _) => Some(signed.clone()),
                ("F" | "N", _) => Some(float.clone()),
                ("W", _) => Some(Type::Scalar("u32")),
                _ => Some(ty.clone()),
            };
            let mut inner = scope.clone();
            if hole.starts_with(char::is_lowercase) {
                (inner.returns, inner.loops) = (None, Vec::new());
            }
            if text.ends_with(&format!("|{parameter}| ")) {
                inner.declare(&parameter, &other);
            }
            let operand = operand.map_or(String::new(), |ty| self.expression(&ty, &inner));
            text += &match hole {
                "N" => format!("Some({operand}).filter(|n| !n.is_nan()).unwrap_or(1.0)"),
                _ => operand,
            };
            text += &rest.replace("|x|", &format!("|{parameter}|"));
        }
        text
    }
}
