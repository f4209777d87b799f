//! Patterns, which the host keeps as written.

use crate::recorder::{Import, Recorder};
use crate::{call, generated_at, literal, structure, ungrouped, unsupported};
use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{
    Expr, ExprPath, Lit, Member, Pat, PatIdent, RangeLimits, Result, Token, parse_quote_spanned,
};

impl Recorder {
    /// Gives the tree of `pattern`, and brings its variables into scope.
    pub fn pattern(&mut self, pattern: &Pat) -> Result<TokenStream> {
        self.subpattern(pattern, self.variables.len())
    }

    /// The variables from number `first` on belong to the same whole pattern.
    fn subpattern(&mut self, pattern: &Pat, first: usize) -> Result<TokenStream> {
        match pattern {
            Pat::Wild(_) => Ok(quote!(Pattern::Wild)),
            Pat::Paren(inner) => self.subpattern(&inner.pat, first),
            Pat::Type(inner) => self.subpattern(&inner.pat, first),
            Pat::Reference(inner) => self.subpattern(&inner.pat, first),
            Pat::Ident(name) => self.name(name, first),
            Pat::Lit(literal) => self.compare(quote!(Eq), &Expr::Lit(literal.clone())),
            Pat::Path(path) => self.path(path),
            Pat::Or(cases) => {
                let cases = cases.cases.iter().map(|case| self.subpattern(case, first));
                let cases = cases.collect::<Result<Vec<_>>>()?;
                Ok(quote!(Pattern::Or(&[#(#cases),*])))
            }
            Pat::Range(range) => {
                let below = match range.limits {
                    RangeLimits::HalfOpen(_) => quote!(Lt),
                    RangeLimits::Closed(_) => quote!(Le),
                };
                let [start, end] =
                    [(quote!(Ge), &range.start), (below, &range.end)].map(|(operator, bound)| {
                        match bound {
                            Some(bound) => self.compare(operator, bound),
                            None => Ok(quote!(Pattern::Wild)),
                        }
                    });
                let (start, end) = (start?, end?);
                Ok(quote!(Pattern::Both(&#start, &#end)))
            }
            Pat::Tuple(tuple) => self.fields(&tuple.elems, first),
            Pat::TupleStruct(tuple) => {
                let fields = self.fields(&tuple.elems, first)?;
                let Some(variant) = call::variant_of(&tuple.path) else {
                    self.check_is_struct(&tuple.path);
                    return Ok(fields);
                };
                Ok(quote!(Pattern::Variant(Variant::#variant, &#fields)))
            }
            Pat::Struct(whole) => {
                // No variant on the device has a named field.
                if !whole.fields.iter().any(|field| matches!(field.member, Member::Named(_))) {
                    self.check_is_struct(&whole.path);
                }
                let members = whole.fields.iter().map(|field| structure::member(&field.member));
                let fields = whole.fields.iter().map(|field| self.subpattern(&field.pat, first));
                let fields = fields.collect::<Result<Vec<_>>>()?;
                Ok(quote!(Pattern::Struct(&[#((#members, #fields)),*])))
            }
            _ => unsupported(pattern, "this kind of pattern"),
        }
    }

    /// A bare name is a constant if it is capitalised, and otherwise a variable. The expansion
    /// has rustc confirm either guess.
    fn name(&mut self, name: &PatIdent, first: usize) -> Result<TokenStream> {
        let PatIdent { by_ref, mutability, ident, subpat, .. } = name;
        if by_ref.is_some() && mutability.is_some() {
            return unsupported(name, "a mutable reference");
        }
        let is_bare = by_ref.is_none() && mutability.is_none() && subpat.is_none();
        if is_bare && ident.to_string().starts_with(char::is_uppercase) {
            return self.path(&syn::parse_quote!(#ident));
        }
        // The alternatives of an or-pattern bind the same variables.
        let known = self.find(ident).filter(|&local| local >= first);
        let local = known.unwrap_or_else(|| self.declare(ident));
        let bind = quote!(Pattern::Bind(Place(#local, &[])));
        let Some((_, rest)) = subpat else {
            return Ok(bind);
        };
        let rest = self.subpattern(rest, first)?;
        Ok(quote!(Pattern::Both(&#bind, &#rest)))
    }

    /// `None`, or a constant, which a struct may have by that name too.
    fn path(&mut self, path: &ExprPath) -> Result<TokenStream> {
        let mut names = path.path.segments.iter().rev().map(|segment| &segment.ident);
        let is_none = names.next().is_some_and(|name| name == "None");
        match is_none && names.next().is_none_or(|owner| owner == "Option") {
            true => Ok(quote!(Pattern::Variant(Variant::None, &Pattern::Wild))),
            false => self.compare(quote!(Eq), &syn::parse_quote!(#path)),
        }
    }

    fn compare(&mut self, operator: TokenStream, bound: &Expr) -> Result<TokenStream> {
        let bound = ungrouped(bound);
        let bound = match (literal::number(bound).transpose()?, bound) {
            (Some(literal), _) => quote!(Bound::Literal(#literal)),
            (_, Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. })) => {
                quote!(Bound::Bool(#truth))
            }
            _ => {
                let mut constant = parse_quote_spanned!(generated_at(bound)=> const { #bound });
                let import = self.import(Import::Constant, &mut constant);
                quote!(Bound::Constant(#import))
            }
        };
        Ok(quote!(Pattern::Compare(Operator::#operator, #bound)))
    }

    fn fields(&mut self, fields: &Punctuated<Pat, Token![,]>, first: usize) -> Result<TokenStream> {
        let (mut head, mut tail, mut after_rest) = (Vec::new(), Vec::new(), false);
        for field in fields {
            match field {
                Pat::Rest(_) => after_rest = true,
                _ if after_rest => tail.push(self.subpattern(field, first)?),
                _ => head.push(self.subpattern(field, first)?),
            }
        }
        Ok(quote!(Pattern::Tuple(&[#(#head),*], &[#(#tail),*])))
    }
}
