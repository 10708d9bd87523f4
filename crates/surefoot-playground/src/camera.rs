//! The follow camera.

use surefoot::{Collider, Filter, Mobility, Mover, Vec3, View};

/// How far behind a character it starts, in metres.
pub(crate) const BOOM: f64 = 7.0;
/// The camera is a ball of this radius, which holds the corners of its near plane, so no wall is cut open.
const RADIUS: f64 = 0.2;
/// Short of straight up and down, where a heading means nothing.
const STEEPEST: f64 = 1.5;
/// How fast its height follows the head, and its boom grows back, in 1/s.
const RISE_RATE: f64 = 9.0;
const BOOM_RATE: f64 = 4.0;
/// Its height lags by no more than this many metres, so a long fall stays in view.
const MOST_LAG: f64 = 1.2;
/// It looks this many metres over the head, which leaves the way ahead in view.
const OVERLOOK: f64 = 0.6;

/// The level direction of a heading, which is an angle about +y from −z.
pub(crate) fn forward(heading: f64) -> Vec3 {
    Vec3::new(-heading.sin(), 0.0, -heading.cos())
}

pub(crate) fn heading_of(direction: Vec3) -> f64 {
    (-direction.x).atan2(-direction.z)
}

/// The share of a gap that closes in some time, whatever the frame rate.
pub(crate) fn easing(rate: f64, seconds: f64) -> f64 {
    1.0 - (-rate * seconds).exp()
}

/// A camera on a boom behind a character.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub(crate) heading: f64,
    /// How far it looks down.
    pitch: f64,
    /// The length of the boom where nothing is in its way.
    distance: f64,
    boom: f64,
    focus: Vec3,
}

impl Camera {
    /// One that looks at a point from some distance.
    pub fn new(focus: Vec3, heading: f64, distance: f64) -> Self {
        Self { heading, pitch: 0.34, distance, boom: distance, focus }
    }

    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.focus - self.gaze() * self.boom
    }

    /// What it looks at.
    pub fn focus(&self) -> Vec3 {
        self.focus
    }

    /// The unit vector that it looks along.
    pub fn gaze(&self) -> Vec3 {
        self.raised_gaze(0.0)
    }

    pub(crate) fn raised_gaze(&self, angle: f64) -> Vec3 {
        let (down, ahead) = (self.pitch - angle).max(-STEEPEST).sin_cos();
        forward(self.heading) * ahead - Vec3::Y * down
    }

    /// Turns it by angles to the right and downwards.
    pub fn turn(&mut self, right: f64, down: f64) {
        self.heading -= right;
        self.pitch = (self.pitch + down).clamp(-STEEPEST, STEEPEST);
    }

    /// Multiplies the length of its boom.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance * factor).clamp(1.0, 300.0);
    }

    /// Moves after a head. Only its height is smoothed, so stairs do not shake it and steering has no lag.
    pub fn follow(&mut self, view: &View, head: Vec3, seconds: f64) {
        let wanted = head.y + OVERLOOK;
        let lag = (self.focus.y - wanted) * (1.0 - easing(RISE_RATE, seconds));
        let neck = Vec3::Y * (OVERLOOK + lag.clamp(-MOST_LAG, MOST_LAG));
        self.focus = head + neck * clear_share(view, head, neck);
        self.ease_boom(seconds);
        self.boom *= clear_share(view, self.focus, self.gaze() * -self.boom);
    }

    /// With nobody to follow it flies through everything, and the faster the further out it is.
    pub(crate) fn fly(&mut self, stick: Vec3, seconds: f64) {
        self.focus += stick * self.distance * seconds;
        self.ease_boom(seconds);
    }

    fn ease_boom(&mut self, seconds: f64) {
        self.boom += (self.distance - self.boom) * easing(BOOM_RATE, seconds);
    }
}

/// Only scenery stops the camera. Characters, its own first of all, and loose bodies would make it jump about.
fn clear_share(view: &View, from: Vec3, way: Vec3) -> f64 {
    let is_scenery = |_, it: &Collider| matches!(it.owner().mobility, Mobility::Static | Mobility::Kinematic);
    let hit =
        view.cast_mover(Mover::new(from, 0.0, RADIUS), way, Filter::default().with_predicate(&is_scenery));
    hit.ok().flatten().map_or(1.0, |hit| hit.fraction)
}
