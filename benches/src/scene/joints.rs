//! Joined bodies.

use surefoot::{Pose, Quat, Vec3};

use super::{SEED, Size, count, empty, floor, grid, lattice, on_terrain};
use crate::random::Random;
use crate::{Body, Description, Ground, Joint, JointKind, Solid, Timed};

/// The net starts level, and swings down from its first row.
pub(super) fn net(size: Size) -> Description {
    const PITCH: f64 = 0.5;
    let side = count(40, size.bodies.sqrt());
    let reach = 1.25 * f64::from(side) * PITCH + 1.0;
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for (child, (column, row)) in grid(side).enumerate() {
        let place =
            Vec3::new((f64::from(column) - f64::from(side) / 2.0) * PITCH, reach, f64::from(row) * PITCH);
        bodies.push(Body { solid: Solid::Sphere { radius: 0.4 * PITCH }, pose: Pose::at(place) });
        let ball = |parent, axis: Vec3| Joint {
            parent,
            child,
            anchor: place - axis * (PITCH / 2.0),
            axis,
            kind: JointKind::Ball,
        };
        joints.push(ball(child.checked_sub(side as usize), Vec3::Z));
        if column > 0 {
            joints.push(ball(Some(child - 1), Vec3::X));
        }
    }
    Description { blocks: vec![floor(reach)], bodies, joints, fence: reach, ..empty(Timed::Step) }
}

pub(super) fn ragdolls(size: Size) -> Description {
    const PITCH: f64 = 2.5;
    let side = count(8, size.bodies.sqrt());
    let mut scene = on_terrain(size, f64::from(side) * PITCH / 2.0);
    let mut random = Random::new(SEED);
    for [x, z] in lattice(side, PITCH) {
        let pose = Pose::new([x, Ground::Hills.height(x, z) + 1.3, z], random.rotation());
        let first = scene.bodies.len();
        for bone in skeleton() {
            let child = scene.bodies.len();
            scene.bodies.push(bone.body(pose));
            scene.joints.extend(bone.joint.map(|(parent, axis, kind)| Joint {
                parent: Some(first + parent),
                child,
                anchor: pose * bone.root,
                axis: pose.rotation * axis,
                kind,
            }));
        }
    }
    scene
}

/// A capsule whose ends are at `root` and `tip`.
struct Bone {
    root: Vec3,
    tip: Vec3,
    radius: f64,
    /// The bone that holds its root, and the joint's axis and kind.
    joint: Option<(usize, Vec3, JointKind)>,
}

impl Bone {
    fn body(&self, ragdoll: Pose) -> Body {
        let along = self.tip - self.root;
        let rotation = Quat::from_rotation_arc(Vec3::Y, along / along.length());
        Body {
            solid: Solid::Capsule { half_height: along.length() / 2.0 - self.radius, radius: self.radius },
            pose: ragdoll * Pose::new(self.root + along / 2.0, rotation),
        }
    }
}

/// Eleven bones about the hips, 1.8 m tall, with the arms held out and the face towards +z.
fn skeleton() -> Vec<Bone> {
    use JointKind::{Cone, Hinge};
    let bone = |root: [f64; 2], tip: [f64; 2], radius, joint| {
        let [root, tip] = [root, tip].map(|[x, y]| Vec3::new(x, y, 0.0));
        Bone { root, tip, radius, joint }
    };
    let (pelvis, chest) = (0, 1);
    let mut bones = vec![
        bone([0.0, -0.08], [0.0, 0.22], 0.13, None),
        bone([0.0, 0.22], [0.0, 0.62], 0.15, Some((pelvis, Vec3::Y, Cone(0.5)))),
        bone([0.0, 0.62], [0.0, 0.88], 0.1, Some((chest, Vec3::Y, Cone(0.7)))),
    ];
    for side in [1.0, -1.0] {
        let (upper_arm, thigh) = (bones.len(), bones.len() + 2);
        let [shoulder, elbow, hand] = [0.16, 0.48, 0.84].map(|x| [side * x, 0.52]);
        let [hip, knee, foot] = [-0.04, -0.48, -0.92].map(|y| [side * 0.1, y]);
        bones.extend([
            bone(shoulder, elbow, 0.065, Some((chest, Vec3::X * side, Cone(1.4)))),
            bone(elbow, hand, 0.06, Some((upper_arm, Vec3::Y * -side, Hinge(2.3)))),
            bone(hip, knee, 0.085, Some((pelvis, -Vec3::Y, Cone(1.0)))),
            bone(knee, foot, 0.07, Some((thigh, Vec3::X, Hinge(2.3)))),
        ]);
    }
    bones
}
