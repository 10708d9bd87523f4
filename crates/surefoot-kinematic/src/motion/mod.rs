//! One move, phase by phase. All of it is in the character's own frame: it starts at the origin, and up is +y.

mod carried;
mod escape;
mod fly;
mod grip;
mod ledge;
mod outcome;
mod part;
mod push;
mod recover;
mod separate;
mod shove;
mod slide;
mod snap;
mod stairs;
mod steps;
mod support;
mod survey;
mod walk;

pub(crate) use carried::Moment;
pub use part::{PARTING_SPEED, parting_direction};
pub(crate) use recover::Recovery;
use smallvec::SmallVec;
use surefoot_collision::internal::{MoverWorkspace, Neighborhood, Source, Tolerances, Touch};
use surefoot_collision::{Colliders, Filter};
use surefoot_core::{Result, limits};
use surefoot_math::{Quat, Vec3, min};
pub(crate) use survey::HEAD_ON;

use crate::machines::Shoved;
use crate::momentum::barriers;
use crate::report::{Contacts, Inertia, Waypoints};
use crate::shape::Figure;
use crate::{Bodies, Character, Ground, Move, MoveReport, SurfaceKind};

/// How often a move may turn along a wall or a ceiling.
const MAX_TURNS: usize = 4;
/// How often a walk goes on after it has left its floor and landed again.
const MAX_HOPS: usize = 4;
/// A move that rises by less than this share of its length is level. Turning it into the character's frame
/// leaves that much rounding.
const LEVEL: f64 = 1e-9;
/// A slide that makes less than this share of a move feels like a stall.
const FAIR_PROGRESS: f64 = 0.6;

/// A walk is expected to meet floor whose slope differs from its own by this. Where that is wrong, it gathers again.
const BEND: f64 = 0.2;

/// The normals of the walls and ceilings met so far.
type Walls = SmallVec<[Vec3; MAX_TURNS + 2]>;

/// What the character stands on.
#[derive(Clone, Copy, Debug)]
struct Footing {
    /// Always a floor's, even where the contact is steep.
    normal: Vec3,
    point: Vec3,
    /// Unknown while the footing is the one remembered from the last move.
    source: Option<Source>,
}

impl From<Touch> for Footing {
    fn from(touch: Touch) -> Self {
        Self { normal: touch.normal, point: touch.point, source: Some(touch.source) }
    }
}

pub(crate) struct Motion<'a, F> {
    character: &'a Character,
    colliders: &'a Colliders,
    bodies: &'a dyn Bodies,
    near: Neighborhood<'a, F>,
    /// The velocity of its ground, or the momentum that this left it. The move is relative to that.
    frame_velocity: Vec3,
    /// The whole displacement that was asked for, less any momentum.
    wish: Vec3,
    /// What it would go further if it could, in the world's frame. That counts as blocked by what it pushes.
    lean: Vec3,
    may_climb: bool,
    may_push: bool,
    /// Whether it holds on or swims, and so does not follow a floor that falls away.
    is_afloat: bool,
    snap_distance: f64,
    recovery: Recovery,

    at: Vec3,
    footing: Option<Footing>,
    /// Height gained along a floor's tangent since the floor was last touched. It may have curved away meanwhile.
    unproven_rise: f64,
    walls: Walls,

    contacts: Contacts,
    waypoints: Waypoints,
    hit_ceiling: bool,
    crushed: bool,
    /// Whether it has been on a step, so that its rise is not all a slope's.
    took_a_step: bool,
    stepped: f64,
    snapped: f64,
}

/// A setting that has no limit of its own, cut to where it still spans the world but cannot overflow.
pub(crate) fn bounded(length: f64) -> f64 {
    min(length, 4.0 * limits::MAX_POSITION)
}

impl<'a, F: Figure> Motion<'a, F> {
    #[inline]
    pub fn new(
        character: &'a Character,
        colliders: &'a Colliders,
        workspace: &'a mut MoverWorkspace,
        bodies: &'a dyn Bodies,
        filter: Filter<'a>,
    ) -> Self {
        let (radius, probe) = (F::rounding(character), F::probe(character));
        Self {
            character,
            colliders,
            bodies,
            near: Neighborhood::new(colliders, workspace, filter, character.pose(), radius, probe),
            frame_velocity: Vec3::ZERO,
            wish: Vec3::ZERO,
            lean: Vec3::ZERO,
            may_climb: false,
            may_push: false,
            is_afloat: false,
            snap_distance: 0.0,
            recovery: Recovery::Arrival,
            at: Vec3::ZERO,
            footing: None,
            unproven_rise: 0.0,
            walls: Walls::new(),
            contacts: Contacts::new(),
            waypoints: Waypoints::new(),
            hit_ceiling: false,
            crushed: false,
            took_a_step: false,
            stepped: 0.0,
            snapped: 0.0,
        }
    }

    /// The character is where any shove has left it.
    pub fn make_move(
        &mut self,
        request: &Move,
        (inertia, recovery): (Inertia, Recovery),
        shoved: Option<&'a Shoved>,
    ) -> Result<MoveReport> {
        let (settings, ground) = (&self.character.settings, self.character.ground());
        let mut momentum = request
            .momentum
            .map(|it| (if inertia == Inertia::Kept { it.velocity } else { Vec3::ZERO }, it.dt));
        self.frame_velocity = ground.map(|it| it.velocity).or(momentum.map(|it| it.0)).unwrap_or_default();
        self.wish = self.to_local(request.own_displacement());
        if self.wish.y.abs() <= LEVEL * (self.wish.x.abs() + self.wish.z.abs()) {
            self.wish.y = 0.0;
        }
        self.may_climb = request.stairs && settings.step_height > 0.0;
        (self.may_push, self.lean, self.recovery) = (request.push, request.lean(), recovery);
        shoved.inspect(|shoved| self.take_in(shoved));

        let carry = request.orders.as_ref().and_then(|orders| self.obey(orders, inertia, &mut momentum));
        if self.character.is_soft() {
            self.wish += self.separation(momentum.map_or_else(|| self.bodies.last_dt(), |it| it.1));
        }

        self.gather();
        self.recover();
        self.footing = self.first_footing(shoved.is_some());
        let start = self.footing.map(|footing| (self.at, footing));
        let snaps_in_air = settings.snap_in_air && request.momentum.is_none();
        if request.snap && (snaps_in_air || ground.is_some() || self.footing.is_some()) {
            self.snap_distance = bounded(settings.snap_distance);
        }
        self.travel();
        self.count_steps(start);
        let survey = request.orders.as_ref().map(|orders| self.survey(orders, carry));
        let drift = momentum.map(|(velocity, dt)| self.drift(velocity, dt)).unwrap_or_default();
        self.report(drift, inertia, survey.as_ref())
    }

    #[cold]
    fn take_in(&mut self, shoved: &'a Shoved) {
        self.near.shifted = &shoved.shifts;
        self.crushed = shoved.shifts.iter().any(|(_, shift)| self.is_crushing(shift.length()));
        self.hit_ceiling = shoved.contacts.iter().any(|contact| contact.kind == SurfaceKind::Ceiling);
        self.contacts.extend_from_slice(&shoved.contacts);
        self.mark_waypoint();
    }

    /// The step that follows carries a character that has ground. One that has none goes that far now.
    /// Returns the way that it made, and its velocity.
    fn drift(&mut self, momentum: Vec3, dt: f64) -> (Vec3, Vec3) {
        if self.footing.is_some() {
            return Default::default();
        }
        let met = barriers(&self.contacts, self.character.settings.up, false, self.hit_ceiling);
        let velocity = met.fold(momentum, |left, barrier| barrier.clip_momentum(left));
        if velocity * dt == Vec3::ZERO {
            return Default::default();
        }
        let start = self.at;
        self.mark_waypoint();
        if !self.be_carried(velocity * dt, dt, Moment::BeforeStep) {
            return (velocity * dt, velocity);
        }
        let way = self.to_world(self.at - start);
        (way, way / dt)
    }

    /// Gathers what an ordinary move needs. A step, a deep snap or a long move gathers more as it goes.
    fn gather(&mut self) {
        let (mover, first_look) = (self.near.mover, self.tolerances().first_look());
        let mut way = self.wish.clamp_length(2.0 * mover.girth());
        let mut slope_room = way.x.abs() + way.z.abs();
        if let Some(ground) = self.character.ground() {
            // One from another machine may be a little short of a unit.
            let normal = self.to_local(ground.normal);
            self.near.likely_clear = if normal == Vec3::Y { normal } else { normal.normalize_or_zero() };
            if self.is_floor(normal) && way.y <= 0.0 {
                (way, slope_room) = (walk::lifted(way, normal), BEND * slope_room);
            }
        }
        let mut space = mover.space(Vec3::ZERO, way);
        space.radius += first_look;
        space.core.min.y -= slope_room + 0.5 * first_look;
        space.core.max.y += slope_room + first_look;
        self.near.gather_again(space);
    }

    fn first_footing(&mut self, was_shoved: bool) -> Option<Footing> {
        if let Some(ground) = &self.character.state.ground
            && self.at == Vec3::ZERO
            && !was_shoved
            && self.is_floor(self.to_local(ground.normal))
        {
            let point = self.to_local(ground.point - self.character.state.position);
            return Some(Footing { normal: self.to_local(ground.normal), point, source: None });
        }
        self.support()
    }

    /// Slides on the ground or through the air, and ends with a footing that is true, or with none.
    fn travel(&mut self) {
        let wish = self.wish;
        let presses = wish.y <= 0.0 && !self.is_afloat;
        let follows = |footing: &Footing| presses || wish.dot(footing.normal) <= LEVEL * wish.length();
        self.footing = self.footing.filter(follows);
        let landed = if self.footing.is_some() { Some(wish) } else { self.fly(wish) };
        let Some(mut rest) = landed else {
            return self.end_flight(wish.y, self.character.is_grounded() && presses);
        };
        for _ in 0..=MAX_HOPS {
            let left_over = self.walk(rest);
            if left_over == Vec3::ZERO {
                return;
            }
            match self.fly(left_over) {
                None => return self.end_flight(left_over.y, false),
                Some(onward) if onward.with_y(0.0) == Vec3::ZERO => return,
                Some(onward) => rest = onward,
            }
        }
    }

    /// It `may_slide` after a trough that it stood in, whose sides have drawn apart.
    fn end_flight(&mut self, rise: f64, may_slide: bool) {
        self.footing = match rise {
            ..0.0 => self.settle(may_slide),
            0.0 => self.support(),
            _ => self.floor_touched(),
        };
    }

    pub fn overlaps_anything(mut self) -> bool {
        !self.near.touches(self.at, -self.tolerances().graze).is_empty()
    }

    pub fn find_ground(mut self) -> Option<Ground> {
        self.support().and_then(|footing| self.ground(&footing))
    }

    #[inline]
    fn tolerances(&self) -> Tolerances {
        self.near.mover.tolerances
    }

    #[inline]
    fn is_floor(&self, normal: Vec3) -> bool {
        normal.y >= self.character.floor_cos
    }

    /// The longest way that is walked along a slope before the floor is looked for again.
    fn stride(&self) -> f64 {
        0.5 * self.character.state.radius
    }

    fn step_height(&self) -> f64 {
        bounded(self.character.settings.step_height)
    }

    /// The height of the lowest point of the skin.
    fn sole(&self) -> f64 {
        self.at.y - self.near.mover.core.half_extents().y - self.near.mover.reach
    }

    /// From a point to the nearest one of the core, with the character at `at`.
    #[inline]
    fn toward_core(&self, at: Vec3, point: Vec3) -> Vec3 {
        self.near.mover.core.nearest(point - at) - (point - at)
    }

    /// Whether a part is touched on a face, and not on an edge. Nothing is known of one that is out of reach.
    fn is_face(&self, is_it: impl Fn(&Source) -> bool, normal: Vec3) -> bool {
        self.near.pieces().iter().any(|piece| is_it(&piece.source) && piece.convex.has_face(normal))
    }

    #[inline]
    fn to_local(&self, vector: Vec3) -> Vec3 {
        if self.character.rotation == Quat::IDENTITY {
            vector
        } else {
            self.character.rotation.inverse() * vector
        }
    }

    #[inline]
    fn to_world(&self, vector: Vec3) -> Vec3 {
        if self.character.rotation == Quat::IDENTITY { vector } else { self.character.rotation * vector }
    }
}
