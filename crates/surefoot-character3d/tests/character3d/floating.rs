use surefoot_character3d::{Floating, FloatingDef, FloatingInput};
use surefoot_collision::{Colliders, Shape};
use surefoot_core::{Reader, State, Writer};
use surefoot_dynamics::{BodyDef, Dynamics, Workspace};

const DT: f64 = 1.0 / 60.0;

#[derive(Clone)]
struct Layers {
    colliders: Colliders,
    dynamics: Dynamics,
    hero: Floating,
}

impl Layers {
    /// A character that has walked on a floor for a moment.
    fn walking() -> Self {
        let (mut colliders, mut dynamics) = (Colliders::default(), Dynamics::default());
        let floor = BodyDef::kinematic().with_shape(Shape::cuboid([50.0, 0.5, 50.0]).unwrap());
        dynamics.create_body(&mut colliders, floor).unwrap();
        let hero = Floating::new(&mut dynamics, &mut colliders, FloatingDef::default().at([0.0, 1.65, 0.0]))
            .unwrap();
        let mut layers = Self { colliders, dynamics, hero };
        (0..10).for_each(|_| layers.tick(false));
        layers
    }

    fn tick(&mut self, jump: bool) {
        self.prepare(jump);
        self.step();
    }

    fn prepare(&mut self, jump: bool) {
        self.hero.set_input(FloatingInput::default().with_velocity([2.0, 0.0, 0.0]).with_jump(jump)).unwrap();
        self.hero.prepare_step(&mut self.dynamics, &self.colliders, DT).unwrap();
    }

    fn step(&mut self) {
        self.dynamics.step(&mut self.colliders, &mut Workspace::default(), DT, 4).unwrap();
    }
}

#[test]
fn preparing_a_step_allocates_nothing() {
    let mut layers = Layers::walking();
    for tick in 0..120 {
        assert_eq!(allocation_counter::measure(|| layers.prepare(tick % 50 < 9)).count_total, 0);
        layers.step();
    }
}

#[test]
fn corrupt_bytes_are_refused_or_harmless() {
    let (standing, mut jumping) = (Layers::walking(), Layers::walking());
    jumping.tick(true);
    let mut refused = 0;
    for layers in [standing, jumping] {
        let mut out = Writer::new();
        layers.hero.write(&mut out);
        let sound = out.take_bytes();
        for (place, byte) in (0..sound.len()).flat_map(|place| [0, 1, 0x7f, 0xfe].map(|byte| (place, byte))) {
            let mut bytes = sound.clone();
            bytes[place] = byte;
            let read = Floating::read(&mut Reader::new(&bytes)).ok();
            let Some(hero) = read.filter(|hero| hero.validate(&layers.dynamics, &layers.colliders).is_ok())
            else {
                refused += 1;
                continue;
            };
            let mut layers = Layers { hero, ..layers.clone() };
            [false, true, false].into_iter().for_each(|jump| layers.tick(jump));
            layers.hero.validate(&layers.dynamics, &layers.colliders).unwrap();
            layers.dynamics.validate(&layers.colliders).unwrap();
        }
    }
    assert!(refused > 0);
}
