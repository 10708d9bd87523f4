//! Who is inside which sensor. A step looks again only at the bodies that may have moved or changed.

mod visits;

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_collision::internal::{Corridor, Group};
use surefoot_collision::{Collider, Colliders, Filter, Mobility};
use surefoot_core::{BodyId, CharacterId, ColliderId, Malformed, State};
use surefoot_math::{Pose, Vec3};
use visits::{Visit, Visits};

use crate::View;

/// Whether a sensor was entered or left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SensorPhase {
    /// The visitor began to overlap it.
    Enter,
    /// The visitor stopped overlapping it, or one of the two is gone.
    Exit,
}

/// A body or a character entered or left a sensor. A character that passes right through does both.
///
/// After an exit, the ids may be stale. Static bodies and other sensors are never visitors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorEvent {
    /// Which of the two it did.
    pub phase: SensorPhase,
    /// The sensor.
    pub sensor: ColliderId,
    /// The sensor's body.
    pub sensor_body: BodyId,
    /// The body that came or went. [`View::character_of`] tells whether it is a character's.
    pub visitor: BodyId,
}

impl Visit {
    fn event(self, phase: SensorPhase) -> SensorEvent {
        SensorEvent { phase, sensor: self.sensor, sensor_body: self.sensor_body, visitor: self.visitor }
    }
}

#[derive(Debug, Default, State)]
pub(crate) struct Sensors {
    /// As of the last step.
    sensor_visits: Visits,
    /// The sensors that characters have run into since then, sorted.
    sensor_crossings: Vec<Visit>,
    /// The bodies that were edited since then.
    sensor_suspects: Vec<BodyId>,
}

impl Clone for Sensors {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.sensor_visits.clone_from(&source.sensor_visits);
        self.sensor_crossings.clone_from(&source.sensor_crossings);
        self.sensor_suspects.clone_from(&source.sensor_suspects);
    }
}

#[derive(Debug, Default)]
pub(crate) struct SensorWorkspace {
    pub events: Vec<SensorEvent>,
    /// The suspects' visits that are new in this step, and those that are over.
    begun: Vec<Visit>,
    ended: Vec<Visit>,
}

impl View {
    /// The bodies that were inside a sensor after the last step, characters' too.
    pub fn sensor_visitors(&self, sensor: ColliderId) -> impl Iterator<Item = BodyId> {
        self.sensors.sensor_visits.to_sensor(sensor).map(|visit| visit.visitor)
    }

    pub(crate) fn load_sensors(&self) -> Result<(), Malformed> {
        visits::check_order(&self.sensors.sensor_crossings)
    }

    fn senses(&self) -> bool {
        self.colliders.has_any(Group::Sensors) || !self.sensors.sensor_visits.is_empty()
    }

    pub(crate) fn note_for_sensors(&mut self, body: BodyId) {
        if self.senses() && self.sensors.sensor_suspects.last() != Some(&body) {
            self.sensors.sensor_suspects.push(body);
        }
    }

    /// Without this, the list would grow for ever in a world that is edited and never stepped.
    pub(crate) fn compact_sensor_suspects(&mut self) {
        let Sensors { sensor_visits: visits, sensor_suspects: suspects, .. } = &mut self.sensors;
        suspects.sort_unstable();
        suspects.dedup();
        suspects.retain(|&id| self.dynamics.try_body(id).is_some() || visits.of_body(id).next().is_some());
    }

    pub(crate) fn note_awake_for_sensors(&mut self) {
        if self.senses() {
            self.sensors.sensor_suspects.extend_from_slice(self.dynamics.awake_bodies());
        }
    }

    /// Notes the sensors on a character's way from where it is, through `waypoints`, to `end`.
    #[inline]
    pub(crate) fn note_crossings(&mut self, id: CharacterId, waypoints: &[Vec3], end: Vec3) {
        if self.colliders.has_any(Group::Sensors) {
            let mut from = self.characters[id].character.position();
            for &to in waypoints.iter().chain([&end]) {
                self.note_crossings_between(id, std::mem::replace(&mut from, to), to);
            }
        }
    }

    fn note_crossings_between(&mut self, id: CharacterId, from: Vec3, to: Vec3) {
        let (entry, colliders, sensors) = (&self.characters[id], &self.colliders, &mut self.sensors);
        let Some(capsule) = self.dynamics.try_body(entry.body()).map(|body| &colliders[body.colliders()[0]])
        else {
            return;
        };
        let start = Pose::new(from, entry.character.pose().rotation);
        let (whole_way, extents) = (Cell::new(1.0), capsule.bounds().half_extents());
        let corridor = Corridor::new(surefoot_math::Aabb::around(from, extents), to - from, &whole_way);

        let _ = colliders.search(Group::Sensors, &corridor, capsule.def().mask, |sensor_id, sensor| {
            let only_it = |id: ColliderId, _: &Collider| id == sensor_id;
            let filter =
                Filter::default().with_sensors(true).with_mask(sensor.def().layers).with_predicate(&only_it);
            if let Some(visit) = Visit::between(sensor_id, sensor, capsule)
                && !sensors.sensor_visits.contains(&visit)
                && let Err(place) = sensors.sensor_crossings.binary_search(&visit)
                // A cast passes what it is leaving, as after a teleport into the sensor.
                && (capsule.overlaps(sensor)
                    || matches!(colliders.cast_shape_mover(capsule.shape(), start, to - from, filter), Ok(Some(_))))
            {
                sensors.sensor_crossings.insert(place, visit);
            }
            ControlFlow::Continue(())
        });
    }

    pub(crate) fn update_sensors(&mut self, workspace: &mut SensorWorkspace) {
        let SensorWorkspace { events, begun, ended } = workspace;
        if self.senses() {
            self.note_awake_for_sensors();
            self.sensors.sensor_suspects.extend(self.characters.iter().map(|(_, entry)| entry.body()));
        }
        let Sensors { sensor_visits: visits, sensor_crossings: crossings, sensor_suspects: suspects } =
            &mut self.sensors;
        suspects.sort_unstable();
        suspects.dedup();

        begun.clear();
        ended.clear();
        for suspect in suspects.drain(..) {
            ended.extend(visits.of_body(suspect));
            for &collider in self.dynamics.try_body(suspect).map_or(&[][..], |body| body.colliders()) {
                find_visits(&self.colliders, collider, begun);
            }
        }
        for list in [&mut *begun, &mut *ended] {
            list.sort_unstable();
            list.dedup();
        }
        ended.retain(|visit| begun.binary_search(visit).is_err());
        begun.retain(|visit| !visits.contains(visit));
        visits.change(begun, ended);

        let passed = crossings.iter().filter(|visit| !visits.contains(visit));
        events.clear();
        events.extend(begun.iter().chain(passed.clone()).map(|visit| visit.event(SensorPhase::Enter)));
        events.extend(ended.iter().chain(passed).map(|visit| visit.event(SensorPhase::Exit)));
        events.sort_unstable_by_key(|event| (event.sensor, event.visitor, event.phase));
        crossings.clear();
    }
}

/// Adds the visits in which a collider takes part, as the sensor or as the visitor.
fn find_visits(colliders: &Colliders, id: ColliderId, visits: &mut Vec<Visit>) {
    let own = &colliders[id];
    let groups: &[Group] = match (own.is_enabled(), own.def().sensor, own.owner().mobility) {
        (false, ..) | (_, false, Mobility::Static) => &[],
        (_, false, _) => &[Group::Sensors],
        (_, true, _) => &[Group::Moving, Group::Characters],
    };
    for &group in groups {
        let _ = colliders.search(group, &own.bounds(), own.def().mask, |other_id, other| {
            let (sensor_id, sensor, visitor) =
                if own.def().sensor { (id, own, other) } else { (other_id, other, own) };
            visits.extend(Visit::between(sensor_id, sensor, visitor).filter(|_| visitor.overlaps(sensor)));
            ControlFlow::Continue(())
        });
    }
}
