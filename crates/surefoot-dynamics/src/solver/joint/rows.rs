//! One axis of a joint: where it points, and how far along it the joint is.

use surefoot_math::{Mat3, Quat, Vec3, atan2, max};

use crate::joint::{Axis, Coordinate, angle_between, unwrapped};
use crate::solver::Spatial;

/// Near a turn at which an angle has no meaning, its rate is taken as at most the inverse of this times the spin.
const NEAR_POLE: f64 = 0.1;

/// A joint's frames as they stand in this substep.
pub(super) struct Frames {
    /// From the second to the first.
    pub gap: Vec3,
    /// Of the second frame.
    axes: Mat3,
    /// The first frame's x.
    own_axis: Vec3,
    /// The first frame in the second.
    turn: Quat,
}

impl Frames {
    pub fn new(gap: Vec3, [own, other]: [Quat; 2]) -> Self {
        Self { gap, axes: other.into(), own_axis: own * Vec3::X, turn: other.inverse() * own }
    }

    /// The direction in which a coordinate grows.
    pub fn direction(&self, coordinate: Coordinate) -> Spatial {
        let Mat3 { x, y, z } = self.axes;
        let along = |linear| Spatial { linear, angular: Vec3::ZERO };
        let about = |angular| Spatial { linear: Vec3::ZERO, angular };
        match coordinate {
            Coordinate::Slide(axis) => along([x, y, z][axis]),
            Coordinate::Distance => along(self.gap.try_normalize().unwrap_or(x)),
            Coordinate::Rotation(axis) | Coordinate::Tilt(axis) => about([x, y, z][axis]),
            Coordinate::Angle { .. } => about(x),
            Coordinate::Cardan { axis, .. } => {
                let own_z = self.axes * (self.turn * Vec3::Z);
                let across = own_z.cross(x);
                let (middle, scale) =
                    (across.try_normalize().unwrap_or(y), 1.0 / max(across.length(), NEAR_POLE));
                about([middle.cross(own_z) * scale, middle, x.cross(middle) * scale][axis])
            }
            Coordinate::Spin => about(self.own_axis),
            Coordinate::Twist { .. } => {
                about((x + self.own_axis) / max(1.0 + x.dot(self.own_axis), NEAR_POLE))
            }
            Coordinate::Swing => about(x.cross(self.own_axis).try_normalize().unwrap_or(y)),
        }
    }

    pub fn position(&self, coordinate: Coordinate) -> f64 {
        let Mat3 { x, y, z } = self.axes;
        match coordinate {
            Coordinate::Slide(axis) => self.gap.dot([x, y, z][axis]),
            Coordinate::Distance => self.gap.length(),
            Coordinate::Rotation(axis) => self.turn.xyz()[axis] * if self.turn.w < 0.0 { -2.0 } else { 2.0 },
            Coordinate::Tilt(axis) => x.cross(self.own_axis).dot([x, y, z][axis]),
            Coordinate::Angle { middle } | Coordinate::Twist { middle } => {
                unwrapped(self.turn.twist_angle(Vec3::X), middle)
            }
            Coordinate::Cardan { axis, middle } => {
                let (own_z, their_x) = (self.turn * Vec3::Z, self.turn.inverse() * Vec3::X);
                let sides =
                    [(-own_z.y, own_z.z), (own_z.x, own_z.across(Vec3::X).length()), (-their_x.y, their_x.x)];
                unwrapped(atan2(sides[axis].0, sides[axis].1), middle)
            }
            Coordinate::Spin => 0.0,
            Coordinate::Swing => angle_between(x, self.own_axis),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub axis: Axis,
    /// A unit impulse along it.
    pub direction: Spatial,
    /// The same with what the locks before it answer, so that it disturbs none of them. A door's motor then feels the
    /// door's inertia about the hinge.
    pub reduced: Spatial,
    /// Along `reduced`. It is zero for a row that only repeats the locks before it.
    pub mass: f64,
    /// Whether those two are up to date. A limit needs them only when it is about to be met.
    pub is_reduced: bool,
    /// Where the joint is along it, if it has limits or a spring.
    pub position: f64,
    /// How far the joint may go backward and forward along it before it meets a limit.
    pub room: [f64; 2],
    /// In this substep. A lock's is in its joint.
    pub impulse: f64,
    /// In the substeps so far.
    pub total: f64,
}

impl Row {
    pub fn new(axis: Axis, impulse: f64) -> Self {
        let (direction, reduced) = Default::default();
        Self {
            axis,
            direction,
            reduced,
            mass: 0.0,
            is_reduced: false,
            position: 0.0,
            room: [f64::INFINITY; 2],
            impulse,
            total: 0.0,
        }
    }
}
