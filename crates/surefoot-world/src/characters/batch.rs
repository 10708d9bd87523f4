//! Many moves in one call.

use surefoot_collision::internal::WorkspacePool;
use surefoot_core::{CharacterId, Result};
use surefoot_kinematic::{Move, MoveReport};

use crate::{View, World};

impl World {
    /// Moves many characters, with exactly the result of calling [`move_character`](Self::move_character) for
    /// each in order. `reports` is cleared, and gets one entry for each move.
    ///
    /// With the `parallel` feature the moves are worked out on rayon's threads.
    pub fn move_characters(&mut self, moves: &[(CharacterId, Move)], reports: &mut Vec<Result<MoveReport>>) {
        self.view.make_moves(&mut self.workspace.movers, moves, reports);
        moves.iter().zip(&*reports).for_each(|((id, request), made)| self.conclude_move(*id, request, made));
    }
}

impl View {
    pub(super) fn make_moves(
        &mut self,
        movers: &mut WorkspacePool,
        moves: &[(CharacterId, Move)],
        reports: &mut Vec<Result<MoveReport>>,
    ) {
        reports.clear();
        #[cfg(feature = "parallel")]
        if moves.len() > 1 && rayon::current_num_threads() > 1 {
            return parallel::make_moves(self, movers, moves, reports);
        }
        reports.extend(moves.iter().map(|(id, request)| {
            let planned = self.plan_move(movers.get_mut(), *id, request);
            planned.iter().for_each(|report| self.commit_move(*id, report));
            planned
        }));
    }
}

/// Plans in parallel, commits in order, and plans again any move whose surroundings an earlier one changed.
#[cfg(feature = "parallel")]
mod parallel {
    use rayon::prelude::*;
    use surefoot_collision::internal::{Group, WorkspacePool};
    use surefoot_core::{BodyId, CharacterId, Result};
    use surefoot_kinematic::{Move, MoveReport};
    use surefoot_math::Aabb;

    use crate::View;

    /// Few enough moves that most do not meet, where they can.
    const ROUND: usize = 256;
    /// Where they cannot, as many as leave their reports in the cache.
    const LONG_ROUND: usize = 1024;

    /// What the moves committed in this round have changed.
    #[derive(Default)]
    struct Changes {
        /// By a character's index, the last round in which it moved.
        rounds: Vec<usize>,
        round: usize,
        places: Vec<Aabb>,
        layers: u64,
    }

    impl Changes {
        fn add_body(&mut self, view: &View, body: BodyId, earlier: Aabb) {
            for &collider in view.body(body).map_or(&[][..], |body| body.colliders()) {
                self.places.push(view.colliders[collider].bounds().union(&earlier));
                self.layers |= view.colliders[collider].def().layers;
            }
        }

        fn commit(&mut self, view: &mut View, id: CharacterId, report: &MoveReport, can_meet: bool) {
            self.rounds[id.index() as usize] = self.round;
            if !can_meet {
                return view.commit_move(id, report);
            }
            let body = view.characters[id].body();
            let earlier =
                view.body(body).map_or(Aabb::EMPTY, |body| view.colliders[body.colliders()[0]].bounds());
            view.commit_move(id, report);
            self.add_body(view, body, earlier);
            for contact in report.contacts().iter().filter(|contact| contact.push.is_some()) {
                self.add_body(view, contact.body, Aabb::EMPTY);
            }
        }

        fn spoil(&self, view: &View, id: CharacterId, request: &Move, report: &MoveReport) -> bool {
            let is_near =
                || self.places.iter().fold(false, |any, place| any | place.intersects(&report.searched()));
            self.rounds[id.index() as usize] == self.round
                || (self.layers != 0 && mask(view, id, request) & self.layers != 0 && is_near())
        }
    }

    fn mask(view: &View, id: CharacterId, request: &Move) -> u64 {
        request
            .mask
            .unwrap_or_else(|| view.characters.find(id).map_or(0, |entry| entry.character.settings().mask))
    }

    pub(super) fn make_moves(
        view: &mut View,
        movers: &mut WorkspacePool,
        moves: &[(CharacterId, Move)],
        reports: &mut Vec<Result<MoveReport>>,
    ) {
        let masks = moves.iter().fold(0, |all, (id, request)| all | mask(view, *id, request));
        let can_meet = [Group::Moving, Group::Characters]
            .into_iter()
            .any(|group| view.colliders.has_any_on(group, masks));
        let mut changes = Changes { rounds: vec![0; view.characters.slot_count()], ..Changes::default() };
        for round in moves.chunks(if can_meet { ROUND } else { LONG_ROUND }) {
            let start = reports.len();
            reports.par_extend(round.par_iter().with_min_len(16).map_init(
                || movers.lend(),
                |workspace, (id, request)| view.plan_move(workspace, *id, request),
            ));
            changes.places.clear();
            (changes.round, changes.layers) = (changes.round + 1, 0);
            for ((id, request), plan) in round.iter().zip(&mut reports[start..]) {
                if plan.as_ref().map_or(true, |report| changes.spoil(view, *id, request, report)) {
                    *plan = view.plan_move(movers.get_mut(), *id, request);
                }
                plan.iter().for_each(|report| changes.commit(view, *id, report, can_meet));
            }
        }
    }
}
