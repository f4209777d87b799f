//! `sparsecl triangles`

use std::io::Write;

use sparsecl::{Context, algorithm};

use crate::Result;
use crate::input::Input;

const EXAMPLES: &str = "\
Examples:
  sparsecl triangles email-Enron.txt.gz";

/// Print the number of triangles, ignoring direction and self-loops
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Triangles {
    #[command(flatten)]
    input: Input,
}

impl Triangles {
    pub fn run(self, out: &mut impl Write) -> Result {
        let graph = self.input.read_unweighted(&Context::new()?)?;
        let count = algorithm::triangle_count(&graph.adjacency)?;
        Ok(writeln!(out, "{count}")?)
    }
}
