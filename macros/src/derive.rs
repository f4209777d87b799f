//! `#[derive(Element)]`: a struct's type as data, and its conversions to and from the device's bytes.

use crate::generated_at;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, GenericParam, Generics, Result, Type};

pub fn element(input: &DeriveInput) -> Result<TokenStream> {
    let (name, fields) = (&input.ident, fields_of(input)?);
    let members: Vec<_> = fields.members().collect();
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    let named = fields.iter().filter_map(|field| field.ident.as_ref());
    let names = named.map(|name| name.unraw().to_string());
    let offsets: Vec<_> = (0..types.len())
        .map(|index| quote!(const { <Self as ::sparsecl::Value>::TYPE.offset_of(#index) }))
        .collect();

    let (parameters, arguments, _) = input.generics.split_for_impl();
    let own_bounds = input.generics.where_clause.iter();
    let own_bounds: Vec<_> = own_bounds.flat_map(|clause| &clause.predicates).collect();
    let generic = input.generics.type_params().map(|generic| &generic.ident);
    let of_fields = (types.iter()).map(|ty| quote_spanned!(ty.span()=> #ty: ::sparsecl::Element));
    let bounds = quote! {
        where #(#own_bounds,)* #(#generic: ::sparsecl::Element,)* #(#of_fields,)*
    };
    let sample = sample_arguments(&input.generics);
    let sample = quote!(#name<#(#sample),*>);

    // Closures compare field by field, and see through `*` and `.`, so the host must too.
    // rustc allows a constant in a pattern only if its type's `PartialEq` is derived.
    let checks = quote_spanned! {generated_at(name)=>
        const ELEMENTS_MUST_DERIVE_PARTIAL_EQ: #sample = <#sample as ::sparsecl::Element>::BLANK;
        const _: fn(#sample) -> bool = |value| ::core::matches!(value, ELEMENTS_MUST_DERIVE_PARTIAL_EQ);

        #[allow(dead_code)]
        trait ElementsCannotImplementDeref {}
        impl<Any: ::core::ops::Deref> ElementsCannotImplementDeref for Any {}
        impl #parameters ElementsCannotImplementDeref for #name #arguments where #(#own_bounds,)* {}
    };
    Ok(quote_spanned! {Span::mixed_site()=> const _: () = {
        #[automatically_derived]
        impl #parameters ::sparsecl::Value for #name #arguments #bounds {
            const TYPE: ::sparsecl::__private::Type = ::sparsecl::__private::Type::Struct(
                &[#(<#types as ::sparsecl::Value>::TYPE),*],
                &[#(#names),*],
            );

            fn visit_device_bits(self, visit: &mut impl ::core::ops::FnMut(::core::primitive::u64)) {
                #(::sparsecl::Value::visit_device_bits(self.#members, visit);)*
            }
        }

        #[automatically_derived]
        impl #parameters ::sparsecl::Element for #name #arguments #bounds {
            const BLANK: Self = Self { #(#members: ::sparsecl::Element::BLANK),* };

            #[inline]
            fn to_device_bytes(self, bytes: &mut [::core::primitive::u8]) {
                #(::sparsecl::Element::to_device_bytes(self.#members, &mut bytes[#offsets..]);)*
            }

            #[inline]
            fn from_device_bytes(bytes: &[::core::primitive::u8]) -> Self {
                Self { #(#members: ::sparsecl::Element::from_device_bytes(&bytes[#offsets..])),* }
            }
        }

        #[automatically_derived]
        impl #parameters ::sparsecl::__private::Struct for #name #arguments #bounds {
            type Sample = #sample;
        }

        #checks
    };})
}

fn fields_of(input: &DeriveInput) -> Result<&Fields> {
    let refuse = |syntax: &dyn ToTokens, what: &str| {
        let message = format!("{what} cannot be an element; use a struct of numbers and `bool`s");
        Err(Error::new_spanned(syntax, message))
    };
    let fields = match &input.data {
        Data::Struct(data) if data.fields.is_empty() => {
            return refuse(&input.ident, "a struct with no fields");
        }
        Data::Struct(data) => &data.fields,
        Data::Enum(data) => return refuse(&data.enum_token, "an enum"),
        Data::Union(data) => return refuse(&data.union_token, "a union"),
    };
    let mut types = fields.iter().map(|field| &field.ty);
    if let Some(reference) = types.find(|ty| matches!(ty, Type::Reference(_))) {
        return refuse(reference, "a reference");
    }
    match input.generics.lifetimes().next() {
        Some(lifetime) => refuse(lifetime, "a struct that borrows"),
        None => Ok(fields),
    }
}

/// Generic arguments for the checks that need a concrete type. Defaults are left to apply.
fn sample_arguments(generics: &Generics) -> Vec<TokenStream> {
    let sample = |parameter: &GenericParam| match parameter {
        GenericParam::Type(generic) if generic.default.is_none() => {
            let predicates = generics.where_clause.iter();
            let predicates = predicates.flat_map(|clause| &clause.predicates);
            let subject = format!("{} :", generic.ident);
            let mut bounds = (predicates.map(|predicate| predicate.to_token_stream().to_string()))
                .filter(|predicate| predicate.starts_with(&subject))
                .chain([generic.bounds.to_token_stream().to_string()]);
            Some(match bounds.any(|bounds| bounds.contains("Float")) {
                true => quote!(::core::primitive::f32),
                false => quote!(::core::primitive::i32),
            })
        }
        GenericParam::Const(constant) if constant.default.is_none() => Some(quote!(1)),
        _ => None,
    };
    generics.params.iter().map_while(sample).collect()
}
