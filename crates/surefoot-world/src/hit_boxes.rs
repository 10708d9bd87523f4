//! Shapes that only shots see.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use surefoot_collision::{Collider, Filter, Hit, Shape};
use surefoot_core::internal::{SharedList, check};
use surefoot_core::{BodyId, ColliderId, Error, Malformed, Result, State, limits};
use surefoot_math::{Pose, Vec3};

use crate::{AnyCharacter, Command, View, World};

/// A part of a character that a shot can strike, such as its head.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct HitBox {
    /// What the game calls it. No two on one object have the same.
    pub number: u32,
    /// A convex shape.
    pub shape: Shape,
    /// In the frame of the character's body. A kinematic character's does not turn, so this includes its facing.
    pub pose: Pose,
}

impl HitBox {
    /// A hit box at a pose in its character's frame.
    pub fn new(number: u32, shape: Shape, pose: Pose) -> Self {
        Self { number, shape, pose }
    }

    fn checked(mut self) -> Result<Self> {
        check::vector("pose.position", self.pose.position, limits::MAX_SHAPE_SIZE)?;
        self.pose.rotation = check::rotation("pose.rotation", self.pose.rotation)?;
        if !self.shape.is_convex() {
            return Err(Error::invalid("shape", format_args!("of hit box {} is not convex", self.number)));
        }
        Ok(self)
    }
}

/// What a [shot](View::cast_shot) struck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where and whom. On a hit box, the collider is the body's first.
    pub hit: Hit,
    /// The number of the hit box, if it was one.
    pub hit_box: Option<u32>,
}

/// Sorted by body, and then by number.
pub(crate) type HitBoxes = SharedList<(BodyId, HitBox)>;

impl World {
    /// Gives a character or a body these hit boxes, in place of those that it had. Call it in each tick to pose them.
    /// They are state, add no contact, and are seen only by [`cast_shot`](View::cast_shot).
    pub fn set_hit_boxes(
        &mut self,
        object: impl Into<AnyCharacter>,
        boxes: impl AsRef<[HitBox]>,
    ) -> Result<()> {
        let (object, boxes) = (object.into(), boxes.as_ref());
        let result = self.edit(|view| view.put_hit_boxes(view.body_of(object)?, boxes));
        self.conclude(result, || Command::SetHitBoxes { object, boxes: boxes.to_vec() })
    }
}

impl View {
    /// The hit boxes of a character or a body, in the order of their numbers.
    pub fn hit_boxes(&self, object: impl Into<AnyCharacter>) -> Result<impl Iterator<Item = &HitBox>> {
        Ok(self.hit_boxes[self.hit_box_range(self.body_of(object.into())?)].iter().map(|entry| &entry.1))
    }

    /// As [`cast_ray`](Self::cast_ray), but an object that has hit boxes is struck only on those. The filter judges them by
    /// their body's first collider.
    pub fn cast_shot(
        &self,
        origin: impl Into<Vec3>,
        translation: impl Into<Vec3>,
        filter: Filter<'_>,
    ) -> Result<Option<Shot>> {
        let (origin, translation) = (origin.into(), translation.into());
        let is_bare = |id: ColliderId, collider: &Collider| {
            self.hit_box_range(collider.body()).is_empty()
                && filter.predicate.is_none_or(|test| test(id, collider))
        };
        let bare = self.cast_ray(origin, translation, filter.with_predicate(&is_bare))?;
        let boxed = self.hit_boxes.iter().filter_map(|(body, hit_box)| {
            let body = self.dynamics.try_body(*body).filter(|body| body.is_enabled())?;
            let id = *body.colliders().first().filter(|&&id| filter.accepts(id, &self.colliders[id]))?;
            let pose = body.pose() * hit_box.pose;
            let hit = hit_box.shape.cast_ray_for((id, &self.colliders[id]), pose, origin, translation)?;
            Some(Shot { hit, hit_box: Some(hit_box.number) })
        });
        let rank = |shot: &Shot| self.colliders.rank(shot.hit.collider);
        let shots = bare.map(|hit| Shot { hit, hit_box: None }).into_iter().chain(boxed);
        Ok(shots.min_by(|a, b| a.hit.fraction.total_cmp(&b.hit.fraction).then_with(|| rank(a).cmp(&rank(b)))))
    }

    fn hit_box_range(&self, body: BodyId) -> Range<usize> {
        self.hit_boxes.partition_point(|it| it.0 < body)..self.hit_boxes.partition_point(|it| it.0 <= body)
    }

    pub(crate) fn put_hit_boxes(&mut self, body: BodyId, boxes: &[HitBox]) -> Result<()> {
        check::count("boxes", boxes.len(), limits::MAX_HIT_BOXES)?;
        for (place, hit_box) in boxes.iter().enumerate() {
            if boxes[..place].iter().any(|earlier| earlier.number == hit_box.number) {
                return Err(Error::invalid("number", format_args!("is {} on two hit boxes", hit_box.number)));
            }
            hit_box.clone().checked()?;
        }
        let old = self.hit_box_range(body);
        if !(old.is_empty() && boxes.is_empty()) {
            let all = self.hit_boxes.make_mut();
            all.drain(old.clone());
            let end = all.len();
            all.extend(boxes.iter().flat_map(|it| it.clone().checked()).map(|it| (body, it)));
            all[end..].sort_unstable_by_key(|it| it.1.number);
            all[old.start..].rotate_right(boxes.len());
        }
        Ok(())
    }

    pub(crate) fn drop_hit_boxes(&mut self, body: BodyId) {
        let old = self.hit_box_range(body);
        if !old.is_empty() {
            self.hit_boxes.make_mut().drain(old);
        }
    }

    /// Takes each hit box part of the way to the one with its number in a later state.
    pub(crate) fn interpolate_hit_boxes(&mut self, to: &Self, share: f64) {
        for (body, hit_box) in self.hit_boxes.make_mut() {
            if let Ok(place) =
                to.hit_boxes.binary_search_by_key(&(*body, hit_box.number), |it| (it.0, it.1.number))
            {
                hit_box.pose = hit_box.pose.lerp(to.hit_boxes[place].1.pose, share);
            }
        }
    }

    pub(crate) fn load_hit_boxes(&self) -> Result<(), Malformed> {
        for (body, hit_box) in self.hit_boxes.iter() {
            self.body(*body)?;
            check::stored_pose(hit_box.pose, limits::MAX_SHAPE_SIZE)?;
            hit_box.clone().checked()?;
        }
        let is_sorted = self.hit_boxes.is_sorted_by(|a, b| (a.0, a.1.number) < (b.0, b.1.number));
        Malformed::unless(is_sorted, "hit boxes are out of order")
    }
}
