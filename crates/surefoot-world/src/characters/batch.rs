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
    use surefoot_collision::internal::WorkspacePool;
    use surefoot_core::{BodyId, CharacterId, Result};
    use surefoot_kinematic::{Move, MoveReport};
    use surefoot_math::Aabb;

    use crate::View;

    /// Enough moves to be worth waking threads for, and few enough that most do not meet.
    const ROUND: usize = 256;

    /// What the moves committed in this round have changed.
    #[derive(Default)]
    struct Changes {
        characters: Vec<CharacterId>,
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

        /// The character's capsule was within `earlier` before its move.
        fn add(&mut self, view: &View, id: CharacterId, report: &MoveReport, earlier: Aabb) {
            self.characters.push(id);
            self.add_body(view, view.characters[id].body(), earlier);
            for contact in report.contacts().iter().filter(|contact| contact.push.is_some()) {
                self.add_body(view, contact.body, Aabb::EMPTY);
            }
        }

        fn spoil(&self, view: &View, id: CharacterId, request: &Move, report: &MoveReport) -> bool {
            let mask = request.mask.unwrap_or(view.characters[id].character.settings().mask);
            let searched = report.searched();
            self.characters.contains(&id)
                || (mask & self.layers != 0 && self.places.iter().any(|place| place.intersects(&searched)))
        }
    }

    pub(super) fn make_moves(
        view: &mut View,
        movers: &mut WorkspacePool,
        moves: &[(CharacterId, Move)],
        reports: &mut Vec<Result<MoveReport>>,
    ) {
        let (mut plans, mut changes) = (Vec::new(), Changes::default());
        for round in moves.chunks(ROUND) {
            round
                .par_iter()
                .with_min_len(16)
                .map_init(
                    || movers.lend(),
                    |workspace, (id, request)| view.plan_move(workspace, *id, request),
                )
                .collect_into_vec(&mut plans);
            for ((id, request), plan) in round.iter().zip(plans.drain(..)) {
                let plan = match plan {
                    Ok(report) if !changes.spoil(view, *id, request, &report) => Ok(report),
                    _ => view.plan_move(movers.get_mut(), *id, request),
                };
                let capsule =
                    view.character_body(*id).and_then(|body| view.collider(view.body(body)?.colliders()[0]));
                let earlier = capsule.map_or(Aabb::EMPTY, |capsule| capsule.bounds());
                if let Ok(report) = &plan {
                    view.commit_move(*id, report);
                    changes.add(view, *id, report, earlier);
                }
                reports.push(plan);
            }
            changes.characters.clear();
            changes.places.clear();
            changes.layers = 0;
        }
    }
}
