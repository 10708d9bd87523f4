//! Writes a C program that calls every function soundly, and then with each argument spoilt in turn.
//! `tests/misuse.h` has the sound arguments and the judge.

use crate::interface::{Declaration, Interface, Kind, Member, Passing, Signature, helper};

pub fn program(interface: &Interface, fixture: &str) -> String {
    let writer = Writer { interface, fixture };
    let mut trials = String::new();
    for Declaration { name, kind, .. } in interface.declarations() {
        match kind {
            Kind::Function(signature) => trials += &writer.trials(name, signature),
            Kind::Struct { grows: true, .. } => {
                let init = helper("init", name);
                trials += &format!("    set_up();\n    REFUSED(\"null\", {init}(NULL, sizeof({name})));\n");
                trials += &format!("    {{ {name} it[2]; REFUSED(\"size\", {init}(it, sizeof it)); }}\n");
            }
            _ => {}
        }
    }
    format!("#include \"misuse.h\"\n\nint main(void) {{\n    begin();\n{trials}    return end();\n}}\n")
}

struct Writer<'a> {
    interface: &'a Interface,
    fixture: &'a str,
}

/// A variable for a call, and statements that each spoil it or what is passed.
struct Argument {
    declaration: String,
    faults: Vec<String>,
}

impl Writer<'_> {
    fn trials(&self, function: &str, Signature { parameters, result }: &Signature) -> String {
        let arguments = Vec::from_iter(
            parameters
                .iter()
                .enumerate()
                .map(|(place, it)| self.argument(function, it, &parameters[..place])),
        );
        let names = Vec::from_iter(parameters.iter().map(|it| &*it.name)).join(", ");
        let declarations = String::from_iter(arguments.iter().map(|it| format!("{}; ", it.declaration)));
        let call = format!("{function}({names})");
        let call = match &*result.name {
            "sf_status" => call,
            "void" => format!("({call}, SF_OK)"),
            // What returns a number or a pointer fails with zero.
            _ => format!("({call} ? SF_OK : SF_ERROR_NULL_POINTER)"),
        };
        let faults = arguments.iter().flat_map(|it| &it.faults);
        let refusals =
            faults.map(|fault| format!("    {{ {declarations}{fault}; REFUSED(\"{fault}\", {call}); }}\n"));
        format!("    set_up();\n{}    {{ {declarations}ACCEPTED({call}); }}\n", String::from_iter(refusals))
    }

    /// The fixture's `GOOD_function_name` or `GOOD_name`, or that of the type.
    fn sound(&self, names: &[&str]) -> Option<String> {
        names
            .iter()
            .map(|name| format!("GOOD_{name}"))
            .find(|it| self.fixture.contains(&format!("#define {it} ")))
    }

    fn argument(&self, function: &str, Member { name, of, .. }: &Member, earlier: &[Member]) -> Argument {
        let (exact, variable, kind) = (format!("{function}_{name}"), of.declare(name), &of.name);
        let good = self.sound(&[&exact, name, kind]).unwrap_or("{0}".into());
        let grows = matches!(self.interface.kind_of(kind), Some(Kind::Struct { grows: true, .. }));
        let mut faults = Vec::new();
        let declaration = match of.passing {
            Passing::Length => {
                let list = &earlier[earlier.len() - 1];
                faults.push(format!("{name} = (size_t)-1"));
                let (exact, is_list) =
                    (format!("{function}_{}_count", list.name), list.of.passing == Passing::List);
                let count = self.sound(&[&exact, &format!("{}_count", list.name)]).filter(|_| is_list);
                format!("{variable} = {}", count.unwrap_or(if is_list { "1" } else { "ROOM" }.into()))
            }
            Passing::Value => {
                self.spoil(name, kind, &mut faults);
                format!("{variable} = {good}")
            }
            Passing::Buffer | Passing::NewBuffer => format!("{variable} = room"),
            Passing::Owned => format!("{variable} = NULL"),
            Passing::In | Passing::Optional | Passing::Out if grows => {
                let good = self.sound(&[&exact, kind]).unwrap_or(helper("default", kind) + "()");
                faults.extend(
                    ["size = 0", "size = 13", "size += 8", "tag = 0"].map(|it| format!("{name}_.{it}")),
                );
                if of.passing != Passing::Out {
                    self.spoil(&format!("{name}_"), kind, &mut faults);
                }
                format!("{kind} {name}_ = {good}; {variable} = &{name}_")
            }
            Passing::Out => format!("{kind} {name}_; {variable} = &{name}_"),
            Passing::New => format!("{kind} *{name}_; {variable} = &{name}_"),
            Passing::List => {
                self.spoil(&format!("{name}_[0]"), kind, &mut faults);
                format!("{kind} *{name}_ = copy_of({good}, sizeof {good}); {variable} = {name}_")
            }
            Passing::In | Passing::Optional | Passing::Mut | Passing::Text => format!("{variable} = {good}"),
        };
        let may_be_null =
            [Passing::Value, Passing::Length, Passing::Optional, Passing::Owned].contains(&of.passing);
        if !may_be_null && kind != "void" || kind == "sf_play" {
            faults.push(format!("{name} = NULL"));
        }
        Argument { declaration, faults }
    }

    /// Adds a statement for each number, id and constant in a value.
    fn spoil(&self, place: &str, kind: &str, faults: &mut Vec<String>) {
        match self.interface.kind_of(kind) {
            None if kind == "double" => faults.push(format!("{place} = NAN")),
            Some(Kind::Constants(_)) => faults.push(format!("{place} = 1000")),
            Some(Kind::Alias(_)) => {
                faults.extend([format!("{place} = STALE_{kind}"), format!("{place} = 12345")])
            }
            Some(Kind::Struct { fields, .. }) => {
                let start = faults.len();
                for field in fields.iter().filter(|field| field.of.passing == Passing::Value) {
                    self.spoil(&format!("{place}.{}", field.name), &field.of.name, faults);
                }
                if kind.starts_with("sf_maybe_") {
                    faults[start..]
                        .iter_mut()
                        .for_each(|fault| *fault += &format!(", {place}.is_set = true"));
                }
            }
            _ => {}
        }
    }
}
