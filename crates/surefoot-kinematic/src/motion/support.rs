//! What holds the capsule up where it is: a floor, the nose of a step, or a trough.

use surefoot_collision::internal::{Probe, Touch, Touches};
use surefoot_math::{Vec3, max, min, tan};

use super::fly::through_origin;
use super::{Footing, Motion};

/// A contact whose normal rises by less than this is on a wall, and holds nothing.
const LEAST_HOLD: f64 = 1e-4;

impl Motion<'_> {
    fn touching(&mut self) -> Touches {
        self.near.touches(self.at, 2.0 * self.near.capsule.graze)
    }

    /// The deepest touch is a face, where the next may be the edge of a flush neighbour.
    fn floor_among(&self, touches: &[Touch]) -> Option<Footing> {
        touches.iter().find(|touch| self.is_floor(touch.normal)).map(|&touch| touch.into())
    }

    pub(super) fn floor_touched(&mut self) -> Option<Footing> {
        let touches = self.touching();
        self.floor_among(&touches)
    }

    pub(super) fn support(&mut self) -> Option<Footing> {
        let mut touches = self.touching();
        if let Some(floor) = self.floor_among(&touches) {
            return Some(floor);
        }
        self.near.drop_hidden(&mut touches, |_, _| true);
        let trough = self.trough(&touches);
        // On a flight of stairs it may touch two noses, and the next step is measured from the higher.
        touches.retain(|touch| touch.normal.y > LEAST_HOLD);
        touches.sort_by(|a, b| b.point.y.total_cmp(&a.point.y));
        touches.iter().find_map(|touch| self.nose(touch)).or(trough)
    }

    fn trough(&self, touches: &[Touch]) -> Option<Footing> {
        let normal =
            self.holding_normal(-Vec3::Y, &through_origin(touches.iter().map(|touch| touch.normal)))?;
        let most_upward = touches.iter().max_by(|a, b| a.normal.y.total_cmp(&b.normal.y))?;
        self.is_floor(normal).then_some(Footing { normal, ..(*most_upward).into() })
    }

    /// A steep contact holds if it is part of a step: there is floor before it and beyond it, no more than a
    /// step apart. Nothing is remembered, so it holds the same going up, coming down and landing.
    fn nose(&mut self, touch: &Touch) -> Option<Footing> {
        let outward = touch.normal.with_y(0.0).try_normalize().filter(|_| self.step_height() > 0.0)?;
        let below = self.floor_before(touch.point, outward)?;
        let tread = self.tread_beyond(touch.point, -outward, below.point.y)?;
        Some(Footing { normal: tread.normal, ..(*touch).into() })
    }

    /// The floor at the foot of the riser that has `edge` on it.
    fn floor_before(&mut self, edge: Vec3, outward: Vec3) -> Option<Touch> {
        let (radius, ray) = (self.character.state.radius, self.ray());
        let top = edge + Vec3::Y * (2.0 * ray.reach);
        let mut offset = 0.125 * radius;
        while offset <= radius + self.longest_riser_run() {
            match self.cast(top + outward * offset, -Vec3::Y * (self.step_height() + 2.0 * ray.reach)) {
                Some(touch) if self.is_floor(touch.normal) => return Some(touch),
                // Further out than the capsule, only a leaning riser is followed, and no gap is crossed.
                None if offset > 0.5 * radius => return None,
                _ => offset += self.probe_spacing(),
            }
        }
        None
    }

    /// The floor half a radius beyond `edge`, or beyond the top of a leaning riser, if it is no more than a step
    /// above `base`.
    pub(super) fn tread_beyond(&mut self, edge: Vec3, inward: Vec3, base: f64) -> Option<Touch> {
        let ray = self.ray();
        let knee = base + self.step_height() + ray.reach;
        let (mut from, mut offset) = (self.at.with_y(knee), self.stride());
        while offset <= self.stride() + self.longest_riser_run() + self.probe_spacing() {
            // A ray that started inside a wall would find the floor under that wall.
            let above = (edge + inward * offset).with_y(knee);
            if self.cast(from, above - from).is_some() {
                return None;
            }
            let touch = self.cast(above, -Vec3::Y * (2.0 * self.step_height() + ray.reach))?;
            if self.is_floor(touch.normal) {
                return Some(touch);
            }
            (from, offset) = (above, offset + self.probe_spacing());
        }
        None
    }

    /// How far the tallest riser reaches when it leans as far as a wall can.
    fn longest_riser_run(&self) -> f64 {
        min(self.step_height() / tan(self.character.settings.max_slope_angle), 8.0 * self.step_height())
    }

    fn probe_spacing(&self) -> f64 {
        max(self.stride(), 0.25 * self.longest_riser_run())
    }

    /// Rays have a little width, so that none falls through a crack between two triangles.
    fn ray(&self) -> Probe {
        let graze = self.near.capsule.graze;
        Probe { half_height: 0.0, reach: 16.0 * graze, graze, squeeze: 0.0 }
    }

    fn cast(&mut self, from: Vec3, way: Vec3) -> Option<Touch> {
        self.near.probe(self.ray(), from, way, |_| true).map(|hit| hit.touch)
    }
}
