//! What a controller can do beyond walking, and the camera's helper.

use MovementMode::{Air, Climb, Ground, Mantle, Slide, Swim, Wall};

use super::fixture::*;

const JUMP: f64 = 5.2 * 5.2 / (2.0 * 9.81);
/// Every wall's face is x = 1.
const AT_WALL: f64 = 1.0 - REACH;
const IDLE: [f64; 3] = [0.0; 3];
const EAST: [f64; 3] = [3.0, 0.0, 0.0];

struct Player {
    hero: Hero,
    controller: Controller,
    modes: Vec<MovementMode>,
    top: f64,
}

impl Player {
    fn new(yard: &Yard, position: [f64; 3], abilities: Abilities) -> Self {
        let walker = Walker::new(WalkerSettings::default().with_up(yard.place.rotation * Vec3::Y)).unwrap();
        let controller = Controller::new(walker, abilities).unwrap();
        Self { hero: yard.hero(position), controller, modes: vec![], top: f64::MIN }
    }

    /// Returns the mean velocity.
    fn hold(&mut self, input: impl Into<ControllerInput>, ticks: u32) -> Vec3 {
        let (from, mut input) = (self.hero.position(), input.into());
        input.velocity = self.hero.yard.place.rotation * input.velocity;
        for _ in 0..ticks {
            let request = self.controller.plan(input, DT).unwrap();
            self.controller
                .absorb(&self.hero.character.move_by(&self.hero.yard.colliders, &NoBodies, request).unwrap());
            self.modes.push(self.controller.mode());
            self.top = max(self.top, self.hero.position().y);
        }
        self.modes.dedup();
        (self.hero.position() - from) / (f64::from(ticks) * DT)
    }

    fn velocity(&self) -> Vec3 {
        self.hero.yard.place.rotation.inverse() * self.controller.world_velocity()
    }
}

fn jump(velocity: [f64; 3]) -> ControllerInput {
    ControllerInput::new(velocity).with_jump(true)
}

fn wall(height: f64, form: Form) -> ColliderDef {
    block([1.0, 0.0, -9.0], [30.0, height, 9.0], form)
}

#[test]
fn without_abilities_a_controller_gives_a_walkers_bits() {
    let yard = floors().next().unwrap().staircase(0.2, 0.3, Form::Mesh);
    let (mut player, mut walker) =
        (Player::new(&yard, [0.0, 2.0, 0.0], Abilities::default()), Walker::default());
    let mut hero = player.hero.clone();
    for tick in 0..200 {
        player.hold(ControllerInput::new(EAST).with_jump(tick % 70 > 50), 1);
        let report = hero.make(walker.plan(EAST, tick % 70 > 50, DT).unwrap());
        walker.absorb(&report);
        assert_eq!(hero.character, player.hero.character);
    }
}

#[test]
fn ice_weakens_starting_and_braking() {
    for (yard, friction) in each(yards(), [0.9, 0.1]) {
        let yard = yard.with(block([-9.0, -1.0, -9.0], [40.0, 0.0, 9.0], Form::Box).with_friction(friction));
        let mut player = Player::new(
            &yard,
            [0.0, REST, 0.0],
            Abilities::default().with_grip_friction(0.5).with_ground_braking(10.0),
        );
        let grip = min(friction / 0.5, 1.0);
        player.hold(IDLE, 2);
        player.hold([9.0, 0.0, 0.0], 12);
        assert_near(player.velocity().x, 8.0 * grip);
        player.hold(IDLE, 12);
        assert_near(player.velocity().x, 6.0 * grip);
    }
}

#[test]
fn air_jumps_run_out_and_come_back() {
    for (yard, count) in each(floors(), [0, 2]) {
        let mut player = Player::new(&yard, [0.0, REST, 0.0], Abilities::default().with_air_jumps(count));
        for _ in 0..2 {
            player.top = 0.0;
            player.hold(IDLE, 120);
            (0..count + 2).for_each(|_| _ = [player.hold(jump(IDLE), 31), player.hold(IDLE, 1)]);
            assert!((player.top - REST - f64::from(count + 1) * JUMP).abs() < 0.01, "{}", player.top);
            player.hold(IDLE, 60);
        }
    }
}

#[test]
fn it_slides_down_a_wall_and_jumps_off_it() {
    for (yard, form) in each(floors(), FORMS) {
        let abilities =
            Abilities::default().with_wall_slide_speed(1.5).with_wall_jump([4.0, 6.0]).with_air_braking(0.0);
        let mut player = Player::new(&yard.with(wall(40.0, form)), [AT_WALL, 20.0, 0.0], abilities);
        player.hold(EAST, 20);
        assert_at(player.hold(EAST, 20), [0.0, -1.5, 0.0]);
        assert_at(player.hold(jump(IDLE), 12), [-4.0, 6.0 - 0.981, 0.0]);
        assert_eq!(player.modes, [Wall, Air]);
    }
}

#[test]
fn it_stays_crouched_until_there_is_room() {
    for (yard, form) in each(floors(), FORMS) {
        let yard = yard.block([1.0, 1.3, -9.0], [4.0, 3.0, 9.0], form);
        let mut player =
            Player::new(&yard, [0.0, REST, 0.0], Abilities::default().with_crouch_half_height(0.1));
        player.hold(ControllerInput::new(EAST).with_crouch(true), 40);
        assert_at(player.hold(EAST, 30), EAST);
        assert!(player.controller.is_crouching() && near(player.hero.position().y, REST - 0.4));
        player.hold(EAST, 30);
        assert!(!player.controller.is_crouching() && near(player.hero.position().y, REST));
    }
}

#[test]
fn a_ladder_is_climbed_held_and_left_at_the_top_at_any_speed() {
    for (yard, (form, speed)) in each(floors(), each(FORMS, [0.7, 2.0, 2.3, 6.0])) {
        let abilities = Abilities::default().with_climb_layers(2).with_climb_speed(speed);
        let mut player =
            Player::new(&yard.with(wall(4.0, form).with_layers(3)), [AT_WALL, REST, 0.0], abilities);
        player.hold(EAST, 3);
        assert_at(player.hold(EAST, 20), [0.0, speed, 0.0]);
        assert_at(player.hold(IDLE, 20), IDLE);
        assert_at(player.hold([-3.0, 0.0, 0.0], 10), [0.0, -speed, 0.0]);
        player.hold(EAST, (330.0 / speed) as u32);
        assert_eq!(player.modes, [Ground, Climb, Ground]);
        assert!(near(player.hero.position().y, 4.0 + REST) && player.top < 4.01 + REST);
    }
}

#[test]
fn it_mantles_onto_a_ledge_in_reach_that_has_room() {
    for (yard, (form, (height, room))) in
        each(floors(), each(FORMS, [(2.6, 3.0), (2.2, 1.2), (2.2, 3.0), (1.7, 2.0)]))
    {
        let yard = yard.with(wall(height, form)).block([1.0, height + room, -9.0], [30.0, 9.0, 9.0], form);
        let mut player =
            Player::new(&yard, [AT_WALL, REST, 0.0], Abilities::default().with_mantle_height(1.0));
        player.hold(EAST, 2);
        player.hold(jump(EAST), 120);
        let mounts = height < JUMP + 1.0 && room > 2.0 * REST;
        assert_eq!(player.modes.contains(&Mantle), mounts);
        assert_near(player.hero.position().y, REST + if mounts { height } else { 0.0 });
    }
}

#[test]
fn it_swims_floats_and_climbs_out() {
    for yard in yards() {
        let pool = block([-30.0, -20.0, -30.0], [30.0, 0.0, 30.0], Form::Box).with_fluid(Fluid::default());
        let yard = yard.with(pool).block([6.0, -9.0, -9.0], [30.0, 0.3, 9.0], Form::Box);
        let mut player = Player::new(
            &yard,
            [0.0, -1.0, 0.0],
            Abilities::default().with_swim_speed(2.5).with_mantle_height(1.5),
        );
        player.hold([3.0, -4.0, 0.0], 100);
        assert_at(player.hold([3.0, -4.0, 0.0], 20), [1.5, -2.0, 0.0]);
        player.hold(IDLE, 200);
        assert_near(player.hero.position().y, 0.0);
        player.hold(EAST, 200);
        assert_eq!(player.modes, [Swim, Mantle, Ground]);
    }
}

#[test]
fn it_slides_down_a_steep_face_as_a_frictionless_body_does() {
    for (yard, angle) in each(floors(), [0.9, 1.2]) {
        let start = [5.0, 5.0 * tan(angle) + rest_on(angle), 0.0];
        let mut player =
            Player::new(&yard.with(incline(angle, 0.0, Form::Mesh)), start, Abilities::default());
        player.hold(IDLE, 45);
        assert!(
            (player.velocity().length() - 0.75 * 9.81 * sin(angle)).abs() < 0.05,
            "{}",
            player.velocity()
        );
        assert_eq!(player.modes, [Slide]);
    }
}

#[test]
fn steps_and_snaps_account_for_a_flight_and_the_eye_goes_along_a_ramp() {
    for (yard, (form, way)) in each(floors(), each(FORMS, [1.0, -1.0])) {
        let start = if way > 0.0 { [0.0, REST, 0.0] } else { [5.0, 2.0 + REST, 0.0] };
        let (mut hero, mut smoother) = (yard.staircase(0.2, 0.3, form).hero(start), StairSmoother::default());
        let (track, up) = (hero.walk([2.0 * way, 0.0, 0.0], 150), yard.place.rotation * Vec3::Y);
        let reported: f64 = track.iter().map(|tick| tick.report.stepped - tick.report.snapped).sum();
        assert!((reported - 2.0 * way).abs() < 1e-3, "{reported}");

        let eye = |tick: &Tick| {
            smoother.absorb(&tick.report, up, DT).map(|()| tick.at.y + smoother.offset()).unwrap()
        };
        let eyes: Vec<_> = track.iter().map(eye).collect();
        let ramp = 2.0 * way * DT * 0.2 / 0.3;
        assert!(
            eyes[75..105].windows(2).all(|pair| ((pair[1] - pair[0]) / ramp - 1.0).abs() < 0.15),
            "{eyes:?}"
        );
    }
}

#[test]
fn the_eye_is_exact_on_slopes_and_in_jumps() {
    for (yard, speed) in each(yards(), [3.0, -3.0]) {
        let mut hero = yard
            .with(incline(0.6, 0.0, Form::Mesh))
            .hero_from(CharacterDef::default().at([0.0, rest_on(0.6), 0.0]).with_snap_in_air(false));
        let is_exact = |tick: &Tick| near(tick.report.stepped, tick.report.snapped);
        hero.walk([speed, 0.0, 0.0], 60).always(is_exact);
        hero.launch().walk([0.0, 0.0, speed], 90).always(is_exact);
    }
}
