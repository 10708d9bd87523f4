//! Springs, strengths, the general joint and water.

use surefoot::{AxisDrive, Fluid, JointAxis, JointChange, JointFrames, JointKind, JointSpring};

use super::{Arguments, play_on, try_calls};
use crate::hero::*;

impl Arguments<'_> {
    fn spring(&self) -> JointSpring {
        JointSpring::new(self.number(2.0))
            .with_damping_ratio(self.number(1.0))
            .with_max_force(self.number(90.0))
    }

    fn frames(&self) -> JointFrames {
        JointFrames::new(self.pose(), self.pose())
    }
}

#[test]
fn joints() {
    try_calls! { |world, odd|
        world.create_joint(
            JointDef::ball(odd.body(), Vec3::X)
                .with_twist_limits(odd.number(-1.0), odd.number(1.0))
                .with_spring(odd.spring().with_pose(odd.rotation()))
                .with_break_force(odd.number(1e4))
                .with_break_torque(odd.number(1e4)),
        );
        world.create_joint(JointDef::from_frames(JointKind::Hinge, odd.body(), odd.frames().with_angle(odd.number(0.5))));
        world.create_joint(JointDef::from_frames(JointKind::Distance, odd.body(), odd.frames().with_length(odd.number(0.5))));
        world.change_joint(odd.joint(), JointChange::Spring(Some(odd.spring().with_target(odd.number(0.5)))));
        world.change_joint(odd.joint(), JointChange::BreakForce(Some(odd.number(1e4))));
        {
            let mut world = World::from(&world.snapshot());
            let joint = world.create_joint(JointDef::general(odd.body(), odd.frames(), Locks::default()))?;
            let drive = AxisDrive::default().with_limits(odd.number(-1.0), odd.number(1.0));
            let drive = drive.with_motor(odd.number(1.0), odd.number(9.0)).with_spring(odd.spring());
            world.change_joint(joint, JointChange::Axis(JointAxis::RotationX, drive)).map(|()| play_on(&mut world))
        };
    }
}

#[test]
fn water() {
    try_calls! { |world, odd|
        {
            let fluid = Fluid::default().with_density(odd.number(1e3)).with_drag(odd.number(1.0)).with_flow(odd.vector(Vec3::X));
            let pool = ColliderDef::new(Shape::cuboid(odd.vector([3.0; 3]))?).with_fluid(fluid);
            world.create_body(BodyDef::fixed().with_collider(pool))?;
            Ok(world.fluid_at(odd.vector(Vec3::Y), odd.whole(1)).ok())
        };
    }
}
