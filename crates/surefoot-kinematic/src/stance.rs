//! Crouching and standing up.

use surefoot_collision::Colliders;
use surefoot_collision::internal::{Neighborhood, Probe};
use surefoot_core::internal::check;
use surefoot_core::{Error, ErrorKind, Result, limits};
use surefoot_math::{Pose, Vec3};

use crate::{Bodies, Character, CharacterState, NoBodies};

impl Character {
    /// Resizes the capsule about its lowest point. If either number grows and there is no room, that is an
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
        let old = self.state;
        let position =
            old.position + self.settings.up * ((half_height + radius) - (old.half_height + old.radius));

        if half_height > old.half_height || radius > old.radius {
            // A capsule swept one skin upward is a capsule one skin taller.
            let growth = 0.5 * self.skin();
            let (frame, swept) =
                (Pose::new(position, self.rotation), Probe::exact(half_height + growth, radius));
            let touches = Neighborhood::new(
                colliders,
                &mut colliders.lend_workspace(),
                self.filter_among(bodies),
                frame,
                radius,
                swept,
            )
            .touches(Vec3::Y * growth, 0.0);
            if let Some(touch) = touches.iter().find(|touch| !touch.source.one_way) {
                let problem = format!(
                    "of half height {half_height} and radius {radius} has no room: {} is in the way",
                    touch.source.collider
                );
                return Err(Error::new(ErrorKind::State, "stance", problem));
            }
        }
        self.set_state(CharacterState { position, half_height, radius, ..old })
    }
}
