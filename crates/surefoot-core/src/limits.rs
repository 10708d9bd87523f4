//! The bounds on input. Past one of them a call is refused with [`ErrorKind::Limit`](crate::ErrorKind).

/// The furthest that anything may be from the origin along an axis, in metres.
pub const MAX_POSITION: f64 = 1e15;
/// The longest move or cast along an axis, in metres.
pub const MAX_TRANSLATION: f64 = 1e18;
/// The greatest radius or half height of a character, in metres.
pub const MAX_CHARACTER_SIZE: f64 = 1e4;
/// The least radius or half height of a stance, in metres.
pub const MIN_STANCE: f64 = 0.05;
/// The greatest radius or half height of a stance, in metres.
pub const MAX_STANCE: f64 = 10.0;
/// The greatest `push_max_mass_ratio`.
pub const MAX_PUSH_MASS_RATIO: f64 = 1e4;
/// The least mass, in kilograms.
pub const MIN_MASS: f64 = 1e-6;
/// The greatest mass, in kilograms.
pub const MAX_MASS: f64 = 1e20;
/// The greatest density, in kilograms a cubic metre.
pub const MAX_DENSITY: f64 = 1e9;
/// The greatest coefficient of friction.
pub const MAX_FRICTION: f64 = 1e6;
/// The greatest speed, in metres a second.
pub const MAX_SPEED: f64 = 1e4;
/// The least radius, half extent or cell size of a shape, in metres.
pub const MIN_SHAPE_SIZE: f64 = 1e-6;
/// The furthest that a shape may reach from its own origin, or a collider be from its body, in metres.
pub const MAX_SHAPE_SIZE: f64 = 1e10;
/// The most points from which a convex hull is built.
pub const MAX_HULL_POINTS: usize = 100_000;
/// The most corners that a convex hull may end up with.
pub const MAX_HULL_VERTICES: usize = 4096;
/// The most triangles, and the most vertices, in a mesh, and the most heights in a height field.
pub const MAX_TRIANGLES: usize = 1 << 25;
/// The most triangles in a mesh that is decomposed into hulls.
pub const MAX_DECOMPOSED_TRIANGLES: usize = 250_000;
/// The most voxels that the bounds of those triangles may span, summed over them.
pub const MAX_DECOMPOSED_VOXELS: u64 = 1 << 25;
/// The least that such a mesh may measure along its longest side, in metres.
pub const MIN_DECOMPOSED_SIZE: f64 = 1e-3;
/// The greatest magnitude of a voxel's coordinate.
pub const MAX_VOXEL_COORDINATE: i32 = 1 << 24;
/// The most voxel chunks that one edit may span.
pub const MAX_CHUNKS_PER_EDIT: usize = 1 << 15;
/// The most bodies, colliders, characters, joints or constraints, of each, in a world.
pub const MAX_OBJECTS: usize = 1 << 24;
/// The greatest angular speed, in radians a second.
pub const MAX_ANGULAR_SPEED: f64 = 1e3;
/// The greatest force, torque or impulse. A greater limit on a constraint or a motor is cut to this.
pub const MAX_FORCE: f64 = 1e30;
/// The strongest gravity along an axis, in metres a second squared.
pub const MAX_GRAVITY: f64 = 1e6;
/// The greatest magnitude of a body's gravity scale.
pub const MAX_GRAVITY_SCALE: f64 = 1e6;
/// The greatest linear or angular damping, per second.
pub const MAX_DAMPING: f64 = 1e9;
/// The shortest step, in seconds.
pub const MIN_DT: f64 = 1e-9;
/// The longest step, in seconds.
pub const MAX_DT: f64 = 1e3;
/// The most substeps in a step.
pub const MAX_SUBSTEPS: u32 = 64;
/// The greatest frequency of a joint's spring, in hertz, and its greatest damping ratio.
pub const MAX_SPRING: f64 = 1e6;
/// The most bodies that one body can be told to ignore.
pub const MAX_IGNORED: usize = 4096;
/// The most hit boxes on one object.
pub const MAX_HIT_BOXES: usize = 256;
/// The most pairs of overlapping colliders in a step. Each takes about 1 kB.
pub const MAX_PAIRS: usize = 1 << 20;
