//! What the machines of the last step did to a character: the first thing that a move settles.
//!
//! Only relative motion counts, so the character's path through that step is followed as each machine saw it.
//! Where the machine stopped that path is where the character belongs, however thin and fast the machine is.
//!
//! Static geometry wins, so the character is swept to that place. If there is no room, it is *pinned*: it remembers
//! its place on the machine, and sees the machine as if that had stopped there.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use surefoot_collision::internal::{Group, MoverWorkspace};
use surefoot_collision::{Collider, Colliders, Filter, Mobility, Owner};
use surefoot_core::{BodyId, ColliderId, State};
use surefoot_math::{Aabb, Quat, Vec3, clamp, max, min};

use crate::motion::{Motion, PARTING_SPEED};
use crate::report::{Contacts, Hold};
use crate::shape::Figure;
use crate::{Bodies, Character, Contact, Ride};

/// A path around a turning machine is followed in straight legs of at most this many radians.
const MAX_TURN_IN_LEG: f64 = 0.25;

/// Where a character belongs that a machine has pressed against something, in that machine's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub struct Pin {
    pub body: BodyId,
    pub place: Vec3,
}

/// What a `World` knows of a character's past beside its state. Without it, a move goes by the state alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Past<'a> {
    /// Whether it has been moved or placed since the last step, whose machines then owe it nothing.
    pub is_settled: bool,
    /// How far it was taken along in that step, where its ground's velocity does not tell.
    pub carried: Option<Vec3>,
    /// Whether it has been teleported since its last move.
    pub teleported: Option<bool>,
    /// Whether its last move left it crushed.
    pub was_crushed: bool,
    pub pins: &'a [Pin],
}

/// What the machines did.
pub(crate) struct Shoved {
    pub displacement: Vec3,
    pub contacts: Contacts,
    /// One whose machine is shifted has the turn from the world into that machine's frame.
    pins: Vec<(Pin, Option<Quat>)>,
    /// For each pin whose machine overlaps the character, the way from the character's place on the machine to where it is.
    pub shifts: SmallVec<[(BodyId, Vec3); 2]>,
}

impl Shoved {
    /// The pins after a move that went `way` among the machines as they were shifted. Left behind, a pin would drag
    /// the character back over a corner that it had walked around.
    pub fn pins_after(self, way: Vec3) -> Vec<Pin> {
        let moved = |(pin, turn): (Pin, Option<Quat>)| {
            turn.map_or(pin, |turn| Pin { place: pin.place + turn * way, ..pin })
        };
        self.pins.into_iter().map(moved).collect()
    }
}

/// The character's path as a machine saw it, moved to where that machine is now. It ends at the character, which
/// was at zero before any shove.
struct Encounter {
    machine: Owner,
    path: SmallVec<[Vec3; 4]>,
    /// How far up the face looks that the path runs into.
    upward: f64,
    /// If the character is pinned, how far the machine came in the step.
    pinned_travel: Option<f64>,
}

pub(crate) struct Machines<'a, F> {
    pub character: &'a Character,
    pub workspace: &'a mut MoverWorkspace,
    pub colliders: &'a Colliders,
    pub bodies: &'a dyn Bodies,
    pub filter: Filter<'a>,
    pub figure: PhantomData<F>,
}

impl<F: Figure> Machines<'_, F> {
    /// `carried` is how far the character itself went in the step, unless that has been settled.
    pub fn shove(&mut self, carried: Option<Vec3>, pins: &[Pin]) -> Option<Shoved> {
        let mut encounters = self.encounters(carried, pins);
        encounters.retain(|encounter| {
            let met = self.follow(encounter, Vec3::ZERO);
            met.map(|(_, contact)| encounter.upward = contact.normal.dot(self.character.settings.up))
                .is_some()
        });
        if encounters.is_empty() {
            return None;
        }
        // An earlier machine wins over a later one, so a press does not drive a rider through its deck.
        let rank = |encounter: &Encounter| (encounter.machine.key, encounter.machine.body);
        encounters.sort_unstable_by(|a, b| b.upward.total_cmp(&a.upward).then(rank(a).cmp(&rank(b))));

        let (character, bodies) = (self.character, self.bodies);
        let (mut at, mut contacts) = (Vec3::ZERO, Contacts::new());
        let mut unsettled: SmallVec<[BodyId; 4]> = encounters.iter().map(|it| it.machine.body).collect();
        for encounter in &encounters {
            let mut has_room = true;
            if encounter.pinned_travel.is_some() && !self.is_in(encounter.machine.body, at) {
                has_room = false;
            } else if let Some((push, contact)) = self.follow(encounter, at) {
                let is_firm = |_: ColliderId, other: &Collider| {
                    character.is_backed_by(bodies, other) && !unsettled.contains(&other.body())
                };
                let way;
                (way, has_room) = match encounter.pinned_travel {
                    Some(travel) => self.ease_out(at, push, travel, &is_firm),
                    None => self.with_motion(at, &is_firm, |motion| motion.be_shoved(push)),
                };
                at += way;
                contacts
                    .push(Contact { hold: if has_room { Hold::Shoves } else { Hold::Blocks }, ..contact });
            }
            unsettled.retain(|body| !has_room || *body != encounter.machine.body);
        }

        let mut shoved = Shoved { displacement: at, contacts, pins: Vec::new(), shifts: SmallVec::new() };
        for encounter in encounters.iter().filter(|encounter| unsettled.contains(&encounter.machine.body)) {
            let Owner { body, pose, .. } = encounter.machine;
            let Some((push, _)) = self.follow(encounter, at) else { continue };
            // A machine that has gone right through is seen where it is. Once it has gone on, it lets go.
            let is_there = self.is_in(body, at);
            if is_there || push.length() < self.longest_pin() {
                let turn = pose.rotation.inverse();
                let place = turn * ((self.character.position() - pose.position) + (at + push));
                shoved.pins.push((Pin { body, place }, is_there.then_some(turn)));
                shoved.shifts.extend(is_there.then_some((body, -push)));
            }
        }
        Some(shoved)
    }

    /// What a pin has stored up is paid out slowly, and a wedge adds no leverage to it, or it would throw the character.
    fn ease_out(
        &mut self,
        at: Vec3,
        push: Vec3,
        travel: f64,
        is_firm: &dyn Fn(ColliderId, &Collider) -> bool,
    ) -> (Vec3, bool) {
        let longest = travel + PARTING_SPEED * self.bodies.last_dt();
        let (paid, graze) = (push.clamp_length(longest), F::probe(self.character).tolerances.graze);
        let (way, has_room) = self.with_motion(at, is_firm, |motion| motion.be_shoved(paid));
        if way.length() <= longest + graze {
            return (way, has_room && paid == push);
        }
        let less = paid * (longest / way.length());
        (self.with_motion(at, is_firm, |motion| motion.be_shoved(less)).0, false)
    }

    /// The machines that may have met the character.
    fn encounters(&self, carried: Option<Vec3>, pins: &[Pin]) -> SmallVec<[Encounter; 4]> {
        let position = self.character.position();
        let travel = self.bodies.longest_travel() + carried.unwrap_or_default().length();
        let reach = self.size() + travel + if pins.is_empty() { 0.0 } else { self.longest_pin() };

        // Each with the distance from its origin that its near parts reach.
        let mut near = SmallVec::<[(Owner, f64); 4]>::new();
        let around = Aabb::around(position, Vec3::splat(reach));
        let _ = self.colliders.search(Group::Moving, &around, self.filter.mask, |id, collider| {
            if self.character.is_shoved_by(self.bodies, collider) && self.filter.accepts(id, collider) {
                let (machine, own) = (*collider.owner(), collider.shape().bounds());
                let center = collider.def().local_pose * own.center();
                let span = center.length() + own.half_extents().length();
                match near.iter_mut().find(|other| other.0.body == machine.body) {
                    Some(known) => known.1 = max(known.1, span),
                    None => near.push((machine, span)),
                }
            }
            ControlFlow::Continue(())
        });
        let encounter = |&(machine, span): &(Owner, f64)| {
            let mut path = carried.map(|it| self.path_seen_by(&machine, span, it)).unwrap_or_default();
            let mut pinned_travel = None;
            if let Some(pin) = pins.iter().find(|pin| pin.body == machine.body) {
                pinned_travel = Some(path.first().map_or(0.0, |start| start.length()));
                let start = (machine.pose.position - position) + machine.pose.rotation * pin.place;
                path = SmallVec::from_slice(&[start]);
            }
            Encounter { machine, path, upward: 0.0, pinned_travel }
        };
        // Whoever rode with a machine has not moved as that saw it.
        let graze = F::probe(self.character).tolerances.graze;
        near.iter().map(encounter).filter(|it| it.path.iter().any(|place| place.length() > graze)).collect()
    }

    /// The figure does not turn on that path. So it follows a point within the machine's `span`: its own centre, far
    /// outside a small ball that spins, would swing it into that.
    fn path_seen_by(&self, machine: &Owner, span: f64, carried: Vec3) -> SmallVec<[Vec3; 4]> {
        let (now, position) = (machine.pose, self.character.position());
        let before = self.bodies.pose_before_step(machine.body).unwrap_or(now);
        let turn = (now.rotation * before.rotation.inverse()).to_scaled_axis().length();
        let legs = 1 + min(turn / MAX_TURN_IN_LEG, 16.0) as u32;
        let place = |leg: u32| {
            let share = f64::from(leg) / f64::from(legs);
            let (pose, own) =
                (if leg == 0 { before } else { before.lerp(now, share) }, carried * (share - 1.0));
            let arm = position + own - pose.position;
            own + Ride::new(pose, now, 0.0).displacement_of(position + own - (arm - arm.clamp_length(span)))
        };
        (0..legs).map(place).collect()
    }

    /// The push that the machine owes a character that is `at`, and the face that gives it.
    fn follow(&mut self, encounter: &Encounter, at: Vec3) -> Option<(Vec3, Contact)> {
        let mut path = encounter.path.clone();
        path.push(at);
        let (character, bodies) = (self.character, self.bodies);
        let is_it = |_: ColliderId, other: &Collider| {
            other.body() == encounter.machine.body && character.is_shoved_by(bodies, other)
        };
        self.with_motion(path[0], &is_it, |motion| motion.glide(&path))
    }

    /// Standing on a train is not being in the wall of it that has gone past.
    fn is_in(&mut self, machine: BodyId, at: Vec3) -> bool {
        self.with_motion(at, &|_, other| other.body() == machine, |motion| motion.overlaps_anything())
    }

    /// How it stands to the heavy bodies that may reach it in a step of `dt` seconds, in which none goes further than `travel`.
    /// It gives way to those that it has room to give way to. The others it stops, once they have taken up that room.
    pub fn brace(&mut self, dt: f64, travel: f64, mut gives_way_to: impl FnMut(BodyId)) -> Option<Vec3> {
        let (character, bodies, position) = (self.character, self.bodies, self.character.position());
        let own = character.body().map_or(Vec3::ZERO, |body| bodies.velocity_at(body, position));
        let reach = 2.0 * (travel + own.length() * dt) + 0.5 * self.size();
        let is_heavy = |_: ColliderId, other: &Collider| character.yields_to(bodies, other.body());
        let mut retreat = None;
        for (body, point, normal, gap) in
            self.with_motion(Vec3::ZERO, &is_heavy, |motion| motion.nearest_of_each_body(reach))
        {
            let overrun = max((bodies.velocity_at(body, point) - own).dot(normal) * dt - gap, 0.0);
            let is_firm = |_: ColliderId, other: &Collider| {
                other.body() != body && character.is_backed_by(bodies, other)
            };
            // A body that rests against it may be driven on, so it needs some room even then.
            let push = normal * (overrun + character.skin());
            match self.with_motion(Vec3::ZERO, &is_firm, |motion| motion.be_shoved(push)) {
                (_, true) => gives_way_to(body),
                (room, false) => {
                    *retreat.get_or_insert(own) += normal * (clamp(room.dot(normal), 0.0, overrun) / dt)
                }
            }
        }
        retreat
    }

    fn size(&self) -> f64 {
        F::probe(self.character).size()
    }

    /// Enough for a thin machine to pass through the whole character, and as far again.
    fn longest_pin(&self) -> f64 {
        4.0 * self.size()
    }

    fn with_motion<T>(
        &mut self,
        at: Vec3,
        sees: &dyn Fn(ColliderId, &Collider) -> bool,
        work: impl FnOnce(Motion<'_, F>) -> T,
    ) -> T {
        let (character, filter) = (self.character.displaced(at), self.filter.with_predicate(sees));
        work(Motion::new(&character, self.colliders, self.workspace, self.bodies, filter))
    }
}

impl Character {
    /// Whether a body is dynamic, and heavy enough to shove it.
    #[inline]
    pub(crate) fn yields_to(&self, bodies: &dyn Bodies, body: BodyId) -> bool {
        let outweighs = |least: f64| bodies.mass_and_center(body).is_some_and(|(mass, _)| mass >= least);
        self.contact.yields_to_mass.is_some_and(outweighs)
    }

    /// Whether a dynamic body holds its own against it: its ground does, and what it yields to.
    #[inline]
    pub(crate) fn is_firm(&self, bodies: &dyn Bodies, body: BodyId) -> bool {
        self.ground().is_some_and(|ground| ground.body == body) || self.yields_to(bodies, body)
    }

    /// A one-way platform catches a fall, whatever body it is on.
    fn is_shoved_by(&self, bodies: &dyn Bodies, collider: &Collider) -> bool {
        collider.owner().mobility == Mobility::Kinematic
            || collider.def().one_way
            || self.yields_to(bodies, collider.body())
    }

    /// Whether a shove stops at a collider.
    fn is_backed_by(&self, bodies: &dyn Bodies, collider: &Collider) -> bool {
        match collider.owner().mobility {
            Mobility::Dynamic => self.is_firm(bodies, collider.body()),
            mobility => mobility != Mobility::Character,
        }
    }
}
