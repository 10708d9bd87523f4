//! The world between two ticks, as a client draws it.

use std::collections::BTreeSet;

use surefoot_journal::Interpolate;

use crate::{View, World};

/// Every pose goes through [`Pose::lerp`](surefoot_math::Pose::lerp). What is in only the earlier state stays where it is.
impl Interpolate for World {
    fn interpolate(from: &View, to: &View, share: f64) -> View {
        let mut between = from.clone();
        for id in BTreeSet::from_iter(from.dynamics.bodies_that_may_differ(&to.dynamics)) {
            let (Ok(start), Ok(end)) = (from.body(id), to.body(id)) else { continue };
            match from.character_of(id).zip(to.character_of(id)) {
                Some((character, later)) => {
                    let [start, end] = [&from.characters[character], &to.characters[later]]
                        .map(|it| it.character.position());
                    between.show_character_at(character, start.lerp(end, share));
                }
                None if start.pose() == end.pose() || start.is_character() => {}
                None => between.dynamics.show_body_at(
                    &mut between.colliders,
                    id,
                    start.pose().lerp(end.pose(), share),
                ),
            }
        }
        between.interpolate_hit_boxes(to, share);
        between
    }
}
