//! One storey from above. Floor that was reached shows through whatever covers it, and the rest is grey.

use surefoot::math::{clamp, max, min};
use surefoot::{Aabb, Vec3};

use super::canvas::{Canvas, Color, Pixel, mix};
use super::frame::Frame;
use super::storeys::{Foot, Storey};
use super::style::{self, Heights, INK, UNREACHED, VOID};
use crate::walk::build::Build;
use crate::walk::findings::Footing;
use crate::walk::terrain::{Column, Terrain, Triangle};

/// Samples along each side of a pixel, which smooth the edges.
const SAMPLES: usize = 2;
/// From the top left of the page, as relief is always lit.
const LIGHT: Vec3 = Vec3::new(-0.48, 0.8, -0.36);
/// A triangle whose normal rises less than this is a line from above.
const UPRIGHT: f64 = 0.05;

/// What is seen at one sample.
#[derive(Clone, Copy)]
struct Surface {
    y: f64,
    /// 1 on level ground.
    light: f32,
    /// None if it was not reached.
    footing: Option<Footing>,
    is_wall: bool,
}

pub struct Plan<'a> {
    terrain: &'a Terrain,
    build: &'a Build,
    storey: &'a Storey,
    frame: Frame,
    surfaces: Vec<Option<Surface>>,
    /// The feet around the column that was last asked about. Samples come in rows, so it is mostly the same.
    nearby: (Option<Column>, Vec<Foot>),
}

impl<'a> Plan<'a> {
    pub fn new(terrain: &'a Terrain, build: &'a Build, storey: &'a Storey, frame: Frame) -> Self {
        let frame = frame.finer(SAMPLES);
        let surfaces = vec![None; frame.size[0] * frame.size[1]];
        let mut plan = Self { terrain, build, storey, frame, surfaces, nearby: (None, Vec::new()) };
        let is_upright = |triangle: &Triangle| triangle.area_vector().normalize_or_zero().y.abs() < UPRIGHT;
        terrain.triangles().filter(|triangle| !is_upright(triangle)).for_each(|triangle| plan.fill(triangle));
        // On a wide map, a whole path can fall between the samples.
        storey.feet().for_each(|foot| plan.dot(foot));
        terrain.triangles().filter(is_upright).for_each(|triangle| plan.trace_wall(triangle));
        plan
    }

    fn index(&self, [x, y]: Pixel) -> Option<usize> {
        let [width, height] = self.frame.size;
        let is_inside = (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y);
        is_inside.then(|| y as usize * width + x as usize)
    }

    fn fill(&mut self, triangle: Triangle) {
        let normal = triangle.area_vector().normalize_or_zero();
        let (normal, is_floor) = (normal * normal.y.signum(), self.build.is_floor(normal));
        let light = (normal.dot(LIGHT) / LIGHT.y) as f32;
        let ([width, height], [a, b, c]) =
            (self.frame.size, triangle.0.map(|corner| self.frame.pixel(corner)));
        // Each edge runs down the page, so that the triangles that share it round alike and leave no crack.
        let edges = [[a, b], [b, c], [c, a]].map(|[p, q]| if p[1] < q[1] { [p, q] } else { [q, p] });
        for row in samples_between(min(a[1], min(b[1], c[1])), max(a[1], max(b[1], c[1])), height) {
            let y = row as f64 + 0.5;
            let crossings = edges.into_iter().filter(|[p, q]| (p[1]..q[1]).contains(&y));
            let crossings = crossings.map(|[p, q]| p[0] + (q[0] - p[0]) * (y - p[1]) / (q[1] - p[1]));
            let (left, right) =
                crossings.fold((f64::MAX, f64::MIN), |(low, high), x| (min(low, x), max(high, x)));
            for column in samples_between(left, right, width) {
                let point = self.frame.point([column as f64 + 0.5, y], 0.0);
                let point = point.with_y((triangle.0[0] - point).dot(normal) / normal.y);
                let old = self.surfaces[row * width + column];
                if old.is_some_and(|old| old.footing.is_some() && old.y >= point.y) {
                    continue;
                }
                let footing = if is_floor { self.footing(point) } else { None };
                if footing.is_some() || old.is_none_or(|old| old.footing.is_none() && old.y < point.y) {
                    self.surfaces[row * width + column] =
                        Some(Surface { y: point.y, light, footing, is_wall: false });
                }
            }
        }
    }

    /// That of the nearest walker which stood on this point of floor or close by, with nothing in between.
    fn footing(&mut self, point: Vec3) -> Option<Footing> {
        let (grid, (column, feet)) = (self.storey.grid, &mut self.nearby);
        if column.replace(grid.column(point)) != *column {
            feet.clear();
            feet.extend(self.storey.feet_around(grid.column(point)));
        }
        let (mut nearest, mut least) = (None, 4.0 * grid.cell * grid.cell);
        for foot in feet.iter() {
            let squared = (foot.0 - point).length_squared();
            if squared < least {
                (nearest, least) = (Some(foot), squared);
            }
        }
        let Some(&(foot, footing)) = nearest else { return self.storey.plain_footing(point, self.build) };
        let (eye, target) = (foot + Vec3::Y * self.build.waist(), point + Vec3::Y * self.build.skin);
        let is_underfoot = least <= self.build.radius * self.build.radius;
        (is_underfoot || self.terrain.ray(eye, target - eye).is_none()).then_some(footing)
    }

    fn dot(&mut self, (foot, footing): Foot) {
        let is_coarse = self.frame.pixels_per_metre * self.storey.grid.cell < 1.0;
        if let Some(index) = self.index(self.frame.pixel(foot)).filter(|_| is_coarse) {
            self.surfaces[index] =
                Some(Surface { y: foot.y, light: 1.0, footing: Some(footing), is_wall: false });
        }
    }

    /// Marks where a wall stands in the way on the floor that is shown, as it may have no thickness to be seen by.
    fn trace_wall(&mut self, triangle: Triangle) {
        let (span, [a, b, c]) =
            (Aabb::of_points(triangle.0), triangle.0.map(|corner| self.frame.pixel(corner)));
        for [p, q] in [[a, b], [b, c], [c, a]] {
            // One sample for each row or column that the edge crosses, whichever are more.
            let along = usize::from((q[1] - p[1]).abs() > (q[0] - p[0]).abs());
            for sample in
                samples_between(min(p[along], q[along]), max(p[along], q[along]), self.frame.size[along])
            {
                let share = (sample as f64 + 0.5 - p[along]) / (q[along] - p[along]);
                let index = self.index([0, 1].map(|axis| p[axis] + (q[axis] - p[axis]) * share));
                if let Some(surface) = index.and_then(|index| self.surfaces[index].as_mut()) {
                    let (knee, chest) = (surface.y + self.build.step_height, surface.y + self.build.waist());
                    surface.is_wall |= surface.footing.is_some() && span.max.y > knee && span.min.y < chest;
                }
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, [left, top]: Pixel, heights: Heights) {
        let [width, height] = self.frame.size.map(|side| side / SAMPLES);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            // Each sample is blended in so that the pixel is the mean of those so far.
            for sample in 0..SAMPLES * SAMPLES {
                let color =
                    self.color(x * SAMPLES + sample % SAMPLES, y * SAMPLES + sample / SAMPLES, heights);
                canvas.blend([left + x as f64, top + y as f64], color, 1.0 / (sample + 1) as f64);
            }
        }
    }

    fn color(&self, x: usize, y: usize, heights: Heights) -> Color {
        let [width, height] = self.frame.size;
        let at = |x: usize, y: usize| &self.surfaces[y.min(height - 1) * width + x.min(width - 1)];
        let Some(surface) = at(x, y) else { return VOID };
        let color = surface.footing.map_or(UNREACHED, |footing| {
            style::floor(
                footing,
                heights.color(surface.y),
                [x, y].map(|sample| sample as f64 / SAMPLES as f64),
            )
        });
        let sides = [at(x.saturating_sub(1), y), at(x + 1, y), at(x, y.saturating_sub(1)), at(x, y + 1)];
        let outline = sides.into_iter().fold(0.0, |ink, side| max(ink, self.outline(surface, side)));
        let shade = clamp(0.4 * f64::from(1.0 - surface.light), -0.1, 0.35);
        mix(color, INK, if outline > 0.0 { outline } else { shade })
    }

    /// How dark a line runs between two samples.
    fn outline(&self, surface: &Surface, side: &Option<Surface>) -> f64 {
        let is_reached = surface.footing.is_some();
        let Some(side) = side else { return if is_reached { 0.9 } else { 0.3 } };
        // A slope rises this much from sample to sample without being an edge.
        let rise = (surface.y - side.y).abs() - 3.0 / self.frame.pixels_per_metre;
        let is_edge = rise > self.build.step_height;
        match is_reached || side.footing.is_some() {
            true if surface.is_wall || side.is_wall || is_edge => 0.85,
            true if rise > self.build.skin => 0.25,
            false if is_edge => 0.2,
            _ => 0.0,
        }
    }
}

/// The samples, out of `count`, whose middles lie between two places.
fn samples_between(low: f64, high: f64, count: usize) -> std::ops::Range<usize> {
    let sample = |place: f64| ((place - 0.5).ceil() as usize).min(count);
    sample(low)..sample(high)
}
