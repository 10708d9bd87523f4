//! Shows bodies between their last two ticks, and puts them back before the next.
//!
//! It only compares `Transform`s on either side of a fixed tick, or of a frame of bevy_ggrs, so it does nothing to physics
//! in another schedule.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::frame::Place;

/// Has a body's `Transform` always be that of the last tick.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct NoInterpolation;

/// How far the time is from the last tick to the next, where something other than the fixed loop ticks.
#[derive(Resource, Default)]
pub(crate) struct Pace(pub f32);

#[derive(Component, Debug)]
pub(crate) struct Easing {
    /// Where the last fixed tick found it, or teleported it to.
    pub start: Place,
    /// Where that tick left it.
    end: Place,
    /// What this module last saw in its `Transform`, or put there.
    shown: Place,
    /// Where the physics last left it.
    stepped: Place,
}

impl Easing {
    pub fn at(place: Place) -> Self {
        Self { start: place, end: place, shown: place, stepped: place }
    }

    /// Stops easing whichever of the translation and the rotation the game has set. So a game can turn a character
    /// in every frame, and it still walks smoothly.
    fn follow_edits(&mut self, expected: Place, found: Place) {
        if found.translation != expected.translation {
            (self.start.translation, self.end.translation) = (found.translation, found.translation);
        }
        if found.rotation != expected.rotation {
            (self.start.rotation, self.end.rotation) = (found.rotation, found.rotation);
        }
    }

    /// Shows the place at a share of the way. What did not move keeps its bits.
    fn show(&mut self, transform: &mut Mut<Transform>, share: Option<f32>) {
        self.follow_edits(self.shown, Place::of(transform));
        let Self { start, end, .. } = *self;
        self.shown = end;
        if let Some(share) = share {
            if start.translation != end.translation {
                self.shown.translation = start.translation.lerp(end.translation, share);
            }
            if start.rotation != end.rotation {
                self.shown.rotation = start.rotation.slerp(end.rotation, share);
            }
        }
        self.shown.write_to(transform);
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(First, settle)
        .add_systems(FixedFirst, begin_tick.run_if(not(resource_exists::<Pace>)))
        .add_systems(FixedLast, end_tick.run_if(not(resource_exists::<Pace>)))
        .add_systems(RunFixedMainLoop, ease.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

pub(crate) fn settle(mut bodies: Query<(&mut Easing, &mut Transform)>) {
    for (mut easing, mut transform) in &mut bodies {
        easing.show(&mut transform, None);
    }
}

pub(crate) fn begin_tick(mut bodies: Query<(&mut Easing, &Transform)>) {
    for (mut easing, transform) in &mut bodies {
        easing.start = Place::of(transform);
    }
}

pub(crate) fn note_step(mut bodies: Query<(&mut Easing, &Transform)>) {
    for (mut easing, transform) in &mut bodies {
        easing.stepped = Place::of(transform);
    }
}

pub(crate) fn end_tick(mut bodies: Query<(&mut Easing, &Transform)>) {
    for (mut easing, transform) in &mut bodies {
        let (stepped, found) = (easing.stepped, Place::of(transform));
        (easing.end, easing.shown) = (found, found);
        easing.follow_edits(stepped, found);
    }
}

fn ease(
    (time, pace): (Res<Time<Fixed>>, Option<Res<Pace>>),
    mut bodies: Query<(&mut Easing, &mut Transform), Without<NoInterpolation>>,
) {
    for (mut easing, mut transform) in &mut bodies {
        easing.show(&mut transform, Some(pace.as_ref().map_or(time.overstep_fraction(), |pace| pace.0)));
    }
}
