use surefoot_core::BodyId;
use surefoot_math::{Pose, Vec3};

/// What a character needs to know about the bodies that it meets, from whichever engine moves them.
///
/// The defaults describe bodies that are at rest and too heavy to push.
pub trait Bodies {
    /// The velocity of the point of a body that is now at `point`.
    fn velocity_at(&self, _body: BodyId, _point: Vec3) -> Vec3 {
        Vec3::ZERO
    }

    /// The mass of a dynamic body, and where in the world its centre is.
    fn mass_and_center(&self, _body: BodyId) -> Option<(f64, Vec3)> {
        None
    }

    /// The speed that a point of a dynamic body gains along a unit `direction` from a unit impulse there.
    fn inverse_mass_at(&self, _body: BodyId, _point: Vec3, _direction: Vec3) -> f64 {
        0.0
    }

    /// How many seconds a move stands for, which turns it into the speed of a push.
    fn last_dt(&self) -> f64 {
        1.0 / 60.0
    }

    /// Where a kinematic body was before the last step, if that moved it. With this, a move finds what the body
    /// swept over. Without it, the body pushes only what it overlaps, and a thin, fast one can pass through.
    fn pose_before_step(&self, _body: BodyId) -> Option<Pose> {
        None
    }

    /// No point of such a body went further than this in the last step, in metres.
    fn longest_travel(&self) -> f64 {
        0.0
    }

    /// The bodies that a character's body passes through.
    fn passed_by(&self, _body: BodyId) -> &[BodyId] {
        &[]
    }

    /// A body's key, which gives a character its direction out of a crowd. Without one, its id does.
    fn key(&self, _body: BodyId) -> Option<u64> {
        None
    }
}

/// For a level in which nothing is pushed and nothing has a velocity.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoBodies;

impl Bodies for NoBodies {}
