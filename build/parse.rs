//! The declarations in one file of OpenCL C. Each begins at the start of a line.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct File {
    /// Its path within `cl/`.
    pub name: String,
    /// Its text, less the comments.
    pub code: String,
    pub includes: Vec<String>,
    pub externs: Vec<Field>,
    /// The name of each enum, and its variants.
    pub enums: Vec<(String, Vec<String>)>,
    /// The name and the value of each `enum { NAME = 1 };`.
    pub constants: Vec<(String, String)>,
    pub structs: Vec<Struct>,
    pub kernels: Vec<Struct>,
}

/// A struct and its fields, or a kernel and its parameters.
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
    /// As it stands in the code: a struct's fields, or a kernel up to its `{`.
    pub text: String,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: String,
    /// What comes before the name: up to the type or its `*`, and the qualifiers after that.
    pub declared_as: (String, String),
    pub is_pointer: bool,
    pub is_optional: bool,
}

impl File {
    pub fn parse(name: String, text: &str) -> Self {
        let lines = text.lines().map(|line| line.split("//").next().unwrap_or(line).trim_end());
        let code: String = lines.flat_map(|line| ["\n", line]).collect();
        let all = |start: &'static str, end: char| {
            let rests = code.split(start).skip(1);
            rests.filter_map(move |rest| rest.split_once(end))
        };
        let name_in = |rest: &str| words(rest).next().unwrap_or_default().to_owned();
        let mut file = Self { name, ..Self::default() };
        file.includes.extend(all("\n#include \"", '"').map(|(unit, _)| unit.into()));
        file.externs.extend(all("\nextern ", ';').flat_map(|(text, _)| fields(text)));
        for (variants, rest) in all("\ntypedef enum {", '}') {
            file.enums.push((name_in(rest), words(variants).map(String::from).collect()));
        }
        for (constants, _) in all("\nenum {", '}') {
            let pairs = constants.split(',').filter_map(|pair| pair.split_once('='));
            file.constants.extend(pairs.map(|(name, value)| (name_in(name), value.into())));
        }
        for (text, rest) in all("\ntypedef struct {", '}') {
            let lines = String::from_iter(text.lines().filter(|line| !line.starts_with('#')));
            let fields = lines.split(';').flat_map(fields).collect();
            file.structs.push(Struct { name: name_in(rest), fields, text: text.into() });
        }
        for (text, _) in all("\nKERNEL ", '{') {
            let parameters = text.split(['(', ',', ')']).skip(1).flat_map(fields).collect();
            file.kernels.push(Struct {
                name: name_in(text),
                fields: parameters,
                text: text.into(),
            });
        }
        Self { code, ..file }
    }

    pub fn unit(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    pub fn schedule(&self) -> Option<&'static str> {
        ["cpu", "gpu"].into_iter().find(|it| self.name.ends_with(&format!(".{it}.cl")))
    }

    pub fn is_prelude(&self) -> bool {
        self.name.starts_with("prelude/")
    }

    /// The names in capitals or after `#ifdef`, other than OpenCL's and the compiler's.
    pub fn constants_used(&self) -> BTreeSet<&str> {
        let lines = self.code.lines().filter(|line| !line.starts_with("#pragma"));
        let is_constant = |word: &&str| {
            let is_built_in = word.starts_with("CLK_") || word.ends_with("_MAX");
            let is_capital = word.starts_with(char::is_uppercase) && word.to_uppercase() == *word;
            is_capital && word.len() > 1 && !is_built_in
        };
        let tests = ["#ifdef ", "defined("].map(|test| self.code.split(test).skip(1));
        let tested = tests.into_iter().flatten().filter_map(|rest| words(rest).next());
        let tested = tested.filter(|name| !name.starts_with("__"));
        lines.flat_map(words).filter(is_constant).chain(tested).collect()
    }

    pub fn provides(&self, constant: &str) -> bool {
        let defined = self.code.split("\n#define ").skip(1).filter_map(|it| words(it).next());
        let variants = self.enums.iter().flat_map(|(_, variants)| variants);
        let given = self.externs.iter().map(|given| &given.name);
        let declared = variants.chain(given).chain(self.constants.iter().map(|it| &it.0));
        let constant = constant.strip_suffix("_STORED").unwrap_or(constant);
        defined.chain(declared.map(String::as_str)).any(|name| name == constant)
    }
}

impl Struct {
    /// Whether two kernels take the same parameters.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let key = |it: &Field| (it.name.clone(), it.ty.clone(), it.is_pointer, it.is_optional);
        self.fields.iter().map(key).eq(other.fields.iter().map(key))
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

/// One declaration, such as `uint rows, columns` or `global const uint *optional ids`.
fn fields(text: &str) -> Vec<Field> {
    let (first, others) = text.split_once(',').unwrap_or((text, ""));
    let mut parts: Vec<_> = words(first).collect();
    let is_optional = parts.contains(&"optional");
    parts.retain(|word| *word != "optional");
    let Some(at) = parts.iter().position(|word| !["global", "const", "volatile"].contains(word))
    else {
        return Vec::new();
    };
    let (name, is_pointer) = (parts.pop().unwrap_or_default(), first.contains('*'));
    let ty = parts[..=at].join(" ") + if is_pointer { " *" } else { " " };
    let field = |name: &str| Field {
        name: name.into(),
        ty: parts[at].into(),
        declared_as: (ty.clone(), parts[at + 1..].join(" ")),
        is_pointer,
        is_optional,
    };
    [name].into_iter().chain(words(others)).map(field).collect()
}
