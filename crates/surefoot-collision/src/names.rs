//! What a part's name says of its collision, as in Godot and Unreal.

/// Unreal's convex, box, sphere and capsule. Each is modelled as a mesh, and so is a hull here.
const STAND_INS: [&str; 4] = ["UCX_", "UBX_", "USP_", "UCP_"];
const HULLS: [&str; 2] = ["-convcol", "-convcolonly"];
const MESHES: [&str; 2] = ["-col", "-colonly"];

/// The meaning of a part's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CollisionName {
    /// It follows no convention.
    Plain,
    /// It ends in `-col` or `-colonly`.
    Mesh,
    /// It ends in `-convcol` or `-convcolonly`.
    Hull,
    /// Like `UCX_Crate_01`, it is a hull in place of another part: the first of these names that the level has.
    StandIn(Vec<String>),
}

impl CollisionName {
    /// Reads a name. Blender's `.001` after it hides nothing.
    pub fn of(name: &str) -> Self {
        let (bare, copy) = without_number(name, '.');
        let ends_in = |suffixes: [&str; 2]| {
            let ends = |suffix: &str| {
                bare.get(bare.len().saturating_sub(suffix.len())..)
                    .is_some_and(|end| end.eq_ignore_ascii_case(suffix))
            };
            suffixes.into_iter().any(ends)
        };
        match STAND_INS.iter().find_map(|prefix| bare.strip_prefix(prefix)) {
            Some(rest) => {
                let names = [rest, without_number(rest, '_').0];
                Self::StandIn(
                    [copy, ""].iter().flat_map(|copy| names.map(|name| format!("{name}{copy}"))).collect(),
                )
            }
            None if ends_in(HULLS) => Self::Hull,
            None if ends_in(MESHES) => Self::Mesh,
            None => Self::Plain,
        }
    }

    /// Whether it asks for a hull.
    pub fn is_hull(&self) -> bool {
        matches!(self, Self::Hull | Self::StandIn(_))
    }
}

/// Splits before a separator that only digits follow.
fn without_number(name: &str, separator: char) -> (&str, &str) {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    name.split_at(stem.strip_suffix(separator).filter(|_| stem != name).unwrap_or(name).len())
}
