//! `#[derive(State)]`. Use it through `surefoot` or `surefoot-core`, which document it.

mod attributes;
mod clone_fields;
mod variant;

use attributes::{Attributes, Place};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataEnum, DeriveInput, Ident, Path, parse_macro_input, parse_quote};
use variant::{Context, Variant};

/// Derives `Clone` with a `clone_from` that goes field by field. The usual one builds a whole copy and then moves it.
#[doc(hidden)]
#[proc_macro_derive(CloneFields)]
pub fn clone_fields(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    clone_fields::expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Derives hashing, saving, loading and comparing from one list of fields.
#[proc_macro_derive(State, attributes(state))]
pub fn derive_state(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input, parse_quote!(::surefoot_core))
}

/// Derives hashing, saving, loading and comparing from one list of fields, in a crate that depends on `surefoot`.
#[proc_macro_derive(FacadeState, attributes(state))]
pub fn derive_facade_state(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    derive(input, parse_quote!(::surefoot))
}

fn derive(input: proc_macro::TokenStream, home: Path) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input), home).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The bodies of the trait's three methods.
struct Methods {
    write: TokenStream,
    read: TokenStream,
    diff: TokenStream,
}

fn expand(mut item: DeriveInput, home: Path) -> syn::Result<TokenStream> {
    let place = if matches!(item.data, Data::Enum(_)) { Place::Enum } else { Place::Struct };
    let Attributes { core, own_version, since, was, dropped, .. } = Attributes::parse(&item.attrs, place)?;
    let context = Context::new(core.unwrap_or(home), own_version);
    let Methods { write, read, diff } = match &item.data {
        Data::Struct(data) => {
            let only = Variant::parse(quote!(Self), &item.ident, &data.fields, dropped)?;
            let read = only.read(&context);
            let read = quote!(::core::result::Result::Ok(#read));
            Methods { write: only.write(&context, None), read, diff: only.diff(&context) }
        }
        Data::Enum(data) if data.variants.len() <= 256 => enum_methods(&context, &item.ident, data)?,
        _ => {
            return Err(syn::Error::new_spanned(
                &item,
                "expected a struct, or an enum of 256 variants at most",
            ));
        }
    };
    let Context { core, input, version } = &context;
    let convert = since.zip(was).map(|(since, was)| {
        quote! {
            if #version < #since {
                let converted = ::core::convert::TryFrom::try_from(<#was as #core::State>::read(#input)?);
                return converted.map_err(|problem| #core::Malformed::new(format!("{problem}")));
            }
        }
    });
    for parameter in item.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#core::State));
    }
    let (name, (parameters, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #core::State for #name #arguments #bounds {
            #[inline]
            fn write(&self, out: &mut #core::Writer) {
                match self { #write }
            }
            fn read(#input: &mut #core::Reader<'_>) -> ::core::result::Result<Self, #core::Malformed> {
                #convert
                #read
            }
            fn diff(&self, other: &Self, diff: &mut #core::Diff) {
                match (self, other) { #diff }
            }
        }
    })
}

/// Each variant with its tag: the written one, or its place if none of them has one.
fn tagged_variants(data: &DataEnum) -> syn::Result<(Vec<u8>, Vec<Variant>)> {
    let (mut tags, mut variants, mut are_written) = (Vec::new(), Vec::new(), None);
    for (syn::Variant { attrs, ident, fields, .. }, place) in data.variants.iter().zip(0..=u8::MAX) {
        let Attributes { tag, dropped, .. } = Attributes::parse(attrs, Place::Variant)?;
        if *are_written.get_or_insert(tag.is_some()) != tag.is_some() {
            return Err(syn::Error::new_spanned(ident, "give every variant a `tag`, or none"));
        }
        let tag = tag.unwrap_or(place);
        if tags.contains(&tag) {
            return Err(syn::Error::new_spanned(ident, format!("an earlier variant has the tag {tag}")));
        }
        tags.push(tag);
        variants.push(Variant::parse(quote!(Self::#ident), ident, fields, dropped)?);
    }
    Ok((tags, variants))
}

fn enum_methods(context: &Context, name: &Ident, data: &DataEnum) -> syn::Result<Methods> {
    let (Context { core, input, .. }, (tags, variants)) = (context, tagged_variants(data)?);
    let writes = variants.iter().zip(&tags).map(|(variant, &tag)| variant.write(context, Some(tag)));
    let reads = variants.iter().map(|variant| variant.read(context));
    let diffs = variants.iter().map(|variant| variant.diff(context));
    let (paths, names) = (variants.iter().map(|v| &v.path), variants.iter().map(|v| &v.name));
    let read = quote! {
        match <u8 as #core::State>::read(#input)? {
            #(#tags => ::core::result::Result::Ok(#reads),)*
            tag => ::core::result::Result::Err(
                #core::Malformed::new(format!("{tag} is no kind of {}", stringify!(#name))),
            ),
        }
    };
    let diff = quote! {
        #(#diffs)*
        #[allow(unreachable_patterns)]
        _ => {
            let name = |value: &Self| match value { #(#paths { .. } => #names),* };
            diff.report(name(self), name(other));
        }
    };
    Ok(Methods { write: quote!(#(#writes)*), read, diff })
}
