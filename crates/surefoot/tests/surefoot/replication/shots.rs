use surefoot::{HitBox, Moment};

use super::*;

const TO_HEAD: Vec3 = Vec3::new(0.0, 0.7, 0.0);

fn head(lean: f64) -> Result<HitBox> {
    Ok(HitBox::new(7, Shape::sphere(0.1)?, Pose::at(TO_HEAD + Vec3::X * lean)))
}

#[test]
fn a_thousand_shots_at_the_drawn_head_of_a_runner_all_hit() -> Outcome {
    let (mut world, mut history, mut random) = (floor_at(Vec3::ZERO)?, History::new(32), Rng::with_seed(1));
    let mut link = Link::new(&world)?;
    let runner = world.create_walker(CharacterDef::default().at([0.0, REST, 0.0]).with_key(9))?;
    world.set_hit_boxes(runner, [head(0.0)?])?;
    let (mut hits, mut hits_in_a_whole_tick) = (0, 0);
    for tick in 0..1020 {
        let velocity = [if tick % 80 < 40 { 9.0 } else { -9.0 }, 0.0, 0.0];
        world.set_input(runner, ControllerInput::new(velocity).with_jump(tick % 55 < 15))?;
        world.step(DT, 4)?;
        history.save(&world);
        let message = link.message(&world, Sight::around(Vec3::ZERO))?;
        if random.u32(0..5) > 0 {
            link.replica.receive(&message)?;
            link.stream.acknowledge(link.replica.ack());
        }
        if tick >= 20 {
            let drawn = link.replica.drawn(9, world.tick() as f64 - 6.0 + random.f64()).unwrap();
            // Anywhere on the head, short of its last 2 mm.
            let (sin, cos) = surefoot::math::sin_cos(7.0 * random.f64());
            let muzzle = drawn.pose * TO_HEAD + Vec3::new(sin, cos, 0.0) * (0.098 * random.f64().sqrt())
                - Vec3::Z * 30.0;
            let strikes = |view: &View| {
                view.cast_shot(muzzle, Vec3::Z * 60.0, Filter::default())
                    .unwrap()
                    .is_some_and(|it| it.hit_box == Some(7))
            };
            hits += u32::from(strikes(&history.between(drawn.moment)?));
            hits_in_a_whole_tick += u32::from(strikes(history.get(drawn.moment.from)?));
        }
    }
    assert_eq!(hits, 1000);
    assert!(hits_in_a_whole_tick < 900, "{hits_in_a_whole_tick}");
    Ok(())
}

#[test]
fn hit_boxes_are_state_that_only_shots_see() -> Outcome {
    let (mut world, mut history) = (floor_at(Vec3::ZERO)?, History::new(4));
    let hero = world.create_character(CharacterDef::default().at([0.0, REST, 0.0]))?;
    let shoot = |view: &View, x, y| {
        view.cast_shot([x, y, -5.0], [0.0, 0.0, 10.0], Filter::default()).unwrap().map(|it| it.hit_box)
    };
    assert_eq!(shoot(&world, 0.0, 1.0), Some(None));
    for lean in [1.0, 2.0] {
        let before = world.hash();
        world.set_hit_boxes(hero, [head(lean)?])?;
        assert_ne!(world.hash(), before);
        world.step(DT, 4)?;
        history.save(&world);
    }
    let loaded = Snapshot::from_bytes(&world.to_bytes()?)?;
    assert_eq!([shoot(&loaded, 0.0, 1.0), shoot(&loaded, 2.0, REST + 0.7)], [None, Some(Some(7))]);
    assert_eq!(world.cast_ray([2.0, REST + 0.7, -5.0], [0.0, 0.0, 10.0], Filter::default())?, None);
    assert_eq!(shoot(&history.between(Moment::new(1, 2, 0.5))?, 1.5, REST + 0.7), Some(Some(7)));
    assert_eq!(history.between(Moment::new(1, 2, f64::NAN)).unwrap_err().field(), "share");
    assert_eq!(history.between(Moment::new(0, 2, 0.5)).unwrap_err().kind(), ErrorKind::State);

    world.create_body(BodyDef::fixed().at([2.0, 1.0, -2.0]).with_shape(Shape::cuboid([1.0; 3])?))?;
    assert_eq!(shoot(&world, 2.0, REST + 0.7), Some(None));
    assert_eq!(
        world.set_hit_boxes(hero, [head(0.0)?, head(1.0)?]).unwrap_err().to_string(),
        "number is 7 on two hit boxes"
    );
    world.destroy_character(hero)?;
    Ok(Snapshot::from_bytes(&world.to_bytes()?).map(drop)?)
}
