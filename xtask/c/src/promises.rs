//! Holds the interface to all that it has ever had, which is a line for each in `promised.txt`.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::interface::{Declaration, Interface, Kind, Member, Signature};

/// Anything with a stricter alignment begins past the padding at the end of an older struct.
const NARROW: [&str; 6] = ["bool", "float", "int32_t", "uint8_t", "uint16_t", "uint32_t"];

/// All that a compiled program or its source relies on.
pub fn of(interface: &Interface) -> BTreeSet<String> {
    let types = |Signature { parameters, result }: &Signature| {
        let parameters = Vec::from_iter(parameters.iter().map(|it| it.of.declare("")));
        format!("({}) -> {}", parameters.join(", "), result.declare(""))
    };
    let field = |it: &Member| it.of.declare(&it.name);
    let lines = |Declaration { name, kind, .. }: &Declaration| match kind {
        Kind::Handle => vec![format!("{name} is a handle")],
        Kind::Alias(of) => vec![format!("{name} is {}", of.declare(""))],
        Kind::Constants(constants) => {
            constants.iter().map(|it| format!("{name} has {} = {}", it.name, it.value)).collect()
        }
        Kind::Struct { fields, grows: false } => {
            vec![format!("{name} is {{ {} }}", Vec::from_iter(fields.iter().map(field)).join("; "))]
        }
        Kind::Struct { fields, grows: true } => fields
            .iter()
            .enumerate()
            .map(|(place, it)| format!("{name} field {place:02} is {}", field(it)))
            .collect(),
        Kind::Callback(signature) | Kind::Function(signature) => vec![format!("{name}{}", types(signature))],
    };
    interface.declarations().flat_map(lines).collect()
}

pub fn check(interface: &Interface, promised: &str) -> Result<()> {
    let kept = of(interface);
    let broken = Vec::from_iter(promised.lines().filter(|&line| !kept.contains(line)));
    ensure!(
        broken.is_empty(),
        "the C interface promised these, which have gone or changed:\n  {}",
        broken.join("\n  ")
    );

    for Declaration { name, kind, .. } in interface.declarations() {
        let Kind::Struct { fields, grows: true } = kind else { continue };
        let old = promised.lines().filter(|line| line.starts_with(&format!("{name} field "))).count();
        let Some(Member { name: field, of, .. }) = fields.get(old).filter(|_| old > 0) else { continue };
        let is_narrow = NARROW.contains(&&*of.declare(""))
            || matches!(interface.kind_of(&of.name), Some(Kind::Constants(_)));
        ensure!(
            !is_narrow,
            "{name}.{field} could lie in an older program's padding: add a field of 8 bytes first"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interface::Type;

    fn interface(grows: bool, fields: &[(&str, &str)]) -> Interface {
        let member = |&(of, name): &(&str, &str)| Member {
            name: name.into(),
            doc: String::new(),
            of: Type::value(of),
        };
        let kind = Kind::Struct { fields: fields.iter().map(member).collect(), grows };
        let declaration = Declaration { name: "sf_def".into(), doc: String::new(), kind };
        Interface { doc: String::new(), sections: vec![(String::new(), vec![declaration])] }
    }

    #[test]
    fn only_a_sized_struct_may_change_and_only_by_a_wide_field_at_its_end() {
        let (mass, awake, speed) = (("double", "mass"), ("bool", "awake"), ("double", "speed"));
        let keeps = |grows, fields: &[_]| {
            check(
                &interface(grows, fields),
                &Vec::from_iter(of(&interface(grows, &[mass, awake]))).join("\n"),
            )
            .is_ok()
        };
        assert!(keeps(true, &[mass, awake, speed]) && keeps(false, &[mass, awake]));
        assert!(!keeps(false, &[mass, awake, speed]));
        for changed in
            [&[mass][..], &[awake, mass], &[("float", "mass"), awake], &[mass, awake, ("bool", "on")]]
        {
            assert!(!keeps(true, changed), "{changed:?}");
        }
    }
}
