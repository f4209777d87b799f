//! Symbolic values: Rust values whose scalars are nodes of the graph.

use crate::closure::graph::{Graph, Node};
use crate::closure::tree::{Member, Operator};
use crate::element::{Scalar, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Symbolic {
    /// Never observed, such as the payload of a `None`. It stands in for any type.
    Undefined,
    Scalar(Node),
    Tuple(Vec<Symbolic>),
    /// The fields in the order of their declaration, and their names if they have any.
    Struct(Vec<Symbolic>, &'static [&'static str]),
    /// A flag and a payload.
    Option(Node, Box<Symbolic>),
}

impl Symbolic {
    pub const UNIT: Self = Self::Tuple(Vec::new());

    pub fn option(flag: Node, payload: Self) -> Self {
        let payload = if flag == Node::FALSE { Self::Undefined } else { payload };
        Self::Option(flag, Box::new(payload))
    }

    pub fn some(payload: Self) -> Self {
        Self::option(Node::TRUE, payload)
    }

    pub fn none() -> Self {
        Self::option(Node::FALSE, Self::Undefined)
    }

    /// A value of type `ty`. `leaf` gives each scalar in turn, from its type and its C member path.
    pub fn build(ty: Type, path: &str, leaf: &mut impl FnMut(Scalar, String) -> Node) -> Self {
        let mut fields = || {
            let field = |(index, ty)| Self::build(ty, &format!("{path}.f{index}"), leaf);
            ty.fields().enumerate().map(field).collect()
        };
        match ty {
            Type::Scalar(scalar) => Self::Scalar(leaf(scalar, path.into())),
            Type::Tuple(_) => Self::Tuple(fields()),
            Type::Struct(_, names) => Self::Struct(fields(), names),
            Type::Option(&payload) => {
                let flag = leaf(Scalar::Bool, format!("{path}.f0"));
                Self::option(flag, Self::build(payload, &format!("{path}.f1"), leaf))
            }
        }
    }

    pub fn as_scalar(&self) -> Option<Node> {
        match *self {
            Self::Scalar(node) => Some(node),
            _ => None,
        }
    }

    /// The flag and payload of an `Option`. Any other value is present, and is its own payload.
    pub fn as_entry(&self) -> (Node, &Self) {
        match self {
            Self::Option(flag, payload) => (*flag, payload),
            _ => (Node::TRUE, self),
        }
    }

    /// Those of a tuple or a struct.
    pub fn fields(&self) -> &[Self] {
        match self {
            Self::Tuple(fields) | Self::Struct(fields, _) => fields,
            _ => &[],
        }
    }

    fn with_fields(&self, fields: Vec<Self>) -> Self {
        match self {
            Self::Struct(_, names) => Self::Struct(fields, names),
            _ => Self::Tuple(fields),
        }
    }

    pub fn field(&self, index: usize) -> &Self {
        self.fields().get(index).unwrap_or(&Self::Undefined)
    }

    fn position(&self, member: Member) -> Option<usize> {
        match (member, self) {
            (Member::Index(index), _) => Some(index),
            (Member::Name(name), Self::Struct(_, names)) => {
                names.iter().position(|&own| own == name)
            }
            _ => None,
        }
    }

    pub fn member(&self, member: Member) -> &Self {
        self.position(member).map_or(&Self::Undefined, |index| self.field(index))
    }

    pub fn member_mut(&mut self, member: Member) -> Option<&mut Self> {
        let index = self.position(member)?;
        match self {
            Self::Tuple(fields) | Self::Struct(fields, _) => fields.get_mut(index),
            _ => None,
        }
    }

    pub fn nodes(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        self.map(&mut |node| {
            nodes.push(node);
            node
        });
        nodes
    }

    pub fn map(&self, change: &mut impl FnMut(Node) -> Node) -> Self {
        match self {
            Self::Undefined => Self::Undefined,
            Self::Scalar(node) => Self::Scalar(change(*node)),
            Self::Tuple(fields) | Self::Struct(fields, _) => {
                self.with_fields(fields.iter().map(|field| field.map(change)).collect())
            }
            Self::Option(flag, payload) => Self::option(change(*flag), payload.map(change)),
        }
    }

    /// Combines two values of one type, scalar by scalar.
    pub fn zip(&self, other: &Self, join: &mut impl FnMut(Node, Side) -> Node) -> Self {
        match (self, other) {
            (Self::Scalar(left), Self::Scalar(right)) => {
                Self::Scalar(join(*left, Side::Beside(*right)))
            }
            (Self::Tuple(left), Self::Tuple(right))
            | (Self::Struct(left, _), Self::Struct(right, _)) => {
                let pairs = left.iter().zip(right);
                self.with_fields(pairs.map(|(left, right)| left.zip(right, join)).collect())
            }
            (Self::Option(left_flag, left), Self::Option(right_flag, right)) => {
                Self::option(join(*left_flag, Side::Beside(*right_flag)), left.zip(right, join))
            }
            (Self::Undefined, _) => other.map(&mut |node| join(node, Side::RightOnly)),
            _ => self.map(&mut |node| join(node, Side::LeftOnly)),
        }
    }
}

/// Where a scalar stands in [`Symbolic::zip`].
pub enum Side {
    /// On the left, with this on the right.
    Beside(Node),
    LeftOnly,
    RightOnly,
}

impl Graph {
    /// `if condition { yes } else { no }`.
    pub fn choose(&mut self, condition: Node, yes: &Symbolic, no: &Symbolic) -> Symbolic {
        match condition {
            Node::TRUE => yes.clone(),
            Node::FALSE => no.clone(),
            _ => yes.zip(no, &mut |node, side| match side {
                Side::Beside(other) => self.select(condition, node, other),
                Side::LeftOnly | Side::RightOnly => node,
            }),
        }
    }

    /// `first.or(second)`, for `Option`s.
    pub fn first_present(&mut self, first: &Symbolic, second: &Symbolic) -> Symbolic {
        let (flag, payload) = first.as_entry();
        self.choose(flag, &Symbolic::some(payload.clone()), second)
    }

    /// The result of `operator`, if it is a comparison.
    pub fn compare(
        &mut self,
        operator: Operator,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Option<Node> {
        Some(match operator {
            Operator::Eq => self.same(left, right),
            Operator::Ne => {
                let same = self.same(left, right);
                self.not(same)
            }
            Operator::Lt => self.precedes(left, right, Node::FALSE),
            Operator::Le => self.precedes(left, right, Node::TRUE),
            Operator::Gt => self.precedes(right, left, Node::FALSE),
            Operator::Ge => self.precedes(right, left, Node::TRUE),
            _ => return None,
        })
    }

    fn same(&mut self, left: &Symbolic, right: &Symbolic) -> Node {
        match (left, right) {
            (&Symbolic::Scalar(left), &Symbolic::Scalar(right)) => self.equal(left, right),
            (Symbolic::Tuple(left), Symbolic::Tuple(right))
            | (Symbolic::Struct(left, _), Symbolic::Struct(right, _)) => {
                left.iter().zip(right).fold(Node::TRUE, |so_far, (left, right)| {
                    let same = self.same(left, right);
                    self.and(so_far, same)
                })
            }
            (Symbolic::Option(left_flag, left), Symbolic::Option(right_flag, right)) => {
                let payloads = self.same(left, right);
                let if_present = self.and(*right_flag, payloads);
                let if_absent = self.not(*right_flag);
                self.select(*left_flag, if_present, if_absent)
            }
            _ => Node::FALSE,
        }
    }

    /// Whether `left` is less than `right`, lexicographically; `tie` if they are equal.
    pub fn precedes(&mut self, left: &Symbolic, right: &Symbolic, tie: Node) -> Node {
        match (left, right) {
            (&Symbolic::Scalar(left), &Symbolic::Scalar(right)) => {
                if self.scalar(left) == Scalar::Bool {
                    let equal = self.equal(left, right);
                    return self.select(equal, tie, right);
                }
                let at_most = self.less_or_equal(left, right);
                let below = self.less(left, right);
                self.select(tie, at_most, below)
            }
            (Symbolic::Tuple(left), Symbolic::Tuple(right)) => {
                let pairs = left.iter().zip(right);
                pairs.rfold(tie, |tie, (left, right)| self.precedes(left, right, tie))
            }
            (Symbolic::Option(left_flag, left), Symbolic::Option(right_flag, right)) => {
                let payloads = self.precedes(left, right, tie);
                let if_present = self.and(*right_flag, payloads);
                let if_absent = self.or(*right_flag, tie);
                self.select(*left_flag, if_present, if_absent)
            }
            _ => Node::FALSE,
        }
    }
}
