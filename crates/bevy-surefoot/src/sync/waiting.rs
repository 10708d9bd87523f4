//! Which bodies stay out of the world for now, since they would fall through what has not loaded.

use std::mem;

use bevy_ecs::entity::{Entity, EntityHashMap, EntityHashSet};
use surefoot::BodyType;

use super::Kind;
use super::describe::Wish;

/// The ticks for which one missing mesh holds others back. By then it may never come.
pub(super) const PATIENCE: u32 = 1280;

/// For how many ticks each entity has been without its mesh or its scene.
#[derive(Default)]
pub(crate) struct Waiting(EntityHashMap<u32>);

#[derive(Clone, Copy, Default)]
struct Shapes {
    has_sound: bool,
    has_missing: bool,
    expects_meshes: bool,
}

impl Waiting {
    pub(super) fn ticks(&self, wish: &Wish) -> Option<u32> {
        self.0.get(&wish.entity).copied()
    }

    pub(super) fn held_back(
        &mut self,
        wishes: &[Wish],
        is_dynamic: impl Fn(Entity) -> bool,
    ) -> EntityHashSet {
        let (before, mut bodies) = (mem::take(&mut self.0), EntityHashMap::<Shapes>::new());
        let mut level_is_loading = false;
        for wish in wishes {
            if let Some(collider) = &wish.collider {
                let shapes = bodies.entry(collider.body).or_default();
                shapes.expects_meshes |= collider.is_mesh;
                match collider.spec {
                    Ok(Some(_)) => shapes.has_sound = true,
                    // A scene's other meshes do without one that is of lines, or is scaled to nothing.
                    Err(_) if collider.is_mesh => {}
                    _ => shapes.has_missing = true,
                }
            }
            let Some(body) = wish.awaits_meshes_for() else { continue };
            let ticks = before.get(&wish.entity).map_or(1, |ticks| ticks.saturating_add(1));
            self.0.insert(wish.entity, ticks);
            bodies.entry(body).or_default().has_missing |= ticks < PATIENCE || wish.entity == body;
            level_is_loading |= ticks < PATIENCE && !is_dynamic(body);
        }

        let waits = |wish: &&Wish| {
            let Some(body) = &wish.body else { return false };
            let shapes = bodies.get(&wish.entity).copied().unwrap_or_default();
            let lacks_shapes =
                shapes.has_missing || (shapes.expects_meshes || body.expects_meshes) && !shapes.has_sound;
            let can_fall = !matches!(body.spec.kind, Kind::Rigid(BodyType::Static | BodyType::Kinematic));
            body.needs_colliders && lacks_shapes || can_fall && level_is_loading
        };
        wishes.iter().filter(waits).map(|wish| wish.entity).collect()
    }
}
