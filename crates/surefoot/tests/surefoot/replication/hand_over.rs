use surefoot::Parcel;

use super::*;

/// The same floor and ferry, after other objects have come and gone. So its ids are handed out in another order.
fn surroundings(mut random: Rng) -> Result<World> {
    let mut world = World::default();
    let litter = (0..random.u32(0..20)).map(|_| {
        let id = world.create_body(cube(Vec3::splat(500.0))?)?;
        world.create_joint(JointDef::ball(id, Vec3::ZERO)).map(|_| id)
    });
    let mut litter = litter.collect::<Result<Vec<_>>>()?;
    random.shuffle(&mut litter);
    litter.into_iter().try_for_each(|id| world.destroy_body(id))?;
    let floor = floor_at(Vec3::ZERO)?;
    floor.bodies().try_for_each(|(_, it)| world.create_body(it.def(floor.colliders())).map(drop))?;
    let deck = BodyDef::kinematic().at([-10.0, 0.5, 0.0]).with_shape(Shape::cuboid([3.0, 0.1, 3.0])?);
    world.create_body(
        deck.with_velocity([-1.0, 0.2, 0.0]).with_angular_velocity([0.0, 0.4, 0.0]).with_key(FERRY),
    )?;
    Ok(world)
}

fn riders(world: &mut World, random: &mut Rng) -> Result<()> {
    let hero = world.create_walker(CharacterDef::default().at([-10.0, 1.6, 0.0]).with_key(HERO))?;
    world.set_input(hero, [0.4 * random.f64(), 0.0, 0.1])?;
    let floater = world.create_floating(FloatingDef::default().at([-11.5, 2.0, 1.0]).with_key(FLOATER))?;
    world.set_input(floater, ControllerInput::new([0.0, 0.0, -0.3]).with_jump(random.bool()))?;
    let boulder =
        world.create_body(motor_body_def(0.0, 0.4, 50.0)?.at([-10.0, 1.0, -2.0]).with_key(BOULDER))?;
    world.set_motor(boulder, Motor::default())?;
    world.create_body(cube(Vec3::new(-9.0, 1.0, 0.2))?.with_key(10)).map(drop)
}

fn stack(world: &mut World, random: &mut Rng) -> Result<()> {
    (0..6).try_for_each(|level| {
        let def = cube(Vec3::new(0.2 * random.f64(), 0.41 + 0.81 * level as f64, 0.2 * random.f64()))?;
        let handle = ColliderDef::new(Shape::cuboid([0.2, 0.4, 0.2])?).at([0.6, 0.0, 0.0]).with_density(50.0);
        world.create_body(def.with_collider(handle).with_key(30 - level)).map(drop)
    })
}

fn mechanism(world: &mut World, random: &mut Rng) -> Result<()> {
    let mut last = world.find_body(FERRY).unwrap();
    for link in 0..6 {
        let at = Vec3::new(-6.5 + link as f64, 1.0, 0.0);
        let id = world.create_body(
            cube(at)?.with_velocity([0.0, 2.0 * random.f64(), random.f64()]).with_key(10 + link),
        )?;
        let anchor = at - Vec3::X * 0.5;
        let mut def = match link % 3 {
            0 => JointDef::ball(id, anchor).with_key(link),
            1 => JointDef::hinge(id, anchor, Vec3::Z).with_motor(1.0, 20.0),
            _ => JointDef::hinge(id, anchor, Vec3::Y).with_limits(-0.5, 0.5),
        };
        def.other = Some(std::mem::replace(&mut last, id));
        world.create_joint(def)?;
    }
    world.create_constraint(ConstraintDef::linear(last, Vec3::Z).with_force_limit(5.0)).map(drop)
}

#[test]
fn thirty_hand_overs_of_each_kind_go_on_with_the_same_bits() -> Outcome {
    type Build = fn(&mut World, &mut Rng) -> Result<()>;
    for (name, build) in [("riders", riders as Build), ("stack", stack), ("mechanism", mechanism)] {
        for seed in 0..30 {
            let mut random = Rng::with_seed(seed);
            let (mut stays, mut other) = (surroundings(random.fork())?, surroundings(random.fork())?);
            build(&mut stays, &mut random)?;
            (0..random.u32(1..150)).try_for_each(|_| stays.step(DT, 4).and(other.step(DT, 4)))?;
            other.set_tick(random.u64(..1000));
            let cargo = Vec::from_iter(keys(&stays).into_iter().filter(|&key| key != FERRY));

            let mut leaves = World::from(&stays.snapshot());
            other.put_in(decode::<Parcel>(&encode(&leaves.take_out(cargo.clone())?)?)?)?;
            assert_eq!(keys(&leaves), [FERRY]);
            Snapshot::from_bytes(&other.to_bytes()?)?;
            for tick in 0..=120 {
                let [first, second] = [&stays, &other].map(|world| world.parcel(cargo.clone()).unwrap());
                let difference = || surefoot::diff(&first, &second);
                assert_eq!(
                    other.hash_of(cargo.clone())?,
                    stays.hash_of(cargo.clone())?,
                    "{name} {seed} {tick}: {:?}",
                    difference()
                );
                for world in [&mut stays, &mut other] {
                    if tick == 60 {
                        world.apply_impulse(
                            world.find_body(cargo[cargo.len() - 1]).unwrap(),
                            [20.0, 0.0, 5.0],
                        )?;
                    }
                    world.step(DT, 4)?;
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_parcel_that_does_not_fit_is_refused_and_changes_nothing() -> Outcome {
    let (mut world, mut random) = (surroundings(Rng::with_seed(1))?, Rng::with_seed(1));
    mechanism(&mut world, &mut random)?;
    let (parcel, before, hashed) = (world.parcel(10..16)?, world.hash(), world.hash_of(10..16)?);
    assert!(
        world.put_in(&parcel).unwrap_err().to_string().starts_with("parcel does not fit: key is 10, which")
    );
    assert_eq!(world.take_out([10, 99]).unwrap_err().to_string(), "keys has 99, which nothing has");
    assert_eq!(world.hash(), before);
    let refusal = World::default().put_in(&parcel).unwrap_err().to_string();
    assert_eq!(refusal, "parcel does not fit: an object is joined to a body that this world lacks");
    world.apply_impulse(world.find_body(12).unwrap(), [1e-9, 0.0, 0.0])?;
    assert_ne!(world.hash_of(10..16)?, hashed);
    Ok(())
}

#[test]
fn sleepers_wake_where_their_floor_is_missing() -> Outcome {
    let (mut world, mut void) = (floor_at(Vec3::ZERO)?, World::default());
    world.create_body(cube(Vec3::Y * 0.4)?.with_key(10))?;
    (0..90).try_for_each(|_| world.step(DT, 4))?;
    assert!(body(&world, 10).is_sleeping());
    void.put_in(world.take_out([10])?)?;
    (0..30).try_for_each(|_| void.step(DT, 4))?;
    assert!(body(&void, 10).position().y < 0.0);
    Ok(())
}
