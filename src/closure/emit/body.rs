//! The statements of a function: one for each step, in the outermost loop that can hold it.

use super::{expression, payload};
use crate::closure::graph::{Graph, Loop, Node, Primitive, Step, Variable};
use crate::closure::lower::{Lowered, Symbolic};
use crate::element::{Scalar, Type};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub fn print(lowered: &Lowered, result: Type) -> String {
    let mut printer = Printer {
        graph: &lowered.graph,
        steps: &lowered.steps(),
        names: FxHashMap::default(),
        declared: 0,
        depth: 1,
        text: String::new(),
    };
    printer.steps_of(None);
    if let Some((failed, code)) = lowered.fault {
        let report = format!("atomic_max(fault, {});", printer.names[&code]);
        match failed {
            Node::TRUE => printer.line(&report),
            _ => printer.line(&format!("if ({}) {report}", printer.names[&failed])),
        }
    }
    let (flag, value) = lowered.result.as_entry();
    let mut returned = printer.initializer(value, payload(result));
    if !matches!(payload(result), Type::Scalar(_)) {
        returned = format!("({}){returned}", payload(result).c_name());
    }
    if let Type::Option(_) = result {
        printer.line(&format!("*result = {returned};"));
        returned = printer.name(flag);
    }
    printer.line(&format!("return {returned};"));
    printer.text
}

struct Printer<'a> {
    graph: &'a Graph,
    steps: &'a BTreeSet<Node>,
    /// What stands for each node that has been printed, as an operand.
    names: FxHashMap<Node, String>,
    declared: usize,
    depth: usize,
    text: String,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn name(&self, node: Node) -> String {
        let known = self.names.get(&node).cloned();
        known.unwrap_or_else(|| expression::constant(self.graph, node))
    }

    /// Declares a C variable of the type of `node`, and gives its name.
    fn declare(&mut self, prefix: char, node: Node, value: &str) -> String {
        let ty = match self.graph.scalar(node) {
            Scalar::Bool => "bool",
            scalar => scalar.c_name(),
        };
        let name = format!("{prefix}{}", self.declared);
        self.declared += 1;
        self.line(&format!("{ty} {name} = {value};"));
        name
    }

    fn steps_of(&mut self, home: Option<Loop>) {
        let graph = self.graph;
        for &node in self.steps.iter().filter(|&&node| graph.home(node) == home) {
            let name = match *graph.step(node) {
                Step::Variable(..) => continue,
                Step::Constant(_) => expression::constant(graph, node),
                Step::Input(ref name) => name.clone(),
                Step::Apply(Primitive::Opaque, ref operands) => self.name(operands[0]),
                Step::Apply(Primitive::Select, ref operands)
                    if operands[1..] == [Node::FALSE, Node::TRUE] =>
                {
                    format!("!{}", self.name(operands[0]))
                }
                Step::Apply(primitive, ref operands) => {
                    let names: Vec<_> = operands.iter().map(|&node| self.name(node)).collect();
                    let from = graph.scalar(operands[0]);
                    let value = expression::apply(primitive, from, graph.scalar(node), &names);
                    self.declare('t', node, &value)
                }
                Step::Load { ref array, ref member, guard, slot } => {
                    let mut value = format!("{array}[{}]{member}", self.name(slot));
                    if guard != Node::TRUE {
                        value = format!("{} ? {value} : 0", self.name(guard));
                    }
                    self.declare('t', node, &value)
                }
                Step::Final(id, index) => {
                    let variable = graph.variables(id)[index].current;
                    if !self.names.contains_key(&variable) {
                        self.repeat(id);
                    }
                    self.name(variable)
                }
            };
            self.names.insert(node, name);
        }
    }

    fn repeat(&mut self, id: Loop) {
        let mut variables = self.graph.variables(id).to_vec();
        variables.retain(|variable| self.steps.contains(&variable.current));
        for &Variable { current, initial, .. } in &variables {
            let name = self.declare('v', current, &self.name(initial));
            self.names.insert(current, name);
        }
        self.line(&format!("while ({}) {{", self.name(variables[0].current)));
        self.depth += 1;
        self.steps_of(Some(id));

        // The variables all advance at once, so a value that names one is copied first.
        let mut assignments = Vec::new();
        for &Variable { current, next, .. } in
            variables.iter().filter(|variable| variable.next != variable.current)
        {
            let mut value = self.name(next);
            let named = value.trim_start_matches('!');
            if variables.iter().any(|other| self.names[&other.current] == named) {
                value = self.declare('t', next, &value);
            }
            assignments.push(format!("{} = {value};", self.name(current)));
        }
        for assignment in assignments {
            self.line(&assignment);
        }
        self.depth -= 1;
        self.line("}");
    }

    /// A scalar, or the braces that initialise a struct. What is undefined becomes zero.
    fn initializer(&self, value: &Symbolic, ty: Type) -> String {
        let fields = match (ty, value) {
            (Type::Scalar(_), &Symbolic::Scalar(node)) => return self.name(node),
            (Type::Scalar(_), _) => return "0".into(),
            (Type::Tuple([]), _) => vec!["0".into()],
            (Type::Option(&ty), Symbolic::Option(flag, payload)) => {
                vec![self.name(*flag), self.initializer(payload, ty)]
            }
            _ => (0..)
                .zip(ty.fields())
                .map(|(index, ty)| self.initializer(value.field(index), ty))
                .collect(),
        };
        format!("{{{}}}", fields.join(", "))
    }
}
