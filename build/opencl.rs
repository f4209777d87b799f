//! A file as the OpenCL compiler gets it, with every line where it was.
//!
//! A kernel cannot take a struct that holds pointers. So it takes the fields, as `NAME_PARAMS`
//! lists them, and begins by putting them together again with `NAME_VALUE`.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::Units;
use crate::parse::{Field, File, Struct, words};

pub fn text(units: &Units, file: &File) -> String {
    let (mut header, mut code) = (String::from("#line 1 \"generated\"\n"), file.code.clone());
    let is_struct = |field: &Field| {
        let is_given = ["Terms", "Closures"].contains(&field.ty.as_str());
        !field.is_pointer && (is_given || units.find_struct(file.unit(), &field.ty).is_some())
    };
    // The preprocessor must know an enum's variants.
    for (name, variants) in &file.enums {
        _ = writeln!(header, "typedef uint {name};");
        for (value, variant) in variants.iter().enumerate() {
            _ = writeln!(header, "#define {variant} {value}");
        }
    }
    for own in file.structs.iter().filter(|own| !own.name.ends_with("_T")) {
        header += &macros(&own.name, own, is_struct);
    }
    for name in BTreeSet::from_iter(words(&file.code).filter(|word| !word.ends_with("_T"))) {
        let instance = name.split_once('_').zip(units.find_struct(file.unit(), name));
        if let Some(((_, element), (_, generic))) = instance {
            let typedef = format!("typedef struct {{{}}} {name};\n", generic.text);
            let text = (typedef + &macros(name, generic, is_struct))
                .replace(" T *", &format!(" {element} *"));
            _ = write!(header, "#ifndef {name}_PARAMS\n{text}#endif\n");
        }
    }

    for kernel in &file.kernels {
        let (mut signature, mut values) = (String::new(), String::from(" BEGIN_KERNEL;"));
        for (written, field) in kernel.text.split_inclusive(',').zip(&kernel.fields) {
            let Field { name, ty, declared_as: (_, qualifier), .. } = field;
            if is_struct(field) {
                let parameter = format!("{ty} {qualifier} {name}").replace("  ", " ");
                signature +=
                    &written.replace(&parameter, &format!("{ty}_PARAMS({name}, {qualifier})"));
                _ = write!(values, " const {ty} {name} = {ty}_VALUE({name});");
            } else {
                signature += written;
            }
        }
        code = code.replacen(&format!("{}{{", kernel.text), &format!("{signature}{{{values}"), 1);
    }
    for generic in file.structs.iter().filter(|own| own.name.ends_with("_T")) {
        blank(&mut code, &format!("\ntypedef struct {{{}", generic.text), "_T;");
    }
    blank(&mut code, "\ntypedef enum {", ";");
    blank(&mut code, "\nextern ", ";");
    blank(&mut code, "\n#include \"", "\"");
    format!("{header}#line 1 \"{}\"{code}\n", file.name)
}

/// `q` qualifies each pointer.
fn macros(name: &str, of: &Struct, is_struct: impl Fn(&Field) -> bool) -> String {
    let (parameters, values): (Vec<_>, Vec<_>) = (of.fields.iter())
        .map(|field| {
            let (ty, flat) = (&field.ty, format!("p##__{}", field.name));
            match (is_struct(field), field.is_pointer) {
                (true, _) => (format!("{ty}_PARAMS({flat}, q)"), format!("{ty}_VALUE({flat})")),
                (_, true) => (format!("{}q {flat}", field.declared_as.0), flat),
                _ => (format!("{ty} {flat}"), flat),
            }
        })
        .unzip();
    let (parameters, values) = (parameters.join(", "), values.join(", "));
    format!("#define {name}_PARAMS(p, q) {parameters}\n#define {name}_VALUE(p) {{{values}}}\n")
}

/// Leaves only the line breaks of all that runs from a `start` to the next `end`.
fn blank(code: &mut String, start: &str, end: &str) {
    while let Some(from) = code.find(start) {
        let rest = from + start.len();
        let to = code[rest..].find(end).map_or(code.len(), |at| rest + at + end.len());
        let breaks = "\n".repeat(code[from..to].matches('\n').count());
        code.replace_range(from..to, &breaks);
    }
}
