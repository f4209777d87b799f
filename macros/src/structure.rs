//! Structs in closures: their literals, fields and patterns. Lowering looks the fields up by name.

use crate::recorder::Recorder;
use crate::{generated_at, pin, ungrouped};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprCall, ExprStruct, Index, Member, Path, PathArguments, Result};

/// The tree's `Member`.
pub fn member(member: &Member) -> TokenStream {
    match member {
        Member::Named(name) => {
            let name = name.unraw().to_string();
            quote!(Member::Name(#name))
        }
        Member::Unnamed(field) => {
            let index = field.index as usize;
            quote!(Member::Index(#index))
        }
    }
}

/// `Pair(a, b)` as `Pair { 0: a, 1: b }`, which no function can pass for, if the name is like a
/// type's. One with several capitals and no small letter is taken for a `static` op.
pub fn as_literal(call: &ExprCall) -> Option<ExprStruct> {
    let Expr::Path(function) = ungrouped(&call.func) else {
        return None;
    };
    let name = function.path.segments.last()?.ident.to_string();
    let rest = name.strip_prefix(char::is_uppercase)?;
    if rest.contains(char::is_uppercase) && !rest.contains(char::is_lowercase) {
        return None;
    }
    let span = generated_at(function);
    let path = &function.path;
    let mut literal: ExprStruct = syn::parse_quote_spanned!(span=> #path {});
    for (index, argument) in (0..).zip(&call.args) {
        let index = Index { index, span };
        let mut field: syn::FieldValue = syn::parse_quote_spanned!(span=> #index: ());
        field.expr = argument.clone();
        literal.fields.push(field);
    }
    Some(literal)
}

impl Recorder {
    /// A struct literal: its tree, and its form for the host.
    pub fn literal(&mut self, mut literal: ExprStruct) -> Result<(TokenStream, Expr)> {
        let mut fields = Vec::new();
        for field in &mut literal.fields {
            if self.local(&field.expr).is_none() {
                field.colon_token.get_or_insert_default(); // Shorthand cannot name an import.
            }
            let (member, value) = (member(&field.member), self.expr(&mut field.expr)?);
            fields.push(quote!((#member, #value)));
        }
        let base = self.or_unit(literal.rest.as_deref_mut())?;
        let mut host = Expr::Struct(literal);
        pin("structure", &mut host);
        let probe = self.probe(&mut host);
        Ok((quote!(Expr::Struct(#probe, &[#(#fields),*], &#base)), host))
    }

    /// Has rustc confirm that a pattern's path names a struct, and not a variant by another name.
    pub fn check_is_struct(&mut self, path: &Path) {
        if path.is_ident("Self") {
            return;
        }
        let (span, mut path) = (generated_at(path), path.clone());
        for segment in &mut path.segments {
            segment.arguments = PathArguments::None;
        }
        let check =
            quote_spanned!(span=> ::sparsecl::__private::struct_pattern(|#path { .. }| ()););
        self.prelude.extend(check);
    }
}
