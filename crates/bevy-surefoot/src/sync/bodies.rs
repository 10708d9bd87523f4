//! Creates, changes and destroys bodies, those of characters too.

use std::mem;

use bevy_ecs::entity::Entity;
use surefoot::{
    BodyChange, BodyDef, BodyId, BodyType, Error, FloatingDef, FloatingSettings, Locks, MotorConfig, Pose,
    Result, State, Vec3, motor_body_def,
};

use super::characters::CharacterSpec;
use super::describe::BodyWish;
use crate::Physics;
use crate::frame::Place;
use crate::ledger::{BodyRecord, Entry};
use crate::writeback::destination;

/// A body as its components describe it.
#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct BodySpec {
    pub kind: Kind,
    pub tuning: Tuning,
    /// In the world.
    pub pose: Pose,
    /// Linear and angular, where it has the component and can move so.
    pub velocities: [Option<Vec3>; 2],
    /// In its parent's frame.
    #[state(skip)]
    pub place: Place,
    /// Whether it moves freely under a body that moves, so that its `Transform` changes even while it rests.
    #[state(skip)]
    pub nested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
#[allow(clippy::large_enum_variant, reason = "it is copied, and made anew for each comparison")]
pub(crate) enum Kind {
    Rigid(BodyType),
    Character(CharacterSpec),
    Motor(MotorSpec),
    Floating(FloatingSettings),
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct MotorSpec {
    pub half_height: f64,
    pub radius: f64,
    pub mass: f64,
    pub layers: u64,
    pub mask: u64,
    pub config: MotorConfig,
}

impl MotorSpec {
    fn body_def(&self) -> Result<BodyDef> {
        let mut def = motor_body_def(self.half_height, self.radius, self.mass)?;
        (def.colliders[0].layers, def.colliders[0].mask) = (self.layers, self.mask);
        Ok(def)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct Tuning {
    pub mass: Option<f64>,
    pub center_of_mass: Option<Vec3>,
    pub linear_damping: f64,
    pub angular_damping: f64,
    pub gravity_scale: f64,
    pub locks: Locks,
    pub can_sleep: bool,
}

impl Tuning {
    /// That of a body which was just created.
    pub const PLAIN: Self = Self {
        mass: None,
        center_of_mass: None,
        linear_damping: 0.0,
        angular_damping: 0.0,
        gravity_scale: 1.0,
        locks: Locks::NONE,
        can_sleep: true,
    };
}

/// What an update did and could not do.
#[derive(Default)]
pub(super) struct Outcome {
    pub errors: Vec<Error>,
    /// Whether a character has no room to grow, which is no mistake.
    pub waiting: bool,
    /// Whether the position and the rotation jumped.
    pub teleported: [bool; 2],
}

impl Outcome {
    /// Makes a change if one is wanted. Each stands alone, so that a refused value holds no other back.
    pub fn follow<T: Copy + PartialEq>(
        &mut self,
        seen: &mut T,
        wanted: T,
        change: impl FnOnce(T) -> Result<()>,
    ) {
        if *seen != wanted {
            match change(wanted) {
                Ok(()) => *seen = wanted,
                Err(error) => self.errors.push(error),
            }
        }
    }
}

impl Physics {
    pub(super) fn body_entry(&self, key: u64) -> Option<&Entry<BodyId, BodyRecord>> {
        self.ledger.bodies.get(self.world.find_body(key)?)
    }

    /// Destroys a key's body, unless it can become what is wanted.
    pub(super) fn prune_body(&mut self, key: u64, wanted: Option<Kind>) -> Result<()> {
        let Some(&Entry { id, entity, record, .. }) = self.body_entry(key) else { return Ok(()) };
        if wanted.is_some_and(|kind| mem::discriminant(&kind) == mem::discriminant(&record.spec.kind)) {
            return Ok(());
        }
        let body = self.world.body(id)?;
        for &collider in body.colliders() {
            let entry = self.ledger.colliders.remove(collider);
            self.departed.colliders.insert(collider, entry.map_or(entity, |entry| entry.entity));
        }
        for joint in body.joints() {
            self.ledger.joints.remove(joint);
        }
        self.departed.bodies.insert(id, entity);
        self.ledger.bodies.remove(id);
        self.ledger.ignoring.remove(&key);
        self.ledger.last_moves.remove(&key);
        match (self.world.character_of(id), self.world.floating_of(id)) {
            (Some(character), _) => self.world.destroy_character(character),
            (_, Some(floating)) => self.world.destroy_floating(floating),
            _ => self.world.destroy_body(id),
        }
    }

    /// Creates a body with no more than it must have. Its colliders follow, and then an update does the rest.
    pub(super) fn create_body(&mut self, entity: Entity, key: u64, wanted: &BodySpec) -> Result<()> {
        let (world, pose) = (&mut self.world, wanted.pose);
        let mut spec = BodySpec { tuning: Tuning::PLAIN, velocities: [None; 2], ..*wanted };
        let id = match &mut spec.kind {
            Kind::Rigid(body_type) => {
                world.create_body(BodyDef::new(*body_type).with_pose(pose).with_key(key))?
            }
            Kind::Character(character) => character.create(world, key, pose.position)?,
            Kind::Motor(motor) => {
                let def = motor.body_def()?;
                (spec.tuning.mass, spec.tuning.locks) = (def.mass, def.locks);
                let id = world.create_body(def.with_pose(pose).with_key(key))?;
                world.set_motor(id, surefoot::Motor::new(motor.config))?;
                id
            }
            Kind::Floating(settings) => {
                let def =
                    FloatingDef::default().at(pose.position).with_facing(pose.rotation.twist_angle(Vec3::Y));
                let floating = world.create_floating(def.with_settings(*settings).with_key(key))?;
                world.floating(floating)?.body()
            }
        };
        let record = BodyRecord { spec, shown: world.body(id)?.pose() };
        self.ledger.bodies.set(Entry { id, key, entity, record });
        Ok(())
    }

    /// A body that ceases to be dynamic does so before its colliders change, since they may cease to be convex.
    pub(super) fn relax_body(&mut self, key: u64, wanted: Kind) -> Result<()> {
        let Kind::Rigid(body_type @ (BodyType::Static | BodyType::Kinematic)) = wanted else { return Ok(()) };
        let entry = self.body_entry(key).filter(|entry| entry.record.spec.kind != wanted);
        let Some(mut entry) = entry.cloned() else { return Ok(()) };
        self.world.change_body(entry.id, BodyChange::Type(body_type))?;
        entry.record.spec.kind = wanted;
        self.ledger.bodies.set(entry);
        Ok(())
    }

    pub(super) fn update_body(&mut self, entity: Entity, key: u64, wish: &BodyWish) -> Outcome {
        let mut outcome = Outcome::default();
        let Some(&Entry { id, mut record, .. }) = self.body_entry(key) else { return outcome };
        let (wanted, character) = (&wish.spec, self.world.character_of(id));
        if record.spec != *wanted {
            match character {
                Some(character) => self.update_character(character, &mut record.spec, wanted, &mut outcome),
                None => self.update_solid(id, &mut record.spec, wanted, &mut outcome),
            }
            if let Err(error) = self.update_pose(id, &mut record, wish, &mut outcome) {
                outcome.errors.push(error);
            }
            record.spec.nested = wanted.nested;
        }
        if let Some(character) = character {
            self.update_stance(character, &mut record.spec.kind, wanted.kind, &mut outcome);
        }
        self.ledger.bodies.set(Entry { id, key, entity, record });
        outcome
    }

    fn update_solid(&mut self, id: BodyId, seen: &mut BodySpec, wanted: &BodySpec, outcome: &mut Outcome) {
        outcome.follow(&mut seen.kind, wanted.kind, |kind| self.change_kind(id, kind));
        let mut change = |change| self.world.change_body(id, change);
        let (own, new) = (&mut seen.tuning, wanted.tuning);
        outcome.follow(&mut own.mass, new.mass, |mass| change(BodyChange::Mass(mass)));
        outcome.follow(&mut own.center_of_mass, new.center_of_mass, |center| {
            change(BodyChange::CenterOfMass(center))
        });
        outcome.follow(&mut own.linear_damping, new.linear_damping, |linear| {
            change(BodyChange::Damping { linear, angular: own.angular_damping })
        });
        outcome.follow(&mut own.angular_damping, new.angular_damping, |angular| {
            change(BodyChange::Damping { linear: own.linear_damping, angular })
        });
        outcome.follow(&mut own.gravity_scale, new.gravity_scale, |scale| {
            change(BodyChange::GravityScale(scale))
        });
        outcome.follow(&mut own.locks, new.locks, |locks| change(BodyChange::Locks(locks)));
        outcome
            .follow(&mut own.can_sleep, new.can_sleep, |can_sleep| change(BodyChange::CanSleep(can_sleep)));
        if seen.kind == Kind::Rigid(BodyType::Static) {
            seen.velocities = [None; 2];
            return;
        }
        for (i, set) in [BodyChange::Velocity, BodyChange::AngularVelocity].into_iter().enumerate() {
            outcome.follow(&mut seen.velocities[i], wanted.velocities[i], |velocity| {
                velocity.map_or(Ok(()), |velocity| change(set(velocity)))
            });
        }
    }

    fn change_kind(&mut self, id: BodyId, kind: Kind) -> Result<()> {
        match (kind, self.world.floating_of(id)) {
            (Kind::Rigid(body_type), _) => self.world.change_body(id, BodyChange::Type(body_type)),
            (Kind::Floating(settings), Some(floating)) => {
                self.world.set_floating_settings(floating, settings)
            }
            (Kind::Motor(motor), _) => {
                let (capsule, def) =
                    (self.world.body(id)?.colliders()[0], motor.body_def()?.colliders.remove(0));
                if *self.world.collider(capsule)?.def() != def {
                    self.world.replace_collider(capsule, def)?;
                }
                let mut owned = *self.world.motor(id)?;
                owned.config = motor.config;
                self.world.set_motor(id, owned)
            }
            _ => unreachable!("a body is destroyed before it would become another kind"),
        }
    }

    fn update_pose(
        &mut self,
        id: BodyId,
        record: &mut BodyRecord,
        wish: &BodyWish,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (seen, wanted, character) = (record.spec.pose, wish.spec.pose, self.world.character_of(id));
        let moved = seen.position != wanted.position;
        let turned = seen.rotation != wanted.rotation && character.is_none();
        if moved || turned {
            // What the game left alone keeps the precision that a `Transform` lacks.
            let now = destination(self.world.body(id)?);
            let position = if moved { wanted.position } else { now.position };
            let pose = Pose::new(position, if turned { wanted.rotation } else { now.rotation });
            let travels = record.spec.kind == Kind::Rigid(BodyType::Kinematic) && !wish.teleport;
            match character {
                Some(character) => self.world.teleport_character(character, position)?,
                None if travels => self.world.set_target(id, pose)?,
                None => match record.spec.kind {
                    Kind::Motor(motor) => self.world.teleport_motor(id, &motor.config, pose)?,
                    _ => self.world.teleport_body(id, pose)?,
                },
            }
            record.shown = destination(self.world.body(id)?);
            outcome.teleported = [moved && !travels, turned && !travels];
        }
        (record.spec.pose, record.spec.place) = (wanted, wish.spec.place);
        Ok(())
    }
}
