//! Riding what moves.

use surefoot_collision::{Collider, Colliders};
use surefoot_core::internal::check;
use surefoot_core::{BodyId, ColliderId, Result, limits};
use surefoot_math::{Pose, Quat, Vec3};

use crate::motion::{Moment, Motion};
use crate::report::Waypoints;
use crate::shape::{Figure, by_shape};
use crate::{Bodies, Character, CharacterState, Ground};

/// How the body that a character stands on moved in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ride {
    /// The body's pose before the step.
    pub from: Pose,
    /// Its pose after.
    pub to: Pose,
    /// The step's length in seconds, for which a conveyor runs.
    pub dt: f64,
    moment: Moment,
}

impl Ride {
    /// A ride between two poses.
    pub fn new(from: Pose, to: Pose, dt: f64) -> Self {
        Self { from, to, dt, moment: Moment::AfterStep }
    }

    /// Says that the other characters have yet to be taken along.
    #[doc(hidden)]
    #[must_use]
    pub fn before_the_others(self) -> Self {
        Self { moment: Moment::BeforeCarry, ..self }
    }

    /// How far a point that is fixed to the body goes. It subtracts first, so being far out costs no precision.
    pub(crate) fn displacement_of(&self, point: Vec3) -> Vec3 {
        let local = self.from.to_local(point);
        (self.to.position - self.from.position) + (self.to.rotation * local - self.from.rotation * local)
    }
}

/// Where a ride took a character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Carried {
    /// Where it is now. It keeps its ground.
    pub state: CharacterState,
    /// How far the ground turned about the character's `up`, in radians.
    pub turn: f64,
    blocked: bool,
    waypoints: Waypoints,
}

impl Carried {
    /// Whether anything kept it from going with its ground.
    #[doc(hidden)]
    pub fn was_blocked(&self) -> bool {
        self.blocked
    }

    /// The places between its start and its end at which it turned, if the world has sensors.
    #[doc(hidden)]
    pub fn waypoints(&self) -> &[Vec3] {
        &self.waypoints
    }
}

impl Character {
    /// Works out where its ground takes it, and changes nothing. It slides along whatever is in the way, but for
    /// its ground and the bodies that `rides_along`, which are about to be carried too.
    pub fn plan_carry(
        &self,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        ride: Ride,
        rides_along: impl Fn(BodyId) -> bool,
    ) -> Result<Carried> {
        by_shape!(self.carry(colliders, bodies, ride, &rides_along))
    }

    fn carry<F: Figure>(
        &self,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        ride: Ride,
        rides_along: &dyn Fn(BodyId) -> bool,
    ) -> Result<Carried> {
        check::float_mode()?;
        let ride = Ride { from: checked(ride.from)?, to: checked(ride.to)?, ..ride };
        check::non_negative("dt", ride.dt, limits::MAX_TRANSLATION)?;
        let Some(ground) = self.state.ground else {
            return Ok(Carried { state: self.state, turn: 0.0, blocked: false, waypoints: Waypoints::new() });
        };
        let turn = ride.to.rotation * ride.from.rotation.inverse();
        let normal = if ride.to.rotation == ride.from.rotation {
            ground.normal
        } else {
            (turn * ground.normal).normalize_or_zero()
        };
        let belt = (ride.to.rotation * colliders.get(ground.collider)?.def().material.surface_velocity)
            .across(normal);
        // It goes with the point under foot, and turns only about `up`: a rolling ball would fling what is further out.
        let (twist, up) = (turn.twist_angle(self.settings.up), self.settings.up);
        let arm = (self.state.position - ground.point).across(up);
        let swing = if twist == 0.0 { Vec3::ZERO } else { Quat::from_axis_angle(up, twist) * arm - arm };

        let blocks = |_: ColliderId, collider: &Collider| {
            collider.body() != ground.body && !rides_along(collider.body())
        };
        let mut workspace = colliders.lend_workspace();
        let mut motion = Motion::<F>::new(
            self,
            colliders,
            &mut workspace,
            bodies,
            self.filter_among(bodies).with_predicate(&blocks),
        );
        let way = ride.displacement_of(ground.point) + belt * ride.dt + swing;
        let blocked = motion.be_carried(way, ride.dt, ride.moment);
        let (displacement, waypoints) = motion.into_path();

        let position = check::position("position", self.state.position + displacement)?;
        let point = ground.point + (displacement - swing);
        let ground =
            Ground { normal, point, velocity: bodies.velocity_at(ground.body, point) + belt, ..ground };
        let state = CharacterState { position, ground: Some(ground), ..self.state };
        Ok(Carried { state, turn: twist, blocked, waypoints })
    }
}

fn checked(pose: Pose) -> Result<Pose> {
    Ok(Pose::new(
        check::vector("position", pose.position, limits::MAX_TRANSLATION)?,
        check::rotation("rotation", pose.rotation)?,
    ))
}
