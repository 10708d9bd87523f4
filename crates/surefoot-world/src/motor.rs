//! The motor on a world's bodies. It applies plain pushes, whether the world owns it or the host.

use surefoot_character3d::{Motor, MotorBody, MotorConfig, MotorPush, Support, capsule_ground_contact};
use surefoot_collision::ShapeKind;
use surefoot_collision::internal::MoverWorkspace;
use surefoot_core::internal::SharedList;
use surefoot_core::{BodyId, Error, Malformed, Result, State};
use surefoot_dynamics::{Body, BodyChange, BodyType};
use surefoot_kinematic::ControllerInput;
use surefoot_math::{Pose, Vec3};

use crate::characters::{Rank, rank};
use crate::{Command, View, World};

#[derive(Clone, Copy, Debug, State)]
pub(crate) struct OwnedMotor {
    body: BodyId,
    motor: Motor,
    pub input: ControllerInput,
}

/// Sorted by body.
pub(crate) type Motors = SharedList<OwnedMotor>;

impl View {
    /// The motor that the world runs on a body. It is an error if there is none.
    pub fn motor(&self, body: BodyId) -> Result<&Motor> {
        self.motor_place(body).map(|place| &self.motors[place].motor)
    }

    /// Every such motor, in the order of the bodies' ids.
    pub fn motors(&self) -> impl Iterator<Item = (BodyId, &Motor)> {
        self.motors.iter().map(|owned| (owned.body, &owned.motor))
    }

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

    fn find_motor(&self, body: BodyId) -> Result<usize, usize> {
        self.motors.binary_search_by_key(&body, |owned| owned.body)
    }

    pub(crate) fn motor_place(&self, body: BodyId) -> Result<usize> {
        self.body(body)?;
        self.find_motor(body)
            .map_err(|_| Error::invalid("body", format_args!("{} has no motor", body.index())))
    }

    /// A body's motor with its input, if it has one.
    pub(crate) fn motor_state(&self, body: BodyId) -> Option<(Motor, ControllerInput)> {
        self.find_motor(body).ok().map(|place| (self.motors[place].motor, self.motors[place].input))
    }

    /// The input must have been checked.
    pub(crate) fn put_motor_state(&mut self, body: BodyId, state: Option<(Motor, ControllerInput)>) {
        self.drop_motor(body);
        if let (Some((motor, input)), Err(place)) = (state, self.find_motor(body)) {
            self.motors.make_mut().insert(place, OwnedMotor { body, motor, input });
        }
    }

    fn put_motor(&mut self, body: BodyId, motor: Motor) -> Result<()> {
        self.check_unowned(body)?;
        self.motor_body(body, &motor.config)?;
        match self.find_motor(body) {
            Ok(place) => self.motors.make_mut()[place].motor = motor,
            Err(place) => self
                .motors
                .make_mut()
                .insert(place, OwnedMotor { body, motor, input: ControllerInput::default() }),
        }
        Ok(())
    }

    pub(crate) fn drop_motor(&mut self, body: BodyId) {
        if let Ok(place) = self.find_motor(body) {
            self.motors.make_mut().remove(place);
        }
    }

    /// One tick of a motor: its push, and the changes that make it.
    fn plan_push(
        &self,
        workspace: &mut MoverWorkspace,
        (body, motor): (BodyId, &mut Motor),
        (direction, jump_held): (Vec3, bool),
        dt: f64,
    ) -> Result<(MotorPush, impl Iterator<Item = BodyChange> + use<>)> {
        let push = motor.tick(self.motor_body(body, &motor.config)?, direction, jump_held, dt)?;
        let changes = [
            self.arrival_pose(workspace, body, self.motor_capsule(body)?).map(BodyChange::Teleport),
            push.jumped.then_some(BodyChange::Impulse { impulse: push.impulse, point: None }),
            Some(BodyChange::Force { force: push.force, point: None }),
        ];
        Ok((push, changes.into_iter().flatten()))
    }

    /// A motor idles while its body is disabled, or has been changed into one that it cannot drive.
    pub(crate) fn drive_motors(
        &mut self,
        order: &mut Vec<(Rank, usize)>,
        workspace: &mut MoverWorkspace,
        dt: f64,
    ) {
        let enabled = |owned: &OwnedMotor| {
            self.dynamics.try_body(owned.body).filter(|body| body.is_enabled()).map(Body::key)
        };
        order.extend(
            self.motors.iter().enumerate().filter_map(|(place, owned)| Some((rank(enabled(owned)?), place))),
        );
        order.sort_unstable();
        for (_, place) in order.drain(..) {
            let OwnedMotor { body, mut motor, input } = self.motors[place];
            let speed = motor.config.speed();
            let direction = if speed > 0.0 { input.velocity / speed } else { Vec3::ZERO };
            if let Ok((_, mut changes)) =
                self.plan_push(workspace, (body, &mut motor), (direction, input.jump), dt)
                && changes.try_for_each(|change| self.alter_body(body, change)).is_ok()
                && motor != self.motors[place].motor
            {
                self.motors.make_mut()[place].motor = motor;
            }
        }
    }

    pub(crate) fn load_motors(&self) -> Result<(), Malformed> {
        for owned in self.motors.iter() {
            self.body(owned.body)?;
            self.check_unowned(owned.body)?;
            owned.input.checked()?;
        }
        Malformed::unless(self.motors.is_sorted_by(|a, b| a.body < b.body), "motors are out of order")
    }
}

fn unfit(body: BodyId, need: &str) -> Error {
    Error::invalid("body", format_args!("{} needs {need} for a motor to drive it", body.index()))
}

impl World {
    /// Gives a body a motor, in place of any that it had. Each [`step`](Self::step) then runs it on the body's
    /// [input](Self::set_input).
    pub fn set_motor(&mut self, body: BodyId, motor: Motor) -> Result<()> {
        let result = self.edit(|view| view.put_motor(body, motor));
        self.conclude(result, || Command::SetMotor { body, motor })
    }

    /// Takes a body's motor away.
    pub fn remove_motor(&mut self, body: BodyId) -> Result<()> {
        let result = self.edit(|view| view.body(body).map(drop).map(|()| view.drop_motor(body)));
        self.conclude(result, || Command::RemoveMotor { body })
    }

    /// Runs one tick of the host's own motor on a body: finds its [ground](View::motor_ground), and applies the push. Call it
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
        let planned = self.view.plan_push(
            self.workspace.movers.get_mut(),
            (body, &mut ticked),
            (direction.into(), jump_held),
            dt,
        );
        let (push, mut changes) = self.unless_refused(planned)?;
        changes.try_for_each(|change| self.change_body(body, change))?;
        *motor = ticked;
        Ok(push)
    }

    /// Puts a motor's body somewhere else at once. It keeps its velocity relative to any ground that it has.
    pub fn teleport_motor(&mut self, body: BodyId, config: &MotorConfig, pose: Pose) -> Result<()> {
        let found = self.motor_body(body, config);
        let found = self.unless_refused(found)?;
        self.teleport_body(body, pose)?;
        match found.ground.map(|ground| ground.velocity()).filter(|&velocity| velocity != Vec3::ZERO) {
            Some(velocity) => self.apply_impulse(body, -velocity * found.mass),
            None => Ok(()),
        }
    }
}
