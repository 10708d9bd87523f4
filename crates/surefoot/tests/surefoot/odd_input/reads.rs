//! What only reads a world.

use surefoot::{Aabb, DebugOptions, Ride, ShapeKind, capsule_ground_contact, sphere_ground_contact};

use super::{Arguments, try_calls};
use crate::hero::*;

impl Arguments<'_> {
    fn mover(&self) -> Mover {
        Mover::new(self.vector([0.5, 1.0, 0.0]), self.number(0.5), self.number(0.4))
            .with_up(self.vector(Vec3::Y))
    }

    fn bounds(&self) -> Aabb {
        Aabb::new(self.vector([-2.0; 3]), self.vector([2.0; 3]))
    }
}

#[test]
fn queries() {
    let all = Filter::default;
    try_calls! { |world, odd|
        world.cast_ray(odd.vector([0.1, 3.0, 0.0]), odd.vector([3.0, -4.0, 2.0]), all());
        world.cast_ray_all(odd.vector([-4.0, 3.0, 2.5]), odd.vector([1.0, -4.0, 0.0]), all());
        world.cast_shape(&Shape::cuboid(odd.vector([0.2; 3]))?, odd.pose(), odd.vector(-Vec3::Y), all());
        world.cast_shape(&Shape::cylinder(odd.number(0.2), odd.number(0.2))?, odd.pose(), odd.vector(Vec3::Z), all());
        world.cast_shape(&Shape::sphere(odd.number(0.2))?, odd.pose(), odd.vector(-Vec3::Y), all());
        world.overlap_shape(&Shape::cuboid(odd.vector([0.7; 3]))?, odd.pose(), all());
        world.overlap_point(odd.vector([1.0, 0.2, 0.0]), all());
        world.overlap_bounds(odd.bounds(), all());
        world.nearest_point(odd.vector([0.0, 3.0, 0.0]), odd.number(5.0), all());
        world.cast_mover(odd.mover(), odd.vector(-Vec3::Y), all());
        world.collide_mover(odd.mover(), odd.number(0.5), all());
        world.colliders().cast_shape_mover(&Shape::cuboid([0.2; 3])?, odd.pose(), odd.vector(-Vec3::Y), all());
        world.colliders().collide_shape_mover(&Shape::cylinder(0.2, 0.2)?, odd.pose(), odd.number(0.5), all());
        {
            let (mut hits, bodies, colliders) = (Vec::new(), [odd.body()], [odd.collider()]);
            let filter = all().without_body(odd.platform()).without_bodies(&bodies).without_colliders(&colliders);
            let accepts = filter.accepts(odd.collider(), world.colliders().iter().next().unwrap().1);
            world.colliders().cast_rays(&[(odd.vector(Vec3::Y), odd.vector(-Vec3::Y))], &mut hits, filter).map(|()| (hits, accepts))
        };
        world.predict_move(odd.character(), &odd.character_state(), odd.vector(Vec3::X));
        world.predict_carry(odd.character(), &odd.character_state(), Ride::new(odd.pose(), odd.pose(), odd.number(DT)));
        sphere_ground_contact(world.dynamics(), world.colliders(), odd.body(), odd.number(0.3), &odd.motor_config()?);
        capsule_ground_contact(world.dynamics(), world.colliders(), odd.body(), odd.number(0.1), odd.number(0.2), &MotorConfig::default());
        Ok(world.debug_lines(DebugOptions::default().with_region(odd.bounds())).last().copied());
    }
}

#[test]
fn lookups() {
    try_calls! { |world, odd|
        world.body(odd.body()).map(|body| body.pose());
        world.body(odd.body()).map(|body| {
            // These are arithmetic, which passes a NaN on.
            std::hint::black_box((body.velocity_at(odd.vector(Vec3::X)), body.inverse_mass_at(odd.vector(Vec3::X), odd.vector(Vec3::Y))));
        });
        Ok(world.dynamics().passed_by(odd.body()).len());
        {
            let unwanted = odd.collider();
            world.overlap_point(Vec3::ZERO, Filter::default().with_predicate(&|id, _| id != unwanted))
        };
        world.ignored(odd.body()).map(<[_]>::len);
        Ok((world.motors().count(), world.motor(odd.body()).is_ok(), world.colliders().try_get(odd.collider()).is_some()));
        world.collider(odd.collider()).map(|collider| collider.pose());
        world.constraint(odd.constraint()).map(|row| row.force());
        world.joint(odd.joint()).map(|joint| joint.motor_force());
        world.read_joint(odd.joint());
        world.character(odd.character()).map(|character| character.pose());
        world.character_body(odd.character());
        world.is_character_enabled(odd.character());
        world.ground_turn(odd.character());
        world.floating(odd.floating()).map(|floating| floating.body());
        world.floating_torso(odd.floating()).map(|torso| torso.pose());
        Ok((world.character_of(odd.body()), world.floating_of(odd.body()), world.sensor_visitors(odd.collider()).count()));
        Ok(world.step_constraint_force(odd.integer(0) as usize));
        Ok(world.colliders().iter().map(|(_, collider)| match collider.shape().kind() {
            ShapeKind::Mesh(mesh) if mesh.corners(odd.integer(0) as u32).is_some() => Voxel::Solid(mesh.material(odd.integer(0) as u32)),
            ShapeKind::HeightField(field) => Voxel::Solid(field.material(odd.cell().map(|i| i as u32)[..2].try_into().unwrap())),
            ShapeKind::Voxels(grid) => grid.get(odd.cell()),
            _ => Voxel::Empty,
        }).collect::<Vec<_>>());
        {
            let mut history = History::new(odd.integer(4) as usize);
            history.save(world);
            Ok(history.get(odd.integer(60) as u64).is_ok())
        };
    }
}
