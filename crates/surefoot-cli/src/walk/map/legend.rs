//! The column beside the plans: the scale, the colours and the findings.

use super::canvas::{Canvas, Color, Font, Pixel};
use super::frame::Frame;
use super::style::{self, BADGE_RADIUS, FAINT_INK, FALL, Heights, INK, PAPER, UNREACHED};
use crate::walk::findings::{Footing, Verdict};
use crate::walk::report::{place, summarise};

pub const WIDTH: f64 = 430.0;
/// Enough for all but the list of findings, and for the first few of those.
pub const LEAST_HEIGHT: f64 = 720.0;
const LINE: f64 = 32.0;
const INDENT: f64 = 40.0;
const BAR: Pixel = [320.0, 16.0];

pub struct Legend<'a> {
    pub canvas: &'a mut Canvas,
    /// The left end of the middle of the next line.
    pub pen: Pixel,
    pub bottom: f64,
}

impl Legend<'_> {
    pub fn draw(mut self, verdict: &Verdict, frame: Frame, heights: Heights) {
        self.heights(heights);
        self.scale(frame);
        self.key(verdict, heights.color(0.5 * (heights.low + heights.high)));
        self.findings(verdict);
    }

    fn at(&self, right: f64, down: f64) -> Pixel {
        [self.pen[0] + right, self.pen[1] + down]
    }

    fn line(&mut self, indent: f64, text: &str, font: Font) {
        self.canvas.text(self.at(indent, 0.0), text, font, INK);
        self.pen[1] += LINE;
    }

    fn heights(&mut self, heights: Heights) {
        self.line(0.0, "Floor reached, by height", Font::BOLD);
        for x in (0..BAR[0] as u32).map(f64::from) {
            let color = heights.color(heights.low + (heights.high - heights.low) * x / BAR[0]);
            self.canvas.rectangle(self.at(x, -BAR[1]), [1.0, BAR[1]], color);
        }
        let [low, high] =
            [heights.low, heights.high].map(|y| format!("{:.1} m", (y * 10.0).round() / 10.0 + 0.0));
        self.canvas.text(self.at(0.0, BAR[1]), &low, Font::PLAIN, FAINT_INK);
        self.canvas.text(self.at(BAR[0] - Font::PLAIN.width(&high), BAR[1]), &high, Font::PLAIN, FAINT_INK);
        self.pen[1] += 1.75 * LINE;
    }

    fn scale(&mut self, frame: Frame) {
        let metres = frame.round_length(0.3 * BAR[0]);
        let pixels = (metres * frame.pixels_per_metre).round();
        self.canvas.rectangle(self.at(0.0, -4.0), [pixels, 8.0], INK);
        self.canvas.rectangle(self.at(0.5 * pixels, -3.0), [0.5 * pixels - 1.0, 6.0], PAPER);
        self.line(pixels + 12.0, &format!("{metres} m"), Font::PLAIN);
        self.pen[1] += 0.5 * LINE;
    }

    fn key(&mut self, verdict: &Verdict, floor: Color) {
        style::spawn(self.canvas, self.at(BADGE_RADIUS, 0.0));
        self.line(INDENT, &format!("spawn {}", place(verdict.spawn)), Font::PLAIN);
        self.swatch("not reached", |_| UNREACHED);
        self.swatch("edge of a fall", |[_, y]| if (y - BADGE_RADIUS).abs() < 3.0 { FALL } else { PAPER });
        let footings = [
            (Footing::Trapped, "trap"),
            (Footing::OneWay, "no way back to the spawn"),
            (Footing::Frontier, "where the effort ran out"),
        ];
        for (footing, meaning) in footings {
            if verdict.feet.iter().any(|foot| foot.1 == footing) {
                self.swatch(meaning, |pixel| style::floor(footing, floor, pixel));
            }
        }
        self.pen[1] += 0.5 * LINE;
    }

    fn swatch(&mut self, meaning: &str, color: impl Fn(Pixel) -> Color) {
        let side = || (2..2 * BADGE_RADIUS as u32 - 2).map(f64::from);
        for [x, y] in side().flat_map(|y| side().map(move |x| [x, y])) {
            self.canvas.blend(self.at(x, y - BADGE_RADIUS), color([x, y]), 1.0);
        }
        self.line(INDENT, meaning, Font::PLAIN);
    }

    fn findings(&mut self, verdict: &Verdict) {
        self.line(0.0, if verdict.findings.is_empty() { "No findings" } else { "Findings" }, Font::BOLD);
        for (index, finding) in verdict.findings.iter().enumerate() {
            let left = verdict.findings.len() - index;
            if left > 1 && self.pen[1] + 2.5 * LINE > self.bottom {
                return self.line(INDENT, &format!("and {left} more"), Font::PLAIN);
            }
            let number = (index + 1).to_string();
            style::badge(self.canvas, self.at(BADGE_RADIUS, 0.0), &number, style::color_of(finding.kind));
            self.canvas.text(self.at(INDENT, 0.65 * LINE), &place(finding.position), Font::PLAIN, FAINT_INK);
            self.line(INDENT, &summarise(finding), Font::PLAIN);
            self.pen[1] += 0.6 * LINE;
        }
    }
}
