use std::time::Duration;

use cpu_time::ThreadTime;
use surefoot::Pose;

use crate::check::{Positions, check, check_joints, check_paths, distance_from_above};
use crate::settings::{DT, SPEED};
use crate::{Description, Engine, Fault, Ground, Host, Moved, Quality, Timed};

/// The ticks between two looks at the bodies.
const SAMPLE_TICKS: u32 = 20;

/// One engine playing one scene against the clock.
pub struct Run<'a, E> {
    description: &'a Description,
    engine: E,
    host: Host,
    /// This tick's moves and their results, kept here so that the host works off the clock.
    displacements: Vec<[f64; 3]>,
    results: Vec<Moved>,
    positions: Vec<[f64; 3]>,
    travelled: f64,
    /// Where the characters were after each tick, in a scene of several storeys.
    paths: Vec<Vec<[f64; 3]>>,
    /// The bodies' poses, now and then and at the end. They are judged later, to leave the caches alone.
    samples: Vec<Vec<Pose>>,
    distances: Vec<Option<f64>>,
    ticks: u32,
    counted: Duration,
    /// The plain ticks of a rewind, which are taken off what was counted.
    baseline: Duration,
}

/// The outcome of a sound run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// The mean time of what the scene [times](Timed), in microseconds.
    pub micros: f64,
    /// All the time on the clock, with nothing taken off. The least disturbed run has the least.
    pub clocked: Duration,
    /// The share of the distance asked for that the characters covered, if there are any.
    pub travel: Option<f64>,
}

impl<'a, E: Engine> Run<'a, E> {
    /// Builds the scene. None of that is timed.
    pub fn new(description: &'a Description) -> Self {
        Self::with_engine(description, E::build(description))
    }

    /// Plays the scene on an engine that is already built.
    pub fn with_engine(description: &'a Description, mut engine: E) -> Self {
        // An engine may leave its broad phase for the first step to build.
        engine.step();
        let characters = description.characters.len();
        Self {
            description,
            engine,
            host: Host::new(description),
            displacements: vec![[0.0; 3]; characters],
            results: vec![Moved::default(); characters],
            positions: description.characters.clone(),
            travelled: 0.0,
            paths: Vec::new(),
            samples: Vec::new(),
            distances: Vec::with_capacity(description.rays.len()),
            ticks: 0,
            counted: Duration::ZERO,
            baseline: Duration::ZERO,
        }
    }

    /// The engine, as the ticks so far have left it.
    pub fn engine(&self) -> &E {
        &self.engine
    }

    /// Whether all of the scene's ticks have been played.
    pub fn is_over(&self) -> bool {
        self.ticks == self.description.ticks
    }

    /// Plays so many ticks, or as many as are left.
    pub fn play(&mut self, ticks: u32) -> Result<(), Fault> {
        (0..ticks.min(self.description.ticks - self.ticks)).try_for_each(|_| self.tick())
    }

    /// Plays what is left, and checks that the scene went as it should.
    pub fn finish(&mut self) -> Result<Measurement, Fault> {
        self.play(self.description.ticks)?;
        let ticks = f64::from(self.ticks);
        let moves = ticks * self.positions.len() as f64;
        let travel = (moves > 0.0).then(|| self.travelled / (moves * SPEED * DT));
        check(self.description, &self.read_positions(), travel)?;
        check_joints(self.description, &self.samples)?;
        check_paths(self.description, &self.paths)?;

        let units = match self.description.timed {
            Timed::Move => moves,
            Timed::Ray => self.distances.len() as f64,
            Timed::Tick | Timed::Rewind | Timed::Step => ticks,
        };
        let micros = (self.counted.as_secs_f64() - self.baseline.as_secs_f64()) * 1e6 / units;
        Ok(Measurement { micros, clocked: self.counted + self.baseline, travel })
    }

    /// How well the bodies have kept apart and together, if there are any. It takes a while to work out.
    pub fn quality(&self) -> Option<Quality> {
        Quality::of(self.description, &self.samples)
    }

    /// How far each ray that has been cast went before it hit.
    pub fn distances(&self) -> &[Option<f64>] {
        &self.distances
    }

    fn tick(&mut self) -> Result<(), Fault> {
        self.plan();
        let counted = match self.description.timed {
            Timed::Move => {
                let moves = self.time(Self::move_all);
                self.engine.step();
                moves
            }
            Timed::Tick | Timed::Step => self.time(Self::move_and_step),
            Timed::Rewind => self.time_rewind()?,
            Timed::Ray => self.time(Self::cast_rays),
        };
        self.counted += counted;
        self.observe();
        self.ticks += 1;
        if self.ticks.is_multiple_of(SAMPLE_TICKS) || self.is_over() {
            self.samples.push(self.engine.body_poses());
        }
        Ok(())
    }

    /// Plays the tick again, so that the plain one does the same work as the one that is undone.
    fn time_rewind(&mut self) -> Result<Duration, Fault> {
        let before = self.read_positions();
        // A processor runs a tick faster when it has just seen it. Unrehearsed, that gain of the plain tick would
        // count as a cost of rewinding.
        self.play_and_undo();
        let round_trip = self.time(Self::play_and_undo);
        if self.read_positions() != before {
            return Err(Fault::NotRestored(self.ticks));
        }
        let plain = self.time(Self::move_and_step);
        self.baseline += plain;
        Ok(round_trip)
    }

    /// The snapshot is gone before the plain tick, which therefore has nothing to copy on write.
    fn play_and_undo(&mut self) {
        let snapshot = self.engine.save();
        self.move_and_step();
        self.engine.restore(snapshot);
    }

    /// The thread's CPU clock stands still while another program has the core.
    fn time(&mut self, work: impl FnOnce(&mut Self)) -> Duration {
        let start = ThreadTime::now();
        work(self);
        start.elapsed()
    }

    fn plan(&mut self) {
        for (character, displacement) in self.displacements.iter_mut().enumerate() {
            *displacement = self.host.plan(character, self.positions[character]);
        }
    }

    fn move_all(&mut self) {
        for (character, result) in self.results.iter_mut().enumerate() {
            *result = self.engine.move_character(character, self.displacements[character]);
        }
    }

    fn move_and_step(&mut self) {
        self.move_all();
        self.engine.step();
    }

    fn cast_rays(&mut self) {
        let rays = &self.description.rays;
        let end = rays.len() * (self.ticks as usize + 1) / self.description.ticks as usize;
        let share = &rays[self.distances.len()..end];
        self.distances.extend(share.iter().map(|ray| self.engine.cast_ray(ray)));
    }

    fn observe(&mut self) {
        for (character, position) in self.positions.iter_mut().enumerate() {
            self.host.observe(character, self.results[character]);
            let now = self.engine.position(character);
            self.travelled += distance_from_above(*position, now);
            *position = now;
        }
        if self.description.ground == Ground::Storeys {
            self.paths.push(self.positions.clone());
        }
    }

    fn read_positions(&self) -> Positions {
        Positions {
            characters: (0..self.positions.len()).map(|character| self.engine.position(character)).collect(),
            bodies: self.engine.body_poses().iter().map(|pose| pose.position.into()).collect(),
        }
    }
}
