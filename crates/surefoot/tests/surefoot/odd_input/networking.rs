//! Keys, ticks, recordings and replication. Errors of other types are results here, as only a panic or a NaN is wrong.

use surefoot::replication::{Broadcast, Precision, Replica, Sight, Stream};
use surefoot::{JournalOptions, MemorySink, Moment, Reader, Recording, Writer};

use super::try_calls;
use crate::hero::*;

fn steps(world: &mut World) -> Result<()> {
    (0..3).try_for_each(|_| world.step(DT, 1))
}

#[test]
fn keys_and_ticks() {
    try_calls! { |world, odd|
        Ok((world.find_collider(odd.whole(1)), world.find_character(odd.whole(1)), world.find_floating(odd.whole(1))));
        Ok(world.find_joint(odd.whole(1)));
        world.parcel([odd.whole(1)]).map(drop);
        world.hash_of([odd.whole(1)]);
        world.take_out([odd.whole(1)]).map(drop);
        world.object_state(odd.body());
        world.hit_boxes(odd.body()).map(Iterator::count);
        world.cast_shot(odd.vector([0.1, 3.0, 0.0]), odd.vector([3.0, -4.0, 2.0]), Filter::default());
        {
            world.set_tick(odd.whole(5));
            Ok(world.tick())
        };
        {
            let (mut history, mut world) = (History::new(8), World::from(&world.snapshot()));
            history.save(&world);
            steps(&mut world)?;
            history.save(&world);
            history.between(Moment::new(odd.whole(60), odd.whole(63), odd.number(0.5))).map(|it| it.hash())
        };
    }
}

#[test]
fn recordings() {
    try_calls! { |world, odd|
        {
            world.keep_last(odd.whole(9));
            steps(world)?;
            let clip = world.clip(odd.whole(2)).and_then(|bytes| Recording::from_bytes(bytes.ok()?).ok());
            Ok(clip.map(|clip| clip.replay().and_then(|mut replay| replay.seek(odd.whole(62))).is_ok()))
        };
        {
            let options = JournalOptions::default().with_keyframe_interval(odd.whole(2));
            let started = world.record_in_parts(|_| Ok(MemorySink::default()), odd.whole(1 << 20), options).is_ok();
            steps(world)?;
            Ok((started, world.confirm(odd.whole(62)).is_ok(), world.finish_recording().is_ok()))
        };
        {
            let mut reader = Reader::new(&[0; 8]).with_version(odd.whole(1) as u32).with_own_version(odd.whole(1) as u32);
            Writer::new().length(odd.whole(1) as usize);
            Ok(reader.bytes(odd.whole(4) as usize).is_ok())
        };
    }
}

#[test]
fn replication() {
    try_calls! { |world, odd|
        {
            let precision = Precision::default().with_position(odd.number(0.001)).with_angle(odd.number(0.001));
            let mut stream = Stream::new().with_own([odd.whole(1)]);
            stream.set_own([odd.whole(1)]);
            stream.set_budget(odd.whole(1200) as usize)?;
            let mut exchange = || -> Result<_, Box<dyn std::error::Error>> {
                let (mut broadcast, mut replica) = (Broadcast::with_precision(world, precision)?, Replica::new(world)?);
                steps(world)?;
                broadcast.update(world)?;
                replica.receive(&stream.message(&broadcast, Sight::around(odd.vector(Vec3::ZERO)).within(odd.number(50.0)))?)?;
                replica.predict(odd.whole(65), |world| world.step(DT, 1))?;
                Ok((replica.jump(odd.whole(1)), replica.drawn(odd.whole(1), odd.number(62.5))))
            };
            Ok(exchange().ok())
        };
    }
}
