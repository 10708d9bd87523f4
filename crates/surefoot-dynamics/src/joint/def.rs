use std::f64::consts::PI;

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Error, Result, State, limits};
use surefoot_math::{Pose, Vec3};

use super::drive::{AxisDrive, JointAxis, JointMotor, JointSpring, check_limits, strength};
use crate::Locks;
use crate::link::Ends;

/// What a joint leaves free, and so what its limits and its motor act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum JointKind {
    /// Nothing. It takes no limits and no motor.
    #[state(tag = 0)]
    Fixed,
    /// Any turn about the anchor. Limits bound how far the axis swings, from 0 to π; a motor twists about it.
    #[state(tag = 1)]
    Ball,
    /// The angle about the axis, 0 when the joint is made. Limits are from −π to π.
    #[state(tag = 2)]
    Hinge,
    /// The translation along the axis, 0 when the joint is made.
    #[state(tag = 3)]
    Slider,
    /// All but the distance between two anchors. With limits it is a rope or a piston, and without, a rod.
    #[state(tag = 4)]
    Distance,
    /// What its `locks` do not hold. Each free axis has a [drive](JointChange::Axis) of its own.
    #[state(tag = 5)]
    General,
}

/// A joint as its two bodies carry it, whatever they have done since it was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct JointFrames {
    /// The anchor in the frame of `body`, with x along the axis.
    pub body: Pose,
    /// The same in the frame of `other`, or in the world. Angles and translations are 0 where the two agree.
    pub other: Pose,
    /// A rod's length, and where the spring of a distance joint or a slider rests. 0 by default.
    pub length: f64,
    /// A hinge's angle to within half a turn, from which it counts whole turns. 0 by default.
    pub angle: f64,
}

impl JointFrames {
    /// A frame on the body, and one on the other body or in the world.
    pub fn new(body: Pose, other: Pose) -> Self {
        Self { body, other, length: 0.0, angle: 0.0 }
    }

    surefoot_core::setters! {
        with_length => length: f64,
        with_angle => angle: f64,
    }

    fn check(&self) -> Result<()> {
        for frame in [self.body, self.other] {
            check::vector("frames", frame.position, 4.0 * limits::MAX_POSITION)?;
            check::rotation("frames", frame.rotation)?;
        }
        check::within("frames.length", self.length, -4.0 * limits::MAX_POSITION, 4.0 * limits::MAX_POSITION)?;
        check::finite("frames.angle", self.angle).map(drop)
    }
}

/// Describes a joint by points and an axis in the world, with its bodies where they are when it is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct JointDef {
    /// What it leaves free.
    pub kind: JointKind,
    /// The body whose motion the limits and the motor describe.
    pub body: BodyId,
    /// The body that holds it, or by default the world.
    pub other: Option<BodyId>,
    /// Where it holds `body`.
    pub anchor: Vec3,
    /// Where it holds `other`, if not at `anchor`.
    pub other_anchor: Option<Vec3>,
    /// The direction of a hinge or a slider, or the middle of a ball's cone.
    pub axis: Vec3,
    /// The least and the greatest angle, translation or distance.
    pub limits: Option<[f64; 2]>,
    /// What drives it.
    pub motor: Option<JointMotor>,
    /// Whether its two bodies collide with each other. By default they do not.
    pub collide_connected: bool,
    /// The host's own number.
    pub user_data: u64,
    /// A number that no other joint has, which finds this one on any peer.
    pub key: Option<u64>,
    /// What pulls a hinge, a slider or a distance joint toward a target, or a ball joint toward a pose.
    #[state(since = 2)]
    pub spring: Option<JointSpring>,
    /// The least and the greatest twist of a ball joint about its axis, from −π to π.
    #[state(since = 2)]
    pub twist_limits: Option<[f64; 2]>,
    /// It breaks in the first step whose mean force is greater, in newtons.
    #[state(since = 2)]
    pub break_force: Option<f64>,
    /// It breaks in the first step whose mean torque about the anchor is greater, in newton metres.
    #[state(since = 2)]
    pub break_torque: Option<f64>,
    /// The [axes](JointAxis) that a general joint holds, none by default.
    #[state(since = 2)]
    pub locks: Locks,
    /// If given, these stand in place of the anchors and the axis.
    #[state(since = 2)]
    pub frames: Option<JointFrames>,
}

impl JointDef {
    fn new(kind: JointKind, body: BodyId, anchor: Vec3, axis: Vec3) -> Self {
        Self {
            kind,
            body,
            other: None,
            anchor,
            other_anchor: None,
            axis,
            limits: None,
            motor: None,
            collide_connected: false,
            user_data: 0,
            key: None,
            spring: None,
            twist_limits: None,
            break_force: None,
            break_torque: None,
            locks: Locks::NONE,
            frames: None,
        }
    }

    /// Welds a body in place.
    pub fn fixed(body: BodyId, anchor: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Fixed, body, anchor.into(), Vec3::Y)
    }

    /// Lets a body turn about a point. Its axis is y.
    pub fn ball(body: BodyId, anchor: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Ball, body, anchor.into(), Vec3::Y)
    }

    /// Lets a body turn about a line.
    pub fn hinge(body: BodyId, anchor: impl Into<Vec3>, axis: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Hinge, body, anchor.into(), axis.into())
    }

    /// Lets a body slide along a line.
    pub fn slider(body: BodyId, anchor: impl Into<Vec3>, axis: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Slider, body, anchor.into(), axis.into())
    }

    /// Keeps a point of a body as far from another point as it is now.
    pub fn distance(body: BodyId, anchor: impl Into<Vec3>, other_anchor: impl Into<Vec3>) -> Self {
        Self::new(JointKind::Distance, body, anchor.into(), Vec3::Y).with_other_anchor(other_anchor)
    }

    /// A joint of any kind, by its frames in its two bodies.
    pub fn from_frames(kind: JointKind, body: BodyId, frames: JointFrames) -> Self {
        Self { frames: Some(frames), ..Self::new(kind, body, Vec3::ZERO, Vec3::Y) }
    }

    /// Holds some of the six axes between two frames, and leaves the rest free.
    pub fn general(body: BodyId, frames: JointFrames, locks: Locks) -> Self {
        Self { locks, ..Self::from_frames(JointKind::General, body, frames) }
    }

    /// Sets the least and the greatest twist of a ball joint.
    #[must_use]
    pub fn with_twist_limits(self, least: f64, greatest: f64) -> Self {
        Self { twist_limits: Some([least, greatest]), ..self }
    }

    /// Sets where it holds `other`.
    #[must_use]
    pub fn with_other_anchor(self, anchor: impl Into<Vec3>) -> Self {
        Self { other_anchor: Some(anchor.into()), ..self }
    }

    /// Sets the least and the greatest angle, translation or distance.
    #[must_use]
    pub fn with_limits(self, least: f64, greatest: f64) -> Self {
        Self { limits: Some([least, greatest]), ..self }
    }

    /// Gives it a motor that uses up to `max_force` to reach a velocity.
    #[must_use]
    pub fn with_motor(self, target_velocity: f64, max_force: f64) -> Self {
        Self { motor: Some(JointMotor::new(target_velocity, max_force)), ..self }
    }

    surefoot_core::setters! {
        with_other => other: some BodyId,
        with_axis => axis: into Vec3,
        with_collide_connected => collide_connected: bool,
        with_user_data => user_data: u64,
        with_key => key: some u64,
        with_spring => spring: some JointSpring,
        with_break_force => break_force: some f64,
        with_break_torque => break_torque: some f64,
    }

    /// This definition with a unit axis and a finite force, if every field is sound.
    #[doc(hidden)]
    pub fn checked(mut self) -> Result<Self> {
        self.ends().check_distinct()?;
        check::position("anchor", self.anchor)?;
        check::position("other_anchor", self.other_anchor.unwrap_or_default())?;
        self.axis = check::direction("axis", self.axis)?;
        self.motor = self.motor.map(JointMotor::checked).transpose()?;
        self.spring = self.spring.map(JointSpring::checked).transpose()?;
        self.spring.iter().try_for_each(|spring| spring.check_target(self.kind == JointKind::Ball))?;
        self.break_force = breaking("break_force", self.break_force)?;
        self.break_torque = breaking("break_torque", self.break_torque)?;
        self.frames.iter().try_for_each(JointFrames::check)?;
        self.check_fits_kind()?;
        let range = match self.kind {
            JointKind::Ball => [0.0, PI],
            JointKind::Hinge => [-PI, PI],
            JointKind::Distance => [0.0, limits::MAX_POSITION],
            _ => [-limits::MAX_POSITION, limits::MAX_POSITION],
        };
        check_limits("limits", self.limits, range)?;
        check_limits("twist_limits", self.twist_limits, [-PI, PI])?;
        Ok(self)
    }

    fn check_fits_kind(&self) -> Result<()> {
        let drives = [
            ("limits", self.limits.is_some()),
            ("motor", self.motor.is_some()),
            ("spring", self.spring.is_some()),
        ];
        match (self.kind, drives.into_iter().find(|&(_, is_given)| is_given)) {
            (JointKind::Fixed, Some((field, _))) => {
                Err(Error::invalid(field, "cannot be set on a fixed joint"))
            }
            (JointKind::General, Some((field, _))) => {
                Err(Error::invalid(field, "is set for each axis of a general joint"))
            }
            (kind, _) if kind != JointKind::Ball && self.twist_limits.is_some() => {
                Err(Error::invalid("twist_limits", "can be set only on a ball joint"))
            }
            (kind, _) if kind != JointKind::General && self.locks != Locks::NONE => {
                Err(Error::invalid("locks", "can be set only on a general joint"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn ends(&self) -> Ends {
        Ends(self.body, self.other)
    }
}

fn breaking(field: &'static str, most: Option<f64>) -> Result<Option<f64>> {
    most.map(|most| strength(field, most)).transpose()
}

/// One change to a joint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum JointChange {
    /// Sets or removes its limits.
    #[state(tag = 0)]
    Limits(Option<[f64; 2]>),
    /// Sets or removes its motor.
    #[state(tag = 1)]
    Motor(Option<JointMotor>),
    /// Sets whether its two bodies collide.
    #[state(tag = 2)]
    CollideConnected(bool),
    /// Sets the host's own number.
    #[state(tag = 3)]
    UserData(u64),
    /// Sets or removes its spring.
    #[state(tag = 4)]
    Spring(Option<JointSpring>),
    /// Sets or removes a ball joint's twist limits.
    #[state(tag = 5)]
    TwistLimits(Option<[f64; 2]>),
    /// Sets the force at which it breaks, if any.
    #[state(tag = 6)]
    BreakForce(Option<f64>),
    /// Sets the torque at which it breaks, if any.
    #[state(tag = 7)]
    BreakTorque(Option<f64>),
    /// Sets what acts on one axis of a general joint.
    #[state(tag = 8)]
    Axis(JointAxis, AxisDrive),
}

impl JointChange {
    /// This change with a finite force, if its numbers are sound for some kind of joint.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Limits(new) => {
                check_limits("limits", new, [-limits::MAX_POSITION, limits::MAX_POSITION]).map(|()| self)
            }
            Self::Motor(motor) => motor.map(JointMotor::checked).transpose().map(Self::Motor),
            Self::Spring(spring) => spring.map(JointSpring::checked).transpose().map(Self::Spring),
            Self::TwistLimits(new) => check_limits("twist_limits", new, [-PI, PI]).map(|()| self),
            Self::BreakForce(most) => breaking("break_force", most).map(Self::BreakForce),
            Self::BreakTorque(most) => breaking("break_torque", most).map(Self::BreakTorque),
            Self::Axis(axis, drive) => drive.checked(axis).map(|drive| Self::Axis(axis, drive)),
            Self::CollideConnected(_) | Self::UserData(_) => Ok(self),
        }
    }
}
