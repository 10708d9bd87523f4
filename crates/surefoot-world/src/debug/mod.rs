//! Coloured segments that show what the simulation sees, for any renderer to draw.

mod outline;
mod voxels;

use std::ops::ControlFlow;

use surefoot_collision::internal::Frame;
use surefoot_collision::{Collider, Mobility, Part, ShapeKind};
use surefoot_math::{Aabb, Vec3};

use crate::View;

/// How long normals and axes are drawn, in metres.
const ARROW: f64 = 0.3;

/// What a debug line shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugKind {
    /// The outline of a static collider.
    Static,
    /// The outline of a kinematic body.
    Kinematic,
    /// The outline of a dynamic body that is awake.
    Awake,
    /// The outline of a dynamic body that sleeps.
    Asleep,
    /// The outline of a kinematic character.
    Character,
    /// The outline of a sensor.
    Sensor,
    /// The normal at a point of contact.
    Contact,
    /// A constraint's axis, or the arms and the axis of a joint.
    Constraint,
    /// The normal of a character's ground.
    Ground,
    /// The outline of a body of water, and its flow in a second along the middle of its surface.
    Fluid,
}

/// One segment, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// What it shows.
    pub kind: DebugKind,
}

impl DebugLine {
    /// Red, green and blue from 0 to 1, by kind.
    pub fn color(&self) -> [f32; 3] {
        match self.kind {
            DebugKind::Static => [0.55, 0.55, 0.55],
            DebugKind::Kinematic => [0.3, 0.55, 1.0],
            DebugKind::Awake => [1.0, 0.65, 0.2],
            DebugKind::Asleep => [0.55, 0.42, 0.28],
            DebugKind::Character => [0.2, 0.9, 0.9],
            DebugKind::Sensor => [0.95, 0.95, 0.3],
            DebugKind::Contact => [1.0, 0.2, 0.2],
            DebugKind::Constraint => [0.85, 0.4, 1.0],
            DebugKind::Fluid => [0.2, 0.6, 0.95],
            DebugKind::Ground => [0.2, 1.0, 0.3],
        }
    }
}

/// Which debug lines to make. By default, all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugOptions {
    /// The outlines of colliders.
    pub shapes: bool,
    /// The contacts of bodies.
    pub contacts: bool,
    /// Constraints and joints.
    pub constraints: bool,
    /// Characters' ground normals.
    pub grounds: bool,
    /// Only what is near this box. A large level has millions of lines.
    pub region: Option<Aabb>,
}

impl Default for DebugOptions {
    fn default() -> Self {
        Self { shapes: true, contacts: true, constraints: true, grounds: true, region: None }
    }
}

impl DebugOptions {
    surefoot_core::setters! {
        with_shapes => shapes: bool,
        with_contacts => contacts: bool,
        with_constraints => constraints: bool,
        with_grounds => grounds: bool,
        with_region => region: some Aabb,
    }
}

impl View {
    /// Coloured segments for shapes, contacts, constraints and ground normals, in no fixed order.
    ///
    /// All of a large level may not fit in memory: name a [region](DebugOptions::region), or use
    /// [`for_each_debug_line`](Self::for_each_debug_line).
    pub fn debug_lines(&self, options: DebugOptions) -> Vec<DebugLine> {
        let mut lines = Vec::new();
        self.for_each_debug_line(options, |line| lines.push(line));
        lines
    }

    /// Hands over the [debug lines](Self::debug_lines) one by one, and keeps none.
    pub fn for_each_debug_line(&self, options: DebugOptions, mut visit: impl FnMut(DebugLine)) {
        let mut draw = |kind: DebugKind, from: Vec3, to: Vec3| {
            if options.region.is_none_or(|region| region.intersects(&Aabb::of_points([from, to]))) {
                visit(DebugLine { from, to, kind });
            }
        };
        if options.shapes {
            for (_, collider) in self.colliders.iter().filter(|(_, collider)| collider.is_enabled()) {
                let kind = self.kind_of(collider);
                outline_collider(collider, options.region, &mut |from, to| draw(kind, from, to));
                if let Some(fluid) = &collider.def().fluid {
                    let middle = collider.pose() * (Vec3::Y * collider.shape().bounds().max.y);
                    draw(kind, middle, middle + collider.owner().pose.rotation * fluid.flow);
                }
            }
        }
        if options.contacts {
            self.dynamics.contacts().for_each(|contact| {
                draw(DebugKind::Contact, contact.point, contact.point + contact.normal * ARROW)
            });
        }
        if options.constraints {
            self.draw_constraints(&mut |from, to| draw(DebugKind::Constraint, from, to));
        }
        if options.grounds {
            for ground in self.characters().filter_map(|(_, character)| character.ground()) {
                draw(DebugKind::Ground, ground.point, ground.point + ground.normal * ARROW);
            }
            for ground in self.floatings().filter_map(|(_, floating)| floating.ground()) {
                draw(DebugKind::Ground, ground.point(), ground.point() + ground.normal() * ARROW);
            }
        }
    }

    fn kind_of(&self, collider: &Collider) -> DebugKind {
        match collider.owner().mobility {
            _ if collider.def().fluid.is_some() => DebugKind::Fluid,
            _ if collider.def().sensor => DebugKind::Sensor,
            Mobility::Kinematic => DebugKind::Kinematic,
            Mobility::Character => DebugKind::Character,
            Mobility::Dynamic if self.body(collider.body()).is_ok_and(|body| body.is_sleeping()) => {
                DebugKind::Asleep
            }
            Mobility::Dynamic => DebugKind::Awake,
            _ => DebugKind::Static,
        }
    }

    fn draw_constraints(&self, draw: &mut impl FnMut(Vec3, Vec3)) {
        let pose_of =
            |body: Option<_>| body.and_then(|body| self.dynamics.try_body(body)).map(|body| body.pose());
        let lasting = self.dynamics.constraints().map(|(_, constraint)| constraint.def());
        for row in lasting.chain(self.dynamics.step_constraints()) {
            let anchor = pose_of(Some(row.body)).unwrap_or_default() * row.anchor;
            draw(anchor, anchor + pose_of(row.other).unwrap_or_default().rotation * row.axis * ARROW);
        }
        for (id, joint) in self.dynamics.joints() {
            let Ok(reading) = self.read_joint(id) else { continue };
            for (body, anchor) in
                [(Some(joint.def().body), reading.anchor), (joint.def().other, reading.other_anchor)]
            {
                pose_of(body).into_iter().for_each(|pose| draw(pose.position, anchor));
            }
            draw(reading.anchor, reading.other_anchor);
            draw(reading.anchor, reading.anchor + reading.axis * ARROW);
        }
    }
}

fn outline_collider(collider: &Collider, region: Option<Aabb>, draw: &mut impl FnMut(Vec3, Vec3)) {
    if region.is_some_and(|region| !region.intersects(&collider.bounds())) {
        return;
    }
    let frame = Frame::from(collider.pose());
    let all = collider.shape().bounds();
    let near = region
        .map(|region| frame.bounds_to_local(&region))
        .filter(|near| near.min.is_finite() && near.max.is_finite());
    let mut draw = |from, to| draw(frame.to_parent(from), frame.to_parent(to));
    let _ = collider.shape().for_each_part(&near.unwrap_or(all), |part, _, primitive| {
        match (collider.shape().kind(), part) {
            (ShapeKind::Voxels(grid), Part::Voxel(cell)) => voxels::outline(grid, cell, &mut draw),
            _ => outline::outline(primitive, &mut draw),
        }
        ControlFlow::Continue(())
    });
}
