//! `sparsecl selftest`

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};

use sparsecl::Context;
use sparsecl::selftest::inputs::Inputs;
use sparsecl::selftest::{catalogue, report};

use crate::{Console, Result};

/// Rows enough for several work-groups on a GPU, in a number that no tile divides.
const SIZE: usize = 10_007;

const EXAMPLES: &str = "\
Examples:
  sparsecl selftest > report.txt
  sparsecl selftest spgemm 'convert csr'
  SPARSECL_DEVICE=1 sparsecl selftest";

/// Check every operation on the device against known answers
///
/// The report is made to be pasted into a bug report. The exit status is 1 if a check fails.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Selftest {
    /// Run only the checks that have one of these in their names
    #[arg(value_parser = known_word)]
    words: Vec<String>,
}

fn known_word(word: &str) -> std::result::Result<String, String> {
    let checks = catalogue();
    if checks.iter().any(|check| check.has(word)) {
        return Ok(word.into());
    }
    let firsts = checks.iter().flat_map(|check| check.name.split(' ').next());
    let firsts = Vec::from_iter(BTreeSet::from_iter(firsts)).join(", ");
    Err(format!("no check has it in its name; names begin with {firsts}"))
}

impl Selftest {
    pub fn run(self, console: &mut Console) -> Result {
        let mut checks = catalogue();
        if !self.words.is_empty() {
            checks.retain(|check| self.words.iter().any(|word| check.has(word)));
        }
        // On a terminal, the report is its own display of progress.
        let shows_progress = io::stderr().is_terminal() && !io::stdout().is_terminal();
        // Each program is used once, and PoCL takes several times as long over one that is stored.
        let (ctx, total) = (Context::builder().no_cache_dir().build()?, checks.len());
        let failed = report::write(console, &ctx, &checks, &Inputs::new(SIZE), |index| {
            if shows_progress {
                _ = writeln!(io::stderr(), "{:3}/{total} {}", index + 1, checks[index].name);
            }
        })?;
        match failed {
            0 => Ok(()),
            _ => Err(format!("{failed} of {total} checks failed").into()),
        }
    }
}
