//! The messages, and a stand-in for the network.

use std::collections::VecDeque;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot::prelude::*;

use crate::Result;

/// In ticks: 100 ms.
pub const DELAY: usize = 6;

/// What the player does in one tick.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Input {
    pub tick: u64,
    pub velocity: Vec3,
    pub jump: bool,
}

/// The character as the server has it when `tick` begins.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Correction {
    pub tick: u64,
    pub state: CharacterState,
    pub walker: Walker,
}

/// One direction of a connection. Messages cross it as bytes.
pub struct Link<T> {
    in_flight: VecDeque<Vec<u8>>,
    message: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Link<T> {
    pub fn new() -> Self {
        Self { in_flight: VecDeque::new(), message: PhantomData }
    }

    /// Takes this tick's message, and gives the one that was sent [`DELAY`] ticks ago.
    pub fn pass(&mut self, message: Option<T>) -> Result<Option<T>> {
        self.in_flight.push_back(serde_json::to_vec(&message)?);
        let arrived = (self.in_flight.len() > DELAY).then(|| self.in_flight.pop_front()).flatten();
        Ok(arrived.map_or(Ok(None), |bytes| serde_json::from_slice(&bytes))?)
    }
}
