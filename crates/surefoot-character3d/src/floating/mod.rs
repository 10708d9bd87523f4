//! The floating character: a dynamic torso that velocity rows hold above whatever its legs find.

mod crowd;
mod gait;
mod legs;
mod normals;
mod progress;
mod rows;
mod settings;

use gait::{Gait, Stride};
use legs::Legs;
pub use progress::Progress;
use rows::Rows;
pub use settings::{FloatingChange, FloatingDef, FloatingInput, FloatingSettings};
use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, ColliderId, Error, Result, State, limits};
use surefoot_dynamics::{Body, BodyChange, BodyDef, BodyType, ConstraintDef, Dynamics};
use surefoot_math::{Pose, Quat, Vec3};

use crate::Support;
use crate::support::capped_speed;

/// A row whose target is no faster, in metres or radians a second, is not worth waking the torso for.
const IDLE_SPEED: f64 = 2e-3;

/// A character that floats on its legs. It pushes as hard as it is strong, weighs on what it stands on, and shoves
/// that back as it walks or jumps.
///
/// Its position and velocity are those of its [`body`](Self::body). Every call must get the same `Dynamics` and
/// `Colliders`, and a clone of all three is a snapshot. To destroy it, destroy its body.
///
/// ```
/// # use surefoot_character3d::*;
/// # use surefoot_collision::{Colliders, Shape};
/// # use surefoot_dynamics::{BodyDef, Dynamics, Workspace};
/// # let (mut colliders, mut dynamics) = (Colliders::default(), Dynamics::default());
/// # let mut workspace = Workspace::default();
/// dynamics.create_body(&mut colliders, BodyDef::fixed().with_shape(Shape::cuboid([9.0, 0.5, 9.0])?))?;
/// let mut hero = Floating::new(&mut dynamics, &mut colliders, FloatingDef::default().at([0.0, 2.0, 0.0]))?;
/// hero.set_input(FloatingInput::default().with_velocity([3.0, 0.0, 0.0]))?;
/// for _ in 0..60 {
///     hero.prepare_step(&mut dynamics, &colliders, 1.0 / 60.0)?;
///     dynamics.step(&mut colliders, &mut workspace, 1.0 / 60.0, 4)?;
/// }
/// assert!(hero.is_grounded());
/// assert!((dynamics.body(hero.body())?.velocity().x - 3.0).abs() < 1e-6);
/// # Ok::<(), surefoot_core::Error>(())
/// ```
#[derive(Clone, Debug, State)]
pub struct Floating {
    body: BodyId,
    spheres: [ColliderId; 2],
    settings: FloatingSettings,
    input: FloatingInput,
    gait: Gait,
}

impl Floating {
    /// Adds its torso to `dynamics`.
    pub fn new(dynamics: &mut Dynamics, colliders: &mut Colliders, def: FloatingDef) -> Result<Self> {
        let FloatingDef { position, facing, settings, key } = def;
        let input = FloatingInput::default().with_facing(facing);
        settings.check()?;
        input.check()?;
        let mut torso = BodyDef::dynamic().at(position).with_rotation(Quat::from_rotation_y(facing));
        (torso.key, torso.colliders) = (key, settings.spheres()?.into());
        let torso = torso.with_mass(settings.mass).with_user_data(settings.user_data);
        let body = dynamics.create_body(colliders, torso)?;
        let own = dynamics.body(body)?.colliders();
        Ok(Self { body, spheres: [own[0], own[1]], settings, input, gait: Gait::default() })
    }

    /// Its torso, which takes forces and impulses like any dynamic body.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The torso's lower and upper sphere.
    pub fn colliders(&self) -> [ColliderId; 2] {
        self.spheres
    }

    /// Its build and strength.
    pub fn settings(&self) -> &FloatingSettings {
        &self.settings
    }

    /// What the player last asked for.
    pub fn input(&self) -> FloatingInput {
        self.input
    }

    /// What it stood on through the last step, as the legs found it at that step's start.
    pub fn ground(&self) -> Option<&Support> {
        self.gait.ground()
    }

    /// Whether it has ground. A jump has none from its first step.
    pub fn is_grounded(&self) -> bool {
        self.ground().is_some()
    }

    /// Whether a jump or a launch is on its way up.
    pub fn is_jumping(&self) -> bool {
        self.gait.is_jumping()
    }

    /// Sets what the player asks for.
    pub fn set_input(&mut self, input: FloatingInput) -> Result<()> {
        input.check()?;
        self.input = input;
        Ok(())
    }

    /// Makes a change. A refused one changes nothing.
    pub fn change(
        &mut self,
        dynamics: &mut Dynamics,
        colliders: &mut Colliders,
        change: FloatingChange,
    ) -> Result<()> {
        let rotation = dynamics.body(self.body)?.rotation();
        match change {
            FloatingChange::Input(input) => self.set_input(input)?,
            FloatingChange::Settings(settings) => self.set_settings(dynamics, colliders, settings)?,
            FloatingChange::Teleport(position) => {
                dynamics.change_body(
                    colliders,
                    self.body,
                    BodyChange::Teleport(Pose::new(position, rotation)),
                )?;
                let own = (dynamics.body(self.body)?.velocity() - self.gait.drift()).map(capped_speed);
                if self.gait.drift() != Vec3::ZERO {
                    dynamics.change_body(colliders, self.body, BodyChange::Velocity(own))?;
                }
                self.forget();
            }
            FloatingChange::Launch(velocity) => {
                dynamics.change_body(colliders, self.body, BodyChange::Velocity(velocity))?;
                self.gait.launch();
            }
            FloatingChange::Enabled(enabled) => {
                dynamics.change_body(colliders, self.body, BodyChange::Enabled(enabled))?;
            }
        }
        Ok(())
    }

    fn set_settings(
        &mut self,
        dynamics: &mut Dynamics,
        colliders: &mut Colliders,
        settings: FloatingSettings,
    ) -> Result<()> {
        settings.check()?;
        self.check_torso(dynamics, colliders)?;
        for (id, sphere) in self.spheres.into_iter().zip(settings.spheres()?) {
            if *colliders.get(id)?.def() != sphere {
                dynamics.replace_collider(colliders, id, sphere)?;
            }
        }
        dynamics.change_body(colliders, self.body, BodyChange::Mass(Some(settings.mass)))?;
        dynamics.change_body(colliders, self.body, BodyChange::UserData(settings.user_data))?;
        self.settings = settings;
        Ok(())
    }

    /// Joins the torso to what its legs find, for one step of `dt` seconds. Call it once before every step.
    /// It does nothing while the torso is disabled or not dynamic, and it allocates nothing. A torso that sleeps is
    /// left asleep until its input or its ground changes.
    pub fn prepare_step(&mut self, dynamics: &mut Dynamics, colliders: &Colliders, dt: f64) -> Result<()> {
        Dynamics::check_step(dt, 1)?;
        let (id, torso) = (self.body, dynamics.body(self.body)?);
        check::count("step_constraints", dynamics.step_constraints().len() + 7, limits::MAX_OBJECTS)?;
        if !torso.is_enabled() || torso.body_type() != BodyType::Dynamic {
            return Ok(());
        }
        let Self { settings, input, gait, .. } = self;
        let stride = gait.advance(&Legs { dynamics, colliders, settings, id, torso }, input.jump, dt);
        // A joint may be meant to hold something inside the torso.
        let own = colliders.try_get(self.spheres[0]).filter(|_| torso.joints().next().is_none());
        let parting = own.map_or(Vec3::ZERO, |own| {
            crowd::parting_velocity(colliders, own, dynamics.passed_by(own.body()), settings.radius)
        });
        let input = &input.with_velocity(input.velocity + parting);
        let rows = Rows { dynamics, settings, input, id, torso, drift: gait.drift(), dt };
        let (rows, weight) = (rows.for_stride(&stride), rows.weight_on_litter(&stride));
        if torso.is_sleeping() && input.velocity == Vec3::ZERO && stands_at_rest(dynamics, &stride, &rows) {
            return Ok(());
        }
        rows.into_iter().chain(weight).try_for_each(|row| dynamics.add_step_constraint(row).map(drop))
    }

    /// Clears its ground, as when that has been destroyed. A late press still jumps, as off an edge.
    pub fn lose_ground(&mut self) {
        self.gait.lose_ground();
    }

    /// Feels again for ground that it has, as when that has been edited or moved.
    pub fn recheck_ground(&mut self, dynamics: &Dynamics, colliders: &Colliders) {
        if let Some(torso) = dynamics.try_body(self.body).filter(|_| self.is_grounded()) {
            let legs = Legs { dynamics, colliders, settings: &self.settings, id: self.body, torso };
            let reach = self.settings.leg_length + self.settings.leg_reach;
            self.gait.regain_ground(legs.find_foothold(reach, self.ground()));
        }
    }

    /// Forgets its ground and its jump, as after its body was put somewhere else.
    #[doc(hidden)]
    pub fn forget(&mut self) {
        self.gait.reset();
    }

    /// Checks a character that was read from bytes. It must pass before it is used.
    pub fn validate(&self, dynamics: &Dynamics, colliders: &Colliders) -> Result<()> {
        self.settings.check()?;
        self.input.check()?;
        self.gait.validate()?;
        self.check_torso(dynamics, colliders)
    }

    fn check_torso(&self, dynamics: &Dynamics, colliders: &Colliders) -> Result<()> {
        dynamics.body(self.body)?;
        let is_own =
            |&id: &ColliderId| colliders.try_get(id).is_some_and(|sphere| sphere.body() == self.body);
        if self.spheres[0] != self.spheres[1] && self.spheres.iter().all(is_own) {
            return Ok(());
        }
        Err(Error::invalid("body", format_args!("is {}, which lacks the torso's two spheres", self.body)))
    }
}

/// Whether the legs stand on what is still, and the rows ask for nothing.
fn stands_at_rest(dynamics: &Dynamics, stride: &Stride, rows: &[ConstraintDef]) -> bool {
    let Stride::Stand(foothold) = stride else { return false };
    let is_still = |ground: &Body| ground.body_type() != BodyType::Dynamic || ground.is_sleeping();
    foothold.support.velocity() == Vec3::ZERO
        && dynamics.try_body(foothold.support.body()).is_some_and(is_still)
        && rows.iter().all(|row| row.target_velocity.abs() <= IDLE_SPEED)
}
