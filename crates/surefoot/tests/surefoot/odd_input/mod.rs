//! Every public function that takes a number or an id, with each argument in turn made odd, and then all at once.
//! The answer must be an error that changes nothing, or a sound result. `cargo xtask api` names any that are missing.

mod commands;
mod layers;
mod mechanisms;
mod networking;
mod reads;

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use surefoot::limits;

use crate::chaos::{ODD_NUMBERS, busy_world};
use crate::hero::*;

/// Besides [`ODD_NUMBERS`]: denormals, and the limits that are not among those.
const MORE_NUMBERS: [f64; 10] = [
    f64::NEG_INFINITY,
    f64::MIN,
    5e-324,
    -1e-310,
    1e-160,
    1e160,
    limits::MAX_SHAPE_SIZE,
    limits::MAX_MASS,
    limits::MAX_GRAVITY,
    -limits::MAX_TRANSLATION,
];
const ODD_INTEGERS: [i64; 8] = [0, 1, -1, 1 << 24, -1 << 24, i32::MAX as i64, i32::MIN as i64, i64::MAX];

/// Hands out a call's arguments. Each is plausible unless it is the one whose turn it is.
struct Odd {
    /// `None` for all of them.
    turn: Option<usize>,
    round: usize,
    asked: Cell<usize>,
}

impl Odd {
    const ROUNDS: usize = ODD_NUMBERS.len() + MORE_NUMBERS.len();

    fn or<T>(&self, plausible: T, odd: T) -> T {
        let place = self.asked.replace(self.asked.get() + 1);
        if self.turn.is_none_or(|turn| turn == place) { odd } else { plausible }
    }

    fn number(&self, plausible: f64) -> f64 {
        self.or(plausible, self.odd_number())
    }

    fn odd_number(&self) -> f64 {
        *ODD_NUMBERS.iter().chain(&MORE_NUMBERS).nth(self.round).unwrap()
    }

    fn integer(&self, plausible: i64) -> i64 {
        self.or(plausible, ODD_INTEGERS[self.round % ODD_INTEGERS.len()])
    }

    /// A key, a tick, a mask or a count.
    fn whole(&self, plausible: i64) -> u64 {
        self.integer(plausible) as u64
    }

    /// Odd in its height, and then in all its coordinates.
    fn vector(&self, plausible: impl Into<Vec3>) -> Vec3 {
        let plausible = plausible.into();
        self.or(plausible.with_y(self.number(plausible.y)), Vec3::splat(self.odd_number()))
    }

    fn rotation(&self) -> Quat {
        Quat::from_xyzw(0.0, self.number(0.0), 0.0, self.number(1.0))
    }

    fn pose(&self) -> Pose {
        Pose::new(self.vector([0.5, 0.6, 0.0]), self.rotation())
    }

    fn cell(&self) -> [i32; 3] {
        [2, 0, 2].map(|index| self.integer(index) as i32)
    }

    /// The odd ones are those of other objects, of none, and of another generation.
    fn id<I>(&self, plausible: I, from_bits: fn(u64) -> I) -> I {
        let odd = [u64::MAX, 1 << 32, u32::MAX.into()].get(self.round).copied();
        self.or(plausible, from_bits(odd.unwrap_or_else(|| self.round as u64 - 3)))
    }
}

/// A call's arguments, with objects of the busy world to name.
struct Arguments<'a> {
    odd: Odd,
    start: &'a View,
}

impl std::ops::Deref for Arguments<'_> {
    type Target = Odd;

    fn deref(&self) -> &Odd {
        &self.odd
    }
}

impl Arguments<'_> {
    fn body(&self) -> BodyId {
        self.id(self.start.find_body(1).unwrap(), BodyId::from_bits)
    }

    fn platform(&self) -> BodyId {
        let platform = self.start.bodies().find(|(_, body)| body.body_type() == BodyType::Kinematic);
        self.id(platform.unwrap().0, BodyId::from_bits)
    }

    fn collider(&self) -> ColliderId {
        let voxels = self.start.colliders().iter().find(|(_, it)| !it.shape().is_convex());
        self.id(voxels.unwrap().0, ColliderId::from_bits)
    }

    fn character(&self) -> CharacterId {
        self.id(self.start.characters().next().unwrap().0, CharacterId::from_bits)
    }

    fn floating(&self) -> FloatingId {
        self.id(self.start.floatings().next().unwrap().0, FloatingId::from_bits)
    }

    fn joint(&self) -> JointId {
        self.id(self.start.dynamics().joints().next().unwrap().0, JointId::from_bits)
    }

    fn constraint(&self) -> ConstraintId {
        self.id(self.start.dynamics().constraints().next().unwrap().0, ConstraintId::from_bits)
    }
}

/// Tries each call, which makes one change at most, and lists all that go wrong.
macro_rules! try_calls {
    (|$world:ident, $odd:ident| $($call:expr;)*) => {{
        let start = $crate::chaos::busy_world().unwrap().snapshot();
        let mut faults = Vec::new();
        $(faults.extend(super::first_fault(&start, |#[allow(unused)] $world, $odd| $call).map(|fault| {
            format!("{}\n    {fault}", stringify!($call))
        }));)*
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }};
}
use try_calls;

fn first_fault<T: Debug>(
    start: &Snapshot,
    call: impl Fn(&mut World, &Arguments) -> Result<T>,
) -> Option<String> {
    let arguments = |turn, round| Arguments { odd: Odd { turn, round, asked: Cell::new(0) }, start };
    let plausible = arguments(Some(usize::MAX), 0);
    if let Err(error) = call(&mut start.into(), &plausible) {
        return Some(format!("is refused with plausible arguments: {error}"));
    }
    let turns = (0..plausible.asked.get()).map(Some).chain([None]);
    turns.flat_map(|turn| (0..Odd::ROUNDS).map(move |round| (turn, round))).find_map(|(turn, round)| {
        let case = AssertUnwindSafe(|| {
            let mut world = World::from(start);
            match call(&mut world, &arguments(turn, round)) {
                Ok(result) => assert_finite(&result),
                Err(_) => assert_eq!(world.hash(), start.hash(), "a refusal changed the world"),
            }
            if world.hash() != start.hash() {
                play_on(&mut world);
            }
        });
        catch_unwind(case).err().map(|_| format!("fails with argument {turn:?} in round {round}"))
    })
}

fn assert_finite(result: &impl Debug) {
    let text = format!("{result:?}");
    assert!(!text.split(|c: char| !c.is_alphabetic()).any(|word| word == "NaN" || word == "inf"), "{text}");
}

/// Reading a state back checks every number in it.
fn play_on(world: &mut World) {
    for _ in 0..2 {
        for id in world.characters().map(|(id, _)| id).collect::<Vec<_>>() {
            world.move_character(id, [0.05, -0.01, 0.0]).inspect(assert_finite).ok();
        }
        world.step(DT, 2).unwrap();
    }
    assert_eq!(Snapshot::from_bytes(&world.to_bytes().unwrap()).unwrap().hash(), world.hash());
}

#[test]
fn a_call_that_panics_or_gives_a_nan_is_caught() {
    let start = busy_world().unwrap().snapshot();
    assert!(first_fault(&start, |_, odd| Ok(odd.number(1.0) * 2.0)).is_some());
    assert!(first_fault(&start, |_, odd| Ok([1, 2][odd.integer(0) as usize])).is_some());
    assert!(first_fault(&start, |_, odd| Ok(odd.number(1.0).is_nan())).is_none());
}
