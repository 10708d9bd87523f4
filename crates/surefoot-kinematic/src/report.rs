use smallvec::SmallVec;
use surefoot_collision::Part;
use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Aabb, Vec3};

use crate::machines::Pin;
use crate::survey::Survey;
use crate::{CharacterState, Ground};

/// A face whose normal rises by less than this is a wall to fall beside, and no bank to slide down.
pub(crate) const STEEPEST_BANK: f64 = 0.1;

/// What a surface is to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SurfaceKind {
    /// It faces up, to within the steepest slope.
    Floor,
    /// It is neither of the others.
    Wall,
    /// It faces down, to within the steepest slope.
    Ceiling,
}

/// A surface that turned or stopped a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// Its triangle, cell or voxel.
    pub part: Part,
    /// That part's material index.
    pub material: u16,
    /// The point on the surface.
    pub point: Vec3,
    /// A unit vector from the surface toward the character.
    pub normal: Vec3,
    /// Floor, wall or ceiling.
    pub kind: SurfaceKind,
    /// The velocity of the body at `point`, with what any push adds along the normal.
    pub velocity: Vec3,
    /// The impulse that the body gets at `point`, if it is pushed. A `World` has applied it already.
    pub push: Option<Vec3>,
    pub(crate) hold: Hold,
    /// Whether it is ground that is too steep to stand on.
    pub(crate) is_bank: bool,
}

/// What a surface does to the speed of a character that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// It is pushed, and is too light to end a jump.
    Litter,
    /// It is pushed.
    Yields,
    /// It takes speed away, and gives none.
    Blocks,
    /// It is a machine that takes the character along.
    Shoves,
}

/// What became of the momentum that a character had from its last ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inertia {
    /// The move was a plain displacement.
    Unknown,
    Kept,
    /// A teleport has left it behind.
    Lost,
}

/// One floor, and the five walls of a move that has used all its turns.
pub(crate) type Contacts = SmallVec<[Contact; 6]>;
/// The places at which a move turned. They are kept only where there are sensors to cross.
pub(crate) type Waypoints = SmallVec<[Vec3; 6]>;

/// What a move did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReport {
    /// Where the character is now, and on what.
    pub state: CharacterState,
    /// How far it went, with shoves, recovery, steps and snapping.
    pub displacement: Vec3,
    /// Whether it met a wall that it did not climb.
    pub hit_wall: bool,
    /// Whether it met a ceiling, or walls that stop it from rising as one would.
    pub hit_ceiling: bool,
    /// Whether it overlaps something and has no room to get out.
    pub crushed: bool,
    /// The height gained on steps and not on slopes, in metres, which a [`StairSmoother`](crate::StairSmoother) evens out.
    pub stepped: f64,
    /// The height lost on steps, and to snapping, in metres.
    pub snapped: f64,
    pub(crate) contacts: Contacts,
    pub(crate) waypoints: Waypoints,
    pub(crate) searched: Aabb,
    pub(crate) drift: Vec3,
    pub(crate) drift_velocity: Vec3,
    pub(crate) inertia: Inertia,
    pub(crate) pins: Vec<Pin>,
    /// So many of the contacts come first, and are shoves.
    pub(crate) shove_count: usize,
    pub(crate) survey: Option<Survey>,
}

impl MoveReport {
    /// Whether the character ended on ground.
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.state.ground.is_some()
    }

    /// What it ended on.
    #[inline]
    pub fn ground(&self) -> Option<&Ground> {
        self.state.ground.as_ref()
    }

    /// The walls and ceilings that it met, in order, and the first floor that it landed on or turned along.
    #[inline]
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The bodies that ran into it in the last step, each with its velocity there. They are the first of the contacts.
    #[inline]
    pub fn shoves(&self) -> &[Contact] {
        &self.contacts[..self.shove_count]
    }

    /// The places between its start and its end at which it turned, if the world has sensors.
    #[doc(hidden)]
    pub fn waypoints(&self) -> &[Vec3] {
        &self.waypoints
    }

    /// The last part of the displacement, which momentum makes during the step that follows.
    #[doc(hidden)]
    #[inline]
    pub fn drift(&self) -> Vec3 {
        self.drift
    }

    /// The velocity of that drift.
    #[doc(hidden)]
    #[inline]
    pub fn drift_velocity(&self) -> Vec3 {
        self.drift_velocity
    }

    /// The machines that have pinned it.
    #[doc(hidden)]
    #[inline]
    pub fn pins(&self) -> &[Pin] {
        &self.pins
    }

    /// The report of a move that is only predicted.
    #[doc(hidden)]
    pub fn without_pushes(mut self) -> Self {
        self.contacts.iter_mut().for_each(|contact| contact.push = None);
        self
    }

    /// No change outside this box could have altered the move.
    #[doc(hidden)]
    pub fn searched(&self) -> Aabb {
        self.searched
    }
}

impl Contact {
    /// Whether it is the side of a body that the move pushed.
    pub(crate) fn is_leant_on(&self) -> bool {
        matches!(self.hold, Hold::Litter | Hold::Yields) && self.kind == SurfaceKind::Wall
    }
}
