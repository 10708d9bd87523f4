//! `#[derive(State)]`. Use it through `surefoot` or `surefoot-core`, which document it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, Ident, LitInt, LitStr, Member, Path, parse_macro_input, parse_quote};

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

struct Field {
    member: Member,
    /// A cache: not written, and read as its default.
    skip: bool,
    /// Written through `surefoot_core::internal::Sparse`.
    sparse: bool,
    /// The format version that added it.
    since: Option<LitInt>,
    mine: Ident,
    theirs: Ident,
}

/// A struct, or one variant of an enum.
struct Variant {
    path: TokenStream,
    name: String,
    fields: Vec<Field>,
}

impl Variant {
    fn parse(path: TokenStream, name: &Ident, fields: &Fields) -> syn::Result<Self> {
        let fields = fields.iter().zip(fields.members()).enumerate().map(|(index, (source, member))| {
            let (mine, theirs) = (format_ident!("mine_{index}"), format_ident!("theirs_{index}"));
            let mut field = Field { member, skip: false, sparse: false, since: None, mine, theirs };
            for attribute in source.attrs.iter().filter(|attribute| attribute.path().is_ident("state")) {
                attribute.parse_nested_meta(|meta| {
                    if meta.path.is_ident("skip") {
                        field.skip = true;
                    } else if meta.path.is_ident("sparse") {
                        field.sparse = true;
                    } else if meta.path.is_ident("since") {
                        field.since = Some(meta.value()?.parse()?);
                    } else {
                        return Err(meta.error("expected `skip` or `since = VERSION`"));
                    }
                    Ok(())
                })?;
            }
            Ok(field)
        });
        Ok(Self { path, name: name.to_string(), fields: fields.collect::<syn::Result<_>>()? })
    }

    fn stored(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.skip)
    }

    fn pattern(&self, binding: fn(&Field) -> &Ident) -> TokenStream {
        let path = &self.path;
        let (members, bindings) = (self.stored().map(|field| &field.member), self.stored().map(binding));
        quote!(#path { #(#members: #bindings,)* .. })
    }

    fn write(&self, core: &Path, tag: Option<u8>) -> TokenStream {
        let (pattern, tag) = (self.pattern(|field| &field.mine), tag.into_iter());
        let writes = self.stored().map(|Field { mine, sparse, .. }| match sparse {
            true => quote!(#core::internal::Sparse::write_sparsely(#mine, out)),
            false => quote!(#core::State::write(#mine, out)),
        });
        quote!(#pattern => { #(#core::State::write(&#tag, out);)* #(#writes;)* })
    }

    fn read(&self, core: &Path) -> TokenStream {
        let default = quote!(::core::default::Default::default());
        let values = self.fields.iter().map(|field| {
            let read = match field.sparse {
                true => quote!(#core::internal::Sparse::read_sparsely(input)?),
                false => quote!(#core::State::read(input)?),
            };
            match &field.since {
                _ if field.skip => default.clone(),
                Some(version) => quote!(if input.version() >= #version { #read } else { #default }),
                None => read,
            }
        });
        let (path, members) = (&self.path, self.fields.iter().map(|field| &field.member));
        quote!(#path { #(#members: #values),* })
    }

    fn diff(&self, core: &Path) -> TokenStream {
        let steps = self.stored().map(|Field { member, mine, theirs, .. }| match member {
            Member::Unnamed(_) if self.fields.len() == 1 => quote!(#core::State::diff(#mine, #theirs, diff)),
            _ => quote!(diff.field(stringify!(#member), #mine, #theirs)),
        });
        let (mine, theirs) = (self.pattern(|field| &field.mine), self.pattern(|field| &field.theirs));
        quote!((#mine, #theirs) => { #(#steps;)* })
    }
}

fn core_path(input: &DeriveInput, mut core: Path) -> syn::Result<Path> {
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("state")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("crate") {
                return Err(meta.error("expected `crate = \"PATH\"`"));
            }
            core = meta.value()?.parse::<LitStr>()?.parse()?;
            Ok(())
        })?;
    }
    Ok(core)
}

fn expand(mut input: DeriveInput, home: Path) -> syn::Result<TokenStream> {
    let core = core_path(&input, home)?;
    let (write, read, diff) = match &input.data {
        Data::Struct(data) => {
            let only = Variant::parse(quote!(Self), &input.ident, &data.fields)?;
            let read = only.read(&core);
            (only.write(&core, None), quote!(::core::result::Result::Ok(#read)), only.diff(&core))
        }
        Data::Enum(data) if data.variants.len() <= 256 => {
            let variants = data.variants.iter().map(|syn::Variant { ident, fields, .. }| {
                Variant::parse(quote!(Self::#ident), ident, fields)
            });
            enum_bodies(&core, &input.ident, &variants.collect::<syn::Result<Vec<_>>>()?)
        }
        _ => {
            return Err(syn::Error::new_spanned(
                &input,
                "expected a struct, or an enum of 256 variants at most",
            ));
        }
    };
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#core::State));
    }
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #core::State for #name #arguments #bounds {
            #[inline]
            fn write(&self, out: &mut #core::Writer) {
                match self { #write }
            }
            fn read(input: &mut #core::Reader<'_>) -> ::core::result::Result<Self, #core::Malformed> {
                #read
            }
            fn diff(&self, other: &Self, diff: &mut #core::Diff) {
                match (self, other) { #diff }
            }
        }
    })
}

fn enum_bodies(core: &Path, name: &Ident, variants: &[Variant]) -> (TokenStream, TokenStream, TokenStream) {
    let tags: Vec<u8> = (0..=u8::MAX).take(variants.len()).collect();
    let writes = variants.iter().zip(&tags).map(|(variant, &tag)| variant.write(core, Some(tag)));
    let reads = variants.iter().map(|variant| variant.read(core));
    let diffs = variants.iter().map(|variant| variant.diff(core));
    let (paths, names) = (variants.iter().map(|v| &v.path), variants.iter().map(|v| &v.name));
    let read = quote! {
        match <u8 as #core::State>::read(input)? {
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
    (quote!(#(#writes)*), read, diff)
}
