//! The direction that parts two convex parts best.

use surefoot_math::{Mat3, Vec3};

use super::{cylinder, polytope, sat};
use crate::convex::{Convex, Frame};

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// A unit vector from the second part toward the first.
    pub normal: Vec3,
    /// Along the normal. It is negative if they overlap.
    pub separation: f64,
    /// The nearest point of the second part, where that may be no corner of a face.
    pub witness: Option<Vec3>,
}

impl Gap {
    /// The gap between a part in its own frame, which is no triangle, and another placed in that frame. Once it is
    /// known to be wider than `margin`, any axis that shows so will do. `hint` is an earlier gap's normal.
    #[inline]
    pub fn between(first: &Convex, second: &Convex, margin: f64, hint: Option<Vec3>) -> Self {
        match (first, second) {
            (&Convex::Capsule { ends, radius }, _) => {
                let near = second.proximity(Vec3::ZERO, ends[1].y);
                Self { normal: near.normal, separation: near.distance - radius, witness: Some(near.point) }
            }
            (_, &Convex::Capsule { ends, radius }) => Self::to_capsule(first, ends, radius),
            (Convex::Cylinder { .. }, _) | (_, Convex::Cylinder { .. }) => {
                cylinder::gap(first, second, margin, hint)
            }
            (&Convex::Cuboid { half_extents: half, .. }, Convex::Cuboid { frame, half_extents }) => {
                sat::cuboids(half, frame, *half_extents, margin)
            }
            (&Convex::Cuboid { half_extents: half, .. }, &Convex::Triangle { corners, normal }) => {
                sat::triangle(half, corners, normal, margin)
            }
            _ => polytope::gap(first, second, margin, hint),
        }
    }

    /// The gap along a unit vector.
    #[inline]
    pub fn along(first: &Convex, second: &Convex, normal: Vec3) -> Self {
        Self { normal, separation: -first.extent(-normal) - second.extent(normal), witness: None }
    }

    /// The closed forms want the capsule upright, so the other part goes into its frame.
    fn to_capsule(part: &Convex, [start, end]: [Vec3; 2], radius: f64) -> Self {
        let up = (end - start).try_normalize().unwrap_or(Vec3::Y);
        let [across, _] = up.tangents();
        let frame =
            Frame { origin: (start + end) * 0.5, axes: Mat3::from_columns(across, up, across.cross(up)) };
        let near = part.placed(&frame.inverse()).proximity(Vec3::ZERO, 0.5 * start.distance(end));
        let (outward, separation) = (frame.axes * near.normal, near.distance - radius);
        Self {
            normal: -outward,
            separation,
            witness: Some(frame.to_parent(near.point) + outward * separation),
        }
    }
}
