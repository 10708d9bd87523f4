//! The convex parts of which every shape is made, and closed-form answers about them.

mod distance;
mod ray;
mod segment;
mod solid;

use std::sync::Arc;

pub use distance::Proximity;
use surefoot_math::{Aabb, Mat3, Pose, Vec3, max};

use crate::Hull;

/// A pose with its rotation as a matrix, which is quicker on many points.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: Vec3,
    pub axes: Mat3,
}

impl Frame {
    pub const IDENTITY: Self = Self { origin: Vec3::ZERO, axes: Mat3::IDENTITY };

    #[inline]
    pub fn inverse(&self) -> Self {
        Self { origin: self.to_local(Vec3::ZERO), axes: self.axes.transpose() }
    }

    /// A frame that is given in this one, in this one's parent.
    #[inline]
    pub fn place(&self, child: &Self) -> Self {
        Self { origin: self.to_parent(child.origin), axes: self.axes * child.axes }
    }

    #[inline]
    pub fn to_parent(&self, point: Vec3) -> Vec3 {
        self.axes * point + self.origin
    }

    #[inline]
    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.axes.transpose_mul(point - self.origin)
    }

    #[inline]
    pub fn bounds_to_parent(&self, bounds: &Aabb) -> Aabb {
        Aabb::around(self.to_parent(bounds.center()), self.axes.abs() * bounds.half_extents())
    }

    #[inline]
    pub fn bounds_to_local(&self, bounds: &Aabb) -> Aabb {
        Aabb::around(self.to_local(bounds.center()), self.axes.abs().transpose_mul(bounds.half_extents()))
    }
}

impl From<Pose> for Frame {
    #[inline]
    fn from(pose: Pose) -> Self {
        Self { origin: pose.position, axes: pose.rotation.into() }
    }
}

/// A convex part in its shape's own frame.
#[derive(Clone, Copy, Debug)]
pub enum Primitive<'a> {
    Triangle([Vec3; 3]),
    Sphere { radius: f64 },
    Capsule { radius: f64, half_height: f64 },
    Cuboid { center: Vec3, half_extents: Vec3 },
    Cylinder { radius: f64, half_height: f64 },
    Hull(&'a Arc<Hull>),
}

impl Primitive<'_> {
    /// This part when its shape stands at `frame`.
    #[inline(always)]
    pub fn placed(&self, frame: &Frame) -> Convex {
        match *self {
            Self::Triangle([a, b, c]) => {
                // Shapes keep no triangle without area.
                let area = (b - a).cross(c - a);
                let normal = frame.axes * (area * (1.0 / area.length()));
                Convex::Triangle {
                    corners: [frame.to_parent(a), frame.to_parent(b), frame.to_parent(c)],
                    normal,
                }
            }
            Self::Sphere { radius } => Convex::Capsule { ends: [frame.origin; 2], radius },
            Self::Capsule { radius, half_height } => {
                let half = frame.axes.y * half_height;
                Convex::Capsule { ends: [frame.origin - half, frame.origin + half], radius }
            }
            Self::Cuboid { center, half_extents } => {
                Convex::Cuboid { frame: Frame { origin: frame.to_parent(center), ..*frame }, half_extents }
            }
            Self::Cylinder { radius, half_height } => Convex::Cylinder { frame: *frame, radius, half_height },
            Self::Hull(hull) => Convex::Hull { frame: *frame, hull: hull.clone() },
        }
    }
}

/// A convex part, placed in the frame of whatever is asking about it.
#[derive(Clone, Debug)]
pub enum Convex {
    /// The corners are counter-clockwise about the unit normal.
    Triangle {
        corners: [Vec3; 3],
        normal: Vec3,
    },
    Capsule {
        ends: [Vec3; 2],
        radius: f64,
    },
    Cuboid {
        frame: Frame,
        half_extents: Vec3,
    },
    Cylinder {
        frame: Frame,
        radius: f64,
        half_height: f64,
    },
    Hull {
        frame: Frame,
        hull: Arc<Hull>,
    },
}

impl Convex {
    /// A triangle of a shape that stands at `origin` and is not turned.
    #[inline(always)]
    pub(crate) fn shifted_triangle([a, b, c]: [Vec3; 3], origin: Vec3) -> Self {
        let area = (b - a).cross(c - a);
        Self::Triangle { corners: [a + origin, b + origin, c + origin], normal: area * (1.0 / area.length()) }
    }

    /// This part when the frame that it is given in stands at `at`.
    pub fn placed(&self, at: &Frame) -> Self {
        match *self {
            Self::Triangle { corners, normal } => Self::Triangle {
                corners: corners.map(|corner| at.to_parent(corner)),
                normal: at.axes * normal,
            },
            Self::Capsule { ends, radius } => {
                Self::Capsule { ends: ends.map(|end| at.to_parent(end)), radius }
            }
            Self::Cuboid { ref frame, half_extents } => Self::Cuboid { frame: at.place(frame), half_extents },
            Self::Cylinder { ref frame, radius, half_height } => {
                Self::Cylinder { frame: at.place(frame), radius, half_height }
            }
            Self::Hull { ref frame, ref hull } => Self::Hull { frame: at.place(frame), hull: hull.clone() },
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        match self {
            &Self::Triangle { corners: [a, b, c], .. } => Aabb::new(a.min(b).min(c), a.max(b).max(c)),
            &Self::Capsule { ends: [a, b], radius } => Aabb::new(a.min(b), a.max(b)).grown(radius),
            Self::Cuboid { frame, half_extents } => {
                Aabb::around(frame.origin, frame.axes.abs() * *half_extents)
            }
            &Self::Cylinder { ref frame, radius, half_height } => {
                Aabb::around(frame.origin, frame.axes.abs() * Vec3::new(radius, half_height, radius))
            }
            Self::Hull { frame, hull } => frame.bounds_to_parent(&hull.bounds),
        }
    }

    /// How far the part reaches along a unit vector: the greatest dot product of that with any of its points.
    #[inline(always)]
    pub fn extent(&self, direction: Vec3) -> f64 {
        let in_frame = |frame: &Frame| (frame.origin.dot(direction), frame.axes.transpose_mul(direction));
        match self {
            Self::Triangle { corners: [a, b, c], .. } => {
                max(max(a.dot(direction), b.dot(direction)), c.dot(direction))
            }
            Self::Capsule { ends: [a, b], radius } => max(a.dot(direction), b.dot(direction)) + radius,
            Self::Cuboid { frame, half_extents } => {
                let (middle, local) = in_frame(frame);
                middle + local.abs().dot(*half_extents)
            }
            Self::Cylinder { frame, radius, half_height } => {
                let (middle, local) = in_frame(frame);
                middle + (local.y.abs() * half_height + local.with_y(0.0).length() * radius)
            }
            Self::Hull { frame, hull } => {
                let (middle, local) = in_frame(frame);
                middle + hull.extent(local)
            }
        }
    }

    /// Whether something lies wholly above this part, as a one-way collider asks. `lowest` gives the least
    /// dot product of that thing's points with a unit vector.
    ///
    /// On a ramp, what matters is being above the face, although the ramp's top is higher.
    pub fn is_under(&self, up: Vec3, lowest: impl Fn(Vec3) -> f64) -> bool {
        /// A face that is steeper than this is a side, from which a one-way collider is open.
        const LEAST_UPWARD: f64 = 0.1;
        let clear_along = |direction: Vec3| lowest(direction) >= self.extent(direction);
        let above_face = |normal: Vec3| normal.dot(up) > LEAST_UPWARD && clear_along(normal);
        clear_along(up)
            || match self {
                Self::Triangle { normal, .. } => above_face(*normal) || above_face(-*normal),
                Self::Hull { frame, hull } => {
                    hull.surface().planes.iter().any(|plane| above_face(frame.axes * plane.0))
                }
                _ => false,
            }
    }
}
