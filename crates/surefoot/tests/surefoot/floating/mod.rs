//! A dynamic character that floats on velocity rows to whatever it stands on.

mod jumping;
mod state;
mod supports;
mod walking;

use surefoot::prelude::*;

use crate::yard::{Sample, Yard};

/// The height of the torso's centre over its ground.
const RIDE: f64 = 1.15;

struct Hero {
    yard: Yard,
    id: FloatingId,
}

impl Hero {
    /// With its feet at `feet`.
    fn new(mut yard: Yard, feet: [f64; 3]) -> Self {
        let def = FloatingDef::default().at(yard.placed(Vec3::from(feet) + Vec3::Y * RIDE));
        let id =
            yard.world.create_floating(def.with_facing(yard.frame.rotation.twist_angle(Vec3::Y))).unwrap();
        Self { yard, id }
    }

    fn on_floor(yard: Yard) -> Self {
        Self::new(yard.floored(), [0.0; 3])
    }

    fn floating(&self) -> &surefoot::Floating {
        self.yard.world.floating(self.id).unwrap()
    }

    fn torso(&self) -> BodyId {
        self.floating().body()
    }

    fn tune(&mut self, tune: impl FnOnce(FloatingSettings) -> FloatingSettings) -> &mut Self {
        self.yard.world.set_floating_settings(self.id, tune(*self.floating().settings())).unwrap();
        self
    }

    fn steer(&mut self, steer: impl FnOnce(FloatingInput) -> FloatingInput) -> &mut Self {
        self.yard.world.set_floating_input(self.id, steer(self.floating().input())).unwrap();
        self
    }

    /// Asks for a speed along x.
    fn walk(&mut self, speed: f64) -> &mut Self {
        let velocity = self.yard.turned(Vec3::X * speed);
        self.steer(|input| input.with_velocity(velocity))
    }

    fn button(&mut self, down: bool) -> &mut Self {
        self.steer(|input| input.with_jump(down))
    }

    fn tick(&mut self) -> Sample {
        self.yard.world.step(self.yard.dt, 4).unwrap();
        Sample { grounded: self.floating().is_grounded(), ..self.yard.sample(self.torso()) }
    }

    fn run(&mut self, ticks: usize) -> Vec<Sample> {
        (0..ticks).map(|_| self.tick()).collect()
    }

    /// Where it is after that many more ticks.
    fn after(&mut self, ticks: usize) -> Sample {
        self.run(ticks)[ticks - 1]
    }

    /// How many ticks pass before the first that `is_done`, which also runs.
    fn until(&mut self, is_done: impl Fn(Sample) -> bool) -> usize {
        (0..2000).position(|_| is_done(self.tick())).expect("it happens in time")
    }
}
