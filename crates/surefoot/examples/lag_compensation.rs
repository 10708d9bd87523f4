//! A server judges a shot against the world as the shooter saw it, six ticks ago. It needs no second `World` and no
//! rewind: any tick in a `History` answers the same queries as the present.

use surefoot::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f64 = 1.0 / 60.0;
/// 100 ms.
const LAG: u64 = 6;
/// How many ticks are kept, and so how far back a client may claim to have shot.
const MEMORY: usize = 12;
const RANGE: f64 = 100.0;

/// Keys name players. An id from the past may be stale by now.
const SHOOTER: u64 = 1;
const RUNNER: u64 = 2;

/// What a client sends.
#[derive(Clone, Copy)]
struct Shot {
    /// The tick that it was showing.
    tick: u64,
    direction: Vec3,
}

struct Server {
    world: World,
    history: History,
}

impl Server {
    /// A runner passes 20 m from the shooter, and gets behind a wall at x = 5.
    fn new() -> Result<Self> {
        let mut world = World::default();
        world.create_body(
            BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([50.0, 0.5, 50.0])?),
        )?;
        world.create_body(
            BodyDef::fixed().at([10.0, 1.5, 19.0]).with_shape(Shape::cuboid([5.0, 1.5, 0.1])?),
        )?;
        world.create_character(CharacterDef::default().at([0.0, 0.92, 0.0]).with_key(SHOOTER))?;
        world.create_character(CharacterDef::default().at([0.0, 0.92, 20.0]).with_key(RUNNER))?;
        Ok(Self { world, history: History::new(MEMORY) })
    }

    fn run(&mut self, ticks: u64) -> Result<()> {
        for _ in 0..ticks {
            self.world.move_character(player(&self.world, RUNNER)?, [8.0 * DT, -DT, 0.0])?;
            self.world.step(DT, 4)?;
            self.history.save(&self.world);
        }
        Ok(())
    }

    /// The key of the player who was hit. A tick that is too old, or still to come, is an error.
    fn judge(&self, shot: Shot) -> Result<Option<u64>> {
        victim(self.history.get(shot.tick)?, shot.direction)
    }
}

fn player(view: &View, key: u64) -> Result<CharacterId> {
    Ok(view.find_character(key).ok_or("no such player")?)
}

/// Whom a shot hits in one view, be that the present or the past.
fn victim(view: &View, direction: Vec3) -> Result<Option<u64>> {
    let shooter = player(view, SHOOTER)?;
    let filter = Filter::default().without_body(view.character_body(shooter)?);
    let hit = view.cast_ray(view.character(shooter)?.position(), direction * RANGE, filter)?;
    Ok(hit.and_then(|hit| view.body(hit.body).ok()?.key()))
}

/// A perfect shot at the runner, by a client that shows `view`.
fn aim(view: &View) -> Result<Shot> {
    let position = |key| Result::Ok(view.character(player(view, key)?)?.position());
    Ok(Shot { tick: view.tick(), direction: (position(RUNNER)? - position(SHOOTER)?).normalize_or_zero() })
}

/// The server as it stands when a shot that was fired at `tick` arrives.
fn shot_at(tick: u64) -> Result<(Server, Shot)> {
    let mut server = Server::new()?;
    server.run(tick)?;
    let shot = aim(&server.world)?;
    server.run(LAG)?;
    Ok((server, shot))
}

fn main() -> Result<()> {
    let (server, shot) = shot_at(10)?;
    let verdict = |victim: Option<u64>| if victim == Some(RUNNER) { "a hit" } else { "a miss" };
    println!(
        "judged now, at tick {}: {}",
        server.world.tick(),
        verdict(victim(&server.world, shot.direction)?)
    );
    println!("judged as seen, at tick {}: {}", shot.tick, verdict(server.judge(shot)?));
    Ok(())
}

#[test]
fn a_shot_hits_where_the_runner_was_and_changes_nothing() -> Result<()> {
    let (server, shot) = shot_at(10)?;
    let before = server.world.hash();
    assert_eq!(victim(&server.world, shot.direction)?, None);
    assert_eq!(server.judge(shot)?, Some(RUNNER));
    assert_eq!(server.world.hash(), before);
    Ok(())
}

#[test]
fn cover_counts_as_it_stood_then() -> Result<()> {
    let (server, shot) = shot_at(37)?;
    assert_eq!(server.judge(shot)?, Some(RUNNER));
    assert_eq!(server.judge(aim(&server.world)?)?, None);
    Ok(())
}

#[test]
fn a_player_who_has_left_since_is_still_named() -> Result<()> {
    let (mut server, shot) = shot_at(10)?;
    server.world.destroy_character(player(&server.world, RUNNER)?)?;
    assert_eq!(server.judge(shot)?, Some(RUNNER));
    Ok(())
}

#[test]
fn a_claim_from_too_long_ago_is_refused() -> Result<()> {
    let (mut server, shot) = shot_at(10)?;
    server.run(LAG)?;
    assert_eq!(
        server.judge(shot).unwrap_err().to_string(),
        "tick 10 is too old: the history reaches from tick 11 to 22"
    );
    Ok(())
}
