//! A server with authority, and clients that see part of its world. It makes and takes bytes, and opens no socket.
//!
//! After each step the server updates one [`Broadcast`], from which each client's [`Stream`] makes a message. The client's
//! [`Replica`] receives it, and its [`Ack`] goes back. Loss, repeats and reordering do no harm.
//!
//! ```
//! use surefoot_kinematic::CharacterDef;
//! use surefoot_replication::{Broadcast, Replica, Sight, Stream};
//! use surefoot_world::World;
//!
//! let mut world = World::new();
//! let (mut broadcast, mut replica) = (Broadcast::new(&world)?, Replica::new(&world)?);
//! let mut stream = Stream::new().with_own([7]);
//! world.create_walker(CharacterDef::default().with_key(7))?;
//!
//! world.step(1.0 / 60.0, 4)?;
//! broadcast.update(&world)?;
//! replica.receive(&stream.message(&broadcast, Sight::around([0.0; 3]).within(50.0))?)?;
//! stream.acknowledge(replica.ack());
//! assert!(replica.confirmed().find_character(7).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod broadcast;
mod definition;
mod error;
mod level;
mod message;
mod motion;
mod patch;
mod replica;
mod sight;
mod stream;
mod wire;

pub use broadcast::Broadcast;
pub use error::MessageError;
pub use level::Level;
pub use message::Ack;
pub use motion::Precision;
pub use replica::{Drawn, Replica};
pub use sight::Sight;
pub use stream::Stream;
pub use wire::{MAX_MESSAGE_SIZE, MESSAGE_VERSION, decode, encode};
