//! Prints a crate's public items, one on each line, from the JSON that rustdoc wrote of it.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("name rustdoc's JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    for item in api.build()?.items() {
        // The compiler's own marker traits, which programs cannot rely on.
        let line = item.to_string();
        let is_unstable = ["::Freeze ", "::UnsafeUnpin ", "::StructuralPartialEq "];
        if !is_unstable.iter().any(|name| line.contains(name)) {
            println!("{line}");
        }
    }
    Ok(())
}
