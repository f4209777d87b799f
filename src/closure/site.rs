//! What the expansion of `op!` calls. None of it is public interface.

#![allow(missing_docs)]

use super::code::{self, Import, Key, Source};
use super::compose::Names;
use super::op::Parameters;
use super::{Captures, Closure, Op, Table, TableLayout, Tables, tree};
use crate::element::{Scalar, Value};
use smallvec::SmallVec;
use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

pub use super::pin::*;
pub use crate::element::{Type, methods::*};
pub use std::sync::Arc;

/// A closure's body, with the types of its probes.
pub struct Tree {
    pub text: &'static str,
    /// A tuple pattern for the parameters.
    pub parameters: &'static tree::Pattern,
    pub body: &'static tree::Expr,
    pub locals: usize,
    pub probes: Vec<Type>,
}

/// Collects what one evaluation of an `op!` takes from its surroundings.
pub struct Site {
    imports: SmallVec<[Import; 6]>,
    /// Whatever the code depends on, apart from the site and its types.
    variant: code::Variant,
    captures: Captures,
    tables: Tables,
    layouts: SmallVec<[TableLayout; 2]>,
}

impl Site {
    /// Other crates have only the `unsafe` way to begin.
    pub(crate) fn empty() -> Self {
        Self {
            imports: SmallVec::new(),
            variant: code::Variant::new(),
            captures: Captures::new(),
            tables: Tables::new(),
            layouts: SmallVec::new(),
        }
    }

    /// The site of an op that reads a table itself.
    pub(super) fn with_table(table: Table, layout: TableLayout) -> Self {
        let mut site = Self::empty();
        site.number(&table, layout);
        let arrays = [layout.has_indices, layout.has_flags, layout.has_values];
        site.variant.extend(arrays.map(u64::from));
        site
    }

    /// A table has one number however it is reached, so equal loads from it are one step.
    pub(super) fn number(&mut self, table: &Table, layout: TableLayout) -> usize {
        let known = self.tables.iter().position(|own| Arc::ptr_eq(own, table));
        known.unwrap_or_else(|| {
            self.tables.push(table.clone());
            self.layouts.push(layout);
            self.tables.len() - 1
        })
    }

    /// Imports a value as kernel arguments.
    pub fn capture<T: Value>(&mut self, value: T) -> T {
        self.imports.push(Import::Capture(T::TYPE));
        let mut scalars = T::TYPE.leaves().into_iter();
        // The arguments must suit the parameters, whatever a `Value` that is written by hand gives.
        value.visit_device_bits(&mut |bits| {
            self.captures.extend(scalars.next().map(|scalar| match scalar {
                Scalar::Bool => (scalar, u64::from(bits != 0)),
                _ => (scalar, bits),
            }))
        });
        self.captures.extend(scalars.map(|scalar| (scalar, 0)));
        value
    }

    /// Imports a value as part of the code.
    pub fn constant<T: Value>(&mut self, value: T) -> T {
        let start = self.variant.len();
        self.imports.push(Import::Constant(T::TYPE, start));
        value.visit_device_bits(&mut |bits| self.variant.push(bits));
        value
    }

    /// Imports an op, to be inlined.
    pub fn callee<P: Parameters, C: Callee<P>>(&mut self, callee: &C) -> Op<P, C::Result> {
        self.inline(callee.op().closure());
        callee.op().clone()
    }

    pub(super) fn inline(&mut self, closure: &Closure) {
        if closure.code.is_excessive {
            self.variant.push(0);
            self.imports.push(Import::Excessive);
            return;
        }
        let source = &closure.code.source;
        self.variant.push(std::ptr::from_ref(source).addr() as u64);
        self.imports.push(Import::Callee(source, self.variant.len()));
        for (table, &layout) in closure.tables.iter().zip(&source.tables) {
            let number = self.number(table, layout);
            self.variant.push(number as u64);
        }
        self.captures.extend_from_slice(&closure.captures);
    }

    /// The type of `tree` stands for the site and the generic arguments around it.
    pub(super) fn finish<F>(self, tree: F, parameters: Type, result: Type) -> Closure
    where
        F: FnOnce() -> Tree + 'static,
    {
        let parameters = match parameters {
            Type::Tuple(parameters) => parameters,
            _ => &[],
        };
        let describe = || (tree(), parameters, result, Names::default());
        self.find_or_compile(TypeId::of::<F>(), describe)
    }

    /// For a tree that is made at run time, of which `recipe` tells all that the imports do not.
    pub(super) fn finish_composed(
        self,
        recipe: impl Hash,
        describe: impl FnOnce() -> Description,
    ) -> Closure {
        let (imported, mut words) = (self.variant.len(), Words(self.variant));
        (recipe, imported).hash(&mut words);
        let site = Self { variant: words.0, ..self };
        site.find_or_compile(TypeId::of::<Words>(), describe)
    }

    fn find_or_compile(self, site: TypeId, describe: impl FnOnce() -> Description) -> Closure {
        let key: Key = (site, self.variant);
        let code = code::find(&key).unwrap_or_else(|| {
            let (tree, parameters, result, names) = describe();
            let source = Source {
                tree,
                imports: self.imports.into_vec(),
                constants: key.1.to_vec(),
                tables: self.layouts.into_vec(),
                parameters,
                result,
                names,
            };
            code::compile(key, source)
        });
        Closure { code, captures: self.captures, tables: self.tables }
    }
}

/// A tree, with the types of its parameters and of its result.
pub(super) type Description = (Tree, &'static [Type], Type, Names);

/// Keeps all that it is asked to hash, so that no two recipes can collide.
struct Words(code::Variant);

impl Hasher for Words {
    fn write(&mut self, bytes: &[u8]) {
        let word = |bytes: &[u8]| (bytes.iter()).fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.0.extend(bytes.chunks(8).map(word));
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

#[diagnostic::on_unimplemented(
    message = "only another `op!` can be called on the device",
    label = "this is not an `Op` that takes `{P}`",
    note = "write the function with `op!`, or call it outside and capture its result"
)]
pub trait Callee<P: Parameters> {
    type Result;

    fn op(&self) -> &Op<P, Self::Result>;
}

impl<P: Parameters, R> Callee<P> for Op<P, R> {
    type Result = R;

    fn op(&self) -> &Self {
        self
    }
}

macro_rules! callee_pointers {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<P: Parameters, C: Callee<P>> Callee<P> for $pointer {
            type Result = C::Result;

            fn op(&self) -> &Op<P, C::Result> {
                C::op(self)
            }
        }
    )*};
}
callee_pointers!(&C, &mut C, Box<C>, Arc<C>, std::rc::Rc<C>, std::sync::LazyLock<C>);

/// Learns the type that rustc infers for an expression.
#[derive(Clone, Copy)]
pub struct Probe<T>(PhantomData<T>);

pub fn probe<T: Value>() -> Probe<T> {
    Probe(PhantomData)
}

impl<T: Value> Probe<T> {
    pub fn tie(self, value: T) -> T {
        value
    }

    pub fn default_value(self) -> T
    where
        T: Default,
    {
        T::default()
    }

    pub fn inferred(self) -> Type {
        T::TYPE
    }
}

/// Strips the references from a method's receiver, by auto-dereferencing.
pub trait Receiver: Value {
    fn sparsecl_receiver(self) -> Self {
        self
    }
}

impl<T: Value> Receiver for T {}

/// No constant has this type, so a pattern of this type that is a bare name is a variable.
pub struct Variable;
