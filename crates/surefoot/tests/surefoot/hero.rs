//! Kinematic characters in a [`Yard`], driven by the plainest host loop there is.

pub use surefoot::Result;
pub use surefoot::prelude::*;

pub use crate::yard::{Yard, anywhere, assert_near, ball, block};

pub const DT: f64 = 1.0 / 60.0;
/// How near a default capsule's axis comes to a wall.
pub const REACH: f64 = 0.42;
/// The height of its centre over a level floor.
pub const REST: f64 = 0.92;

#[derive(Clone, Copy)]
pub struct Hero {
    pub id: CharacterId,
    pub walk: Vec3,
    pub fall: f64,
}

impl Hero {
    pub fn walking(self, walk: impl Into<Vec3>) -> Self {
        Self { walk: walk.into(), ..self }
    }
}

impl Yard {
    pub fn hero(&mut self, position: [f64; 3]) -> Hero {
        self.hero_of(CharacterDef::default().at(position))
    }

    pub fn hero_of(&mut self, def: CharacterDef) -> Hero {
        let id = self.world.create_character(def.at(self.placed(def.position))).unwrap();
        Hero { id, walk: Vec3::ZERO, fall: 0.0 }
    }

    pub fn weightless(mut self) -> Self {
        self.world.set_gravity(Vec3::ZERO).unwrap();
        self
    }

    /// One move without gravity, and no step.
    pub fn shift(&mut self, hero: Hero, displacement: impl Into<Vec3>) -> MoveReport {
        self.world.move_character(hero.id, self.turned(displacement)).unwrap()
    }

    /// One tick's move, and no step.
    pub fn stride(&mut self, hero: &mut Hero) -> MoveReport {
        hero.fall += self.world.gravity().y * self.dt;
        let report = self.shift(*hero, hero.walk.with_y(hero.fall) * self.dt);
        if if hero.fall < 0.0 { report.is_grounded() } else { report.hit_ceiling } {
            hero.fall = 0.0;
        }
        report
    }

    pub fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.world.step(self.dt, 4).unwrap());
    }

    /// Runs whole ticks, and gives the hero's position after the last.
    pub fn run(&mut self, hero: &mut Hero, ticks: usize) -> Vec3 {
        for _ in 0..ticks {
            self.stride(hero);
            self.steps(1);
        }
        self.place_of(*hero)
    }

    pub fn run_all(&mut self, heroes: &mut [Hero], ticks: usize) {
        for _ in 0..ticks {
            heroes.iter_mut().for_each(|hero| _ = self.stride(hero));
            self.steps(1);
        }
    }

    pub fn place_of(&self, hero: Hero) -> Vec3 {
        self.frame.to_local(self.world.character(hero.id).unwrap().position())
    }

    pub fn ground_of(&self, hero: Hero) -> Option<BodyId> {
        self.world.character(hero.id).unwrap().ground().map(|ground| ground.body)
    }

    pub fn collider_of(&self, body: BodyId) -> ColliderId {
        self.world.body(body).unwrap().colliders()[0]
    }

    pub fn drive(&mut self, body: BodyId, velocity: impl Into<Vec3>) {
        self.world.set_velocity(body, self.turned(velocity)).unwrap();
    }
}

/// A kinematic deck of 12 × 12 m, whose top is y = 0.
pub fn deck() -> BodyDef {
    block(BodyDef::kinematic(), [-6.0, -0.1, -6.0], [6.0, 0.0, 6.0])
}

pub fn fixed(low: [f64; 3], high: [f64; 3]) -> BodyDef {
    block(BodyDef::fixed(), low, high)
}

pub fn weighing(mass: f64, low: [f64; 3], high: [f64; 3]) -> BodyDef {
    block(BodyDef::dynamic().with_mass(mass), low, high)
}

/// `body` with a change to each of its colliders.
pub fn made(mut body: BodyDef, change: impl Fn(ColliderDef) -> ColliderDef) -> BodyDef {
    body.colliders = body.colliders.into_iter().map(change).collect();
    body
}

/// A box's surface as a mesh.
pub fn meshed(body: BodyDef) -> BodyDef {
    made(body, |solid| {
        let half = solid.shape.bounds().max;
        let corners = [-half.x, half.x]
            .into_iter()
            .flat_map(|x| [-half.y, half.y].into_iter().flat_map(move |y| [[x, y, -half.z], [x, y, half.z]]));
        let hull = Shape::hull(corners).unwrap();
        let surefoot::ShapeKind::Hull(hull) = hull.kind() else { unreachable!() };
        Shape::mesh(hull.vertices().to_vec(), hull.triangles().to_vec()).unwrap().into()
    })
}

/// Cells of 1 m, solid from one corner to the other.
pub fn voxels(low: [i32; 3], high: [i32; 3]) -> BodyDef {
    let mut grid = VoxelGrid::new(1.0).unwrap();
    grid.edit(&VoxelEdit::Box(low, high, Voxel::Solid(0))).unwrap();
    BodyDef::fixed().with_shape(Shape::voxels(grid))
}

#[track_caller]
pub fn assert_at(point: Vec3, expected: impl Into<Vec3>, tolerance: f64) {
    let expected = expected.into();
    let error = (point - expected).abs().max_element();
    assert!(error <= tolerance, "{point:?} is not within {tolerance} of {expected:?}");
}
