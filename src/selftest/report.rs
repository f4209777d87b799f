//! Plain text for a bug report.

use std::env::consts::{ARCH, OS};
use std::io::{self, Write};

use sparsecl::Context;

use super::Check;
use super::inputs::Inputs;

/// Runs the checks, telling `on_start` of each, and returns how many failed.
pub fn write(
    out: &mut impl Write,
    ctx: &Context,
    checks: &[Check],
    inputs: &Inputs,
    on_start: impl Fn(usize),
) -> io::Result<usize> {
    describe(out, ctx)?;
    let width = checks.iter().map(|check| check.name.len()).max();
    let (width, total) = (width.unwrap_or(0), checks.len());
    let (mut failed, mut skipped) = (0, 0);
    for (index, check) in checks.iter().enumerate() {
        // The name goes out first, and so outlasts a driver that crashes or hangs.
        write!(out, "{:3}/{total} {:width$}  ", index + 1, check.name)?;
        out.flush()?;
        on_start(index);
        if !check.applies_to(ctx) {
            skipped += 1;
            writeln!(out, "not applicable: no f64")?;
        } else if let Err(error) = check.run(ctx, inputs) {
            failed += 1;
            writeln!(out, "FAILED")?;
            for line in without_paths(&error.to_string()).lines() {
                writeln!(out, "        {line}")?;
            }
        } else {
            writeln!(out, "ok")?;
        }
    }
    let passed = total - failed - skipped;
    writeln!(out, "\n{passed} passed, {failed} failed, {skipped} not applicable")?;
    out.flush().map(|()| failed)
}

fn describe(out: &mut impl Write, ctx: &Context) -> io::Result<()> {
    let device = ctx.device();
    let yes_or_no = |is| if is { "yes" } else { "no" }.to_string();
    let mebibytes = |bytes: u64| format!("{} MiB", bytes >> 20);
    let work_items = format!("{} work-items", device.largest_work_group);
    let facts = [
        ("sparsecl", env!("CARGO_PKG_VERSION").to_string()),
        ("system", format!("{OS} {ARCH}")),
        ("device", format!("{} ({})", device.name, device.kind)),
        ("platform", device.platform.clone()),
        ("driver", device.driver.clone()),
        ("compute units", device.compute_units.to_string()),
        ("work-group", work_items),
        ("local memory", format!("{} KiB", device.local_memory >> 10)),
        ("memory", mebibytes(device.memory)),
        ("largest buffer", mebibytes(device.largest_allocation)),
        ("shared memory", yes_or_no(device.shares_host_memory)),
        ("f64", yes_or_no(device.has_f64)),
        ("schedule", ctx.schedule().to_string()),
    ];
    for (name, value) in facts {
        writeln!(out, "{name:16}{value}")?;
    }
    writeln!(out)
}

/// A compiler's log names its temporary files, often within the user's folder. This leaves only
/// the last part of each path.
fn without_paths(text: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    // The user's folder may have a space in its name.
    let home = dirs::home_dir().filter(|home| home.parent().is_some());
    let text = home.map_or(text.into(), |home| text.replace(&*home.to_string_lossy(), "/~"));
    let words = text.split_inclusive(char::is_whitespace);
    let shortened = words.map(|word| match word.rsplit_once(SEPARATORS) {
        Some((folder, file)) if folder.trim_end_matches('/').contains(SEPARATORS) => file,
        _ => word,
    });
    shortened.collect()
}
