//! Answering a controller's questions, where the character's own move has ended.

use surefoot_collision::Mobility;
use surefoot_collision::internal::{Touch, Touches};
use surefoot_core::internal::is_litter;
use surefoot_math::Vec3;

use super::grip::Grip;
use super::{Figure, Motion};
use crate::survey::{Ladder, Orders, Surroundings, Survey, Wall, Water};

/// A wall is pressed against, and a ladder walked into, within this cosine of head on.
pub(crate) const HEAD_ON: f64 = 0.5;

impl<F: Figure> Motion<'_, F> {
    #[inline(never)]
    pub(super) fn survey(&mut self, orders: &Orders, grip: Option<Grip>) -> Survey {
        let (heading, skin) = (self.to_local(orders.heading), self.character.skin());
        let ground = self.footing.and_then(|footing| footing.source);
        let mut found = Surroundings {
            friction: ground.map(|ground| self.colliders[ground.collider].def().material.friction),
            water: orders.feels_water.then(|| self.water()).flatten(),
            ..Surroundings::default()
        };

        let is_pressing = heading != Vec3::ZERO;
        if orders.climb_layers != 0
            && (is_pressing || grip.is_some())
            && let Some((touch, ladder)) = self.ladder(orders)
        {
            let is_going_up = heading.dot(outward(&touch)) < -HEAD_ON;
            // It stops a stride and a skin before its side leaves the ladder, and its feet are a skin below it.
            let reach = self.near.mover.girth() + orders.climb_stride + 3.0 * skin;
            (found.ladder, found.ledge) =
                (Some(ladder), is_going_up.then(|| self.ledge_behind(&touch, reach)).flatten());
        }
        let wades = found.water.is_some_and(|water| water.depth > 0.0);
        if (ground.is_none() || wades) && (orders.feels_walls || (orders.mantle_height > 0.0 && is_pressing))
        {
            let walls = self.walls_within(self.at, 0.5 * skin);
            // The edges of a wall's other triangles are within a skin too, and stand for no wall of their own.
            let mut faces = walls.clone();
            self.near.drop_hidden(&mut faces, |_, _| true);
            if let Some(touch) =
                faces.iter().min_by(|a, b| heading.dot(outward(a)).total_cmp(&heading.dot(outward(b))))
            {
                let velocity = self.carrier_of(&touch.source).velocity;
                found.wall = Some(Wall { outward: self.to_world(outward(touch)), velocity });
                let is_ladder = found.ladder.is_some_and(|ladder| ladder.goes_on);
                if found.ledge.is_none() && !is_ladder && heading.dot(outward(touch)) < -HEAD_ON {
                    found.ledge = self.ledge_behind(touch, orders.mantle_height);
                }
            }
        }
        let has_goal = orders.goal.is_none_or(|goal| self.is_over_something(self.to_local(goal)));
        Survey {
            surroundings: found,
            carrier: grip.filter(|_| has_goal).map(|grip| self.renewed(&grip)),
            made: self.to_world(self.at - grip.map_or(Vec3::ZERO, |grip| grip.slack)),
            half_height_before: self.character.state.half_height,
        }
    }

    /// Characters, litter and one-way platforms are no walls to hold on to.
    fn walls_within(&mut self, at: Vec3, margin: f64) -> Touches {
        let mut touches = self.near.touches(at, margin);
        touches.retain(|touch| {
            let is_firm = match touch.source.mobility {
                Mobility::Character => false,
                Mobility::Dynamic => (self.bodies.mass_and_center(touch.source.body))
                    .is_none_or(|(mass, _)| !is_litter(mass, self.character.settings.mass)),
                _ => true,
            };
            is_firm && !touch.source.one_way && !self.is_floor(touch.normal.abs())
        });
        touches
    }

    fn ladder(&mut self, orders: &Orders) -> Option<(Touch, Ladder)> {
        let (skin, colliders) = (self.character.skin(), self.colliders);
        let margin = skin + 0.25 * self.character.state.radius;
        let is_ladder =
            |touch: &Touch| colliders[touch.source.collider].def().layers & orders.climb_layers != 0;
        // The top edge of a ladder that ends flush with the floor is part of that floor.
        let floor = self.footing.map(|it| (it.normal, it.point.dot(it.normal) + self.tolerances().graze));
        let stands_out = |touch: &Touch| floor.is_none_or(|(up, level)| touch.point.dot(up) > level);
        let touch = self.walls_within(self.at, margin).into_iter().filter(stands_out).find(is_ladder)?;
        let is_faced = self.is_face(|source| *source == touch.source, touch.normal);

        let higher =
            self.at + Vec3::Y.across(touch.normal).normalize_or_zero() * (orders.climb_stride + skin);
        // At a ladder's top the nearest point stays behind, and the normal turns upward.
        let goes_on = self.walls_within(higher, margin).into_iter().find(is_ladder).is_some_and(|next| {
            next.normal.y < touch.normal.y + 1e-3
                || self.is_face(|source| *source == next.source, next.normal)
        });
        let (normal, carrier) = (self.to_world(touch.normal), self.carrier_of(&touch.source));
        Some((
            touch,
            Ladder { normal, gap: touch.gap, is_touched: touch.gap <= skin, is_faced, goes_on, carrier },
        ))
    }

    /// It is felt a little below the centre too, so that a swimmer at the surface does not lose it.
    fn water(&self) -> Option<Water> {
        let (radius, center) =
            (self.character.state.radius, self.character.state.position + self.to_world(self.at));
        [0.0, 0.25 * radius].into_iter().find_map(|below| {
            let place = center - self.character.settings.up * below;
            let sample = self.colliders.fluid_at(place, self.near.filter().mask).ok()??;
            let (depth, body) = (sample.depth - below, self.colliders[sample.collider].body());
            let velocity = self.bodies.velocity_at(body, center);
            Some(Water { depth, is_at_surface: depth <= radius, velocity, flow: sample.flow })
        })
    }
}

fn outward(wall: &Touch) -> Vec3 {
    wall.normal.with_y(0.0).normalize_or_zero()
}
