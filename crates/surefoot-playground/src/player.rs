//! The player's character: how each kind is made, tuned and steered.

use surefoot::prelude::*;
use surefoot::{Result, StairSmoother, limits};

use crate::figure::PLAYER_KEY;
use crate::{Figure, Kind, Tuning};

const MOTOR_RADIUS: f64 = 0.4;
const MOTOR_HALF_HEIGHT: f64 = 0.5;
const MOTOR_MASS: f64 = 80.0;
/// What a crouch leaves of a capsule's core, or of a floating character's legs and waist.
const CROUCH: f64 = 0.3;
const CROUCHED_PACE: f64 = 0.5;
/// The test for headroom is this much slimmer than the character, so that a wall beside it is not a ceiling.
const SLIM: f64 = 0.9;

/// What the player holds through one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stick {
    /// Level, and of length 1 for the tuned speed.
    pub walk: Vec3,
    pub jump: bool,
    pub crouch: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    pub body: BodyId,
    pub smoother: StairSmoother,
    gait: Gait,
    crouched: bool,
}

#[derive(Clone, Copy, Debug)]
enum Gait {
    Kinematic(CharacterId),
    Motor,
    Floating(FloatingId),
}

impl Player {
    pub fn create(
        world: &mut World,
        kind: Kind,
        tuning: &Tuning,
        feet: Vec3,
        crouched: bool,
    ) -> Result<Self> {
        let (body, gait) = match kind {
            Kind::Kinematic => {
                let def = tuning.capsule.with_half_height(core(tuning.capsule.half_height, crouched));
                let centre = feet + Vec3::Y * (def.half_height + def.radius + def.settings.skin);
                let id = world.create_walker(def.at(centre).with_key(PLAYER_KEY))?;
                (world.character_body(id)?, Gait::Kinematic(id))
            }
            Kind::Motor => {
                let half_height = core(MOTOR_HALF_HEIGHT, crouched);
                let def = motor_body_def(half_height, MOTOR_RADIUS, MOTOR_MASS)?.with_key(PLAYER_KEY);
                let centre = feet + Vec3::Y * (half_height + MOTOR_RADIUS);
                let body = world.create_body(def.at(centre))?;
                world.set_motor(body, Motor::default())?;
                (body, Gait::Motor)
            }
            Kind::Floating => {
                let settings = build(tuning.floating, crouched);
                let centre =
                    feet + Vec3::Y * (settings.leg_length + settings.radius + settings.torso_spacing / 2.0);
                let def = FloatingDef::default().with_settings(settings).at(centre).with_key(PLAYER_KEY);
                let id = world.create_floating(def)?;
                (world.floating(id)?.body(), Gait::Floating(id))
            }
        };
        Ok(Self { body, smoother: StairSmoother::default(), gait, crouched })
    }

    /// Swaps it for a new character, at rest.
    pub fn replace(self, world: &mut World, kind: Kind, tuning: &Tuning, feet: Vec3) -> Result<Self> {
        match self.gait {
            Gait::Kinematic(id) => world.destroy_character(id)?,
            Gait::Motor => world.destroy_body(self.body)?,
            Gait::Floating(id) => world.destroy_floating(id)?,
        }
        Self::create(world, kind, tuning, feet, self.crouched)
    }

    pub fn drive(&mut self, world: &mut World, stick: Stick, tuning: &Tuning) -> Result<()> {
        let was_crouched = self.crouched;
        self.crouched = stick.crouch || (was_crouched && !self.has_headroom(world, tuning)?);
        let wanted = stick.walk * tuning.speed * if self.crouched { CROUCHED_PACE } else { 1.0 };
        let mut input = ControllerInput::new(wanted).with_jump(stick.jump).with_crouch(stick.crouch);
        match self.gait {
            Gait::Kinematic(id) => {
                fit_character(world, id, tuning, self.crouched)?;
                fit_controller(world, id, tuning)?;
                if stick.crouch && world.controller(id)?.mode() == MovementMode::Swim {
                    input.velocity.y = -tuning.speed;
                }
            }
            Gait::Motor => {
                if self.crouched != was_crouched {
                    resize_motor(world, self.body, self.crouched)?;
                }
                let mut motor = *world.motor(self.body)?;
                motor.config = tuning.motor.with_speed(wanted.length())?;
                world.set_motor(self.body, motor)?;
            }
            Gait::Floating(id) => {
                let (floating, settings) = (world.floating(id)?, build(tuning.floating, self.crouched));
                let turned = floating.input().with_facing(crate::camera::heading_of(wanted));
                if *floating.settings() != settings {
                    world.set_floating_settings(id, settings)?;
                }
                if wanted != Vec3::ZERO {
                    world.set_floating_input(id, turned)?;
                }
            }
        }
        world.set_input(self.body, input)
    }

    /// Takes in the step's move.
    pub fn smooth_stairs(&mut self, world: &World, dt: f64) -> Result<()> {
        let report = world.character_of(self.body).and_then(|id| world.last_move(id));
        report.map_or(Ok(()), |report| self.smoother.absorb(report, Vec3::Y, dt))
    }

    fn has_headroom(&self, view: &View, tuning: &Tuning) -> Result<bool> {
        let Some(figure) = Figure::of(view, self.body) else { return Ok(true) };
        let shrinkable = match self.gait {
            Gait::Kinematic(..) => 2.0 * tuning.capsule.half_height,
            Gait::Motor => 2.0 * MOTOR_HALF_HEIGHT,
            Gait::Floating(_) => tuning.floating.leg_length + tuning.floating.torso_spacing,
        };
        let rise = shrinkable * (1.0 - CROUCH) + figure.radius * (1.0 - SLIM);
        let head = Mover::new(figure.head(), 0.0, figure.radius * SLIM);
        Ok(view.cast_mover(head, Vec3::Y * rise, Filter::default().without_body(self.body))?.is_none())
    }
}

fn core(standing: f64, crouched: bool) -> f64 {
    if crouched { (standing * CROUCH).max(limits::MIN_STANCE) } else { standing }
}

fn build(mut settings: FloatingSettings, crouched: bool) -> FloatingSettings {
    settings.leg_length = core(settings.leg_length, crouched);
    settings.torso_spacing = core(settings.torso_spacing, crouched);
    settings
}

fn fit_controller(world: &mut World, id: CharacterId, tuning: &Tuning) -> Result<()> {
    let mut controller = *world.controller(id)?;
    let gravity = (-world.gravity().y).clamp(0.0, limits::MAX_GRAVITY);
    controller.walker_mut().set_settings(tuning.walker.with_gravity(gravity))?;
    controller
        .set_abilities(tuning.abilities.with_crouch_half_height(core(tuning.capsule.half_height, true)))?;
    if controller == *world.controller(id)? { Ok(()) } else { world.set_controller(id, controller) }
}

/// While it crouches, its size is the controller's to decide.
fn fit_character(world: &mut World, id: CharacterId, tuning: &Tuning, crouched: bool) -> Result<()> {
    let (character, def) = (*world.character(id)?, tuning.capsule);
    if *character.settings() != def.settings {
        world.set_character_settings(id, def.settings)?;
    }
    if character.shape() != tuning.shape {
        world.set_character_shape(id, tuning.shape)?;
    }
    if *character.contact_settings() != tuning.contact {
        world.set_contact_settings(id, tuning.contact)?;
    }
    if crouched || character.stance() == (def.half_height, def.radius) {
        return Ok(());
    }
    match world.set_stance(id, def.half_height, def.radius) {
        // It grows in the first tick in which there is room.
        Err(error) if error.kind() == ErrorKind::State => Ok(()),
        other => other,
    }
}

/// Its feet stay where they are.
fn resize_motor(world: &mut World, id: BodyId, crouched: bool) -> Result<()> {
    let (old, new) = (core(MOTOR_HALF_HEIGHT, !crouched), core(MOTOR_HALF_HEIGHT, crouched));
    let body = world.body(id)?;
    let (collider, centre) = (body.colliders()[0], body.position() + Vec3::Y * (new - old));
    world.replace_collider(collider, motor_body_def(new, MOTOR_RADIUS, MOTOR_MASS)?.colliders.remove(0))?;
    world.teleport_body(id, Pose::at(centre))
}
