//! Where the bodies that can shove or catch a character were before the last step. The next moves ask.

use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Malformed, State, limits};
use surefoot_dynamics::{Body, BodyType};
use surefoot_math::{Pose, max, min};

use crate::View;

#[derive(Debug, Default, State)]
pub(crate) struct Machines {
    /// Sorted by body.
    poses_before_step: Vec<(BodyId, Pose)>,
    /// No point of theirs went further.
    longest_travel: f64,
}

impl Machines {
    pub fn pose_before_step(&self, body: BodyId) -> Option<Pose> {
        let place = self.poses_before_step.binary_search_by_key(&body, |machine| machine.0).ok()?;
        Some(self.poses_before_step[place].1)
    }

    #[inline]
    pub fn longest_travel(&self) -> f64 {
        self.longest_travel
    }

    pub fn poses_before_step(&self) -> &[(BodyId, Pose)] {
        &self.poses_before_step
    }

    /// Adds what another world knew of a body, unless this one knows it.
    pub fn learn(&mut self, body: BodyId, pose: Pose) {
        if let Err(place) = self.poses_before_step.binary_search_by_key(&body, |machine| machine.0) {
            self.poses_before_step.insert(place, (body, pose));
        }
    }

    /// A body that is teleported sweeps over nothing.
    pub fn forget(&mut self, body: BodyId) {
        self.poses_before_step.retain(|machine| machine.0 != body);
    }
}

impl Clone for Machines {
    fn clone(&self) -> Self {
        Self { poses_before_step: self.poses_before_step.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.poses_before_step.clone_from(&source.poses_before_step);
        self.longest_travel = source.longest_travel;
    }
}

impl View {
    /// Dynamic bodies of `least_mass` or more count too.
    pub(crate) fn note_machines(&mut self, least_mass: Option<f64>) {
        let poses = &mut self.machines.poses_before_step;
        poses.clear();
        if self.characters.is_empty() {
            return;
        }
        for &id in self.dynamics.awake_bodies() {
            let Some(body) = self.dynamics.try_body(id) else { continue };
            let is_one_way = || body.colliders().iter().any(|&id| self.colliders[id].def().one_way);
            if body.body_type() == BodyType::Kinematic
                || least_mass.is_some_and(|least| body.mass() >= least)
                || is_one_way()
            {
                poses.push((id, body.pose()));
            }
        }
        poses.sort_unstable_by_key(|machine| machine.0);
    }

    pub(crate) fn measure_machines(&mut self) {
        let travels = self.machines.poses_before_step.iter().filter_map(|&(id, before)| {
            self.dynamics.try_body(id).map(|body| furthest_travel(body, before, &self.colliders))
        });
        self.machines.longest_travel = travels.fold(0.0, max);
    }

    pub(crate) fn load_machines(&self) -> Result<(), Malformed> {
        let Machines { poses_before_step: poses, longest_travel } = &self.machines;
        check::non_negative("longest_travel", *longest_travel, limits::MAX_TRANSLATION)?;
        poses.iter().try_for_each(|machine| check::stored_pose(machine.1, 2.0 * limits::MAX_POSITION))?;
        Malformed::unless(poses.is_sorted_by(|a, b| a.0 < b.0), "moving bodies are out of order")
    }
}

fn furthest_travel(body: &Body, before: Pose, colliders: &Colliders) -> f64 {
    let arm = |&id| {
        let bounds = colliders[id].bounds();
        bounds.center().distance(body.position()) + bounds.half_extents().length()
    };
    let chord = 2.0 * (body.rotation() * before.rotation.inverse()).xyz().length();
    let swing = chord * body.colliders().iter().map(arm).fold(0.0, max);
    min(body.position().distance(before.position) + swing, limits::MAX_TRANSLATION)
}
