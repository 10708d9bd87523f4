//! Times a tick of 20 walkers and 100 crates, alone and among 100,000 entities that do nothing. Run it with `--release`.
#![allow(clippy::disallowed_methods, reason = "it reads a clock")]

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_surefoot::prelude::*;

const IDLE: usize = 100_000;
const TICKS: usize = 300;

fn game(add: impl Fn(&mut World, Entity, Transform)) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, SurefootPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let world = app.world_mut();
    let level = world.spawn(Transform::default()).id();
    world.spawn((Collider::cuboid(400.0, 1.0, 400.0), Transform::from_xyz(0.0, -0.5, 0.0), ChildOf(level)));
    for row in (0..20).map(|row| 2.0 * row as f32) {
        world.spawn((
            Walker::default(),
            CharacterInput::new(Vec3::X * 2.0),
            Transform::from_xyz(0.0, 1.0, row),
        ));
        for place in 1..=5 {
            let transform = Transform::from_xyz(-2.0 * place as f32, 0.5, row);
            world.spawn((RigidBody::Dynamic, SleepingDisabled, Collider::cuboid(1.0, 1.0, 1.0), transform));
        }
    }
    for index in 0..IDLE {
        add(
            world,
            level,
            Transform::from_xyz(500.0 + 2.0 * (index % 300) as f32, 0.0, 2.0 * (index / 300) as f32),
        );
    }
    (0..10).for_each(|_| app.update());
    app
}

fn main() {
    let mut games = [
        ("none", game(|_, _, _| {})),
        ("with a Transform", game(|world, _, place| _ = world.spawn(place))),
        ("under the level's root", game(|world, level, place| _ = world.spawn((place, ChildOf(level))))),
        ("static colliders", game(|world, _, place| _ = world.spawn((place, Collider::sphere(0.5))))),
    ];
    let mut times = games.each_ref().map(|_| Vec::new());
    for _ in 0..TICKS / 30 {
        for ((_, app), times) in games.iter_mut().zip(&mut times) {
            times.extend((0..30).map(|_| {
                let began = Instant::now();
                app.update();
                began.elapsed()
            }));
        }
    }
    let medians = times.map(|mut times: Vec<Duration>| *times.select_nth_unstable(TICKS / 2).1);
    for ((name, _), median) in games.iter().zip(medians) {
        println!("{name:24} {median:9.1?} {:6.2} ×", median.div_duration_f64(medians[0]));
    }
}
