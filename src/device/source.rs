//! A program's recipe: files from `cl/` under one generated header.
//!
//! A recipe is a few words that serve as the cache key. It becomes text only on a miss.

use std::fmt::Write;
use std::hash::{Hash, Hasher};
use std::ptr;

use smallvec::SmallVec;

use super::{Context, Schedule};
use crate::Result;
use crate::closure::Closure;
use crate::element::{Scalar, Type};

/// A file of OpenCL C, as each schedule sees it. Each is one `static`.
pub(crate) struct ClFile {
    pub name: &'static str,
    pub cpu: &'static str,
    pub gpu: &'static str,
}

/// `cl_file!("a.cl")` is `cl/a.cl`; `cl_file!(scheduled "a.cl")` is `cl/cpu/a.cl` or `cl/gpu/a.cl`.
macro_rules! cl_file {
    ($name:literal) => {
        $crate::device::cl_file!($name, "", "")
    };
    (scheduled $name:literal) => {
        $crate::device::cl_file!($name, "cpu/", "gpu/")
    };
    ($name:literal, $cpu:literal, $gpu:literal) => {
        $crate::device::ClFile {
            name: $name,
            cpu: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/cl/", $cpu, $name)),
            gpu: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/cl/", $gpu, $name)),
        }
    };
}
pub(crate) use cl_file;

static PRELUDE: ClFile = cl_file!("prelude.cl");
static POCL_BUILTINS: ClFile = cl_file!("pocl_builtins.cl");
static SEARCH: ClFile = cl_file!("search.cl");
static OPERAND: ClFile = cl_file!("operand.cl");
static GROUP: ClFile = cl_file!(scheduled "group.cl");

impl PartialEq for ClFile {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for ClFile {}

impl Hash for ClFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    File(&'static ClFile),
    Define(&'static str, u64),
    Element(&'static str, Type),
    Values(&'static str, Type, bool),
    Closure(&'static str, usize),
}

/// The recipe of a program.
#[derive(Default)]
#[must_use]
pub(crate) struct Source<'a> {
    pub(super) parts: SmallVec<[Part; 16]>,
    pub(super) closures: SmallVec<[(&'static str, &'a Closure); 4]>,
}

impl<'a> Source<'a> {
    pub fn new(file: &'static ClFile) -> Self {
        Self::default().file(file)
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// Appends a file.
    pub fn file(self, file: &'static ClFile) -> Self {
        self.with(Part::File(file))
    }

    /// Defines a constant.
    pub fn define(self, name: &'static str, value: impl Into<u32>) -> Self {
        self.with(Part::Define(name, value.into().into()))
    }

    /// Defines a constant if there is one, for `FROM_BITS` to read.
    pub fn define_bits(self, name: &'static str, bits: Option<u64>) -> Self {
        match bits {
            Some(bits) => self.with(Part::Define(name, bits)),
            None => self,
        }
    }

    /// Names a type.
    pub fn element(self, name: &'static str, ty: Type) -> Self {
        self.with(Part::Element(name, ty))
    }

    /// Names the type `T` of an operand, and defines `read_T(array, k)`, which is `true`
    /// throughout if no values are `stored`, and `T_STORED`.
    pub fn values(self, name: &'static str, ty: Type, stored: bool) -> Self {
        self.with(Part::Values(name, ty, stored))
    }

    /// Makes a closure callable as `name` wherever `CLOSURE_PARAMS` are in scope.
    pub fn closure(mut self, name: &'static str, closure: &'a Closure) -> Self {
        self.closures.push((name, closure));
        self.with(Part::Closure(name, closure.id()))
    }

    pub fn can_fail(&self) -> bool {
        self.closures.iter().any(|(_, closure)| closure.can_fail())
    }

    fn types(&self) -> impl Iterator<Item = Type> {
        self.parts.iter().filter_map(|part| match part {
            Part::Element(_, ty) | Part::Values(_, ty, _) => Some(*ty),
            _ => None,
        })
    }

    /// The context's work-group size, lowered until a few elements for each item fit local memory.
    pub(super) fn group_size(&self, ctx: &Context) -> usize {
        let widest = self.types().map(Type::size).max().unwrap_or(0);
        let fitting = ctx.local_bytes() / (2 * widest + 56);
        ctx.group_size().min(1 << fitting.max(1).ilog2())
    }

    pub(super) fn text(&self, ctx: &Context) -> Result<String> {
        self.types().try_for_each(|ty| ctx.ensure_supports(ty))?;
        if self.closures.iter().any(|(_, closure)| closure.uses_f64()) {
            ctx.ensure_supports(Type::Scalar(Scalar::F64))?;
        }
        let mut text = format!(
            "#define GROUP_SIZE {}\n#define LOCAL_BYTES {}\n#define HAS_F64 {}\n",
            self.group_size(ctx),
            ctx.local_bytes(),
            u8::from(ctx.device().has_f64)
        );
        let loops = self.closures.iter().any(|(_, closure)| closure.loops());
        _ = writeln!(text, "#define CLOSURES_LOOP {}", u8::from(loops));
        if ctx.device().skips_header() {
            append_file(&mut text, &POCL_BUILTINS, ctx.schedule());
        }
        for file in [&PRELUDE, &GROUP, &SEARCH, &OPERAND] {
            append_file(&mut text, file, ctx.schedule());
        }
        text += "#line 1 \"header\"\n";
        self.types().for_each(|ty| ty.declare(&mut text));
        self.parts.iter().for_each(|part| declare(&mut text, part));
        self.append_closures(&mut text);
        for part in &self.parts {
            if let Part::File(file) = part {
                append_file(&mut text, file, ctx.schedule());
            }
        }
        Ok(text)
    }

    fn append_closures(&self, text: &mut String) {
        let mut parameters = String::from("global uint *fault");
        let mut arguments = String::from("fault");
        for (name, closure) in &self.closures {
            closure.emit(name, text);
            for (ty, capture) in closure.parameters(name) {
                _ = write!(parameters, ", {ty}{capture}");
                _ = write!(arguments, ", {capture}");
            }
        }
        let is_harmless = self.closures.iter().all(|(_, it)| it.is_harmless());
        _ = writeln!(text, "#define MAY_SPECULATE {}", u8::from(is_harmless));
        _ = writeln!(text, "#define CLOSURE_PARAMS {parameters}");
        _ = writeln!(text, "#define CLOSURE_ARGS {arguments}");
    }
}

fn append_file(text: &mut String, file: &ClFile, schedule: Schedule) {
    let code = match schedule {
        Schedule::Cpu => file.cpu,
        Schedule::Gpu => file.gpu,
    };
    _ = writeln!(text, "#line 1 \"{}\"\n{code}", file.name);
}

fn declare(text: &mut String, part: &Part) {
    match *part {
        Part::Define(name, value) => _ = writeln!(text, "#define {name} {value:#x}"),
        Part::Element(name, ty) => _ = writeln!(text, "typedef {} {name};", ty.c_name()),
        Part::Values(name, ty, stored) => {
            declare(text, &Part::Element(name, ty));
            let value = if stored { "(array)[k]" } else { "(uchar)1" };
            _ = writeln!(text, "#define read_{name}(array, k) ({value})");
            _ = writeln!(text, "#define {name}_STORED {}", u8::from(stored));
        }
        Part::File(_) | Part::Closure(..) => {}
    }
}
