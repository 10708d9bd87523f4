//! A small online game on renet, over UDP on loopback.
//!
//! Bots run east across a field and shoot at each other. Each predicts its own character and draws the rest between two
//! ticks. One joins late. At the middle of the field a second server takes over players and crates.
//!
//! | arguments | runs |
//! |---|---|
//! | none | a whole match in one process, as fast as it can |
//! | `west PORT OTHER_PORT`, `east PORT OTHER_PORT` | one server, in real time |
//! | `bot NUMBER PORT` | one client of the western server, in real time |

mod bot;
mod game;
mod net;
mod server;
#[cfg(test)]
mod tests;

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use bot::Bot;
use game::{DT, Side};
use net::{Net, Weather};
use server::Server;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// 5% loss, and 100 ms each way.
const STORM: Weather = Weather { loss: 0.05, delay: 6 };
/// The tick at which each player joins.
const ARRIVALS: [u64; 3] = [0, 0, 120];

fn play_match(weather: Weather) -> Result<([Server; 2], Vec<Bot>)> {
    let [west, east] = [Net::bind(0, weather, 100)?, Net::bind(0, weather, 101)?];
    let (gate, beyond) = (west.address()?, east.address()?);
    let (mut servers, mut bots) =
        ([Server::new(Side::West, west, beyond)?, Server::new(Side::East, east, gate)?], Vec::new());
    for tick in 0..1000 {
        for (player, _) in (1..).zip(ARRIVALS).filter(|&(_, arrival)| arrival == tick) {
            bots.push(Bot::join(player, Net::bind(0, weather, player)?, gate)?);
        }
        servers.iter_mut().try_for_each(Server::tick)?;
        bots.iter_mut().try_for_each(Bot::tick)?;
    }
    Ok((servers, bots))
}

#[expect(clippy::disallowed_methods, reason = "the clock only paces the ticks")]
fn in_real_time(mut tick: impl FnMut() -> Result) -> Result {
    let mut due = Instant::now();
    loop {
        tick()?;
        due += Duration::from_secs_f64(DT);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

fn main() -> Result {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let local = |port: &str| port.parse().map(|port: u16| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    match *Vec::from_iter(arguments.iter().map(String::as_str)) {
        [] => {
            let (servers, bots) = play_match(STORM)?;
            bots.iter().for_each(|bot| println!("player {}: {:?}", bot.player, bot.score));
            println!("the eastern server ends with {} players", servers[1].world.characters().count());
            Ok(())
        }
        [side @ ("west" | "east"), port, other] => {
            let side = if side == "west" { Side::West } else { Side::East };
            let mut server =
                Server::new(side, Net::bind(port.parse()?, Weather::default(), 0)?, local(other)?)?;
            in_real_time(|| server.tick())
        }
        ["bot", player, port] => {
            let mut bot = Bot::join(player.parse()?, Net::bind(0, Weather::default(), 0)?, local(port)?)?;
            in_real_time(|| bot.tick())
        }
        _ => Err("give no arguments, or `west PORT OTHER_PORT`, `east PORT OTHER_PORT` or `bot NUMBER PORT`"
            .into()),
    }
}
