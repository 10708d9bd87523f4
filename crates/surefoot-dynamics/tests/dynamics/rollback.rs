use surefoot_collision::Colliders;
use surefoot_core::{BodyId, Reader, State, StateHash, Writer};
use surefoot_dynamics::{BodyChange, BodyDef, BodyType, ConstraintDef, Dynamics, JointDef};
use surefoot_math::{Pose, Vec3, sin};

use crate::fixture::*;

const TICKS: u64 = 240;

impl Lab {
    /// A new world made from this one's bytes.
    pub fn reloaded(&self) -> Self {
        let mut out = Writer::new();
        self.colliders.write(&mut out);
        self.dynamics.write(&mut out);
        let (bytes, blocks) = (out.take_bytes(), out.take_blocks());
        let (colliders, dynamics): (Colliders, Dynamics) =
            Reader::new(&bytes).with_blocks(&blocks).whole().unwrap();
        dynamics.validate(&colliders).unwrap();
        Self { colliders, dynamics, ..Self::default() }
    }

    fn keyed(&self, key: u64) -> BodyId {
        self.dynamics.find_body(key).unwrap()
    }

    /// One tick of a script in which bodies come, go, sleep and wake.
    fn play(&mut self) -> [StateHash; 2] {
        let (tick, paddle, door) = (self.dynamics.step_count(), self.keyed(100), self.keyed(101));
        match tick {
            100 => self.destroy(self.keyed(0)),
            110 => _ = self.add(dynamic(sphere(0.1), [0.0, 1.0, 2.0]).with_velocity([80.0, 0.0, 0.0])),
            120..150 => {
                self.change(paddle, BodyChange::Target(Pose::at([0.1 * (tick - 119) as f64, 0.5, 2.0])))
            }
            160 => self.change(self.keyed(3), BodyChange::Type(BodyType::Static)),
            170 | 180 => self.change(self.keyed(4), BodyChange::Enabled(tick == 180)),
            190 => self.change(self.keyed(5), BodyChange::Sleep),
            200.. => {
                _ = self
                    .dynamics
                    .add_step_constraint(ConstraintDef::angular(door, Vec3::Y).with_force_limit(9.0))
            }
            _ => {}
        }
        self.run(1);
        self.hash()
    }
}

fn playground(count: u64) -> Lab {
    let mut lab = Lab::floored();
    lab.add(fixed(grid(16, 16, |x, z| 0.1 + 0.1 * sin(x) * sin(z)), Vec3::ZERO));
    lab.add(BodyDef::kinematic().at([0.0, 0.5, 2.0]).with_collider(cuboid([0.1, 0.5, 2.0])).with_key(100));
    let door = lab.add(dynamic(cuboid([0.5, 0.5, 0.05]), [-3.0, 1.0, 0.0]).with_key(101));
    lab.dynamics
        .create_joint(
            JointDef::hinge(door, [-3.5, 1.0, 0.0], Vec3::Y).with_motor(1.0, 50.0).with_limits(0.0, 2.0),
        )
        .unwrap();
    for (index, shape) in (0..count).zip(convex_shapes().into_iter().cycle()) {
        let place =
            [1.0 + 1.5 * (index / 6) as f64, 0.7 + (index % 2) as f64, 1.0 + 1.5 * (index / 2 % 3) as f64];
        let def = dynamic(shape, place).with_angular_damping(4.0);
        lab.add(if index < 100 { def.with_key(index) } else { def });
    }
    lab
}

fn straight(count: u64) -> Vec<[StateHash; 2]> {
    let mut lab = playground(count);
    (0..TICKS).map(|_| lab.play()).collect()
}

#[test]
fn running_ahead_and_restoring_at_every_tick_changes_nothing() {
    let (mut lab, mut saved, mut slept) = (playground(18), Lab::default(), false);
    for wanted in straight(18) {
        saved.colliders.clone_from(&lab.colliders);
        saved.dynamics.clone_from(&lab.dynamics);
        lab.change(lab.keyed(7), BodyChange::Velocity(Vec3::splat(9.0)));
        lab.add(dynamic(cube(1.0), [2.0, 1.0, 2.0]));
        lab.run(2);
        lab.colliders.clone_from(&saved.colliders);
        lab.dynamics.clone_from(&saved.dynamics);
        assert_eq!(lab.play(), wanted);
        slept |= lab.dynamics.step_count() < 110 && lab.dynamics.bodies().any(|(_, body)| body.is_sleeping());
    }
    assert!(slept);
}

#[test]
fn resuming_from_bytes_at_every_tick_changes_nothing() {
    let mut lab = playground(18);
    for wanted in straight(18) {
        lab = lab.reloaded();
        assert_eq!(lab.play(), wanted);
    }
}

#[cfg(feature = "parallel")]
#[test]
fn threads_change_nothing() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| straight(600))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn an_island_has_the_same_bits_whatever_its_ids() {
    let play = |is_reversed: bool| {
        let mut lab = Lab::default();
        let mut defs: Vec<_> = (0..20_u8)
            .zip(convex_shapes().into_iter().cycle())
            .map(|(index, shape)| {
                dynamic(
                    shape,
                    [0.3 * sin(index.into()), 0.5 + 0.9 * f64::from(index), 0.1 * f64::from(index % 3)],
                )
            })
            .chain([
                floor(),
                fixed(cuboid([0.1, 9.0, 9.0]), [1.0, 0.0, 0.0]),
                fixed(cuboid([0.1, 9.0, 9.0]), [-1.0, 0.0, 0.0]),
            ])
            .zip(0..)
            .map(|(def, key)| def.with_key(key))
            .collect();
        let mut keys: Vec<u64> = (1..5).collect();
        if is_reversed {
            defs.reverse();
            keys.reverse();
            defs.insert(7, dynamic(cube(0.5), [30.0, 9.0, 0.0]).with_velocity([40.0, 0.0, 0.0]));
        }
        defs.into_iter().for_each(|def| _ = lab.add(def));
        for key in keys {
            let (hub, other) = (lab.keyed(0), lab.keyed(key));
            let rope =
                JointDef::distance(hub, lab.position(hub), lab.position(other)).with_limits(0.0, key as f64);
            lab.dynamics
                .create_joint(rope.with_other(other).with_collide_connected(true).with_key(key))
                .unwrap();
        }
        lab.run(200);
        Vec::from_iter((0..20).map(|key| lab.body(lab.keyed(key)).pose()))
    };
    assert_eq!(play(false), play(true));
}

#[test]
fn too_many_pairs_are_refused_until_the_bodies_are_gone() {
    let mut lab = Lab::default();
    let crowd: Vec<_> = (0..1500).map(|_| lab.add(dynamic(cube(0.5), Vec3::ZERO))).collect();
    let before = lab.hash();
    let error = lab.dynamics.step(&mut lab.colliders, &mut lab.workspace, DT, 4).unwrap_err();
    assert!(error.to_string().contains("more than 1048576"), "{error}");
    assert_eq!(lab.hash(), before);
    for (index, &id) in crowd.iter().enumerate() {
        lab.change(id, BodyChange::Teleport(Pose::at([2.0 * index as f64, 0.0, 0.0])));
    }
    lab.run(1);
    assert_eq!(lab.dynamics.step_count(), 1);
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let mut lab = playground(8);
    (0..105).for_each(|_| _ = lab.play());
    lab.change(lab.keyed(7), BodyChange::Wake);
    let mut out = Writer::new();
    lab.dynamics.write(&mut out);
    let (bytes, mut accepted) = (out.take_bytes(), 0);
    for (index, flip) in (0..bytes.len()).flat_map(|index| [(index, 0x01), (index, 0x40)]) {
        let mut damaged = bytes.clone();
        damaged[index] ^= flip;
        let Ok(dynamics) = Reader::new(&damaged).whole::<Dynamics>() else { continue };
        if dynamics.validate(&lab.colliders).is_ok() {
            let mut resumed = Lab { colliders: lab.colliders.clone(), dynamics, ..Lab::default() };
            resumed.dynamics.set_gravity([0.0, -9.0, 0.0]).unwrap();
            resumed.run(1);
            resumed.dynamics.write(&mut out);
            assert!(Reader::new(&out.take_bytes()).whole::<Dynamics>().is_ok(), "byte {index} made a NaN");
            accepted += 1;
        }
    }
    assert!((1..2 * bytes.len()).contains(&accepted));
}
