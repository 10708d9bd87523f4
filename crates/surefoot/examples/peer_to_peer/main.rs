//! Rollback between two peers, on ggrs. It starts two processes that play a minute in the arena over UDP, as fast as
//! they can, and then compares what they recorded. Give it a frame's number to put a fault into one of them there.

mod duel;
mod game;
mod peer;
mod socket;
#[cfg(test)]
mod tests;

use duel::{Duel, Role};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    if let Some(role) = Role::of_this_process()? {
        return role.play();
    }
    let fault = std::env::args().nth(1).map(|frame| frame.parse()).transpose()?;
    let duel = Duel::run(3600, fault, &[])?;
    for (player, outcome) in duel.outcomes.iter().enumerate() {
        println!("player {player}: {outcome:?}");
    }
    match duel.first_difference()? {
        Some(divergence) => println!("{divergence}"),
        None => println!("the peers agree on {} confirmed frames", duel.recordings[0].tick_count()),
    }
    Ok(())
}
