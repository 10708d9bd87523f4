//! The colours and symbols that the plans and the legend share. Heights are cool, so that findings can be warm.

use surefoot::math::{clamp, max};

use super::canvas::{Canvas, Color, Font, Pixel, mix};
use crate::walk::findings::{Footing, Kind};

pub const PAPER: Color = [255, 255, 255];
pub const VOID: Color = [244, 243, 240];
pub const INK: Color = [32, 38, 46];
pub const FAINT_INK: Color = [108, 114, 122];
pub const UNREACHED: Color = [205, 204, 201];
pub const FALL: Color = [214, 40, 40];
pub const TRAP: Color = [232, 118, 0];
const FRONTIER: Color = [196, 92, 200];
const HEIGHTS: [Color; 5] = [[58, 92, 160], [62, 142, 184], [92, 186, 176], [166, 216, 158], [240, 240, 176]];

pub const BADGE_RADIUS: f64 = 13.0;
/// The distance from one stripe to the next, in pixels.
const STRIPES: f64 = 10.0;

/// The span of heights that the colours cover.
#[derive(Clone, Copy)]
pub struct Heights {
    pub low: f64,
    pub high: f64,
}

impl Heights {
    /// A span of at least `least`, so that a flat level does not show its rounding in every colour.
    pub fn new(low: f64, high: f64, least: f64) -> Self {
        let margin = 0.5 * max(least - (high - low), 0.0);
        Self { low: low - margin, high: high + margin }
    }

    pub fn color(self, y: f64) -> Color {
        let place = clamp((y - self.low) / (self.high - self.low), 0.0, 1.0) * (HEIGHTS.len() - 1) as f64;
        let index = (place as usize).min(HEIGHTS.len() - 2);
        mix(HEIGHTS[index], HEIGHTS[index + 1], place - index as f64)
    }
}

/// Floor that was reached, where `color` is that of its height.
pub fn floor(footing: Footing, color: Color, [x, y]: Pixel) -> Color {
    match footing {
        Footing::OneWay if (x + y) % STRIPES < 0.3 * STRIPES => mix(color, PAPER, 0.55),
        Footing::Free | Footing::OneWay => color,
        Footing::Trapped => mix(TRAP, PAPER, 0.25),
        Footing::Frontier => FRONTIER,
    }
}

pub fn color_of(kind: Kind) -> Color {
    match kind {
        Kind::Fall => FALL,
        Kind::Trap { .. } => TRAP,
    }
}

pub fn badge(canvas: &mut Canvas, at: Pixel, label: &str, color: Color) {
    canvas.disc(at, BADGE_RADIUS + 2.0, PAPER);
    canvas.disc(at, BADGE_RADIUS, color);
    canvas.centered_text(at, label, Font::BOLD, PAPER);
}

pub fn spawn(canvas: &mut Canvas, at: Pixel) {
    badge(canvas, at, "S", INK);
}
