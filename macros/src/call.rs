//! Calls: of methods, of constructors, and of other ops.

use crate::method::{self, Device, Host};
use crate::recorder::{Import, Recorder};
use crate::{as_option, generated_at, pin, structure, ungrouped, ungrouped_mut, unsupported};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprCall, ExprMethodCall, ExprPath, Lit, Path, Result, parse_quote_spanned};

/// The tree's `Variant` for a path such as `Some` or `AtLeastOne::Left`.
pub fn variant_of(path: &Path) -> Option<Ident> {
    let name = path.segments.last()?.ident.to_string();
    let is_variant = matches!(&*name, "None" | "Some" | "Left" | "Right" | "Both");
    is_variant.then(|| Ident::new(&name, Span::call_site()))
}

pub fn variant(expr: &Expr) -> Option<Ident> {
    match ungrouped(expr) {
        Expr::Path(path) => variant_of(&path.path),
        _ => None,
    }
}

/// Splits a path such as `f32::max` or `<T>::zero` into its owner and its last name.
fn associated(function: &Expr) -> Option<(TokenStream, Ident)> {
    let Expr::Path(ExprPath { qself, path, .. }) = ungrouped(function) else {
        return None;
    };
    let segments: Vec<_> = path.segments.iter().collect();
    let (last, owner) = segments.split_last()?;
    let root = path.leading_colon;
    let owner = match qself {
        Some(qself) => qself.ty.to_token_stream(),
        None if owner.is_empty() => return None,
        None => quote!(#root #(#owner)::*),
    };
    Some((owner, last.ident.clone()))
}

/// Whether `call` is one such as `T::zero()`.
pub fn is_constant(call: &ExprCall) -> bool {
    const NAMES: [&str; 9] = [
        "zero",
        "one",
        "default",
        "min_value",
        "max_value",
        "infinity",
        "neg_infinity",
        "nan",
        "epsilon",
    ];
    call.args.is_empty()
        && associated(&call.func).is_some_and(|(_, name)| NAMES.iter().any(|known| name == known))
}

impl Recorder {
    /// `None`, or a call of another variant.
    pub fn construct(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        let (variant, fields) = match expr {
            Expr::Call(call) => (variant(&call.func), self.exprs(&mut call.args)?),
            _ => (variant(expr).filter(|name| name == "None"), Vec::new()),
        };
        let Some(variant) = variant else {
            return unsupported(expr, "a function as a value");
        };
        let is_option = variant == "None" || variant == "Some";
        pin(if is_option { "option" } else { "at_least_one" }, expr);
        Ok(quote!(Expr::Variant(Variant::#variant, &[#(#fields),*])))
    }

    pub fn call(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        let Expr::Call(call) = expr else {
            return unsupported(expr, "this call");
        };
        if variant(&call.func).is_some() {
            return self.construct(expr);
        }
        if let Some(literal) = structure::as_literal(call) {
            let tree;
            (tree, *expr) = self.literal(literal)?;
            return Ok(tree);
        }
        if let Some((owner, name)) = associated(&call.func)
            && !call.args.is_empty()
            && (name == "from" || name == "from_bits" || method::find(&name.to_string()).is_some())
        {
            let (tree, host) = self.associated_call(&owner, &name, call)?;
            *expr = host;
            return Ok(tree);
        }
        if self.import_kind(ungrouped(&call.func)).is_none() {
            return unsupported(&call.func, "a call of anything but a captured `Op`");
        }
        let callee = self.import(Import::Callee(call.args.len()), &mut call.func);
        let arguments = self.exprs(&mut call.args)?;
        Ok(quote!(Expr::Call(#callee, &[#(#arguments),*])))
    }

    /// A call such as `f32::max(a, b)` or `u64::from(a)`: its tree, and its form for the host.
    fn associated_call(
        &mut self,
        owner: &TokenStream,
        name: &Ident,
        call: &mut ExprCall,
    ) -> Result<(TokenStream, Expr)> {
        let span = generated_at(name);
        let private = quote_spanned!(span=> ::sparsecl::__private);
        let first = self.expr(&mut call.args[0])?;
        let arguments = &call.args;
        if name == "from" {
            let mut host =
                Expr::Verbatim(quote_spanned!(span=> #private::convert::<_, #owner>(#arguments)));
            let probe = self.probe(&mut host);
            return Ok((quote!(Expr::Cast(&#first, #probe)), host));
        }
        if name == "from_bits" {
            let host =
                quote_spanned!(span=> <#owner as #private::FloatConstants>::from_bits(#arguments));
            return Ok((
                quote!(Expr::Method(Method::Float(FloatMethod::FromBits), &[#first])),
                Expr::Verbatim(host),
            ));
        }
        let (receiver, rest) = (&arguments[0], arguments.iter().skip(1).cloned().collect());
        let receiver = match owner.to_string().replace(' ', "").trim_start_matches("::") {
            "Option" | "Ord" | "std::cmp" | "core::cmp" => {
                quote_spanned!(span=> #private::typed(#receiver))
            }
            _ => quote_spanned!(span=> #private::typed::<#owner>(#receiver)),
        };
        let mut method: ExprMethodCall = parse_quote_spanned!(span=> receiver.#name());
        (*method.receiver, method.args) = (Expr::Verbatim(receiver), rest);
        self.method(first, &mut method)
    }

    pub fn method_call(&mut self, expr: &mut Expr) -> Result<TokenStream> {
        let Expr::MethodCall(call) = expr else {
            return unsupported(expr, "this call");
        };
        if call.method == "contains" {
            let (start, end, inclusive) = self.range(&mut call.receiver)?;
            let method = if inclusive { quote!(ContainsInclusive) } else { quote!(Contains) };
            let value = call.args.iter_mut().map(|value| self.pinned("ordered", value));
            let value = value.collect::<Result<Vec<_>>>()?;
            return Ok(
                quote!(Expr::Method(Method::Order(OrderMethod::#method), &[#start, #end, #(#value),*])),
            );
        }
        let receiver = self.expr(&mut call.receiver)?;
        let (tree, host) = self.method(receiver, call)?;
        *expr = host;
        Ok(tree)
    }

    /// A method call whose receiver has been recorded as `receiver`: its tree, and its form for the host.
    fn method(
        &mut self,
        receiver: TokenStream,
        call: &mut ExprMethodCall,
    ) -> Result<(TokenStream, Expr)> {
        let name = call.method.to_string();
        let span = generated_at(&call.method);
        let private = quote_spanned!(span=> ::sparsecl::__private);
        // Printing a method call adds any parentheses that its receiver needs.
        let mut value: ExprMethodCall = parse_quote_spanned!(span=> receiver.sparsecl_receiver());
        value.receiver = call.receiver.clone();
        if name == "into" && call.args.is_empty() {
            let mut host = Expr::Verbatim(quote_spanned!(span=> #private::convert(#value)));
            let probe = self.probe(&mut host);
            return Ok((quote!(Expr::Cast(&#receiver, #probe)), host));
        }
        let Some(method) = method::find(&name) else {
            return unsupported(&call.method, &format!("the method `{name}`"));
        };

        let mut operands = vec![receiver];
        for (index, argument) in call.args.iter_mut().enumerate() {
            match (method.lambdas.get(index), ungrouped(argument)) {
                (Some(&Some(parameters)), _) => operands.push(self.lambda(argument, parameters)?),
                (_, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. })) if name == "expect" => {}
                _ => operands.push(self.expr(argument)?),
            }
        }

        let ExprMethodCall { method: function, turbofish, args, .. } = &*call;
        let rest = quote_spanned!(span=> .#function #turbofish(#args));
        let mut host = Expr::Verbatim(match method.host {
            Host::Trait(owner) => {
                let owner = Ident::new(owner, span);
                quote_spanned!(span=> #private::#owner::#function #turbofish(#value, #args))
            }
            Host::Function => quote_spanned!(span=> #private::#function(#value, #args)),
            Host::Option => {
                let option = as_option(&value);
                quote!(#option #rest)
            }
            Host::NestedOption => quote_spanned!(span=> #private::nested_option(#value) #rest),
            Host::Bool => {
                quote_spanned!(span=> #private::typed::<::core::primitive::bool>(#value) #rest)
            }
        });
        if name == "unwrap_or_default" {
            let probe = self.probe(&mut host);
            let probe = &self.probes[probe];
            let mut default = Expr::Verbatim(quote_spanned!(span=> #probe.default_value()));
            let default = self.import(Import::Constant, &mut default);
            operands.push(quote!(Expr::Import(#default)));
        }
        let tree = match method.device {
            Device::Method(method) => quote!(Expr::Method(#method, &[#(#operands),*])),
            Device::Cast => {
                let (operand, probe) = (&operands[0], self.probe(&mut host));
                quote!(Expr::Cast(&#operand, #probe))
            }
        };
        Ok((tree, host))
    }

    /// A method's argument that is a closure, or a path that stands for one, such as `f32::abs`.
    fn lambda(&mut self, argument: &mut Expr, parameters: usize) -> Result<TokenStream> {
        if let Expr::Path(function) = ungrouped(argument) {
            let span = generated_at(function);
            let parameter = (parameters == 1).then(|| Ident::new("argument", span));
            *argument = parse_quote_spanned!(span=> |#parameter| #function(#parameter));
        }
        let Expr::Closure(closure) = ungrouped_mut(argument) else {
            return unsupported(argument, "a function that is not written in place");
        };
        let (parameters, body) = self.closure(closure)?;
        let parameter = parameters.into_iter().next().unwrap_or(quote!(Pattern::Wild));
        Ok(quote!(Expr::Lambda(#parameter, &#body)))
    }
}
