//! The motor alone, on the smallest physics engine there is: a point above a floor at y = 0.

use surefoot_character3d::{Motor, MotorBody, MotorGround, Result, Vec3};

const DT: f64 = 1.0 / 60.0;
const MASS: f64 = 80.0;

fn main() -> Result<()> {
    let mut motor = Motor::default();
    let (mut position, mut velocity) = (Vec3::ZERO, Vec3::ZERO);
    for tick in 0..150 {
        let ground = (position.y <= 0.0).then_some(MotorGround::LEVEL);
        let body = MotorBody::new(MASS, velocity).with_ground(ground);
        let push = motor.tick(body, [1.0, 0.0, 0.0], tick >= 60, DT)?;

        velocity += (push.impulse + push.force * DT) / MASS + body.gravity * DT;
        position += velocity * DT;
        if position.y < 0.0 {
            (position.y, velocity.y) = (0.0, 0.0);
        }
        if tick % 15 == 0 {
            println!("tick {tick:3}: x {:5.2}, y {:4.2}, at {:4.2} m/s", position.x, position.y, velocity.x);
        }
    }
    Ok(())
}
