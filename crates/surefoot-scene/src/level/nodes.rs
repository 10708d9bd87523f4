//! Walking a glTF's node hierarchy to find where its meshes stand.

use super::document::{Document, Instances, Node, lookup};
use super::error::{LevelError, malformed};
use super::transform::Transform;

/// One use of a mesh.
pub(super) struct Placement {
    /// An index that is known to be in range.
    pub(super) mesh: usize,
    pub(super) transform: Transform,
    pub(super) instances: Instances,
}

/// The meshes of the default scene, depth first. Failing that, of the first scene, of all nodes, or all.
pub(super) fn placements(document: &Document) -> Result<Vec<Placement>, LevelError> {
    if !document.scenes.is_empty() {
        let scene = lookup(&document.scenes, "scene", document.scene.unwrap_or(0) as usize)?;
        walk(document, &scene.nodes)
    } else if !document.nodes.is_empty() {
        walk(document, &roots(&document.nodes))
    } else {
        let at_origin =
            |mesh| Placement { mesh, transform: Transform::IDENTITY, instances: Instances::default() };
        Ok((0..document.meshes.len()).map(at_origin).collect())
    }
}

fn roots(nodes: &[Node]) -> Vec<u32> {
    let mut is_root = vec![true; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        if let Some(is_root) = is_root.get_mut(child as usize) {
            *is_root = false;
        }
    }
    (0..).zip(is_root).filter_map(|(index, is_root)| is_root.then_some(index)).collect()
}

fn walk(document: &Document, roots: &[u32]) -> Result<Vec<Placement>, LevelError> {
    let mut placements = Vec::new();
    let mut visited = vec![false; document.nodes.len()];
    // Recursion would let a long chain of nodes overflow the call stack.
    let mut stack = vec![(roots.iter(), Transform::IDENTITY)];
    while let Some((siblings, parent)) = stack.last_mut() {
        let Some(index) = siblings.next().map(|&index| index as usize) else {
            stack.pop();
            continue;
        };
        let node = lookup(&document.nodes, "node", index)?;
        // The format forbids both, and shared children could double the level at each generation.
        if std::mem::replace(&mut visited[index], true) {
            return Err(malformed(format!("node {index} is in a cycle or has two parents")));
        }
        let local = match &node.matrix {
            Some(matrix) => Transform::from_matrix(matrix),
            None => Transform::from_parts(node.translation, node.rotation, node.scale)
                .map_err(|error| error.at(format!("node {index}")))?,
        };
        let transform = parent.after(&local);
        if let Some(mesh) = node.mesh.map(|mesh| mesh as usize) {
            lookup(&document.meshes, "mesh", mesh)?;
            placements.push(Placement { mesh, transform, instances: node.instances() });
        }
        stack.push((node.children.iter(), transform));
    }
    match visited.iter().position(|visited| !visited) {
        Some(index) if document.scenes.is_empty() => {
            Err(malformed(format!("node {index} is in or under a cycle")))
        }
        _ => Ok(placements),
    }
}
