//! `Clone` for the records in copy-on-write pages.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, parse_quote};

pub(crate) fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(syn::Error::new_spanned(&input.ident, "it takes a struct"));
    };
    let (name, fields) = (&input.ident, Vec::from_iter(data.fields.members()));
    input.generics.type_params_mut().for_each(|parameter| parameter.bounds.push(parse_quote!(Clone)));
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters Clone for #name #arguments #bounds {
            #[inline]
            fn clone(&self) -> Self {
                Self { #(#fields: Clone::clone(&self.#fields),)* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                #(Clone::clone_from(&mut self.#fields, &source.#fields);)*
            }
        }
    })
}
