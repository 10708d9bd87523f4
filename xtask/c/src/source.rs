//! Reads the interface from the source of `surefoot-c`. cbindgen would need a nightly compiler to see into its macros,
//! and could not give it the engine's comments.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, bail, ensure};
use surefoot_chores::reference::{Reference, doc, snake_case};
use syn::{Attribute, Expr, FnArg, GenericArgument, ImplItem, Item, Lit, Pat, PathArguments, ReturnType};

use crate::comments::Comments;
use crate::interface::{Constant, Declaration, Interface, Kind, Member, Passing, Signature, Type, helper};

pub fn read() -> Result<Interface> {
    let parse = |module: &str| {
        let path = crate::package().join(format!("src/api/{module}.rs"));
        syn::parse_file(&fs::read_to_string(&path)?).with_context(|| path.display().to_string())
    };
    let (root, reference) = (parse("mod")?, Reference::read()?);
    let mut reader =
        Reader { comments: Comments(&reference), declarations: Vec::new(), maybes: BTreeSet::new() };
    let mut sections = Vec::new();
    for item in &root.items {
        let Item::Mod(module @ syn::ItemMod { content: None, .. }) = item else { continue };
        let file = parse(&module.ident.to_string())?;
        file.items.iter().try_for_each(|item| reader.item(item))?;
        // C needs a type before its use, and Rust does not.
        reader.declarations.sort_by_key(|it| matches!(it.kind, Kind::Function(_)));
        sections.push((doc(&file.attrs), std::mem::take(&mut reader.declarations)));
    }
    Ok(Interface { doc: doc(&root.attrs), sections })
}

struct Reader<'a> {
    comments: Comments<'a>,
    declarations: Vec<Declaration>,
    maybes: BTreeSet<String>,
}

impl Reader<'_> {
    fn declare(&mut self, name: String, doc: String, kind: Kind) {
        self.declarations.push(Declaration { name, doc, kind });
    }

    fn item(&mut self, item: &Item) -> Result<()> {
        match item {
            Item::Macro(call) if call.ident.is_none() => {
                call.mac.parse_body::<syn::File>()?.items.iter().try_for_each(|item| self.item(item))?;
            }
            Item::Const(id) if matches!(id.vis, syn::Visibility::Public(_)) => {
                self.declare(c_name(&id.ident), doc(&id.attrs), Kind::Alias(Type::value("uint64_t")));
            }
            Item::Struct(item) if matches!(item.vis, syn::Visibility::Public(_)) => self.structure(item)?,
            Item::Enum(item) => self.enumeration(item)?,
            Item::Impl(item) => self.constants(item)?,
            Item::Type(alias) => {
                let kind = match generic(&alias.ty) {
                    Some((_, Some(syn::Type::BareFn(callback)))) => {
                        let named =
                            callback.inputs.iter().filter_map(|it| Some((&it.name.as_ref()?.0, &it.ty)));
                        Kind::Callback(self.signature(named, &callback.output)?)
                    }
                    _ => Kind::Alias(self.c_type(&alias.ty)?),
                };
                self.declare(c_name(&alias.ident), doc(&alias.attrs), kind);
            }
            Item::Fn(function) if function.sig.abi.is_some() => {
                let named = function.sig.inputs.iter().filter_map(|input| {
                    let FnArg::Typed(input) = input else { return None };
                    if let Pat::Ident(name) = &*input.pat { Some((&name.ident, &*input.ty)) } else { None }
                });
                let (name, signature) =
                    (function.sig.ident.to_string(), self.signature(named, &function.sig.output)?);
                let doc = self.comments.of_function(&name, &function.attrs);
                self.declare(name, doc, Kind::Function(signature));
            }
            _ => {}
        }
        Ok(())
    }

    fn structure(&mut self, item: &syn::ItemStruct) -> Result<()> {
        let (name, twin) = (c_name(&item.ident), argument(&item.attrs, "of").unwrap_or_default());
        let kind = match argument(&item.attrs, "repr").as_deref() {
            Some("transparent") => Kind::Constants(Vec::new()),
            None if twin.is_empty() => Kind::Handle,
            _ => {
                let init = item.fields.iter().find_map(|field| argument(&field.attrs, "init"));
                ensure!(
                    init.as_ref().is_none_or(|it| *it == helper("init", &name)),
                    "{name} names another's init"
                );
                let mut fields = Vec::new();
                for field in item.fields.iter().skip(init.is_some().into()) {
                    let name = field.ident.as_ref().context("a field has no name")?.to_string();
                    let path = argument(&field.attrs, "at").unwrap_or(name.clone());
                    let doc = self.comments.of_field(&twin, &path, &field.attrs);
                    fields.push(Member { name, doc, of: self.c_type(&field.ty)? });
                }
                Kind::Struct { fields, grows: init.is_some() }
            }
        };
        self.declare(name, self.comments.of_type(&twin, &item.attrs), kind);
        Ok(())
    }

    fn enumeration(&mut self, item: &syn::ItemEnum) -> Result<()> {
        let (name, twin) = (c_name(&item.ident), item.ident.to_string());
        let constant = |variant: &syn::Variant| {
            Ok(Constant {
                name: format!("{name}_{}", snake_case(&variant.ident.to_string())).to_uppercase(),
                doc: self.comments.of_field(&twin, &variant.ident.to_string(), &variant.attrs),
                value: number(&variant.discriminant.as_ref().context("a variant has no number")?.1)?,
            })
        };
        let constants = item.variants.iter().map(constant).collect::<Result<_>>()?;
        self.declare(name, self.comments.of_type(&twin, &item.attrs), Kind::Constants(constants));
        Ok(())
    }

    /// Those of the struct just before.
    fn constants(&mut self, item: &syn::ItemImpl) -> Result<()> {
        for item in &item.items {
            let (ImplItem::Const(item), Some(Declaration { name, kind: Kind::Constants(constants), .. })) =
                (item, self.declarations.last_mut())
            else {
                continue;
            };
            let prefix = match (name.as_str(), item.ident == "OK") {
                ("sf_status", true) => "sf",
                ("sf_status", false) => "sf_error",
                _ => name,
            };
            let name = format!("{prefix}_{}", item.ident).to_uppercase();
            constants.push(Constant { name, doc: doc(&item.attrs), value: number(&item.expr)? });
        }
        Ok(())
    }

    fn signature<'a>(
        &mut self,
        parameters: impl Iterator<Item = (&'a syn::Ident, &'a syn::Type)>,
        result: &ReturnType,
    ) -> Result<Signature> {
        let member = |(name, of): (&syn::Ident, _)| {
            Ok(Member { name: name.to_string(), doc: String::new(), of: self.c_type(of)? })
        };
        let parameters = parameters.map(member).collect::<Result<_>>()?;
        let result =
            if let ReturnType::Type(_, it) = result { self.c_type(it)? } else { Type::value("void") };
        Ok(Signature { parameters, result })
    }

    fn c_type(&mut self, written: &syn::Type) -> Result<Type> {
        if let syn::Type::Ptr(pointer) = written {
            let passing = if pointer.mutability.is_some() { Passing::Mut } else { Passing::In };
            return Ok(Type { passing, ..self.c_type(&pointer.elem)? });
        }
        let (outer, inner) = generic(written).context("C has no such type")?;
        let Some(inner) = inner else { return Ok(plain(&outer)) };
        let Type { name, passing } = self.c_type(inner)?;
        let passing = match &*outer {
            "Maybe" => return Ok(self.maybe(name)),
            "Option" => passing,
            "Box" => Passing::Owned,
            "In" => Passing::In,
            "Optional" => Passing::Optional,
            "Mut" => Passing::Mut,
            "Out" => Passing::Out,
            "New" => Passing::New,
            "List" if passing == Passing::Text => {
                return Ok(Type { name: "char *const".into(), passing: Passing::List });
            }
            "List" => Passing::List,
            "Buffer" if passing == Passing::Owned => Passing::NewBuffer,
            "Buffer" => Passing::Buffer,
            _ => bail!("C has no {outer}"),
        };
        Ok(Type { name, passing })
    }

    /// Declares it where it is first used.
    fn maybe(&mut self, value: String) -> Type {
        let name = format!("sf_maybe_{}", value.trim_start_matches("sf_").trim_end_matches("_t"));
        if self.maybes.insert(name.clone()) {
            let member = |(name, of): (&str, &str)| Member {
                name: name.into(),
                doc: String::new(),
                of: Type::value(of),
            };
            let fields = [("is_set", "bool"), ("value", &value)].map(member).into();
            self.declare(name.clone(), String::new(), Kind::Struct { fields, grows: false });
        }
        Type::value(name)
    }
}

fn plain(name: &str) -> Type {
    let (name, passing) = match name {
        "Length" => ("size_t".into(), Passing::Length),
        "Text" => ("char".into(), Passing::Text),
        "Context" => ("void".into(), Passing::Mut),
        "usize" => ("size_t".into(), Passing::Value),
        "c_char" => ("char".into(), Passing::Value),
        "f32" => ("float".into(), Passing::Value),
        "f64" => ("double".into(), Passing::Value),
        "bool" => (name.into(), Passing::Value),
        "i32" => ("int32_t".into(), Passing::Value),
        "u8" | "u16" | "u32" | "u64" => (format!("uint{}_t", &name[1..]), Passing::Value),
        _ => (c_name(name), Passing::Value),
    };
    Type { name, passing }
}

fn c_name(rust: impl ToString) -> String {
    format!("sf_{}", snake_case(&rust.to_string()))
}

/// A type's name, and its one argument if it has any.
fn generic(written: &syn::Type) -> Option<(String, Option<&syn::Type>)> {
    let syn::Type::Path(path) = written else { return None };
    let last = path.path.segments.last()?;
    let inner = match &last.arguments {
        PathArguments::AngleBracketed(list) => {
            if let GenericArgument::Type(it) = &list.args[0] {
                Some(it)
            } else {
                None
            }
        }
        _ => None,
    };
    Some((last.ident.to_string(), inner))
}

/// What stands in an attribute's brackets, without spaces.
fn argument(attributes: &[Attribute], name: &str) -> Option<String> {
    let list = attributes.iter().find(|it| it.path().is_ident(name))?.meta.require_list().ok()?;
    Some(list.tokens.to_string().replace(' ', ""))
}

fn number(written: &Expr) -> Result<u32> {
    match written {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_parse()?),
        Expr::Call(call) => number(&call.args[0]),
        _ => bail!("a constant must be a plain number"),
    }
}
