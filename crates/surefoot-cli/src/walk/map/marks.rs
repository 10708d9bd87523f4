//! The spawn and the findings on a plan.

use std::f64::consts::TAU;

use surefoot::Vec3;

use super::canvas::{Canvas, Pixel, distance};
use super::frame::Frame;
use super::storeys::Storey;
use super::style::{self, BADGE_RADIUS, FALL};
use crate::walk::explore::direction;
use crate::walk::findings::{Kind, Verdict};

/// Two digits fit in a badge. Later findings get only their dot.
const MOST_BADGES: usize = 99;
/// The least distance between badges, and from a badge to the place that it points at.
const SPACING: f64 = 2.0 * BADGE_RADIUS + 6.0;

/// A plan, and where it is on the page.
pub struct Sheet<'a> {
    pub storey: &'a Storey,
    pub frame: Frame,
    pub corner: Pixel,
}

impl Sheet<'_> {
    fn pixel(&self, point: Vec3) -> Pixel {
        let [x, y] = self.frame.pixel(point);
        [self.corner[0] + x, self.corner[1] + y]
    }

    fn holds(&self, pixel: Pixel) -> bool {
        let is_inside = |axis: usize| {
            (BADGE_RADIUS..self.frame.size[axis] as f64 - BADGE_RADIUS)
                .contains(&(pixel[axis] - self.corner[axis]))
        };
        is_inside(0) && is_inside(1)
    }

    /// How far a point is above or below the floor that this plan shows there, in whole multiples of `unit`.
    fn remoteness(&self, point: Vec3, unit: f64) -> Option<u64> {
        let feet = self.storey.feet_around(self.storey.grid.column(point));
        feet.map(|(foot, _)| ((foot.y - point.y).abs() / unit) as u64).min()
    }
}

/// Each mark goes on the plans that show its storey, or else on those that come nearest.
pub fn draw(canvas: &mut Canvas, sheets: &[Sheet<'_>], verdict: &Verdict, headroom: f64) {
    let showing = |point: Vec3| {
        let least = sheets.iter().map(|sheet| sheet.remoteness(point, headroom)).min();
        sheets.iter().filter(move |sheet| Some(sheet.remoteness(point, headroom)) == least)
    };
    let falls = verdict.findings.iter().filter(|finding| finding.kind == Kind::Fall);
    for &point in falls.flat_map(|finding| &finding.points) {
        showing(point).for_each(|sheet| canvas.disc(sheet.pixel(point), 2.5, FALL));
    }

    let spawns: Vec<_> = showing(verdict.spawn).map(|sheet| sheet.pixel(verdict.spawn)).collect();
    let places = verdict.findings.iter().zip(1..).flat_map(|(finding, number)| {
        showing(finding.position).map(move |sheet| (sheet, sheet.pixel(finding.position), finding, number))
    });
    let mut taken: Vec<_> = places.clone().map(|(_, place, ..)| place).chain(spawns.clone()).collect();
    let mut badges = Vec::new();
    for (sheet, place, finding, number) in places {
        let color = style::color_of(finding.kind);
        canvas.disc(place, 4.0, color);
        if number <= MOST_BADGES {
            let badge = free_place(sheet, place, &taken);
            let steps = distance(place, badge) as u32;
            for share in (0..steps).map(|step| f64::from(step) / f64::from(steps)) {
                canvas.disc([0, 1].map(|axis| place[axis] + (badge[axis] - place[axis]) * share), 1.0, color);
            }
            taken.push(badge);
            badges.push((badge, number, color));
        }
    }
    badges.into_iter().for_each(|(at, number, color)| style::badge(canvas, at, &number.to_string(), color));
    spawns.into_iter().for_each(|at| style::spawn(canvas, at));
}

/// The nearest place for a badge at which it covers no other mark.
fn free_place(sheet: &Sheet<'_>, [x, y]: Pixel, taken: &[Pixel]) -> Pixel {
    const TURNS: u32 = 12;
    let around = (0..5 * TURNS).map(|step| {
        let rings = f64::from(1 + step / TURNS);
        let offset = direction(TAU * (f64::from(step) - 1.5) / f64::from(TURNS)) * (rings * (SPACING + 1.0));
        [x + offset.x, y + offset.z]
    });
    let is_free =
        |&place: &Pixel| sheet.holds(place) && taken.iter().all(|&other| distance(place, other) >= SPACING);
    around.into_iter().find(is_free).unwrap_or([x, y])
}
