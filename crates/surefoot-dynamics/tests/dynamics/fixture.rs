use surefoot_collision::{ColliderDef, Colliders, Shape};
use surefoot_core::{BodyId, StateHash};
use surefoot_dynamics::{Body, BodyChange, BodyDef, ContactEvent, Dynamics, Workspace};
use surefoot_math::{Pose, Quat, Vec3};

pub const DT: f64 = 1.0 / 60.0;
pub const G: f64 = 9.81;

/// A world whose bodies are described, and read back, in a frame of its own.
#[derive(Default)]
pub struct Lab {
    pub colliders: Colliders,
    pub dynamics: Dynamics,
    pub workspace: Workspace,
    pub frame: Pose,
    pub events: Vec<ContactEvent>,
}

/// Runs a test at the origin, and again turned and far out.
pub fn everywhere(test: impl Fn(Lab)) {
    for (offset, yaw) in [(0.0, 0.0), (1e6, 0.7), (1e9, 2.0)] {
        println!("{offset} m out");
        test(Lab { frame: Pose::new(Vec3::splat(offset), Quat::from_rotation_y(yaw)), ..Lab::default() });
    }
}

impl Lab {
    pub fn floored() -> Self {
        Self::default().with_floor()
    }

    /// Adds a floor whose top is at y = 0.
    pub fn with_floor(mut self) -> Self {
        self.add(floor());
        self
    }

    pub fn weightless(mut self) -> Self {
        self.dynamics.set_gravity(Vec3::ZERO).unwrap();
        self
    }

    pub fn add(&mut self, mut def: BodyDef) -> BodyId {
        def.pose = self.frame * def.pose;
        def.velocity = self.frame.rotation * def.velocity;
        self.dynamics.create_body(&mut self.colliders, def).unwrap()
    }

    pub fn change(&mut self, id: BodyId, change: BodyChange) {
        self.dynamics.change_body(&mut self.colliders, id, change).unwrap();
    }

    pub fn destroy(&mut self, id: BodyId) {
        self.dynamics.destroy_body(&mut self.colliders, id).unwrap();
    }

    pub fn run(&mut self, ticks: usize) {
        self.watch(ticks, |_| ());
    }

    /// Takes a reading after each tick.
    pub fn watch<T>(&mut self, ticks: usize, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let tick = |_| {
            self.dynamics.step(&mut self.colliders, &mut self.workspace, DT, 4).unwrap();
            self.events.extend(self.workspace.contact_events());
            read(self)
        };
        let readings = (0..ticks).map(tick).collect();
        self.dynamics.validate(&self.colliders).unwrap();
        readings
    }

    pub fn body(&self, id: BodyId) -> &Body {
        self.dynamics.body(id).unwrap()
    }

    pub fn position(&self, id: BodyId) -> Vec3 {
        self.frame.to_local(self.body(id).position())
    }

    pub fn velocity(&self, id: BodyId) -> Vec3 {
        self.frame.rotation.inverse() * self.body(id).velocity()
    }

    /// About its centre of mass.
    pub fn angular_momentum(&self, id: BodyId) -> Vec3 {
        self.body(id).inverse_inertia().try_inverse().unwrap() * self.body(id).angular_velocity()
    }

    /// Of motion, spin and height.
    pub fn energy(&self, id: BodyId) -> f64 {
        let body = self.body(id);
        let per_kilogram =
            0.5 * body.velocity().length_squared() - self.dynamics.gravity().dot(body.center_of_mass());
        body.mass() * per_kilogram + 0.5 * self.angular_momentum(id).dot(body.angular_velocity())
    }

    pub fn hash(&self) -> [StateHash; 2] {
        [surefoot_core::hash(&self.colliders), surefoot_core::hash(&self.dynamics)]
    }
}

pub fn floor() -> BodyDef {
    BodyDef::fixed().at([0.0, -0.5, 0.0]).with_collider(cuboid([50.0, 0.5, 50.0]))
}

pub fn dynamic(collider: ColliderDef, position: impl Into<Vec3>) -> BodyDef {
    BodyDef::dynamic().at(position).with_collider(collider)
}

pub fn fixed(collider: ColliderDef, position: impl Into<Vec3>) -> BodyDef {
    BodyDef::fixed().at(position).with_collider(collider)
}

pub fn sphere(radius: f64) -> ColliderDef {
    Shape::sphere(radius).unwrap().into()
}

pub fn cuboid(half_extents: [f64; 3]) -> ColliderDef {
    Shape::cuboid(half_extents).unwrap().into()
}

pub fn cube(half: f64) -> ColliderDef {
    cuboid([half; 3])
}

fn corners([x, y, z]: [f64; 3]) -> [[f64; 3]; 8] {
    let side = |corner: usize, bit: usize| if corner >> bit & 1 == 0 { -1.0 } else { 1.0 };
    std::array::from_fn(|corner| [x * side(corner, 0), y * side(corner, 1), z * side(corner, 2)])
}

pub fn hull_box(half_extents: [f64; 3]) -> ColliderDef {
    Shape::hull(corners(half_extents)).unwrap().into()
}

pub fn mesh_box(half_extents: [f64; 3]) -> ColliderDef {
    let faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Shape::mesh(corners(half_extents), triangles).unwrap().into()
}

/// A mesh of half-metre cells from the origin along +x and +z.
pub fn grid(columns: u32, rows: u32, height: impl Fn(f64, f64) -> f64) -> ColliderDef {
    let cells = |columns: u32, rows: u32| (0..rows).flat_map(move |k| (0..columns).map(move |i| (i, k)));
    let places = cells(columns + 1, rows + 1).map(|(i, k)| (0.5 * f64::from(i), 0.5 * f64::from(k)));
    let triangles = cells(columns, rows).flat_map(|(i, k)| {
        let (near, far) = (k * (columns + 1) + i, (k + 1) * (columns + 1) + i);
        [[near, far, near + 1], [near + 1, far, far + 1]]
    });
    Shape::mesh(places.map(|(x, z)| [x, height(x, z), z]), triangles).unwrap().into()
}

/// One of each convex shape, all 0.8 m high.
pub fn convex_shapes() -> [ColliderDef; 5] {
    let lying = ColliderDef::new(Shape::capsule(0.3, 0.4).unwrap())
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::X));
    [sphere(0.4), cube(0.4), hull_box([0.4; 3]), Shape::cylinder(0.4, 0.4).unwrap().into(), lying]
}

#[track_caller]
pub fn near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}

#[track_caller]
pub fn near_point(value: Vec3, wanted: impl Into<Vec3>, tolerance: f64) {
    let wanted = wanted.into();
    assert!(
        (value - wanted).abs().max_element() <= tolerance,
        "{value} is not within {tolerance} of {wanted}"
    );
}

pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::MIN, surefoot_math::max)
}
