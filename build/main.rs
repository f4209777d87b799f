//! Reads what the files of `cl/` declare, and writes the module `crate::cl` from it.
//! `docs/architecture.md` describes the declarations.

mod opencl;
mod parse;
mod rust;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs, io};

use parse::{File, Struct};

/// The files `name.cl`, `name.cpu.cl` and `name.gpu.cl` of each unit, by its `folder/name`.
struct Units(BTreeMap<String, Vec<File>>);

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=cl");
    let mut units = Units(BTreeMap::new());
    for folder in fs::read_dir("cl")? {
        let folder = folder?.path();
        for file in fs::read_dir(&folder).into_iter().flatten() {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == "cl") {
                let name = path.to_string_lossy()["cl/".len()..].replace('\\', "/");
                let file = File::parse(name, &fs::read_to_string(&path)?);
                units.0.entry(file.unit().into()).or_default().push(file);
            }
        }
    }
    for files in units.0.values_mut() {
        files.sort_by_key(File::schedule);
    }
    let faults = units.faults();
    faults.iter().for_each(|fault| println!("cargo::error={fault}"));
    let code = if faults.is_empty() { rust::modules(&units) } else { String::new() };
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("cl.rs"), code)
}

impl Units {
    fn files(&self) -> impl Iterator<Item = &File> {
        self.0.values().flatten()
    }

    /// The files of a unit, and of all that it includes.
    fn reach(&self, unit: &str) -> Vec<&File> {
        let own = self.0.get(unit).into_iter().flatten();
        let includes = own.clone().flat_map(|file| &file.includes);
        own.chain(includes.flat_map(|unit| self.reach(unit))).collect()
    }

    /// The same with the prelude: all that the unit may use.
    fn scope(&self, unit: &str) -> Vec<&File> {
        let prelude = self.files().filter(|file| file.is_prelude());
        self.reach(unit).into_iter().chain(prelude).collect()
    }

    /// The struct that a unit means by this name. `Slots_A` is `Slots_T`, with `A` for `T`.
    fn find_struct(&self, unit: &str, name: &str) -> Option<(&File, &Struct)> {
        let generic = name.split_once('_').map(|(stem, _)| format!("{stem}_T"));
        let name = generic.as_deref().unwrap_or(name);
        let mut scope = self.scope(unit).into_iter();
        scope.find_map(|file| Some((file, file.structs.iter().find(|it| it.name == name)?)))
    }

    /// What a C compiler would let pass, or would find only when a program is built.
    fn faults(&self) -> Vec<String> {
        let (mut faults, mut kernels) = (Vec::new(), BTreeMap::new());
        for file in self.files() {
            let (name, scope) = (&file.name, self.scope(file.unit()));
            for unit in file.includes.iter().filter(|unit| !self.0.contains_key(*unit)) {
                faults.push(format!("cl/{name} includes {unit}, which is no unit"));
            }
            if file.code.contains("/*") {
                faults.push(format!("cl/{name} has a block comment; use //"));
            }
            for constant in file.constants_used() {
                if !scope.iter().any(|file| file.provides(constant)) {
                    faults.push(format!("cl/{name} uses {constant}, which nothing declares"));
                }
            }
            for kernel in &file.kernels {
                let (first, twin) = *kernels.entry(&kernel.name).or_insert((file, kernel));
                let (own, other) = (&kernel.name, &first.name);
                if first.unit() != file.unit() {
                    faults.push(format!("cl/{other} and cl/{name} both have a kernel {own}"));
                } else if !twin.agrees_with(kernel) {
                    faults.push(format!("{own} differs between cl/{other} and cl/{name}"));
                }
            }
        }
        faults
    }
}
