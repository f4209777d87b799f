//! `sparsecl triangles`

use std::io::Write;

use sparsecl::algorithm;

use crate::input::Input;
use crate::{Console, Result};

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
    pub fn run(self, console: &mut Console) -> Result {
        let graph = self.input.read_unweighted(console)?;
        let count = algorithm::triangle_count(&graph.adjacency)?;
        Ok(writeln!(console, "{count}")?)
    }
}
