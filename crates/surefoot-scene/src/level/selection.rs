//! Choosing which of a level's triangles collide, and as what.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glob::Pattern;
use surefoot_collision::CollisionName;

use super::error::{LevelError, LevelErrorKind, excerpt};
use super::part::Model;
use super::soup::Soup;
use super::{Level, LevelPart};
use crate::read::nearest;

/// Which parts of a level count, for [`Level::select`].
///
/// A pattern is a glob, with `*`, `?` and `[a-z]`. It matches a triangle by the name of its part, of a node above that,
/// or of its material.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Selection {
    /// If there are any, only what one of them matches is kept.
    pub include: Vec<String>,
    /// What one of these matches is left out.
    pub exclude: Vec<String>,
    /// Whether names make hulls and stand-ins, as [`CollisionName`] tells. A part with a plain name stays a mesh.
    pub collision_names: bool,
}

impl Selection {
    /// Sets [`include`](Self::include).
    #[must_use]
    pub fn with_include(self, patterns: impl IntoIterator<Item: ToString>) -> Self {
        Self { include: patterns.into_iter().map(|it| it.to_string()).collect(), ..self }
    }

    /// Sets [`exclude`](Self::exclude).
    #[must_use]
    pub fn with_exclude(self, patterns: impl IntoIterator<Item: ToString>) -> Self {
        Self { exclude: patterns.into_iter().map(|it| it.to_string()).collect(), ..self }
    }

    /// Sets [`collision_names`](Self::collision_names).
    #[must_use]
    pub fn with_collision_names(self, collision_names: bool) -> Self {
        Self { collision_names, ..self }
    }
}

/// What a list of patterns matches.
struct Matches {
    parts: Vec<bool>,
    materials: Vec<bool>,
}

/// For each part, the one that it stands in for.
type Originals = Vec<Option<usize>>;

impl Level {
    /// The level with only some of its parts. Materials keep their numbers.
    ///
    /// # Errors
    ///
    /// If a pattern matches nothing, or nothing is left.
    pub fn select(&self, selection: &Selection) -> Result<Self, LevelError> {
        if *selection == Selection::default() {
            return Ok(self.clone());
        }
        let names = Vec::from_iter(self.parts.iter().map(|part| match selection.collision_names {
            true => CollisionName::of(&part.name),
            false => CollisionName::Plain,
        }));
        let originals = self.originals(&names);
        let replaced: BTreeSet<_> =
            originals.iter().flatten().map(|&index| &self.parts[index].name).collect();
        let include = self.matches("include", &selection.include, &originals)?;
        let exclude = self.matches("exclude", &selection.exclude, &originals)?;

        let mut chosen =
            Self { soup: Soup::default(), owners: Vec::new(), parts: Vec::new(), ..self.clone() };
        let mut models = BTreeMap::new();
        for (index, (part, triangles)) in self.parts.iter().zip(self.triangles_by_part()).enumerate() {
            let is_named = selection.include.is_empty() || include.parts[index];
            let keeps = |material: u16| {
                (is_named || include.materials[usize::from(material)])
                    && !exclude.materials[usize::from(material)]
            };
            let placed = self.soup.subset(triangles.into_iter().filter(|&it| keeps(self.soup.materials[it])));
            if exclude.parts[index] || replaced.contains(&part.name) || placed.triangles.is_empty() {
                continue;
            }
            let model = models
                .entry((Arc::as_ptr(&part.model), is_named))
                .or_insert_with(|| part.model.with_only(keeps));
            chosen.add(
                LevelPart {
                    model: model.clone(),
                    is_hull: part.is_hull || names[index].is_hull(),
                    ..part.clone()
                },
                placed,
            );
        }
        if chosen.parts.is_empty() {
            return Err(LevelError::new(LevelErrorKind::Empty, "`include` and `exclude` leave no triangles"));
        }
        Ok(chosen)
    }

    /// `placed` is in the level's frame.
    fn add(&mut self, mut part: LevelPart, placed: Soup) {
        let hull =
            part.is_hull.then(|| Soup::of_hull(&placed.hull_or_mesh().ok()?, placed.materials[0])).flatten();
        part.is_hull = hull.is_some();
        self.soup.append(hull.unwrap_or(placed));
        self.owners.resize(self.soup.triangles.len(), self.parts.len() as u32);
        self.parts.push(part);
    }

    fn originals(&self, names: &[CollisionName]) -> Originals {
        let plain = self.parts.iter().enumerate().filter(|&(index, _)| names[index] == CollisionName::Plain);
        let by_name: BTreeMap<_, _> = plain.map(|(index, part)| (&*part.name, index)).collect();
        let original = |name: &CollisionName| match name {
            CollisionName::StandIn(candidates) => {
                candidates.iter().find_map(|it| by_name.get(&**it).copied())
            }
            _ => None,
        };
        names.iter().map(original).collect()
    }

    /// A stand-in also answers to the names of its original.
    fn matches(&self, key: &str, patterns: &[String], originals: &Originals) -> Result<Matches, LevelError> {
        let globs = Vec::from_iter(patterns.iter().map(|pattern| (pattern, Pattern::new(pattern).ok())));
        // A name with brackets matches itself too.
        let fits = |(pattern, glob): &(&String, Option<Pattern>), name: &str| {
            *pattern == name || glob.as_ref().is_some_and(|glob| glob.matches(name))
        };
        if let Some((pattern, _)) = globs.iter().find(|glob| !self.names().any(|name| fits(glob, name))) {
            let hint = nearest(pattern, self.names())
                .map(|name| format!("; the nearest name is `{}`", excerpt(name)));
            let cause = format!(
                "{key} `{}` matches no part and no material{}",
                excerpt(pattern),
                hint.unwrap_or_default()
            );
            return Err(LevelError::new(LevelErrorKind::Options, cause));
        }

        let is_matched = |name: &str| globs.iter().any(|glob| fits(glob, name));
        let mut groups: Vec<bool> = Vec::new();
        for group in &self.groups {
            groups.push(is_matched(&group.name) || group.parent.is_some_and(|it| groups[it as usize]));
        }
        let is_part =
            |part: &LevelPart| is_matched(&part.name) || part.group.is_some_and(|it| groups[it as usize]);
        let parts = self.parts.iter().zip(originals);
        Ok(Matches {
            parts: parts
                .map(|(part, original)| is_part(part) || original.is_some_and(|it| is_part(&self.parts[it])))
                .collect(),
            materials: self.material_names.iter().map(|name| !name.is_empty() && is_matched(name)).collect(),
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let nodes =
            self.parts.iter().map(LevelPart::name).chain(self.groups.iter().map(|group| &*group.name));
        nodes.chain(self.material_names.iter().map(String::as_str)).filter(|name| !name.is_empty())
    }
}

impl Model {
    fn with_only(self: &Arc<Self>, keeps: impl Fn(u16) -> bool) -> Arc<Self> {
        let materials = &self.soup.materials;
        if materials.iter().copied().all(&keeps) {
            return self.clone();
        }
        Arc::new(self.soup.subset((0..materials.len()).filter(|&index| keeps(materials[index]))).into())
    }
}
