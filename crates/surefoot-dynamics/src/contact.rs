//! What is remembered and reported about touching colliders.

use surefoot_core::{BodyId, ColliderId, Diff, Malformed, Reader, State, Writer};
use surefoot_math::{Pose, Vec3};

use crate::Dynamics;

/// Two colliders that are near each other. The first is on a dynamic body.
///
/// The order keeps all the scenery around one collider together, as its seams are dealt with together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub(crate) struct Pair {
    pub first: ColliderId,
    /// Whether the second is on a static or a kinematic body.
    pub scenery: bool,
    pub second: ColliderId,
}

impl Pair {
    /// Of two dynamic colliders, given with their bodies' keys, the one for which this is less is first.
    #[inline]
    pub fn precedence(body_key: Option<u64>, id: ColliderId) -> (bool, Option<u64>, ColliderId) {
        (body_key.is_none(), body_key, id)
    }

    /// Orders pairs of living colliders as `Ord` does, but sooner. An index has 24 bits.
    #[inline]
    pub fn rank(&self) -> u64 {
        u64::from(self.first.index()) << 33 | u64::from(self.scenery) << 32 | u64::from(self.second.index())
    }
}

#[derive(Clone, Copy, Debug, Default, State)]
pub(crate) struct Point {
    /// From the first body's centre of mass, along the second body's axes.
    pub arm: [f32; 3],
    pub separation: f32,
}

/// Up to four points. Only those in use are hashed and saved, which keeps a late joiner's snapshot small.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Points {
    pub count: u8,
    pub slots: [Point; 4],
}

impl State for Points {
    fn write(&self, out: &mut Writer) {
        self.count.write(out);
        self.slots[..usize::from(self.count)].iter().for_each(|point| point.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let mut points = Self { count: State::read(input)?, ..Self::default() };
        let used = points.slots.get_mut(..usize::from(points.count));
        for point in used.ok_or_else(|| Malformed::new("a contact has too many points"))? {
            *point = State::read(input)?;
        }
        Ok(points)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff.field("count", &self.count, &other.count);
        for index in 0..usize::from(self.count.min(other.count)) {
            diff.item(index, &self.slots[index], &other.slots[index]);
        }
    }
}

/// The forces of a contact in the last substep, from which the next step starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
pub(crate) struct Forces {
    pub normal: [f32; 4],
    /// In the world.
    pub friction: [f32; 3],
    pub twist: f32,
}

/// Up to four points of a pair that share a normal. A pair that is apart has one contact without points.
#[derive(Clone, Copy, Debug, State)]
pub(crate) struct Contact {
    pub pair: Pair,
    /// Tells apart the contacts of one pair.
    pub patch: u32,
    pub bodies: [BodyId; 2],
    /// The first body's centre and rotation in the second body's frame, when the points were found.
    pub found_at: Pose,
    /// Toward the first collider, along the second body's axes. Without points it is the axis that parted them, if
    /// they are convex, which the next search tries first.
    pub normal: [f32; 3],
    pub points: Points,
    pub forces: Forces,
    pub material: u16,
    pub touching: bool,
    /// Whether a kinematic second body presses the first against something that cannot yield.
    #[state(since = 2)]
    pub is_trapped: bool,
    /// Without points, a distance that the two were known to be apart.
    #[state(since = 2)]
    pub clearance: f32,
}

impl Contact {
    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points.slots[..usize::from(self.points.count)]
    }
}

/// Whether two colliders met or parted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactPhase {
    /// They touch, and did not before this step.
    Began,
    /// They touch no more, or one of them is gone. Falling asleep does not end a contact.
    Ended,
}

/// Two colliders met or parted in a step. The first is on a dynamic body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Which of the two happened.
    pub phase: ContactPhase,
    /// The colliders. When a contact ends, an id may be stale.
    pub colliders: [ColliderId; 2],
    /// Their bodies.
    pub bodies: [BodyId; 2],
    /// The middle of where they touch, or last touched. It is zero if a body is gone.
    pub point: Vec3,
    /// A unit vector from the second collider toward the first. It is zero if a body is gone.
    pub normal: Vec3,
    /// The material index of the second collider there.
    pub material: u16,
    /// What the contact gave the first body along the normal in this step, in newton seconds.
    pub impulse: f64,
}

/// A point at which two colliders touch. The first is on a dynamic body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The colliders.
    pub colliders: [ColliderId; 2],
    /// Their bodies.
    pub bodies: [BodyId; 2],
    /// In the world.
    pub point: Vec3,
    /// A unit vector from the second collider toward the first.
    pub normal: Vec3,
    /// The material index of the second collider there.
    pub material: u16,
    /// Along the normal at the end of the last step that solved it, in newtons.
    pub force: f64,
}

impl Dynamics {
    /// The points at which bodies touched in the last step, those of sleeping bodies included.
    pub fn contacts(&self) -> impl Iterator<Item = ContactPoint> {
        let all = self.contacts.iter().chain(self.resting.iter().map(|(_, resting)| &resting.contact));
        all.filter(|contact| contact.touching).flat_map(|contact| self.points_of(contact))
    }

    /// None, if a body is gone.
    fn points_of(&self, contact: &Contact) -> impl Iterator<Item = ContactPoint> {
        let [first, second] = contact.bodies.map(|id| self.bodies.find(id));
        first.zip(second).into_iter().flat_map(move |(first, second)| {
            let frame = Pose::new(first.center_of_mass(), second.rotation());
            contact.points().iter().zip(contact.forces.normal).map(move |(point, force)| ContactPoint {
                colliders: [contact.pair.first, contact.pair.second],
                bodies: contact.bodies,
                point: frame * Vec3::from(point.arm),
                normal: (frame.rotation * Vec3::from(contact.normal)).normalize_or_zero(),
                material: contact.material,
                force: force.into(),
            })
        })
    }
}
