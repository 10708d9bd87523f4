//! Collision alone: a level, a shot, and a capsule that a few lines of the mover toolkit slide along a wall.
//!
//! Run it with `cargo run -p surefoot-collision --example level_queries`.

use surefoot_collision::{
    ColliderDef, Colliders, Filter, Mover, Owner, Result, Shape, Vec3, clip_mover_velocity, solve_mover,
};

const DT: f64 = 1.0 / 60.0;
const BRICK: u16 = 7;

fn main() -> Result<()> {
    let (mut level, everything) = (Colliders::default(), Filter::default());
    let floor = ColliderDef::new(Shape::height_field(1.0, 21, [0.0; 21 * 21])?).at([-10.0, 0.0, -10.0]);
    let wall =
        ColliderDef::new(Shape::cuboid([0.5, 2.0, 10.0])?).at([3.5, 2.0, 0.0]).with_material_index(BRICK);
    level.insert(Owner::default(), floor)?;
    level.insert(Owner::default(), wall)?;

    if let Some(hit) = level.cast_ray([0.0, 1.5, 0.0], [100.0, 0.0, 0.0], everything)? {
        println!("a shot meets material {} after {} m", hit.material, hit.distance);
    }

    let mut mover = Mover::new([0.0, 2.0, 0.0], 0.5, 0.4);
    let mut velocity = Vec3::new(3.0, 0.0, 2.0);
    for _ in 0..120 {
        velocity.y -= 9.81 * DT;
        let wish = velocity * DT;
        let planes = level.collide_mover(mover, wish.length(), everything)?;
        let solution = solve_mover(wish, &planes)?;
        // The planes describe only what is near, so a cast has the last word.
        let hit = level.cast_mover(mover, solution.translation, everything)?;
        mover.position += solution.translation * hit.map_or(1.0, |hit| hit.fraction);
        velocity = clip_mover_velocity(velocity, &planes, &solution.pushed)?;
    }
    let Vec3 { x, y, z } = mover.position;
    println!("the capsule lands, meets the wall and slides to ({x:.2}, {y:.2}, {z:.2})");
    Ok(())
}
