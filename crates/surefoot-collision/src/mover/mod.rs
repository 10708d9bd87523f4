//! The mover toolkit, for hosts that write their own controller.

mod gather;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod neighborhood;
pub(crate) mod planes;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod shape;
mod static_cache;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod sweep;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod tolerances;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod workspace;

use neighborhood::{Neighborhood, Source};
use planes::{least_slack, nearest_clear};
use shape::Core;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, ColliderId, Error, Result, limits};
use surefoot_math::{Pose, Quat, Vec3, max};
use sweep::Probe;

use crate::convex::Primitive;
use crate::query::convex;
use crate::{Colliders, Filter, Hit, Overlap, Part, Shape};

/// A capsule that is not in the world, to ask questions with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// The centre.
    pub position: Vec3,
    /// Half of the core segment.
    pub half_height: f64,
    /// In metres.
    pub radius: f64,
    /// The direction of the core segment, +y by default.
    pub up: Vec3,
}

impl Mover {
    /// An upright capsule.
    pub fn new(position: impl Into<Vec3>, half_height: f64, radius: f64) -> Self {
        Self { position: position.into(), half_height, radius, up: Vec3::Y }
    }

    surefoot_core::setters! {
        with_up => up: into Vec3,
    }

    fn placed(&self) -> Result<(Pose, Probe)> {
        let rotation = Quat::from_rotation_arc(Vec3::Y, check::direction("up", self.up)?);
        let frame = Pose::new(check::position("position", self.position)?, rotation);
        let half_height = check::non_negative("half_height", self.half_height, limits::MAX_SHAPE_SIZE)?;
        Ok((
            frame,
            Probe::exact(half_height, check::positive("radius", self.radius, limits::MAX_SHAPE_SIZE)?),
        ))
    }
}

/// A bound on a translation `t`, which clears it when `normal · t + separation ≥ 0`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plane {
    /// A unit vector toward the free side.
    pub normal: Vec3,
    /// The room left along the normal. It is negative where there is overlap.
    pub separation: f64,
}

impl Plane {
    /// A plane from its parts.
    #[inline]
    pub fn new(normal: impl Into<Vec3>, separation: f64) -> Self {
        Self { normal: normal.into(), separation }
    }
}

/// A surface near a mover.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoverPlane {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// Its triangle, cell or voxel.
    pub part: Part,
    /// That part's material index.
    pub material: u16,
    /// The nearest point on the surface.
    pub point: Vec3,
    /// A unit vector from the surface toward the mover.
    pub normal: Vec3,
    /// From the surface to the mover's. It is negative where they overlap.
    pub separation: f64,
}

impl From<MoverPlane> for Plane {
    fn from(plane: MoverPlane) -> Self {
        Self::new(plane.normal, plane.separation)
    }
}

/// What [`solve_mover`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoverSolution {
    /// The translation to make.
    pub translation: Vec3,
    /// For each plane, whether it held the translation back.
    pub pushed: Vec<bool>,
    /// Zero, unless the planes leave no room: then the least depth by which some must still be overlapped.
    pub overlap: f64,
}

impl Colliders {
    /// The first thing that a capsule would go into. It passes what it only grazes, seams included, and what it
    /// overlaps already blocks only a closer approach. A one-way collider counts if the capsule starts above it.
    pub fn cast_mover(
        &self,
        mover: Mover,
        translation: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        self.cast_probe(mover.placed()?, translation.into(), filter)
    }

    /// A plane for each distinct surface within `margin` of a capsule, the deepest first. A mesh can give several,
    /// and a flat floor gives one, however it is cut up.
    pub fn collide_mover(&self, mover: Mover, margin: f64, filter: Filter<'_>) -> Result<Vec<MoverPlane>> {
        self.collide_probe(mover.placed()?, margin, filter)
    }

    /// As [`cast_mover`](Self::cast_mover), for any convex shape.
    pub fn cast_shape_mover(
        &self,
        shape: &Shape,
        pose: Pose,
        translation: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let (shape, frame, translation) = (convex(shape)?, check::pose(pose)?, translation.into());
        match round(shape) {
            Some(probe) => self.cast_probe((frame, probe), translation, filter),
            None => self.cast_probe((frame, Probe::solid(shape, 0.0)), translation, filter),
        }
    }

    /// As [`collide_mover`](Self::collide_mover), for any convex shape.
    pub fn collide_shape_mover(
        &self,
        shape: &Shape,
        pose: Pose,
        margin: f64,
        filter: Filter<'_>,
    ) -> Result<Vec<MoverPlane>> {
        let (shape, frame) = (convex(shape)?, check::pose(pose)?);
        match round(shape) {
            Some(probe) => self.collide_probe((frame, probe), margin, filter),
            None => self.collide_probe((frame, Probe::solid(shape, 0.0)), margin, filter),
        }
    }

    fn cast_probe(
        &self,
        (frame, probe): (Pose, Probe<impl Core>),
        translation: Vec3,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        check::vector("translation", translation, limits::MAX_TRANSLATION)?;
        let mut workspace = self.lend_workspace();
        let mut near = Neighborhood::new(self, &mut workspace, filter, frame, probe.reach, probe);
        Ok(near.sweep(Vec3::ZERO, frame.rotation.inverse() * translation).map(|hit| {
            let Source { collider, body, part, material, .. } = hit.touch.source;
            let (point, normal) = (frame * hit.touch.point, frame.rotation * hit.touch.normal);
            let distance = hit.fraction * translation.length();
            Overlap { collider, body, part, material }.hit(point, normal, hit.fraction, distance)
        }))
    }

    fn collide_probe(
        &self,
        (frame, probe): (Pose, Probe<impl Core>),
        margin: f64,
        filter: Filter<'_>,
    ) -> Result<Vec<MoverPlane>> {
        check::non_negative("margin", margin, limits::MAX_SHAPE_SIZE)?;
        let mut workspace = self.lend_workspace();
        let mut near = Neighborhood::new(self, &mut workspace, filter, frame, probe.reach, probe);
        let mut touches = near.touches(Vec3::ZERO, margin);
        near.drop_hidden(&mut touches, |_, _| true);
        let planes = touches.iter().map(|touch| {
            let Source { collider, body, part, material, .. } = touch.source;
            let (point, normal) = (frame * touch.point, frame.rotation * touch.normal);
            MoverPlane { collider, body, part, material, point, normal, separation: touch.gap }
        });
        Ok(planes.collect())
    }
}

fn round(shape: Primitive<'_>) -> Option<Probe> {
    match shape {
        Primitive::Sphere { radius } => Some(Probe::exact(0.0, radius)),
        Primitive::Capsule { radius, half_height } => Some(Probe::exact(half_height, radius)),
        _ => None,
    }
}

fn checked_planes(planes: &[impl Into<Plane> + Copy]) -> Result<Vec<Plane>> {
    let checked = |Plane { normal, separation }: Plane| {
        let separation =
            check::within("separation", separation, -limits::MAX_TRANSLATION, limits::MAX_TRANSLATION)?;
        Ok(Plane::new(check::direction("normal", check::unit("normal", normal)?)?, separation))
    };
    planes.iter().map(|&plane| checked(plane.into())).collect()
}

/// The translation nearest to `wish` that clears every plane, and which planes pushed. It is exact.
///
/// ```
/// use surefoot_collision::{Plane, solve_mover};
///
/// let floor_and_wall = [Plane::new([0.0, 1.0, 0.0], 0.0), Plane::new([-1.0, 0.0, 0.0], 0.0)];
/// let solution = solve_mover([1.0, -0.5, 0.7], &floor_and_wall)?;
/// assert_eq!(solution.translation.to_array(), [0.0, 0.0, 0.7]);
/// assert_eq!(solution.pushed, [true, true]);
/// # Ok::<(), surefoot_core::Error>(())
/// ```
pub fn solve_mover(wish: impl Into<Vec3>, planes: &[impl Into<Plane> + Copy]) -> Result<MoverSolution> {
    let wish = check::vector("wish", wish.into(), limits::MAX_TRANSLATION)?;
    let planes = checked_planes(planes)?;
    let with_slack = |slack: f64| {
        let eased: Vec<Plane> =
            planes.iter().map(|plane| Plane::new(plane.normal, plane.separation + slack)).collect();
        nearest_clear(wish, &eased)
    };
    let deepest = planes.iter().fold(0.0, |deepest, plane| max(deepest, -plane.separation));
    let overlap = least_slack(deepest, |slack| with_slack(slack).is_some());
    let (translation, holding) = with_slack(overlap).unwrap_or_default();
    let pushed = (0..planes.len()).map(|index| holding.contains(&Some(index))).collect();
    Ok(MoverSolution { translation, pushed, overlap })
}

/// `velocity` without its parts into the planes that pushed.
pub fn clip_mover_velocity(
    velocity: impl Into<Vec3>,
    planes: &[impl Into<Plane> + Copy],
    pushed: &[bool],
) -> Result<Vec3> {
    let velocity = check::vector("velocity", velocity.into(), limits::MAX_TRANSLATION)?;
    if pushed.len() != planes.len() {
        return Err(Error::invalid(
            "pushed",
            format_args!("has {} entries for {} planes", pushed.len(), planes.len()),
        ));
    }
    let pushing = checked_planes(planes)?.into_iter().zip(pushed).filter(|(_, pushed)| **pushed);
    let through_origin: Vec<Plane> = pushing.map(|(plane, _)| Plane::new(plane.normal, 0.0)).collect();
    Ok(nearest_clear(velocity, &through_origin).unwrap_or_default().0)
}
