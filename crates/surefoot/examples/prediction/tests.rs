use std::collections::BTreeSet;

use surefoot::prelude::*;

use crate::level::{CRATE, FERRY, FIRST_STAIR};
use crate::link::DELAY;
use crate::{Result, Server, Session, TICKS, player};

/// All of a character but the ids. As text, since `==` takes −0.0 for 0.0.
fn bits(world: &World, hero: CharacterId, walker: Walker) -> Result<String> {
    let character = world.character(hero)?;
    let ground = character.ground().map(|it| (it.normal, it.point, it.velocity, it.body_key, it.part));
    Ok(format!("{:?} {ground:?} {walker:?}", character.position()))
}

fn crate_pose(world: &World) -> Result<Pose> {
    Ok(world.body(world.find_body(CRATE).ok_or("the crate is missing")?)?.pose())
}

#[test]
fn the_prediction_has_the_servers_bits_on_every_tick() -> Result<()> {
    // This server hears each input at once, and so shows what the real one will do.
    let (mut session, mut future, mut trodden) = (Session::new()?, Server::new()?, BTreeSet::new());
    for tick in 0..TICKS {
        assert_eq!(session.tick()?, 0.0, "at tick {tick}");
        trodden.insert(future.play(player(tick))?.state.ground.and_then(|ground| ground.body_key));
        let client = &session.client;
        assert_eq!(
            bits(&client.world, client.hero, client.walker)?,
            bits(&future.world, future.hero, future.walker)?,
            "at tick {tick}"
        );
        assert!(client.world.bodies().count() < future.world.bodies().count() / 3);
    }
    assert!(
        (FIRST_STAIR..FIRST_STAIR + 6).chain([FERRY]).all(|key| trodden.contains(&Some(key))),
        "{trodden:?}"
    );
    assert!(trodden.contains(&None));
    assert_ne!(session.client.world.find_body(FERRY), future.world.find_body(FERRY));
    Ok(())
}

#[test]
fn a_replay_pushes_no_crate_twice() -> Result<()> {
    let (mut session, mut future) = (Session::new()?, Server::new()?);
    let start = crate_pose(&future.world)?.position;
    for tick in 0..150 {
        session.tick()?;
        future.play(player(tick))?;
        assert_eq!(crate_pose(&session.client.world)?, crate_pose(&future.world)?, "at tick {tick}");
    }
    assert!(crate_pose(&future.world)?.position.distance(start) > 0.3);
    Ok(())
}

#[test]
fn one_correction_makes_up_for_a_knock_that_the_client_could_not_foresee() -> Result<()> {
    for knock in [170, 360] {
        let (mut session, mut corrected_at) = (Session::new()?, Vec::new());
        for tick in 0..500 {
            if tick == knock {
                session.server.walker.set_velocity([3.0, 0.0, 5.0])?;
            }
            if session.tick()? > 0.0 {
                corrected_at.push(tick);
            }
        }
        assert_eq!(corrected_at, [knock + DELAY as u64]);
    }
    Ok(())
}
