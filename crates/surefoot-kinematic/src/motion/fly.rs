//! Sliding in the air, and being carried.

use smallvec::SmallVec;
use surefoot_collision::Plane;
use surefoot_collision::internal::nearest_clear;
use surefoot_math::Vec3;

use super::{MAX_TURNS, Motion};

pub(super) type Planes = SmallVec<[Plane; MAX_TURNS + 4]>;

pub(super) fn through_origin(normals: impl IntoIterator<Item = Vec3>) -> Planes {
    normals.into_iter().map(|normal| Plane::new(normal, 0.0)).collect()
}

pub(super) fn slid(way: Vec3, planes: &[Plane]) -> Vec3 {
    nearest_clear(way, planes).map_or(Vec3::ZERO, |(way, _)| way)
}

/// The way nearest to `wish` that goes into no wall, and ends no higher than its vertical part would alone.
/// So a wall never turns sideways motion into height, nor into a slower fall.
fn deflected(wish: Vec3, walls: &[Vec3]) -> Vec3 {
    if walls.is_empty() {
        return wish;
    }
    let mut planes = through_origin(walls.iter().copied());
    let (free, vertical) = (slid(wish, &planes), slid(Vec3::Y * wish.y, &planes));
    if free.y <= vertical.y {
        return free;
    }
    planes.push(Plane::new(-Vec3::Y, vertical.y));
    nearest_clear(wish, &planes).map_or(vertical, |(way, _)| way)
}

impl Motion<'_> {
    /// Slides through the air. If it finds a footing on the way, it returns the rest of the wish.
    pub(super) fn fly(&mut self, wish: Vec3) -> Option<Vec3> {
        let mut rest = wish;
        self.footing = None;
        while self.walls.len() <= MAX_TURNS {
            let way = deflected(rest, &self.walls);
            if rest.y > 0.0 && self.walls.len() > 1 {
                self.hit_ceiling |=
                    self.holding_normal(Vec3::Y, &through_origin(self.walls.iter().copied())).is_some();
            }
            let hit = self.advance(way)?;
            rest *= 1.0 - hit.fraction;
            if self.is_floor(hit.touch.normal) {
                self.meet(&hit.touch, rest);
                self.footing = Some(hit.touch.into());
                return Some(rest);
            }
            if rest.y < 0.0 && hit.touch.normal.y > 0.0 {
                self.footing = self.support();
                if self.footing.is_some() {
                    return Some(rest);
                }
            }
            self.meet(&hit.touch, way * (1.0 - hit.fraction));
        }
        None
    }

    /// Goes with the ground, and over any floor in the way.
    pub fn be_carried(&mut self, displacement: Vec3) {
        let mut rest = self.to_local(displacement);
        let mut met = super::Walls::new();
        while met.len() <= MAX_TURNS {
            let over_floor = met.iter().any(|&normal| self.is_floor(normal));
            let way = if over_floor {
                slid(rest, &through_origin(met.iter().copied()))
            } else {
                deflected(rest, &met)
            };
            let Some(hit) = self.advance(way) else { break };
            rest *= 1.0 - hit.fraction;
            met.push(hit.touch.normal);
            self.mark_waypoint();
        }
    }

    /// If planes together resist a push straight up or down as a floor or a ceiling would, that one's normal.
    pub(super) fn holding_normal(&self, push: Vec3, planes: &[Plane]) -> Option<Vec3> {
        let reaction = slid(push, planes) - push;
        // The reaction's length is the cosine of the angle at which the capsule would slide on.
        (reaction.length() >= self.character.floor_cos).then(|| reaction.normalize_or_zero())
    }
}
