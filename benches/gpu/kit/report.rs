//! The report, which is written again after each step, so that an interrupted run leaves one.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Default)]
pub struct Report {
    path: PathBuf,
    facts: String,
    stages: String,
    sections: String,
    pub has_failed: bool,
}

impl Report {
    pub fn new(path: &str) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn fact(&mut self, fact: impl Display) {
        self.facts += &shown(format!("- {fact}"));
        self.publish("UNFINISHED");
    }

    pub fn section(&mut self, title: &str, text: String) {
        self.sections += &format!("\n## {title}\n\n{text}");
    }

    /// Any outcome but one that begins with "passed" fails the run.
    pub fn stage(&mut self, name: &str, outcome: &str, time: Duration) {
        self.has_failed |= !outcome.starts_with("passed");
        self.stages += &shown(format!("| {name} | {outcome} | {} |", time.as_secs()));
        self.publish("UNFINISHED");
    }

    pub fn finish(self, verdict: &str) {
        self.publish(verdict);
        println!("{verdict}. The report is {}", self.path.display());
    }

    fn publish(&self, verdict: &str) {
        let Self { path, facts, stages, sections, .. } = self;
        let titles = "| stage | outcome | s |\n|---|---|--:|";
        let text =
            format!("# sparsecl GPU report: {verdict}\n\n{facts}\n{titles}\n{stages}{sections}");
        if let Err(error) = std::fs::write(path, &text) {
            eprintln!("{}: {error}\n{text}", path.display());
        }
    }
}

fn shown(line: String) -> String {
    println!("{line}");
    line + "\n"
}

/// The first so many lines of a text and its last ten, as a block of code.
pub fn quoted(text: &str, most: usize) -> String {
    let mut lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    if lines.len() > most + 10 {
        lines.splice(most..lines.len() - 10, ["..."]);
    }
    lines.iter().fold("\n".into(), |block, line| block + &format!("    {line:.400}\n"))
}
