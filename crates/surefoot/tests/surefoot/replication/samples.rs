//! Messages that were stored with each version still read as they did.

use std::path::PathBuf;

use surefoot::replication::MESSAGE_VERSION;
use surefoot::{Command, HitBox, ObjectState};

use super::*;

const MESSAGES: u32 = 8;

fn path(version: u8, name: &str) -> PathBuf {
    PathBuf::from(format!("{}/tests/samples/messages-{version}/{name}.bin", env!("CARGO_MANIFEST_DIR")))
}

#[test]
#[ignore = "it writes the samples of the present version"]
fn store_messages() -> Outcome {
    let store = |name: &str, bytes: Vec<u8>| std::fs::write(path(MESSAGE_VERSION, name), bytes);
    std::fs::create_dir_all(path(MESSAGE_VERSION, "any").parent().unwrap())?;
    let (mut link, mut world) = (Link::new(&World::default())?, level(Vec3::ZERO)?);
    link.stream.set_budget(4000)?;
    link.stream.set_own([HERO, FLOATER, BOULDER]);
    populate(&mut world, Vec3::ZERO)?;
    let id = |world: &World, key| world.find_body(key).unwrap();
    (13..CRATES.end).try_for_each(|key| world.destroy_body(id(&world, key)))?;
    world.set_hit_boxes(id(&world, HERO), [HitBox::new(1, Shape::sphere(0.1)?, Pose::IDENTITY)])?;
    for index in 0..MESSAGES {
        if index == MESSAGES / 2 {
            world.destroy_body(id(&world, 12))?;
            world.edit_voxels(
                body(&world, QUARRY).colliders()[0],
                VoxelEdit::Cell([3, 1, 3], Voxel::Solid(9)),
            )?;
            world.set_ignored(id(&world, 10), [id(&world, 11)])?;
            world.create_body(
                BodyDef::dynamic()
                    .at([0.0, 9.0, 9.0])
                    .with_shape(Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])?)
                    .with_key(13),
            )?;
        }
        world.set_input(id(&world, HERO), [1.0, 0.0, 0.0])?;
        store(&format!("stream-{index}"), link.tick(&mut world, Sight::around(Vec3::ZERO))?)?;
    }
    let states = keys(&world).into_iter().map(|key| Ok((key, world.object_state(id(&world, key))?)));
    store("states", encode(&states.collect::<Result<Vec<_>>>()?)?)?;
    store("ack", encode(&link.replica.ack())?)?;
    Ok(store("parcel", encode(&Command::PutIn { parcel: world.parcel(keys(&world))? })?)?)
}

#[test]
fn stored_messages_give_the_world_that_they_were_made_from() -> Outcome {
    for version in 1..=MESSAGE_VERSION {
        let read = |name: &str| std::fs::read(path(version, name)).unwrap();
        let (mut replica, mut handed) = (Replica::new(&World::default())?, floor_at(Vec3::ZERO)?);
        (0..MESSAGES).try_for_each(|index| replica.receive(&read(&format!("stream-{index}"))).map(drop))?;
        handed.apply(&decode(&read("parcel"))?)?;
        let (client, states) = (replica.confirmed(), decode::<Vec<(u64, ObjectState)>>(&read("states"))?);

        assert_eq!(decode::<Ack>(&read("ack"))?, replica.ack());
        assert_eq!(keys(client), [HERO, FLOATER, BOULDER, FERRY, DOOR, QUARRY, WALL, 10, 11, 13]);
        for (key, state) in states {
            assert_eq!(
                handed.object_state(handed.find_body(key).unwrap())?.without_ids(),
                state.without_ids()
            );
            assert_within_the_quantum(&handed, client, key);
        }
        assert_eq!(body(client, HERO).position(), body(&handed, HERO).position());
        assert_eq!(voxel(client, [3, 1, 3]), Voxel::Solid(9));
        assert_eq!(client.ignored(client.find_body(10).unwrap())?, [client.find_body(11).unwrap()]);
        assert_eq!(client.joint(client.find_joint(DOOR).unwrap())?.def().kind, surefoot::JointKind::Hinge);
    }
    Ok(())
}
