//! Colours. They tell what a thing is: pale scenery, blue machines, warm loose bodies and vivid characters.

use surefoot::{Collider, Mobility, Vec3, View};

use super::Face;
use crate::Kind;
use crate::game::BALL;

/// Red, green and blue, in sRGB.
pub type Rgb = [u8; 3];

/// Floors, and then walls, by material index.
const SCENERY: [[Rgb; 2]; 6] = [
    [[216, 207, 188], [136, 156, 188]],
    [[168, 216, 236], [128, 178, 204]],
    [[126, 178, 96], [156, 120, 86]],
    [[176, 176, 170], [134, 134, 136]],
    [[214, 188, 140], [190, 146, 118]],
    [[186, 170, 196], [146, 134, 168]],
];
const LOOSE: [Rgb; 3] = [[226, 164, 84], [212, 132, 74], [232, 190, 108]];
/// Scenery whose normal has more y than this is painted as floor. It is what a default character can stand on.
const FLOOR: f64 = 0.7;

/// A solid of less than this half width is all wall, in metres. Its top would vanish against the floor.
const KERB: f64 = 0.2;

/// How a prop is coloured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Paint {
    /// Checked, by slope and material. It holds the collider's material, and the world's up in its frame.
    Scenery(u16, Vec3),
    /// Checked, so that its motion shows.
    Checked(Rgb),
    /// Without a pattern.
    Plain(Rgb),
    /// See-through, for a sensor or water.
    Glass(Rgb),
}

impl Paint {
    pub(super) const VISOR: Self = Self::Plain([24, 30, 44]);

    pub(super) fn of_character(kind: Kind) -> Self {
        Self::Plain(kind.colour())
    }

    pub(super) fn of(view: &View, collider: &Collider) -> Self {
        let (def, body) = (collider.def(), collider.body());
        let half_extents = def.shape.bounds().half_extents();
        match collider.owner().mobility {
            _ if def.fluid.is_some() => Self::Glass([70, 150, 240]),
            _ if def.sensor => Self::Glass([250, 226, 90]),
            Mobility::Static if half_extents.x.min(half_extents.z) < KERB && def.shape.is_convex() => {
                Self::Checked(SCENERY[usize::from(def.material.index) % SCENERY.len()][1])
            }
            Mobility::Static => {
                Self::Scenery(def.material.index, collider.pose().rotation.inverse() * Vec3::Y)
            }
            Mobility::Kinematic => Self::Checked([84, 146, 222]),
            _ if view.body(body).is_ok_and(|body| body.user_data() == BALL) => Self::Checked([240, 84, 120]),
            _ => Self::Checked(LOOSE[body.to_bits() as usize % LOOSE.len()]),
        }
    }

    /// The colour of one face.
    pub fn on(self, face: &Face) -> Rgb {
        match self {
            Self::Scenery(material, up) => {
                let [floor, wall] = SCENERY[usize::from(face.material.unwrap_or(material)) % SCENERY.len()];
                if face.normal().dot(up) > FLOOR { floor } else { wall }
            }
            Self::Checked(colour) | Self::Plain(colour) | Self::Glass(colour) => colour,
        }
    }
}

impl Kind {
    /// The colour of such a character.
    pub fn colour(self) -> Rgb {
        match self {
            Self::Kinematic => [240, 88, 60],
            Self::Motor => [40, 186, 164],
            Self::Floating => [158, 110, 236],
        }
    }
}
