//! A closure put together at run time, as a flat list of calls to others and reads of tables.
//!
//! Unlike nested `op!`s it needs no Rust types, uses a value any number of times at no cost, and
//! is lowered without recursion however long it is. Equal lists share their code.

use super::site::{Site, Tree};
use super::tree::{Expr, Import, Local, Pattern, Place, Variant};
use super::{Closure, Table, TableLayout};
use crate::element::Type;
use smallvec::SmallVec;

/// A parameter or a result.
#[derive(Clone, Copy, Hash)]
pub enum Port {
    Plain(Type),
    Optional(Type),
}

/// One of the values of a [`Composer`].
#[derive(Clone, Copy, Hash)]
pub struct Handle(Local);

/// A closure that a [`Composer`] can call. Its captures are passed once, however often it is called.
#[derive(Clone, Copy, Hash)]
pub struct Inlined(Import);

#[derive(Hash)]
enum Statement {
    Call(Inlined, SmallVec<[Handle; 3]>),
    Read(usize, TableLayout, Handle),
    Option(Option<Handle>),
}

/// The caller answers for the types: nothing checks them.
pub struct Composer {
    site: Site,
    parameters: SmallVec<[(&'static str, Port); 3]>,
    /// For each import, what its captures are called, and their number.
    labels: Vec<(&'static str, usize)>,
    statements: Vec<Statement>,
}

impl Composer {
    /// Starts a closure whose parameters have these names in the C code.
    pub fn new<const N: usize>(parameters: [(&'static str, Port); N]) -> (Self, [Handle; N]) {
        let composer = Self {
            site: Site::empty(),
            parameters: parameters.into_iter().collect(),
            labels: Vec::new(),
            statements: Vec::new(),
        };
        (composer, std::array::from_fn(Handle))
    }

    fn push(&mut self, statement: Statement) -> Handle {
        self.statements.push(statement);
        Handle(self.parameters.len() + self.statements.len() - 1)
    }

    /// Makes `closure` callable. In the C code, its captures are `label` and a number.
    pub fn inline(&mut self, label: &'static str, closure: &Closure) -> Inlined {
        self.site.inline(closure);
        self.labels.push((label, closure.captures.len()));
        Inlined(self.labels.len() - 1)
    }

    pub fn call(&mut self, callee: Inlined, arguments: &[Handle]) -> Handle {
        self.push(Statement::Call(callee, arguments.into()))
    }

    /// The entry at `slot`, an `Option<u64>` that is **not checked** against the table's size.
    pub fn read(&mut self, table: &Table, layout: TableLayout, slot: Handle) -> Handle {
        let number = self.site.number(table, layout);
        self.push(Statement::Read(number, layout, slot))
    }

    /// `Some(value)` or `None`.
    pub fn option(&mut self, value: Option<Handle>) -> Handle {
        self.push(Statement::Option(value))
    }

    pub fn finish(self, result: Handle, port: Port) -> Closure {
        let (parameters, statements) = (&self.parameters, &self.statements);
        let recipe = (parameters, statements, &self.labels, result, port);
        self.site.finish_composed(recipe, || {
            let bind = |local| Pattern::Bind(Place(local, &[]));
            let assign = |(local, step): (_, &Statement)| Expr::Let(bind(local), leak(step.expr()));
            let body = (parameters.len()..).zip(statements).map(assign);
            let tree = Tree {
                text: "a composed closure",
                parameters: leak(Pattern::Tuple(leak_all((0..parameters.len()).map(bind)), &[])),
                body: leak(Expr::Block(leak_all(body.chain([result.expr()])))),
                locals: parameters.len() + statements.len(),
                probes: Vec::new(),
            };
            let labels = self.labels.iter();
            let captures = labels.flat_map(|&(label, count)| std::iter::repeat_n(label, count));
            let names = Names {
                parameters: parameters.iter().map(|&(name, _)| name).collect(),
                captures: captures.collect(),
            };
            let types = leak_all(parameters.iter().map(|(_, port)| port.ty()));
            (tree, types, port.ty(), names)
        })
    }
}

/// What the C code calls a closure's parameters and captures, where not `arg0` and `capture0`.
#[derive(Default)]
pub struct Names {
    parameters: Vec<&'static str>,
    captures: Vec<&'static str>,
}

impl Names {
    pub fn parameter(&self, index: usize) -> String {
        let name = self.parameters.get(index);
        name.map_or_else(|| format!("arg{index}"), |&name| name.into())
    }

    pub fn capture(&self, index: usize) -> String {
        format!("{}{index}", self.captures.get(index).unwrap_or(&"capture"))
    }
}

// Code lives as long as the process, as an `op!`'s constant tree does.
fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_all<T>(values: impl Iterator<Item = T>) -> &'static [T] {
    Box::leak(values.collect())
}

impl Port {
    fn ty(self) -> Type {
        match self {
            Self::Plain(ty) => ty,
            Self::Optional(ty) => Type::Option(leak(ty)),
        }
    }
}

impl Handle {
    fn expr(self) -> Expr {
        Expr::Local(self.0)
    }
}

impl Statement {
    fn expr(&self) -> Expr {
        let all = |handles: &[Handle]| leak_all(handles.iter().map(|handle| handle.expr()));
        match self {
            Self::Call(callee, arguments) => Expr::Call(callee.0, all(arguments)),
            Self::Read(table, _, slot) => Expr::Read(*table, leak(slot.expr())),
            Self::Option(Some(value)) => Expr::Variant(Variant::Some, all(&[*value])),
            Self::Option(None) => Expr::Variant(Variant::None, &[]),
        }
    }
}
