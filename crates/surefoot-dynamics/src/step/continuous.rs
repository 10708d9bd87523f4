//! Sweeps the bodies that the solver has sent far from their forecast, for which no contact was made in time.
//!
//! A body that would go too deep into something ends the step against it, and keeps its velocity. The next step's
//! contact then deals the blow. Static geometry is tried last.

use std::ops::ControlFlow;

use surefoot_collision::internal::{Gap, Group};
use surefoot_collision::{Collider, Colliders, Mobility};
use surefoot_math::{Vec3, max, min};

use super::awake_set::{AwakeBody, AwakeSet, swing};
use super::scene::Scene;
use super::solver_set::SolverSet;
use super::time_of_impact::{Impact, RelativeSweep};
use super::viewpoint::{Seen, Viewpoint};
use crate::Dynamics;
use crate::solver::rotation_by;
use crate::tolerances::{CONTACT_MARGIN, SLOP};

/// A collider may sink in by this share of its half thickness without being stopped. Contacts then push it out the
/// way that it came, and a flush edge never stops it.
const ALLOWED_DEPTH_SHARE: f64 = 0.5;
const MAX_ALLOWED_DEPTH: f64 = 0.25;
/// A body slides along this many static faces. At the next it stops.
const MAX_SLIDES: usize = 3;

/// A body whose path is in doubt.
#[derive(Clone, Copy, Debug)]
struct Stray {
    place: usize,
    /// How far any point of it may be from where its contacts took it to be.
    distance: f64,
    /// How far its neighbours may travel.
    pace: f64,
}

/// What keeps a body out of something.
#[derive(Clone, Copy, Debug)]
struct Stop {
    place: usize,
    time: f64,
    /// The share of its turn that it makes.
    turn: f64,
    /// What is added to its shift.
    push: Vec3,
}

impl Stop {
    /// The order of a search must not choose among equals.
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let key = |stop: &Self| (stop.place, stop.time, stop.push.to_array(), stop.turn);
        key(self).partial_cmp(&key(other)).unwrap_or(std::cmp::Ordering::Equal)
    }
}

#[derive(Debug, Default)]
pub(super) struct Continuous {
    strays: Vec<Stray>,
    stops: Vec<Stop>,
}

impl Continuous {
    /// Replaces the forecasts in the awake set by the moves that the bodies will make.
    pub fn run(
        &mut self,
        dynamics: &Dynamics,
        colliders: &Colliders,
        awake: &mut AwakeSet,
        solvers: &SolverSet,
    ) {
        self.find_strays(awake, solvers);
        let scene = Scene { dynamics, colliders, awake };
        for stray in self.strays.iter().filter(|stray| !solvers.overlaps.held.contains(&(stray.place as u32)))
        {
            sweep_body(scene, stray, &[Group::Moving, Group::Characters], &mut self.stops);
        }
        self.stops.sort_unstable_by(Stop::order);
        self.stops.dedup_by_key(|stop| stop.place);
        for Stop { place, turn, push, .. } in self.stops.drain(..) {
            let body = &mut awake.bodies[place];
            body.set_motion(body.shift + push, body.turn * turn);
            self.strays.push(Stray { place, distance: f64::INFINITY, pace: 0.0 });
        }
        for stray in &self.strays {
            for slides in 0..=MAX_SLIDES {
                sweep_body(Scene { dynamics, colliders, awake }, stray, &[Group::Static], &mut self.stops);
                let Some(Stop { time, turn, push, .. }) = self.stops.drain(..).min_by(Stop::order) else {
                    break;
                };
                let body = &mut awake.bodies[stray.place];
                body.set_motion(
                    if slides < MAX_SLIDES { body.shift + push } else { body.shift * time },
                    body.turn * turn,
                );
            }
        }
    }

    fn find_strays(&mut self, awake: &mut AwakeSet, solvers: &SolverSet) {
        self.strays.clear();
        for (place, body) in awake.bodies.iter_mut().enumerate().filter(|(_, body)| body.is_dynamic) {
            let (AwakeBody { shift, turn, travel, .. }, drift) = (*body, solvers.solved(place).drift);
            body.set_motion(drift.linear, drift.angular);
            if travel + body.travel > SLOP {
                // Contacts take a turning point along its tangent.
                let bend = 0.5 * body.swing * min(body.turn.length(), 2.0);
                let distance = (body.shift - shift).length() + swing(body.turn - turn, body.radius) + bend;
                if distance > SLOP {
                    self.strays.push(Stray { place, distance, pace: max(travel, body.travel) });
                }
            }
        }
    }
}

fn sweep_body(scene: Scene<'_>, stray: &Stray, groups: &[Group], stops: &mut Vec<Stop>) {
    let (id, motion) = (scene.awake.ids[stray.place], &scene.awake.bodies[stray.place]);
    let body = &scene.dynamics.bodies[id];
    for own in body.colliders.iter().map(|&id| &scene.colliders[id]).filter(|own| !own.def().sensor) {
        let Some(primitive) = own.shape().primitive() else { continue };
        let allowed = min(ALLOWED_DEPTH_SHARE * primitive.half_thickness(), MAX_ALLOWED_DEPTH);
        let Some(view) = (stray.distance > allowed).then(|| Viewpoint::new(own)).flatten() else { continue };
        let sweeper = Sweeper { scene, view, place: stray.place, motion, allowed };
        for &group in groups {
            let pace = if group == Group::Static { 0.0 } else { stray.pace };
            let region =
                own.bounds().grown(swing(motion.visible_turn(own), motion.radius) + pace).swept(motion.shift);
            let _ = scene.colliders.search(group, &region, own.def().mask, |_, other| {
                if scene.collides((id, body), own, other) {
                    sweeper.against(other, stops);
                }
                ControlFlow::Continue(())
            });
        }
    }
}

/// One collider of a stray body.
struct Sweeper<'a> {
    scene: Scene<'a>,
    view: Viewpoint<'a>,
    place: usize,
    motion: &'a AwakeBody,
    allowed: f64,
}

impl Sweeper<'_> {
    fn against(&self, other: &Collider, stops: &mut Vec<Stop>) {
        let (view, theirs) = (&self.view, self.scene.body_of(other));
        let sweep = RelativeSweep::new(view, other, [self.motion, &theirs]);
        // A one-way collider lets go of what is found deep in it.
        let allowed =
            if other.def().one_way { min(self.allowed, 0.5 * CONTACT_MARGIN) } else { self.allowed };
        if sweep.travel <= allowed {
            return;
        }
        let _ = sweep.for_each_part(view, other, 0.0, |seen| {
            let start = Gap::between(&view.convex, &seen.convex, sweep.travel, None);
            // What is deep in static geometry already may slide along, and go a little deeper, but never through.
            if (start.separation > -SLOP || other.owner().mobility == Mobility::Static)
                && let Some(impact) = sweep.impact(
                    &view.convex,
                    &seen.convex,
                    start,
                    min(-allowed, start.separation - 0.2 * allowed),
                )
            {
                stops.extend(self.stop(other, &theirs, &sweep, &seen, impact, min(start.separation, 0.0)));
            }
            ControlFlow::Continue(())
        });
    }

    /// What leaves the gap to a part at `goal` when the step ends.
    fn stop(
        &self,
        other: &Collider,
        theirs: &AwakeBody,
        sweep: &RelativeSweep,
        seen: &Seen,
        Impact { time, gap }: Impact,
        goal: f64,
    ) -> Option<Stop> {
        let (view, then) = (&self.view, sweep.frame_at(time));
        if !view.is_blocked_by(self.scene, other, &seen.convex.placed(&then), gap.normal, false) {
            return None;
        }
        // Of two dynamic bodies, the one that runs into the other gives way.
        let normal = then.axes.transpose_mul(gap.normal);
        let closing = (theirs.shift + self.motion.shift).dot(view.collider.pose().rotation * normal);
        let gives_way = !theirs.is_dynamic || closing <= self.motion.swing;

        let turn = if gives_way { time } else { 1.0 };
        let cut = AwakeBody { turn: self.motion.turn * turn, ..*self.motion };
        let sweep = RelativeSweep::new(view, other, [&cut, theirs]);
        let end = sweep.frame_at(1.0);
        let left = Gap::along(&view.convex, &seen.convex.placed(&end), end.axes * normal);
        let push = rotation_by(sweep.turns[0])
            * view.collider.pose().rotation
            * left.normal
            * max(goal - left.separation, 0.0);
        Some(match gives_way {
            true => Stop { place: self.place, time, turn, push },
            false => Stop { place: self.scene.awake.place(other.body()) as usize, time, turn, push: -push },
        })
    }
}
