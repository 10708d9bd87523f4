//! What the judge sees of a character between two ticks, and what it remembers.

use surefoot::math::max;
use surefoot::scene::{Actor, CharacterKind, Input, Runner};
use surefoot::{
    Aabb, BodyType, CharacterSettings, CharacterShape, Collider, MovementMode, Pose, StateHash, Vec3, View,
};

use super::Geometry;
use super::solid::Solid;

/// What is further off than this and a tick's travel, in metres, has no bearing on a character.
const SURROUNDINGS: f64 = 0.75;

pub struct Sighting {
    pub kind: CharacterKind,
    pub input: Input,
    pub mode: MovementMode,
    pub position: Vec3,
    /// Zero for a kinematic character.
    pub velocity: Vec3,
    pub figure: Option<Figure>,
    /// The greatest speed among the bodies near it that are not static, if there are any.
    pub company: Option<f64>,
    pub voxels: Vec<StateHash>,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub shape: CharacterShape,
    pub half_height: f64,
    pub radius: f64,
    pub settings: CharacterSettings,
    pub ground_normal: Option<Vec3>,
}

impl Figure {
    /// Whether anything static is less than `gap` from it. A negative one is a depth.
    pub fn is_within(&self, (geometry, world): (&Geometry, &View), center: Vec3, gap: f64) -> bool {
        // A flat figure has no core, so a depth is measured from a smaller one.
        let (pose, inset) = (Pose::at(center), max(-2.0 * gap, 0.0));
        let (radius, half_height) = (self.radius - inset, self.half_height + self.radius - inset);
        let solid = match self.shape {
            CharacterShape::Cylinder => Solid::Cylinder { pose, radius, half_height },
            CharacterShape::Box => Solid::Cuboid(pose, Vec3::new(radius, half_height, radius)),
            _ => {
                let core = [-self.half_height, self.half_height].map(|height| center + Vec3::Y * height);
                return geometry.is_within(world, core, self.radius + gap);
            }
        };
        geometry.is_near(world, &solid, gap + inset)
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
    /// The greatest speed that its input or its company has had, or that a slide may have left it.
    pub top_speed: f64,
}

impl Sighting {
    /// It is known only of a kinematic character.
    pub fn is_grounded(&self) -> bool {
        self.figure.is_some_and(|figure| figure.ground_normal.is_some())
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
            mode: actor.mode,
            position: actor.position,
            velocity,
            figure: character.map(|character| Figure {
                shape: character.shape(),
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
