//! Walking a glTF's node hierarchy to find where its meshes stand.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builder::Builder;
use super::document::{Document, Node, lookup};
use super::error::{LevelError, LevelErrorKind, excerpt, malformed};
use super::transform::Transform;

/// One use of a mesh.
pub(super) struct Placement<'a> {
    /// An index that is known to be in range.
    pub mesh: usize,
    /// A file without nodes shows its meshes.
    pub node: Option<&'a Node>,
    pub name: Arc<str>,
    pub group: Option<u32>,
    pub transform: Transform,
}

/// The meshes of the default scene, depth first. Failing that, of the first scene, of all nodes, or all.
pub(super) fn placements<'a>(
    document: &'a Document,
    builder: &mut Builder,
) -> Result<Vec<Placement<'a>>, LevelError> {
    if !document.scenes.is_empty() {
        let shown = document.scene.unwrap_or(0) as usize;
        let placements = walk(document, &lookup(&document.scenes, "scene", shown)?.nodes, builder)?;
        if placements.is_empty() {
            explain_empty_scene(document, shown).map_or(Ok(placements), Err)
        } else {
            Ok(placements)
        }
    } else if !document.nodes.is_empty() {
        let parents = Hierarchy::new(document).parents;
        walk(
            document,
            &Vec::from_iter((0..).zip(parents).filter_map(|(index, it)| it.is_none().then_some(index))),
            builder,
        )
    } else {
        let at_origin = |mesh: usize| {
            let name = document.meshes[mesh].name.get().unwrap_or_else(|| format!("mesh_{mesh}").into());
            Placement { mesh, node: None, name, group: None, transform: Transform::IDENTITY }
        };
        Ok((0..document.meshes.len()).map(at_origin).collect())
    }
}

fn walk<'a>(
    document: &'a Document,
    roots: &[u32],
    builder: &mut Builder,
) -> Result<Vec<Placement<'a>>, LevelError> {
    let mut placements = Vec::new();
    let mut visited = vec![false; document.nodes.len()];
    // Recursion would let a long chain of nodes overflow the call stack.
    let mut stack = vec![(roots.iter(), Transform::IDENTITY, None)];
    while let Some((siblings, parent, group)) = stack.last_mut() {
        let (Some(index), group) = (siblings.next().map(|&index| index as usize), *group) else {
            stack.pop();
            continue;
        };
        let node = lookup(&document.nodes, "node", index)?;
        // The format forbids both, and shared children could double the level at each generation.
        if std::mem::replace(&mut visited[index], true) {
            return Err(malformed(format!("node {index} is in a cycle or has two parents")));
        }
        let transform = parent.after(&local_transform(node, index)?);
        if let Some(mesh) = node.mesh.map(|mesh| mesh as usize) {
            let name = node.name.get().or(lookup(&document.meshes, "mesh", mesh)?.name.get());
            let name = name
                .or_else(|| Some(builder.group_name(group?)))
                .unwrap_or_else(|| format!("node_{index}").into());
            placements.push(Placement { mesh, node: Some(node), name, group, transform });
        }
        let own =
            node.name.get().filter(|_| !node.children.is_empty()).map(|name| builder.group(name, group));
        stack.push((node.children.iter(), transform, own.or(group)));
    }
    match visited.iter().position(|visited| !visited) {
        Some(index) if document.scenes.is_empty() => {
            Err(malformed(format!("node {index} is in or under a cycle")))
        }
        _ => Ok(placements),
    }
}

fn local_transform(node: &Node, index: usize) -> Result<Transform, LevelError> {
    match &node.matrix {
        Some(matrix) => Ok(Transform::from_matrix(matrix)),
        None => Transform::from_parts(node.translation, node.rotation, node.scale)
            .map_err(|it| it.at(format!("node {index}"))),
    }
}

/// Says where the meshes are, if the file has any.
fn explain_empty_scene(document: &Document, shown: usize) -> Option<LevelError> {
    document.meshes.first()?;
    let mut visited = vec![false; document.nodes.len()];
    let mut has_mesh = |roots: &[u32]| {
        let mut stack = roots.to_vec();
        while let Some(index) = stack.pop().map(|index| index as usize) {
            match document.nodes.get(index) {
                Some(node) if node.mesh.is_some() => return true,
                Some(node) if !std::mem::replace(&mut visited[index], true) => stack.extend(&node.children),
                _ => {}
            }
        }
        false
    };
    let describe = |index: usize| match document.scenes[index].name.get() {
        Some(name) => format!("scene {index} (`{}`)", excerpt(&name)),
        None => format!("scene {index}"),
    };
    let other = document.scenes.iter().position(|scene| has_mesh(&scene.nodes));
    let hint = other
        .map_or("its meshes are in no scene".to_owned(), |it| format!("{} has the geometry", describe(it)));
    Some(LevelError::new(
        LevelErrorKind::Empty,
        format!("the default, {}, has no triangles; {hint}", describe(shown)),
    ))
}

/// Finds where any node is. A skin's joints need not be in the scene.
pub(super) struct Hierarchy<'a> {
    nodes: &'a [Node],
    parents: Vec<Option<u32>>,
    known: BTreeMap<usize, Transform>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(Document { nodes, .. }: &'a Document) -> Self {
        let mut parents = vec![None; nodes.len()];
        for (parent, &child) in
            (0..).zip(nodes).flat_map(|(index, node)| node.children.iter().map(move |it| (index, it)))
        {
            if let Some(slot) = parents.get_mut(child as usize) {
                *slot = Some(parent);
            }
        }
        Self { nodes, parents, known: BTreeMap::new() }
    }

    pub fn transform(&mut self, node: usize) -> Result<Transform, LevelError> {
        lookup(self.nodes, "node", node)?;
        let ancestors = std::iter::successors(Some(node), |&it| self.parents[it].map(|it| it as usize));
        let unknown = Vec::from_iter(
            ancestors.take_while(|it| !self.known.contains_key(it)).take(self.nodes.len() + 1),
        );
        if unknown.len() > self.nodes.len() {
            return Err(malformed(format!("node {node} is in or under a cycle")));
        }
        for index in unknown.into_iter().rev() {
            let parent = self.parents[index].map_or(Transform::IDENTITY, |it| self.known[&(it as usize)]);
            self.known.insert(index, parent.after(&local_transform(&self.nodes[index], index)?));
        }
        Ok(self.known[&node])
    }
}
