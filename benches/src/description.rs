//! A scene as plain data, in metres, seconds, kilograms and radians, with +y up.

use libm::{cos, hypot, sin, sincos};
use surefoot::{Pose, Quat, Vec3};

/// What is the same in every scene. The character and the friction are Surefoot's defaults.
pub mod settings {
    /// The length of a tick.
    pub const DT: f64 = 1.0 / 60.0;
    /// The solver's substeps in a tick.
    pub const SUBSTEPS: u32 = 4;
    /// The acceleration along y.
    pub const GRAVITY: f64 = -9.81;
    /// The friction of every surface.
    pub const FRICTION: f64 = 0.6;
    /// How fast characters walk.
    pub const SPEED: f64 = 4.0;
    /// The radius of a character's capsule.
    pub const RADIUS: f64 = 0.4;
    /// Half of the capsule's core segment.
    pub const HALF_HEIGHT: f64 = 0.5;
    /// The gap that a character keeps from every surface.
    pub const SKIN: f64 = 0.02;
    /// The tallest riser that a character climbs.
    pub const STEP_HEIGHT: f64 = 0.35;
    /// How far a character looks down for floor.
    pub const SNAP_DISTANCE: f64 = 0.3;
    /// The steepest floor.
    pub const MAX_SLOPE_ANGLE: f64 = 0.8;
    /// What a character's pushes weigh.
    pub const CHARACTER_MASS: f64 = 80.0;
    /// How far a ray reaches.
    pub const RAY_LENGTH: f64 = 50.0;
}

/// All that an engine, the host and the clock need to know of a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// The static terrain, if there is one.
    pub mesh: Option<Mesh>,
    /// Every box, the floor included. The dynamic ones never sleep.
    pub blocks: Vec<Block>,
    /// The other bodies. All are dynamic, and none sleeps.
    pub bodies: Vec<Body>,
    /// The joints. Joined bodies do not collide.
    pub joints: Vec<Joint>,
    /// The rays, of which each tick casts an equal share.
    pub rays: Vec<Ray>,
    /// Whether the dynamic bodies must end where they began.
    pub must_stand: bool,
    /// No body may end where |x| or |z| passes this.
    pub fence: f64,
    /// The density of the dynamic bodies.
    pub density: f64,
    /// Where the capsules' centres start, clear of everything.
    pub characters: Vec<[f64; 3]>,
    /// Whether characters block each other.
    pub characters_block: bool,
    /// Whether characters push dynamic boxes.
    pub characters_push: bool,
    /// Characters turn back where |x| or |z| passes this.
    pub border: f64,
    /// The surface that the mesh or the floor follows, and that nothing may end under.
    pub ground: Ground,
    /// The seed of the characters' headings.
    pub seed: u64,
    /// The length of a run.
    pub ticks: u32,
    /// What the scene's time is the time of.
    pub timed: Timed,
}

impl Description {
    /// The dynamic boxes, in the order of [`blocks`](Self::blocks).
    pub fn dynamic_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.dynamic)
    }

    /// The static boxes.
    pub fn static_bodies(&self) -> impl Iterator<Item = Body> {
        self.blocks.iter().filter(|block| !block.dynamic).map(Block::body)
    }

    /// The dynamic boxes and then the other bodies. Joints and engines number them in this order.
    pub fn dynamic_bodies(&self) -> impl Iterator<Item = Body> {
        self.dynamic_blocks().map(Block::body).chain(self.bodies.iter().cloned())
    }
}

/// A triangle mesh in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<[f64; 3]>,
    /// Indices of corners, anticlockwise as seen from the open side.
    pub triangles: Vec<[u32; 3]>,
}

/// An upright box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// Half of its size along its own axes.
    pub half_extents: [f64; 3],
    /// Its centre.
    pub position: [f64; 3],
    /// Its right-handed turn about +y.
    pub yaw: f64,
    /// Whether it is dynamic rather than static.
    pub dynamic: bool,
}

impl Block {
    fn body(&self) -> Body {
        Body {
            solid: Solid::Cuboid(self.half_extents),
            pose: Pose::new(self.position, Quat::from_rotation_y(self.yaw)),
        }
    }

    /// How far a point is from the box as seen from above; zero over the box.
    pub fn distance_from_above(&self, x: f64, z: f64) -> f64 {
        let (sin, cos) = sincos(self.yaw);
        let (x, z) = (x - self.position[0], z - self.position[2]);
        let past = |local: f64, half: f64| (local.abs() - half).clamp(0.0, f64::INFINITY);
        hypot(past(cos * x - sin * z, self.half_extents[0]), past(sin * x + cos * z, self.half_extents[2]))
    }
}

/// A convex shape in a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Its shape.
    pub solid: Solid,
    /// Where it starts.
    pub pose: Pose,
}

/// A convex shape about the origin. Capsules and cylinders lie along y.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Solid {
    Sphere {
        radius: f64,
    },
    Capsule {
        half_height: f64,
        radius: f64,
    },
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    /// Half of its size along each axis.
    Cuboid([f64; 3]),
    /// The convex hull of these points.
    Hull(Vec<[f64; 3]>),
}

/// A joint, in world space as the scene starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// The dynamic body that holds the other, or none for the world.
    pub parent: Option<usize>,
    /// The dynamic body that is held.
    pub child: usize,
    /// The point that the two share.
    pub anchor: Vec3,
    /// The unit axis of a cone or a hinge.
    pub axis: Vec3,
    /// What it leaves free.
    pub kind: JointKind,
}

impl Joint {
    /// The joint's frame as the parent and the child see it, turned so that `own_axis` lies along the joint's.
    pub fn local_frames(&self, bodies: &[Body], own_axis: Vec3) -> [Pose; 2] {
        let frame = Pose::new(self.anchor, Quat::from_rotation_arc(own_axis, self.axis));
        [self.parent, Some(self.child)]
            .map(|body| body.map_or(frame, |body| bodies[body].pose.inverse() * frame))
    }
}

/// What a joint leaves free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// Any turn.
    Ball,
    /// Any twist about the axis, and a swing of up to this angle.
    Cone(f64),
    /// A right-handed turn of the child about the axis, from zero to this angle.
    Hinge(f64),
}

/// A ray from the open air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: [f64; 3],
    /// Its unit direction. Its length is [`settings::RAY_LENGTH`].
    pub direction: [f64; 3],
    /// Whether the first thing on its way is the back of a triangle, which not every engine sees.
    pub meets_back_face: bool,
}

/// The lowest surface of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// The plane y = 0.
    Flat,
    /// Rolling hills, all of them walkable.
    Hills,
    /// The plane y = 0 under a mesh of several storeys, which no character's path may cross.
    Storeys,
}

impl Ground {
    /// The surface's y.
    pub fn height(self, x: f64, z: f64) -> f64 {
        match self {
            Self::Flat | Self::Storeys => 0.0,
            Self::Hills => 2.0 * sin(0.11 * x) * cos(0.13 * z) + 0.4 * sin(0.53 * x + 1.0) * sin(0.47 * z),
        }
    }
}

/// What a scene's time is the time of. The host's own work never counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timed {
    /// One move of one character.
    Move,
    /// All moves and the step.
    Tick,
    /// A snapshot, a tick and a restore, less a plain tick, so that copying on write counts.
    Rewind,
    /// One step.
    Step,
    /// One ray.
    Ray,
}

impl Timed {
    /// A word for tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Tick => "tick",
            Self::Rewind => "rewind",
            Self::Step => "step",
            Self::Ray => "ray",
        }
    }
}
