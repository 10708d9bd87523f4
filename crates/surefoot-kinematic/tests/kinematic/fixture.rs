//! A yard in which to walk one character. Tests speak in the yard's frame, wherever it has been put.

use std::ops::{Deref, RangeBounds};

pub use surefoot_collision::*;
pub use surefoot_kinematic::*;
pub use surefoot_math::*;

pub const SHAPE: CharacterShape = super::SHAPE;
/// The radius of the curve at the rim of its foot, with the skin.
pub const ROUNDING: f64 = if matches!(SHAPE, CharacterShape::Capsule) { REACH } else { 0.02 };
pub const DT: f64 = 1.0 / 60.0;
/// How near the axis comes to a wall.
pub const REACH: f64 = 0.42;
/// The centre's height over a level floor.
pub const REST: f64 = 0.92;
/// How high a launch at 5 m/s rises.
pub const APEX: f64 = 1.232875;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Box,
    Hull,
    Mesh,
}
pub const FORMS: [Form; 3] = [Form::Box, Form::Hull, Form::Mesh];

pub const BOX_FACES: [[u32; 3]; 12] = [
    [0, 1, 3],
    [0, 3, 2],
    [4, 6, 7],
    [4, 7, 5],
    [0, 4, 5],
    [0, 5, 1],
    [2, 3, 7],
    [2, 7, 6],
    [0, 2, 6],
    [0, 6, 4],
    [1, 5, 7],
    [1, 7, 3],
];

pub fn corners(half: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|i| Vec3::from([4, 2, 1].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 })) * half)
}

pub fn block(low: [f64; 3], high: [f64; 3], form: Form) -> ColliderDef {
    let bounds = Aabb::new(low.into(), high.into());
    let shape = match form {
        Form::Box => Shape::cuboid(bounds.half_extents()),
        Form::Hull => Shape::hull(corners(bounds.half_extents())),
        Form::Mesh => Shape::mesh(corners(bounds.half_extents()), BOX_FACES),
    };
    ColliderDef::new(shape.unwrap()).at(bounds.center())
}

/// A flat mesh of cells, each spanned by `across` and `along`.
pub fn grid(corner: [f64; 3], across: [f64; 3], along: [f64; 3], columns: u32, rows: u32) -> Shape {
    let point =
        |i, k| Vec3::from(corner) + Vec3::from(across) * f64::from(i) + Vec3::from(along) * f64::from(k);
    let vertices = (0..=rows).flat_map(|k| (0..=columns).map(move |i| point(i, k)));
    let cells = (0..rows).flat_map(|k| (0..columns).map(move |i| k * (columns + 1) + i));
    let triangles =
        cells.flat_map(|a| [[a, a + columns + 1, a + 1], [a + 1, a + columns + 1, a + columns + 2]]);
    Shape::mesh(vertices, triangles).unwrap()
}

/// A mesh that follows a line of (x, y) points and runs along z.
pub fn extruded(profile: &[(f64, f64)]) -> Shape {
    let vertices = profile.iter().flat_map(|&(x, y)| [[x, y, -30.0], [x, y, 30.0]]);
    let strips =
        (0..profile.len() as u32 - 1).flat_map(|i| [[0, 1, 2], [1, 3, 2]].map(|t| t.map(|c| c + 2 * i)));
    Shape::mesh(vertices, strips).unwrap()
}

/// A slope whose top passes through (foot, 0) and rises with x.
pub fn incline(angle: f64, foot: f64, form: Form) -> ColliderDef {
    let (s, c) = sin_cos(angle);
    match form {
        Form::Mesh => extruded(&[(foot - 40.0 * c, -40.0 * s), (foot + 40.0 * c, 40.0 * s)]).into(),
        _ => block([-40.0, -0.5, -30.0], [40.0, 0.5, 30.0], form)
            .at([foot + 0.5 * s, -0.5 * c, 0.0])
            .with_rotation(Quat::from_rotation_z(angle)),
    }
}

/// The centre's height over the point of a slope that lies under the axis.
pub fn rest_on(angle: f64) -> f64 {
    reach_along([sin(angle), cos(angle), 0.0]) / cos(angle)
}

/// How near the centre comes to a plane with this unit normal.
pub fn reach_along([x, y, z]: [f64; 3]) -> f64 {
    match SHAPE {
        CharacterShape::Capsule => 0.5 * y.abs() + REACH,
        CharacterShape::Cylinder => 0.9 * y.abs() + 0.4 * (x * x + z * z).sqrt() + 0.02,
        _ => 0.9 * y.abs() + 0.4 * (x.abs() + z.abs()) + 0.02,
    }
}

#[derive(Clone)]
pub struct Yard {
    pub colliders: Colliders,
    pub place: Pose,
}

/// An empty yard at the origin, one turned and far out, and one in which up is not +y.
pub fn yards() -> impl Iterator<Item = Yard> {
    let far = Pose::new([1e6, -1e6, 1e6], Quat::from_rotation_y(0.7));
    let tipped = Pose::new([3.0, 4.0, 5.0], Quat::from_axis_angle([1.0, 0.3, -2.0], 2.0));
    // A box does not turn with its yard.
    let unturned =
        |pose: Pose| Pose::new(pose.position, Quat::from_rotation_arc(Vec3::Y, pose.rotation * Vec3::Y));
    [Pose::IDENTITY, far, tipped]
        .into_iter()
        .map(move |pose| Yard::at(if SHAPE == CharacterShape::Box { unturned(pose) } else { pose }))
}

/// The same yards, with a floor whose top is y = 0.
pub fn floors() -> impl Iterator<Item = Yard> {
    yards().map(|yard| yard.block([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0], Form::Box))
}

impl Yard {
    pub fn at(place: Pose) -> Self {
        Self { colliders: Colliders::default(), place }
    }

    pub fn add(&mut self, def: impl Into<ColliderDef>) -> ColliderId {
        self.colliders.insert(Owner::default().with_pose(self.place), def).unwrap()
    }

    pub fn with(&self, def: impl Into<ColliderDef>) -> Self {
        let mut yard = self.clone();
        yard.add(def);
        yard
    }

    pub fn block(&self, low: [f64; 3], high: [f64; 3], form: Form) -> Self {
        self.with(block(low, high, form))
    }

    /// Ten steps that climb with x from x = 1, and a long landing.
    pub fn staircase(&self, rise: f64, run: f64, form: Form) -> Self {
        let steps = (0..10).map(|i| (1.0 + f64::from(i) * run, f64::from(i) * rise, f64::from(i + 1) * rise));
        if form == Form::Mesh {
            let profile = steps.flat_map(|(x, low, high)| [(x, low), (x, high)]).chain([(40.0, 10.0 * rise)]);
            return self.with(extruded(&profile.collect::<Vec<_>>()));
        }
        steps.fold(self.clone(), |yard, (x, low, high)| yard.block([x, low, -30.0], [40.0, high, 30.0], form))
    }

    pub fn hero(&self, position: [f64; 3]) -> Hero {
        self.hero_from(CharacterDef::default().at(position))
    }

    pub fn hero_from(&self, def: CharacterDef) -> Hero {
        let def = def.at(self.place * def.position).with_up(self.place.rotation * Vec3::Y);
        Hero {
            yard: self.clone(),
            character: Character::new(def).unwrap().with_shape(SHAPE),
            fall: 0.0,
            dt: DT,
        }
    }
}

/// A character under the plainest host loop.
#[derive(Clone)]
pub struct Hero {
    pub yard: Yard,
    pub character: Character,
    pub fall: f64,
    pub dt: f64,
}

impl Hero {
    pub fn position(&self) -> Vec3 {
        self.yard.place.to_local(self.character.position())
    }

    pub fn at_rate(self, rate: f64) -> Self {
        Self { dt: 1.0 / rate, ..self }
    }

    pub fn launch(&mut self) -> &mut Self {
        self.fall = 5.0;
        self
    }

    pub fn make(&mut self, request: impl Into<Move>) -> MoveReport {
        let mut request = request.into();
        request.displacement = self.yard.place.rotation * request.displacement;
        self.character.move_by(&self.yard.colliders, &NoBodies, request).unwrap()
    }

    pub fn stance(&mut self, half_height: f64, radius: f64) -> Result<()> {
        self.character.set_stance(&self.yard.colliders, half_height, radius)
    }

    pub fn tick(&mut self, velocity: Vec3) -> Tick {
        let (from, to_yard) = (self.position(), self.yard.place.rotation.inverse());
        self.fall -= 9.81 * self.dt;
        let report = self.make((velocity + Vec3::Y * self.fall) * self.dt);
        if (report.is_grounded() && self.fall < 0.0) || (report.hit_ceiling && self.fall > 0.0) {
            self.fall = 0.0;
        }
        let normal = to_yard * self.character.ground_normal();
        Tick {
            at: self.position(),
            made: self.position() - from,
            normal,
            grounded: report.is_grounded(),
            report,
        }
    }

    pub fn walk(&mut self, velocity: [f64; 3], ticks: usize) -> Track {
        Track((0..ticks).map(|_| self.tick(velocity.into())).collect())
    }

    pub fn walk_for(&mut self, velocity: [f64; 3], seconds: f64) -> Track {
        self.walk(velocity, (seconds / self.dt).round() as usize)
    }
}

#[derive(Debug)]
pub struct Tick {
    pub at: Vec3,
    pub made: Vec3,
    pub normal: Vec3,
    pub grounded: bool,
    pub report: MoveReport,
}

pub struct Track(Vec<Tick>);

impl Deref for Track {
    type Target = [Tick];
    fn deref(&self) -> &[Tick] {
        &self.0
    }
}

impl Track {
    #[track_caller]
    pub fn always(&self, holds: impl Fn(&Tick) -> bool) -> &Self {
        self.during(.., holds)
    }

    #[track_caller]
    pub fn during(&self, ticks: impl RangeBounds<usize>, holds: impl Fn(&Tick) -> bool) -> &Self {
        for (index, tick) in self.iter().enumerate().filter(|(index, _)| ticks.contains(index)) {
            assert!(holds(tick), "not at tick {index}: {tick:?}");
        }
        self
    }

    #[track_caller]
    pub fn always_grounded(&self) -> &Self {
        self.always(|tick| tick.grounded)
    }

    #[track_caller]
    pub fn always_at_height(&self, height: f64) -> &Self {
        self.always(|tick| near(tick.at.y, height))
    }

    #[track_caller]
    pub fn always_still(&self) -> &Self {
        self.always(|tick| tick.made.length() < 1e-7)
    }

    pub fn end(&self) -> Vec3 {
        self.last().unwrap().at
    }

    pub fn top(&self) -> f64 {
        self.iter().fold(f64::MIN, |top, tick| max(top, tick.at.y))
    }
}

/// Equal to within what a sweep may graze.
pub fn near(a: f64, b: f64) -> bool {
    (a - b).abs() < 3e-5
}

#[track_caller]
pub fn assert_near(value: f64, wanted: f64) {
    assert!(near(value, wanted), "{value} is not {wanted}");
}

#[track_caller]
pub fn assert_at(position: Vec3, wanted: [f64; 3]) {
    assert!(near(position.distance(wanted.into()), 0.0), "{position} is not {wanted:?}");
}

/// Every pair from two lists.
pub fn each<A: Clone, B: Clone>(
    a: impl IntoIterator<Item = A>,
    b: impl IntoIterator<Item = B>,
) -> Vec<(A, B)> {
    let b: Vec<B> = b.into_iter().collect();
    a.into_iter().flat_map(|a| b.clone().into_iter().map(move |b| (a.clone(), b))).collect()
}
