//! Random blocks, loops and patterns.

use super::writer::{BOOL, FLOATS, INTEGERS, Scope, Type, Writer};

impl Writer {
    /// A block that declares two variables, changes them, and gives the first.
    pub fn block(&mut self, ty: &Type, scope: &Scope) -> String {
        let (mut scope, mut text) = (scope.clone(), String::new());
        let (names, outer) = ([self.name(), self.name()], scope.places.len());
        for (name, ty) in names.iter().zip([ty.clone(), self.any_type(&scope)]) {
            text += &format!("let mut {name}: {ty} = {}; ", self.expression(&ty, &scope.deeper()));
            scope.declare(name, &ty);
        }
        let own = Scope { places: scope.places[outer..].to_vec(), depth: 3, ..Scope::default() };
        format!("{{ {text}{}{} }}", self.statements(&own, &scope), names[0])
    }

    /// Statements that assign to the places of `own`, and nest as deep as it says.
    fn statements(&mut self, own: &Scope, scope: &Scope) -> String {
        (0..=self.below(2)).map(|_| self.statement(own, scope) + " ").collect()
    }

    fn statement(&mut self, own: &Scope, scope: &Scope) -> String {
        let (place, nested, small) = (self.pick(&own.places), own.deeper(), scope.deeper());
        let condition = self.expression(&BOOL, &small);
        match (self.below(16), &place.ty) {
            (0..3, _) if nested.depth > 0 => self.repetition(&nested, &small),
            (3 | 4, _) if nested.depth > 0 => {
                let [yes, no] = [(); 2].map(|()| self.statements(&nested, &small));
                format!("if {condition} {{ {yes}}} else {{ {no}}}")
            }
            (5..9, _) if !scope.loops.is_empty() => {
                let (jump, label) = (self.pick(&["break", "continue"]), self.pick(&scope.loops));
                format!("if {condition} {{ {jump} '{label}; }}")
            }
            (9, _) if let Some(result) = &scope.returns => {
                format!("if {condition} {{ return {}; }}", self.expression(result, &small))
            }
            (10, _) => {
                format!("assert!({condition} || {}, \"no\");", self.expression(&BOOL, &small))
            }
            (choice, ty) => {
                let operators: &[_] = match ty {
                    Type::Scalar("bool") => &["&", "|", "^"],
                    Type::Scalar(name) if FLOATS.contains(name) => &["+", "-", "*", "/", "%"],
                    Type::Scalar(_) => &["+", "-", "*", "^", "|", "<<", ">>", "+", "*", "/"],
                    _ => &[""],
                };
                let operator = if choice == 15 { "" } else { self.pick(operators) };
                format!("{} {operator}= {};", place.path, self.expression(ty, scope))
            }
        }
    }

    /// A loop of a few rounds, which may end at the greatest value of its type.
    fn repetition(&mut self, own: &Scope, scope: &Scope) -> String {
        let (ty, [start, counter]) =
            (Type::Scalar(self.pick(&INTEGERS)), [self.name(), self.name()]);
        let (first, rounds) = (self.expression(&ty, scope), self.leaf_below_four(&ty, scope));
        let range = format!("{start}{}{start}.saturating_add({rounds})", self.pick(&["..", "..="]));
        let mut inner = scope.clone();
        inner.declare(&counter, &ty);
        inner.loops.push(counter.clone());
        let (order, body) = (self.pick(&["", ".rev()"]), self.statements(own, &inner));
        format!("let {start} = {first}; '{counter}: for {counter} in ({range}){order} {{ {body}}}")
    }

    fn leaf_below_four(&mut self, ty: &Type, scope: &Scope) -> String {
        self.expression(ty, &Scope { depth: 0, ..scope.clone() }) + " % 4"
    }

    /// A `match`, an `if let` or a `let … else`.
    pub fn branches(&mut self, ty: &Type, scope: &Scope) -> String {
        let matched = self.any_type(scope);
        let (value, otherwise) = (self.expression(&matched, scope), self.expression(ty, scope));
        let arm = |writer: &mut Self| {
            let mut inner = scope.clone();
            let pattern = writer.pattern(&matched, &mut inner);
            let guard = (writer.below(3) == 0).then(|| writer.expression(&BOOL, &inner.deeper()));
            (pattern, guard, writer.expression(ty, &inner))
        };
        let (pattern, guard, body) = arm(self);
        match self.below(4) {
            0 => {
                let guard = guard.map_or(String::new(), |guard| format!(" && {guard}"));
                format!("if let {pattern} = {value}{guard} {{ {body} }} else {{ {otherwise} }}")
            }
            1 => {
                let label = self.name();
                format!(
                    "'{label}: {{ let ({pattern}) = {value} else {{ break '{label} {otherwise} }}; {body} }}"
                )
            }
            _ => {
                let arms = [(pattern, guard, body), arm(self)].map(|(pattern, guard, body)| {
                    let guard = guard.map_or(String::new(), |guard| format!(" if {guard}"));
                    format!("{pattern}{guard} => {body}, ")
                });
                format!("match {value} {{ {}_ => {otherwise} }}", arms.concat())
            }
        }
    }

    fn pattern(&mut self, ty: &Type, scope: &mut Scope) -> String {
        let name = self.name();
        match (self.below(6), ty) {
            (0, _) => "_".into(),
            (2, Type::Option(_)) => "None".into(),
            (2.., Type::Option(payload)) => format!("Some({})", self.pattern(payload, scope)),
            (2.., Type::Pair(fields)) => {
                format!(
                    "({}, {})",
                    self.pattern(&fields[0], scope),
                    self.pattern(&fields[1], scope)
                )
            }
            (2.., Type::Scalar("bool")) => self.literal("bool"),
            (2.., Type::Scalar(scalar)) if INTEGERS.contains(scalar) => {
                let mut ends = [(); 3].map(|()| self.integer(scalar));
                ends.sort();
                let [low, middle, high] = ends;
                scope.declare(&name, ty);
                let choices = [
                    format!("{low}..={middle} | {high}"),
                    format!("..={middle}"),
                    format!("{low} | {high}.."),
                ];
                format!("{name} @ ({})", self.pick(&choices))
            }
            (2 | 3, Type::Scalar(_)) => self.pick(&["0.0", "..0.5", "-1.0..=2.5"]).into(),
            _ => {
                scope.declare(&name, ty);
                name
            }
        }
    }
}
