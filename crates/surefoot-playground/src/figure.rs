//! The characters of a world, whoever drives them.

use surefoot::{Aabb, BodyId, BodyType, Locks, Vec3, View};

/// The key of the player's body, by which it is found again in a recording.
pub(crate) const PLAYER_KEY: u64 = u64::from_be_bytes(*b"\0\0player");

/// A kind of character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A kinematic character.
    Kinematic,
    /// A dynamic body that a motor drives.
    Motor,
    /// A torso that floats on its legs.
    Floating,
}

impl Kind {
    /// In the order of their keys.
    pub const ALL: [Self; 3] = [Self::Kinematic, Self::Motor, Self::Floating];
}

/// A character of any kind at one tick.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// Its body.
    pub body: BodyId,
    /// How it is moved.
    pub kind: Kind,
    /// Its body's origin.
    pub position: Vec3,
    /// Its lowest point, which for a floating character is where its legs would rest.
    pub feet: Vec3,
    /// From its feet to its top, in metres.
    pub height: f64,
    /// Half its width, in metres.
    pub radius: f64,
    /// The body that it stands on, and the normal there.
    pub ground: Option<(BodyId, Vec3)>,
}

impl Figure {
    /// The character whose body this is.
    ///
    /// A game may keep its motors to itself, so any body that is built as one counts, and feels for ground as a
    /// default motor does.
    pub fn of(view: &View, id: BodyId) -> Option<Self> {
        let body = view.body(id).ok().filter(|body| body.is_enabled())?;
        let (kind, ground, legs) = if let Some(character) = view.character_of(id) {
            let ground = view.character(character).ok()?.ground();
            (Kind::Kinematic, ground.map(|ground| (ground.body, ground.normal)), 0.0)
        } else if let Some(floating) = view.floating_of(id) {
            let floating = view.floating(floating).ok()?;
            let ground = floating.ground().map(|ground| (ground.body(), ground.normal()));
            (Kind::Floating, ground, floating.settings().leg_length)
        } else if body.body_type() == BodyType::Dynamic && body.locks() == Locks::ROTATION {
            let ground =
                view.motor_ground(id, &view.motor(id).map(|motor| motor.config).unwrap_or_default()).ok()?;
            (Kind::Motor, ground.map(|ground| (ground.body(), ground.normal())), 0.0)
        } else {
            return None;
        };
        let solids = body.colliders().iter().filter_map(|&collider| view.collider(collider).ok());
        let solids = solids.map(|collider| collider.def()).filter(|def| !def.sensor);
        let bounds =
            solids.fold(Aabb::EMPTY, |all, def| all.union(&def.shape.bounds().transformed(def.local_pose)));
        let (position, radius) = (body.position(), bounds.half_extents().x);
        let (feet, height) = (position + Vec3::Y * (bounds.min.y - legs), bounds.max.y - bounds.min.y + legs);
        feet.is_finite().then_some(Self { body: id, kind, position, feet, height, radius, ground })
    }

    /// Every character of a world.
    pub fn all(view: &View) -> impl Iterator<Item = Self> {
        view.bodies()
            .filter(|(_, body)| body.body_type() != BodyType::Static)
            .filter_map(|(id, _)| Self::of(view, id))
    }

    /// The player's character, in a game or in its recording.
    pub fn player(view: &View) -> Option<Self> {
        Self::of(view, view.find_body(PLAYER_KEY)?)
    }

    /// The centre of the ball that rounds its top.
    pub fn head(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height - self.radius)
    }
}
