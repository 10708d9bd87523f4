use std::cell::Cell;
use std::ops::ControlFlow;

use parry3d_f64::query::{ShapeCastOptions, cast_shapes};
use surefoot_core::internal::check;
use surefoot_core::{ColliderId, Result, limits};
use surefoot_math::{Aabb, Pose, Vec3, clamp, min};

use super::{Hit, Overlap, convex};
use crate::convex::{Frame, Primitive};
use crate::shape::Corridor;
use crate::{Collider, Colliders, Filter, Part, Shape, parry};

/// What a test against one part finds: the fraction, and the point and the normal in the caster's frame.
type Contact = (f64, Vec3, Vec3);

/// Where a collider stands in the caster's frame, and the cast's way in the collider's.
struct Placement {
    pose: Pose,
    frame: Frame,
    start: Vec3,
    way: Vec3,
}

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
        test: impl Fn(Primitive<'_>, &Placement, Vec3) -> Option<Contact>,
        mut found: impl FnMut(Hit) -> f64,
    ) {
        let (wanted, length) = (Cell::new(1.0), self.translation.length());
        let local_translation = self.from.rotation.inverse() * self.translation;
        let in_world = Corridor::new(self.bounds.transformed(self.from), self.translation, &wanted);
        let _ = colliders.search_filtered(&in_world, filter, |id, collider| {
            let pose = collider.pose.relative_to(self.from);
            let frame = Frame::from(pose);
            let placed = Placement {
                pose,
                frame,
                start: frame.to_local(Vec3::ZERO),
                way: frame.axes.transpose_mul(local_translation),
            };
            let in_shape = Corridor::new(frame.bounds_to_local(&self.bounds), placed.way, &wanted);
            collider.shape().for_each_part(&in_shape, |part, material, primitive| {
                if let Some((fraction, point, normal)) = test(primitive, &placed, local_translation) {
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
        test: impl Fn(Primitive<'_>, &Placement, Vec3) -> Option<Contact>,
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

#[inline(always)]
fn test_ray(part: Primitive<'_>, placed: &Placement, translation: Vec3) -> Option<Contact> {
    if matches!(part, Primitive::Triangle(corners) if passes_clear(corners, placed.start, placed.way)) {
        return None;
    }
    let (fraction, normal) = part.placed(&placed.frame).cast_ray(Vec3::ZERO, translation)?;
    Some((fraction, translation * fraction, normal))
}

/// Whether a line goes by a triangle, well outside one edge and inside another. Most that enter its box do.
#[inline(always)]
fn passes_clear([a, b, c]: [Vec3; 3], start: Vec3, way: Vec3) -> bool {
    let (a, b, c) = (a - start, b - start, c - start);
    let sides = Vec3::new(way.dot(a.cross(b)), way.dot(b.cross(c)), way.dot(c.cross(a)));
    let reach = a.abs().max(b.abs()).max(c.abs()).max_element();
    let doubt = way.abs().max_element() * reach * (1e-8 * reach + 1e-12 * start.abs().max_element());
    (sides.min_element() < -doubt) & (sides.max_element() > doubt)
}

/// Spheres and capsules take the character's own sweep, which is exact at any scale.
fn test_round(
    half_height: f64,
    radius: f64,
    part: Primitive<'_>,
    placed: &Placement,
    translation: Vec3,
) -> Option<Contact> {
    let convex = part.placed(&placed.frame);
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

impl Shape {
    /// Where a ray meets this convex shape at `pose`, as a hit on the collider that it stands for.
    #[doc(hidden)]
    pub fn cast_ray_for(
        &self,
        (id, collider): (ColliderId, &Collider),
        pose: Pose,
        origin: Vec3,
        translation: Vec3,
    ) -> Option<Hit> {
        let frame = Frame::from(Pose::new(pose.position - origin, pose.rotation));
        let (fraction, normal) = self.primitive()?.placed(&frame).cast_ray(Vec3::ZERO, translation)?;
        let source = Overlap::new(id, collider, Part::Whole, None);
        Some(source.hit(origin + translation * fraction, normal, fraction, fraction * translation.length()))
    }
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

    /// Casts many rays, each an origin and a translation, as [`cast_ray`](Self::cast_ray) does. `hits` is cleared, and gets
    /// one entry for each. If one ray is refused, it is left empty.
    pub fn cast_rays(
        &self,
        rays: &[(Vec3, Vec3)],
        hits: &mut Vec<Option<Hit>>,
        filter: Filter<'_>,
    ) -> Result<()> {
        hits.clear();
        let cast =
            |&(origin, translation)| self.cast_ray(origin, translation, filter).map(|hit| hits.push(hit));
        rays.iter().try_for_each(cast).inspect_err(|_| hits.clear())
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
        Ok(cast.nearest(self, &filter, |part, placed, translation| match caster {
            Primitive::Sphere { radius } => test_round(0.0, radius, part, placed, translation),
            Primitive::Capsule { radius, half_height } => {
                test_round(half_height, radius, part, placed, translation)
            }
            _ => test_general(caster, part, placed.pose, translation),
        }))
    }
}
