//! What the judge sees of a character between two ticks, and what it remembers.

use surefoot::math::max;
use surefoot::scene::{Actor, CharacterKind, Input, Runner};
use surefoot::{Aabb, BodyType, CharacterSettings, Collider, StateHash, Vec3, View};

use super::Geometry;

/// What is further off than this and a tick's travel, in metres, has no bearing on a character.
const SURROUNDINGS: f64 = 0.75;

pub struct Sighting {
    pub kind: CharacterKind,
    pub input: Input,
    pub position: Vec3,
    /// Zero for a kinematic character.
    pub velocity: Vec3,
    pub capsule: Option<Capsule>,
    /// The greatest speed among the bodies near it that are not static, if there are any.
    pub company: Option<f64>,
    pub voxels: Vec<StateHash>,
}

#[derive(Clone, Copy)]
pub struct Capsule {
    pub half_height: f64,
    pub radius: f64,
    pub settings: CharacterSettings,
    pub ground_normal: Option<Vec3>,
}

impl Capsule {
    /// How far from its core it keeps every surface.
    pub fn reach(&self) -> f64 {
        self.radius + self.settings.skin
    }

    pub fn core(&self, center: Vec3) -> [Vec3; 2] {
        [center - Vec3::Y * self.half_height, center + Vec3::Y * self.half_height]
    }
}

/// Times are in seconds.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// How long it has had no input, with nothing changing around it.
    pub left_alone: f64,
    /// How long it has stood on the ground, or been off it.
    pub on_ground: f64,
    pub in_air: f64,
    /// How long it has been in the air without moving.
    pub hanging: f64,
    /// How much longer a press of the jump button may still become a push.
    pub jump_due: f64,
    /// The greatest speed that its input or its company has had.
    pub top_speed: f64,
}

impl Sighting {
    /// It is known only of a kinematic character.
    pub fn is_grounded(&self) -> bool {
        self.capsule.is_some_and(|capsule| capsule.ground_normal.is_some())
    }

    pub fn of_all<'a>(runner: &'a Runner, geometry: &'a Geometry) -> impl Iterator<Item = Self> + 'a {
        let world: &View = runner.world();
        let movers = world.bodies().filter(|(_, body)| body.body_type() != BodyType::Static);
        let movers: Vec<_> =
            movers.flat_map(|(_, body)| body.colliders()).flat_map(|&id| world.collider(id)).collect();
        runner.characters().map(move |actor| Self::of(&actor, runner, geometry, &movers))
    }

    fn of(actor: &Actor<'_>, runner: &Runner, geometry: &Geometry, movers: &[&Collider]) -> Self {
        let (world, dt) = (runner.world(), runner.scene().dt());
        let (own, others): (Vec<&Collider>, Vec<_>) =
            movers.iter().partition(|mover| mover.body() == actor.body);
        let velocity = world.body(actor.body).map_or(Vec3::ZERO, |body| body.velocity());
        let reach = SURROUNDINGS + (velocity.length() + actor.input.walk.length()) * dt;
        let near = own.iter().fold(Aabb::EMPTY, |all, collider| all.union(&collider.bounds())).grown(reach);

        let company = others.into_iter().filter(|other| own[0].collides_with(other)).filter_map(|other| {
            let body = world.body(other.body()).ok()?;
            let speed = body.velocity().length()
                + body.angular_velocity().length() * other.bounds().half_extents().length();
            other.bounds().grown(speed * dt).intersects(&near).then_some(speed)
        });
        let character = world.character_of(actor.body).and_then(|id| world.character(id).ok());
        Self {
            kind: actor.kind,
            input: actor.input,
            position: actor.position,
            velocity,
            capsule: character.map(|character| Capsule {
                half_height: character.stance().0,
                radius: character.stance().1,
                settings: *character.settings(),
                ground_normal: character.ground().map(|ground| ground.normal),
            }),
            company: company.reduce(max),
            voxels: geometry.voxels_in(world, near).map(|(_, grid)| surefoot::hash(grid)).collect(),
        }
    }
}
