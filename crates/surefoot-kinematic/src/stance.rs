//! Crouching and standing up.

use surefoot_collision::internal::{MoverWorkspace, Neighborhood};
use surefoot_collision::{Colliders, Filter};
use surefoot_core::internal::check;
use surefoot_core::{ColliderId, Error, ErrorKind, Result, limits};
use surefoot_math::Vec3;

use crate::shape::{Figure, by_shape};
use crate::{Bodies, Character, NoBodies};

impl Character {
    /// Resizes it about its lowest point. If either number grows and there is no room, that is an
    /// error of the kind [`ErrorKind::State`], which games meet all the time.
    pub fn set_stance(&mut self, colliders: &Colliders, half_height: f64, radius: f64) -> Result<()> {
        self.set_stance_among(colliders, &NoBodies, half_height, radius)
    }

    /// As [`set_stance`](Self::set_stance), with room in the bodies that it [passes](Bodies::passed_by).
    pub fn set_stance_among(
        &mut self,
        colliders: &Colliders,
        bodies: &dyn Bodies,
        half_height: f64,
        radius: f64,
    ) -> Result<()> {
        check::within("half_height", half_height, limits::MIN_STANCE, limits::MAX_STANCE)?;
        check::within("radius", radius, limits::MIN_STANCE, limits::MAX_STANCE)?;
        let (resized, filter) = (self.resized(half_height, radius), self.filter_among(bodies));
        if let Some(collider) =
            by_shape!(resized.obstacle_to_growth(self, &mut colliders.lend_workspace(), colliders, filter))
        {
            let problem = format!(
                "of half height {half_height} and radius {radius} has no room: {collider} is in the way"
            );
            return Err(Error::new(ErrorKind::State, "stance", problem));
        }
        self.set_state(resized.state)
    }

    pub(crate) fn resized(&self, half_height: f64, radius: f64) -> Self {
        let growth = (half_height + radius) - (self.state.half_height + self.state.radius);
        let mut resized = self.displaced(self.settings.up * growth);
        (resized.state.half_height, resized.state.radius) = (half_height, radius);
        resized
    }

    /// What keeps a character that was `old` from having this size.
    pub(crate) fn obstacle_to_growth<F: Figure>(
        &self,
        old: &Self,
        workspace: &mut MoverWorkspace,
        colliders: &Colliders,
        filter: Filter<'_>,
    ) -> Option<ColliderId> {
        if self.state.half_height <= old.state.half_height && self.state.radius <= old.state.radius {
            return None;
        }
        // A shape that is swept one skin upward is one skin taller.
        let swept = self.resized(self.state.half_height + 0.5 * self.skin(), self.state.radius);
        let mut near = Neighborhood::new(
            colliders,
            workspace,
            filter,
            swept.pose(),
            F::rounding(&swept),
            F::probe(&swept),
        );
        let touches = near.touches(Vec3::ZERO, -self.skin());
        touches.iter().find(|touch| !touch.source.one_way).map(|touch| touch.source.collider)
    }
}
