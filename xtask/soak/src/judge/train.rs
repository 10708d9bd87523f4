//! Two twins that start from one tick. In one of them, the whole world sets off at a steady velocity.

use std::collections::BTreeSet;

use anyhow::Result;
use surefoot::scene::{CharacterKind, Runner, Saved, Scene};
use surefoot::{BodyChange, BodyId, BodyType, FloatingChange, MovementMode, Quat, Vec3, World};

use super::geometry::Geometry;
use super::sighting::{Moment, Mover, Sighting};
use super::tick::{LIFT, Tick};
use super::{Fault, Rule, Tally};

/// How many ticks a journey lasts, and how many lie between two.
const JOURNEY: u64 = 30;
const HEADWAY: u64 = 300;
/// For so many ticks the train's jolt is felt, since a character learns its ground's speed from a step.
const DEPARTURE: u64 = 2;
/// In metres a second.
const VELOCITY: Vec3 = Vec3::new(31.0, -7.0, -19.0);
/// Where rounding decides what happens, these shares of the velocity do not all end alike.
const CONTROLS: [f64; 7] = [0.9999, 1.0001, 1.0002, 0.9998, 1.0003, 0.9997, 1.0004];
/// How far the twins may differ, in metres: where only sweeps have moved a character, and where the solver has.
const SWEPT: f64 = 1e-3;
const SOLVED: f64 = 0.05;
/// A walker that is further off after the jolt has another speed, and will go on to differ by more.
const ROUNDING: f64 = 1e-5;
/// A greater change of velocity in one tick, in metres a second, is a blow.
const BLOW: f64 = 3.0;

pub struct Train {
    parked: Runner,
    moving: Runner,
}

/// A character that is not where its twin is.
struct Difference {
    body: BodyId,
    tick: u64,
    offset: Vec3,
}

/// The characters that are still compared, and what has happened to them on the way.
#[derive(Default)]
struct Riders {
    aboard: BTreeSet<BodyId>,
    solved: BTreeSet<BodyId>,
    shoved: BTreeSet<BodyId>,
}

impl Train {
    pub fn new(scene: &Scene) -> Result<Self> {
        Ok(Self { parked: Runner::new(scene)?, moving: Runner::new(scene)? })
    }

    /// To be called after each tick. A shrunk scene ends with its fault, so there a journey starts at every tick.
    pub fn check(
        &mut self,
        runner: &Runner,
        geometry: &Geometry,
        tally: &mut Tally,
    ) -> Result<Option<Fault>> {
        let (tick, end) = (runner.ticks_played(), runner.scene().ticks());
        let is_shrunk = !end.is_multiple_of(HEADWAY);
        if tick % HEADWAY != HEADWAY / 2 && !(is_shrunk && tick + JOURNEY >= end) {
            return Ok(None);
        }
        let start = runner.save();
        let Some(found) = self.travel(&start, VELOCITY, geometry, tally)? else { return Ok(None) };
        for share in CONTROLS {
            let again = self.travel(&start, VELOCITY * share, geometry, &mut Tally::default())?;
            if !again.is_some_and(|again| again.is_like(&found)) {
                return Ok(None);
            }
        }
        let detail = format!("by {:.4}, having left after {tick} ticks", found.offset);
        Ok(Some(Fault::new(Rule::Train, &self.parked, Some(found.body), detail)))
    }

    fn travel(
        &mut self,
        start: &Saved,
        velocity: Vec3,
        geometry: &Geometry,
        tally: &mut Tally,
    ) -> Result<Option<Difference>> {
        let Self { parked, moving } = self;
        parked.restore(start)?;
        moving.restore(start)?;
        set_off(moving.world_mut(), velocity)?;
        let (timetable, dt) = (machine_velocities(moving.world()), parked.scene().dt());
        let mut riders =
            Riders { aboard: parked.characters().map(|it| it.body).collect(), ..Riders::default() };
        let (mut tick, mut before) = (0, Moment::of(parked, geometry, None));
        while tick < JOURNEY && !riders.aboard.is_empty() && !parked.is_finished() {
            let saved = parked.save();
            parked.tick()?;
            let after = Moment::of(parked, geometry, Some(&before));
            let mut ticks =
                before.sightings.iter().zip(&after.sightings).map(|(old, new)| {
                    Tick::new((parked.world(), geometry, dt), [&before, &after], [old, new])
                });
            if let Some(body) = ticks.find(|it| riders.must_leave(it, tick)).map(|it| it.after.body) {
                parked.restore(&saved)?;
                [&mut *parked, moving].into_iter().try_for_each(|twin| disable(twin.world_mut(), body))?;
                continue;
            }
            moving.tick()?;
            (tick, before) = (tick + 1, after);
            let place = |twin: &Runner, body| twin.world().body(body).map_or(Vec3::ZERO, |it| it.position());
            let offset = |body| place(moving, body) - place(parked, body) - velocity * (tick as f64 * dt);
            let mut present =
                before.sightings.iter().filter(|it| it.kind.is_none() || riders.aboard.contains(&it.body));
            let is_exact = |seen: &Sighting| seen.is_kinematic() && !riders.solved.contains(&seen.body);
            let is_jolted = tick <= DEPARTURE
                && present.any(|it| offset(it.body).length() > if is_exact(it) { ROUNDING } else { SWEPT });
            // A script's velocities are against the world.
            if is_jolted || machine_velocities(moving.world()) != timetable {
                break;
            }
            tally.moves_on_trains += riders.aboard.len() as u64;
            let tolerance = |body| if riders.solved.contains(&body) { SOLVED } else { SWEPT };
            let differs = |seen: &&Sighting| offset(seen.body).length() > tolerance(seen.body);
            if let Some(seen) =
                before.sightings.iter().filter(|it| riders.aboard.contains(&it.body)).find(differs)
            {
                // Tumbling bodies part ways from the least rounding, and then what they meet does.
                let mut near = seen.neighbours.iter().map(|&index| &before.movers[index]);
                let has_strayed = |&Mover { body, bounds, .. }: &Mover| {
                    let [own, twins] = [&*parked, moving].map(|twin| rotation_of(twin.world(), body));
                    let swing = 2.0 * (own * twins.inverse()).xyz().length() * bounds.half_extents().length();
                    !riders.aboard.contains(&body) && offset(body).length() + swing > 10.0 * SWEPT
                };
                let is_explained = near.any(has_strayed);
                return Ok((!is_explained).then(|| Difference {
                    body: seen.body,
                    tick,
                    offset: offset(seen.body),
                }));
            }
        }
        Ok(None)
    }
}

impl Difference {
    fn is_like(&self, other: &Self) -> bool {
        (self.body, self.tick) == (other.body, other.tick)
            && self.offset.distance(other.offset) < 0.1 * self.offset.length()
    }
}

impl Riders {
    /// Takes in a tick of the parked twin, and tells whether one of the product's rules makes the moving one differ.
    fn must_leave(&mut self, tick: &Tick<'_>, count: u64) -> bool {
        let (body, Some(figure)) =
            (tick.after.body, tick.after.figure.filter(|_| self.aboard.contains(&tick.after.body)))
        else {
            return false;
        };
        let body_type = |mover: &Mover| {
            tick.world.body(mover.body).ok().filter(|it| !it.is_character()).map(|it| it.body_type())
        };
        for mover in tick.neighbours(0).chain(tick.neighbours(1)) {
            let is_dynamic = body_type(mover) == Some(BodyType::Dynamic);
            self.solved.extend((is_dynamic || self.solved.contains(&mover.body)).then_some(body));
            self.shoved.extend((body_type(mover).is_some() && mover.speed > 0.0).then_some(body));
        }
        self.solved.extend((!tick.after.is_kinematic()).then_some(body));

        // In the air, and in the tick of a jump, the motor steers against the world, and the raw character goes only where it is moved.
        let keeps_momentum = matches!(tick.after.kind, Some(CharacterKind::Walker | CharacterKind::Floating));
        let is_adrift = |seen: &Sighting| {
            (seen.ground.is_none() || seen.mode == MovementMode::Mantle)
                && !(keeps_momentum && count >= DEPARTURE)
        };
        // A loose body scrapes a rider off if it is nearer to rest than to the rider's speed, and on a train none is.
        // Which of two characters runs into the other also goes by their speeds over the level.
        let ride = tick.before.ground.map_or(Vec3::ZERO, |ground| ground.velocity);
        let lags = |mover: &Mover| {
            let velocity = tick.world.body(mover.body).map_or(ride, |body| body.velocity());
            match body_type(mover) {
                Some(BodyType::Dynamic) => velocity.distance(ride) > velocity.length(),
                Some(_) => false,
                None => velocity.distance(ride) * tick.dt > SWEPT,
            }
        };
        let is_scraped = tick.after.is_kinematic()
            && ride != Vec3::ZERO
            && tick.meets(lags, &figure, figure.skin + LIFT + ride.length() * tick.dt);
        // Static geometry lets out what is inside it, and stops at once what is shoved or carried into it. A machine does not.
        let growth = tick
            .before
            .figure
            .map_or(0.0, |old| figure.half_height + figure.radius - old.half_height - old.radius);
        let is_inside = tick.is_within(
            &figure,
            tick.before.position + tick.up() * growth,
            if tick.after.is_kinematic() { figure.skin - SWEPT } else { -SOLVED },
        );
        let is_beside_wall = || {
            let gap = figure.skin + LIFT + tick.made().length() + tick.company().unwrap_or(0.0) * tick.dt;
            let lift = if tick.ride().0 == Vec3::ZERO { 2.0 * gap } else { 0.0 };
            let raised = tick.after.position + tick.up() * lift;
            let is_parked = |mover: &Mover| mover.is_machine && mover.speed == 0.0;
            tick.is_within(&figure, raised, gap) || tick.neighbours(1).any(is_parked)
        };
        // A blow may fall a tick earlier or later, and then ends otherwise.
        let jolt = tick.after.velocity - tick.before.velocity;
        let is_struck = !tick.after.is_kinematic()
            && if tick.after.input.jump { jolt.across(tick.up()) } else { jolt }.length() > BLOW;
        let character = tick.world.character_of(body).and_then(|id| tick.world.character(id).ok());
        let gives_way = character.is_some_and(|it| it.contact_settings().yields_to_mass.is_some())
            && self.solved.contains(&body)
            && tick.is_touched(&figure, tick.after.position + tick.up() * LIFT, figure.skin);
        let leaves = is_struck
            || tick.after.kind == Some(CharacterKind::Motor)
                && tick.after.input.jump
                && !tick.before.input.jump
            || gives_way
            || is_scraped
            || is_adrift(tick.before)
            || is_adrift(tick.after)
            || is_inside
            || tick.meets(|it| it.is_machine, &figure, figure.skin + LIFT)
                && tick.is_within(&figure, tick.after.position, figure.skin + SOLVED)
            || self.shoved.contains(&body) && is_beside_wall();
        leaves && self.aboard.remove(&body)
    }
}

fn rotation_of(world: &World, body: BodyId) -> Quat {
    world.body(body).map_or(Quat::IDENTITY, |body| body.rotation())
}

fn machine_velocities(world: &World) -> Vec<Vec3> {
    let machines =
        world.bodies().filter(|(_, body)| body.body_type() == BodyType::Kinematic && !body.is_character());
    machines.map(|(_, body)| body.velocity()).collect()
}

fn set_off(world: &mut World, velocity: Vec3) -> Result<()> {
    let bodies = world.bodies().filter(|(id, _)| world.character_of(*id).is_none());
    for (id, body_type, own) in Vec::from_iter(bodies.map(|(id, it)| (id, it.body_type(), it.velocity()))) {
        if body_type == BodyType::Static {
            world.change_body(id, BodyChange::Type(BodyType::Kinematic))?;
        }
        world.set_velocity(id, own + velocity)?;
    }
    Ok(())
}

fn disable(world: &mut World, body: BodyId) -> surefoot::Result<()> {
    match (world.character_of(body), world.floating_of(body)) {
        (Some(id), _) => world.set_character_enabled(id, false),
        (_, Some(id)) => world.change_floating(id, FloatingChange::Enabled(false)),
        _ => world.change_body(body, BodyChange::Enabled(false)),
    }
}
