//! Moves the bodies, and puts to sleep the islands that have come to rest.

use surefoot_collision::Colliders;
use surefoot_collision::internal::GapFinder;
use surefoot_core::{BodyId, limits};
use surefoot_math::{Pose, Quat, Vec3, max, min};

use super::awake_set::{AwakeBody, AwakeSet};
use super::islands::Islands;
use crate::body::{Drive, within};
use crate::solver::Motion;
use crate::tolerances::{MAX_LOOK_AHEAD, MAX_STRAY, REST_SPEED, TIME_TO_SLEEP};
use crate::{Body, Dynamics};

impl Body {
    /// Its pose after its centre has shifted and it has turned about that.
    #[inline]
    fn moved(&self, shift: Vec3, turn: Quat) -> Pose {
        let Pose { position, rotation } = self.pose;
        let turned = match turn == Quat::IDENTITY {
            true => rotation,
            false => (turn * rotation).try_normalize().unwrap_or(rotation),
        };
        let swing = rotation * self.mass_data.center - turned * self.mass_data.center;
        Pose::new(within(position + (shift + swing), limits::MAX_POSITION), turned)
    }
}

impl Dynamics {
    /// Gives each kinematic body with a target the velocity that takes it there, and stops those that arrived.
    pub(super) fn aim_kinematic_bodies(&mut self, dt: f64) {
        let bodies = &mut self.bodies;
        self.awake.retain(|&id| {
            match bodies[id].drive {
                Drive::Target(target) => {
                    let Pose { position, rotation } = bodies[id].pose;
                    let turn = (target.rotation * rotation.inverse()).to_scaled_axis();
                    bodies[id].set_velocities((target.position - position) / dt, turn / dt);
                }
                Drive::Arrived => {
                    bodies[id].set_velocities(Vec3::ZERO, Vec3::ZERO);
                    bodies[id].drive = Drive::Velocity;
                    return false;
                }
                Drive::Velocity | Drive::Placed { .. } => {}
            }
            true
        });
    }

    pub(super) fn advance_kinematic(&mut self, colliders: &mut Colliders, id: BodyId, dt: f64) {
        let body = &mut self.bodies[id];
        let pose = match body.target() {
            Some(target) => {
                body.drive = Drive::Arrived;
                target
            }
            None => body.moved(body.velocity * dt, Quat::from_scaled_axis(body.angular_velocity * dt)),
        };
        body.place(colliders, pose);
    }

    /// Wakes what lies where a kinematic body has got to, if it went further than contacts look ahead.
    pub(super) fn wake_overrun(&mut self, colliders: &Colliders, roster: &AwakeSet) {
        for (stance, &id) in roster.stances.iter().zip(&roster.ids) {
            if !stance.is_dynamic && stance.travel >= MAX_LOOK_AHEAD {
                self.disturb(colliders, id);
            }
        }
    }

    /// Returns whether it is ready to sleep.
    #[inline]
    pub(super) fn advance_dynamic(
        &mut self,
        colliders: &mut Colliders,
        id: BodyId,
        (stance, motion, velocity): (&AwakeBody, &Motion, Vec3),
        dt: f64,
        gaps: &mut GapFinder,
    ) -> bool {
        let (mut shift, mut turn) = (motion.shift, motion.turn());
        let share = self.free_share(colliders, id, (shift, turn), gaps);
        if share < 1.0 {
            // The sweep held the body's rotation fixed, so only that one is known to be clear.
            (shift, turn) = (shift * share, Quat::IDENTITY);
        }
        let body = &mut self.bodies[id];
        body.place(colliders, body.moved(shift, turn));
        body.set_velocities(velocity, motion.angular);
        (body.force, body.torque, body.disturbed) = (Vec3::ZERO, Vec3::ZERO, false);

        let moved = shift.length() + 2.0 * turn.xyz().length() * body.mass_data.radius;
        body.strayed = min(if stance.searches { moved } else { body.strayed + moved }, MAX_STRAY);

        // Being pushed out of an overlap moves a body without giving it speed.
        let speed = max(body.velocity.length_squared(), shift.length_squared() / (dt * dt)).sqrt();
        let at_rest =
            body.can_sleep && speed + body.angular_velocity.length() * body.mass_data.radius < REST_SPEED;
        body.rest_time = if at_rest { body.rest_time + dt } else { 0.0 };
        body.rest_time >= TIME_TO_SLEEP
    }

    /// Puts to sleep each island in which no body is `restless`.
    pub(super) fn sleep_islands(&mut self, islands: &mut Islands, restless: &mut [bool]) {
        for place in 0..restless.len() {
            restless[islands.root(place as u32)] |= restless[place];
        }
        let mut any = false;
        for place in 0..restless.len() {
            let root = islands.root(place as u32);
            if !restless[root] {
                // The root comes first, as a ring of one. Each of the others goes in just after it.
                let (id, root) = (self.awake[place], self.awake[root]);
                let after_root =
                    self.bodies[root].island.as_mut().map(|it| std::mem::replace(&mut it.next, id));
                self.put_to_sleep(id, after_root.unwrap_or(id));
                any = true;
            }
        }
        if any {
            self.shelve_sleepers();
        }
    }
}
