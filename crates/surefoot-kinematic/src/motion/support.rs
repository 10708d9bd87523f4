//! What holds the character up where it is: a floor, the nose of a step, or a trough.

use std::ops::Range;

use surefoot_collision::Mobility;
use surefoot_collision::internal::{Probe, Segment, Touch, Touches, holding_normal};
use surefoot_math::{Vec3, max, min, tan};

use super::walk::lifted;
use super::{Figure, Footing, Motion};

/// A contact whose normal rises by less than this is on a wall, and holds nothing.
const LEAST_HOLD: f64 = 1e-4;
/// A sill that is narrower than this, with a drop this deep behind it, may be meant as a fence. Both are in metres.
const FENCE_WIDTH: f64 = 0.3;
const FENCE_DROP: f64 = 1.0;
/// Bounds the rays that are cast under the foot of a capsule whose step is tiny beside its radius.
const MAX_RAYS_IN_RADIUS: f64 = 32.0;

impl<F: Figure> Motion<'_, F> {
    fn touching(&mut self) -> Touches {
        self.near.touches(self.at, self.tolerances().touch())
    }

    /// The deepest touch is a face, where the next may be the edge of a flush neighbour. Firm ground comes before
    /// a loose body, which may only have rolled under the curve of the foot.
    fn floor_among(&self, touches: &[Touch]) -> Option<Footing> {
        let floors = touches.iter().filter(|touch| self.is_floor(touch.normal));
        floors.min_by_key(|touch| touch.source.mobility == Mobility::Dynamic).map(|&touch| touch.into())
    }

    /// The footing of a character that has come down on `floor`.
    #[inline]
    pub(super) fn stand_on(&mut self, floor: &Touch) -> Footing {
        let firmer = if floor.source.mobility == Mobility::Dynamic { self.floor_touched() } else { None };
        firmer.unwrap_or((*floor).into())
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
        // A face that it is pressed into seems to hide others, which hold it all the same.
        let is_jammed = touches.iter().any(|touch| touch.gap < -self.tolerances().overlap());
        let jammed = is_jammed.then(|| self.trough(&touches)).flatten();
        self.near.drop_hidden(&mut touches, |_, _| true);
        let trough = self.trough(&touches).or(jammed);
        // On a flight of stairs it may touch two noses, and the next step is measured from the higher.
        touches.retain(|touch| touch.normal.y > LEAST_HOLD);
        touches.sort_by(|a, b| b.point.y.total_cmp(&a.point.y));
        touches.iter().find_map(|touch| self.nose(touch)).or(trough)
    }

    fn trough(&self, touches: &[Touch]) -> Option<Footing> {
        let normal =
            holding_normal(-Vec3::Y, touches.iter().map(|touch| touch.normal), self.character.floor_cos)?;
        let most_upward = touches.iter().max_by(|a, b| a.normal.y.total_cmp(&b.normal.y))?;
        self.is_floor(normal).then_some(Footing { normal, ..(*most_upward).into() })
    }

    /// A steep contact holds if it is part of a step: there is floor before it and beyond it, no more than a
    /// step apart. Nothing is remembered, so it holds the same going up, coming down and landing.
    fn nose(&mut self, touch: &Touch) -> Option<Footing> {
        let outward = touch.normal.with_y(0.0).try_normalize().filter(|_| self.step_height() > 0.0)?;
        let below = self.floor_before(touch.point, outward)?;
        let tread = self.tread_beyond(touch.point, -outward, below..below)?;
        Some(Footing { normal: tread.normal, ..(*touch).into() })
    }

    /// The height of the floor at the foot of the riser that has `edge` on it, if that is within a step.
    pub(super) fn floor_before(&mut self, edge: Vec3, outward: Vec3) -> Option<f64> {
        let (radius, slack) = (self.character.state.radius, 2.0 * self.tolerances().ray());
        let spacing = max(self.probe_spacing(), radius / MAX_RAYS_IN_RADIUS);
        let mut offset = 0.25 * self.tread_depth();
        while offset <= radius + self.longest_riser_run() {
            let (from, depth) = (edge + Vec3::Y * slack + outward * offset, self.step_height() + slack);
            match self.cast(from, -Vec3::Y * (depth + self.tread_depth())) {
                Some(touch) if self.is_floor(touch.normal) => {
                    // A ramp goes on rising to the riser, whose foot is no nearer than the last ray.
                    let rise = lifted(-outward * (0.25 * self.tread_depth()), touch.normal).y;
                    let height = touch.point.y + max(rise, 0.0);
                    if from.y - height <= depth + slack {
                        return Some(height);
                    }
                }
                Some(touch) if from.y - touch.point.y <= depth => {
                    offset += spacing;
                    continue;
                }
                _ => {}
            }
            // Further out than the character, only a leaning riser is followed, and no gap is crossed.
            if offset > 0.5 * radius {
                return None;
            }
            offset += spacing;
        }
        None
    }

    /// The height from which `edge`, touched along `normal`, is a single step for a character that stands at the height
    /// `base`. A stout one meets a flight several noses up, and then the treads under its foot must lead there.
    pub(super) fn step_up_to(&mut self, edge: Vec3, normal: Vec3, base: f64) -> Option<f64> {
        let (step, slack) = (self.step_height() + self.tolerances().height(), 2.0 * self.tolerances().ray());
        if edge.y <= base + step {
            return Some(base);
        }
        let outward = normal.with_y(0.0).try_normalize().filter(|_| normal.y > LEAST_HOLD)?;
        let spacing = max(self.tread_depth(), self.character.state.radius / MAX_RAYS_IN_RADIUS);
        let (mut place, mut first) = (edge, None);
        while place.y > base + step {
            place += outward * spacing;
            let is_under_foot = (place - self.at).dot(outward) < 0.0;
            let tread = self.cast(place + Vec3::Y * slack, -Vec3::Y * (step + 0.5 * slack));
            place.y = tread.filter(|tread| is_under_foot && self.is_floor(tread.normal))?.point.y;
            first = first.or(Some(place.y));
        }
        first
    }

    /// The floor a tread's depth beyond `edge`, or beyond the top of a leaning riser. The ground before the riser
    /// is at a height within `base`. Nothing on the way may be more than a step above that, unless it is a ramp.
    pub(super) fn tread_beyond(&mut self, edge: Vec3, inward: Vec3, base: Range<f64>) -> Option<Touch> {
        let knee = base.end + self.step_height() + self.tolerances().ray();
        let depth = knee - base.start + max(FENCE_DROP - 2.0 * self.tolerances().ray(), self.step_height());
        let (mut from, mut offset) = (self.at.with_y(knee), self.tread_depth());
        while offset <= self.tread_depth() + self.longest_riser_run() + self.probe_spacing() {
            // A ray that started inside a wall would find the floor under that wall.
            let above = (edge + inward * offset).with_y(knee);
            if let Some(touch) = self.cast(from, above - from) {
                return self.is_floor(touch.normal).then_some(touch);
            }
            // The short ray nearly always hits, and needs no more pieces than have been gathered.
            let near = self.cast(above, -Vec3::Y * (knee - base.end));
            let Some(touch) = near.or_else(|| self.cast(above, -Vec3::Y * depth)) else {
                let on_sill = (edge + inward * (FENCE_WIDTH - self.tolerances().ray())).with_y(knee);
                let sill = (offset > FENCE_WIDTH).then(|| self.cast(on_sill, -Vec3::Y * depth))?;
                return sill.filter(|touch| self.is_floor(touch.normal));
            };
            if self.is_floor(touch.normal) {
                return Some(touch);
            }
            (from, offset) = (above, offset + self.probe_spacing());
        }
        None
    }

    /// A ledge that is shallower than this belongs to the riser above it, so a rough cliff is no ladder.
    pub(super) fn tread_depth(&self) -> f64 {
        max(min(self.stride(), 0.5 * self.step_height()), self.tolerances().ray())
    }

    /// How far the tallest riser reaches when it leans as far as a wall can.
    fn longest_riser_run(&self) -> f64 {
        min(self.step_height() / tan(self.character.settings.max_slope_angle), 8.0 * self.step_height())
    }

    fn probe_spacing(&self) -> f64 {
        max(self.tread_depth(), 0.25 * self.longest_riser_run())
    }

    pub(super) fn cast(&mut self, from: Vec3, way: Vec3) -> Option<Touch> {
        let tolerances = self.tolerances();
        let ray =
            Probe { core: Segment { half_height: 0.0 }, reach: tolerances.ray(), tolerances, squeeze: 0.0 };
        self.near.probe(ray, from, way, |_| true).map(|hit| hit.touch)
    }
}
