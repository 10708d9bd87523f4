use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot_collision::{ColliderDef, Shape};
use surefoot_core::{ErrorKind, Result, limits};
use surefoot_dynamics::{BodyChange, BodyDef, BodyType, ConstraintDef, JointChange, JointDef, Locks};
use surefoot_math::{Pose, Quat, Vec3};

use crate::fixture::*;

const NAN: Vec3 = Vec3::splat(f64::NAN);

impl Lab {
    #[track_caller]
    fn refuses<T>(&mut self, kind: ErrorKind, field: &str, call: impl FnOnce(&mut Self) -> Result<T>) {
        let before = self.hash();
        let error = call(self).err().expect("the call is refused");
        assert_eq!((error.kind(), error.field()), (kind, field), "{error}");
        assert_eq!(self.hash(), before);
    }
}

#[test]
fn a_bad_body_is_refused() {
    let mut lab = Lab::default();
    lab.add(floor().with_key(1));
    let ball = || dynamic(sphere(0.5), Vec3::ZERO);
    let twin = sphere(0.5).with_key(2);
    for (field, def) in [
        ("position", ball().at(NAN)),
        ("rotation", ball().with_rotation([0.0; 4])),
        ("velocity", ball().with_velocity(NAN)),
        ("mass", ball().with_mass(0.0)),
        ("angular_damping", ball().with_angular_damping(-1.0)),
        ("gravity_scale", ball().with_gravity_scale(f64::INFINITY)),
        ("friction", ball().with_collider(sphere(0.5).with_friction(-1.0))),
        ("shape", ball().with_collider(mesh_box([1.0; 3]))),
        ("key", ball().with_key(1)),
        ("key", ball().with_collider(twin.clone()).with_collider(twin.clone())),
    ] {
        lab.refuses(ErrorKind::Invalid, field, |lab| lab.dynamics.create_body(&mut lab.colliders, def));
    }
}

#[test]
fn a_bad_change_is_refused() {
    let mut lab = Lab::default();
    let level = lab.add(fixed(mesh_box([5.0, 0.5, 5.0]), [0.0, -0.5, 0.0]));
    let [ball, gone] = [0.0, 3.0].map(|x| lab.add(dynamic(sphere(0.5), [x, 0.5, 0.0])));
    lab.destroy(gone);
    lab.run(60);
    for (kind, field, body, change) in [
        (ErrorKind::Stale, "body", gone, BodyChange::Wake),
        (ErrorKind::Invalid, "force", ball, BodyChange::Force { force: NAN, point: None }),
        (ErrorKind::Invalid, "point", ball, BodyChange::Impulse { impulse: Vec3::X, point: Some(NAN) }),
        (ErrorKind::Limit, "velocity", ball, BodyChange::Velocity(Vec3::X * 1e9)),
        (ErrorKind::State, "target", ball, BodyChange::Target(Pose::IDENTITY)),
        (ErrorKind::State, "velocity", level, BodyChange::Velocity(Vec3::X)),
        (ErrorKind::Invalid, "shape", level, BodyChange::Type(BodyType::Dynamic)),
    ] {
        lab.refuses(kind, field, |lab| lab.dynamics.change_body(&mut lab.colliders, body, change));
    }
    let own = lab.body(ball).colliders()[0];
    lab.refuses(ErrorKind::Invalid, "density", |lab| {
        lab.dynamics.replace_collider(&mut lab.colliders, own, sphere(1.0).with_density(-1.0))
    });
    lab.refuses(ErrorKind::Invalid, "gravity", |lab| lab.dynamics.set_gravity(NAN));
    for (kind, field, dt, substeps) in [
        (ErrorKind::Invalid, "dt", 0.0, 4),
        (ErrorKind::Invalid, "dt", f64::NAN, 4),
        (ErrorKind::Invalid, "substeps", DT, 0),
        (ErrorKind::Limit, "substeps", DT, 65),
    ] {
        lab.refuses(kind, field, |lab| {
            lab.dynamics.step(&mut lab.colliders, &mut lab.workspace, dt, substeps)
        });
    }
}

#[test]
fn a_bad_row_or_joint_is_refused() {
    let mut lab = Lab::default();
    let ball = lab.add(dynamic(sphere(0.5), Vec3::ZERO));
    let row = ConstraintDef::linear(ball, Vec3::X);
    for (field, def) in [
        ("other", row.with_other(ball)),
        ("axis", ConstraintDef::angular(ball, Vec3::ZERO)),
        ("min_force", row.with_force_limit(-1.0)),
        ("max_force", row.with_max_force(f64::NAN)),
        ("target_velocity", row.with_target_velocity(f64::INFINITY)),
    ] {
        lab.refuses(ErrorKind::Invalid, field, |lab| lab.dynamics.create_constraint(def));
        lab.refuses(ErrorKind::Invalid, field, |lab| lab.dynamics.add_step_constraint(def));
    }
    let hinge = JointDef::hinge(ball, Vec3::ZERO, Vec3::Y);
    for (field, def) in [
        ("other", hinge.with_other(ball)),
        ("anchor", JointDef::ball(ball, NAN)),
        ("limits", hinge.with_limits(1.0, -1.0)),
        ("max_force", hinge.with_motor(1.0, -1.0)),
        ("motor", JointDef::fixed(ball, Vec3::ZERO).with_motor(1.0, 1.0)),
    ] {
        lab.refuses(ErrorKind::Invalid, field, |lab| lab.dynamics.create_joint(def));
    }
    let hinge = lab.dynamics.create_joint(hinge).unwrap();
    lab.refuses(ErrorKind::Limit, "limits", |lab| {
        lab.dynamics.change_joint(hinge, JointChange::Limits(Some([0.0, 4.0])))
    });
    lab.destroy(ball);
    lab.refuses(ErrorKind::Stale, "joint", |lab| lab.dynamics.destroy_joint(hinge));
}

fn one_of<T: Clone + std::fmt::Debug + 'static>(values: &[T]) -> impl Strategy<Value = T> + use<T> {
    proptest::sample::select(values.to_vec())
}

fn extreme_body() -> impl Strategy<Value = BodyDef> {
    let size = || one_of(&[limits::MIN_SHAPE_SIZE, 0.5, 0.5, limits::MAX_SHAPE_SIZE]);
    let shape = (0..5, size(), size()).prop_map(|(kind, a, b)| match kind {
        0 => Shape::sphere(a).unwrap(),
        1 => Shape::capsule(a, b).unwrap(),
        2 => Shape::cylinder(a, b).unwrap(),
        3 => hull_box([0.5, 0.01, 2.0]).shape,
        _ => Shape::cuboid([a, b, b]).unwrap(),
    });
    let surface = (
        one_of(&[0.0, limits::MAX_FRICTION]),
        one_of(&[0.0, 1.0]),
        one_of(&[0.0, 1e-300, limits::MAX_DENSITY]),
    );
    let motion = (one_of(&[0.0, 0.3, limits::MAX_POSITION]), one_of(&[0.0, limits::MAX_SPEED]), 0.0..3.0);
    let mass = one_of(&[None, Some(limits::MIN_MASS), Some(limits::MAX_MASS)]);
    (shape, surface, motion, mass, any::<[[bool; 3]; 2]>()).prop_map(
        |(shape, (friction, bounce, density), (place, speed, angle), mass, [along, about])| {
            let collider = ColliderDef::new(shape)
                .with_friction(friction)
                .with_restitution(bounce)
                .with_density(density);
            let mut def = dynamic(collider, Vec3::splat(place)).with_velocity(Vec3::splat(speed));
            (def.mass, def.locks) = (mass, Locks::new(along, about));
            def.with_rotation(Quat::from_axis_angle([1.0, 2.0, 3.0], angle))
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn input_at_the_limits_leaves_a_state_that_reads_back(
        defs in proptest::collection::vec(extreme_body(), 2..5),
        dt in one_of(&[limits::MIN_DT, DT, limits::MAX_DT]),
        force in one_of(&[0.0, limits::MAX_FORCE]),
        reach in one_of(&[0.0, 1.0, limits::MAX_POSITION]),
    ) {
        let mut lab = Lab::floored();
        lab.add(fixed(grid(4, 4, |x, z| x * z), Vec3::ZERO));
        let ids: Vec<_> = defs.into_iter().map(|def| lab.add(def)).collect();
        let hinge = JointDef::hinge(ids[0], Vec3::X * reach, Vec3::Y).with_other(ids[1]);
        lab.dynamics.create_joint(hinge.with_limits(0.0, 1.0).with_motor(limits::MAX_SPEED, force)).unwrap();
        for &id in ids.iter().cycle().take(6) {
            lab.change(id, BodyChange::Force { force: Vec3::splat(force), point: Some(Vec3::Y * reach) });
            lab.dynamics.add_step_constraint(ConstraintDef::angular(id, Vec3::X).with_min_force(force)).unwrap();
            lab.dynamics.step(&mut lab.colliders, &mut lab.workspace, dt, 2).unwrap();
            prop_assert_eq!(lab.reloaded().hash(), lab.hash());
        }
    }
}
