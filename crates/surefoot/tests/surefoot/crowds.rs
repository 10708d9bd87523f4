//! Characters that meet each other, moved one by one and in batches.

use fastrand::Rng;

use crate::hero::*;

#[test]
fn characters_block_each_other_and_drag_nobody_along() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let [left, right] = [-2.0, 2.0].map(|x| yard.hero([x, REST, 0.0]).walking([-1.5 * x, 0.0, 0.0]));
        yard.run_all(&mut [left, right], 60);
        let met = yard.place_of(right);
        assert_at(met - yard.place_of(left), [0.82, 0.0, 0.0], 1e-3);
        assert_near(met.y, REST, 1e-6);
        yard.run_all(&mut [left.walking([-3.0, 0.0, 0.0]), right.walking(Vec3::ZERO)], 120);
        assert_at(yard.place_of(right), met, 1e-6);
        Ok(())
    });
}

#[test]
fn characters_made_in_one_spot_part() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let mut twins = [(); 2].map(|()| yard.hero([0.0, REST, 0.0]));
        yard.run_all(&mut twins, 40);
        let [first, second] = twins.map(|twin| yard.place_of(twin));
        assert_near(first.distance(second), 0.82, 0.021);
        assert_near(first.y, REST, 1e-4);
        assert_near(second.y, REST, 1e-4);
        Ok(())
    });
}

#[test]
fn masks_choose_who_blocks() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let [ghost, _] = [(2.0, 2), (4.0, 1)]
            .map(|(x, layers)| yard.hero_of(CharacterDef::default().at([x, REST, 0.0]).with_layers(layers)));
        let hero = yard.hero_of(CharacterDef::default().at([0.0, REST, 0.0]).with_mask(1));
        yard.shift(hero, [9.0, 0.0, 0.0]);
        assert_near(yard.place_of(hero).x, 4.0 - 0.82, 1e-3);

        yard.world.set_character_settings(ghost.id, CharacterSettings::default())?;
        yard.shift(hero, [-9.0, 0.0, 0.0]);
        assert_near(yard.place_of(hero).x, 2.0 + 0.82, 1e-3);
        Ok(())
    });
}

/// 300 characters and 75 light crates with little room between them. One character is gone, and one disabled.
fn crowd(yard: Yard) -> Result<(World, Vec<CharacterId>)> {
    let (mut yard, mut ids) = (yard.floored(), Vec::new());
    for index in 0..375 {
        let (x, z) = (f64::from(index % 19), f64::from(index / 19));
        if index % 5 == 0 {
            yard.add(weighing(5.0, [x - 0.3, 0.0, z - 0.3], [x + 0.3, 0.9, z + 0.3]));
        } else {
            ids.push(yard.hero([x, REST, z]).id);
        }
    }
    yard.add(made(fixed([5.0, 0.0, 0.0], [6.0, 2.0, 20.0]), |it| it.with_sensor(true)));
    yard.world.destroy_character(ids[7])?;
    yard.world.set_character_enabled(ids[8], false)?;
    Ok((yard.world, ids))
}

fn random_move(random: &mut Rng, ids: &[CharacterId]) -> (CharacterId, Move) {
    let request = Move::by([0.4 * random.f64() - 0.2, -0.01, 0.4 * random.f64() - 0.2]);
    let request = match random.u32(0..40) {
        0 => Move::by([f64::NAN, 0.0, 0.0]),
        1 => Move::by(request.displacement * 30.0),
        2 => request.with_push(false),
        _ => request,
    };
    (ids[random.usize(..ids.len())], request)
}

#[test]
fn a_batch_on_two_threads_equals_moving_in_order() {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    anywhere(|yard| {
        let (mut in_order, ids) = crowd(yard())?;
        let (mut batched, mut reports) = (World::from(&in_order.snapshot()), Vec::new());
        let (mut random, mut pushes) = (Rng::with_seed(1), 0);
        for _ in 0..30 {
            let moves: Vec<_> = (0..600).map(|_| random_move(&mut random, &ids)).collect();
            threads.install(|| batched.move_characters(&moves, &mut reports));
            assert_eq!(reports.len(), moves.len());
            for ((id, request), report) in moves.into_iter().zip(&reports) {
                assert_eq!(&in_order.move_character(id, request), report);
                pushes += report.iter().flat_map(MoveReport::contacts).filter(|it| it.push.is_some()).count();
            }
            threads.install(|| batched.step(DT, 4))?;
            in_order.step(DT, 4)?;
            assert_eq!(batched.diff(&in_order), []);
            assert_eq!(batched.sensor_events(), in_order.sensor_events());
        }
        assert!(pushes > 100 && batched.misuse_count() > 100);
        assert_eq!(batched.misuse_count(), in_order.misuse_count());
        Ok(())
    });
}
