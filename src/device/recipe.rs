//! A program's recipe: units of `cl/`, and the constants, types and closures that they need.
//!
//! A recipe is a few words that serve as the cache key. It becomes text only on a miss.

use std::fmt::Write;
use std::hash::{Hash, Hasher};
use std::ptr;

use smallvec::SmallVec;

use super::{Context, Schedule};
use crate::cl::prelude::{base, group, operand, pocl_builtins, search};
use crate::closure::Closure;
use crate::element::{Scalar, Type};
use crate::{Error, Result, Value};

/// The code of a unit: what both schedules share, and what each adds. Each is one `static`.
pub(crate) struct Text {
    pub name: &'static str,
    pub shared: Option<&'static str>,
    pub cpu: Option<&'static str>,
    pub gpu: Option<&'static str>,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Text(&'static Text),
    Define(&'static str, u64),
    Element(&'static str, Type),
    Values(&'static str, Option<Type>),
    Closure(&'static str, usize),
}

/// Only the generated `Unit`s add to one, so nothing that a unit declares can be left out.
#[derive(Default)]
#[must_use]
pub(crate) struct Recipe<'a> {
    pub(super) parts: SmallVec<[Part; 20]>,
    pub(super) closures: Vec<(&'static str, &'a Closure)>,
}

impl<'a> Recipe<'a> {
    pub fn has(&self, text: &'static Text) -> bool {
        self.parts.contains(&Part::Text(text))
    }

    pub fn text(&mut self, text: &'static Text) {
        if !self.has(text) {
            self.parts.push(Part::Text(text));
        }
    }

    pub fn define(&mut self, name: &'static str, value: u64) {
        self.parts.push(Part::Define(name, value));
    }

    pub fn element(&mut self, name: &'static str, ty: Type) {
        self.parts.push(Part::Element(name, ty));
    }

    /// Names the type `T` of an array, or `None` for a pattern, which stores no values.
    /// It also defines `T_STORED`, and `read_T(operand, k)`, which is `true` throughout a pattern.
    pub fn values(&mut self, name: &'static str, stored: Option<Type>) {
        self.parts.push(Part::Values(name, stored));
    }

    /// Makes a closure callable as `name` wherever `closures` is in scope.
    pub fn closure(&mut self, name: &'static str, closure: &'a Closure) {
        self.closures.push((name, closure));
        self.parts.push(Part::Closure(name, closure.id()));
    }

    pub fn extend(&mut self, other: &Self) {
        self.parts.extend_from_slice(&other.parts);
        self.closures.extend_from_slice(&other.closures);
    }

    pub fn can_fail(&self) -> bool {
        self.any_closure(Closure::can_fail)
    }

    pub fn loops(&self) -> bool {
        self.any_closure(Closure::loops)
    }

    fn any_closure(&self, test: impl Fn(&Closure) -> bool) -> bool {
        self.closures.iter().any(|(_, closure)| test(closure))
    }

    fn types(&self) -> impl Iterator<Item = Type> {
        self.parts.iter().filter_map(|part| match *part {
            Part::Element(_, ty) => Some(ty),
            Part::Values(_, stored) => Some(stored.unwrap_or(bool::TYPE)),
            _ => None,
        })
    }

    /// The context's work-group size, lowered until a few elements for each item fit local memory.
    pub(super) fn group_size(&self, ctx: &Context) -> u32 {
        let widest = self.types().map(Type::size).max().unwrap_or(0) as u32;
        let fitting = ctx.machine().local_bytes / (2 * widest + 56);
        ctx.machine().group_size.min(1 << fitting.max(1).ilog2())
    }

    /// The whole program: the prelude, and then the recipe's own parts.
    pub(super) fn source(&self, ctx: &Context) -> Result<String> {
        self.types().try_for_each(|ty| ctx.ensure_supports(ty))?;
        if self.any_closure(Closure::uses_f64) {
            ctx.ensure_supports(Type::Scalar(Scalar::F64))?;
        }
        let base = base::Unit {
            group_size: self.group_size(ctx),
            local_bytes: ctx.machine().local_bytes,
            has_f64: ctx.device().has_f64,
            closures_loop: self.loops(),
            may_speculate: !self.any_closure(|closure| !closure.is_harmless()),
        };
        let (mut prelude, mut source) = (Recipe::default(), String::new());
        if ctx.device().skips_header() {
            pocl_builtins::Unit.add_to(&mut prelude);
        }
        base.add_to(&mut prelude);
        group::Unit.add_to(&mut prelude);
        search::Unit.add_to(&mut prelude);
        operand::Unit.add_to(&mut prelude);
        prelude.append_to(&mut source, ctx.schedule())?;
        self.append_to(&mut source, ctx.schedule())?;
        Ok(source)
    }

    fn append_to(&self, source: &mut String, schedule: Schedule) -> Result<()> {
        *source += "#line 1 \"given\"\n";
        self.types().for_each(|ty| ty.declare(source));
        self.parts.iter().for_each(|part| declare(source, part));
        if !self.closures.is_empty() {
            self.append_closures(source);
        }
        for part in &self.parts {
            let Part::Text(text) = part else { continue };
            let (own, other) = match schedule {
                Schedule::Cpu => (text.cpu, text.gpu),
                Schedule::Gpu => (text.gpu, text.cpu),
            };
            if own.is_none() && other.is_some() {
                let log = format!("cl/{} has no code for the {schedule} schedule", text.name);
                return Err(Error::Build { log });
            }
            source.extend(text.shared.into_iter().chain(own));
        }
        Ok(())
    }

    /// The closures' functions, and the struct `Closures` of all that they captured.
    fn append_closures(&self, source: &mut String) {
        let mut fields = vec![("global uint *", "fault".to_owned())];
        for (name, closure) in &self.closures {
            closure.emit(name, source);
            fields.extend(closure.parameters(name));
        }
        let declared = Vec::from_iter(fields.iter().map(|(ty, name)| format!("{ty}{name}")));
        let names = Vec::from_iter(fields.iter().map(|(_, name)| name.as_str()));
        _ = writeln!(source, "typedef struct {{ {}; }} Closures;", declared.join("; "));
        _ = writeln!(source, "#define Closures_PARAMS(p, q) {}", declared.join(", "));
        _ = writeln!(source, "#define Closures_VALUE(p) {{{}}}", names.join(", "));
    }
}

pub(super) fn definition(name: &str, value: u64) -> String {
    format!("#define {name} {value:#x}\n")
}

fn declare(source: &mut String, part: &Part) {
    match *part {
        Part::Define(name, value) => *source += &definition(name, value),
        Part::Element(name, ty) => _ = writeln!(source, "typedef {} {name};", ty.c_name()),
        Part::Values(name, stored) => {
            declare(source, &Part::Element(name, stored.unwrap_or(bool::TYPE)));
            let value = stored.map_or("(uchar)1", |_| "(operand).values[k]");
            _ = writeln!(source, "#define read_{name}(operand, k) ({value})");
            _ = writeln!(source, "#define {name}_STORED {}", u8::from(stored.is_some()));
        }
        Part::Text(_) | Part::Closure(..) => {}
    }
}
