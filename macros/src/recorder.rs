//! What the walk over a closure keeps track of: names in scope, imports and probes.

use crate::generated_at;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::Expr;
use syn::ext::IdentExt;

#[derive(Default)]
pub struct Recorder {
    /// The statements that go before the closure, to make its imports and probes.
    pub prelude: TokenStream,
    pub probes: Vec<Ident>,
    /// Every variable so far, by number.
    pub variables: Vec<Ident>,
    /// The numbers of the variables in scope, innermost last.
    visible: Vec<usize>,
    /// The variables below this number are copies, within a `move` closure.
    pub copied: usize,
    imports: Vec<(Import, String)>,
    /// What `return`, `break` and `continue` can leave, innermost last.
    pub targets: Vec<Target>,
    labels: usize,
}

/// How something outside the closure gets in.
#[derive(Clone, Copy, PartialEq)]
pub enum Import {
    Capture,
    Constant,
    /// An op that is given so many arguments.
    Callee(usize),
}

pub struct Target {
    pub kind: TargetKind,
    pub name: Option<Ident>,
    pub label: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Closure,
    Block,
    Loop,
    Iteration,
}

/// Equal for two pieces of code only if they are the same words in the same macro expansions,
/// since a name from a `macro_rules!` body is not the caller's name of that spelling.
pub fn identity(syntax: &impl ToTokens) -> String {
    let word = |token| match token {
        TokenTree::Ident(ident) => {
            let expansion = Span::call_site().resolved_at(ident.span());
            format!("{} {expansion:?} ", ident.unraw())
        }
        TokenTree::Group(group) => format!("({})", identity(&group.stream())),
        other => other.to_string(),
    };
    syntax.to_token_stream().into_iter().map(word).collect()
}

impl Recorder {
    /// Runs `walk`, and then forgets the variables that it declared.
    pub fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.visible.len();
        let result = walk(self);
        self.visible.truncate(depth);
        result
    }

    pub fn declare(&mut self, name: &Ident) -> usize {
        self.visible.push(self.variables.len());
        self.variables.push(name.clone());
        self.variables.len() - 1
    }

    pub fn find(&self, name: &Ident) -> Option<usize> {
        let wanted = identity(name);
        let mut visible = self.visible.iter().copied();
        visible.rfind(|&local| identity(&self.variables[local]) == wanted)
    }

    pub fn new_label(&mut self) -> usize {
        self.labels += 1;
        self.labels - 1
    }

    /// Evaluates `expr` once, before the closure, and leaves a variable in its place.
    pub fn import(&mut self, kind: Import, expr: &mut Expr) -> usize {
        let span = generated_at(expr);
        let key = (kind, identity(expr));
        // A constant such as `Default::default()` may have a different type at each use.
        let known = self.imports.iter().position(|known| kind != Import::Constant && *known == key);
        let index = known.unwrap_or(self.imports.len());
        let name = format_ident!("import{index}", span = span);
        if known.is_none() {
            self.imports.push(key);
            let value = crate::ungrouped(expr);
            self.prelude.extend(match kind {
                Import::Capture => quote_spanned!(span=> let #name = site.capture(#value);),
                Import::Constant => quote_spanned!(span=> let #name = site.constant(#value);),
                Import::Callee(arguments) => {
                    let inferred = (0..arguments).map(|_| quote_spanned!(span=> _));
                    quote_spanned!(span=> let #name = site.callee::<(#(#inferred,)*), _>(&#expr);)
                }
            });
        }
        *expr = Expr::Verbatim(name.into_token_stream());
        index
    }

    /// Wraps `expr` so that the tree learns its type.
    pub fn probe(&mut self, expr: &mut Expr) -> usize {
        let span = generated_at(expr);
        let name = format_ident!("probe{}", self.probes.len(), span = span);
        self.prelude.extend(quote_spanned!(span=> let #name = ::sparsecl::__private::probe();));
        *expr = Expr::Verbatim(quote_spanned!(span=> #name.tie(#expr)));
        self.probes.push(name);
        self.probes.len() - 1
    }
}
