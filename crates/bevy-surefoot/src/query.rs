use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Dir3, Isometry3d, Vec3};
use surefoot::{ColliderId, Error, Filter, Hit, Part, Pose, Result};

use crate::{Collider, Physics};

/// How far a query reaches at most, in metres. It lets `f32::MAX` and infinity mean "any distance".
const MAX_REACH: f32 = 1e7;

/// Asks about the world as the last tick left it. Each query refuses a number that is not finite, and names it.
///
/// A `max_distance` may be infinite, and reaches at most 10,000 km.
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    physics: Res<'w, Physics>,
}

/// Which colliders a query sees. By default, every one that is not a sensor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpatialFilter {
    /// A collider must be on one of these layers.
    pub mask: u64,
    /// Whether sensors count.
    pub sensors: bool,
    /// Colliders to leave out, and bodies whose colliders to leave out.
    pub excluded: Vec<Entity>,
}

impl Default for SpatialFilter {
    fn default() -> Self {
        Self { mask: u64::MAX, sensors: false, excluded: Vec::new() }
    }
}

impl SpatialFilter {
    /// Sets the layers that count.
    #[must_use]
    pub fn with_mask(self, mask: u64) -> Self {
        Self { mask, ..self }
    }

    /// Sets whether sensors count.
    #[must_use]
    pub fn with_sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Leaves out a collider or a body, often the asker's own.
    #[must_use]
    pub fn without(mut self, entity: Entity) -> Self {
        self.excluded.push(entity);
        self
    }
}

/// Where a query met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpatialHit {
    /// The collider's entity.
    pub collider: Entity,
    /// Its body's entity.
    pub body: Entity,
    /// Its triangle, cell or voxel.
    pub part: Part,
    /// That part's material index.
    pub material: u16,
    /// The point on the collider.
    pub point: Vec3,
    /// The unit normal there, pointing out of the collider.
    pub normal: Vec3,
    /// How far the ray or the shape went, or how far away the point is, in metres.
    pub distance: f32,
}

/// A collider that overlaps a shape or holds a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// The collider's entity.
    pub collider: Entity,
    /// Its body's entity.
    pub body: Entity,
}

impl SpatialQuery<'_> {
    /// The first thing that a ray meets.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Dir3,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>> {
        let way = way(direction, max_distance)?;
        let hit = self.ask(filter, |world, filter| world.cast_ray(origin, way, filter))?;
        Ok(hit.and_then(|hit| self.hit(hit)))
    }

    /// All that a ray meets, the nearest first.
    pub fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Dir3,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Vec<SpatialHit>> {
        let way = way(direction, max_distance)?;
        let hits = self.ask(filter, |world, filter| world.cast_ray_all(origin, way, filter))?;
        Ok(hits.into_iter().filter_map(|hit| self.hit(hit)).collect())
    }

    /// The first thing that a convex shape meets as it moves without turning. A `Vec3` will do for its `start`.
    pub fn cast_shape(
        &self,
        shape: &Collider,
        start: impl Into<Isometry3d>,
        direction: Dir3,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>> {
        let (shape, start, way) = (shape.shape()?, pose(start.into()), way(direction, max_distance)?);
        let hit = self.ask(filter, |world, filter| world.cast_shape(shape, start, way, filter))?;
        Ok(hit.and_then(|hit| self.hit(hit)))
    }

    /// Each collider that a convex shape overlaps. A `Vec3` will do for its `place`.
    pub fn overlap_shape(
        &self,
        shape: &Collider,
        place: impl Into<Isometry3d>,
        filter: &SpatialFilter,
    ) -> Result<Vec<Overlap>> {
        let (shape, place) = (shape.shape()?, pose(place.into()));
        self.ask(filter, |world, filter| world.overlap_shape(shape, place, filter))
            .map(|parts| self.overlaps(parts))
    }

    /// Each solid that holds a point.
    pub fn overlap_point(&self, point: Vec3, filter: &SpatialFilter) -> Result<Vec<Overlap>> {
        self.ask(filter, |world, filter| world.overlap_point(point, filter)).map(|parts| self.overlaps(parts))
    }

    /// The nearest point on any surface.
    pub fn nearest_point(
        &self,
        point: Vec3,
        max_distance: f32,
        filter: &SpatialFilter,
    ) -> Result<Option<SpatialHit>> {
        let reach = reach(max_distance)?;
        let hit = self.ask(filter, |world, filter| world.nearest_point(point, reach, filter))?;
        Ok(hit.and_then(|hit| self.hit(hit)))
    }

    fn ask<T>(&self, filter: &SpatialFilter, query: impl FnOnce(&surefoot::View, Filter<'_>) -> T) -> T {
        let counts = |entity: Option<Entity>| entity.is_some_and(|entity| !filter.excluded.contains(&entity));
        let sees = |id: ColliderId, collider: &surefoot::Collider| {
            counts(self.physics.collider_entity(id)) && counts(self.physics.body_entity(collider.body()))
        };
        let layers = Filter::default().with_mask(filter.mask).with_sensors(filter.sensors);
        query(&self.physics.world, layers.with_predicate(&sees))
    }

    fn hit(&self, hit: Hit) -> Option<SpatialHit> {
        Some(SpatialHit {
            collider: self.physics.collider_entity(hit.collider)?,
            body: self.physics.body_entity(hit.body)?,
            part: hit.part,
            material: hit.material,
            point: hit.point.into(),
            normal: hit.normal.into(),
            distance: hit.distance as f32,
        })
    }

    /// One for each entity, where the engine gives one for each triangle.
    fn overlaps(&self, parts: Vec<surefoot::Overlap>) -> Vec<Overlap> {
        let entities = parts.into_iter().filter_map(|part| {
            let collider = self.physics.collider_entity(part.collider)?;
            Some(Overlap { collider, body: self.physics.body_entity(part.body)? })
        });
        let mut overlaps: Vec<_> = entities.collect();
        overlaps.dedup();
        overlaps
    }
}

fn reach(max_distance: f32) -> Result<f64> {
    if max_distance >= 0.0 {
        return Ok(max_distance.clamp(0.0, MAX_REACH).into());
    }
    Err(Error::invalid("max_distance", format_args!("is {max_distance}, but must be 0 or more")))
}

fn way(direction: Dir3, max_distance: f32) -> Result<surefoot::Vec3> {
    Ok(surefoot::Vec3::from(*direction) * reach(max_distance)?)
}

fn pose(isometry: Isometry3d) -> Pose {
    Pose::new(isometry.translation, isometry.rotation)
}
