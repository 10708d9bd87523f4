//! The six velocity rows that move the torso in a step, one for each degree of freedom.

use surefoot_core::BodyId;
use surefoot_core::internal::litter_share;
use surefoot_dynamics::{Body, BodyType, ConstraintDef, Dynamics};
use surefoot_math::{Quat, Vec3, clamp, max, min};

use super::gait::Stride;
use super::legs::Foothold;
use super::{FloatingInput, FloatingSettings};
use crate::Support;
use crate::support::capped_speed;

/// The target spin for each radian of tilt, or of turn still to make, per second.
const TURN_GAIN: f64 = 12.0;
/// A jump may use this much more force than it should need, so that drag does not cost it another step.
const PUSH_MARGIN: f64 = 1.02;
/// At a steady run no force is needed. This share of the wanted velocity, per second, then decides which way the rows
/// lie, where rounding would, and with that how it glances off a wall.
const AHEAD_BIAS: f64 = 0.05;

/// All that a step's rows are made from.
pub(super) struct Rows<'a> {
    pub dynamics: &'a Dynamics,
    pub settings: &'a FloatingSettings,
    pub input: &'a FloatingInput,
    pub id: BodyId,
    pub torso: &'a Body,
    /// The velocity of the ground last stood on.
    pub drift: Vec3,
    pub dt: f64,
}

/// What the rows push on.
#[derive(Clone, Copy)]
struct Footing<'a> {
    /// A body that can move, and the point on it. Otherwise the rows push on the world.
    body: Option<(BodyId, &'a Body, Vec3)>,
    /// The ground's velocity.
    velocity: Vec3,
}

impl Footing<'_> {
    fn is_dynamic(&self) -> bool {
        self.body.is_some_and(|(_, body, _)| body.body_type() == BodyType::Dynamic)
    }

    /// The part of the ground's velocity that the solver does not see in the body, such as a conveyor's.
    fn unseen_velocity(&self) -> Vec3 {
        self.velocity - self.body.map_or(Vec3::ZERO, |(_, body, point)| body.velocity_at(point))
    }

    /// Gives the reaction to a row of the world to this body.
    fn bear(&self, mut def: ConstraintDef) -> ConstraintDef {
        let Some((id, body, point)) = self.body else { return def };
        def.axis = body.rotation().inverse() * def.axis;
        def.with_other(id).with_other_anchor(body.pose().to_local(point))
    }
}

impl<'a> Rows<'a> {
    /// Two along the ground and one for the legs, then two that keep it upright and one that turns it.
    pub fn for_stride(&self, stride: &Stride) -> [ConstraintDef; 6] {
        let FloatingSettings { walk_force, air_force, .. } = *self.settings;
        let (footing, normal, force) = match *stride {
            Stride::Stand(Foothold { support, .. }) => {
                (self.footing(Some(support)), support.normal(), walk_force)
            }
            Stride::Push { support, .. } => (self.footing(support), Vec3::Y, air_force),
            Stride::Fly { .. } => (self.footing(None), Vec3::Y, air_force),
        };
        let (legs, rise) = match *stride {
            Stride::Stand(foothold) => {
                let (speed, limits) = self.stand(footing, foothold);
                (self.linear(footing, normal, speed, limits), self.rise(footing, normal, speed))
            }
            Stride::Push { normal, speed, target, .. } => (self.push(footing, normal, speed, target), 0.0),
            Stride::Fly { cut: false, has_just_pushed: true } => (self.let_go(footing), 0.0),
            Stride::Fly { cut, .. } => (self.fly(footing, cut), 0.0),
        };
        let ([ahead, aside], [pitch, roll]) = (self.walk(footing, normal, rise, force), self.upright());
        [ahead, aside, legs, pitch, roll, self.turn(footing)]
    }

    /// Litter between the legs and the floor would be crushed or shot out, as no solver settles so great a ratio of
    /// masses. So the rows follow it but push on the world, and it bears only a steady share of the weight.
    pub fn weight_on_litter(&self, stride: &Stride) -> Option<ConstraintDef> {
        let Stride::Stand(Foothold { support, .. }) = *stride else { return None };
        let load = self.load_on_litter(support)?;
        let row = ConstraintDef::linear(self.id, Vec3::Y).with_min_force(load).with_max_force(load);
        Some(self.body_footing(Some(support)).bear(row))
    }

    fn load_on_litter(&self, support: Support) -> Option<f64> {
        let body =
            self.dynamics.try_body(support.body()).filter(|body| body.body_type() == BodyType::Dynamic)?;
        let weight = self.torso.mass() * max(-self.gravity().y, 0.0);
        litter_share(body.mass(), self.settings.mass)
            .map(|share| share * min(weight, self.settings.leg_force))
    }

    fn footing(&self, support: Option<Support>) -> Footing<'a> {
        let footing = self.body_footing(support);
        let is_on_litter = support.is_some_and(|support| self.load_on_litter(support).is_some());
        Footing { body: footing.body.filter(|_| !is_on_litter), ..footing }
    }

    fn body_footing(&self, support: Option<Support>) -> Footing<'a> {
        let Some(support) = support else { return Footing { body: None, velocity: self.drift } };
        let body = self.dynamics.try_body(support.body()).filter(|body| body.body_type() != BodyType::Static);
        Footing {
            body: body.map(|body| (support.body(), body, support.point())),
            velocity: support.velocity(),
        }
    }

    /// A row at the torso's centre, whose `speed` is relative to the ground.
    fn linear(&self, footing: Footing<'_>, axis: Vec3, speed: f64, [least, most]: [f64; 2]) -> ConstraintDef {
        let def = ConstraintDef::linear(self.id, axis)
            .with_target_velocity(capped_speed(speed + footing.unseen_velocity().dot(axis)))
            .with_min_force(least)
            .with_max_force(most);
        footing.bear(def)
    }

    /// The first row lies along the force that is needed, so that it is as strong in every direction.
    ///
    /// The legs' `rise` goes straight up. Along the normal it would take them to other ground, and perhaps back again.
    fn walk(&self, footing: Footing<'_>, normal: Vec3, rise: f64, force: f64) -> [ConstraintDef; 2] {
        let heading = self.input.velocity.with_y(0.0);
        let along_ground = heading * normal.y - Vec3::Y * heading.dot(normal);
        let wanted = along_ground.normalize_or_zero() * heading.length() + (Vec3::Y * rise).across(normal);
        let error = wanted - (self.torso.velocity() - footing.velocity);
        let needed = (error / self.dt + wanted * AHEAD_BIAS - self.gravity()).across(normal);
        // What rounding leaves of a force along the normal points anywhere, so it is flattened once more.
        let ahead = needed.normalize_or_zero().across(normal);
        let ahead =
            if ahead.length_squared() > 0.5 { ahead.normalize_or_zero() } else { normal.tangents()[0] };
        [ahead, normal.cross(ahead)].map(|axis| self.linear(footing, axis, wanted.dot(axis), [-force, force]))
    }

    /// How fast the legs are to raise it. Under a ceiling they get nowhere, which its last speed shows.
    fn rise(&self, footing: Footing<'_>, normal: Vec3, speed: f64) -> f64 {
        let most = 2.0 * (self.torso.velocity() - footing.velocity).dot(normal).abs();
        min(speed, most) / normal.y
    }

    /// The legs' speed along the ground's normal, and their least and greatest force.
    fn stand(&self, footing: Footing<'_>, Foothold { support, gap }: Foothold) -> (f64, [f64; 2]) {
        let FloatingSettings { leg_length, leg_gain, leg_force, .. } = *self.settings;
        let (normal, borne) = (support.normal(), self.load_on_litter(support));
        let pull = if footing.is_dynamic() || borne.is_some() { 0.0 } else { leg_force };
        let gravity = -self.gravity().dot(normal);
        let (error, mass) = ((leg_length - gap) * normal.y, self.torso.mass());
        let braking = if error > 0.0 { pull / mass + gravity } else { leg_force / mass - gravity };
        let limits = [-pull, leg_force].map(|force| force - borne.unwrap_or(0.0));
        (self.closing_speed(error, leg_gain, braking), limits)
    }

    /// It spreads the push over the whole step. A push that ended sooner would hold its speed against gravity for
    /// the rest, so long steps would jump higher, and it would drive a light support into the floor.
    fn push(&self, footing: Footing<'_>, normal: Vec3, speed: f64, target: f64) -> ConstraintDef {
        let needed = self.torso.mass() * ((target - speed) / self.dt - self.gravity().dot(normal));
        self.linear(
            footing,
            normal,
            target,
            [0.0, clamp(PUSH_MARGIN * needed, 0.0, self.settings.jump_force)],
        )
    }

    fn gravity(&self) -> Vec3 {
        self.dynamics.gravity() * self.torso.gravity_scale()
    }

    /// In the step of its push the torso rose as far as if it had been launched half way through. Gravity is owed that
    /// half step, so that a jump is as high at any tick rate, and as any other kind's.
    fn let_go(&self, footing: Footing<'_>) -> ConstraintDef {
        let weight = self.torso.mass() * min(self.gravity().y, 0.0);
        self.linear(footing, Vec3::Y, 0.0, [0.5 * weight, 0.0])
    }

    /// Otherwise in the air the legs' row has no force, but for the step in which it cuts a jump short.
    fn fly(&self, footing: Footing<'_>, cut: bool) -> ConstraintDef {
        let kept = (self.torso.velocity() - self.drift).y * self.settings.jump_timing.jump_cut;
        let least = if cut && kept >= 0.0 { -f64::MAX } else { 0.0 };
        self.linear(footing, Vec3::Y, kept, [least, 0.0])
    }

    /// These push on the world, so that a light support is not flipped over by the character's balance.
    fn upright(&self) -> [ConstraintDef; 2] {
        let tilt = Quat::from_rotation_arc(self.torso.rotation() * Vec3::Y, Vec3::Y).to_scaled_axis();
        let first = tilt.with_y(0.0).try_normalize().unwrap_or(Vec3::X);
        [first, Vec3::Y.cross(first)]
            .map(|axis| self.angular(axis, tilt.dot(axis), self.settings.upright_torque))
    }

    /// A facing is in the world, so only a support that the reaction can move is tied to.
    fn turn(&self, footing: Footing<'_>) -> ConstraintDef {
        let to_facing = Quat::from_rotation_y(self.input.facing) * self.torso.rotation().inverse();
        let def = self.angular(Vec3::Y, to_facing.twist_angle(Vec3::Y), self.settings.turn_torque);
        if footing.is_dynamic() { footing.bear(def) } else { def }
    }

    fn angular(&self, axis: Vec3, error: f64, torque: f64) -> ConstraintDef {
        let braking = torque * axis.dot(self.torso.inverse_inertia() * axis);
        let spin = self.closing_speed(error, TURN_GAIN, braking);
        ConstraintDef::angular(self.id, axis).with_target_velocity(spin).with_force_limit(torque)
    }

    /// `gain` times `error`, but no more than closes it in this step, or than `braking` can stop in time.
    fn closing_speed(&self, error: f64, gain: f64, braking: f64) -> f64 {
        let mut most = error.abs() * min(gain, 1.0 / self.dt);
        if braking > 0.0 {
            // The root of: speed × dt + speed² / (2 × braking) = |error|.
            let time = self.dt + (self.dt * self.dt + 2.0 * error.abs() / braking).sqrt();
            most = min(most, 2.0 * error.abs() / time);
        }
        most.copysign(error)
    }
}
