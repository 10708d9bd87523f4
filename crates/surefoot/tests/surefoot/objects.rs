//! Ids, keys, the body that a character owns, disabling and refusals.

use surefoot::{JournalOptions, MemorySink, Recording};

use crate::hero::*;

fn standing() -> (Yard, Hero) {
    let mut yard = Yard { world: World::default(), frame: Pose::IDENTITY, dt: DT }.floored();
    let mut hero = yard.hero_of(CharacterDef::default().at([0.0, REST, 0.0]).with_key(7));
    yard.run(&mut hero, 1);
    (yard, hero)
}

/// The body that a ray meets on its way down to the floor at `x`, if that is not the floor.
fn seen_at(world: &View, x: f64) -> Option<BodyId> {
    world.cast_ray([x, 5.0, 0.0], [0.0, -4.9, 0.0], Filter::default()).unwrap().map(|hit| hit.body)
}

#[test]
fn only_its_character_changes_an_owned_body() -> Result<()> {
    let (mut yard, hero) = standing();
    let body = yard.world.character_body(hero.id)?;
    let (capsule, before, world) = (yard.collider_of(body), yard.world.hash(), &mut yard.world);
    let refusals = [
        world.destroy_body(body),
        world.remove_collider(capsule),
        world.replace_collider(capsule, Shape::sphere(1.0)?),
        world.add_collider(body, Shape::sphere(1.0)?).map(drop),
        world.change_body(body, BodyChange::Type(BodyType::Dynamic)),
        world.change_body(body, BodyChange::Enabled(false)),
        world.teleport_body(body, Pose::IDENTITY),
        world.set_target(body, Pose::IDENTITY),
        world.set_velocity(body, Vec3::X),
        world.set_angular_velocity(body, Vec3::X),
    ];
    assert_eq!((world.hash(), world.misuse_count()), (before, refusals.len() as u64));
    for error in refusals.map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert_eq!(error.to_string(), "body 1 belongs to character 0, whose own commands change it");
    }

    world.destroy_character(hero.id)?;
    assert_eq!(world.body(body).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(world.collider(capsule).unwrap_err().kind(), ErrorKind::Stale);
    Ok(())
}

#[test]
fn an_id_stays_stale_when_its_slot_is_used_again() -> Result<()> {
    let (mut yard, Hero { id, .. }) = standing();
    let (body, state) = (yard.world.character_body(id)?, *yard.world.character(id)?.state());
    yard.world.destroy_character(id)?;
    assert_eq!(yard.hero([0.0; 3]).id.index(), id.index());

    let (before, world) = (yard.world.hash(), &mut yard.world);
    let refusals = [
        world.move_character(id, Vec3::X).map(drop),
        world.teleport_character(id, Vec3::X),
        world.set_stance(id, 0.1, 0.4),
        world.set_character_settings(id, CharacterSettings::default()),
        world.set_character_state(id, state),
        world.set_character_enabled(id, false),
        world.destroy_character(id),
        world.destroy_body(body),
        world.apply_force(body, Vec3::X),
        world.create_joint(JointDef::ball(body, Vec3::ZERO)).map(drop),
    ];
    assert_eq!((world.hash(), world.misuse_count()), (before, refusals.len() as u64));
    assert_eq!(refusals.map(|result| result.unwrap_err().kind()), [ErrorKind::Stale; 10]);
    Ok(())
}

#[test]
fn a_key_names_one_object_and_comes_and_goes_with_it() -> Result<()> {
    let (Yard { mut world, .. }, hero) = standing();
    assert_eq!(world.find_character(7), Some(hero.id));
    assert_eq!(world.create_body(BodyDef::fixed().with_key(7)).unwrap_err().field(), "key");
    assert_eq!(world.create_character(CharacterDef::default().with_key(7)).unwrap_err().field(), "key");

    let saved = world.snapshot();
    world.destroy_character(hero.id)?;
    let heir = world.create_body(BodyDef::fixed().with_key(7))?;
    assert_eq!((world.find_body(7), world.find_character(7)), (Some(heir), None));
    world.restore(&saved);
    assert_eq!(world.find_character(7), Some(hero.id));
    assert_eq!(Snapshot::from_bytes(&world.to_bytes().unwrap()).unwrap().find_character(7), Some(hero.id));
    Ok(())
}

#[test]
fn refusals_are_not_recorded_and_a_lack_of_room_is_no_misuse() -> Result<()> {
    let (mut yard, hero) = standing();
    yard.add(fixed([-2.0, 1.9, -2.0], [2.0, 3.0, 2.0]));
    let (sink, before, world) = (MemorySink::default(), yard.world.snapshot(), &mut yard.world);
    world.record(sink.clone(), JournalOptions::default()).unwrap();

    assert_eq!(world.set_stance(hero.id, 0.9, 0.4).unwrap_err().kind(), ErrorKind::State);
    assert_eq!(world.misuse_count(), 0);
    assert_eq!(world.set_stance(hero.id, 11.0, 0.4).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(world.move_character(hero.id, [f64::NAN; 3]).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(world.move_character(hero.id, [2e15, 0.0, 0.0]).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(world.step(0.0, 4).unwrap_err().field(), "dt");
    assert_eq!((world.misuse_count(), world.hash()), (4, before.hash()));
    world.restore(&before);
    assert_eq!(world.misuse_count(), 4);

    world.set_stance(hero.id, 0.1, 0.4)?;
    world.step(DT, 4)?;
    world.finish_recording().unwrap();
    let (recording, mut names) = (Recording::from_bytes(sink.bytes()).unwrap(), Vec::new());
    recording.replay().unwrap().step_with(|command, _| names.push(command.name())).unwrap();
    assert_eq!(names, ["set_stance", "step"]);
    Ok(())
}

#[test]
fn queries_see_every_change_without_a_step() -> Result<()> {
    let (Yard { mut world, .. }, hero) = standing();
    let (body, before) = (Some(world.character_body(hero.id)?), world.snapshot());
    world.move_character(hero.id, [3.0, 0.0, 0.0])?;
    assert_eq!([0.0, 3.0].map(|x| seen_at(&world, x)), [None, body]);
    assert_eq!([0.0, 3.0].map(|x| seen_at(&before, x)), [body, None]);

    world.teleport_character(hero.id, [20.0, REST, 0.0])?;
    assert_eq!([3.0, 20.0, 20.8].map(|x| seen_at(&world, x)), [None, body, None]);
    world.set_stance(hero.id, 0.1, 1.0)?;
    assert_eq!(seen_at(&world, 20.8), body);
    Ok(())
}

#[test]
fn a_disabled_character_is_neither_seen_nor_carried_nor_moved() {
    anywhere(|yard| {
        let mut yard = yard().with(deck().with_velocity(Vec3::X));
        let [mut hero, other] = [0.0, -3.0].map(|x| yard.hero([x, REST, 0.0]));
        let left_at = yard.run(&mut hero, 1);
        yard.world.set_character_enabled(hero.id, false)?;
        assert_eq!(yard.world.move_character(hero.id, Vec3::X).unwrap_err().kind(), ErrorKind::State);
        assert!(!yard.shift(other, [6.0, 0.0, 0.0]).hit_wall);
        yard.steps(10);
        assert_eq!(yard.place_of(hero), left_at);

        yard.world.set_character_enabled(hero.id, true)?;
        assert!(yard.shift(other, [-6.0, 0.0, 0.0]).hit_wall);
        assert_near(yard.run(&mut hero, 60).x, left_at.x + 1.0, 1e-6);
        Ok(())
    });
}

#[test]
fn a_disabled_body_is_neither_seen_nor_simulated() -> Result<()> {
    let (mut yard, _) = standing();
    let body = yard.add(ball(0.5, 1.0).at([5.0, 3.0, 0.0]).with_velocity(-Vec3::Y));
    yard.world.change_body(body, BodyChange::Enabled(false))?;
    yard.steps(10);
    assert_eq!(seen_at(&yard.world, 5.0), None);
    yard.world.change_body(body, BodyChange::Enabled(true))?;
    assert_eq!(seen_at(&yard.world, 5.0), Some(body));
    assert_eq!((yard.sample(body).position.y, yard.sample(body).velocity.y), (3.0, -1.0));
    Ok(())
}
