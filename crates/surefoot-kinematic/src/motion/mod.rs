//! One move, phase by phase. All of it is in the character's own frame: it starts at the origin, and up is +y.

mod escape;
mod fly;
mod push;
mod recover;
mod snap;
mod stairs;
mod support;
mod walk;

use smallvec::SmallVec;
use surefoot_collision::internal::{Group, MoverWorkspace, Neighborhood, Probe, Source, SweepHit, Touch};
use surefoot_collision::{Colliders, Filter, Mobility};
use surefoot_core::internal::check;
use surefoot_core::{Result, limits};
use surefoot_math::{Quat, Vec3, max, min};

use crate::report::{Contacts, Waypoints};
use crate::{Bodies, Character, CharacterState, Contact, Ground, Move, MoveReport, SurfaceKind};

/// How often a move may turn along a wall or a ceiling.
const MAX_TURNS: usize = 4;
/// A move that rises by less than this share of its length is level. Turning it into the character's frame
/// leaves that much rounding.
const LEVEL: f64 = 1e-9;

/// The normals of the walls and ceilings met so far.
type Walls = SmallVec<[Vec3; MAX_TURNS + 2]>;

/// What the capsule stands on.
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

pub(crate) struct Motion<'a> {
    character: &'a Character,
    colliders: &'a Colliders,
    bodies: &'a dyn Bodies,
    near: Neighborhood<'a>,
    /// The whole displacement that was asked for.
    wish: Vec3,
    may_climb: bool,
    may_push: bool,
    snap_distance: f64,

    at: Vec3,
    footing: Option<Footing>,
    /// Height gained along a floor's tangent since the floor was last touched. It may have curved away meanwhile.
    unproven_rise: f64,
    walls: Walls,

    contacts: Contacts,
    waypoints: Waypoints,
    hit_ceiling: bool,
    crushed: bool,
    stepped: f64,
    snapped: f64,
}

/// A setting that has no limit of its own, cut to where it still spans the world but cannot overflow.
fn bounded(length: f64) -> f64 {
    min(length, 4.0 * limits::MAX_POSITION)
}

impl Character {
    pub(crate) fn skin(&self) -> f64 {
        bounded(self.settings.skin)
    }
}

impl<'a> Motion<'a> {
    #[inline]
    pub fn new(
        character: &'a Character,
        colliders: &'a Colliders,
        workspace: &'a mut MoverWorkspace,
        bodies: &'a dyn Bodies,
        filter: Filter<'a>,
    ) -> Self {
        let CharacterState { half_height, radius, .. } = character.state;
        let capsule = Probe::new(half_height, radius, character.skin());
        Self {
            character,
            colliders,
            bodies,
            near: Neighborhood::new(colliders, workspace, filter, character.pose(), radius, capsule),
            wish: Vec3::ZERO,
            may_climb: false,
            may_push: false,
            snap_distance: 0.0,
            at: Vec3::ZERO,
            footing: None,
            unproven_rise: 0.0,
            walls: Walls::new(),
            contacts: Contacts::new(),
            waypoints: Waypoints::new(),
            hit_ceiling: false,
            crushed: false,
            stepped: 0.0,
            snapped: 0.0,
        }
    }

    pub fn make_move(&mut self, request: &Move) -> Result<MoveReport> {
        let settings = &self.character.settings;
        self.wish = self.to_local(request.displacement);
        if self.wish.y.abs() <= LEVEL * (self.wish.x.abs() + self.wish.z.abs()) {
            self.wish.y = 0.0;
        }
        self.may_climb = request.stairs && settings.step_height > 0.0;
        self.may_push = request.push;

        self.gather();
        self.recover();
        self.footing = self.first_footing();
        if request.snap && (settings.snap_in_air || self.footing.is_some()) {
            self.snap_distance = bounded(settings.snap_distance);
        }
        self.travel();
        self.report()
    }

    /// Gathers what an ordinary move needs. A step, a deep snap or a long move gathers more as it goes.
    fn gather(&mut self) {
        let Probe { reach, .. } = self.near.capsule;
        let way = self.wish.clamp_length(2.0 * reach);
        let mut space = self.near.capsule.core(Vec3::ZERO).swept(way).grown(1.02 * reach);
        let slope_room = way.x.abs() + way.z.abs();
        space.min.y -= slope_room + self.first_look_down();
        space.max.y += slope_room;
        self.near.gather_again(space);
        if let Some(ground) = self.character.ground() {
            // One from another machine may be a little short of a unit.
            self.near.likely_clear = self.to_local(ground.normal).normalize_or_zero();
        }
    }

    fn first_footing(&mut self) -> Option<Footing> {
        if let Some(ground) = &self.character.state.ground
            && self.at == Vec3::ZERO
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
        let follows = |footing: &Footing| wish.y <= 0.0 || wish.dot(footing.normal) <= LEVEL * wish.length();
        self.footing = self.footing.filter(follows);
        let landed = if self.footing.is_some() { Some(wish) } else { self.fly(wish) };
        let left_over = match landed {
            Some(rest) => self.walk(rest),
            None => return self.end_flight(wish.y),
        };
        if left_over != Vec3::ZERO && self.fly(left_over).is_none() {
            self.end_flight(left_over.y);
        }
    }

    fn end_flight(&mut self, rise: f64) {
        self.footing = match rise {
            ..0.0 => self.settle(false),
            0.0 => self.support(),
            _ => self.floor_touched(),
        };
    }

    /// Sweeps the capsule, and leaves it where it stops.
    #[inline]
    fn advance(&mut self, way: Vec3) -> Option<SweepHit> {
        let hit = self.near.sweep(self.at, way);
        self.at += hit.as_ref().map_or(way, |hit| way * hit.fraction);
        hit
    }

    fn mark_waypoint(&mut self) {
        if self.colliders.has_any(Group::Sensors) {
            self.waypoints.push(self.character.state.position + self.to_world(self.at));
        }
    }

    /// Notes a surface that blocked `unspent`, and returns whether the move may turn along it.
    fn meet(&mut self, touch: &Touch, unspent: Vec3) -> bool {
        let kind = if self.is_floor(touch.normal) {
            SurfaceKind::Floor
        } else if self.is_floor(-touch.normal) {
            SurfaceKind::Ceiling
        } else {
            SurfaceKind::Wall
        };
        self.mark_waypoint();
        if kind != SurfaceKind::Floor {
            self.walls.push(touch.normal);
        } else if self.contacts.iter().any(|contact| contact.kind == kind) {
            return true;
        }
        self.hit_ceiling |= kind == SurfaceKind::Ceiling;
        let (point, push) =
            self.push(touch, unspent).map_or((touch.point, None), |(point, push)| (point, Some(push)));
        let Source { collider, body, part, material, .. } = touch.source;
        let (point, normal) =
            (self.character.state.position + self.to_world(point), self.to_world(touch.normal));
        self.contacts.push(Contact { collider, body, part, material, point, normal, kind, push });
        self.walls.len() <= MAX_TURNS
    }

    fn report(&mut self) -> Result<MoveReport> {
        let displacement = self.to_world(self.at);
        let position = self.character.state.position + displacement;
        check::position("the end of the move", position)?;
        let ground = self.footing.and_then(|footing| self.ground(&footing));
        let mut report = MoveReport {
            state: CharacterState { position, ground, ..self.character.state },
            displacement,
            hit_wall: self.contacts.iter().any(|contact| contact.kind == SurfaceKind::Wall),
            hit_ceiling: self.hit_ceiling,
            crushed: self.crushed,
            stepped: self.stepped,
            snapped: self.snapped,
            contacts: Contacts::new(),
            waypoints: Waypoints::new(),
            searched: self.near.searched(),
        };
        // Moving the lists would copy their whole capacity, and they are nearly always empty.
        report.contacts.extend_from_slice(&self.contacts);
        report.waypoints.extend_from_slice(&self.waypoints);
        Ok(report)
    }

    pub fn find_ground(mut self) -> Option<Ground> {
        self.support().and_then(|footing| self.ground(&footing))
    }

    fn ground(&self, footing: &Footing) -> Option<Ground> {
        let Source { collider, body, part, material, mobility, .. } = footing.source?;
        let (normal, point) =
            (self.to_world(footing.normal), self.character.state.position + self.to_world(footing.point));
        let (owner, belt) =
            (self.colliders[collider].owner(), self.colliders[collider].def().material.surface_velocity);
        let mut velocity =
            if mobility == Mobility::Static { Vec3::ZERO } else { self.bodies.velocity_at(body, point) };
        if belt != Vec3::ZERO {
            velocity += (owner.pose.rotation * belt).across(normal);
        }
        Some(Ground { normal, point, velocity, body, body_key: owner.key, collider, part, material })
    }

    /// The displacement made, in the world, and the places at which it turned.
    pub fn into_path(self) -> (Vec3, Waypoints) {
        (self.to_world(self.at), self.waypoints)
    }

    #[inline]
    fn is_floor(&self, normal: Vec3) -> bool {
        normal.y >= self.character.floor_cos
    }

    /// The longest way that is walked along a slope before the floor is looked for again, and how far
    /// beyond a riser its tread is looked for.
    fn stride(&self) -> f64 {
        0.5 * self.character.state.radius
    }

    fn step_height(&self) -> f64 {
        bounded(self.character.settings.step_height)
    }

    /// The height of the lowest point of the skin.
    fn sole(&self) -> f64 {
        self.at.y - self.near.capsule.half_height - self.near.capsule.reach
    }

    fn rise_along(&mut self, rise: f64) {
        self.unproven_rise += max(rise, 0.0);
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
