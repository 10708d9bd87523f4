use std::cell::Cell;
use std::ops::ControlFlow;

use parry3d_f64::query::{ShapeCastOptions, cast_shapes};
use surefoot_core::internal::check;
use surefoot_core::{Result, limits};
use surefoot_math::{Aabb, Pose, Vec3, clamp, min};

use super::{Hit, Overlap, convex};
use crate::convex::{Frame, Primitive};
use crate::shape::Corridor;
use crate::{Colliders, Filter, Shape, parry};

/// What a test against one part finds: the fraction, and the point and the normal in the caster's frame.
type Contact = (f64, Vec3, Vec3);

/// A box that travels from a place. The caster's frame has that place as its origin.
struct Cast {
    from: Pose,
    bounds: Aabb,
    translation: Vec3,
}

impl Cast {
    fn new(from: Pose, bounds: Aabb, translation: Vec3) -> Result<Self> {
        Ok(Self {
            from,
            bounds,
            translation: check::vector("translation", translation, limits::MAX_TRANSLATION)?,
        })
    }

    fn ray(origin: Vec3, translation: Vec3) -> Result<Self> {
        Self::new(Pose::at(check::position("origin", origin)?), Aabb::default(), translation)
    }

    /// Tests each part along the way. `found` returns the fraction beyond which no more is wanted.
    fn run(
        &self,
        colliders: &Colliders,
        filter: &Filter<'_>,
        test: impl Fn(Primitive<'_>, Pose, Vec3) -> Option<Contact>,
        mut found: impl FnMut(Hit) -> f64,
    ) {
        let (wanted, length) = (Cell::new(1.0), self.translation.length());
        let local_translation = self.from.rotation.inverse() * self.translation;
        let in_world = Corridor::new(self.bounds.transformed(self.from), self.translation, &wanted);
        let _ = colliders.search_filtered(&in_world, filter, |id, collider| {
            let placed = collider.pose.relative_to(self.from);
            let frame = Frame::from(placed);
            let in_shape = Corridor::new(
                frame.bounds_to_local(&self.bounds),
                frame.axes.transpose_mul(local_translation),
                &wanted,
            );
            collider.shape().for_each_part(&in_shape, |part, material, primitive| {
                if let Some((fraction, point, normal)) = test(primitive, placed, local_translation) {
                    let source = Overlap::new(id, collider, part, material);
                    let hit = source.hit(
                        self.from * point,
                        self.from.rotation * normal,
                        fraction,
                        fraction * length,
                    );
                    // A little beyond, so that which of two equal hits wins never depends on which came first.
                    wanted.set(min(wanted.get(), found(hit) + TIE / length));
                }
                ControlFlow::Continue(())
            })
        });
    }

    fn nearest(
        &self,
        colliders: &Colliders,
        filter: &Filter<'_>,
        test: impl Fn(Primitive<'_>, Pose, Vec3) -> Option<Contact>,
    ) -> Option<Hit> {
        let mut nearest = None;
        self.run(colliders, filter, test, |hit| {
            colliders.keep_nearer(&mut nearest, hit);
            hit.fraction
        });
        nearest
    }
}

/// More than the error in the distance of any hit, in metres.
const TIE: f64 = 1e-2;

fn test_ray(part: Primitive<'_>, pose: Pose, translation: Vec3) -> Option<Contact> {
    let (fraction, normal) = part.placed(&pose.into()).cast_ray(Vec3::ZERO, translation)?;
    Some((fraction, translation * fraction, normal))
}

/// Spheres and capsules take the character's own sweep, which is exact at any scale.
fn test_round(
    half_height: f64,
    radius: f64,
    part: Primitive<'_>,
    pose: Pose,
    translation: Vec3,
) -> Option<Contact> {
    let convex = part.placed(&pose.into());
    let near = convex.proximity(Vec3::ZERO, half_height);
    let probe = crate::mover::sweep::Probe::exact(half_height, radius);
    if near.distance < radius - probe.tolerances.graze {
        return Some((0.0, near.point, near.normal));
    }
    let (fraction, near) = probe.first_touch(&convex, near, Vec3::ZERO, translation, 1.0)?;
    Some((fraction, near.point, near.normal))
}

fn test_general(
    caster: Primitive<'_>,
    part: Primitive<'_>,
    pose: Pose,
    translation: Vec3,
) -> Option<Contact> {
    // Parry's tolerances are absolute, so it gets a unit velocity.
    let (length, direction) = (translation.length(), translation.try_normalize().unwrap_or(-Vec3::Y));
    let options = ShapeCastOptions::with_max_time_of_impact(length);
    part.with_parry(pose, |pose, target| {
        let hit = caster.with_parry(Pose::IDENTITY, |from, caster| {
            let (still, moving) = (parry::vector(Vec3::ZERO), parry::vector(direction));
            cast_shapes(&parry::pose(pose), still, target, &parry::pose(from), moving, caster, options)
                .ok()?
        })?;
        let normal = (pose.rotation * parry::from_vector(hit.normal1)).try_normalize().unwrap_or(-direction);
        let point = Some(pose * parry::from_vector(hit.witness1)).filter(|point| point.is_finite());
        Some((clamp(hit.time_of_impact / length, 0.0, 1.0), point.unwrap_or_default(), normal))
    })
}

impl Colliders {
    /// The first thing that a ray meets on its way from `origin` to `origin + translation`. A ray that starts
    /// inside a solid hits it at once, with a normal against the ray.
    pub fn cast_ray(
        &self,
        origin: impl Into<Vec3>,
        translation: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        Ok(Cast::ray(origin.into(), translation.into())?.nearest(self, &filter, test_ray))
    }

    /// Every collider, triangle and voxel that a ray meets, the nearest first.
    pub fn cast_ray_all(
        &self,
        origin: impl Into<Vec3>,
        translation: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        Cast::ray(origin.into(), translation.into())?.run(self, &filter, test_ray, |hit| {
            hits.push(hit);
            1.0
        });
        hits.sort_unstable_by(|a, b| self.order_hits(a, b));
        Ok(hits)
    }

    /// The first thing that a convex shape meets as it moves from `pose` without turning. What it overlaps at
    /// the start is hit at once. To slide along surfaces, use [`cast_mover`](Self::cast_mover).
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        translation: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let caster = convex(shape)?;
        let cast = Cast::new(check::pose(pose)?, shape.bounds(), translation.into())?;
        Ok(cast.nearest(self, &filter, |part, pose, translation| match caster {
            Primitive::Sphere { radius } => test_round(0.0, radius, part, pose, translation),
            Primitive::Capsule { radius, half_height } => {
                test_round(half_height, radius, part, pose, translation)
            }
            _ => test_general(caster, part, pose, translation),
        }))
    }
}
