//! The motor on a world's bodies. It is no object of the world: the host keeps it, and it applies plain pushes.

use surefoot_character3d::{Motor, MotorBody, MotorConfig, MotorPush, Support, capsule_ground_contact};
use surefoot_collision::ShapeKind;
use surefoot_core::{BodyId, Error, Result};
use surefoot_dynamics::BodyType;
use surefoot_math::{Pose, Vec3};

use crate::{View, World};

impl View {
    /// What supports a motor's body, whose first solid collider must be a sphere or a capsule at its origin, as
    /// [`motor_body_def`](surefoot_character3d::motor_body_def) makes it.
    pub fn motor_ground(&self, body: BodyId, config: &MotorConfig) -> Result<Option<Support>> {
        let (half_height, radius) = self.motor_capsule(body)?;
        capsule_ground_contact(&self.dynamics, &self.colliders, body, half_height, radius, config)
    }

    /// Its half height and its radius.
    fn motor_capsule(&self, body: BodyId) -> Result<(f64, f64)> {
        let mut own = self.body(body)?.colliders().iter().map(|&collider| self.colliders[collider].def());
        let solid = own.find(|def| !def.sensor).filter(|def| def.local_pose == Pose::IDENTITY);
        match solid.map(|def| def.shape.kind()) {
            Some(&ShapeKind::Sphere { radius, .. }) => Ok((0.0, radius)),
            Some(&ShapeKind::Capsule { half_height, radius, .. }) => Ok((half_height, radius)),
            _ => Err(unfit(body, "a sphere or a capsule at its origin")),
        }
    }

    fn motor_body(&self, id: BodyId, config: &MotorConfig) -> Result<MotorBody> {
        let body = self.body(id)?;
        if body.body_type() != BodyType::Dynamic {
            return Err(unfit(id, "to be dynamic"));
        }
        let ground = self.motor_ground(id, config)?.map(Into::into);
        let gravity = self.gravity() * body.gravity_scale();
        Ok(MotorBody::new(body.mass(), body.velocity()).with_ground(ground).with_gravity(gravity))
    }
}

fn unfit(body: BodyId, need: &str) -> Error {
    Error::invalid("body", format_args!("{} needs {need} for a motor to drive it", body.index()))
}

impl World {
    /// Runs one tick of a motor on a body: finds its [ground](View::motor_ground), and applies the push. Call it
    /// once before each step of `dt` seconds. A body that is inside static geometry is first put beside it.
    /// A recording holds that, the impulse and the force.
    pub fn drive_motor(
        &mut self,
        body: BodyId,
        motor: &mut Motor,
        direction: impl Into<Vec3>,
        jump_held: bool,
        dt: f64,
    ) -> Result<MotorPush> {
        let mut ticked = *motor;
        let push =
            self.motor_body(body, &motor.config).and_then(|body| ticked.tick(body, direction, jump_held, dt));
        let push =
            push.or_else(|error| self.conclude(Err(error), || unreachable!("a refusal is not recorded")))?;
        let capsule = self.motor_capsule(body)?;
        if let Some(pose) = self.view.arrival_pose(self.workspace.movers.get_mut(), body, capsule) {
            self.teleport_body(body, pose)?;
        }
        if push.jumped {
            self.apply_impulse(body, push.impulse)?;
        }
        self.apply_force(body, push.force)?;
        *motor = ticked;
        Ok(push)
    }

    /// Puts a motor's body somewhere else at once. It keeps its velocity relative to any ground that it has.
    pub fn teleport_motor(&mut self, body: BodyId, config: &MotorConfig, pose: Pose) -> Result<()> {
        let found = self.motor_body(body, config);
        let found =
            found.or_else(|error| self.conclude(Err(error), || unreachable!("a refusal is not recorded")))?;
        self.teleport_body(body, pose)?;
        match found.ground.map(|ground| ground.velocity()).filter(|&velocity| velocity != Vec3::ZERO) {
            Some(velocity) => self.apply_impulse(body, -velocity * found.mass),
            None => Ok(()),
        }
    }
}
