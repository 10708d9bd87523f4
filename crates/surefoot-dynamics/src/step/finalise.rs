//! Moves the bodies, and puts to sleep the islands that have come to rest.

use surefoot_collision::Colliders;
use surefoot_core::{BodyId, limits};
use surefoot_math::{Pose, Quat, Vec3, max, min};

use super::awake_set::{AwakeBody, AwakeSet};
use super::narrow_phase::NarrowPhase;
use super::solver_set::{Solved, SolverSet};
use crate::body::{Drive, within};
use crate::disjoint_sets::DisjointSets;
use crate::solver::{Spatial, rotation_by};
use crate::tolerances::{MAX_STRAY, REST_SPEED, TIME_TO_SLEEP};
use crate::{Body, Dynamics};

/// Of a product of unit quaternions, for which one Newton step is as good as a root.
#[inline]
fn renormalised(rotation: Quat) -> Option<Quat> {
    let (Quat { x, y, z, w }, excess) = (rotation, rotation.dot(rotation) - 1.0);
    let scale = 1.0 - 0.5 * excess;
    if excess.abs() < 1e-9 {
        Some(Quat::from_xyzw(x * scale, y * scale, z * scale, w * scale))
    } else {
        rotation.try_normalize()
    }
}

impl Body {
    /// Its pose after its centre has shifted and it has turned about that.
    #[inline]
    fn moved(&self, shift: Vec3, turn: Quat) -> Pose {
        let Pose { position, rotation } = self.pose;
        let turned = match turn == Quat::IDENTITY {
            true => rotation,
            false => renormalised(turn * rotation).unwrap_or(rotation),
        };
        let center = self.mass_data.center;
        let swing = if center == Vec3::ZERO { center } else { rotation * center - turned * center };
        Pose::new(within(position + (shift + swing), limits::MAX_POSITION), turned)
    }

    /// Returns whether it is ready to sleep.
    #[inline]
    fn advance(
        &mut self,
        colliders: &mut Colliders,
        motion: &AwakeBody,
        turn: Quat,
        velocity: Spatial,
        dt: f64,
    ) -> bool {
        self.place(colliders, self.moved(motion.shift, turn));
        self.set_velocities(velocity.linear, velocity.angular);
        (self.force, self.torque, self.disturbed) = (Vec3::ZERO, Vec3::ZERO, false);
        self.strayed =
            min(if motion.searches { motion.travel } else { self.strayed + motion.travel }, MAX_STRAY);

        // Being pushed out of an overlap moves a body without giving it speed.
        let speed = max(self.velocity.length_squared(), motion.shift.length_squared() / (dt * dt)).sqrt();
        let at_rest =
            self.can_sleep && speed + self.angular_velocity.length() * self.mass_data.radius < REST_SPEED;
        self.rest_time = if at_rest { self.rest_time + dt } else { 0.0 };
        self.rest_time >= TIME_TO_SLEEP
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

    pub(super) fn move_bodies(
        &mut self,
        colliders: &mut Colliders,
        awake: &AwakeSet,
        solvers: &mut SolverSet,
        dt: f64,
    ) {
        for (place, (motion, &id)) in awake.bodies.iter().zip(&awake.ids).enumerate() {
            solvers.restless[place] |= if motion.is_dynamic {
                let Solved { velocity, drift } = solvers.solved(place);
                let was_stopped = motion.turn != drift.angular;
                let turn = if was_stopped { rotation_by(motion.turn) } else { solvers.turn(place) };
                !self.bodies[id].advance(colliders, motion, turn, velocity, dt)
            } else {
                self.advance_kinematic(colliders, id, dt);
                true
            };
        }
    }

    /// Takes on the step's contacts, and notes the bodies that they keep awake.
    pub(super) fn keep_contacts(&mut self, narrow: &mut NarrowPhase, restless: &mut [bool]) {
        self.contacts.replace(&mut narrow.contacts);
        for edge in narrow.edges.iter().filter(|edge| edge.restless || edge.is_forecast) {
            let contact = &self.contacts[edge.contact as usize];
            restless[edge.places[0] as usize] |= edge.is_forecast || contact.touching;
            // A forecast holds only what was in the way, and must not be reused.
            self.bodies[contact.bodies[0]].disturbed |= edge.is_forecast;
        }
    }

    fn advance_kinematic(&mut self, colliders: &mut Colliders, id: BodyId, dt: f64) {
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

    /// Puts to sleep each island in which no body is `restless`.
    pub(super) fn sleep_islands(&mut self, islands: &mut DisjointSets, restless: &mut [bool]) {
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
