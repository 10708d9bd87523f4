//! A character's moves, and the other questions that a `Motion` answers for it.

use std::marker::PhantomData;

use surefoot_collision::Colliders;
use surefoot_collision::internal::{MoverWorkspace, Segment};
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Result};
use surefoot_math::Vec3;

use crate::machines::{Machines, Past};
use crate::motion::{Motion, Recovery};
use crate::report::Inertia;
use crate::shape::{Figure, by_shape};
use crate::{Bodies, Character, Ground, Move, MoveReport};

impl Character {
    /// Works out a move and changes nothing.
    #[inline]
    pub fn plan_move(
        &self,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        request: &Move,
    ) -> Result<MoveReport> {
        self.plan_move_in(&mut colliders.lend_workspace(), colliders, bodies, &Past::default(), request)
    }

    /// As [`plan_move`](Self::plan_move), in the caller's own workspace and with what it knows of the past.
    #[doc(hidden)]
    #[inline]
    pub fn plan_move_in(
        &self,
        workspace: &mut MoverWorkspace,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        past: &Past<'_>,
        request: &Move,
    ) -> Result<MoveReport> {
        check::float_mode()?;
        request.check()?;
        by_shape!(self.plan(workspace, colliders, bodies, past, request))
    }

    #[inline]
    fn plan<F: Figure>(
        &self,
        workspace: &mut MoverWorkspace,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        past: &Past<'_>,
        request: &Move,
    ) -> Result<MoveReport> {
        let filter = self
            .filter_among(bodies)
            .with_mask(request.mask.unwrap_or(self.settings.mask))
            .without_colliders(request.ignored_colliders());
        let lost_its_ground = || request.momentum.is_some_and(|it| it.grounded) && !self.is_grounded();
        let inertia = match request.momentum {
            _ if past.teleported.unwrap_or_else(lost_its_ground) => Inertia::Lost,
            Some(_) => Inertia::Kept,
            None => Inertia::Unknown,
        };

        // A new character has no past, and is settled. A client that predicts has none, and is not.
        let is_arriving = past.teleported.unwrap_or(past.is_settled);
        let gentle = if past.was_crushed { Recovery::AfterCrush } else { Recovery::Ordinary };
        let arrival = (inertia, if is_arriving { Recovery::Arrival } else { gentle });
        let carried =
            (!past.is_settled).then(|| past.carried.unwrap_or_else(|| self.likely_carry(bodies, request)));
        let may_be_shoved = carried.is_some_and(|way| way != Vec3::ZERO || bodies.longest_travel() > 0.0);
        let shoved = (may_be_shoved || !past.pins.is_empty()).then(|| {
            Machines::<F> { character: self, workspace, colliders, bodies, filter, figure: PhantomData }
                .shove(carried, past.pins)
        });
        let (shoved, half_height) =
            (shoved.flatten(), request.orders.as_ref().and_then(|orders| orders.half_height));
        if shoved.is_none() && half_height.is_none() {
            return Motion::<F>::new(self, colliders, workspace, bodies, filter)
                .make_move(request, arrival, None);
        }

        let mut displacement = shoved.as_ref().map_or(Vec3::ZERO, |shoved| shoved.displacement);
        let mut character = self.displaced(displacement);
        if let Some(resized) =
            half_height.map(|half_height| character.resized(half_height, self.state.radius))
            && resized.obstacle_to_growth::<F>(&character, workspace, colliders, filter).is_none()
        {
            displacement += self.settings.up * (resized.state.half_height - self.state.half_height);
            character = resized;
        }
        let mut report = Motion::<F>::new(&character, colliders, workspace, bodies, filter).make_move(
            request,
            arrival,
            shoved.as_ref(),
        )?;
        let own_way = report.displacement - report.drift;
        report.displacement += displacement;
        report.searched = report.searched.grown(half_height.map_or(0.0, |it| 2.0 * it + self.skin()));
        report.survey.iter_mut().for_each(|survey| survey.half_height_before = self.state.half_height);
        if let Some(shoved) = shoved {
            (report.shove_count, report.pins) = (shoved.contacts.len(), shoved.pins_after(own_way));
        }
        Ok(report)
    }

    /// How far it was taken along in the last step, if nothing was in the way.
    fn likely_carry(&self, bodies: &dyn Bodies, request: &Move) -> Vec3 {
        match (self.ground(), request.momentum) {
            (Some(ground), _) => ground.velocity * bodies.last_dt(),
            (None, Some(momentum)) => momentum.velocity * momentum.dt,
            (None, None) => Vec3::ZERO,
        }
    }

    /// Moves it. Applying the report's pushes, and moving its collider if it has one, is left to the caller.
    pub fn move_by(
        &mut self,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        request: impl Into<Move>,
    ) -> Result<MoveReport> {
        let report = self.plan_move(colliders, bodies, &request.into())?;
        self.state = report.state;
        Ok(report)
    }

    /// What holds it up where it is, as the colliders are now. It moves nothing.
    pub fn find_ground(&self, colliders: &Colliders, bodies: &dyn Bodies) -> Option<Ground> {
        by_shape!(self.ground_under(colliders, bodies))
    }

    fn ground_under<F: Figure>(&self, colliders: &Colliders, bodies: &dyn Bodies) -> Option<Ground> {
        Motion::<F>::new(self, colliders, &mut colliders.lend_workspace(), bodies, self.filter_among(bodies))
            .find_ground()
    }

    /// Names the heavy bodies that it gives way to in the coming step. If one has it pinned, this returns the velocity
    /// with which that one is to meet it.
    #[doc(hidden)]
    pub fn brace(
        &self,
        workspace: &mut MoverWorkspace,
        (colliders, bodies): (&Colliders, &dyn Bodies),
        (dt, travel): (f64, f64),
        gives_way_to: &mut dyn FnMut(BodyId),
    ) -> Option<Vec3> {
        by_shape!(self.brace_as(workspace, (colliders, bodies), (dt, travel), gives_way_to))
    }

    fn brace_as<F: Figure>(
        &self,
        workspace: &mut MoverWorkspace,
        (colliders, bodies): (&Colliders, &dyn Bodies),
        (dt, travel): (f64, f64),
        gives_way_to: &mut dyn FnMut(BodyId),
    ) -> Option<Vec3> {
        let filter = self.filter_among(bodies);
        Machines::<F> { character: self, workspace, colliders, bodies, filter, figure: PhantomData }.brace(
            dt,
            travel,
            gives_way_to,
        )
    }

    /// The shortest way to where its capsule has room, if that is deep in static geometry.
    #[doc(hidden)]
    pub fn way_out(
        &self,
        workspace: &mut MoverWorkspace,
        colliders: &Colliders,
        bodies: &dyn Bodies,
    ) -> Option<Vec3> {
        Motion::<Segment>::new(self, colliders, workspace, &crate::NoBodies, self.filter_among(bodies))
            .way_out()
    }
}
