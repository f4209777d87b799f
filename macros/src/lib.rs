//! The macros of `sparsecl`: `#[derive(Element)]`, and `op!`, which takes closure syntax to a typed tree.
//!
//! One walk over the closure gives the tree, as constant data, and edits the closure in place.
//! The edits move its imports out in front of it, wrap probes around the expressions whose types
//! only rustc knows, and pin each method and operator to the meaning that the device gives it.

mod call;
mod control;
mod derive;
mod expr;
mod literal;
mod method;
mod pattern;
mod recorder;
mod structure;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use recorder::Recorder;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprClosure, Pat, Result, Type, parse_quote};

const MOST_PARAMETERS: usize = 6;

#[proc_macro]
pub fn op(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let text = input.to_string();
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    syn::parse(input)
        .and_then(|closure| expand(closure, &text))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

#[proc_macro_derive(Element)]
pub fn derive_element(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input)
        .and_then(|input| derive::element(&input))
        .unwrap_or_else(Error::into_compile_error)
        .into()
}

fn expand(mut input: Expr, text: &str) -> Result<TokenStream> {
    let Expr::Closure(closure) = ungrouped_mut(&mut input) else {
        return Err(Error::new_spanned(input, "`op!` takes a closure"));
    };
    if let Some(extra) = closure.inputs.iter().nth(MOST_PARAMETERS) {
        let message = format!("an `op!` takes at most {MOST_PARAMETERS} parameters; pass a tuple");
        return Err(Error::new_spanned(extra, message));
    }
    reject_cfg(closure.to_token_stream())?;
    let mut recorder = Recorder::default();
    let (parameters, body) = recorder.closure(closure)?;
    closure.capture = Some(Default::default());
    unpack_options(closure);

    let inferred = parameters.iter().map(|_| quote!(_));
    let Recorder { prelude, probes, variables, .. } = recorder;
    let locals = variables.len();
    let checks = variables.iter().map(check_is_variable);
    Ok(quote_spanned! {Span::mixed_site()=> {
        use ::sparsecl::__private::Receiver as _;
        // SAFETY: what follows is the expansion that `Site::new` asks for.
        let mut site = unsafe { ::sparsecl::__private::Site::new() };
        #prelude
        ::sparsecl::Op::<(#(#inferred,)*), _>::from_site(
            ::sparsecl::__private::Arc::new(#closure),
            site,
            move || {
                #(#checks)*
                use ::sparsecl::__private::tree::*;
                const PARAMETERS: Pattern = Pattern::Tuple(&[#(#parameters),*], &[]);
                const BODY: Expr = #body;
                ::sparsecl::__private::Tree {
                    text: #text,
                    parameters: &PARAMETERS,
                    body: &BODY,
                    locals: #locals,
                    probes: ::std::vec![#(#probes.inferred()),*],
                }
            },
        )
    }})
}

/// Binds each parameter that is declared as an `Option` within the body, where [`as_option`] can
/// tell why the caller gives none.
fn unpack_options(closure: &mut ExprClosure) {
    for (index, input) in closure.inputs.iter_mut().enumerate() {
        if let Pat::Type(declared) = &input
            && let Type::Path(ty) = &*declared.ty
            && ty.path.segments.first().is_some_and(|first| first.ident == "Option")
        {
            let name = format_ident!("argument{index}", span = generated_at(ty));
            let (option, body) = (as_option(&name), &closure.body);
            closure.body = parse_quote!({ let #declared = #option; #body });
            *input = Pat::Verbatim(name.into_token_stream());
        }
    }
}

/// `value`, which must be an `Option`.
fn as_option(value: &impl ToTokens) -> TokenStream {
    quote_spanned!(generated_at(value)=> ::sparsecl::__private::Given(#value).option())
}

/// Code that fails to compile if `name` is a constant, which a pattern would compare, not bind.
fn check_is_variable(name: &Ident) -> TokenStream {
    let used = (!name.to_string().starts_with('_')).then_some(name);
    quote!(let _ = |#name: ::sparsecl::__private::Variable| { #used };)
}

/// The compiler applies `#[cfg]` after this macro, so it would remove code from the host alone.
fn reject_cfg(tokens: TokenStream) -> Result<()> {
    let mut after_hash = false;
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            if after_hash && group.stream().to_string().starts_with("cfg") {
                return unsupported(group, "conditional compilation");
            }
            reject_cfg(group.stream())?;
        }
        after_hash = matches!(token, TokenTree::Punct(punct) if punct.as_char() == '#');
    }
    Ok(())
}

/// A span for generated code: errors point at `syntax`, but lints know that the user did not write it.
fn generated_at(syntax: &impl Spanned) -> Span {
    Span::mixed_site().located_at(syntax.span())
}

/// Passes `expr` through one of `sparsecl`'s identity functions, whose signature pins its type.
fn pin(function: &str, expr: &mut Expr) {
    let (span, value) = (generated_at(expr), ungrouped(expr));
    let function = Ident::new(function, span);
    *expr = Expr::Verbatim(quote_spanned!(span=> ::sparsecl::__private::#function(#value)));
}

fn unsupported<T>(syntax: impl ToTokens, what: &str) -> Result<T> {
    Err(Error::new_spanned(syntax, format!("{what} cannot run on the device")))
}

/// `expr` without its parentheses, visible or left by another macro.
fn ungrouped(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => ungrouped(&inner.expr),
        Expr::Group(inner) => ungrouped(&inner.expr),
        _ => expr,
    }
}

fn ungrouped_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(inner) => ungrouped_mut(&mut inner.expr),
        Expr::Group(inner) => ungrouped_mut(&mut inner.expr),
        _ => expr,
    }
}
