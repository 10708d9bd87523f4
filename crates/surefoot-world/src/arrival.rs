//! Characters with mass that have been put into the level or into each other, where contacts alone find no way out.

use std::ops::ControlFlow;

use surefoot_collision::internal::{Group, MoverWorkspace};
use surefoot_core::BodyId;
use surefoot_kinematic::internal::parting_direction;
use surefoot_kinematic::{Character, CharacterDef};
use surefoot_math::{Pose, Vec3};

use crate::View;

/// A body that shares its place with another is set aside by this share of its radius, so that they part sideways.
const NUDGE: f64 = 0.02;

impl View {
    /// A better pose for a body that is a capsule about its origin, if it is deep in static geometry or in the very
    /// place of another. It leaves the level as a kinematic character does.
    pub(crate) fn arrival_pose(
        &self,
        workspace: &mut MoverWorkspace,
        id: BodyId,
        (half_height, radius): (f64, f64),
    ) -> Option<Pose> {
        let body = self.dynamics.try_body(id).filter(|body| body.is_enabled() && !body.is_sleeping())?;
        let own = body.colliders().iter().map(|&id| &self.colliders[id]).find(|own| !own.def().sensor)?;
        let mut def = CharacterDef::default().at(body.position()).with_skin(NUDGE * NUDGE * radius);
        (def.half_height, def.radius) = (half_height, radius);
        let def =
            def.with_up(body.rotation() * Vec3::Y).with_layers(own.def().layers).with_mask(own.def().mask);

        let shares_its_place = || {
            let found = self.colliders.search(Group::Moving, &own.bounds(), own.def().mask, |_, other| {
                let is_there = other.owner().pose.position == body.position();
                let is_twin = other.body() != id && other.collides_with(own) && other.shape() == own.shape();
                if is_there && is_twin { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            found.is_break() && body.joints().next().is_none()
        };
        let nudge = || parting_direction(body.key().unwrap_or(id.index().into())) * (NUDGE * radius);
        let way = Character::new(def).ok()?.with_body(id).way_out(
            workspace,
            &self.colliders,
            &crate::characters::SolverBodies(self),
        );
        way.or_else(|| shares_its_place().then(nudge))
            .map(|way| Pose::new(body.position() + way, body.rotation()))
    }
}
