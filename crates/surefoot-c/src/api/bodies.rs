//! Bodies

use engine::BodyChange;

use super::colliders::ColliderDef;
use super::prelude::*;
use super::shapes::Shape;

enums! {
    pub enum BodyType { Static = 0, Kinematic = 1, Dynamic = 2, }
}

mirror! {
    /// A static body by default.
    #[of(engine::BodyDef = engine::BodyDef::fixed())]
    pub struct BodyDef {
        #[init(sf_init_body_def)] head: Head,
        body_type: BodyType,
        locks: Locks,
        #[at(pose.position)] position: Vec3,
        #[at(pose.rotation)] rotation: Quat,
        /// If it is not null, the first collider has this shape and the defaults.
        #[own] shape: Optional<Shape>,
        /// More colliders.
        #[own] colliders: List<ColliderDef>,
        #[own] collider_count: Length,
        velocity: Vec3,
        angular_velocity: Vec3,
        mass: Maybe<f64>,
        center_of_mass: Maybe<Vec3>,
        linear_damping: f64,
        angular_damping: f64,
        gravity_scale: f64,
        can_sleep: bool,
        enabled: bool,
        user_data: u64,
        key: Maybe<u64>,
    }

    /// A body as it is now.
    #[of(engine::Body)]
    #[derive(Default)]
    pub struct Body {
        #[init(sf_init_body)] head: Head,
        #[at(body_type())] body_type: BodyType,
        #[at(locks())] locks: Locks,
        #[at(position())] position: Vec3,
        #[at(rotation())] rotation: Quat,
        #[at(velocity())] velocity: Vec3,
        #[at(angular_velocity())] angular_velocity: Vec3,
        #[at(mass())] mass: f64,
        #[at(center_of_mass())] center_of_mass: Vec3,
        #[at(linear_damping())] linear_damping: f64,
        #[at(angular_damping())] angular_damping: f64,
        #[at(gravity_scale())] gravity_scale: f64,
        #[at(can_sleep())] can_sleep: bool,
        #[at(is_sleeping())] sleeping: bool,
        #[at(is_enabled())] enabled: bool,
        #[at(user_data())] user_data: u64,
        #[at(key())] key: Maybe<u64>,
    }
}

/// Where a renderer draws a body.
#[repr(C)]
pub struct BodyPose {
    body: BodyId,
    user_data: u64,
    pose: Pose,
}

impl BodyDef {
    fn whole(&self) -> Result<engine::BodyDef> {
        let mut def: engine::BodyDef = self.rust()?;
        if let Some(shape) = self.shape.given() {
            def = def.with_shape(shape.get("shape")?.0.clone());
        }
        let colliders = self.colliders.read("colliders", self.collider_count)?;
        colliders.iter().try_fold(def, |def, collider| Ok(def.with_collider(collider.whole()?)))
    }
}

fn change(world: Mut<World>, body: BodyId, change: impl FnOnce() -> Result<BodyChange>) -> Status {
    world.edit(|world| Ok(world.change_body(body.get()?, change()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_create_body(world: Mut<World>, def: In<BodyDef>, body: Out<BodyId>) -> Status {
    world.edit(|world| body.fill("body", || Ok(BodyId::of(&world.create_body(def.read("def")?.whole()?)?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_destroy_body(world: Mut<World>, body: BodyId) -> Status {
    world.edit(|world| Ok(world.destroy_body(body.get()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_body(world: In<World>, body: BodyId, state: Out<Body>) -> Status {
    world.ask(|view| state.update("state", |_| Ok(Body::of(view.body(body.get()?)?))))
}

/// The body or the character that has a key, or else 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_find_body(world: In<World>, key: u64, body: Out<BodyId>) -> Status {
    world.ask(|view| body.fill("body", || Ok(BodyId::of(&view.find_body(key)))))
}

/// Every body, those of characters too.
#[unsafe(no_mangle)]
pub extern "C" fn sf_list_bodies(
    world: In<World>,
    bodies: Buffer<BodyId>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| bodies.fill(capacity, count, || Ok(each(view.bodies().map(|(id, _)| id)))))
}

/// The bodies and characters that have moved or appeared since an earlier state, such as the last frame's snapshot.
/// It costs what has changed.
#[unsafe(no_mangle)]
pub extern "C" fn sf_list_moved_bodies(
    world: In<World>,
    earlier: In<World>,
    poses: Buffer<BodyPose>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        earlier.view("earlier", |earlier| {
            let moved = |(id, body): (_, &engine::Body)| BodyPose {
                body: BodyId::of(&id),
                user_data: body.user_data(),
                pose: Pose::of(&body.pose()),
            };
            poses.fill(capacity, count, || Ok(view.bodies_moved_since(earlier).map(moved)))
        })
    })
}

/// Puts a body somewhere else at once, and leaves its riders behind.
#[unsafe(no_mangle)]
pub extern "C" fn sf_teleport_body(world: Mut<World>, body: BodyId, pose: Pose) -> Status {
    change(world, body, || Ok(BodyChange::Teleport(pose.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_target(world: Mut<World>, body: BodyId, pose: Pose) -> Status {
    change(world, body, || Ok(BodyChange::Target(pose.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_velocity(world: Mut<World>, body: BodyId, velocity: Vec3) -> Status {
    change(world, body, || Ok(BodyChange::Velocity(velocity.get())))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_angular_velocity(world: Mut<World>, body: BodyId, velocity: Vec3) -> Status {
    change(world, body, || Ok(BodyChange::AngularVelocity(velocity.get())))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_type(world: Mut<World>, body: BodyId, body_type: BodyType) -> Status {
    change(world, body, || Ok(BodyChange::Type(body_type.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_mass(world: Mut<World>, body: BodyId, mass: Maybe<f64>) -> Status {
    change(world, body, || Ok(BodyChange::Mass(mass.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_center_of_mass(world: Mut<World>, body: BodyId, center: Maybe<Vec3>) -> Status {
    change(world, body, || Ok(BodyChange::CenterOfMass(center.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_damping(world: Mut<World>, body: BodyId, linear: f64, angular: f64) -> Status {
    change(world, body, || Ok(BodyChange::Damping { linear, angular }))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_gravity_scale(world: Mut<World>, body: BodyId, scale: f64) -> Status {
    change(world, body, || Ok(BodyChange::GravityScale(scale)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_locks(world: Mut<World>, body: BodyId, locks: Locks) -> Status {
    change(world, body, || Ok(BodyChange::Locks(locks.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_can_sleep(world: Mut<World>, body: BodyId, can_sleep: bool) -> Status {
    change(world, body, || Ok(BodyChange::CanSleep(can_sleep)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_sleeping(world: Mut<World>, body: BodyId, sleeping: bool) -> Status {
    change(world, body, || Ok(if sleeping { BodyChange::Sleep } else { BodyChange::Wake }))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_enabled(world: Mut<World>, body: BodyId, enabled: bool) -> Status {
    change(world, body, || Ok(BodyChange::Enabled(enabled)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_user_data(world: Mut<World>, body: BodyId, user_data: u64) -> Status {
    change(world, body, || Ok(BodyChange::UserData(user_data)))
}

/// Replaces the list of bodies and characters that it passes through.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_body_ignored(
    world: Mut<World>,
    body: BodyId,
    others: List<BodyId>,
    other_count: Length,
) -> Status {
    world.edit(|world| Ok(world.set_ignored(body.get()?, all(others.get("others", other_count)?)?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_apply_force(world: Mut<World>, body: BodyId, force: Vec3) -> Status {
    world.edit(|world| Ok(world.apply_force(body.get()?, force.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_apply_force_at(world: Mut<World>, body: BodyId, force: Vec3, point: Vec3) -> Status {
    world.edit(|world| Ok(world.apply_force_at(body.get()?, force.get(), point.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_apply_torque(world: Mut<World>, body: BodyId, torque: Vec3) -> Status {
    world.edit(|world| Ok(world.apply_torque(body.get()?, torque.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_apply_impulse(world: Mut<World>, body: BodyId, impulse: Vec3) -> Status {
    world.edit(|world| Ok(world.apply_impulse(body.get()?, impulse.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_apply_impulse_at(world: Mut<World>, body: BodyId, impulse: Vec3, point: Vec3) -> Status {
    world.edit(|world| Ok(world.apply_impulse_at(body.get()?, impulse.get(), point.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_apply_angular_impulse(world: Mut<World>, body: BodyId, impulse: Vec3) -> Status {
    change(world, body, || Ok(BodyChange::AngularImpulse(impulse.get())))
}
