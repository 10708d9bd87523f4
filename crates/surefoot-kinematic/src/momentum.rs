//! What the surfaces that a character meets do to its speed. Only the speed relative to a surface counts.

use surefoot_math::{Vec3, max, min};

use crate::report::Hold;
use crate::{Contact, SurfaceKind};

/// A bound on a character's velocity in the world.
#[derive(Clone, Copy)]
pub(crate) struct Barrier {
    pub normal: Vec3,
    /// The surface's own speed along that.
    speed: f64,
    shoves: bool,
}

impl Barrier {
    /// The least speed along the normal that is left to a character whose ground, or momentum, has the velocity
    /// `frame`. Only a machine gives speed; all else at most takes it away.
    pub fn least_speed(&self, frame: Vec3, is_grounded: bool) -> f64 {
        let frame = frame.dot(self.normal);
        if self.shoves {
            self.speed
        } else {
            min(self.speed, if is_grounded { frame } else { max(frame, 0.0) })
        }
    }

    /// What is left of the momentum of a character in the air. A move and a walker both reckon it here, so the walker
    /// knows to the bit how far the character drifted, and a client can predict what machines make of that.
    pub fn clip_momentum(&self, momentum: Vec3) -> Vec3 {
        momentum + self.normal * max(self.least_speed(momentum, false) - momentum.dot(self.normal), 0.0)
    }
}

/// The bounds that the contacts of a move set. A wall's is level, so that it turns no run into a rise.
pub(crate) fn barriers(
    contacts: &[Contact],
    up: Vec3,
    is_grounded: bool,
    hit_ceiling: bool,
) -> impl Iterator<Item = Barrier> {
    contacts.iter().filter(move |contact| is_grounded || contact.hold != Hold::Litter).flat_map(
        move |contact| {
            let first = match contact.kind {
                SurfaceKind::Wall => contact.normal.across(up).try_normalize(),
                SurfaceKind::Floor => (!is_grounded).then_some(up),
                SurfaceKind::Ceiling => None,
            };
            let overhead = (hit_ceiling && contact.normal.dot(up) < 0.0).then_some(-up);
            let shoves = contact.hold == Hold::Shoves;
            first.into_iter().chain(overhead).map(move |normal| Barrier {
                normal,
                speed: contact.velocity.dot(normal),
                shoves,
            })
        },
    )
}
