//! A closure's body as `op!` records it: constant data that rustc has already checked.
//!
//! References are transparent here, so `&` and `*` leave no trace. Types follow from operands,
//! and where they cannot, a node names a probe.

#![allow(missing_docs)]

/// A variable's number. Variables are numbered in the order of their declarations.
pub type Local = usize;
/// The number of an [`Expr::Labeled`].
pub type Label = usize;
/// An index into what the closure takes from its surroundings.
pub type Import = usize;
/// An index into the types that rustc inferred.
pub type Probe = usize;

pub enum Expr {
    Bool(bool),
    Literal(Literal, Probe),
    Local(Local),
    Import(Import),
    Tuple(&'static [Expr]),
    /// The fields as written, and the `..base`, which is `()` if there is none.
    Struct(Probe, &'static [(Member, Expr)], &'static Expr),
    Field(&'static Expr, Member),
    Variant(Variant, &'static [Expr]),
    Not(&'static Expr),
    Negate(&'static Expr),
    Binary(Operator, &'static Expr, &'static Expr),
    Cast(&'static Expr, Probe),
    /// The receiver, then the arguments.
    Method(Method, &'static [Expr]),
    /// A closure of at most one parameter, as the argument of a method.
    Lambda(Pattern, &'static Expr),
    /// A call to another op.
    Call(Import, &'static [Expr]),
    /// The entry at an index of the closure's only table. `op!` never records this.
    Lookup(&'static Expr),
    /// The entry of a table at an optional slot, which is trusted. Nor does `op!` record this.
    Read(usize, &'static Expr),
    /// Steps in order; the value is that of the last.
    Block(&'static [Expr]),
    /// Declares or assigns the pattern's variables; the value is whether it matched.
    Let(Pattern, &'static Expr),
    /// A compound assignment, such as `+=`.
    Update(Operator, Place, &'static Expr),
    If(&'static Expr, &'static Expr, &'static Expr),
    Match(&'static Expr, &'static [Arm]),
    For(&'static Loop),
    /// What `return`, `break` and `continue` leave: a closure, a loop, or a loop's body.
    Labeled(Label, &'static Expr),
    Leave(Label, &'static Expr),
    /// The `?` operator.
    Try(Label, &'static Expr),
    Panic,
}

#[derive(Clone, Copy)]
pub enum Literal {
    Integer(i128),
    /// The bits of the nearest `f32` and of the nearest `f64`.
    Float(u32, u64),
}

/// A variable, and the path to a field within it.
pub struct Place(pub Local, pub &'static [Member]);

/// A field of a tuple or a struct.
#[derive(Clone, Copy)]
pub enum Member {
    Index(usize),
    Name(&'static str),
}

pub enum Pattern {
    Wild,
    Bind(Place),
    /// `name @ pattern`.
    Both(&'static Pattern, &'static Pattern),
    Or(&'static [Pattern]),
    /// The fields of a tuple or a tuple struct, before and after a `..`.
    Tuple(&'static [Pattern], &'static [Pattern]),
    Struct(&'static [(Member, Pattern)]),
    /// A variant, and a tuple pattern for its fields.
    Variant(Variant, &'static Pattern),
    /// Matches where `value operator bound` holds.
    Compare(Operator, Bound),
}

pub enum Bound {
    Bool(bool),
    Literal(Literal),
    Constant(Import),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

pub struct Loop {
    pub pattern: Pattern,
    pub start: Expr,
    pub end: Expr,
    pub inclusive: bool,
    pub reversed: bool,
    /// The number of variables declared before the loop.
    pub outer_locals: usize,
    pub body: Expr,
}

#[derive(Clone, Copy)]
pub enum Variant {
    None,
    Some,
    Left,
    Right,
    Both,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// Methods, grouped by their receivers.
#[derive(Clone, Copy)]
pub enum Method {
    Option(OptionMethod),
    Order(OrderMethod),
    Number(NumberMethod),
    Integer(IntegerMethod),
    Float(FloatMethod),
    /// An OpenCL C function of floats whose result is exact.
    Exact(&'static str),
    /// An OpenCL C function of floats whose result is rounded.
    Rounded(&'static str),
}

/// The methods of `Option`, and those of `bool` that give one.
#[derive(Clone, Copy)]
pub enum OptionMethod {
    And,
    AndThen,
    Filter,
    Flatten,
    IsNone,
    IsNoneOr,
    IsSome,
    IsSomeAnd,
    Map,
    MapOr,
    MapOrElse,
    Or,
    OrElse,
    Then,
    ThenSome,
    Unwrap,
    UnwrapOr,
    UnwrapOrElse,
    Xor,
    Zip,
}

/// The methods of any ordered value.
#[derive(Clone, Copy)]
pub enum OrderMethod {
    Clamp,
    Max,
    Min,
    /// `(start..end).contains(&value)`, with the operands in that order.
    Contains,
    ContainsInclusive,
}

/// The methods that integers and floats share.
#[derive(Clone, Copy)]
pub enum NumberMethod {
    Abs,
    DivEuclid,
    IsZero,
    Pow,
    RemEuclid,
    SaturatingAdd,
    Signum,
    Strict(Operator),
}

#[derive(Clone, Copy)]
pub enum IntegerMethod {
    AbsDiff,
    Checked(Operator),
    CountOnes,
    CountZeros,
    DivCeil,
    IsMultipleOf,
    IsNegative,
    IsPositive,
    IsPowerOfTwo,
    LeadingZeros,
    RotateLeft,
    RotateRight,
    Saturating(Operator),
    TrailingZeros,
    UnsignedAbs,
    Wrapping(Operator),
    WrappingNeg,
}

#[derive(Clone, Copy)]
pub enum FloatMethod {
    Fract,
    FromBits,
    IsFinite,
    IsInfinite,
    IsNan,
    IsSignNegative,
    IsSignPositive,
    Recip,
    RoundTiesEven,
    ToBits,
}
