//! Characters with random settings, and what they do.

use surefoot::Vec3;
use surefoot::scene::CharacterKind::{self, Floating, Kinematic, Motor, Walker};

use super::{Author, LADDERS};
use crate::trial::{Action, Character};

const CAST: [CharacterKind; 10] =
    [Kinematic, Kinematic, Kinematic, Walker, Walker, Walker, Motor, Motor, Floating, Floating];

/// How far over the floor the centre of a character starts.
pub(super) fn drop_height((half_height, radius): (f64, f64)) -> f64 {
    half_height + radius + 0.5
}

impl Author<'_> {
    pub(super) fn add_characters(&mut self) {
        let block_each_other = self.dice.chance(0.3);
        for (number, kind) in CAST.into_iter().enumerate() {
            // For the characters with mass, up is +y.
            let is_upright = (self.trial.frame.rotation * Vec3::Y).y == 1.0;
            let kind = if is_upright || kind == Kinematic { kind } else { Walker };
            let name = format!("{kind} {number}");
            let stance = match kind {
                Motor | Floating => (self.dice.usually(0.0, 0.0, 0.5), self.dice.usually(0.4, 0.25, 0.5)),
                _ => self.stance(),
            };
            let mask = if block_each_other { 3 } else { 1 };
            let mut settings = format!("layers = 2, mask = {mask}, {}", self.settings(kind));
            settings.extend(self.extras(kind).into_iter().map(|keys| format!(", {keys}")));
            let position = self.start() + Vec3::Y * drop_height(stance);
            self.add_script(&name, kind);
            self.trial.characters.push(Character { name, kind, position, stance, settings });
        }
    }

    /// It may be inside something, which the character must then get out of.
    fn start(&mut self) -> Vec3 {
        let Some(site) = self.trial.site else { return self.dice.place(0.0, 3.0) };
        let [a, b, c] = site.floors[self.dice.0.u32(..site.floors.len() as u32) as usize];
        a.lerp(b, self.dice.between(0.0, 1.0)).lerp(c, self.dice.between(0.0, 1.0))
    }

    fn stance(&mut self) -> (f64, f64) {
        (self.dice.usually(0.5, 0.05, 0.9), self.dice.usually(0.4, 0.1, 0.7))
    }

    fn settings(&mut self, kind: CharacterKind) -> String {
        let dice = &mut self.dice;
        match kind {
            Motor => format!(
                "speed = {:?}, ground_acceleration = {:?}, mass = {:?}",
                dice.usually(4.8, 2.0, 10.0),
                dice.usually(30.0, 10.0, 60.0),
                dice.usually(80.0, 30.0, 200.0),
            ),
            Floating => format!(
                "leg_length = {:?}, leg_gain = {:?}, torso_spacing = {:?}, walk_force = {:?}",
                dice.usually(0.5, 0.2, 0.7),
                dice.usually(12.0, 6.0, 18.0),
                dice.usually(0.5, 0.2, 0.7),
                dice.usually(2400.0, 1000.0, 4000.0),
            ),
            _ => format!(
                "max_slope_angle = {:?}, skin = {:?}, step_height = {:?}, snap_distance = {:?}, snap_in_air = {}, \
                 slope_speed = '{}', shape = '{}'",
                dice.usually(0.8, 0.3, 1.3),
                dice.usually(0.02, 0.002, 0.06),
                dice.usually(0.35, 0.0, 0.6),
                dice.usually(0.3, 0.0, 0.6),
                dice.chance(0.7),
                dice.pick(["horizontal", "horizontal", "along_surface"]),
                dice.pick(["capsule", "cylinder", "box"]),
            ),
        }
    }

    /// Abilities, and contact both ways.
    fn extras(&mut self, kind: CharacterKind) -> Vec<String> {
        let ladders = format!("climb_layers = {LADDERS}");
        let contact = ["presses_ground = true", "yields_to_mass = 60", "separation_speed = 2"];
        let abilities = [
            &ladders,
            "air_jumps = 1",
            "wall_slide_speed = 1.5",
            "wall_jump = [4, 5]",
            "crouch_half_height = 0.05",
            "mantle_height = 1.6",
            "swim_speed = 3",
        ];
        let choices = match kind {
            Kinematic => contact.to_vec(),
            Walker => [&contact[..], &abilities].concat(),
            _ => Vec::new(),
        };
        choices.into_iter().filter(|_| self.dice.chance(0.4)).map(String::from).collect()
    }

    fn add_script(&mut self, name: &str, kind: CharacterKind) {
        let top_speed = self.dice.pick([1.0, 5.0, 5.0, 10.0, 25.0]);
        let mut tick = 0;
        while tick < self.trial.ticks {
            let speed = if self.dice.chance(0.15) { 0.0 } else { self.dice.between(0.02, 1.0) * top_speed };
            let walk = self.dice.heading() * speed;
            self.add_action(tick, name, Action::Vector("walk", walk));
            if kind == Walker && self.dice.chance(0.1) {
                let crouches = self.dice.chance(0.3);
                self.add_event(tick, name, format!("crouch = {crouches}"));
            }
            if self.dice.chance(0.25) {
                self.add_jump(tick, name, kind);
            } else if matches!(kind, Kinematic | Walker) && self.dice.chance(0.1) {
                let (half_height, radius) = self.stance();
                self.add_event(
                    tick,
                    name,
                    format!("stance = {{ half_height = {half_height:?}, radius = {radius:?} }}"),
                );
            }
            tick += self.ticks_between(0.1, if speed == 0.0 { 5.0 } else { 2.0 });
        }
    }

    fn add_jump(&mut self, tick: u64, name: &str, kind: CharacterKind) {
        // A plain kinematic character has no button, and is thrown even in the air.
        if kind == Kinematic {
            let speed = self.dice.between(1.0, 7.0);
            return self.add_event(tick, name, format!("launch = {speed:?}"));
        }
        let release = tick + self.ticks_between(0.02, 0.5);
        self.add_event(tick, name, "jump = true".into());
        self.add_event(release, name, "jump = false".into());
    }
}
