//! Where an entity is, from its own and its ancestors' `Transform`s.
//!
//! `GlobalTransform` will not do: it is a frame old, is interpolated, and has other bits on other machines.

use std::iter;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use surefoot::{Mat3, Pose, Quat, Vec3};

/// The part of a `Transform` that physics moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub translation: bevy_math::Vec3,
    pub rotation: bevy_math::Quat,
}

impl Place {
    pub fn of(transform: &Transform) -> Self {
        Self { translation: transform.translation, rotation: transform.rotation }
    }

    pub fn to_array(self) -> ([f32; 3], [f32; 4]) {
        (self.translation.into(), self.rotation.into())
    }

    pub fn from_array((translation, rotation): ([f32; 3], [f32; 4])) -> Self {
        Self { translation: translation.into(), rotation: bevy_math::Quat::from_array(rotation) }
    }

    /// Marks the `Transform` as changed only if it is.
    pub fn write_to(self, transform: &mut Mut<Transform>) {
        transform.set_if_neq(transform.with_translation(self.translation).with_rotation(self.rotation));
    }
}

/// Takes a point from an entity's own axes to outer ones: first the stretch, and then the pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub pose: Pose,
    /// The scale. It shears too, where a turned entity is under one that is scaled unevenly.
    pub stretch: Mat3,
}

impl Frame {
    pub const IDENTITY: Self = Self { pose: Pose::IDENTITY, stretch: Mat3::IDENTITY };

    /// The frame of a child of this one.
    pub fn then(self, child: &Transform) -> Self {
        // A rotation that has no direction is left for the engine to refuse.
        let rotation = Quat::from(child.rotation);
        let rotation = rotation.try_normalize().unwrap_or(rotation);
        // An even scale is the same along any axes. Turning it would round, and so rebuild shapes as a body turns.
        let inherited = if self.stretch == Mat3::IDENTITY * self.stretch.x.x {
            self.stretch
        } else {
            Mat3::from(rotation).transpose() * self.stretch * Mat3::from(rotation)
        };
        Self {
            pose: self.pose * Pose::new(self.stretch * Vec3::from(child.translation), rotation),
            stretch: inherited * Mat3::from_diagonal(child.scale.into()),
        }
    }

    /// The place that gives a child of this frame a pose. There is none under a scale of zero.
    pub fn place_for(self, pose: Pose) -> Option<Place> {
        let Pose { position, rotation } = pose.relative_to(self.pose);
        Some(Place {
            translation: (self.stretch.try_inverse()? * position).into(),
            rotation: rotation.into(),
        })
    }
}

#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    parents: Query<'w, 's, Option<&'static ChildOf>>,
}

impl Hierarchy<'_, '_> {
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok()?.map(ChildOf::parent)
    }

    /// An entity and then its ancestors.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        iter::successors(Some(entity), |&entity| self.parent(entity))
    }

    /// Whether an entity exists, and neither it nor an ancestor is disabled.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.lineage(entity).all(|entity| self.parents.contains(entity))
    }

    /// An entity's frame in the world.
    pub fn frame(&self, entity: Entity, transforms: &Query<&Transform>) -> Frame {
        self.frame_under((None, Frame::IDENTITY), Some(entity), transforms)
    }

    /// An entity's frame, given that of an ancestor. `None` is the world, which is above all.
    pub fn frame_under(
        &self,
        top: (Option<Entity>, Frame),
        entity: Option<Entity>,
        transforms: &Query<&Transform>,
    ) -> Frame {
        let Some(entity) = entity.filter(|_| entity != top.0) else { return top.1 };
        let outer = self.frame_under(top, self.parent(entity), transforms);
        transforms.get(entity).map_or(outer, |transform| outer.then(transform))
    }
}
