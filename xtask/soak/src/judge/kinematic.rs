//! What a kinematic character may not do in a tick.

use std::ops::Deref;

use surefoot::math::{cos, max};
use surefoot::scene::CharacterKind;
use surefoot::{CharacterSettings, CharacterShape, Ground, MovementMode, SlopeSpeed, Vec3, WalkerSettings};

use super::Rule;
use super::figure::Figure;
use super::tick::{self, JUMP_SPEED, LEVERAGE, LIFT, STILL};

/// A figure may be this deep in static geometry, in metres.
pub const OVERLAP: f64 = 1e-3;
/// Whatever has held a figure up for this many seconds is ground.
const LONGEST_HANG: f64 = 0.5;
/// Characters that overlap draw apart no faster, in metres a second.
const PARTING_SPEED: f64 = 3.0;

/// Times are in seconds.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// How long it has had no input, with nothing touching it.
    left_alone: f64,
    /// How long it has been in the air without moving.
    hanging: f64,
    /// The greatest speed that its input, its company, a slide or an ability may have left a walker.
    top_speed: f64,
    /// The angle by which its ground turned.
    turn: f64,
}

pub struct Tick<'a> {
    tick: &'a tick::Tick<'a>,
    figure: Figure,
    settings: &'a CharacterSettings,
    walker: Option<&'a WalkerSettings>,
}

impl<'a> Deref for Tick<'a> {
    type Target = tick::Tick<'a>;

    fn deref(&self) -> &Self::Target {
        self.tick
    }
}

impl<'a> Tick<'a> {
    pub fn of(tick: &'a tick::Tick<'a>) -> Option<Self> {
        let id = tick.world.character_of(tick.after.body)?;
        let walker = (tick.after.kind == Some(CharacterKind::Walker)).then(|| tick.world.controller(id).ok());
        let walker = walker.flatten().map(|controller| controller.walker().settings());
        Some(Self {
            tick,
            figure: tick.after.figure?,
            settings: tick.world.character(id).ok()?.settings(),
            walker,
        })
    }

    pub fn broken_rule(&self) -> Option<Rule> {
        if self.is_within(&self.figure, self.after.position, -OVERLAP) {
            Some(Rule::Overlap)
        } else if !self.is_settled() {
            None
        } else if self.stalls() {
            Some(Rule::Stall)
        } else if self.creeps() {
            Some(Rule::Creeping)
        } else if self.memory.kinematic.hanging > LONGEST_HANG {
            Some(Rule::Hanging)
        } else {
            (self.is_thrown() && !self.is_recovering()).then_some(Rule::Speed)
        }
    }

    pub fn remember(&self) -> Memory {
        let (memory, after) = (&self.memory.kinematic, self.after);
        let is_falling = matches!(after.mode, MovementMode::Air | MovementMode::Slide | MovementMode::Wall);
        let given = match after.mode {
            MovementMode::Ground | MovementMode::Air if !after.input.jump => 0.0,
            MovementMode::Slide => self.fall(),
            _ => JUMP_SPEED,
        };
        let braking = self.walker.filter(|_| after.ground.is_some()).map_or(0.0, |it| it.ground_acceleration);
        let gained = after.input.walk.length() + self.company().unwrap_or(0.0) + given;
        let is_alone = || {
            !self.neighbours(1).any(|mover| mover.is_driven)
                && !self.is_jostled(&self.figure)
                && !self.is_touched(
                    &self.figure,
                    self.before.position + self.up() * (2.0 * LIFT),
                    self.figure.skin + 0.5 * LIFT,
                )
        };
        let is_on_own_ground = || self.ride() == (Vec3::ZERO, 0.0) || self.is_clear_of_level();
        Memory {
            left_alone: self.count(
                memory.left_alone,
                self.is_idle()
                    && self.is_settled()
                    && (self.company().is_none() || is_alone() && is_on_own_ground()),
            ),
            hanging: self.count(
                memory.hanging,
                is_falling && self.is_idle() && self.made().length() < STILL * self.dt,
            ),
            top_speed: max(memory.top_speed - 0.5 * braking * self.dt, gained),
            turn: self.ride().1,
        }
    }

    /// The most speed that gravity can have given it.
    fn fall(&self) -> f64 {
        self.world.gravity().length() * (self.memory.in_air + self.dt)
    }

    /// Whether its move was no recovery from an arrival or a change of stance.
    fn is_settled(&self) -> bool {
        !self.is_arriving() && self.before.figure == self.after.figure
    }

    /// Whether nothing static scrapes a rider off.
    fn is_clear_of_level(&self) -> bool {
        !self.is_within(&self.figure, self.after.position, self.figure.skin + LIFT + self.ride().0.length())
    }

    /// The level part of the move that it should make on foot. A walker's follows from its velocity.
    fn asked(&self) -> Vec3 {
        let wanted = self.after.input.walk * self.dt;
        self.walker.map_or(wanted, |walker| {
            let last = self.before.velocity.across(self.up()) * self.dt;
            last + (wanted - last).clamp_length(walker.ground_acceleration * self.dt * self.dt)
        })
    }

    /// That move laid along its floor, if it is on foot throughout.
    fn way(&self) -> Option<Vec3> {
        // A speed over one ground says nothing of the way over another that moves otherwise.
        let keeps_frame =
            |(old, new): &(Ground, Ground)| old.body == new.body || old.velocity == new.velocity;
        let (floor, _) = self.before.ground.zip(self.after.ground).filter(keeps_frame)?;
        let (asked, up) = (self.asked(), self.up());
        let way = asked - up * (asked.dot(floor.normal) / up.dot(floor.normal));
        let is_cut = self.settings.slope_speed == SlopeSpeed::AlongSurface;
        let is_on_foot = [self.before, self.after].iter().all(|seen| seen.mode == MovementMode::Ground);
        (is_on_foot && asked.length() > STILL)
            .then(|| if is_cut { way.clamp_length(asked.length()) } else { way })
    }

    fn stalls(&self) -> bool {
        let Some(way) = self.way() else { return false };
        let (asked, (ride, turn)) = (self.asked(), self.ride());
        let slack = turn * (self.figure.radius + way.length()) * asked.length();
        let falls_short = self.stride().dot(asked) + slack < 0.5 * way.dot(asked);
        let loses_speed =
            self.walker.is_some() && self.after.velocity.dot(asked) * self.dt < 0.5 * asked.dot(asked);
        (falls_short || loses_speed)
            && self.is_open(way)
            && !self.is_jostled(&self.figure)
            && (falls_short || self.is_open(self.stride()))
            && (ride == Vec3::ZERO || self.is_clear_of_level())
    }

    /// Of all that the figure touches, the lift takes it this far only from floors. Its round foot adds a little.
    fn is_open(&self, way: Vec3) -> bool {
        let samples = (way.length() / LIFT).ceil() as u32;
        let (figure, up) = (&self.figure, self.up());
        let curve = figure.skin + if figure.shape == CharacterShape::Capsule { figure.radius } else { 0.0 };
        let room = figure.skin + LIFT * cos(self.settings.max_slope_angle) + LIFT * LIFT / (2.0 * curve);
        let is_near =
            |place: Vec3, gap: f64| self.is_within(figure, place, gap) || self.is_touched(figure, place, gap);
        // A slope may bend away from its tangent, and lead into a wall that the tangent passes over.
        let keeps_to_floor = |place: Vec3| way.dot(up).abs() < 1e-9 || is_near(place, figure.skin + LIFT);
        let mut places =
            (1..=samples).map(|sample| self.before.position + way * (f64::from(sample) / f64::from(samples)));
        places.all(|place| !is_near(place + up * LIFT, room) && keeps_to_floor(place))
            && !self.is_touched(figure, self.before.position + up * LIFT, room)
    }

    /// The judge does not see a script's `launch`, but only a rise that ends in the air or under a ceiling.
    fn may_have_jumped(&self) -> bool {
        let (raised, gap) = (self.after.position + self.up() * LIFT, self.figure.skin - OVERLAP);
        let is_under_ceiling =
            || self.is_within(&self.figure, raised, gap) || self.is_touched(&self.figure, raised, gap);
        self.stride().dot(self.up()) > 0.0 && (self.after.ground.is_none() || is_under_ceiling())
    }

    fn creeps(&self) -> bool {
        let Memory { left_alone, top_speed, .. } = self.remembered.kinematic;
        let braking_time = self.walker.map_or(0.0, |walker| 1.0 + top_speed / walker.ground_acceleration);
        let wait = braking_time + 2.5 * self.dt;
        // As its ground tips, a flat base goes over from one corner to the other, in this move or the next.
        let slack =
            max(self.ride().1, self.memory.kinematic.turn) * 3.0 * (self.figure.radius + self.figure.skin);
        left_alone > wait
            && self.remembered.on_ground > wait
            && self.stride().length() > STILL + slack
            && !self.may_have_jumped()
            && !self.is_turned_off_an_edge()
    }

    /// A box does not turn with its ground, so an edge can turn out from under the corner that holds it.
    fn is_turned_off_an_edge(&self) -> bool {
        let Figure { shape, half_height, radius, skin, .. } = self.figure;
        let is_on_rim = |ground: Ground| {
            let depth = (self.after.position - self.geometry.point(ground.point)).dot(self.up());
            depth < half_height + radius + 0.5 * skin
        };
        shape == CharacterShape::Box && self.ride().1 > 0.0 && self.after.ground.is_some_and(is_on_rim)
    }

    /// A slide may turn a fall sideways, and slipping back off a bank may add as much again as was asked for.
    fn is_thrown(&self) -> bool {
        let company = self.company().map_or(0.0, |speed| speed + PARTING_SPEED);
        let own = if self.walker.is_some() {
            self.remembered.kinematic.top_speed
        } else {
            self.after.input.walk.length()
        };
        let speed = (self.made().across(self.up()).length() - STILL) / self.dt;
        let excess = speed - (2.0 * own + LEVERAGE * company + self.fall());
        excess > JUMP_SPEED
            || (excess > 0.0 && self.remembered.on_ground > 1.5 * self.dt && !self.may_have_jumped())
    }

    /// After a deep overlap, getting its whole skin clear can take another move.
    fn is_recovering(&self) -> bool {
        self.is_within(&self.figure, self.before.position, self.figure.skin - OVERLAP)
    }
}
