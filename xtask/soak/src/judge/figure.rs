//! The shape of a character.

use surefoot::math::max;
use surefoot::{Aabb, BodyId, CharacterShape, Pose, Quat, Vec3, View};

use super::solid::Solid;

#[derive(Clone, Copy, PartialEq)]
pub struct Figure {
    pub shape: CharacterShape,
    pub half_height: f64,
    pub radius: f64,
    pub rotation: Quat,
    /// Zero for a character with mass.
    pub skin: f64,
}

impl Figure {
    /// For a floating character it is the capsule that holds the torso.
    pub fn of(world: &View, body: BodyId) -> Option<Self> {
        let own = world.collider(*world.body(body).ok()?.colliders().first()?).ok()?;
        let capsule = |(half_height, radius): (f64, f64)| Self {
            shape: CharacterShape::Capsule,
            half_height,
            radius,
            rotation: own.pose().rotation,
            skin: 0.0,
        };
        if let Some(id) = world.character_of(body) {
            let it = world.character(id).ok()?;
            return Some(Self { shape: it.shape(), skin: it.settings().skin, ..capsule(it.stance()) });
        }
        let half = own.shape().bounds().half_extents();
        Some(capsule((half.y - half.x + own.def().local_pose.position.length(), half.x)))
    }

    pub fn bounds(&self, center: Vec3, gap: f64) -> Aabb {
        let half = Vec3::new(self.radius, self.half_height + self.radius, self.radius);
        Aabb::around(Vec3::ZERO, half).transformed(Pose::new(center, self.rotation)).grown(max(gap, 0.0))
    }

    /// Whether a solid is less than `gap` from it. A negative one is a depth.
    pub fn is_within(&self, center: Vec3, gap: f64, other: &Solid) -> bool {
        // A flat figure has no core, so a depth is measured from a smaller one.
        let (pose, inset) = (Pose::new(center, self.rotation), max(-2.0 * gap, 0.0));
        let (radius, half_height) = (self.radius - inset, self.half_height + self.radius - inset);
        let own = match self.shape {
            CharacterShape::Cylinder => Solid::Cylinder { pose, radius, half_height },
            CharacterShape::Box => Solid::Cuboid(pose, Vec3::new(radius, half_height, radius)),
            _ => {
                let core = [-self.half_height, self.half_height].map(|height| pose * (Vec3::Y * height));
                return other.is_within(core, self.radius + gap);
            }
        };
        own.distance_to(other) < gap + inset
    }
}
