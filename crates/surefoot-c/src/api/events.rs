//! The events of the last step, which a restore drops

use super::prelude::*;

enums! {
    pub enum ContactPhase { Began = 0, Ended = 1, }
    pub enum SensorPhase { Enter = 0, Exit = 1, }
}

mirror! {
    #[of(engine::ContactEvent)]
    pub struct ContactEvent {
        #[at(bodies[0])] body: BodyId,
        #[at(bodies[1])] other_body: BodyId,
        #[at(colliders[0])] collider: ColliderId,
        #[at(colliders[1])] other_collider: ColliderId,
        point: Vec3,
        normal: Vec3,
        impulse: f64,
        phase: ContactPhase,
        material: u16,
    }

    #[of(engine::SensorEvent)]
    pub struct SensorEvent { sensor: ColliderId, sensor_body: BodyId, visitor: BodyId, phase: SensorPhase, }

    #[of(engine::JointBreak)]
    pub struct JointBreak {
        joint: JointId,
        body: BodyId,
        /// 0 is the world.
        other: BodyId,
        key: Maybe<u64>,
        user_data: u64,
        force: Vec3,
        torque: Vec3,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_contact_events(
    world: In<World>,
    events: Buffer<ContactEvent>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask_events(|world| {
        events.fill(capacity, count, || Ok(world.contact_events().iter().map(FromRust::of)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_sensor_events(
    world: In<World>,
    events: Buffer<SensorEvent>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask_events(|world| {
        events.fill(capacity, count, || Ok(world.sensor_events().iter().map(FromRust::of)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_broken_joints(
    world: In<World>,
    events: Buffer<JointBreak>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask_events(|world| {
        events.fill(capacity, count, || Ok(world.broken_joints().iter().map(FromRust::of)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_sensor_visitors(
    world: In<World>,
    sensor: ColliderId,
    visitors: Buffer<BodyId>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        view.collider(sensor.get()?)?;
        visitors.fill(capacity, count, || Ok(each(view.sensor_visitors(sensor.get()?))))
    })
}
