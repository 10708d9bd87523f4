use std::f64::consts::PI;

use surefoot_core::internal::check;
use surefoot_core::{BodyId, Error, Result, State, limits};
use surefoot_math::Vec3;

use crate::constraint::{check_target_velocity, force_limit};
use crate::link::Ends;

/// What a joint leaves free, and so what its limits and its motor act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, State)]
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
}

/// Drives a joint's free motion.
#[derive(Clone, Copy, Debug, PartialEq, State)]
#[non_exhaustive]
pub struct JointMotor {
    /// In radians or metres a second. At 0 the motor is friction.
    pub target_velocity: f64,
    /// The greatest torque or force, either way. It may be infinite.
    pub max_force: f64,
}

impl JointMotor {
    /// A motor that uses up to `max_force` to reach a velocity.
    pub fn new(target_velocity: f64, max_force: f64) -> Self {
        Self { target_velocity, max_force }
    }

    fn checked(self) -> Result<Self> {
        check_target_velocity(self.target_velocity)?;
        let max_force =
            check::non_negative("max_force", force_limit("max_force", self.max_force)?, f64::MAX)?;
        Ok(Self { max_force, ..self })
    }
}

/// Describes a joint by points and an axis in the world, with its bodies where they are when it is made.
#[derive(Clone, Copy, Debug, PartialEq, State)]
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
    }

    /// This definition with a unit axis and a finite force, if every field is sound.
    #[doc(hidden)]
    pub fn checked(mut self) -> Result<Self> {
        self.ends().check_distinct()?;
        check::position("anchor", self.anchor)?;
        check::position("other_anchor", self.other_anchor.unwrap_or_default())?;
        self.axis = check::direction("axis", self.axis)?;
        self.motor = self.motor.map(JointMotor::checked).transpose()?;
        let range = match self.kind {
            JointKind::Fixed if self.limits.is_some() || self.motor.is_some() => {
                let field = if self.limits.is_some() { "limits" } else { "motor" };
                return Err(Error::invalid(field, "cannot be set on a fixed joint"));
            }
            JointKind::Fixed | JointKind::Slider => [-limits::MAX_POSITION, limits::MAX_POSITION],
            JointKind::Ball => [0.0, PI],
            JointKind::Hinge => [-PI, PI],
            JointKind::Distance => [0.0, limits::MAX_POSITION],
        };
        check_limits(self.limits, range)?;
        Ok(self)
    }

    pub(crate) fn ends(&self) -> Ends {
        Ends(self.body, self.other)
    }
}

fn check_limits(limits: Option<[f64; 2]>, [low, high]: [f64; 2]) -> Result<()> {
    let Some([least, greatest]) = limits else { return Ok(()) };
    check::within("limits", least, low, high)?;
    check::within("limits", greatest, low, high)?;
    if least > greatest {
        return Err(Error::invalid(
            "limits",
            format_args!("are {least:?} and {greatest:?}, but must ascend"),
        ));
    }
    Ok(())
}

/// One change to a joint.
#[derive(Clone, Copy, Debug, PartialEq, State)]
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
}

impl JointChange {
    /// This change with a finite force, if its numbers are sound for some kind of joint.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Limits(new) => {
                check_limits(new, [-limits::MAX_POSITION, limits::MAX_POSITION]).map(|()| self)
            }
            Self::Motor(motor) => motor.map(JointMotor::checked).transpose().map(Self::Motor),
            Self::CollideConnected(_) | Self::UserData(_) => Ok(self),
        }
    }
}
