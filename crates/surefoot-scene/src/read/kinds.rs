use std::fmt;

use surefoot_dynamics::BodyType;

use super::either;
use crate::script::Plan;

/// A set of kinds of target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Kinds(u16);

impl Kinds {
    pub const WORLD: Self = Self(1);
    pub const STATIC: Self = Self(1 << 1);
    pub const PLATFORM: Self = Self(1 << 2);
    pub const DYNAMIC: Self = Self(1 << 3);
    pub const KINEMATIC: Self = Self(1 << 4);
    pub const WALKER: Self = Self(1 << 5);
    pub const MOTOR: Self = Self(1 << 6);
    pub const FLOATING: Self = Self(1 << 7);
    pub const COLLIDER: Self = Self(1 << 8);
    pub const JOINT: Self = Self(1 << 9);
    pub const CONSTRAINT: Self = Self(1 << 10);

    pub const BODY: Self = Self::any(&[Self::STATIC, Self::PLATFORM, Self::DYNAMIC]);
    pub const CHARACTER: Self = Self::any(&[Self::KINEMATIC, Self::WALKER, Self::MOTOR, Self::FLOATING]);

    /// The wider sets come first, so that they stand for their members.
    const WORDS: [(Self, &str); 13] = [
        (Self::WORLD, "an event that names no object"),
        (Self::BODY, "a body"),
        (Self::STATIC, "a static body"),
        (Self::PLATFORM, "a kinematic body"),
        (Self::DYNAMIC, "a dynamic body"),
        (Self::CHARACTER, "a character"),
        (Self::KINEMATIC, "a kinematic character"),
        (Self::WALKER, "a walker"),
        (Self::MOTOR, "a motor"),
        (Self::FLOATING, "a floating character"),
        (Self::COLLIDER, "a collider"),
        (Self::JOINT, "a joint"),
        (Self::CONSTRAINT, "a constraint"),
    ];

    pub const fn any(sets: &[Self]) -> Self {
        match sets {
            [] => Self(0),
            [first, rest @ ..] => Self(first.0 | Self::any(rest).0),
        }
    }

    pub fn of(plan: &Plan) -> Self {
        match plan {
            Plan::Body(def) => Self::of_body(def.body_type),
            Plan::Part(..) | Plan::Collider(..) => Self::COLLIDER,
            Plan::Kinematic(_) => Self::KINEMATIC,
            Plan::Walker(..) => Self::WALKER,
            Plan::Motor(..) => Self::MOTOR,
            Plan::Floating(_) => Self::FLOATING,
            Plan::Joint(..) => Self::JOINT,
            Plan::Constraint(..) | Plan::StepConstraint(..) => Self::CONSTRAINT,
        }
    }

    pub fn of_body(body_type: BodyType) -> Self {
        match body_type {
            BodyType::Dynamic => Self::DYNAMIC,
            BodyType::Kinematic => Self::PLATFORM,
            _ => Self::STATIC,
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left = self.0;
        let named = Self::WORDS.into_iter().filter(|&(Self(set), _)| {
            let is_whole = left & set == set;
            left &= if is_whole { !set } else { u16::MAX };
            is_whole
        });
        f.write_str(&either(named.map(|(_, words)| words)))
    }
}
