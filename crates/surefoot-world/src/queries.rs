//! Spatial queries. Each sees every change made before it, without a step, and changes nothing.

use surefoot_collision::{Filter, Hit, Mover, MoverPlane, Overlap, Shape};
use surefoot_core::{ColliderId, Result};
use surefoot_math::{Aabb, Pose, Vec3};

use crate::View;

macro_rules! queries {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $Type:ty),*) -> $Output:ty;)*) => {
        impl View {$(
            $(#[$doc])*
            ///
            #[doc = concat!("See [`Colliders::", stringify!($name), "`](surefoot_collision::Colliders::", stringify!($name), ").")]
            pub fn $name(&self, $($argument: $Type,)* filter: Filter<'_>) -> Result<$Output> {
                self.colliders.$name($($argument,)* filter)
            }
        )*}
    };
}

queries! {
    /// The first thing that a ray meets on its way from `origin` to `origin + translation`.
    fn cast_ray(origin: impl Into<Vec3>, translation: impl Into<Vec3>) -> Option<Hit>;
    /// All that a ray meets, the nearest first.
    fn cast_ray_all(origin: impl Into<Vec3>, translation: impl Into<Vec3>) -> Vec<Hit>;
    /// The first thing that a convex shape meets as it moves without turning.
    fn cast_shape(shape: &Shape, pose: Pose, translation: impl Into<Vec3>) -> Option<Hit>;
    /// All that a convex shape overlaps.
    fn overlap_shape(shape: &Shape, pose: Pose) -> Vec<Overlap>;
    /// Every solid that holds a point.
    fn overlap_point(point: impl Into<Vec3>) -> Vec<Overlap>;
    /// Every collider whose bounding box meets a box.
    fn overlap_bounds(bounds: Aabb) -> Vec<ColliderId>;
    /// The nearest point on any surface within `max_distance`.
    fn nearest_point(point: impl Into<Vec3>, max_distance: f64) -> Option<Hit>;
    /// The first thing that a capsule would go into, passing what it only grazes.
    fn cast_mover(mover: Mover, translation: impl Into<Vec3>) -> Option<Hit>;
    /// A plane for each distinct surface within `margin` of a capsule.
    fn collide_mover(mover: Mover, margin: f64) -> Vec<MoverPlane>;
    /// The first thing that each of many rays meets, as an origin and a translation. `hits` gets one entry for each.
    fn cast_rays(rays: &[(Vec3, Vec3)], hits: &mut Vec<Option<Hit>>) -> ();
    /// The first thing that any convex shape would go into, passing what it only grazes.
    fn cast_shape_mover(shape: &Shape, pose: Pose, translation: impl Into<Vec3>) -> Option<Hit>;
    /// A plane for each distinct surface within `margin` of any convex shape.
    fn collide_shape_mover(shape: &Shape, pose: Pose, margin: f64) -> Vec<MoverPlane>;
}
