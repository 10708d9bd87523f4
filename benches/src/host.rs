use crate::random::Random;
use crate::settings::{DT, GRAVITY, SPEED};
use crate::{Description, Moved};

/// The fewest and the most ticks for which a heading is kept.
const HEADING_TICKS: [u32; 2] = [30, 90];

/// The game's side of a scene: it steers the characters and supplies their gravity.
#[derive(Clone, Debug)]
pub struct Host {
    border: f64,
    wanderers: Vec<Wanderer>,
}

#[derive(Clone, Debug)]
struct Wanderer {
    /// Its own, so that its headings do not depend on the others or on their number.
    random: Random,
    /// Along x and z.
    velocity: [f64; 2],
    ticks_left: u32,
    fall: f64,
}

impl Host {
    /// A host for the characters of a scene.
    pub fn new(description: &Description) -> Self {
        let mut random = Random::new(description.seed);
        let wanderer = |_| Wanderer { random: random.fork(), velocity: [0.0; 2], ticks_left: 0, fall: 0.0 };
        Self { border: description.border, wanderers: description.characters.iter().map(wanderer).collect() }
    }

    /// This tick's displacement for a character that is at `position`. Call it once a tick.
    pub fn plan(&mut self, character: usize, position: [f64; 3]) -> [f64; 3] {
        let wanderer = &mut self.wanderers[character];
        if wanderer.ticks_left == 0 {
            wanderer.take_new_heading();
        }
        wanderer.ticks_left -= 1;
        for (speed, at) in wanderer.velocity.iter_mut().zip([position[0], position[2]]) {
            if at.abs() > self.border {
                *speed = speed.copysign(-at);
            }
        }
        wanderer.fall += GRAVITY * DT;
        [wanderer.velocity[0] * DT, wanderer.fall * DT, wanderer.velocity[1] * DT]
    }

    /// Takes in how the planned move went.
    pub fn observe(&mut self, character: usize, moved: Moved) {
        let fall = &mut self.wanderers[character].fall;
        if (moved.grounded && *fall < 0.0) || (moved.ceiling && *fall > 0.0) {
            *fall = 0.0;
        }
    }
}

impl Wanderer {
    fn take_new_heading(&mut self) {
        let [fewest, most] = HEADING_TICKS;
        let (sin, cos) = libm::sincos(self.random.angle());
        self.velocity = [SPEED * cos, SPEED * sin];
        self.ticks_left = fewest + self.random.below(most - fewest + 1);
    }
}
