//! One axis of a joint: where it points, and how far along it the joint is.

use std::f64::consts::{PI, TAU};

use surefoot_math::{Mat3, Quat, Vec3};

use crate::joint::{Axis, Coordinate, angle_between};
use crate::solver::Spatial;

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
            Coordinate::Twist => about(self.own_axis),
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
            Coordinate::Angle { middle } => {
                let angle = self.turn.twist_angle(Vec3::X);
                if (angle - middle).abs() > PI { angle - TAU.copysign(angle - middle) } else { angle }
            }
            Coordinate::Twist => self.turn.twist_angle(Vec3::X),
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
        Self { axis, direction, reduced, mass: 0.0, room: [f64::INFINITY; 2], impulse, total: 0.0 }
    }
}
