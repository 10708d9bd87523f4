//! Bodies and a joint with no character and no `World`: a weight lands on a seesaw and throws a ball.

use surefoot_collision::{Colliders, Result, Shape};
use surefoot_dynamics::{BodyDef, ContactPhase, Dynamics, JointDef, Workspace};

fn main() -> Result<()> {
    let (mut colliders, mut dynamics) = (Colliders::default(), Dynamics::default());
    let mut add = |def: BodyDef| dynamics.create_body(&mut colliders, def);
    add(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([50.0, 0.5, 50.0])?))?;
    let plank = BodyDef::dynamic().at([0.0, 0.6, 0.0]).with_shape(Shape::cuboid([2.0, 0.05, 0.4])?);
    let plank = add(plank.with_mass(20.0))?;
    let ball = add(BodyDef::dynamic().at([1.8, 0.85, 0.0]).with_shape(Shape::sphere(0.2)?).with_mass(2.0))?;
    add(BodyDef::dynamic().at([-1.6, 4.0, 0.0]).with_shape(Shape::cuboid([0.3; 3])?).with_mass(80.0))?;
    dynamics.create_joint(JointDef::hinge(plank, [0.0, 0.6, 0.0], [0.0, 0.0, 1.0]).with_limits(-0.2, 0.2))?;

    let mut workspace = Workspace::default();
    for tick in 1..=180 {
        dynamics.step(&mut colliders, &mut workspace, 1.0 / 60.0, 4)?;
        for event in workspace.contact_events().iter().filter(|event| event.phase == ContactPhase::Began) {
            println!(
                "tick {tick}: {} met {} with {:.1} N s",
                event.bodies[0], event.bodies[1], event.impulse
            );
        }
        if tick % 30 == 0 {
            println!("tick {tick}: the ball is at {:.2}", dynamics.body(ball)?.position());
        }
    }
    Ok(())
}
