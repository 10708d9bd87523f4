//! Shows what an engine's speed cost in accuracy. It goes by the bodies' poses alone, and so is the same for all.

use std::collections::BTreeSet;

use parry3d_f64::bounding_volume::BoundingVolume;
use parry3d_f64::query::contact;
use parry3d_f64::shape::SharedShape;
use surefoot::{Pose, Vec3};

use crate::Description;
use crate::referee::{self, Surface};

/// How far bodies went into each other, and joints came apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// The deepest overlap of a dynamic body with any body or triangle that it is not joined to.
    pub overlap: Deviation,
    /// The widest gap between a joint's two anchors, if there are joints.
    pub joint_gap: Option<Deviation>,
}

/// A length that should be zero, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deviation {
    /// In the last sample.
    pub end: f64,
    /// In the worst sample, which is mostly one of an impact.
    pub worst: f64,
}

impl Quality {
    /// Judges samples of the dynamic bodies' poses. A scene without any has no quality.
    pub fn of(description: &Description, samples: &[Vec<Pose>]) -> Option<Self> {
        description.dynamic_bodies().next()?;
        let over_samples = |measure: &dyn Fn(&[Pose]) -> f64| {
            let lengths = samples.iter().map(|poses| measure(poses));
            lengths
                .fold(Deviation::default(), |past, end| Deviation { end, worst: libm::fmax(past.worst, end) })
        };
        let solids = Solids::new(description);
        let widest_gap = |poses: &[Pose]| joint_gaps(description, poses).into_iter().fold(0.0, libm::fmax);
        Some(Self {
            overlap: over_samples(&|poses| solids.deepest_overlap(poses)),
            joint_gap: (!description.joints.is_empty()).then(|| over_samples(&widest_gap)),
        })
    }
}

pub(crate) fn joint_gaps(description: &Description, poses: &[Pose]) -> Vec<f64> {
    let bodies: Vec<_> = description.dynamic_bodies().collect();
    let gaps = description.joints.iter().map(|joint| {
        let [on_parent, on_child] = joint.local_frames(&bodies, Vec3::X).map(|frame| frame.position);
        let held_at = joint.parent.map_or(on_parent, |parent| poses[parent] * on_parent);
        (poses[joint.child] * on_child - held_at).length()
    });
    gaps.collect()
}

struct Solids {
    /// The dynamic bodies' shapes, and then the static ones.
    shapes: Vec<SharedShape>,
    static_poses: Vec<Pose>,
    joined: BTreeSet<[usize; 2]>,
}

impl Solids {
    fn new(description: &Description) -> Self {
        let bodies = description.dynamic_bodies().chain(description.static_bodies());
        let mut shapes: Vec<_> = bodies.map(|body| referee::shape(&body.solid)).collect();
        let mut static_poses: Vec<_> = description.static_bodies().map(|body| body.pose).collect();
        if let Some(mesh) = &description.mesh {
            shapes.push(SharedShape::new(Surface::new(mesh).0));
            static_poses.push(Pose::IDENTITY);
        }
        let pairs = description.joints.iter().filter_map(|joint| Some([joint.parent?, joint.child]));
        Self { shapes, static_poses, joined: pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect() }
    }

    fn deepest_overlap(&self, dynamic_poses: &[Pose]) -> f64 {
        let poses: Vec<_> =
            dynamic_poses.iter().chain(&self.static_poses).copied().map(referee::pose).collect();
        let bounds: Vec<_> =
            self.shapes.iter().zip(&poses).map(|(shape, pose)| shape.compute_aabb(pose)).collect();
        (0..dynamic_poses.len())
            .flat_map(|a| (a + 1..poses.len()).map(move |b| [a, b]))
            .filter(|&[a, b]| bounds[a].intersects(&bounds[b]) && !self.joined.contains(&[a, b]))
            .filter_map(|[a, b]| {
                contact(&poses[a], &*self.shapes[a], &poses[b], &*self.shapes[b], 0.0)
                    .expect("parry has contacts for a convex shape against any other")
            })
            .fold(0.0, |deepest, contact| if -contact.dist > deepest { -contact.dist } else { deepest })
    }
}
