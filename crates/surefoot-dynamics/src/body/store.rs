use smallvec::SmallVec;
use surefoot_collision::{ColliderDef, Colliders, Mobility, Owner, VoxelEdit};
use surefoot_core::{BodyId, ColliderId, Error, Result, limits};
use surefoot_math::{Aabb, Pose, Vec3};

use super::{Body, BodyDef, BodyType, Drive, MassData, capped};
use crate::Dynamics;
use crate::tolerances::MAX_STRAY;

impl Body {
    fn new(def: &BodyDef, drive: Drive) -> Self {
        let mut body = Self {
            body_type: def.body_type,
            pose: def.pose,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            given_mass: def.mass,
            given_center: def.center_of_mass.map(Box::new),
            mass_data: MassData::of(def.body_type, def.mass, def.center_of_mass, def.colliders.iter()),
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            gravity_scale: def.gravity_scale,
            locks: def.locks,
            can_sleep: def.can_sleep,
            enabled: def.enabled,
            user_data: def.user_data,
            key: def.key,
            colliders: SmallVec::new(),
            links: SmallVec::new(),
            drive,
            rest_time: 0.0,
            strayed: MAX_STRAY,
            disturbed: def.body_type == BodyType::Dynamic,
            island: None,
        };
        body.set_velocities(def.velocity, def.angular_velocity);
        body
    }

    pub(crate) fn mobility(&self) -> Mobility {
        if self.is_character() { Mobility::Character } else { self.body_type.mobility() }
    }

    /// Works out its mass anew. Every point of the body keeps its velocity, although the centre may shift.
    pub(crate) fn update_mass(&mut self, colliders: &Colliders) {
        let defs = self.colliders.iter().map(|&id| colliders[id].def());
        let mass_data =
            MassData::of(self.body_type, self.given_mass, self.given_center.as_deref().copied(), defs);
        let shift = self.pose.rotation * (mass_data.center - self.mass_data.center);
        self.mass_data = mass_data;
        self.set_velocities(self.velocity + self.angular_velocity.cross(shift), self.angular_velocity);
    }

    #[inline]
    pub(crate) fn place(&mut self, colliders: &mut Colliders, pose: Pose) {
        self.pose = pose;
        self.colliders.iter().for_each(|&collider| colliders.follow_body(collider, pose));
    }

    pub(crate) fn attach(
        &mut self,
        id: BodyId,
        colliders: &mut Colliders,
        def: ColliderDef,
    ) -> Result<ColliderId> {
        let mut owner = Owner::new(id, self.mobility()).with_pose(self.pose);
        owner.key = self.key;
        let collider = colliders.insert(owner, def)?;
        if !self.enabled {
            colliders.set_enabled(collider, false)?;
        }
        self.colliders.push(collider);
        Ok(collider)
    }
}

impl Dynamics {
    /// Adds a body, and its colliders to `colliders`.
    pub fn create_body(&mut self, colliders: &mut Colliders, def: BodyDef) -> Result<BodyId> {
        self.insert_body(colliders, def.checked()?, Drive::Velocity)
    }

    /// Adds a kinematic body that only [`place_body`](Self::place_body) moves, whatever type and velocity `def` has.
    #[doc(hidden)]
    pub fn create_placed_body(&mut self, colliders: &mut Colliders, def: BodyDef) -> Result<BodyId> {
        let still = Vec3::ZERO;
        let def = BodyDef { body_type: BodyType::Kinematic, velocity: still, angular_velocity: still, ..def };
        self.insert_body(colliders, def.checked()?, Drive::Placed { passes: None })
    }

    /// Puts such a body at a sound pose. Contacts take it to move at `velocity` through the next step, which leaves it
    /// where it is. It does not collide with `passes`, which may be stale.
    #[doc(hidden)]
    #[inline]
    pub fn place_body(
        &mut self,
        colliders: &mut Colliders,
        id: BodyId,
        pose: Pose,
        velocity: Vec3,
        passes: Option<BodyId>,
    ) {
        let body = &mut self.bodies[id];
        debug_assert!(body.is_character());
        (body.drive, body.velocity) = (Drive::Placed { passes }, capped(velocity, limits::MAX_SPEED));
        body.place(colliders, pose);
    }

    /// Changes only the velocity that contacts see of a placed body, and returns the one that it had.
    #[doc(hidden)]
    pub fn replace_placed_velocity(&mut self, id: BodyId, velocity: Vec3) -> Vec3 {
        std::mem::replace(&mut self.bodies[id].velocity, capped(velocity, limits::MAX_SPEED))
    }

    fn insert_body(&mut self, colliders: &mut Colliders, def: BodyDef, drive: Drive) -> Result<BodyId> {
        self.bodies.check_room(1)?;
        self.body_keys.check_free(def.key)?;
        colliders.check_room(&def.colliders)?;

        let (id, mut body) = (self.bodies.next_id(), Body::new(&def, drive));
        for collider in def.colliders {
            body.attach(id, colliders, collider)?;
        }
        if body.is_awake() {
            self.awake.push(id);
        }
        self.body_keys.insert(body.key, id);
        self.bodies.insert(body);
        // A dynamic body wakes what it touches by itself, in the next step.
        if def.body_type != BodyType::Dynamic {
            self.disturb(colliders, id);
        }
        Ok(id)
    }

    /// Removes a body with its colliders, joints and constraints, and wakes what it held.
    pub fn destroy_body(&mut self, colliders: &mut Colliders, id: BodyId) -> Result<()> {
        self.bodies.get(id)?;
        self.disturb(colliders, id);
        while let Some(&link) = self.bodies[id].links.last() {
            self.destroy_link(link)?;
        }
        self.update(id, |body| body.enabled = false);
        let body = self.bodies.remove(id)?;
        self.body_keys.remove(body.key);
        self.ignored.forget(id);
        body.colliders.iter().try_for_each(|&collider| colliders.remove(collider))
    }

    /// Adds a collider to a body.
    pub fn add_collider(
        &mut self,
        colliders: &mut Colliders,
        body: BodyId,
        def: impl Into<ColliderDef>,
    ) -> Result<ColliderId> {
        let def = def.into().checked()?;
        self.bodies.get(body)?.body_type.check_shape(&def.shape)?;
        let collider = self.bodies[body].attach(body, colliders, def)?;
        self.wake_near(colliders, colliders[collider].bounds());
        self.reshape(colliders, body);
        Ok(collider)
    }

    /// Gives a collider another shape, material, filter or flags. It keeps its id.
    pub fn replace_collider(
        &mut self,
        colliders: &mut Colliders,
        id: ColliderId,
        def: impl Into<ColliderDef>,
    ) -> Result<()> {
        let (body, def) = (self.owner_of(colliders, id)?, def.into());
        self.bodies[body].body_type.check_shape(&def.shape)?;
        let bounds_before = colliders[id].bounds();
        colliders.replace(id, def)?;
        self.wake_near(colliders, bounds_before);
        self.wake_near(colliders, colliders[id].bounds());
        self.reshape(colliders, body);
        Ok(())
    }

    /// Takes a collider off its body.
    pub fn remove_collider(&mut self, colliders: &mut Colliders, id: ColliderId) -> Result<()> {
        let body = self.owner_of(colliders, id)?;
        self.wake_near(colliders, colliders[id].bounds());
        colliders.remove(id)?;
        self.bodies[body].colliders.retain(|collider| *collider != id);
        self.reshape(colliders, body);
        Ok(())
    }

    /// Changes a voxel collider's cells and wakes the bodies there. Returns a box that holds the change.
    pub fn edit_voxels(
        &mut self,
        colliders: &mut Colliders,
        id: ColliderId,
        edit: &VoxelEdit,
    ) -> Result<Aabb> {
        let body = self.owner_of(colliders, id)?;
        let changed = colliders.edit_voxels(id, edit)?;
        self.wake_near(colliders, changed);
        self.reshape(colliders, body);
        Ok(changed)
    }

    fn owner_of(&self, colliders: &Colliders, id: ColliderId) -> Result<BodyId> {
        let owner = colliders.get(id)?.body();
        match self.bodies.find(owner) {
            Some(body) if body.colliders.contains(&id) => Ok(owner),
            _ => Err(Error::invalid("collider", format_args!("{} is on none of these bodies", id.index()))),
        }
    }

    fn reshape(&mut self, colliders: &Colliders, id: BodyId) {
        if self.bodies[id].body_type != BodyType::Static {
            self.unsettle(id);
            self.update(id, |body| body.update_mass(colliders));
        }
    }

    /// Changes a body, and keeps the awake list true.
    pub(crate) fn update(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) {
        let body = &mut self.bodies[id];
        let was_awake = body.is_awake();
        change(body);
        match (was_awake, body.is_awake()) {
            (false, true) => self.awake.push(id),
            (true, false) => self.awake.retain(|&other| other != id),
            _ => {}
        }
    }
}
