//! What the judge sees between two ticks.

use surefoot::math::max;
use surefoot::scene::{Actor, CharacterKind, Input, Runner};
use surefoot::{Aabb, BodyId, BodyType, ColliderId, Ground, MovementMode, Pose, Shape, StateHash, Vec3};

use super::figure::Figure;
use super::geometry::{Geometry, is_solid};

/// What is further off than this and a tick's travel, in metres, has no bearing on a character or a body.
const SURROUNDINGS: f64 = 0.75;
/// A joint whose anchors are further apart, in metres, is being forced.
const STRETCH: f64 = 0.005;

pub struct Moment {
    pub movers: Vec<Mover>,
    /// The characters, and then the dynamic bodies.
    pub sightings: Vec<Sighting>,
}

/// A collider that is not static.
pub struct Mover {
    pub id: ColliderId,
    pub body: BodyId,
    pub pose: Pose,
    pub shape: Shape,
    pub bounds: Aabb,
    /// That of its fastest point, now or over the last tick.
    pub speed: f64,
    /// Whether it is a character that has input.
    pub is_driven: bool,
    pub is_machine: bool,
    /// Whether a joint of its body has been pulled apart.
    pub is_strained: bool,
}

pub struct Sighting {
    pub body: BodyId,
    /// A plain body has no kind, and no figure.
    pub kind: Option<CharacterKind>,
    pub figure: Option<Figure>,
    pub input: Input,
    pub mode: MovementMode,
    /// Of its centre.
    pub position: Vec3,
    /// A walker's is over its ground, and a raw character's is zero.
    pub velocity: Vec3,
    /// How far its surface is from its centre at most, and how fast its spin moves that.
    pub radius: f64,
    pub rim_speed: f64,
    pub ground: Option<Ground>,
    /// The movers near it that it collides with.
    pub neighbours: Vec<usize>,
    /// The greatest speed among them.
    pub company: Option<f64>,
    pub is_near_water: bool,
    pub voxels: Vec<StateHash>,
}

pub fn is_idle(input: Input) -> bool {
    input.walk == Vec3::ZERO && !input.jump
}

impl Moment {
    pub fn of(runner: &Runner, geometry: &Geometry, last: Option<&Self>) -> Self {
        let (world, actors) = (runner.world(), Vec::from_iter(runner.characters()));
        let actor = |id: BodyId| actors.iter().find(|actor| actor.body == id);
        let (mut movers, mut waters) = (Vec::new(), Vec::new());
        for (id, collider) in world.colliders().iter() {
            waters.extend(collider.def().fluid.as_ref().map(|_| geometry.bounds(collider)));
            let body = world.body(collider.body()).expect("a collider has a body");
            if body.body_type() == BodyType::Static || !is_solid(collider) {
                continue;
            }
            let (pose, bounds) = (geometry.pose(collider.pose()), geometry.bounds(collider));
            let spin = body.angular_velocity().length() * bounds.half_extents().length();
            let was = last.map_or(pose, |last| last.movers[movers.len()].pose);
            let made = pose.position.distance(was.position) / runner.scene().dt();
            let input = actor(collider.body()).map(|actor| actor.input).unwrap_or_default();
            let speed = max(body.velocity_at(collider.bounds().center()).length(), made) + spin;
            let is_machine = body.body_type() == BodyType::Kinematic && !body.is_character();
            let mut joints = body.joints().flat_map(|id| world.read_joint(id));
            let is_strained = joints.any(|joint| joint.anchor.distance(joint.other_anchor) > STRETCH);
            let (body, shape) = (collider.body(), collider.shape().clone());
            movers.push(Mover {
                id,
                body,
                pose,
                shape,
                bounds,
                speed,
                is_driven: !is_idle(input),
                is_machine,
                is_strained,
            });
        }
        let loose =
            world.bodies().filter(|(id, body)| body.body_type() == BodyType::Dynamic && actor(*id).is_none());
        let subjects =
            actors.iter().map(|actor| (actor.body, Some(actor))).chain(loose.map(|(id, _)| (id, None)));
        let sight = |(id, actor)| Sighting::of(id, actor, runner, geometry, (&movers, &waters));
        Self { sightings: subjects.map(sight).collect(), movers }
    }

    /// The pose of a collider, unless it is static.
    pub fn pose_of(&self, collider: ColliderId) -> Option<Pose> {
        self.movers.iter().find(|mover| mover.id == collider).map(|mover| mover.pose)
    }
}

impl Sighting {
    fn of(
        id: BodyId,
        actor: Option<&Actor<'_>>,
        runner: &Runner,
        geometry: &Geometry,
        (movers, waters): (&[Mover], &[Aabb]),
    ) -> Self {
        let (world, dt) = (runner.world(), runner.scene().dt());
        let (body, input) =
            (world.body(id).expect("it was listed"), actor.map(|it| it.input).unwrap_or_default());
        let own = || movers.iter().filter(|mover| mover.body == id);
        let bounds = own().fold(Aabb::EMPTY, |all, mover| all.union(&mover.bounds));
        let speed = own().map(|mover| mover.speed).fold(input.walk.length(), max);
        let near = bounds.grown(SURROUNDINGS + speed * dt);

        let collider = |mover: &Mover| world.collider(mover.id).expect("it was listed");
        let is_neighbour = |other: &Mover| {
            other.body != id
                && world.body(other.body).is_ok_and(|body| body.is_enabled())
                && other.bounds.grown(other.speed * dt).intersects(&near)
                && own().any(|own| collider(own).collides_with(collider(other)))
        };
        let neighbours = Vec::from_iter((0..movers.len()).filter(|&index| is_neighbour(&movers[index])));
        let radius = bounds.half_extents().length();
        Self {
            body: id,
            kind: actor.map(|actor| actor.kind),
            figure: actor.and_then(|_| Figure::of(world, id)),
            input,
            mode: actor.map_or(MovementMode::Air, |actor| actor.mode),
            position: geometry.point(actor.map_or(body.center_of_mass(), |actor| actor.position)),
            velocity: world.character_of(id).map_or(body.velocity(), |id| {
                world.controller(id).map_or(Vec3::ZERO, |controller| controller.walker().velocity())
            }),
            radius,
            rim_speed: body.angular_velocity().length() * radius,
            ground: actor.and_then(|_| world.character_status(id).ok()?.ground),
            company: neighbours.iter().map(|&index| movers[index].speed).reduce(max),
            neighbours,
            is_near_water: waters.iter().any(|water| water.intersects(&near)),
            voxels: geometry.voxels_in(world, near).map(|(_, grid)| surefoot::hash(grid)).collect(),
        }
    }

    pub fn is_kinematic(&self) -> bool {
        matches!(self.kind, Some(CharacterKind::Kinematic | CharacterKind::Walker))
    }
}
