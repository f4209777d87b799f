//! A Rust module for each unit: a `Unit` with a field for each thing that it needs, a struct for
//! each kernel with a field for each parameter, and the types and constants that both sides use.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::parse::{Field, File, Struct};
use crate::{Units, opencl};

/// Begins the name of a type that no kernel can take, so that rustc refuses it.
const UNKNOWN: &str = "NoKernelTakes_";

pub fn modules(units: &Units) -> String {
    let mut folders = BTreeMap::<_, String>::new();
    for (unit, files) in &units.0 {
        let (folder, name) = unit.split_once('/').unwrap_or_default();
        let module = Module { units, unit, files };
        let items = module.text() + &module.recipe() + &module.types() + &module.kernels();
        let code = folders.entry(folder).or_default();
        _ = writeln!(code, "pub mod {name} {{\nuse crate::cl::*;\n{items}}}");
    }
    let module = |(folder, code)| format!("pub mod {folder} {{\n{code}}}\n");
    folders.into_iter().map(module).collect()
}

struct Module<'a> {
    units: &'a Units,
    unit: &'a str,
    files: &'a [File],
}

/// The name and the type of each field of a Rust struct.
type Fields = Vec<(String, String)>;

fn path(unit: &str) -> String {
    format!("crate::cl::{}", unit.replace('/', "::"))
}

fn lifetime(fields: &Fields) -> &'static str {
    if fields.iter().any(|(_, ty)| ty.contains("'a")) { "<'a>" } else { "" }
}

fn declare(name: &str, fields: &Fields) -> String {
    let list = String::from_iter(fields.iter().map(|(name, ty)| format!("pub {name}: {ty}, ")));
    let body = if fields.is_empty() { ";".into() } else { format!(" {{ {list}}}") };
    format!("#[derive(Clone, Copy)]\npub struct {name}{}{body}\n", lifetime(fields))
}

impl<'a> Module<'a> {
    fn of(&self, unit: &'a str) -> Self {
        Self { unit, files: &self.units.0[unit], ..*self }
    }

    fn text(&self) -> String {
        let [shared, cpu, gpu] = [None, Some("cpu"), Some("gpu")].map(|schedule| {
            let file = self.files.iter().find(|file| file.schedule() == schedule);
            file.map(|file| opencl::text(self.units, file))
        });
        let fields =
            format!("name: {:?}, shared: {shared:?}, cpu: {cpu:?}, gpu: {gpu:?}", self.unit);
        format!("pub static TEXT: Text = Text {{ {fields} }};\n")
    }

    fn externs(&self) -> impl Iterator<Item = &'a Field> {
        self.files.iter().flat_map(|file| &file.externs)
    }

    /// Each included unit that has needs of its own is a field, unless an earlier one covers it.
    fn include(&self, met: &mut BTreeSet<&'a str>, fields: &mut Fields, steps: &mut String) {
        for unit in self.files.iter().flat_map(|file| &file.includes) {
            let (other, path) = (self.of(unit), path(unit));
            if !met.insert(unit) {
                continue;
            } else if other.externs().next().is_none() {
                other.include(met, fields, steps);
                _ = writeln!(steps, "recipe.text(&{path}::TEXT);");
                continue;
            }
            met.extend(self.units.reach(unit).into_iter().map(File::unit));
            let name = unit.rsplit('/').next().unwrap_or(unit);
            _ = writeln!(steps, "self.{name}.add_to(recipe);");
            fields.push((name.into(), format!("{path}::Unit{}", lifetime(&other.needs().0))));
        }
    }

    /// The fields of `Unit`, and the statements that add them to a recipe.
    fn needs(&self) -> (Fields, String) {
        let (mut fields, mut steps) = (Fields::new(), String::new());
        self.include(&mut BTreeSet::new(), &mut fields, &mut steps);
        for given @ Field { name, .. } in self.externs() {
            let field = name.to_snake_case();
            let (ty, step) = match given.ty.as_str() {
                "Type" => ("Type".into(), format!("element({name:?}, it)")),
                "Values" => ("Option<Type>".into(), format!("values({name:?}, it)")),
                "Closure" => ("&'a Closure".into(), format!("closure({name:?}, it)")),
                "Terms" => ("&'a crate::cl::Terms<'a>".into(), "extend(&it.recipe)".into()),
                _ => (self.by_value(&given.ty), format!("define({name:?}, it as u64)")),
            };
            let (ty, pattern) = match given.is_optional {
                true => (format!("Option<{ty}>"), "Some(it)"),
                false => (ty, "it"),
            };
            _ = writeln!(steps, "if let {pattern} = self.{field} {{ recipe.{step}; }}");
            fields.push((field, ty));
        }
        (fields, steps)
    }

    fn recipe(&self) -> String {
        let (fields, steps) = self.needs();
        let (own, other) = match lifetime(&fields) {
            "" => ("", "<'a>"),
            own => (own, ""),
        };
        declare("Unit", &fields)
            + &format!(
                "impl{own} Unit{own} {{
                pub fn add_to{other}(self, recipe: &mut Recipe<'a>) {{
                    if !recipe.has(&TEXT) {{ {steps} recipe.text(&TEXT); }}
                }}
                pub fn recipe{other}(self) -> Recipe<'a> {{
                    let mut recipe = Recipe::default(); self.add_to(&mut recipe); recipe
                }}
                pub fn build(self, ctx: &Context) -> Result<Program<'_>> {{ self.recipe().build(ctx) }}
                }}\n"
            )
    }

    fn types(&self) -> String {
        let mut code = String::new();
        for file in self.files {
            let prefix = file.schedule().filter(|_| self.files.len() > 1);
            let prefix = prefix.map_or(String::new(), |it| it.to_uppercase() + "_");
            for (name, value) in &file.constants {
                _ = writeln!(code, "pub const {prefix}{name}: u32 ={value};");
            }
            for (name, variants) in &file.enums {
                let variants = Vec::from_iter(variants.iter().map(|it| it.to_upper_camel_case()));
                let derive = "#[derive(Clone, Copy, Debug, PartialEq, Eq)]";
                _ = writeln!(code, "{derive}\npub enum {name} {{ {} }}", variants.join(", "));
                code += &argument(name, "", "list.push(&(*self as u32));");
            }
            code.extend(file.structs.iter().map(|own| self.mirror(own)));
        }
        code
    }

    /// Words beside one value of a given type can only be allocated. A struct that the host could
    /// not lay out is left to the kernels.
    fn mirror(&self, own: &Struct) -> String {
        let name = own.name.trim_end_matches("_T");
        let words = own.fields.iter().filter(|it| it.ty == "uint" && !it.is_pointer).count();
        let is_value = |it: &Field| !it.is_pointer && self.is_given(&it.ty);
        let mut ends = own.fields.first().into_iter().chain(own.fields.last());
        if own.text.contains('[') {
            return String::new();
        } else if words + 1 == own.fields.len() && ends.any(is_value) {
            let record = format!("impl Record for {name} {{ const WORDS: usize = {words}; }}");
            return format!("pub enum {name} {{}}\n{record}\n");
        }
        let fields = self.fields(own);
        if fields.iter().any(|(_, ty)| ty.contains(UNKNOWN)) {
            return String::new();
        }
        let steps = fields.iter().map(|(name, _)| format!("list.push(&self.{name});"));
        let code =
            declare(name, &fields) + &argument(name, lifetime(&fields), &String::from_iter(steps));
        if words < fields.len() {
            return code;
        }
        let names = String::from_iter(fields.iter().map(|(name, _)| format!("{name},")));
        format!("#[derive(Debug, PartialEq)]\n{code}words_as_element!({name}: {names});\n")
    }

    /// A kernel's closures leave their faults in its `status`.
    fn kernels(&self) -> String {
        let kernels = self.files.iter().flat_map(|file| &file.kernels);
        let kernels = BTreeMap::from_iter(kernels.map(|kernel| (&kernel.name, kernel)));
        let code = kernels.into_iter().map(|(name, kernel)| {
            let (ty, mut fields) = (name.to_upper_camel_case(), self.fields(kernel));
            let steps = String::from_iter(fields.iter().map(|(name, _)| match name.as_str() {
                "closures" => "list.push(&self.status); list.push(captures);".into(),
                _ => format!("list.push(&self.{name});"),
            }));
            if fields.pop_if(|(name, _)| name == "closures").is_some() {
                fields.retain(|(name, _)| name != "status");
                fields.push(("status".into(), self.by_value("Status")));
            }
            declare(&ty, &fields)
                + &format!(
                    "impl Kernel for {ty}<'_> {{
                    const NAME: &'static str = {name:?};
                    fn push_to(&self, list: &mut Arguments, captures: &Arguments) {{ {steps} }}
                    }}\n"
                )
        });
        code.collect()
    }

    fn fields(&self, of: &Struct) -> Fields {
        let field = |field: &Field| {
            let ty = match field.is_pointer {
                true => self.pointer(&field.ty),
                false => self.by_value(&field.ty),
            };
            (field.name.clone(), if field.is_optional { format!("Option<{ty}>") } else { ty })
        };
        of.fields.iter().map(field).collect()
    }

    fn is_given(&self, ty: &str) -> bool {
        let mut externs = self.units.scope(self.unit).into_iter().flat_map(|file| &file.externs);
        ty == "T" || externs.any(|it| it.name == ty && ["Type", "Values"].contains(&&*it.ty))
    }

    /// A struct of the prelude stands for the crate's own type.
    fn by_value(&self, ty: &str) -> String {
        let has_enum = |file: &&File| file.enums.iter().any(|(name, _)| name == ty);
        let of_enum = self.units.scope(self.unit).into_iter().find(has_enum);
        match (ty, of_enum, self.units.find_struct(self.unit, ty)) {
            ("ushort", ..) => "u16".into(),
            ("uint", ..) => "u32".into(),
            ("ulong", ..) => "u64".into(),
            ("bool" | "Bool", ..) => "bool".into(),
            ("Status" | "Terms", ..) => format!("&'a crate::cl::{ty}<'a>"),
            (_, Some(file), _) => format!("{}::{ty}", path(file.unit())),
            (.., Some((file, it))) if file.is_prelude() => {
                format!("&'a crate::cl::{}", it.name.trim_end_matches("_T"))
            }
            (.., Some((file, it))) => {
                let lifetime = lifetime(&self.of(file.unit()).fields(it));
                format!("{}::{ty}{lifetime}", path(file.unit()))
            }
            _ => format!("{UNKNOWN}{ty}"),
        }
    }

    fn pointer(&self, ty: &str) -> String {
        let element = match ty {
            "uchar" => "bool".into(),
            "uint4" => "(u32, u32, u32, u32)".into(),
            _ if self.is_given(ty) => return "&'a Values".into(),
            _ => self.by_value(ty),
        };
        format!("&'a Buffer<{element}>")
    }
}

fn argument(name: &str, lifetime: &str, steps: &str) -> String {
    let function = format!("fn push_to(&self, list: &mut Arguments) {{ {steps} }}");
    format!("impl{lifetime} Argument for {name}{lifetime} {{ {function} }}\n")
}
