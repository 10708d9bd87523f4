//! Loose bodies.

use surefoot::{Pose, Vec3};

use super::{DROP, SEED, Size, VERGE, count, empty, floor, grid, hills, lattice, on_terrain};
use crate::random::Random;
use crate::{Block, Body, Description, Ground, Solid, Timed};

/// The distance between the starts of hulls or barrels, at which they are clear however they are turned.
const TUMBLING_PITCH: f64 = 1.3;

pub(super) fn pile(size: Size) -> Description {
    const PITCH: f64 = 1.1;
    let side = count(10, size.bodies.sqrt());
    let border = f64::from(side) * PITCH / 2.0;
    let mut blocks = vec![floor(border)];
    for layer in 0..10 {
        let shift = if layer % 2 == 1 { 0.3 } else { 0.0 };
        let along = |index: u32| f64::from(index) * PITCH - border + shift;
        blocks.extend(grid(side).map(|(i, k)| Block {
            half_extents: [0.5; 3],
            position: [along(i), 0.5 + f64::from(layer) * PITCH, along(k)],
            yaw: 0.0,
            dynamic: true,
        }));
    }
    Description { blocks, border, must_stand: true, ..empty(Timed::Step) }
}

pub(super) fn hulls(size: Size) -> Description {
    bin(size, hull)
}

pub(super) fn barrels(size: Size) -> Description {
    bin(size, |_| Solid::Cylinder { half_height: 0.5, radius: 0.4 })
}

pub(super) fn crates(size: Size) -> Description {
    const PITCH: f64 = 2.0;
    let side = count(32, size.bodies.sqrt());
    let mut random = Random::new(SEED);
    let blocks = lattice(side, PITCH).map(|[x, z]| Block {
        half_extents: [0.5; 3],
        position: [x, Ground::Hills.height(x, z) + 0.5 + 2.0 * DROP, z],
        yaw: random.angle(),
        dynamic: true,
    });
    Description { blocks: blocks.collect(), ..on_terrain(size, f64::from(side) * PITCH / 2.0) }
}

pub(super) fn rubble(size: Size) -> Description {
    const CELL: f64 = 0.5;
    let side = count(16, size.bodies.sqrt());
    let fence = f64::from(side) * TUMBLING_PITCH / 2.0 + 2.0 * VERGE;
    let mut random = Random::new(SEED);
    let bodies = lattice(side, TUMBLING_PITCH).map(|[x, z]| Body {
        solid: hull(&mut random),
        pose: Pose::new([x, Ground::Hills.height(x, z) + 1.0, z], random.rotation()),
    });
    let mesh = Some(hills((2.0 * fence / CELL).ceil() as u32, CELL));
    Description { mesh, ground: Ground::Hills, bodies: bodies.collect(), fence, ..empty(Timed::Step) }
}

/// Eight layers of bodies, turned every way, between four walls.
fn bin(size: Size, mut solid: impl FnMut(&mut Random) -> Solid) -> Description {
    const LAYERS: u32 = 8;
    let side = count(8, size.bodies.sqrt());
    let fence = f64::from(side) * TUMBLING_PITCH / 2.0;
    let half_height = f64::from(LAYERS + 1) * TUMBLING_PITCH / 2.0;
    let wall = |[x, z]: [f64; 2]| Block {
        half_extents: if x == 0.0 { [fence + 1.0, half_height, 0.5] } else { [0.5, half_height, fence] },
        position: [x * (fence + 0.5), half_height, z * (fence + 0.5)],
        yaw: 0.0,
        dynamic: false,
    };
    let mut blocks = vec![floor(fence)];
    blocks.extend([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(wall));

    let mut random = Random::new(SEED);
    let places = (0..LAYERS).flat_map(|layer| {
        lattice(side, TUMBLING_PITCH).map(move |[x, z]| [x, 1.0 + f64::from(layer) * TUMBLING_PITCH, z])
    });
    let bodies =
        places.map(|place| Body { solid: solid(&mut random), pose: Pose::new(place, random.rotation()) });
    Description { blocks, bodies: bodies.collect(), fence, ..empty(Timed::Step) }
}

/// Points on a sphere, so that each is a corner, two to an octant, so that they surround its centre.
fn hull(random: &mut Random) -> Solid {
    let corner = |index: u32| {
        let Vec3 { x, y, z } = random.direction() * 0.5;
        let sign = |bit: u32| if index >> bit & 1 == 0 { 1.0 } else { -1.0 };
        [x.copysign(sign(0)), y.copysign(sign(1)), z.copysign(sign(2))]
    };
    Solid::Hull((0..16).map(corner).collect())
}
