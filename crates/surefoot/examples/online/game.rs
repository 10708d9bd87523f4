//! What servers and clients both know: the level, the rules and the messages.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};
use surefoot::prelude::*;
use surefoot::replication::Ack;
use surefoot::{HitBox, Moment, Parcel};

pub const DT: f64 = 1.0 / 60.0;
/// Players have the keys below this one.
pub const FIRST_CRATE: u64 = 100;
pub const HEAD: u32 = 0;
const CHEST: u32 = 1;
/// From a character's centre.
pub const TO_HEAD: Vec3 = Vec3::new(0.0, 0.7, 0.0);

/// Each server has the field on one side of x = 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    West,
    East,
}

impl Side {
    /// Something must be well over the border, or it would be handed to and fro.
    pub fn has_lost(self, position: Vec3) -> bool {
        if self == Self::West { position.x > 1.0 } else { position.x < -1.0 }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// A client asks for a new character, or for the stream of one that was handed over.
    Join {
        player: u64,
        is_new: bool,
    },
    /// The last few inputs by their ticks, so that a lost packet loses none.
    Inputs {
        ack: Ack,
        inputs: Vec<(u64, ControllerInput)>,
    },
    /// A shot, at the moment at which the client drew what it aimed at.
    Fire {
        direction: Vec3,
        from: Vec3,
        moment: Moment,
    },
    State(Vec<u8>),
    Struck {
        hit_box: Option<u32>,
    },
    MoveTo(SocketAddr),
    /// From one server to the other.
    HandOver(Parcel),
}

/// A field with a ramp. It has no keys, so it is never sent.
pub fn level() -> surefoot::Result<World> {
    let mut world = World::default();
    world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([80.0, 0.5, 30.0])?))?;
    let ramp = BodyDef::fixed().at([-6.0, -0.1, 0.0]).with_rotation(Quat::from_rotation_z(0.15));
    world.create_body(ramp.with_shape(Shape::cuboid([2.0, 0.2, 1.0])?))?;
    Ok(world)
}

/// Each player has a lane.
pub fn lane(player: u64) -> f64 {
    4.0 * (player % 7) as f64 - 4.0
}

pub fn spawn(world: &mut World, player: u64) -> surefoot::Result<()> {
    let id = world.create_walker(CharacterDef::default().at([-12.0, 0.92, lane(player)]).with_key(player))?;
    let head = HitBox::new(HEAD, Shape::sphere(0.12)?, Pose::at(TO_HEAD));
    let chest = HitBox::new(CHEST, Shape::capsule(0.35, 0.25)?, Pose::at([0.0, -0.1, 0.0]));
    world.set_hit_boxes(id, [head, chest])
}

/// One stands in the second player's lane, and is pushed over the border.
pub fn stock_with_crates(world: &mut World) -> surefoot::Result<()> {
    let cube = BodyDef::dynamic().with_shape(Shape::cuboid([0.4; 3])?).with_mass(10.0);
    world.create_body(cube.clone().at([-2.0, 0.4, lane(2)]).with_key(FIRST_CRATE))?;
    for level in 1..6 {
        world.create_body(
            cube.clone().at([-8.0, 0.8 * level as f64 - 0.4, -6.0]).with_key(FIRST_CRATE + level),
        )?;
    }
    Ok(())
}
