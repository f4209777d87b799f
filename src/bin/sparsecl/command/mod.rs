//! The subcommands. Each is its arguments, with examples for `--help`, and a `run` method.

mod aggregate;
mod bench;
mod bfs;
mod communities;
mod convert;
mod devices;
mod generate;
mod graph;
mod info;
mod kronecker;
mod multiply;
mod pagerank;
mod selftest;

use crate::{Console, Result};

const MORE_HELP: &str = "\
Examples:
  sparsecl info roads.mtx.gz --spy roads.png
  sparsecl bfs friends.csv --source alice --undirected
  sparsecl generate rmat --scale 16 | sparsecl pagerank -
  sparsecl help convert

Environment:
  SPARSECL_DEVICE    A device's index, or part of its name [default: the strongest GPU, else the CPU]
  SPARSECL_SCHEDULE  The shape of the kernels, `cpu` or `gpu` [default: to suit the device]
  SPARSECL_CACHE     The folder for compiled kernels";

/// Graph algorithms and sparse algebra on any OpenCL device
#[derive(clap::Parser)]
#[command(version, after_help = MORE_HELP)]
pub enum Command {
    // In the order of `--help`.
    Info(info::Info),
    Convert(convert::Convert),
    Generate(generate::Generate),
    #[command(flatten)]
    Algorithm(graph::Algorithm),
    Aggregate(aggregate::Aggregate),
    Multiply(multiply::Multiply),
    Kronecker(kronecker::Kronecker),
    Bench(bench::Bench),
    Devices(devices::Devices),
    Selftest(selftest::Selftest),
}

impl Command {
    pub fn is_distributed(&self) -> bool {
        let distribution = match self {
            Self::Algorithm(command) => command.distribution(),
            Self::Aggregate(command) => Some(&command.distribution),
            Self::Multiply(command) => Some(&command.distribution),
            Self::Bench(command) => Some(&command.distribution),
            _ => None,
        };
        distribution.is_some_and(|it| it.distributed)
    }

    #[cfg(feature = "mpi")]
    pub fn times_kernels(&self) -> bool {
        matches!(self, Self::Bench(command) if command.kernels)
    }

    pub fn run(self, console: &mut Console) -> Result {
        match self {
            Self::Info(command) => command.run(console),
            Self::Convert(command) => command.run(console),
            Self::Generate(command) => command.run(console),
            Self::Algorithm(command) => command.run(console),
            Self::Aggregate(command) => command.run(console),
            Self::Multiply(command) => command.run(console),
            Self::Kronecker(command) => command.run(console),
            Self::Bench(command) => command.run(console),
            Self::Devices(command) => command.run(console),
            Self::Selftest(command) => command.run(console),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    /// Scripts rely on these, so a line may be added but never changed.
    #[test]
    fn commands_and_flags_are_as_recorded() {
        let mut root = super::Command::command();
        root.build();
        let mut lines = Vec::new();
        for command in root.get_subcommands() {
            for argument in command.get_arguments() {
                let mut words = vec![command.get_name().to_owned(), argument.to_string()];
                words.extend(argument.get_short().map(|short| format!("-{short}")));
                words.extend(argument.is_required_set().then(|| "required".into()));
                let choices = argument.get_possible_values();
                words.extend(choices.iter().map(|choice| choice.get_name().into()));
                let defaults = argument.get_default_values().iter();
                words.extend(defaults.map(|value| format!("default={}", value.display())));
                lines.push(words.join(" "));
            }
        }
        insta::assert_snapshot!(lines.join("\n"));
    }
}
