//! The verdict as a picture: a plan of each storey, with a legend beside them.

mod canvas;
mod frame;
mod legend;
mod marks;
mod plan;
mod storeys;
mod style;

use std::path::Path;

use anyhow::Result;
use surefoot::Aabb;
use surefoot::math::max;

use self::canvas::{Canvas, Font};
use self::frame::Frame;
use self::legend::Legend;
use self::marks::Sheet;
use self::plan::Plan;
use self::storeys::Storey;
use self::style::{FAINT_INK, Heights, INK, PAPER};
use super::build::Build;
use super::findings::Verdict;
use super::report::Report;
use super::terrain::Terrain;

/// The longer side of a plan in pixels, for one to four of them.
const PLAN_SIDES: [f64; 4] = [1100.0, 900.0, 700.0, 700.0];
const MARGIN: f64 = 36.0;
const HEADER: f64 = 100.0;
/// The room over a plan for its caption, and under it for its ruler.
const CAPTION: f64 = 36.0;

/// The bytes of a PNG file.
pub fn draw(report: &Report<'_>, terrain: &Terrain, build: &Build) -> Result<Vec<u8>> {
    let (verdict, storeys) = (report.verdict, Storey::peel(report.verdict, build));
    let reached = Aabb::of_points(verdict.feet.iter().map(|foot| foot.0));
    let heights = Heights::new(reached.min.y, reached.max.y, build.height);
    let frame = Frame::new(view(verdict, reached, terrain, build), PLAN_SIDES[storeys.len() - 1]);

    let [width, height] = frame.size.map(|side| side as f64);
    let is_stacked = storeys.len() == 1 || (storeys.len() < 4 && width > 1.5 * height);
    let columns = if is_stacked {
        1
    } else if storeys.len() == 3 {
        3
    } else {
        2
    };
    let pitch = [frame.label_width() + width + MARGIN, height + 2.0 * CAPTION];
    let legend_left = MARGIN + columns as f64 * pitch[0];
    let bottom = HEADER + max(storeys.len().div_ceil(columns) as f64 * pitch[1], legend::LEAST_HEIGHT);
    let size = [legend_left + legend::WIDTH, bottom + 0.5 * MARGIN];
    let mut canvas = Canvas::new(size.map(|side| side as usize), PAPER);

    let name = Path::new(report.name).file_name().unwrap_or_default().to_string_lossy();
    canvas.text([MARGIN, MARGIN], &name, Font::TITLE, INK);
    let [tall, wide, jump_height] =
        [build.height, 2.0 * build.radius, build.jump_height].map(|it| (100.0 * it).round() / 100.0);
    let walkers = format!("walkers {tall} m tall and {wide} m wide who jump {jump_height} m");
    canvas.text(
        [MARGIN, 2.0 * MARGIN],
        &format!("{} by {walkers}", report.headline()),
        Font::PLAIN,
        FAINT_INK,
    );

    let mut sheets = Vec::new();
    for (index, storey) in storeys.iter().enumerate() {
        let left = MARGIN + frame.label_width() + (index % columns) as f64 * pitch[0];
        let corner = [left, HEADER + CAPTION + (index / columns) as f64 * pitch[1]];
        canvas.text([left, corner[1] - 0.5 * CAPTION], caption(index, storeys.len()), Font::BOLD, INK);
        Plan::new(terrain, build, storey, frame).draw(&mut canvas, corner, heights);
        frame.draw_rulers(&mut canvas, corner);
        sheets.push(Sheet { storey, frame, corner });
    }
    marks::draw(&mut canvas, &sheets, verdict, build.height);
    Legend { canvas: &mut canvas, pen: [legend_left, HEADER + 0.5 * CAPTION], bottom }
        .draw(verdict, frame, heights);
    canvas.png()
}

/// The whole level, unless that would make what was reached too small to read.
fn view(verdict: &Verdict, reached: Aabb, terrain: &Terrain, build: &Build) -> Aabb {
    let width = |bounds: Aabb| 2.0 * max(bounds.half_extents().x, bounds.half_extents().z);
    let marked = verdict.findings.iter().fold(reached, |bounds, finding| bounds.union(&finding.bounds()));
    let view = if width(terrain.bounds) < 1.5 * width(marked) { terrain.bounds } else { marked };
    view.grown(0.03 * width(view) + build.height)
}

fn caption(index: usize, count: usize) -> &'static str {
    match index {
        0 if count == 1 => "From above",
        0 => "The highest floors",
        _ if index + 1 == count => "The lowest floors",
        1 => "One floor down",
        _ => "Two floors down",
    }
}
