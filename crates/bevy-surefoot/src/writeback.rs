//! Copies poses and velocities from the world to the components.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use surefoot::{Body, BodyId, Vec3};

use crate::frame::{Frame, Hierarchy, Place};
use crate::ledger::BodyRecord;
use crate::sync::Kind;
use crate::{AngularVelocity, LinearVelocity, Physics};

pub(crate) type Velocities<'w, 's> =
    Query<'w, 's, (Option<&'static mut LinearVelocity>, Option<&'static mut AngularVelocity>)>;

/// The bodies that may differ from their components, besides those that are awake. So the others cost a tick nothing.
#[derive(Debug, Default)]
pub(crate) struct Stirred {
    pub bodies: Vec<BodyId>,
    pub all: bool,
}

impl Physics {
    fn take_stirred(&mut self) -> Vec<BodyId> {
        let awake = self.world.dynamics().awake_bodies();
        // The next step may move these and then put them to sleep.
        let Stirred { mut bodies, all } =
            std::mem::replace(&mut self.stirred, Stirred { bodies: awake.to_vec(), all: false });
        if all {
            return self.ledger.bodies.iter().map(|entry| entry.id).collect();
        }
        bodies.extend(awake);
        bodies.sort_unstable();
        bodies.dedup();
        bodies
    }
}

pub(crate) fn write_back(
    mut physics: ResMut<Physics>,
    hierarchy: Hierarchy,
    mut transforms: Query<&mut Transform>,
    mut velocities: Velocities,
) {
    let (physics, mut changed) = (&mut *physics, Vec::new());
    for id in physics.take_stirred() {
        let (Some(entry), Ok(body)) = (physics.ledger.bodies.get(id), physics.world.body(id)) else {
            continue;
        };
        let spec = &entry.record.spec;
        let now = physics.velocities(entry.key, body);
        let fresh = [0, 1].map(|i| spec.velocities[i].filter(|&seen| seen != now[i]).map(|_| now[i]));
        let moved = spec.nested || destination(body) != entry.record.shown;
        if moved || body.is_character() {
            physics.stirred.bodies.push(id);
        }
        if !moved && fresh == [None; 2] {
            continue;
        }
        let mut entry = entry.clone();
        write_velocities(&mut velocities, entry.entity, fresh);
        entry.record.spec.velocities = [0, 1].map(|i| fresh[i].or(spec.velocities[i]));
        changed.push((hierarchy.lineage(entry.entity).count(), moved.then(|| destination(body)), entry));
    }

    // A child's place depends on its parent's.
    changed.sort_by_key(|&(depth, ..)| depth);
    for (_, pose, mut entry) in changed {
        let parent = hierarchy.parent(entry.entity);
        let outer = hierarchy.frame_under((None, Frame::IDENTITY), parent, &transforms.as_readonly());
        if let (Some(pose), Ok(mut transform)) = (pose, transforms.get_mut(entry.entity)) {
            show(&mut entry.record, pose, outer, &mut transform);
        }
        physics.ledger.bodies.set(entry);
    }
}

/// Where a body is, or is about to be: in a tick without a step, a kinematic one keeps its target.
pub(crate) fn destination(body: &Body) -> surefoot::Pose {
    body.target().unwrap_or(body.pose())
}

fn show(record: &mut BodyRecord, pose: surefoot::Pose, outer: Frame, transform: &mut Mut<Transform>) {
    let Some(mut place) = outer.place_for(pose) else { return };
    if matches!(record.spec.kind, Kind::Character(_)) {
        place = Place { rotation: transform.rotation, ..place };
    }
    place.write_to(transform);
    (record.shown, record.spec.place, record.spec.pose) = (pose, place, outer.then(transform).pose);
}

pub(crate) fn write_velocities(query: &mut Velocities, entity: Entity, [linear, angular]: [Option<Vec3>; 2]) {
    let Ok(components) = query.get_mut(entity) else { return };
    if let (Some(mut component), Some(linear)) = (components.0, linear) {
        component.set_if_neq(LinearVelocity(linear.into()));
    }
    if let (Some(mut component), Some(angular)) = (components.1, angular) {
        component.set_if_neq(AngularVelocity(angular.into()));
    }
}
