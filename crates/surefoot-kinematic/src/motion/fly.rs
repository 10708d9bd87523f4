//! Sliding in the air.

use std::ops::ControlFlow::{self, Break, Continue};

use surefoot_collision::internal::{Touch, holding_normal};
use surefoot_math::Vec3;

use super::slide::{Leg, Slide, deflected};
use super::{Figure, MAX_TURNS, Motion};

struct Flight {
    wish: Vec3,
}

impl Slide for Flight {
    fn steer(&mut self, motion: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        if motion.walls.len() > MAX_TURNS {
            return None;
        }
        if self.wish.y > 0.0 && motion.walls.len() > 1 && !motion.has_met_only_litter() {
            motion.hit_ceiling |=
                holding_normal(Vec3::Y, motion.walls.iter().copied(), motion.character.floor_cos).is_some();
        }
        Some(Leg::whole(deflected(self.wish * left, &motion.walls)))
    }

    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        leg: Leg,
        hit: Option<&Touch>,
        left: &mut f64,
    ) -> ControlFlow<()> {
        let Some(touch) = hit else { return Break(()) };
        if motion.is_floor(touch.normal) {
            motion.meet(touch, self.wish * *left);
            motion.footing = Some((*touch).into());
        } else if self.wish.y < 0.0 && touch.normal.y > 0.0 {
            motion.footing = motion.support();
        }
        if motion.footing.is_some() {
            return Break(());
        }
        motion.meet(touch, leg.unspent());
        Continue(())
    }
}

impl<F: Figure> Motion<'_, F> {
    /// Slides through the air. If it finds a footing on the way, it returns the rest of the wish.
    pub(super) fn fly(&mut self, wish: Vec3) -> Option<Vec3> {
        self.footing = None;
        let left = self.slide(&mut Flight { wish });
        self.footing.map(|_| wish * left)
    }
}
