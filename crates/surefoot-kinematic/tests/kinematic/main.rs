//! The kinematic character on static geometry, with no solver.

#![allow(clippy::duplicate_mod, reason = "one set of tests runs on each shape")]

use surefoot_kinematic::CharacterShape;

#[path = "."]
mod capsule {
    const SHAPE: super::CharacterShape = super::CharacterShape::Capsule;
    #[path = "suite.rs"]
    mod suite;
}

#[path = "."]
mod cylinder {
    const SHAPE: super::CharacterShape = super::CharacterShape::Cylinder;
    #[path = "suite.rs"]
    mod suite;
}

#[path = "."]
mod cuboid {
    const SHAPE: super::CharacterShape = super::CharacterShape::Box;
    #[path = "suite.rs"]
    mod suite;
}
