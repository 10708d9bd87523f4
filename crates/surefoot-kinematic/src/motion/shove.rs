//! The two slides of a shove: along a machine, to find where that leaves the character, and from where the character
//! is to there.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;
use surefoot_collision::Plane;
use surefoot_collision::internal::{Touch, nearest_clear};
use surefoot_core::BodyId;
use surefoot_math::Vec3;

use super::slide::{Leg, Planes, Slide, slid};
use super::{Figure, MAX_TURNS, Motion};
use crate::Contact;

/// A shove goes at most this many times as far as the machine, as out of a wedge of 20°. A narrower one crushes.
const MAX_LEVERAGE: f64 = 3.0;

/// A slide without friction, to which floors and walls are all the same.
struct Glide {
    way: Vec3,
    planes: Planes,
}

impl Slide for Glide {
    fn steer(&mut self, _: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        (self.planes.len() <= MAX_TURNS).then(|| Leg::whole(slid(self.way * left, &self.planes)))
    }

    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        _: Leg,
        hit: Option<&Touch>,
        _: &mut f64,
    ) -> ControlFlow<()> {
        let Some(touch) = hit else { return Break(()) };
        self.planes.push(Plane::new(touch.normal, 0.0));
        motion.contacts.clear();
        motion.note_contact(touch, None);
        Continue(())
    }
}

/// Getting clear of a machine's face. What else is met is never entered, so where there is no room the machine loses.
struct Shove {
    /// The face comes first.
    planes: Planes,
    depth: f64,
    /// The normal of a floor that it keeps to while there is room.
    floor: Option<Vec3>,
}

impl Slide for Shove {
    fn steer(&mut self, _: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        self.planes[0].separation = -self.depth * left;
        let way_out = |lid: Option<Plane>| {
            let planes = Planes::from_iter(self.planes.iter().copied().chain(lid));
            let (way, _) = nearest_clear(Vec3::ZERO, &planes)?;
            let has_room =
                way.length() <= MAX_LEVERAGE * self.depth * left && self.planes.len() <= MAX_TURNS + 1;
            has_room.then_some(Leg::whole(way))
        };
        self.floor.and_then(|floor| way_out(Some(Plane::new(-floor, 0.0)))).or_else(|| way_out(None))
    }

    fn react(
        &mut self,
        _: &mut Motion<'_, impl Figure>,
        _: Leg,
        hit: Option<&Touch>,
        _: &mut f64,
    ) -> ControlFlow<()> {
        self.planes.extend(hit.map(|touch| Plane::new(touch.normal, 0.0)));
        Continue(())
    }
}

impl<F: Figure> Motion<'_, F> {
    /// Follows a path. If anything is in the way, it returns how far from the path's end it stopped, and on what.
    pub fn glide(mut self, path: &[Vec3]) -> Option<(Vec3, Contact)> {
        for leg in path.windows(2) {
            self.slide(&mut Glide { way: self.to_local(leg[1] - leg[0]), planes: Planes::new() });
        }
        let miss = self.to_world(self.at) - (*path.last()? - path[0]);
        self.contacts.pop().filter(|_| miss.length() > self.tolerances().graze).map(|contact| (miss, contact))
    }

    /// Each body within `margin`, with its nearest point, its normal there and its gap.
    pub fn nearest_of_each_body(mut self, margin: f64) -> SmallVec<[(BodyId, Vec3, Vec3, f64); 4]> {
        let mut found = SmallVec::<[(BodyId, Vec3, Vec3, f64); 4]>::new();
        for Touch { source, point, normal, gap, .. } in self.near.touches(self.at, margin) {
            if found.iter().all(|other| other.0 != source.body) {
                found.push((
                    source.body,
                    self.character.state.position + self.to_world(point),
                    self.to_world(normal),
                    gap,
                ));
            }
        }
        found
    }

    /// Goes `push` out of a face that is square to it. Returns the displacement, and whether there was room.
    pub fn be_shoved(mut self, push: Vec3) -> (Vec3, bool) {
        let face = Plane::new(self.to_local(push).normalize_or_zero(), 0.0);
        // A wall that leans back would lift it off its ground.
        let ground = self.character.ground().filter(|_| face.normal.y > 0.0 && !self.is_floor(face.normal));
        let floor = ground.map(|ground| self.to_local(ground.normal));
        let left =
            self.slide(&mut Shove { planes: Planes::from_slice(&[face]), depth: push.length(), floor });
        (self.to_world(self.at), left * push.length() <= self.tolerances().graze)
    }
}
