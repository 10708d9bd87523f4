//! What a peer might do in ticks that it then takes back.

use surefoot::prelude::*;
use surefoot::scene::Runner;
use surefoot::{Result, ShapeKind};

/// Disturbs the world in ways that change from tick to tick. The point is to leave traces in every cache, so
/// it does not matter that the world refuses some of it.
pub fn apply(runner: &mut Runner, tick: usize) {
    let push = Vec3::from([[0.3, 0.1, -0.2], [-0.2, -0.1, 0.1], [-0.1, 0.3, 0.3]][tick % 3]);
    press_other_buttons(runner, push);
    let world = runner.world_mut();
    let characters: Vec<_> = world.characters().map(|(id, _)| id).collect();
    for &character in &characters {
        let _ = world.move_character(character, push);
    }
    let bodies: Vec<_> = world.bodies().map(|(id, _)| id).collect();
    // A different few each time, so that some sleepers stay asleep.
    for &body in bodies.iter().skip(tick % 4).step_by(4) {
        let _ = world.set_velocity(body, push * 10.0);
    }
    if let Some(&body) = bodies.get(tick % bodies.len().max(1)) {
        let _ = meddle_with(world, body, push, tick / bodies.len());
    }
}

fn press_other_buttons(runner: &mut Runner, push: Vec3) {
    let held: Vec<_> = runner.characters().map(|actor| (actor.name.to_owned(), actor.input)).collect();
    for (name, mut input) in held {
        (input.walk, input.jump) = (push * 10.0 - input.walk, !input.jump);
        let _ = runner.set_input(&name, Some(input));
    }
}

/// Changes what exists or where the level is, which reshapes the trees and the free lists.
fn meddle_with(world: &mut World, id: BodyId, push: Vec3, round: usize) -> Result<()> {
    let (pose, colliders) = world.body(id).map(|body| (body.pose(), body.colliders().to_vec()))?;
    world.cast_ray_all(pose.position + push * 10.0, push * -20.0, Filter::default())?;
    world.create_body(BodyDef::dynamic().at(pose.position + push).with_shape(Shape::sphere(0.3)?))?;
    for collider in colliders {
        if matches!(world.collider(collider)?.shape().kind(), ShapeKind::Voxels(_)) {
            world.edit_voxels(collider, VoxelEdit::Box([-1; 3], [2; 3], Voxel::Empty))?;
        }
    }
    match (round % 3, world.character_of(id), world.floating_of(id)) {
        (0, Some(character), _) => world.destroy_character(character),
        (1, Some(character), _) => world.set_stance(character, 0.1, 0.2),
        (_, Some(character), _) => world.teleport_character(character, pose.position + push * 10.0),
        (0, _, Some(floating)) => world.destroy_floating(floating),
        (1, _, Some(floating)) => {
            world.set_floating_input(floating, FloatingInput::default().with_jump(true))
        }
        (_, _, Some(floating)) => world.teleport_floating(floating, pose.position + push * 10.0),
        (0, ..) => world.destroy_body(id),
        (1, ..) => world.set_gravity(push),
        _ => world.teleport_body(id, Pose::new(pose.position + push * 10.0, pose.rotation)),
    }
}
