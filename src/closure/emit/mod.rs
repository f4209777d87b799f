//! From graph to OpenCL C. No name in the output comes from the user's source.

mod body;
mod expression;

use super::budget;
use super::code::Source;
use super::lower::Lowered;
use crate::element::Type;

/// A closure as a C function that has yet to be named.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Function {
    /// The Rust types of the tables' elements, of the parameters, and last of the result.
    signature: Vec<Type>,
    returns: String,
    /// The type and name of each parameter that a caller gives.
    explicit: Vec<(String, String)>,
    /// The same for the captures and then the tables.
    pub implicit: Vec<(String, String)>,
    can_fail: bool,
    qualifiers: &'static str,
    body: String,
}

/// The type of the value in a parameter or result, which is apart from its flag.
fn payload(ty: Type) -> Type {
    match ty {
        Type::Option(payload) => *payload,
        _ => ty,
    }
}

/// A kernel may call a closure in dozens of places, and an optimiser's time grows faster than the
/// code that it is given. So the longer a closure is, the less is asked for.
fn qualifiers(steps: usize, result: Type) -> &'static str {
    // Oclgrind cannot run what inlining a returned struct leaves behind, so that is left to
    // the optimiser, which it runs without.
    let returns_struct = matches!(result, Type::Tuple(_) | Type::Struct(..));
    match steps {
        ..=64 if !returns_struct => "static inline __attribute__((always_inline))\n",
        ..=256 => "static inline\n",
        257..=1024 => "static __attribute__((noinline))\n",
        _ => concat!(
            "#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))\n",
            "__attribute__((optnone))\n",
            "#endif\n",
            "static __attribute__((noinline))\n",
        ),
    }
}

impl Function {
    pub fn new(source: &Source, lowered: &Lowered) -> Self {
        let mut explicit = Vec::new();
        for (index, &ty) in source.parameters.iter().enumerate() {
            if let Type::Option(_) = ty {
                explicit.push(("bool ".into(), format!("has{index}")));
            }
            explicit.push((payload(ty).c_name() + " ", source.names.parameter(index)));
        }
        let mut returns = payload(source.result).c_name();
        if let Type::Option(_) = source.result {
            explicit.push((returns + " *", "result".into()));
            returns = "bool".into();
        }
        let captures = (lowered.captures.iter().enumerate())
            .map(|(index, scalar)| (format!("{} ", scalar.c_name()), source.names.capture(index)));
        let tables = source.tables.iter().enumerate();
        let tables = tables.flat_map(|(index, table)| table.parameters(index));
        let elements: Vec<_> = source.tables.iter().map(|table| table.element).collect();
        Self {
            signature: [&elements, source.parameters, &[source.result]].concat(),
            returns,
            explicit,
            implicit: captures.chain(tables).collect(),
            can_fail: lowered.fault.is_some(),
            qualifiers: qualifiers(budget::steps(lowered), source.result),
            body: body::print(lowered, source.result),
        }
    }

    /// Appends the function, after those of its types that `source` lacks.
    pub fn define(&self, name: &str, source: &mut String) {
        for &ty in &self.signature {
            payload(ty).declare(source);
        }
        let parameters = self.explicit.iter().chain(&self.implicit);
        let mut parameters: Vec<_> = parameters.map(|(ty, name)| format!("{ty}{name}")).collect();
        parameters.extend(self.can_fail.then(|| "global uint *fault".into()));
        if parameters.is_empty() {
            parameters.push("void".into());
        }
        let Self { returns, body, .. } = self;
        let parameters = parameters.join(", ");
        *source += self.qualifiers;
        *source += &format!("{returns} {name}({parameters})\n{{\n{body}}}\n");
    }

    /// A macro `name` that calls `function`, adding the captures and `fault` from `closures`.
    pub fn forward(
        &self,
        name: &str,
        function: &str,
        captures: impl Iterator<Item = String>,
    ) -> String {
        let mut arguments: Vec<_> = self.explicit.iter().map(|(_, name)| name.clone()).collect();
        let parameters = arguments.join(", ");
        let implicit = captures.chain(self.can_fail.then(|| "fault".into()));
        arguments.extend(implicit.map(|name| format!("closures.{name}")));
        format!("#define {name}({parameters}) {function}({})\n", arguments.join(", "))
    }
}
