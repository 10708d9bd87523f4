//! Which part of a level a plan shows, and its rulers. x runs to the right, and z down the page.

use surefoot::math::{max, min};
use surefoot::{Aabb, Vec3};

use super::canvas::{Canvas, Font, Pixel};
use super::style::{FAINT_INK, INK};

/// A corridor still gets a plan on which its rulers fit.
const LEAST_PIXELS: f64 = 320.0;
const TICK: f64 = 6.0;

#[derive(Clone, Copy)]
pub struct Frame {
    corner: Vec3,
    pub pixels_per_metre: f64,
    pub size: [usize; 2],
}

impl Frame {
    pub fn new(bounds: Aabb, longest_side: f64) -> Self {
        let extent = bounds.max - bounds.min;
        let pixels_per_metre = longest_side / max(extent.x, extent.z);
        let [width, height] =
            [extent.x, extent.z].map(|metres| max(metres * pixels_per_metre, LEAST_PIXELS).round());
        let corner = bounds.center() - Vec3::new(width, 0.0, height) * (0.5 / pixels_per_metre);
        Self { corner, pixels_per_metre, size: [width as usize, height as usize] }
    }

    pub fn finer(self, times: usize) -> Self {
        let pixels_per_metre = self.pixels_per_metre * times as f64;
        Self { pixels_per_metre, size: self.size.map(|side| side * times), ..self }
    }

    pub fn pixel(&self, point: Vec3) -> Pixel {
        let offset = (point - self.corner) * self.pixels_per_metre;
        [offset.x, offset.z]
    }

    pub fn point(&self, [x, y]: Pixel, height: f64) -> Vec3 {
        (self.corner + Vec3::new(x, 0.0, y) / self.pixels_per_metre).with_y(height)
    }

    /// The least of 1, 2 or 5 times a power of ten, in metres, that is this many pixels long.
    pub fn round_length(&self, pixels: f64) -> f64 {
        let powers = std::iter::successors(Some(1.0), |power| Some(power * 10.0));
        let mut lengths = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
        lengths.find(|length| length * self.pixels_per_metre >= pixels).unwrap_or(1.0)
    }

    /// A border around the plan at `[left, top]`, with the level's own coordinates along it.
    pub fn draw_rulers(&self, canvas: &mut Canvas, [left, top]: Pixel) {
        let [width, height] = self.size.map(|side| side as f64);
        for y in [top - 1.0, top + height] {
            canvas.rectangle([left - 1.0, y], [width + 2.0, 1.0], FAINT_INK);
        }
        for x in [left - 1.0, left + width] {
            canvas.rectangle([x, top], [1.0, height], FAINT_INK);
        }
        for (x, label) in self.marks(self.corner.x, width) {
            canvas.rectangle([left + x, top + height], [1.0, TICK], FAINT_INK);
            canvas.centered_text([left + x, top + height + 3.0 * TICK], &label, Font::PLAIN, FAINT_INK);
        }
        for (y, label) in self.marks(self.corner.z, height) {
            canvas.rectangle([left - TICK, top + y], [TICK, 1.0], FAINT_INK);
            canvas.text(
                [left - 2.0 * TICK - Font::PLAIN.width(&label), top + y],
                &label,
                Font::PLAIN,
                FAINT_INK,
            );
        }
        canvas.centered_text([left + width, top + height + 3.0 * TICK], "x", Font::BOLD, INK);
        canvas.centered_text([left - 3.0 * TICK, top], "z", Font::BOLD, INK);
    }

    /// The room that the widest number on a ruler needs.
    pub fn label_width(&self) -> f64 {
        let far = self.point(self.size.map(|side| side as f64), 0.0);
        let width = |metres: f64| Font::PLAIN.width(&format!("{metres:.0}"));
        [self.corner.x, self.corner.z, far.x, far.z].map(width).into_iter().fold(0.0, max) + 2.0 * TICK
    }

    fn marks(&self, start: f64, pixels: f64) -> impl Iterator<Item = (f64, String)> {
        let step = self.round_length(2.0 * self.label_width());
        // The ends are left to the axes' names.
        let margin = min(self.label_width(), 0.25 * pixels);
        let [first, last] = [margin, pixels - margin].map(|end| (start + end / self.pixels_per_metre) / step);
        (first.ceil() as i64..=last.floor() as i64).map(move |index| {
            let metres = index as f64 * step;
            ((metres - start) * self.pixels_per_metre, format!("{metres:.0}"))
        })
    }
}
