//! From tree to graph, by running the closure on symbolic values.
//!
//! Evaluation gives `None` where control never comes back: after a `return`, a certain panic, or
//! the use of an undefined value, which only code that cannot be reached makes. It also does once
//! the budget is exhausted, and then the whole lowering is given up.

mod control;
mod float;
mod integer;
mod lookup;
mod loops;
mod method;
mod operator;
mod pattern;
mod value;

pub use value::Symbolic;

use super::ClosureFault;
use super::budget::{Budget, within_limits};
use super::code::{Import, Source};
use super::compose::Names;
use super::graph::{Graph, Node};
use super::tree::{Expr, Literal, Member, Place, Variant};
use crate::element::{Scalar, Type};
use control::Scope;
use std::collections::BTreeSet;

pub struct Lowered {
    pub graph: Graph,
    pub arguments: Vec<Symbolic>,
    pub captures: Vec<Scalar>,
    pub result: Symbolic,
    /// Whether the call fails, and the code of its first fault.
    pub fault: Option<(Node, Node)>,
}

impl Lowered {
    /// A function that does nothing.
    pub fn nothing() -> Self {
        Self {
            graph: Graph::new(Budget::default()),
            arguments: Vec::new(),
            captures: Vec::new(),
            result: Symbolic::Undefined,
            fault: None,
        }
    }

    /// The nodes that the result or a fault depends on.
    pub fn steps(&self) -> BTreeSet<Node> {
        let mut roots = self.result.nodes();
        roots.extend(self.fault.iter().flat_map(|&(failed, code)| [failed, code]));
        self.graph.needed_by(roots)
    }
}

/// Lowers a closure, unless it is beyond the limits. Given `present`, its bit `k` fixes the flag of
/// `Option` parameter `k`.
pub fn lower(source: &Source, present: Option<usize>) -> Option<Lowered> {
    within_limits(|budget| lower_into(Graph::new(budget), source, present))
}

fn lower_into(mut graph: Graph, source: &Source, present: Option<usize>) -> Option<Lowered> {
    let parameters = source.parameters.iter().enumerate();
    let arguments: Vec<_> = parameters
        .map(|(index, &ty)| argument(&mut graph, &source.names, index, ty, present))
        .collect();
    let mut captures = Vec::new();
    let tables = (0..source.tables.len()).collect();
    let environment = Environment::new(source, tables, &mut graph, &source.names, &mut captures)?;

    let mut fault = Symbolic::none();
    let result = environment.call(&mut graph, &mut fault, Node::TRUE, arguments.clone());
    let result = result.unwrap_or(match source.result {
        Type::Option(_) => Symbolic::none(),
        _ => Symbolic::Undefined,
    });
    let (failed, code) = fault.as_entry();
    let fault = code.as_scalar().map(|code| (failed, code));
    (!graph.budget.is_exhausted()).then_some(Lowered { graph, arguments, captures, result, fault })
}

fn argument(
    graph: &mut Graph,
    names: &Names,
    index: usize,
    ty: Type,
    present: Option<usize>,
) -> Symbolic {
    let name = names.parameter(index);
    let mut input = |scalar, name| graph.input(scalar, name);
    let Type::Option(&payload) = ty else {
        return Symbolic::build(ty, &name, &mut input);
    };
    let flag = match present {
        Some(flags) if flags >> index & 1 == 1 => Node::TRUE,
        Some(_) => Node::FALSE,
        None => input(Scalar::Bool, format!("has{index}")),
    };
    Symbolic::option(flag, Symbolic::build(payload, &name, &mut input))
}

/// A closure, with what it imports.
struct Environment<'a> {
    source: &'a Source,
    imports: Vec<Imported<'a>>,
    /// The number that each of its tables has in the outermost closure.
    tables: Vec<usize>,
}

enum Imported<'a> {
    Value(Symbolic),
    Callee(Environment<'a>),
}

impl<'a> Environment<'a> {
    /// Appends to `captures` the closure's own and its callees', in the order of their imports.
    fn new(
        source: &'a Source,
        tables: Vec<usize>,
        graph: &mut Graph,
        names: &Names,
        captures: &mut Vec<Scalar>,
    ) -> Option<Self> {
        graph.budget.enter()?;
        let import = |&import| {
            Some(match import {
                Import::Capture(ty) => {
                    Imported::Value(Symbolic::build(ty, "", &mut |scalar, _| {
                        captures.push(scalar);
                        graph.input(scalar, names.capture(captures.len() - 1))
                    }))
                }
                Import::Constant(ty, start) => {
                    let mut bits = source.constants[start..].iter().copied();
                    Imported::Value(Symbolic::build(ty, "", &mut |scalar, _| {
                        graph.constant(scalar, bits.next().unwrap_or_default())
                    }))
                }
                Import::Callee(callee, start) => {
                    let numbers = &source.constants[start..][..callee.tables.len()];
                    let tables = numbers.iter().map(|&own| tables[own as usize]).collect();
                    Imported::Callee(Self::new(callee, tables, graph, names, captures)?)
                }
                Import::Excessive => graph.budget.exhaust()?,
            })
        };
        let imports = source.imports.iter().map(import).collect::<Option<_>>()?;
        graph.budget.leave();
        Some(Self { source, imports, tables })
    }

    /// Inlines a call that takes place where `called` holds.
    fn call(
        &self,
        graph: &mut Graph,
        fault: &mut Symbolic,
        called: Node,
        arguments: Vec<Symbolic>,
    ) -> Option<Symbolic> {
        let tree = &self.source.tree;
        let mut frame = Frame {
            graph,
            fault,
            environment: self,
            locals: vec![Symbolic::Undefined; tree.locals],
            scopes: vec![Scope::new(None, called)],
        };
        frame.bind(tree.parameters, &Symbolic::Tuple(arguments));
        frame.evaluate(tree.body)
    }
}

/// The state of one call.
struct Frame<'a> {
    graph: &'a mut Graph,
    /// An `Option` of the first fault's code.
    fault: &'a mut Symbolic,
    environment: &'a Environment<'a>,
    locals: Vec<Symbolic>,
    /// Outermost first, and never empty.
    scopes: Vec<Scope>,
}

impl Frame<'_> {
    /// Runs one level further down, if the budget allows it.
    fn nested(&mut self, run: impl FnOnce(&mut Self) -> Option<Symbolic>) -> Option<Symbolic> {
        self.graph.budget.enter()?;
        let value = run(self);
        self.graph.budget.leave();
        value
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Symbolic> {
        self.nested(|frame| frame.evaluate_root(expr))
    }

    fn evaluate_root(&mut self, expr: &Expr) -> Option<Symbolic> {
        let Environment { source, imports, .. } = self.environment;
        let probes = &source.tree.probes;
        Some(match *expr {
            Expr::Bool(value) => Symbolic::Scalar(Node::of(value)),
            Expr::Literal(literal, probe) => self.literal(literal, probes[probe].leaves()[0]),
            Expr::Local(local) => self.locals[local].clone(),
            Expr::Import(import) => self.imported(import)?,
            Expr::Tuple(fields) => Symbolic::Tuple(self.evaluate_all(fields)?),
            Expr::Struct(probe, fields, base) => self.structure(probes[probe], fields, base)?,
            Expr::Field(whole, member) => self.evaluate(whole)?.member(member).clone(),
            Expr::Variant(variant, fields) => construct(variant, self.evaluate_all(fields)?),
            Expr::Not(operand) => {
                let operand = self.scalar(operand)?;
                Symbolic::Scalar(self.complement(operand))
            }
            Expr::Negate(operand) => {
                let operand = self.scalar(operand)?;
                Symbolic::Scalar(self.graph.negate(operand))
            }
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                self.operate(operator, &left, &right)?
            }
            Expr::Cast(operand, probe) => match (self.evaluate(operand)?, probes[probe]) {
                (Symbolic::Scalar(node), Type::Scalar(to)) => {
                    Symbolic::Scalar(self.graph.cast(node, to))
                }
                (unchanged, _) => unchanged,
            },
            Expr::Method(method, operands) => self.method(method, operands)?,
            Expr::Lambda(..) => Symbolic::UNIT, // The method that takes it runs it.
            Expr::Call(import, arguments) => {
                let arguments = self.evaluate_all(arguments)?;
                let Imported::Callee(callee) = &imports[import] else {
                    return None;
                };
                let called = self.reached();
                callee.call(self.graph, self.fault, called, arguments)?
            }
            Expr::Lookup(index) => {
                let index = self.scalar(index)?;
                self.lookup(index)
            }
            Expr::Read(table, slot) => {
                let slot = self.evaluate(slot)?;
                match slot.as_entry() {
                    (guard, &Symbolic::Scalar(slot)) => self.read(table, guard, slot),
                    _ => Symbolic::none(),
                }
            }
            Expr::Block(steps) => self.evaluate_all(steps)?.pop().unwrap_or(Symbolic::UNIT),
            Expr::Let(ref pattern, value) => {
                let value = self.evaluate(value)?;
                Symbolic::Scalar(self.bind(pattern, &value))
            }
            Expr::Update(operator, ref place, operand) => {
                let operand = self.evaluate(operand)?;
                let old = self.place(place)?.clone();
                *self.place(place)? = self.operate(operator, &old, &operand)?;
                Symbolic::UNIT
            }
            Expr::If(condition, yes, no) => {
                let condition = self.scalar(condition)?;
                self.branch(condition, |frame| frame.evaluate(yes), |frame| frame.evaluate(no))?
            }
            Expr::Match(value, arms) => {
                let value = self.evaluate(value)?;
                self.first_match(&value, arms)?
            }
            Expr::For(range) => self.repeat(range)?,
            Expr::Labeled(label, body) => self.labeled(label, body)?,
            Expr::Leave(label, value) => {
                let value = self.evaluate(value)?;
                self.leave(label, value)?
            }
            Expr::Try(label, option) => {
                let option = self.evaluate(option)?;
                let (flag, payload) = option.as_entry();
                self.branch(
                    flag,
                    |_| Some(payload.clone()),
                    |frame| frame.leave(label, Symbolic::none()),
                )?
            }
            Expr::Panic => {
                self.fail_if(Node::TRUE, ClosureFault::Panic);
                return None;
            }
        })
    }

    fn evaluate_all(&mut self, exprs: &[Expr]) -> Option<Vec<Symbolic>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }

    fn scalar(&mut self, expr: &Expr) -> Option<Node> {
        self.evaluate(expr)?.as_scalar()
    }

    fn imported(&self, import: usize) -> Option<Symbolic> {
        match &self.environment.imports[import] {
            Imported::Value(value) => Some(value.clone()),
            Imported::Callee(_) => None,
        }
    }

    fn literal(&mut self, literal: Literal, scalar: Scalar) -> Symbolic {
        Symbolic::Scalar(match (literal, scalar) {
            (Literal::Integer(value), _) => self.graph.number(scalar, value),
            (Literal::Float(bits, _), Scalar::F32) => self.graph.constant(scalar, bits.into()),
            (Literal::Float(_, bits), _) => self.graph.constant(scalar, bits),
        })
    }

    fn structure(&mut self, ty: Type, fields: &[(Member, Expr)], base: &Expr) -> Option<Symbolic> {
        let written = fields.iter().map(|(member, value)| Some((*member, self.evaluate(value)?)));
        let written: Vec<_> = written.collect::<Option<_>>()?;
        let base = self.evaluate(base)?;
        let inherited = (0..ty.fields().count()).map(|index| base.field(index).clone());
        let mut whole = Symbolic::Struct(inherited.collect(), ty.names());
        for (member, value) in written {
            *whole.member_mut(member)? = value;
        }
        Some(whole)
    }

    fn place(&mut self, &Place(local, path): &Place) -> Option<&mut Symbolic> {
        let mut path = path.iter().copied();
        path.try_fold(&mut self.locals[local], Symbolic::member_mut)
    }
}

/// An `AtLeastOne` is a pair of `Option`s.
fn construct(variant: Variant, fields: Vec<Symbolic>) -> Symbolic {
    let mut fields = fields.into_iter();
    let mut next = || fields.next().map_or_else(Symbolic::none, Symbolic::some);
    match variant {
        Variant::None | Variant::Some => next(),
        Variant::Left | Variant::Both => Symbolic::Tuple(vec![next(), next()]),
        Variant::Right => Symbolic::Tuple(vec![Symbolic::none(), next()]),
    }
}
