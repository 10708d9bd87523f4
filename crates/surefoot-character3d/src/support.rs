use serde::{Deserialize, Serialize};
use surefoot_collision::{Colliders, Part};
use surefoot_core::internal::{Renaming, check};
use surefoot_core::{BodyId, ColliderId, Result, State, limits};
use surefoot_dynamics::Dynamics;
use surefoot_math::{Vec3, clamp};

use crate::MotorGround;

/// What a character with mass stands on. It converts into a [`MotorGround`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub struct Support {
    normal: Vec3,
    point: Vec3,
    velocity: Vec3,
    body: BodyId,
    collider: ColliderId,
    part: Part,
    material: u16,
}

impl Support {
    /// The support at a point of a collider's part, unless the collider or its body is gone.
    pub(crate) fn find(
        dynamics: &Dynamics,
        colliders: &Colliders,
        (collider, part, material): (ColliderId, Part, u16),
        point: Vec3,
        normal: Vec3,
    ) -> Option<Self> {
        let surface = colliders.try_get(collider)?;
        let body = dynamics.try_body(surface.body())?;
        let belt = (body.rotation() * surface.def().material.surface_velocity).across(normal);
        let velocity = (body.velocity_at(point) + belt).map(capped_speed);
        Some(Self { normal, point, velocity, body: surface.body(), collider, part, material })
    }

    /// The same point as it moves now, unless it is gone or disabled.
    pub(crate) fn refreshed(&self, dynamics: &Dynamics, colliders: &Colliders) -> Option<Self> {
        colliders.try_get(self.collider).filter(|collider| collider.is_enabled())?;
        Self::find(dynamics, colliders, (self.collider, self.part, self.material), self.point, self.normal)
    }

    /// The same point after it has moved on for `dt` seconds.
    pub(crate) fn after(self, dt: f64) -> Self {
        Self { point: self.point + self.velocity * dt, ..self }
    }

    pub(crate) fn rename(&mut self, names: &mut dyn Renaming) {
        (self.body, self.collider) = (names.body(self.body), names.collider(self.collider));
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_floor_normal(self.normal)?;
        check::vector("point", self.point, limits::MAX_TRANSLATION)?;
        check::vector("velocity", self.velocity, limits::MAX_SPEED).map(drop)
    }

    /// The unit normal, pointing out of the ground.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The point stood on.
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// The velocity of that point, with a conveyor's.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The body.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// The collider.
    pub fn collider(&self) -> ColliderId {
        self.collider
    }

    /// Its triangle, cell or voxel.
    pub fn part(&self) -> Part {
        self.part
    }

    /// That part's material index.
    pub fn material(&self) -> u16 {
        self.material
    }
}

impl From<Support> for MotorGround {
    fn from(Support { normal, velocity, .. }: Support) -> Self {
        Self { normal, velocity }
    }
}

pub(crate) fn capped_speed(speed: f64) -> f64 {
    clamp(speed, -limits::MAX_SPEED, limits::MAX_SPEED)
}

pub(crate) fn check_floor_normal(normal: Vec3) -> Result<()> {
    check::that("normal.y", check::unit("normal", normal)?.y, normal.y > 0.0, "above 0").map(drop)
}
