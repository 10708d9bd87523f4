//! The code for a struct, or for one variant of an enum.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Fields, Ident, Member, Path};

use crate::attributes::{Attributes, Dropped, Place};

/// What the code for every variant of a type shares.
pub struct Context {
    /// The crate that has the trait.
    pub core: Path,
    /// The reader, under a name that no field can hide.
    pub input: Ident,
    /// The version that `since` and `until` are compared with.
    pub version: TokenStream,
}

impl Context {
    pub fn new(core: Path, own_version: bool) -> Self {
        let input = Ident::new("input", Span::mixed_site());
        let version = if own_version { quote!(#input.own_version()) } else { quote!(#input.version()) };
        Self { core, input, version }
    }

    fn read_dropped(&self, Dropped { name, ty, since, until }: &Dropped) -> TokenStream {
        let (Self { core, input, version }, since) = (self, since.iter());
        quote! {
            #[allow(unused_variables)]
            let #name: #ty = if #(#version >= #since &&)* #version < #until {
                #core::State::read(#input)?
            } else {
                ::core::default::Default::default()
            };
        }
    }
}

struct Field {
    member: Member,
    ty: syn::Type,
    attributes: Attributes,
    mine: Ident,
    theirs: Ident,
}

pub struct Variant {
    pub path: TokenStream,
    pub name: String,
    fields: Vec<Field>,
    /// Those that came after the last of `fields`.
    dropped: Vec<Dropped>,
}

impl Variant {
    pub fn parse(
        path: TokenStream,
        name: &Ident,
        fields: &Fields,
        dropped: Vec<Dropped>,
    ) -> syn::Result<Self> {
        let fields = fields.iter().zip(fields.members()).enumerate().map(|(index, (field, member))| {
            let (mine, theirs) = (format_ident!("mine_{index}"), format_ident!("theirs_{index}"));
            let attributes = Attributes::parse(&field.attrs, Place::Field)?;
            Ok(Field { member, ty: field.ty.clone(), attributes, mine, theirs })
        });
        Ok(Self { path, name: name.to_string(), fields: fields.collect::<syn::Result<_>>()?, dropped })
    }

    fn stored(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.attributes.skip)
    }

    fn pattern(&self, binding: fn(&Field) -> &Ident) -> TokenStream {
        let path = &self.path;
        let (members, bindings) = (self.stored().map(|field| &field.member), self.stored().map(binding));
        quote!(#path { #(#members: #bindings,)* .. })
    }

    pub fn write(&self, Context { core, .. }: &Context, tag: Option<u8>) -> TokenStream {
        let (pattern, tag) = (self.pattern(|field| &field.mine), tag.into_iter());
        let writes = self.stored().map(|Field { mine, attributes, .. }| match attributes.sparse {
            true => quote!(#core::internal::Sparse::write_sparsely(#mine, out)),
            false => quote!(#core::State::write(#mine, out)),
        });
        quote!(#pattern => { #(#core::State::write(&#tag, out);)* #(#writes;)* })
    }

    pub fn read(&self, context: &Context) -> TokenStream {
        let Context { core, input, version } = context;
        let reads = self.fields.iter().enumerate().map(|(index, Field { ty, attributes, mine, .. })| {
            let read = match attributes.sparse {
                true => quote!(#core::internal::Sparse::read_sparsely(#input)?),
                false => quote!(#core::State::read(#input)?),
            };
            let default = self.default_of(index);
            let value = match &attributes.since {
                _ if attributes.skip => default,
                Some(since) => quote!(if #version >= #since { #read } else { #default }),
                None => read,
            };
            let dropped = attributes.dropped.iter().map(|dropped| context.read_dropped(dropped));
            quote!(#(#dropped)* let #mine: #ty = #value;)
        });
        let dropped = self.dropped.iter().map(|dropped| context.read_dropped(dropped));
        let members = self.fields.iter().map(|Field { member, mine, .. }| quote!(#member: #mine));
        let path = &self.path;
        quote!({ #(#reads)* #(#dropped)* #path { #(#members),* } })
    }

    /// A stated default sees the named fields before its own, by reference.
    fn default_of(&self, index: usize) -> TokenStream {
        let Some(default) = &self.fields[index].attributes.default else {
            return quote!(::core::default::Default::default());
        };
        let named = self.fields[..index].iter().filter(|field| matches!(field.member, Member::Named(_)));
        let earlier = named.map(|Field { member, mine, .. }| quote!(let #member = &#mine;));
        quote!({ #(#[allow(unused_variables)] #earlier)* #default })
    }

    pub fn diff(&self, Context { core, .. }: &Context) -> TokenStream {
        let steps = self.stored().map(|Field { member, mine, theirs, .. }| match member {
            Member::Unnamed(_) if self.fields.len() == 1 => quote!(#core::State::diff(#mine, #theirs, diff)),
            _ => quote!(diff.field(stringify!(#member), #mine, #theirs)),
        });
        let (mine, theirs) = (self.pattern(|field| &field.mine), self.pattern(|field| &field.theirs));
        quote!((#mine, #theirs) => { #(#steps;)* })
    }
}
