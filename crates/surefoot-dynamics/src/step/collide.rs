//! Finds the manifolds of one collider with the others of its group.
//!
//! What is within the contact margin gets its manifold as it stands. For the rest of a fast pair, that would be a
//! ghost: a plane that the body crosses although it misses the part. So those parts are swept, and each that is truly
//! hit gets its manifold as it will stand then.

use std::ops::ControlFlow;

use surefoot_collision::internal::{Gap, Manifold};
use surefoot_math::{Vec3, min};

use super::pair_frame::PairFrame;
use super::scene::Scene;
use super::seams::{Found, Seams};
use super::time_of_impact::RelativeSweep;
use super::viewpoint::{Seen, Viewpoint};
use crate::contact::Contact;
use crate::tolerances::{CONTACT_MARGIN, SLOP};

/// After this many separate impacts in a step the forecast means little. Continuous collision sees to the rest.
const MAX_IMPACTS: usize = 4;

/// A pair whose contacts are being found.
pub(super) struct Encounter<'a> {
    pub frame: PairFrame<'a>,
    pub old: &'a [Contact],
    /// Only a pair that closes by more than the contact margin in a step has one.
    pub sweep: Option<RelativeSweep>,
    /// Only two convex colliders have one. It is in the first's frame.
    pub gap: Option<Gap>,
    /// How far the gap can close in this step.
    travel: f64,
}

impl<'a> Encounter<'a> {
    #[inline]
    pub fn new(view: &Viewpoint<'_>, frame: PairFrame<'a>, old: &'a [Contact]) -> Self {
        let (first, second) = (frame.first, &*frame.second);
        let mut travel = (first.shift - second.shift).length() + first.swing + second.swing;
        let sweep =
            (travel > CONTACT_MARGIN).then(|| RelativeSweep::new(view, frame.colliders[1], [first, second]));
        travel = sweep.as_ref().map_or(travel, |sweep| sweep.travel);
        Self { sweep: sweep.filter(|_| travel > CONTACT_MARGIN), frame, old, gap: None, travel }
    }

    fn normal_of(&self, old: &Contact) -> Option<Vec3> {
        (self.frame.view_rotation().inverse() * Vec3::from(old.normal)).try_normalize()
    }

    fn path(&self) -> Vec3 {
        self.sweep.as_ref().map_or(Vec3::ZERO, |sweep| sweep.path)
    }

    /// A face is the plane that it seems to be. An edge or a corner that is being neared may yet be missed.
    fn can_trust(&self, manifold: &Manifold, gap: &Gap) -> bool {
        manifold.on_face || gap.separation <= 0.0 || -self.path().dot(gap.normal) < 0.5 * gap.separation
    }

    #[inline]
    fn manifold(&self, scene: Scene<'_>, view: &Viewpoint<'_>, seen: &Seen, gap: &Gap) -> Option<Manifold> {
        let manifold = Manifold::across(gap, &view.convex, &seen.convex, CONTACT_MARGIN + self.travel)?;
        let resting = self.old.iter().any(|contact| contact.touching);
        view.is_blocked_by(scene, self.frame.colliders[1], &seen.convex, manifold.normal, resting)
            .then_some(manifold)
    }
}

/// A part that is not near yet.
#[derive(Debug)]
struct Ahead {
    pair: usize,
    seen: Seen,
    gap: Gap,
    /// When it is hit.
    time: f64,
}

#[derive(Debug, Default)]
pub(super) struct Manifolds {
    /// In the order of their pairs, and then of time.
    pub found: Vec<Found>,
    ahead: Vec<Ahead>,
    seams: Seams,
}

impl Manifolds {
    pub fn find(&mut self, scene: Scene<'_>, view: &Viewpoint<'_>, encounters: &mut [Encounter<'_>]) {
        self.found.clear();
        for (pair, encounter) in encounters.iter_mut().enumerate() {
            encounter.gap = self.collide(scene, view, pair, encounter);
        }
        self.seams.smooth(view, &mut self.found, 0, !self.ahead.is_empty());
        if !self.ahead.is_empty() {
            self.sweep(scene, view, encounters);
        }
        self.found.sort_by_key(|found| found.pair);
    }

    /// Returns the pair's gap.
    fn collide(
        &mut self,
        scene: Scene<'_>,
        view: &Viewpoint<'_>,
        pair: usize,
        encounter: &Encounter<'_>,
    ) -> Option<Gap> {
        let (other, reach) = (encounter.frame.colliders[1], CONTACT_MARGIN + encounter.travel);
        let is_convex = other.shape().is_convex();
        let hint = encounter.old.first().filter(|_| is_convex).and_then(|old| encounter.normal_of(old));
        let pressed =
            encounter.old.iter().find(|old| old.is_trapped).and_then(|old| encounter.normal_of(old));
        let mut last_gap = None;
        let visit = |seen: Seen| {
            let mut gap = Gap::between(&view.convex, &seen.convex, reach, hint);
            // The shortest way out of a press soon leads sideways, or through it. The body is to stay where it is.
            if let Some(normal) = pressed.filter(|_| gap.separation < -SLOP) {
                gap = Gap::along(&view.convex, &seen.convex, normal);
                gap.witness = Some(normal * seen.convex.extent(normal));
            }
            last_gap = Some(gap);
            let is_near = gap.separation <= if encounter.sweep.is_some() { CONTACT_MARGIN } else { reach };
            let manifold = is_near.then(|| encounter.manifold(scene, view, &seen, &gap)).flatten();
            match manifold.filter(|manifold| encounter.can_trust(manifold, &gap)) {
                Some(manifold) => self.found.push(Found { pair, seen, manifold, time: 0.0 }),
                None if encounter.sweep.is_some() && (0.0..=reach).contains(&gap.separation) => {
                    self.ahead.push(Ahead { pair, seen, gap, time: 0.0 });
                }
                None => {}
            }
            ControlFlow::Continue(())
        };
        let _ = match &encounter.sweep {
            Some(sweep) if !is_convex => sweep.for_each_part(view, other, CONTACT_MARGIN, visit),
            _ => view.for_each_near(other, reach, visit),
        };
        last_gap.filter(|_| is_convex)
    }

    fn sweep(&mut self, scene: Scene<'_>, view: &Viewpoint<'_>, encounters: &[Encounter<'_>]) {
        let Self { found, ahead, seams } = self;
        // Sliding over a flush edge is no hit.
        let target = -min(0.5 * SLOP, 0.25 * view.primitive.half_thickness());
        let path_of = |pair: usize| encounters[pair].path();
        ahead.retain_mut(|part| {
            let sweep = encounters[part.pair]
                .sweep
                .as_ref()
                .filter(|_| !seams.shields(&part.seen.convex, part.pair, path_of));
            let impact =
                sweep.and_then(|sweep| sweep.impact(&view.convex, &part.seen.convex, part.gap, target));
            impact.inspect(|impact| (part.time, part.gap) = (impact.time, impact.gap)).is_some()
        });
        for _ in 0..MAX_IMPACTS {
            let Some(time) = ahead.iter().map(|part| part.time).reduce(min) else { break };
            let then = |part: &Ahead| {
                Some(part.seen.convex.placed(&encounters[part.pair].sweep.as_ref()?.frame_at(time)))
            };
            let start = found.len();
            ahead.retain(|part| {
                let Some(convex) = then(part) else { return false };
                let gap = if part.time == time {
                    part.gap
                } else {
                    Gap::between(&view.convex, &convex, CONTACT_MARGIN, None)
                };
                let (pair, seen, is_due) = (part.pair, Seen { convex, ..part.seen }, part.time == time);
                let is_near = is_due || gap.separation <= CONTACT_MARGIN;
                let manifold = is_near.then(|| encounters[pair].manifold(scene, view, &seen, &gap)).flatten();
                let manifold =
                    manifold.filter(|manifold| is_due || encounters[pair].can_trust(manifold, &gap));
                found.extend(manifold.map(|manifold| Found { pair, seen, manifold, time }));
                !is_due && manifold.is_none()
            });
            seams.smooth(view, found, start, !ahead.is_empty());
            ahead.retain(|part| then(part).is_some_and(|convex| !seams.shields(&convex, part.pair, path_of)));
        }
        ahead.clear();
    }
}
