//! The bodies inside sensors, found by sensor or by body without looking at the rest.

use surefoot_collision::Collider;
use surefoot_core::internal::SharedList;
use surefoot_core::{BodyId, ColliderId, Diff, Malformed, Reader, State, Writer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub(super) struct Visit {
    pub sensor: ColliderId,
    pub visitor: BodyId,
    pub sensor_body: BodyId,
}

impl Visit {
    /// The visit that the two would make if they overlapped, unless they ignore each other.
    pub fn between(id: ColliderId, sensor: &Collider, visitor: &Collider) -> Option<Self> {
        let counts = sensor.body() != visitor.body() && sensor.collides_with(visitor);
        counts.then_some(Self { sensor: id, visitor: visitor.body(), sensor_body: sensor.body() })
    }
}

/// A set of visits, as sorted lists. Snapshots share them until they change.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits {
    by_sensor: SharedList<Visit>,
    /// A cache, with each visit under both of its bodies.
    by_body: SharedList<(BodyId, Visit)>,
}

impl Visits {
    pub fn is_empty(&self) -> bool {
        self.by_sensor.is_empty()
    }

    pub fn contains(&self, visit: &Visit) -> bool {
        self.by_sensor.binary_search(visit).is_ok()
    }

    pub fn to_sensor(&self, sensor: ColliderId) -> impl Iterator<Item = Visit> {
        run_of(&self.by_sensor, sensor, |visit| visit.sensor).copied()
    }

    /// Those in which a body takes part, as the visitor or as the sensor's.
    pub fn of_body(&self, body: BodyId) -> impl Iterator<Item = Visit> {
        run_of(&self.by_body, body, |entry| entry.0).map(|entry| entry.1)
    }

    /// Both lists must be sorted.
    pub fn change(&mut self, begun: &[Visit], ended: &[Visit]) {
        if begun.is_empty() && ended.is_empty() {
            return;
        }
        let (by_sensor, by_body) = (self.by_sensor.make_mut(), self.by_body.make_mut());
        if !ended.is_empty() {
            by_sensor.retain(|visit| ended.binary_search(visit).is_err());
            by_body.retain(|(_, visit)| ended.binary_search(visit).is_err());
        }
        merge(by_sensor, begun.iter().copied());
        merge(by_body, begun.iter().flat_map(|&visit| [(visit.visitor, visit), (visit.sensor_body, visit)]));
    }
}

/// Adds items to a sorted list. The stable sort would merge by itself, but it allocates.
fn merge<T: Copy + Ord>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    let mut old = list.len();
    list.extend(items);
    list[old..].sort_unstable();
    // The list fills from its end, out of a copy of the new items that stands behind it.
    let end = list.len();
    list.extend_from_within(old..);
    for earlier_new in (0..end - old).rev() {
        let item = list[end + earlier_new];
        let place = list[..old].partition_point(|other| *other < item);
        list.copy_within(place..old, place + earlier_new + 1);
        list[place + earlier_new] = item;
        old = place;
    }
    list.truncate(end);
}

/// The items of a sorted list that have a key.
fn run_of<T, K: Ord>(list: &[T], key: K, key_of: impl Fn(&T) -> K) -> impl Iterator<Item = &T> {
    let start = list.partition_point(|item| key_of(item) < key);
    list[start..].iter().take_while(move |item| key_of(item) == key)
}

pub(super) fn check_order(visits: &[Visit]) -> Result<(), Malformed> {
    Malformed::unless(visits.is_sorted_by(|a, b| a < b), "sensor visits are out of order")
}

impl State for Visits {
    fn write(&self, out: &mut Writer) {
        self.by_sensor.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (stored, mut visits) = (Vec::read(input)?, Self::default());
        check_order(&stored)?;
        visits.change(&stored, &[]);
        Ok(visits)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.by_sensor.diff(&other.by_sensor, diff);
    }
}
