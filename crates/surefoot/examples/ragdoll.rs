//! A ragdoll of eleven capsules takes over from a running character, and falls down stairs. Another holds a pose.
//!
//! With a file's name it records both, which the playground can play.

use std::error::Error;

use surefoot::prelude::*;
use surefoot::{JointChange, JointSpring, JournalOptions, Result};

const DT: f64 = 1.0 / 60.0;
/// How far a joint may be past its limits in a blow, in radians.
const GIVE: f64 = 0.25;

/// A capsule from `root` to `tip`, each a distance to the side and a height over the hips.
struct Bone {
    root: [f64; 2],
    tip: [f64; 2],
    radius: f64,
    /// The bone that holds it, and how far it may swing and twist.
    joint: Option<(usize, f64, f64)>,
}

fn skeleton() -> Vec<Bone> {
    let bone = |root, tip, radius, joint| Bone { root, tip, radius, joint };
    let (pelvis, chest) = (0, 1);
    let mut bones = vec![
        bone([0.0, -0.08], [0.0, 0.22], 0.13, None),
        bone([0.0, 0.22], [0.0, 0.62], 0.15, Some((pelvis, 0.5, 0.4))),
        bone([0.0, 0.62], [0.0, 0.88], 0.1, Some((chest, 0.7, 0.9))),
    ];
    for side in [1.0, -1.0] {
        let (upper_arm, thigh) = (bones.len(), bones.len() + 2);
        bones.extend([
            bone([0.17 * side, 0.52], [0.48 * side, 0.52], 0.06, Some((chest, 1.5, 0.8))),
            bone([0.48 * side, 0.52], [0.82 * side, 0.52], 0.055, Some((upper_arm, 1.4, 0.5))),
            bone([0.1 * side, -0.04], [0.1 * side, -0.47], 0.085, Some((pelvis, 1.0, 0.4))),
            bone([0.1 * side, -0.47], [0.1 * side, -0.9], 0.07, Some((thigh, 1.0, 0.2))),
        ]);
    }
    bones
}

struct Ragdoll {
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
}

impl Ragdoll {
    /// It stands with its arms out, and faces +x.
    fn new(world: &mut World, hips: Vec3, velocity: Vec3) -> Result<Self> {
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        for Bone { root, tip, radius, joint } in skeleton() {
            let [root, tip] = [root, tip].map(|[side, height]| hips + Vec3::new(0.0, height, side));
            let along = (tip - root).normalize_or_zero();
            let flesh = ColliderDef::new(Shape::capsule(0.5 * root.distance(tip) - radius, radius)?)
                .with_rolling_resistance(0.1);
            // Every body is upright and only its capsule is turned, so a pose is about the world's axes.
            let body =
                BodyDef::dynamic().at(root.lerp(tip, 0.5)).with_velocity(velocity).with_angular_damping(0.5);
            let body = world.create_body(
                body.with_collider(flesh.with_rotation(Quat::from_rotation_arc(Vec3::Y, along))),
            )?;
            if let Some((parent, swing, twist)) = joint {
                let def = JointDef::ball(body, root).with_other(bodies[parent]).with_axis(along);
                joints
                    .push(world.create_joint(def.with_limits(0.0, swing).with_twist_limits(-twist, twist))?);
            }
            bodies.push(body);
        }
        Ok(Self { bodies, joints })
    }

    fn check_limits(&self, world: &View) -> Result<()> {
        for &id in &self.joints {
            let (def, now) = (world.joint(id)?.def(), world.read_joint(id)?);
            let [swing, twist] =
                [def.limits, def.twist_limits].map(|limits| limits.map_or(0.0, |[_, most]| most));
            assert!(
                now.swing < swing + GIVE && now.angle.abs() < twist + GIVE && now.distance < 0.05,
                "{id} is at {now:?}"
            );
        }
        Ok(())
    }
}

fn falls_down_stairs(world: &mut World) -> Result<()> {
    for step in 0..12 {
        let (end, top) = (0.3 * f64::from(step), 2.4 - 0.2 * f64::from(step));
        world.create_body(
            BodyDef::fixed().at([end - 4.0, top - 0.1, 0.0]).with_shape(Shape::cuboid([4.0, 0.1, 2.0])?),
        )?;
    }
    let (hero, mut walker) =
        (world.create_character(CharacterDef::default().at([-4.0, 3.33, 0.0]))?, Walker::default());
    while world.character(hero)?.position().x < -0.3 {
        let request = walker.plan([5.0, 0.0, 0.0], false, DT)?;
        walker.absorb(&world.move_character(hero, request)?);
        world.step(DT, 4)?;
    }
    let hips = world.character(hero)?.position();
    world.destroy_character(hero)?;
    let doll = Ragdoll::new(world, hips, walker.velocity())?;
    assert!(
        (world.body(doll.bodies[0])?.velocity().x - 5.0).abs() < 0.01,
        "it did not take the walker's velocity"
    );

    for _ in 0..600 {
        world.step(DT, 4)?;
        doll.check_limits(world)?;
    }
    let pelvis = world.body(doll.bodies[0])?;
    assert!(
        pelvis.position().y < 1.0 && pelvis.is_sleeping(),
        "it is at {}, and moves at {}",
        pelvis.position(),
        pelvis.velocity()
    );
    Ok(())
}

fn holds_a_pose(world: &mut World) -> Result<()> {
    let hips = Vec3::new(6.0, 1.3, 2.0);
    let doll = Ragdoll::new(world, hips, Vec3::ZERO)?;
    world.create_joint(JointDef::fixed(doll.bodies[0], hips))?;
    let (raised_arm, kicking_leg) = (Quat::from_rotation_x(-0.8), Quat::from_rotation_z(0.7));
    for (index, &joint) in doll.joints.iter().enumerate() {
        let pose = [(2, raised_arm), (4, kicking_leg)].into_iter().find(|&(posed, _)| posed == index);
        let motor = JointSpring::new(20.0)
            .with_pose(pose.map_or(Quat::IDENTITY, |(_, pose)| pose))
            .with_max_force(300.0);
        world.change_joint(joint, JointChange::Spring(Some(motor)))?;
    }
    (0..180).try_for_each(|_| world.step(DT, 4))?;
    for (bone, pose) in [(2, Quat::IDENTITY), (4, raised_arm), (6, kicking_leg), (8, Quat::IDENTITY)] {
        let error = (world.body(doll.bodies[bone])?.rotation() * pose.inverse()).to_scaled_axis().length();
        assert!(error < 0.1, "bone {bone} is {error} radians from its pose");
    }
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let mut world = World::default();
    if let Some(path) = std::env::args_os().nth(1) {
        world.record_to_file(path, JournalOptions::default().with_auto_confirm(true))?;
    }
    world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([12.0, 0.5, 6.0])?))?;
    falls_down_stairs(&mut world)?;
    holds_a_pose(&mut world)?;
    println!("One ragdoll fell down the stairs and sleeps, and another holds its pose.");
    Ok(world.finish_recording()?)
}
