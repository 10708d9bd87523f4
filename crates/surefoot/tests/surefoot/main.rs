//! The engine as a game uses it.

mod allocation;
mod chaos;
mod contact;
mod controllers;
mod crowds;
mod damage;
mod events;
mod floating;
mod hero;
mod limits;
mod motor;
mod moving_world;
mod objects;
mod odd_input;
mod platforms;
mod prediction;
mod pushing;
mod replication;
mod rollback;
mod stored;
mod surfaces;
mod walker;
mod yard;
