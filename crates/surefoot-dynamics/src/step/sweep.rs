//! Stops a fast body at static geometry that it would cross before any contact is made.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_collision::internal::{Convex, Corridor, Frame, GapFinder, Group};
use surefoot_collision::{Collider, Colliders};
use surefoot_core::BodyId;
use surefoot_math::{Mat3, Quat, Vec3, max, min};

use super::parts::Viewpoint;
use crate::tolerances::{CONTACT_MARGIN, MAX_LOOK_AHEAD, SLOP};
use crate::{Body, Dynamics};

/// A collider may sink into geometry by this share of its half thickness without being stopped. Contacts then
/// push it out the way that it came, and a flush edge never stops it.
const ALLOWED_DEPTH_SHARE: f64 = 0.5;
/// Each advance is exact against a face, and at worst halves the gap to something curved.
const MAX_ADVANCES: usize = 24;

impl Dynamics {
    /// The share of a move that a body can make. `shift` is that of its centre.
    #[inline]
    pub(super) fn free_share(
        &self,
        colliders: &Colliders,
        id: BodyId,
        (shift, turn): (Vec3, Quat),
        gaps: &mut GapFinder,
    ) -> f64 {
        let body: &Body = &self.bodies[id];
        let mut share = 1.0;
        for own in body.colliders.iter().map(|&id| &colliders[id]).filter(|own| !own.def().sensor) {
            let Some(view) = Viewpoint::new(own) else { continue };
            let arm = body.pose.rotation * (own.def().local_pose.position - body.mass_data.center);
            let path = shift + (turn * arm - arm);
            let allowed = min(ALLOWED_DEPTH_SHARE * view.primitive.half_thickness(), MAX_LOOK_AHEAD);
            if path.length_squared() <= allowed * allowed {
                continue;
            }
            let mut sweep = Sweep { path: own.pose().rotation.inverse() * path, view, allowed, gaps };
            let whole = Cell::new(1.0);
            let corridor = Corridor::new(own.bounds(), path, &whole);
            let _ = colliders.search(Group::Static, &corridor, own.def().mask, |_, other| {
                if own.collides_with(other) && !self.is_joined(body, other.body()) {
                    share = min(share, sweep.against(other));
                }
                ControlFlow::Continue(())
            });
        }
        share
    }
}

/// A collider that moves without turning, in its own frame.
struct Sweep<'a> {
    view: Viewpoint<'a>,
    path: Vec3,
    allowed: f64,
    gaps: &'a mut GapFinder,
}

impl Sweep<'_> {
    fn against(&mut self, other: &Collider) -> f64 {
        let (frame, whole, mut share) = (self.view.frame_of(other), Cell::new(1.0), 1.0);
        let corridor =
            Corridor::new(self.view.bounds_in(&frame), frame.axes.transpose_mul(self.path), &whole);
        let _ = Viewpoint::for_each_part(other, &frame, &corridor, |seen| {
            share = min(share, self.stop_at(other, &seen.convex).unwrap_or(1.0));
            ControlFlow::Continue(())
        });
        share
    }

    /// The share of the path at which it meets a part that it would go too deep into.
    fn stop_at(&mut self, other: &Collider, part: &Convex) -> Option<f64> {
        let start = self.gaps.gap(&self.view.convex, part, self.path.length())?;
        // A one-way collider lets go of what is found deep in it.
        let allowed =
            if other.def().one_way { min(self.allowed, 0.5 * CONTACT_MARGIN) } else { self.allowed };
        // What is deep already may slide along, and go a little deeper, but never through.
        let depth = max(allowed, 0.1 * allowed - start.separation);
        let (too_deep, _) = self.advance(part, -depth)?;
        let touch = self.advance(part, 0.0).filter(|_| start.separation > SLOP);
        let (share, normal) = touch.unwrap_or((too_deep, start.normal));
        self.view.is_blocked_by(other, part, normal, false).then_some(share)
    }

    /// Where the gap to a part first closes to `target`, and the normal there. The gap is convex along the
    /// path, so closing it along the present normal never overshoots.
    fn advance(&mut self, part: &Convex, target: f64) -> Option<(f64, Vec3)> {
        let (mut share, mut normal, close_enough) = (0.0, Vec3::Y, min(0.1 * SLOP, 0.05 * self.allowed));
        for _ in 0..MAX_ADVANCES {
            let moved =
                self.view.primitive.placed(&Frame { origin: self.path * share, axes: Mat3::IDENTITY });
            let gap = self.gaps.gap(&moved, part, self.path.length())?;
            let (left, closing) = (gap.separation - target, -gap.normal.dot(self.path));
            normal = gap.normal;
            if left <= close_enough {
                break;
            }
            if closing * (1.0 - share) <= left {
                return None;
            }
            share += left / closing;
        }
        Some((share, normal))
    }
}
