//! Types, variables and literals, and the frame of a random closure.

use std::fmt;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::compare::Sample;

pub const INTEGERS: [&str; 10] =
    ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "usize", "isize"];
pub const FLOATS: [&str; 2] = ["f32", "f64"];
pub const BOOL: Type = Type::Scalar("bool");
/// How many expressions share a large closure, and so a program.
const ARMS: u32 = 40;

#[derive(Clone, PartialEq)]
pub enum Type {
    Scalar(&'static str),
    Option(Box<Type>),
    Pair(Box<[Type; 2]>),
}

impl Type {
    pub fn optional(&self) -> Self {
        Self::Option(self.clone().into())
    }

    /// Whether it is `Ord`.
    pub fn lacks_floats(&self) -> bool {
        !self.to_string().contains('f')
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(name) => f.write_str(name),
            Self::Option(payload) => write!(f, "Option<{payload}>"),
            Self::Pair(fields) => write!(f, "({}, {})", fields[0], fields[1]),
        }
    }
}

/// A variable, or a field of one.
#[derive(Clone)]
pub struct Place {
    pub path: String,
    pub ty: Type,
}

/// What the code being written can see, and where it can jump to.
#[derive(Clone, Default)]
pub struct Scope {
    pub places: Vec<Place>,
    /// The closure's result, unless this is inside a method's closure.
    pub returns: Option<Type>,
    pub loops: Vec<String>,
    /// How many more levels the code may have.
    pub depth: u32,
}

impl Scope {
    pub fn deeper(&self) -> Self {
        let depth = self.depth.saturating_sub(1);
        Self { depth, ..self.clone() }
    }

    pub fn declare(&mut self, path: &str, ty: &Type) {
        if let Type::Pair(fields) = ty {
            (0..2).for_each(|at| self.declare(&format!("{path}.{at}"), &fields[at]));
        }
        self.places.push(Place { path: path.into(), ty: ty.clone() });
    }
}

pub struct Writer {
    random: Pcg64Mcg,
    names: u32,
}

impl Writer {
    pub fn below(&mut self, end: u32) -> u32 {
        self.random.random_range(0..end)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.random).unwrap().clone()
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// A type that a vector can hold.
    fn element(&mut self, depth: u32) -> Type {
        match self.below(8) {
            _ if depth > 0 => Type::Pair([self.element(depth - 1), self.element(depth / 2)].into()),
            0 => BOOL,
            1 | 2 => Type::Scalar(self.pick(&FLOATS)),
            _ => Type::Scalar(self.pick(&INTEGERS[..8])),
        }
    }

    /// Any type, and often that of a variable.
    pub fn any_type(&mut self, scope: &Scope) -> Type {
        match self.below(12) {
            0 => self.any_type(scope).optional(),
            1 => Type::Pair([self.any_type(scope), self.element(0)].into()),
            2 => Type::Scalar(self.pick(&INTEGERS)),
            3..6 => self.element(0),
            _ => self.pick(&scope.places).ty,
        }
    }

    /// An integer at an edge of its type's range.
    pub fn integer(&mut self, name: &str) -> i128 {
        let unused = 128 - name[1..].parse().unwrap_or(64);
        let high = i128::from(i64::sample(&mut self.random)) << unused;
        match name.starts_with('i') {
            true => high >> unused,
            false => (high as u128 >> unused) as i128,
        }
    }

    pub fn literal(&mut self, name: &str) -> String {
        let float = match name {
            "bool" => return (self.below(2) == 0).to_string(),
            "f32" => f32::sample(&mut self.random).into(),
            "f64" => f64::sample(&mut self.random),
            _ if self.below(8) == 0 => return format!("{name}::{}", self.pick(&["MIN", "MAX"])),
            _ => return format!("({}_{name})", self.integer(name)),
        };
        match float.is_finite() {
            true => format!("({float:e}_{name})"),
            false => format!("{name}::{}", self.pick(&["NAN", "INFINITY", "NEG_INFINITY"])),
        }
    }

    /// Statements that deal with an absent operand in one of the ways that people do.
    fn opening(&mut self, operand: &str, ty: &Type, scope: &mut Scope) -> String {
        let (name, inner) = (self.name(), Scope { depth: 0, ..scope.clone() });
        let result = self.expression(scope.returns.as_ref().unwrap(), &inner);
        let text = match self.below(6) {
            0 => format!("let {name} = {operand}?;"),
            1 => format!("let Some({name}) = {operand} else {{ return {result} }};"),
            2 => format!("let {name} = {operand}.unwrap_or_default();"),
            _ => format!("let {name} = {operand}.unwrap_or({});", self.expression(ty, &inner)),
        };
        scope.declare(&name, ty);
        text
    }
}

/// A function `case_{seed}`, which tells whether its closure agrees. An even seed gives many deep
/// expressions, and an odd one a small closure, of which presence analysis can prove more.
pub fn case(seed: u64) -> String {
    let writer = &mut Writer { random: Pcg64Mcg::seed_from_u64(seed), names: 0 };
    let is_large = seed.is_multiple_of(2);
    let [mut left, mut right, mut result, captured] =
        [2, 2, 1, 1].map(|depth| writer.element(depth));
    if !is_large {
        result = writer.element(0);
        (left, right) = (result.clone(), result.clone());
    }
    let mut scope = Scope { returns: Some(result.optional()), ..Scope::default() };
    scope.declare("l", &left.optional());
    scope.declare("r", &right.optional());
    scope.declare("c", &captured);

    let mut body = String::from(writer.pick(&[
        "",
        "if l.is_none() && r.is_none() { return None; }",
        "if let (None, None) = (l, r) { return None; }",
        "assert!(l.is_some() || r.is_none());",
    ]));
    let arms = if is_large { ARMS } else { 1 };
    for (operand, ty) in [("l", &left), ("r", &right)] {
        if is_large || writer.below(3) == 0 {
            body += &writer.opening(operand, ty, &mut scope);
        }
    }
    scope.depth = if is_large { 3 } else { 2 };
    let mut arm = || match is_large && writer.below(4) > 0 {
        true => format!("Some({})", writer.expression(&result, &scope)),
        false => writer.expression(&result.optional(), &scope),
    };
    body += "match arm {\n";
    (1..arms).for_each(|number| body += &format!("{number} => {},\n", arm()));
    body += &format!("_ => {},\n}}", arm());
    let closure =
        format!("|l: Option<{left}>, r: Option<{right}>| -> Option<{result}> {{ {body} }}");
    format!(
        "fn case_{seed}() -> bool {{\n\
         macro_rules! both {{ ($($code:tt)*) => {{ (move $($code)*, sparsecl::op!($($code)*)) }} }}\n\
         compare::compare({seed}, {arms}, |arm, c: {captured}| both!({closure}))\n}}\n"
    )
}
