//! `nearest_point` gives what trying every part gives, and tries few.

use std::cell::Cell;
use std::ops::ControlFlow;

use proptest::prelude::*;
use surefoot_collision::internal::{Ball, Frame, Region};
use surefoot_collision::{Collider, ColliderDef, ColliderId, Colliders, Part, Shape, Voxel, VoxelEdit};
use surefoot_math::{Aabb, Pose, Vec3, max, min, sin};

use crate::fixture::*;

/// Hills of `side` cells each way, with one tall spike in a corner.
fn hills(side: u32) -> Shape {
    let height =
        |index: u32| sin(0.3 * f64::from(index % (side + 1))) * sin(0.2 * f64::from(index / (side + 1)));
    let heights = (0..(side + 1).pow(2)).map(|index| if index == 0 { 500.0 } else { height(index) });
    Shape::height_field(1.0, side as usize + 1, heights).unwrap()
}

fn slab(side: i32) -> Shape {
    Shape::voxels(grid_of([VoxelEdit::Box([0; 3], [side - 1, 0, side - 1], Voxel::Solid(0))]))
}

fn specks(cells: impl IntoIterator<Item = [i32; 3]>) -> Shape {
    Shape::voxels(grid_of(cells.into_iter().map(|cell| VoxelEdit::Cell(cell, Voxel::Solid(0)))))
}

/// Of equal fractions, the first collider and the least part win.
fn by_brute_force(level: &Colliders, point: Vec3, reach: f64) -> Option<(f64, ColliderId, Part)> {
    let mut found = Vec::new();
    for (id, collider) in level.iter() {
        let frame = Frame::from(collider.pose().relative_to(Pose::at(point)));
        let _ = collider.shape().for_each_part(&collider.shape().bounds(), |part, _, primitive| {
            found.push((max(primitive.placed(&frame).proximity(Vec3::ZERO, 0.0).distance, 0.0), id, part));
            ControlFlow::Continue(())
        });
    }
    let order = |&(distance, id, part): &(f64, _, _)| ((distance / reach).to_bits(), id, part);
    found.into_iter().filter(|hit| hit.0 <= reach).min_by_key(order)
}

fn scenery() -> impl Strategy<Value = Vec<ColliderDef>> {
    let one = |shape: Shape| vec![ColliderDef::new(shape)];
    prop_oneof![
        floor(),
        (1..40_u32).prop_map(move |side| one(hills(side))),
        prop::collection::vec(prop::array::uniform3(-90..90), 1..30)
            .prop_map(move |cells| one(specks(cells))),
    ]
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn the_nearest_point_is_that_of_the_nearest_part(
        scenery in scenery(), pose in pose(8.0), way in vector(1.0), scale in magnitude(-1, 3), reach in magnitude(0, 17),
    ) {
        let (level, point) = (level(pose, scenery), pose * (way * scale));
        let hit = level.nearest_point(point, reach, all()).unwrap();
        prop_assert_eq!(hit.map(|hit| (hit.distance, hit.collider, hit.part)), by_brute_force(&level, point, reach));
    }
}

/// A ball that counts the boxes that it is asked about.
struct Counting<'a>(Ball<'a>, Cell<u32>);

impl Region for Counting<'_> {
    const SHRINKS: bool = Ball::SHRINKS;

    fn bounds(&self) -> Aabb {
        self.0.bounds()
    }

    fn reaches(&self, bounds: &Aabb) -> bool {
        self.1.update(|count| count + 1);
        self.0.reaches(bounds)
    }

    fn remoteness(&self, bounds: &Aabb) -> f64 {
        self.0.remoteness(bounds)
    }
}

#[test]
fn a_shrinking_search_looks_at_little_of_a_large_shape() {
    let scattered =
        specks((0..4000).map(|index| [index % 20 * 997, index / 20 % 10 * 997, index / 200 * 997]));
    for (name, shape) in
        [("mesh", grid_mesh(128, 2.0)), ("hills", hills(512)), ("slab", slab(1024)), ("specks", scattered)]
    {
        for point in [[200.3, 2.0, 180.6], [200.3, 90.0, 180.6], [-900.0, -40.0, 2000.0]].map(Vec3::from) {
            let radius = Cell::new(1e9);
            let ball = Counting(Ball::new(point, &radius), Cell::new(0));
            let _ = shape.for_each_part(&ball, |_, _, part| {
                let distance = part.placed(&Pose::IDENTITY.into()).proximity(point, 0.0).distance;
                radius.set(min(radius.get(), distance));
                ControlFlow::Continue(())
            });
            assert!(radius.get() < 1e4 && ball.1.get() < 3000, "{name} from {point}: {} boxes", ball.1.get());
        }
    }
}

#[test]
fn a_long_reach_tries_few_of_many_colliders() {
    let place = |index: i32| [f64::from(index % 100) * 3.0, 0.0, f64::from(index / 100) * 3.0];
    let level = level(
        Pose::IDENTITY,
        (0..10_000).map(|index| ColliderDef::new(Shape::sphere(1.0).unwrap()).at(place(index))),
    );
    for point in [[151.0, 2.0, 200.0], [400.0, 0.0, -70.0]] {
        let tried = Cell::new(0);
        let count = |_, _: &Collider| {
            tried.update(|tried| tried + 1);
            true
        };
        assert!(level.nearest_point(point, 1e9, all().with_predicate(&count)).unwrap().is_some());
        assert!(tried.get() < 30, "{} colliders from {point:?}", tried.get());
    }
}
