//! A building of three storeys, meshed as a modeller would: boxes that meet without sharing corners, floors of long
//! thin boards, and round columns.

use std::f64::consts::TAU;

use crate::Mesh;

const STOREYS: u32 = 3;
/// The rooms along x and z.
const ROOMS: [u32; 2] = [6, 4];
/// The side of a room.
const ROOM: f64 = 8.0;
/// From one floor to the next.
const STOREY: f64 = 3.0;
/// From a floor to its ceiling.
const HEADROOM: f64 = 2.8;
const HALF_WALL: f64 = 0.1;
/// Where a doorway begins and ends along its wall.
const DOOR: [f64; 2] = [3.2, 4.8];
const DOOR_HEIGHT: f64 = 2.2;
const BOARDS: u32 = 18;
const COLUMN_SIDES: u32 = 16;
const STEPS: u32 = 16;
/// Where a flight begins and ends along x in its room. It runs beside the outer wall.
const FLIGHT: [f64; 2] = [1.5, 6.3];
const FLIGHT_WIDTH: f64 = 1.8;

pub(super) fn mesh() -> Mesh {
    let mut mesh = Mesh { vertices: Vec::new(), triangles: Vec::new() };
    for storey in 0..STOREYS {
        for place in (0..ROOMS[0]).flat_map(|i| (0..ROOMS[1]).map(move |k| [i, k])) {
            Room { mesh: &mut mesh, storey, place }.build();
        }
    }
    mesh
}

/// Builds in a frame whose origin is the room's lowest corner.
struct Room<'a> {
    mesh: &'a mut Mesh,
    storey: u32,
    place: [u32; 2],
}

impl Room<'_> {
    fn build(&mut self) {
        if !self.storey.checked_sub(1).is_some_and(|below| self.has_stairs(below)) {
            self.boards();
        }
        if self.has_stairs(self.storey) {
            self.stairs();
        } else {
            self.face(rectangle([0.0, ROOM], [0.0, ROOM]).into_iter().rev().map(|[x, z]| [x, HEADROOM, z]));
        }
        for (axis, rooms) in ROOMS.into_iter().enumerate() {
            self.wall(axis, 0.0, self.place[axis] > 0);
            if self.place[axis] + 1 == rooms {
                self.wall(axis, ROOM, false);
            }
        }
        self.column();
    }

    fn has_stairs(&self, storey: u32) -> bool {
        storey + 1 < STOREYS && self.place[1] == 0 && self.place[0] % 3 == storey
    }

    fn boards(&mut self) {
        for board in 0..BOARDS {
            let edges = [board, board + 1].map(|edge| f64::from(edge) * ROOM / f64::from(BOARDS));
            self.face(rectangle([0.0, ROOM], edges).map(|[x, z]| [x, 0.0, z]));
        }
    }

    /// A flight, and the next floor with a well above it.
    fn stairs(&mut self) {
        let [foot, head] = FLIGHT;
        for step in 0..STEPS {
            let shares = [step, step + 1].map(|edge| f64::from(edge) / f64::from(STEPS));
            let tread = rectangle(shares.map(|share| foot + (head - foot) * share), [0.0, FLIGHT_WIDTH]);
            self.prism(&tread, [0.0, shares[1] * STOREY]);
        }
        for slab in [
            rectangle([0.0, foot], [0.0, FLIGHT_WIDTH]),
            rectangle([head, ROOM], [0.0, FLIGHT_WIDTH]),
            rectangle([0.0, ROOM], [FLIGHT_WIDTH, ROOM]),
        ] {
            self.prism(&slab, [HEADROOM, STOREY]);
        }
    }

    /// The wall across `axis`, which is 0 for x and 1 for z.
    fn wall(&mut self, axis: usize, at: f64, has_door: bool) {
        let thickness = [at - HALF_WALL, at + HALF_WALL];
        let mut piece = |along: [f64; 2], bottom: f64| {
            let outline = if axis == 0 { rectangle(thickness, along) } else { rectangle(along, thickness) };
            self.sides(&outline, [bottom, STOREY]);
            self.face(outline.into_iter().rev().map(|[x, z]| [x, bottom, z]));
        };
        if has_door {
            piece([0.0, DOOR[0]], 0.0);
            piece(DOOR, DOOR_HEIGHT);
            piece([DOOR[1], ROOM], 0.0);
        } else {
            piece([0.0, ROOM], 0.0);
        }
    }

    fn column(&mut self) {
        let corner = |side: u32| {
            let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(COLUMN_SIDES));
            [2.5 + 0.3 * sin, 5.5 + 0.3 * cos]
        };
        self.sides(&(0..COLUMN_SIDES).map(corner).collect::<Vec<_>>(), [0.0, HEADROOM]);
    }

    fn prism(&mut self, outline: &[[f64; 2]], [bottom, top]: [f64; 2]) {
        self.sides(outline, [bottom, top]);
        self.face(outline.iter().map(|&[x, z]| [x, top, z]));
        self.face(outline.iter().rev().map(|&[x, z]| [x, bottom, z]));
    }

    fn sides(&mut self, outline: &[[f64; 2]], [bottom, top]: [f64; 2]) {
        for (&[x, z], &[next_x, next_z]) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            self.face([[x, bottom, z], [next_x, bottom, next_z], [next_x, top, next_z], [x, top, z]]);
        }
    }

    fn face(&mut self, corners: impl IntoIterator<Item = [f64; 3]>) {
        let [x, z] = [0, 1].map(|axis| (f64::from(self.place[axis]) - f64::from(ROOMS[axis]) / 2.0) * ROOM);
        let y = f64::from(self.storey) * STOREY;
        let Mesh { vertices, triangles } = self.mesh;
        let first = vertices.len() as u32;
        vertices.extend(corners.into_iter().map(|at| [x + at[0], y + at[1], z + at[2]]));
        triangles.extend((first + 2..vertices.len() as u32).map(|last| [first, last - 1, last]));
    }
}

/// Anticlockwise as seen from above.
fn rectangle(x: [f64; 2], z: [f64; 2]) -> [[f64; 2]; 4] {
    [[x[0], z[0]], [x[0], z[1]], [x[1], z[1]], [x[1], z[0]]]
}
