//! The header's comments. What has none in `surefoot-c` takes that of its twin in the engine.

use surefoot_chores::reference::{Kind, Reference, camel_case, doc};
use syn::Attribute;

pub struct Comments<'a>(pub &'a Reference);

/// The prefixes of functions, and the engine's types whose members bear the rest of the name.
const OWNERS: [(&str, &[&str]); 11] = [
    ("sf_shape_create_", &["Shape"]),
    ("sf_shape_get_", &["Shape"]),
    ("sf_set_body_", &["BodyChange"]),
    ("sf_set_joint_", &["JointChange"]),
    ("sf_history_", &["History"]),
    ("sf_recording_", &["Recording"]),
    ("sf_replay_", &["Replay"]),
    ("sf_broadcast_", &["Broadcast"]),
    ("sf_stream_", &["Stream"]),
    ("sf_replica_get_", &["Replica"]),
    ("sf_", &["World", "View"]),
];

impl Comments<'_> {
    pub fn of_function(&self, name: &str, own: &[Attribute]) -> String {
        let twin = OWNERS.iter().find_map(|(prefix, types)| {
            let rest = name.strip_prefix(prefix)?;
            let bare =
                ["get_", "list_", "find_"].iter().find_map(|verb| rest.strip_prefix(verb)).unwrap_or(rest);
            [rest, bare, &camel_case(&format!("_{rest}"))].into_iter().find_map(|it| self.0.member(types, it))
        });
        either(own, twin)
    }

    /// `twin` is what stands in `#[of(…)]`.
    pub fn of_type(&self, twin: &str, own: &[Attribute]) -> String {
        either(own, self.0.get(self.type_in(twin)).ok().map(|it| &*it.doc))
    }

    /// `path` leads from the twin through fields, and may end in a call.
    pub fn of_field(&self, twin: &str, path: &str, own: &[Attribute]) -> String {
        let mut steps = path.split('.').map(|step| step.trim_end_matches("()"));
        let last = steps.next_back().unwrap_or_default();
        let owner = steps.try_fold(self.type_in(twin), |owner, step| {
            let field = self.0.get(owner).ok()?.fields.iter().find(|field| field.name == step)?;
            if let Kind::Named(name) = &field.kind { Some(name.as_str()) } else { None }
        });
        let types: Vec<_> = owner.map_or_else(|| self.types_in(twin).collect(), |owner| vec![owner]);
        either(own, self.0.member(&types, last))
    }

    fn types_in<'a>(&self, twin: &'a str) -> impl Iterator<Item = &'a str> {
        twin.split(|letter: char| !letter.is_alphanumeric()).filter(|word| self.0.get(word).is_ok())
    }

    fn type_in<'a>(&self, twin: &'a str) -> &'a str {
        self.types_in(twin).next().unwrap_or_default()
    }
}

fn either(own: &[Attribute], twin: Option<&str>) -> String {
    Some(doc(own)).filter(|it| !it.is_empty()).unwrap_or_else(|| twin.unwrap_or_default().to_owned())
}
