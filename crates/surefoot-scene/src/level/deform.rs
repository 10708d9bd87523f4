//! Where a viewer shows a morphed or a skinned mesh at rest.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use gltf::json::accessor::Type;
use nalgebra::Vector3;

use super::accessor::Accessors;
use super::document::{Document, lookup};
use super::error::{LevelError, check_limit, malformed};
use super::level_limits::MAX_DEFORMATIONS;
use super::nodes::Hierarchy;
use super::primitive::Patch;
use super::transform::Transform;

pub(super) struct Deformer<'a> {
    hierarchy: Hierarchy<'a>,
    /// For each joint of a skin, what takes a vertex from its bound place to the level.
    skins: BTreeMap<u32, Vec<Transform>>,
    work: Work,
}

#[derive(Default)]
struct Work(u64);

impl Work {
    fn add(&mut self, vertices: usize) -> Result<(), LevelError> {
        self.0 += vertices as u64 + 1;
        check_limit("moves of a vertex by morph targets and joints", self.0, MAX_DEFORMATIONS)
    }
}

impl<'a> Deformer<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { hierarchy: Hierarchy::new(document), skins: BTreeMap::new(), work: Work::default() }
    }

    pub fn morph(
        &mut self,
        patch: &Patch<'a>,
        weights: &[f64],
        vertices: &mut [[f64; 3]],
        accessors: &mut Accessors<'a>,
    ) -> Result<(), LevelError> {
        for (target, &weight) in patch.json.targets.iter().zip(weights) {
            let offsets = target.positions.filter(|_| weight != 0.0);
            self.work.add(offsets.map_or(0, |_| vertices.len()))?;
            let Some(offsets) = offsets else { continue };
            for (vertex, offset) in
                vertices.iter_mut().zip(patch.gather(&*accessors.open(offsets as usize, Type::Vec3)?)?)
            {
                *vertex = (Vector3::from(*vertex) + Vector3::from(offset) * weight).into();
            }
        }
        Ok(())
    }

    /// Takes vertices to the level's frame. One that no joint holds goes where its node puts it.
    pub fn skin(
        &mut self,
        patch: &Patch<'a>,
        (skin, node): (u32, &Transform),
        vertices: &mut [[f64; 3]],
        accessors: &mut Accessors<'a>,
    ) -> Result<(), LevelError> {
        let palette = match self.skins.entry(skin) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(palette(skin, &mut self.hierarchy, accessors)?),
        };
        let mut sums = vec![(Vector3::zeros(), 0.0); vertices.len()];
        for set in 0.. {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| patch.attribute::<4>(&format!("{name}_{set}"), accessors));
            let (Some(joints), Some(weights)) = (joints?, weights?) else { break };
            self.work.add(4 * vertices.len())?;
            for (index, (sum, total)) in sums.iter_mut().enumerate() {
                for (joint, weight) in joints[index].into_iter().zip(weights[index]).filter(|it| it.1 != 0.0)
                {
                    *sum += Vector3::from(lookup(palette, "joint", joint as usize)?.point(vertices[index]))
                        * weight;
                    *total += weight;
                }
            }
        }
        for (vertex, (sum, total)) in vertices.iter_mut().zip(sums) {
            // Weights that were rounded for the file need not add up to 1.
            *vertex = if total == 0.0 { node.point(*vertex) } else { (sum / total).into() };
        }
        Ok(())
    }
}

fn palette(
    skin: u32,
    hierarchy: &mut Hierarchy<'_>,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<Transform>, LevelError> {
    let json = lookup(&accessors.document.skins, "skin", skin as usize)?;
    let binds =
        json.inverse_bind_matrices.map(|index| accessors.open(index as usize, Type::Mat4)).transpose()?;
    if binds.as_ref().is_some_and(|binds| binds.count() < json.joints.len()) {
        return Err(malformed(format!("skin {skin} has fewer inverse bind matrices than joints")));
    }
    let transform = |(index, &joint): (usize, &u32)| {
        let bind =
            binds.as_ref().map_or(Transform::IDENTITY, |binds| Transform::from_matrix(&binds.get(index)));
        Ok(hierarchy.transform(joint as usize)?.after(&bind))
    };
    json.joints.iter().enumerate().map(transform).collect()
}
