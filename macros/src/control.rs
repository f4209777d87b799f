//! Closures, blocks, branches, loops and jumps, and the macros that stand for them.

use crate::recorder::{Recorder, Target, TargetKind, identity};
use crate::{as_option, pin, ungrouped, ungrouped_mut, unsupported};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{
    Block, Error, Expr, ExprClosure, ExprForLoop, Lifetime, Local, Macro, Pat, RangeLimits, Result,
    Stmt, Token,
};

fn unit() -> TokenStream {
    quote!(Expr::Tuple(&[]))
}

impl Recorder {
    pub fn control(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        match expr {
            Expr::Block(block) => {
                match block.label.as_ref().map(|label| label.name.ident.clone()) {
                    None => self.block(&mut block.block),
                    name => {
                        self.labeled(TargetKind::Block, name, |this| this.block(&mut block.block))
                    }
                }
            }
            Expr::If(branch) => {
                let (condition, yes) = self.scoped(|this| {
                    Result::Ok((this.expr(&mut branch.cond)?, this.block(&mut branch.then_branch)?))
                })?;
                let no = self.or_unit(branch.else_branch.as_mut().map(|(_, no)| &mut **no))?;
                Ok(quote!(Expr::If(&#condition, &#yes, &#no)))
            }
            Expr::Let(test) => {
                let (value, pattern) = (self.expr(&mut test.expr)?, self.pattern(&test.pat)?);
                Ok(quote!(Expr::Let(#pattern, &#value)))
            }
            Expr::Match(choice) => {
                let value = self.expr(&mut choice.expr)?;
                let arms = choice
                    .arms
                    .iter_mut()
                    .map(|arm| self.arm(&mut arm.pat, |this| this.expr(&mut arm.body)));
                let arms = arms.collect::<Result<Vec<_>>>()?;
                Ok(quote!(Expr::Match(&#value, &[#(#arms),*])))
            }
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::Return(jump) => {
                let label = self.target(&[TargetKind::Closure], None, &jump)?;
                let value = self.or_unit(jump.expr.as_deref_mut())?;
                Ok(quote!(Expr::Leave(#label, &#value)))
            }
            Expr::Break(jump) => {
                let kinds = [TargetKind::Loop, TargetKind::Block];
                let label = self.target(&kinds, jump.label.as_ref(), &jump)?;
                let value = self.or_unit(jump.expr.as_deref_mut())?;
                Ok(quote!(Expr::Leave(#label, &#value)))
            }
            Expr::Continue(jump) => {
                let label = self.target(&[TargetKind::Iteration], jump.label.as_ref(), &jump)?;
                Ok(quote!(Expr::Leave(#label, &Expr::Tuple(&[]))))
            }
            Expr::Try(attempt) => {
                let label = self.target(&[TargetKind::Closure], None, &attempt)?;
                let option = self.expr(&mut attempt.expr)?;
                *attempt.expr = Expr::Verbatim(as_option(ungrouped(&attempt.expr)));
                Ok(quote!(Expr::Try(#label, &#option)))
            }
            Expr::While(syn::ExprWhile { while_token, .. }) => {
                unsupported(while_token, "a loop other than `for` over a range")
            }
            Expr::Loop(syn::ExprLoop { loop_token, .. }) => {
                unsupported(loop_token, "a loop other than `for` over a range")
            }
            Expr::Closure(_) => {
                unsupported(expr, "a closure that is not a method's argument or another `op!`")
            }
            Expr::Array(_) | Expr::Repeat(_) => unsupported(expr, "an array"),
            Expr::Index(_) => Err(Error::new_spanned(
                expr,
                "indexing cannot run on the device; \
                 for a `ClVector`, write `let at = y.lookup();` outside, and `at(i)` here",
            )),
            Expr::Reference(_) => unsupported(expr, "a mutable reference"),
            Expr::Range(_) => unsupported(expr, "a range outside `for` or `contains`"),
            _ => unsupported(expr, "this kind of expression"),
        }
    }

    /// The patterns of a closure's parameters, and its body.
    pub fn closure(
        &mut self,
        closure: &mut ExprClosure,
    ) -> Result<(Vec<TokenStream>, TokenStream)> {
        if let Some(keyword) = closure.asyncness {
            return unsupported(keyword, "an `async` closure");
        }
        let copied = self.copied;
        if closure.capture.is_some() {
            self.copied = self.variables.len();
        }
        self.scoped(|this| {
            let parameters = closure.inputs.iter().map(|input| this.pattern(input));
            let parameters = parameters.collect::<Result<_>>()?;
            let body =
                this.labeled(TargetKind::Closure, None, |this| this.expr(&mut closure.body))?;
            this.copied = copied;
            Ok((parameters, body))
        })
    }

    pub fn or_unit(&mut self, expr: Option<&mut Expr>) -> Result<TokenStream> {
        expr.map_or(Ok(unit()), |expr| self.expr(expr))
    }

    fn labeled(
        &mut self,
        kind: TargetKind,
        name: Option<Ident>,
        walk: impl FnOnce(&mut Self) -> Result<TokenStream>,
    ) -> Result<TokenStream> {
        let label = self.new_label();
        self.targets.push(Target { kind, name, label });
        let body = walk(self)?;
        self.targets.pop();
        Ok(quote!(Expr::Labeled(#label, &#body)))
    }

    /// The label of what `jump` leaves.
    fn target(
        &self,
        kinds: &[TargetKind],
        name: Option<&Lifetime>,
        jump: impl ToTokens,
    ) -> Result<usize> {
        let is_meant = |target: &&Target| match name {
            Some(name) => target.name.as_ref().map(identity) == Some(identity(&name.ident)),
            None => target.kind != TargetKind::Block,
        };
        let mut candidates = self.targets.iter().filter(|target| kinds.contains(&target.kind));
        match candidates.rfind(is_meant) {
            Some(target) => Ok(target.label),
            None => unsupported(jump, "a jump out of the closure"),
        }
    }

    fn block(&mut self, block: &mut Block) -> Result<TokenStream> {
        let has_value = match block.stmts.last() {
            Some(Stmt::Expr(_, semicolon)) => semicolon.is_none(),
            Some(Stmt::Macro(invocation)) => invocation.semi_token.is_none(),
            _ => false,
        };
        let mut steps: Vec<_> = self.scoped(|this| {
            let statements = block.stmts.iter_mut();
            statements.map(|statement| this.statement(statement)).collect::<Result<_>>()
        })?;
        steps.extend((!has_value).then(unit));
        Ok(quote!(Expr::Block(&[#(#steps),*])))
    }

    fn statement(&mut self, statement: &mut Stmt) -> Result<TokenStream> {
        match statement {
            Stmt::Local(local) => self.declaration(local),
            Stmt::Expr(expr, _) => self.expr(expr),
            Stmt::Macro(invocation) => self.invocation(&mut invocation.mac),
            Stmt::Item(item) => unsupported(item, "an item declared inside the closure"),
        }
    }

    fn declaration(&mut self, local: &mut Local) -> Result<TokenStream> {
        let Some(init) = &mut local.init else {
            return self.pattern(&local.pat).map(|_| unit());
        };
        let value = self.expr(&mut init.expr)?;
        let otherwise = init.diverge.as_mut().map(|(_, block)| self.expr(block)).transpose()?;
        let pattern = self.pattern(&local.pat)?;
        let bind = quote!(Expr::Let(#pattern, &#value));
        Ok(match otherwise {
            Some(otherwise) => quote!(Expr::If(&#bind, &Expr::Tuple(&[]), &#otherwise)),
            None => bind,
        })
    }

    fn arm(
        &mut self,
        pattern: &mut Pat,
        body: impl FnOnce(&mut Self) -> Result<TokenStream>,
    ) -> Result<TokenStream> {
        self.scoped(|this| {
            let (pattern, guard) = match pattern {
                Pat::Guard(guarded) => {
                    let (pattern, guard) =
                        (this.pattern(&guarded.pat)?, this.expr(&mut guarded.guard)?);
                    (pattern, quote!(::core::option::Option::Some(#guard)))
                }
                _ => (this.pattern(pattern)?, quote!(::core::option::Option::None)),
            };
            let body = body(this)?;
            Ok(quote!(Arm { pattern: #pattern, guard: #guard, body: #body }))
        })
    }

    fn for_loop(&mut self, repeat: &mut ExprForLoop) -> Result<TokenStream> {
        let (range, reversed) = match ungrouped_mut(&mut repeat.expr) {
            Expr::MethodCall(call) => match call.method == "rev" {
                true => (&mut *call.receiver, true),
                false => {
                    return unsupported(
                        &call.method,
                        "an iterator other than a range or its `rev`",
                    );
                }
            },
            range => (range, false),
        };
        let (start, end, inclusive) = self.range(range)?;
        let outer_locals = self.variables.len();
        let name = repeat.label.as_ref().map(|label| label.name.ident.clone());
        self.scoped(|this| {
            let pattern = this.pattern(&repeat.pat)?;
            this.labeled(TargetKind::Loop, name.clone(), |this| {
                let body =
                    this.labeled(TargetKind::Iteration, name, |this| this.block(&mut repeat.body))?;
                Ok(quote!(Expr::For(&Loop {
                    pattern: #pattern,
                    start: #start,
                    end: #end,
                    inclusive: #inclusive,
                    reversed: #reversed,
                    outer_locals: #outer_locals,
                    body: #body,
                })))
            })
        })
    }

    /// The start and end of a range, and whether it includes its end.
    pub fn range(&mut self, range: &mut Expr) -> Result<(TokenStream, TokenStream, bool)> {
        match ungrouped_mut(range) {
            Expr::Range(syn::ExprRange { start: Some(start), end: Some(end), limits, .. }) => Ok((
                self.pinned("ordered", start)?,
                self.expr(end)?,
                matches!(limits, RangeLimits::Closed(_)),
            )),
            other => unsupported(other, "a sequence other than `start..end` or `start..=end`"),
        }
    }

    /// A macro call. It is pinned to the standard macro, which a user's own could shadow.
    pub fn invocation(&mut self, invocation: &mut Macro) -> Result<TokenStream> {
        let path: Vec<_> =
            invocation.path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        let name = match &path[..] {
            [name] => name.as_str(),
            [library, name] if library == "std" || library == "core" => name,
            _ => "",
        };
        let tree = match name {
            "panic" | "unreachable" => quote!(Expr::Panic),
            "assert" => {
                let (mut condition, message) =
                    invocation.parse_body_with(|input: ParseStream| {
                        Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?))
                    })?;
                let holds = self.expr(&mut condition)?;
                pin("operand", &mut condition);
                invocation.tokens = quote!(#condition #message);
                quote!(Expr::If(&#holds, &Expr::Tuple(&[]), &Expr::Panic))
            }
            "matches" => {
                let (mut value, mut pattern) = invocation.parse_body_with(parse_matches)?;
                let tested = self.expr(&mut value)?;
                let arm = self.arm(&mut pattern, |_| Ok(quote!(Expr::Bool(true))))?;
                invocation.tokens = quote!(#value, #pattern);
                let otherwise = quote!(Arm {
                    pattern: Pattern::Wild,
                    guard: ::core::option::Option::None,
                    body: Expr::Bool(false)
                });
                quote!(Expr::Match(&#tested, &[#arm, #otherwise]))
            }
            _ => {
                return unsupported(
                    &invocation.path,
                    "a macro other than `matches!`, `assert!`, `panic!` or `unreachable!`",
                );
            }
        };
        let name = Ident::new(name, crate::generated_at(&invocation.path));
        invocation.path = syn::parse_quote_spanned!(name.span()=> ::core::#name);
        Ok(tree)
    }
}

fn parse_matches(input: ParseStream) -> Result<(Expr, Pat)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let mut pattern = Pat::parse_multi_with_leading_vert(input)?;
    if let Some(if_token) = input.parse()? {
        let (pat, guard) = (Box::new(pattern), input.parse()?);
        pattern = Pat::Guard(syn::PatGuard { attrs: Vec::new(), pat, if_token, guard });
    }
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern))
}
