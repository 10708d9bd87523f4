//! A player joins a match that is under way. The level is on its disk already, so the host leaves that geometry out
//! of the snapshot that it sends.

use std::path::Path;

use fastrand::Rng;
use surefoot::math::{cos, sin};
use surefoot::prelude::*;
use surefoot::{Blocks, ContentHash, Reader, State, Writer};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f64 = 1.0 / 60.0;
const PLAYERS: u64 = 16;
const CRATES: u64 = 200;

fn height(x: f64, z: f64) -> f64 {
    2.0 * sin(0.11 * x) * cos(0.13 * z) + 0.4 * sin(0.53 * x + 1.0) * sin(0.47 * z)
}

/// Hills, as a mesh of 256 × 256 cells.
fn level() -> Result<World> {
    let grid = |side: u32| (0..side).flat_map(move |k| (0..side).map(move |i| [i, k]));
    let vertices = grid(257).map(|corner| corner.map(|index| f64::from(index) - 128.0));
    let cells = grid(256).map(|[i, k]| 257 * k + i);
    let hills = Shape::mesh(
        vertices.map(|[x, z]| [x, height(x, z), z]),
        cells.flat_map(|a| [[a, a + 257, a + 1], [a + 1, a + 257, a + 258]]),
    )?;
    let mut world = World::default();
    world.create_body(BodyDef::fixed().with_shape(hills))?;
    Ok(world)
}

/// All that a peer simulates: the world, and its own state beside it.
struct Match {
    world: World,
    /// One for each player, whose character has its index as its key.
    walkers: Vec<Walker>,
}

/// What the host sends.
struct Welcome {
    world: Vec<u8>,
    walkers: Vec<u8>,
}

impl Welcome {
    fn size(&self) -> usize {
        self.world.len() + self.walkers.len()
    }
}

impl Match {
    /// Players and crates on 30 × 30 m of the level.
    fn start(mut world: World) -> Result<Self> {
        let mut places =
            Vec::from_iter((0..225).map(|at| [at % 15, at / 15].map(|it| 2.0 * f64::from(it) - 14.0)));
        Rng::with_seed(1).shuffle(&mut places);
        let cube = ColliderDef::new(Shape::cuboid([0.25; 3])?).with_density(200.0);
        for (key, [x, z]) in (0..PLAYERS + CRATES).zip(places) {
            let place = [x, height(x, z) + 1.2, z];
            if key < PLAYERS {
                world.create_character(CharacterDef::default().at(place).with_key(key))?;
            } else {
                world.create_body(
                    BodyDef::dynamic().at(place).with_collider(cube.clone()).with_can_sleep(false),
                )?;
            }
        }
        Ok(Self { world, walkers: vec![Walker::default(); PLAYERS as usize] })
    }

    /// Every peer has every player's input. Here, each heads for a new spot every second.
    fn tick(&mut self) -> Result<()> {
        for (key, walker) in (0..).zip(&mut self.walkers) {
            let id = self.world.find_character(key).ok_or("a player is missing")?;
            let mut random = Rng::with_seed(self.world.tick() / 60 * PLAYERS + key);
            let goal = Vec3::new(30.0 * random.f64() - 15.0, 0.0, 30.0 * random.f64() - 15.0);
            let heading = (goal - self.world.character(id)?.position()).with_y(0.0).normalize_or_zero();
            let request = walker.plan(heading * 4.0, false, DT)?;
            walker.absorb(&self.world.move_character(id, request)?);
        }
        Ok(self.world.step(DT, 4)?)
    }

    fn run(&mut self, ticks: u32) -> Result<()> {
        (0..ticks).try_for_each(|_| self.tick())
    }

    /// For a player who says that it has the geometry with these hashes.
    fn welcome(&self, known: impl IntoIterator<Item = ContentHash>) -> Result<Welcome> {
        let mut walkers = Writer::new();
        self.walkers.write(&mut walkers);
        Ok(Welcome { world: self.world.to_bytes_without(known)?, walkers: walkers.take_bytes() })
    }

    fn join(welcome: &Welcome, geometry: &Blocks) -> Result<Self> {
        let snapshot = Snapshot::from_bytes_with(&welcome.world, geometry)?;
        Ok(Self { world: World::from(&snapshot), walkers: Reader::new(&welcome.walkers).whole()? })
    }
}

/// A match five seconds in, and the geometry that a player reads from the level's file in `folder`.
fn under_way(folder: &Path) -> Result<(Match, Blocks)> {
    let (level, file) = (level()?, folder.join("hills.snapshot"));
    level.save(&file)?;
    let mut host = Match::start(level)?;
    host.run(300)?;
    Ok((host, Snapshot::load(&file)?.geometry()))
}

fn main() -> Result<()> {
    let (mut host, geometry) = under_way(tempfile::tempdir()?.path())?;
    let welcome = host.welcome(geometry.hashes())?;
    println!("sent {} kB, where the whole is {} kB", welcome.size() / 1000, host.welcome([])?.size() / 1000);

    let mut joiner = Match::join(&welcome, &geometry)?;
    host.run(300)?;
    joiner.run(300)?;
    println!("300 ticks later, the hashes are {} and {}", host.world.hash(), joiner.world.hash());
    if let Err(error) = Match::join(&welcome, &Blocks::default()) {
        println!("a player without the level is told: {error}");
    }
    Ok(())
}

#[test]
fn a_joiner_receives_under_200_kb_and_stays_in_step() -> Result<()> {
    let (mut host, geometry) = under_way(tempfile::tempdir()?.path())?;
    let welcome = host.welcome(geometry.hashes())?;
    assert!(welcome.size() < 200_000, "{} bytes", welcome.size());
    let mut joiner = Match::join(&welcome, &geometry)?;
    for _ in 0..300 {
        host.tick()?;
        joiner.tick()?;
        assert_eq!((joiner.world.hash(), &joiner.walkers), (host.world.hash(), &host.walkers));
    }
    Ok(())
}

#[test]
fn one_who_lacks_the_level_is_told_which_geometry_is_missing() -> Result<()> {
    let host = Match::start(level()?)?;
    let hills = Vec::from_iter(host.world.geometry().hashes());
    let error = Match::join(&host.welcome(hills.clone())?, &Blocks::default()).err().ok_or("it joined")?;
    assert!(
        matches!(error.downcast_ref(), Some(surefoot::FileError::MissingGeometry { hashes, .. }) if *hashes == hills)
    );
    assert_eq!(error.to_string(), format!("geometry is missing: {}", hills[0]));

    assert_eq!(Match::join(&host.welcome([])?, &Blocks::default())?.world.hash(), host.world.hash());
    Ok(())
}
