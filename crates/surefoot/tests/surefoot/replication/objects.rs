use std::collections::{BTreeMap, BTreeSet};

use surefoot::{Command, JournalOptions, MemorySink, ObjectState, Reader, Recording, State, Writer};

use super::*;
use crate::chaos::{busy_world, command};

#[test]
fn a_state_through_serde_sets_each_kind_exactly_in_a_world_with_other_ids() -> Outcome {
    let (mut server, mut client) = (level(Vec3::ZERO)?, World::default());
    client.create_body(cube(Vec3::splat(99.0))?)?;
    level(Vec3::ZERO)?
        .bodies()
        .try_for_each(|(_, it)| client.create_body(it.def(server.colliders())).map(drop))?;
    [&mut server, &mut client].into_iter().try_for_each(|world| populate(world, Vec3::ZERO))?;
    for tick in 0..90 {
        for key in [HERO, FLOATER, BOULDER] {
            let input = ControllerInput::new([1.0, 0.0, 0.0]).with_jump(tick > 30);
            server.set_input(server.find_body(key).unwrap(), input)?;
        }
        server.step(DT, 4)?;
        for key in [HERO, FLOATER, BOULDER, FERRY, DOOR] {
            let (sent, id) =
                (server.object_state(server.find_body(key).unwrap())?, client.find_body(key).unwrap());
            client
                .set_object_state(id, serde_json::from_str::<ObjectState>(&serde_json::to_string(&sent)?)?)?;
            assert_eq!(client.object_state(id)?.without_ids(), sent.without_ids(), "{key} in tick {tick}");
        }
    }
    let (hero, before) = (server.object_state(server.find_body(HERO).unwrap())?, client.hash());
    let refusal = client.set_object_state(client.find_body(DOOR).unwrap(), hero).unwrap_err();
    assert!(refusal.to_string().starts_with("state is that of another kind of object"));
    assert_eq!(client.hash(), before);
    Ok(())
}

#[test]
fn every_command_goes_through_serde_unchanged() -> Outcome {
    let (mut world, sink) = (busy_world()?, MemorySink::default());
    let mut twin = World::from(&world.snapshot());
    world.record(sink.clone(), JournalOptions::default())?;
    for (_, it) in twin.bodies().filter(|(_, it)| !it.is_character()) {
        assert_eq!(decode::<BodyDef>(&encode(&it.def(twin.colliders()))?)?, it.def(twin.colliders()));
    }
    (0..3000).for_each(|seed| _ = command(&mut world, seed));
    world.finish_recording()?;
    for commands in Recording::from_bytes(sink.bytes())?.commands() {
        for command in commands? {
            assert_eq!(serde_json::from_str::<Command>(&serde_json::to_string(&command)?)?, command);
            twin.apply(&decode(&encode(&command)?)?)?;
        }
    }
    assert_eq!(twin.hash(), world.hash());
    Ok(())
}

#[test]
fn a_prop_in_a_file_needs_only_what_is_not_the_default() -> Outcome {
    let read = |shape: &str| {
        serde_json::from_str::<BodyDef>(&format!(
            r#"{{"body_type": "Dynamic", "colliders": [{{"shape": {shape}}}]}}"#
        ))
    };
    let def = read(r#"{"Sphere": {"radius": 0.5}}"#)?;
    assert_eq!(def, BodyDef::dynamic().with_shape(Shape::sphere(0.5)?));
    World::default().apply(&Command::CreateBody { def })?;
    assert!(read(r#"{"Sphere": {"radius": -1}}"#).unwrap_err().to_string().starts_with("radius is -1"));
    assert!(
        read(r#"{"Sphere": {"raduis": 1}}"#).unwrap_err().to_string().starts_with("unknown field `raduis`")
    );
    Ok(())
}

#[test]
fn a_world_goes_on_alike_from_another_tick() -> Outcome {
    let mut world = floor_at(Vec3::ZERO)?;
    populate(&mut world, Vec3::ZERO)?;
    world.create_walker(CharacterDef::default().at([-10.0, 1.52, 0.0]).with_key(8))?;
    (0..30).try_for_each(|_| world.step(DT, 4))?;
    let (mut client, sink) = (World::from(&world.snapshot()), MemorySink::default());
    client.record(sink.clone(), JournalOptions::default())?;
    client.set_tick(1_000_000);
    (0..30).try_for_each(|_| world.step(DT, 4).and(client.step(DT, 4)))?;
    assert_eq!((client.tick(), client.hash_of(keys(&world))?), (1_000_030, world.hash_of(keys(&world))?));
    client.finish_recording()?;
    Ok(Recording::from_bytes(sink.bytes())?.verify()?)
}

#[test]
fn a_ground_without_a_key_is_not_taken_for_whatever_has_its_id() -> Outcome {
    let (mut server, mut client) = (floor_at(Vec3::ZERO)?, World::default());
    let train = BodyDef::kinematic().at([50.0, 0.0, 0.0]).with_velocity([600.0, 0.0, 0.0]);
    client.create_body(train.with_shape(Shape::cuboid([1.0; 3])?))?;
    let def = CharacterDef::default().at([0.0, REST, 0.0]);
    let [hero, twin] = [server.create_character(def)?, client.create_character(def)?];
    let state = server.move_character(hero, [0.0, -0.1, 0.0])?.state;
    assert!(state.ground.is_some());
    client.set_character_state(twin, state)?;
    client.step(DT, 4)?;
    assert_eq!(client.character(twin)?.position(), state.position);
    Ok(())
}

#[test]
fn ordered_maps_and_sets_are_state() {
    let mut scores = (BTreeMap::from([(2_u64, 7_u32), (1, 9)]), BTreeSet::from([3_u8, 4]));
    let mut out = Writer::new();
    scores.write(&mut out);
    let mut bytes = out.take_bytes();
    assert_eq!(Reader::new(&bytes).whole(), Ok(scores.clone()));
    *bytes.last_mut().unwrap() = 3;
    assert!(Reader::new(&bytes).whole::<(BTreeMap<u64, u32>, BTreeSet<u8>)>().is_err());
    let before = scores.clone();
    scores.0.insert(2, 8);
    assert_eq!(surefoot::diff(&before, &scores).len(), 1);
}
