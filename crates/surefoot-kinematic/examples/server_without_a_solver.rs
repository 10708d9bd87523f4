//! Characters that block each other on a level, with collision and kinematic alone.

use surefoot_collision::{BodyId, ColliderDef, Colliders, Mobility, Owner, Result, Shape};
use surefoot_kinematic::{Character, CharacterDef, NoBodies, Walker};

const DT: f64 = 1.0 / 60.0;

fn main() -> Result<()> {
    let mut level = Colliders::default();
    level
        .insert(Owner::default(), ColliderDef::new(Shape::cuboid([20.0, 0.5, 20.0])?).at([0.0, -0.5, 0.0]))?;

    // Two players walk at each other. Each has a capsule among the colliders, under a body number of our choice.
    let mut players = Vec::new();
    for (number, x) in [(1, -3.0), (2, 3.0)] {
        let body = BodyId::from_bits(number);
        let character = Character::new(CharacterDef::default().at([x, 1.0, 0.0]))?.with_body(body);
        let owner = Owner::new(body, Mobility::Character).with_pose(character.pose());
        players.push((character, level.insert(owner, character.collider_def()?)?, Walker::default(), -x));
    }

    for _ in 0..120 {
        for (character, capsule, walker, speed) in &mut players {
            let request = walker.plan([*speed, 0.0, 0.0], false, DT)?;
            walker.absorb(&character.move_by(&level, &NoBodies, request)?);
            level.set_body_pose(*capsule, character.pose())?;
        }
    }
    println!("They meet at {:.2} and {:.2}.", players[0].0.position(), players[1].0.position());
    Ok(())
}
