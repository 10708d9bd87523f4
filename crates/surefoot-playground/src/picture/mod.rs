//! What there is to draw in a frame, for any renderer.

mod geometry;
mod paint;

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

pub use geometry::{Face, Geometry};
pub use paint::{Paint, Rgb};
use surefoot::{Aabb, BodyId, ColliderId, DebugOptions, Pose, Quat, Shape, ShapeKind, Vec3};

use crate::camera::{easing, heading_of};
use crate::game::dig_site;
use crate::{Figure, Kind, Session};

/// Each collider costs a draw call, so of a huge world only the nearest are drawn.
const MOST_COLLIDERS: usize = 3000;
/// Debug lines are drawn for so many metres around the camera's focus.
const DEBUG_RANGE: f64 = 12.0;
/// How fast a visor turns to the way its character goes, in 1/s, and the least speed that it turns for.
const TURN_RATE: f64 = 12.0;
const TURNING_SPEED: f64 = 0.3;

/// Names a prop from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PropId {
    /// A piece of a collider.
    Piece(ColliderId, [i32; 3]),
    /// A part of a character that is only for show.
    Trim(BodyId, u8),
}

/// A thing to draw.
#[derive(Clone, Debug)]
pub struct Prop {
    /// The same in every frame.
    pub id: PropId,
    /// Its triangles.
    pub geometry: Geometry,
    /// Its colours.
    pub paint: Paint,
    /// Between the last two ticks.
    pub pose: Pose,
}

impl Prop {
    /// A triangle mesh casts none: it may be a whole level, whose roof would put all within it in the shade.
    pub fn casts_shadow(&self) -> bool {
        !matches!(self.paint, Paint::Glass(_)) && !self.geometry.is_mesh()
    }
}

/// A segment to draw.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// In the world.
    pub ends: [Vec3; 2],
    /// Red, green and blue from 0 to 1.
    pub colour: [f32; 3],
}

/// Lists the props of each frame. It remembers which way characters face, which the simulation does not care about.
#[derive(Default)]
pub struct Painter {
    headings: BTreeMap<BodyId, f64>,
}

impl Painter {
    /// The props of a frame, `seconds` after the last.
    pub fn props(&mut self, session: &Session<'_>, seconds: f64) -> Vec<Prop> {
        let (view, eye) = (session.view(), session.camera.eye());
        let figures: BTreeMap<_, _> = Figure::all(view).map(|figure| (figure.body, figure)).collect();
        self.headings.retain(|body, _| figures.contains_key(body));
        // From within, a character would fill the picture.
        let is_in_the_way = |figure: &Figure| figure.head().distance(eye) < 2.0 * figure.radius;

        let mut colliders: Vec<_> = view.colliders().iter().filter(|(_, it)| it.is_enabled()).collect();
        if colliders.len() > MOST_COLLIDERS {
            let distance = |it: &surefoot::Collider| it.bounds().distance_squared(&Aabb::new(eye, eye));
            colliders.select_nth_unstable_by(MOST_COLLIDERS, |a, b| distance(a.1).total_cmp(&distance(b.1)));
            colliders.truncate(MOST_COLLIDERS);
        }
        let mut props = Vec::new();
        for (id, collider) in colliders {
            let paint = match figures.get(&collider.body()).filter(|_| !collider.def().sensor) {
                Some(figure) if is_in_the_way(figure) => continue,
                Some(figure) => Paint::of_character(figure.kind),
                None => Paint::of(view, collider),
            };
            let pose = session.drawn_pose(collider.body()) * collider.def().local_pose;
            let pieces = Geometry::of(collider.shape()).into_iter();
            props.extend(pieces.map(|(label, geometry)| Prop {
                id: PropId::Piece(id, label),
                geometry,
                paint,
                pose,
            }));
        }
        for figure in figures.values().filter(|figure| !is_in_the_way(figure)).take(MOST_COLLIDERS) {
            let mut pose = session.drawn_pose(figure.body);
            if figure.kind != Kind::Floating {
                pose.rotation = pose.rotation * Quat::from_rotation_y(self.turn(session, figure, seconds));
            }
            props.extend(trim(session, figure, pose));
        }
        props
    }

    fn turn(&mut self, session: &Session<'_>, figure: &Figure, seconds: f64) -> f64 {
        let heading = self.headings.entry(figure.body).or_insert(session.camera.heading);
        let ground = figure.ground.and_then(|(body, _)| session.view().body(body).ok());
        let carried = ground.map_or(Vec3::ZERO, |ground| ground.velocity_at(figure.feet));
        let velocity = session.velocity(figure.body);
        let own = (velocity - carried).with_y(0.0);
        if own.length().min(velocity.length()) > TURNING_SPEED {
            *heading += ((heading_of(own) - *heading + PI).rem_euclid(TAU) - PI) * easing(TURN_RATE, seconds);
        }
        *heading
    }
}

/// A visor, and legs for a floating character.
fn trim(session: &Session<'_>, figure: &Figure, pose: Pose) -> impl Iterator<Item = Prop> {
    let radius = figure.radius;
    let face = figure.head() - figure.position + Vec3::new(0.0, 0.15, -0.68) * radius;
    let visor = Pose::new(face, Quat::from_rotation_z(PI / 2.0));
    let mut parts = vec![(Shape::capsule(0.35 * radius, 0.36 * radius), visor)];

    let view = session.view();
    if let Some(floating) = view.floating_of(figure.body).and_then(|id| view.floating(id).ok()) {
        let (length, thickness) = (floating.settings().leg_length, 0.22 * radius);
        let knee = figure.feet - figure.position + Vec3::Y * (length / 2.0 + thickness);
        let leg =
            |side: f64| (Shape::capsule(length / 2.0, thickness), Pose::at(knee + Vec3::X * side * radius));
        parts.extend([leg(-0.42), leg(0.42)]);
    }
    let body = figure.body;
    parts.into_iter().zip(0..).filter_map(move |((shape, local), number)| {
        let (_, geometry) = Geometry::of(&shape.ok()?).pop()?;
        Some(Prop { id: PropId::Trim(body, number), geometry, paint: Paint::VISOR, pose: pose * local })
    })
}

/// The outline of the voxel that the player would dig, and the engine's debug lines if they are on.
pub fn lines(session: &Session<'_>) -> Vec<Line> {
    let mut lines = dig_outline(session).unwrap_or_default();
    if session.shows_debug_lines() {
        let near = Aabb::around(session.camera.focus(), Vec3::splat(DEBUG_RANGE));
        session.view().for_each_debug_line(DebugOptions::default().with_region(near), |line| {
            lines.push(Line { ends: [line.from, line.to], colour: line.color() });
        });
    }
    lines
}

fn dig_outline(session: &Session<'_>) -> Option<Vec<Line>> {
    let (grid, cell) = dig_site(session.view(), &session.player()?, session.camera.gaze())?;
    let collider = session.view().collider(grid).ok()?;
    let ShapeKind::Voxels(voxels) = collider.shape().kind() else { return None };
    let corner = |bits: i32| {
        let place = Vec3::from([0, 1, 2].map(|axis| f64::from(cell[axis] + (bits >> axis & 1))));
        collider.pose() * (place * voxels.cell_size())
    };
    let edges =
        (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit])).filter(|[from, to]| from != to);
    Some(edges.map(|ends| Line { ends: ends.map(corner), colour: [1.0; 3] }).collect())
}
