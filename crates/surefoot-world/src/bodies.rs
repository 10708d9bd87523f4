//! Bodies and their colliders: the commands, and what can be read of them.

use std::collections::BTreeSet;

use surefoot_collision::{Collider, ColliderDef, VoxelEdit};
use surefoot_core::{BodyId, ColliderId, Result};
use surefoot_dynamics::{Body, BodyChange, BodyDef};
use surefoot_math::{Pose, Vec3};

use crate::riders::GroundChange;
use crate::{Command, View, World};

impl World {
    /// Sets the acceleration of dynamic bodies. A change wakes them all.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        let gravity = gravity.into();
        let result = self.edit(|view| view.dynamics.set_gravity(gravity));
        self.conclude(result, || Command::SetGravity { gravity })
    }

    /// Adds a body with its colliders.
    pub fn create_body(&mut self, def: BodyDef) -> Result<BodyId> {
        let result = self.edit(|view| view.dynamics.create_body(&mut view.colliders, def.clone()));
        let result = result.inspect(|&body| self.view.note_for_sensors(body));
        self.conclude(result, || Command::CreateBody { def })
    }

    /// Removes a body with its colliders, joints and constraints. Characters on it are left without ground.
    pub fn destroy_body(&mut self, body: BodyId) -> Result<()> {
        let result = self.edit(|view| {
            view.check_unowned(body).and_then(|()| {
                view.edit_body(body, GroundChange::Gone(None), |view| {
                    view.dynamics.destroy_body(&mut view.colliders, body)?;
                    view.drop_motor(body);
                    view.drop_hit_boxes(body);
                    Ok(())
                })
            })
        });
        self.conclude(result, || Command::DestroyBody { body })
    }

    /// Makes any one change to a body. The commonest have methods of their own.
    pub fn change_body(&mut self, body: BodyId, change: BodyChange) -> Result<()> {
        let result = self.edit(|view| view.alter_body(body, change));
        self.conclude(result, || Command::ChangeBody { body, change })
    }

    /// Puts a body somewhere else at once. It carries nobody.
    pub fn teleport_body(&mut self, body: BodyId, pose: Pose) -> Result<()> {
        self.change_body(body, BodyChange::Teleport(pose))
    }

    /// Has a kinematic body reach a pose in the next step, with its riders.
    pub fn set_target(&mut self, body: BodyId, pose: Pose) -> Result<()> {
        self.change_body(body, BodyChange::Target(pose))
    }

    /// Sets the velocity of a body's centre of mass.
    pub fn set_velocity(&mut self, body: BodyId, velocity: impl Into<Vec3>) -> Result<()> {
        self.change_body(body, BodyChange::Velocity(velocity.into()))
    }

    /// Sets a body's spin, in radians a second.
    pub fn set_angular_velocity(&mut self, body: BodyId, angular_velocity: impl Into<Vec3>) -> Result<()> {
        self.change_body(body, BodyChange::AngularVelocity(angular_velocity.into()))
    }

    /// Adds a force at the centre of mass, for the next step.
    pub fn apply_force(&mut self, body: BodyId, force: impl Into<Vec3>) -> Result<()> {
        self.change_body(body, BodyChange::Force { force: force.into(), point: None })
    }

    /// Adds a force at a point in the world, for the next step.
    pub fn apply_force_at(
        &mut self,
        body: BodyId,
        force: impl Into<Vec3>,
        point: impl Into<Vec3>,
    ) -> Result<()> {
        self.change_body(body, BodyChange::Force { force: force.into(), point: Some(point.into()) })
    }

    /// Adds a torque, for the next step.
    pub fn apply_torque(&mut self, body: BodyId, torque: impl Into<Vec3>) -> Result<()> {
        self.change_body(body, BodyChange::Torque(torque.into()))
    }

    /// Gives a body an impulse at its centre of mass.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: impl Into<Vec3>) -> Result<()> {
        self.change_body(body, BodyChange::Impulse { impulse: impulse.into(), point: None })
    }

    /// Gives a body an impulse at a point in the world.
    pub fn apply_impulse_at(
        &mut self,
        body: BodyId,
        impulse: impl Into<Vec3>,
        point: impl Into<Vec3>,
    ) -> Result<()> {
        self.change_body(body, BodyChange::Impulse { impulse: impulse.into(), point: Some(point.into()) })
    }

    /// Lets a body and each of these pass through each other, in place of those that it was given before. Any of them may
    /// be a character's body. Queries and sensors still see them all.
    pub fn set_ignored(&mut self, body: BodyId, others: impl AsRef<[BodyId]>) -> Result<()> {
        let others = others.as_ref();
        let result = self.edit(|view| view.dynamics.set_ignored(&view.colliders, body, others));
        self.conclude(result, || Command::SetIgnored { body, others: others.to_vec() })
    }

    /// Adds a collider to a body.
    pub fn add_collider(&mut self, body: BodyId, def: impl Into<ColliderDef>) -> Result<ColliderId> {
        let def = def.into();
        let result = self.edit(|view| {
            view.edit_body(body, GroundChange::None, |view| {
                view.dynamics.add_collider(&mut view.colliders, body, def.clone())
            })
        });
        self.conclude(result, || Command::AddCollider { body, def })
    }

    /// Gives a collider another shape, material, filter or flags. Start from a clone of its
    /// [`def`](surefoot_collision::Collider::def) to change only some.
    pub fn replace_collider(&mut self, collider: ColliderId, def: impl Into<ColliderDef>) -> Result<()> {
        let def = def.into();
        let replace =
            |view: &mut View| view.dynamics.replace_collider(&mut view.colliders, collider, def.clone());
        let result = self.edit(|view| view.edit_collider(collider, GroundChange::Altered, replace));
        self.conclude(result, || Command::ReplaceCollider { collider, def })
    }

    /// Removes a collider from its body.
    pub fn remove_collider(&mut self, collider: ColliderId) -> Result<()> {
        let remove = |view: &mut View| view.dynamics.remove_collider(&mut view.colliders, collider);
        let result = self.edit(|view| view.edit_collider(collider, GroundChange::Gone, remove));
        self.conclude(result, || Command::RemoveCollider { collider })
    }

    /// Changes a voxel collider's cells. It wakes the bodies that it touches, and a character whose ground it
    /// takes away is in the air when it returns.
    pub fn edit_voxels(&mut self, collider: ColliderId, edit: VoxelEdit) -> Result<()> {
        let apply =
            |view: &mut View| view.dynamics.edit_voxels(&mut view.colliders, collider, &edit).map(drop);
        let result = self.edit(|view| view.edit_collider(collider, GroundChange::Altered, apply));
        self.conclude(result, || Command::EditVoxels { collider, edit })
    }
}

impl View {
    /// The acceleration of dynamic bodies. A kinematic character gets its gravity from the host.
    pub fn gravity(&self) -> Vec3 {
        self.dynamics.gravity()
    }

    /// A body, unless its id is stale.
    pub fn body(&self, id: BodyId) -> Result<&Body> {
        self.dynamics.body(id)
    }

    /// Every body, characters' too, in the order of the ids' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.dynamics.bodies()
    }

    /// The bodies that have moved or appeared since another state, such as the last frame's, in the order of their ids.
    /// It costs what has changed, and holds across a restore.
    pub fn bodies_moved_since<'a>(&'a self, earlier: &Self) -> impl Iterator<Item = (BodyId, &'a Body)> {
        let suspects: BTreeSet<_> = self.dynamics.bodies_that_may_differ(&earlier.dynamics).collect();
        let now = suspects.into_iter().filter_map(|id| Some((id, self.dynamics.try_body(id)?)));
        now.filter(|&(id, body)| earlier.dynamics.try_body(id).is_none_or(|it| it.pose() != body.pose()))
    }

    /// The bodies that one was [told to ignore](World::set_ignored), in the order of their ids.
    pub fn ignored(&self, id: BodyId) -> Result<&[BodyId]> {
        self.body(id).map(|_| self.dynamics.ignored(id))
    }

    /// The body that has a key.
    pub fn find_body(&self, key: u64) -> Option<BodyId> {
        self.dynamics.find_body(key)
    }

    /// A collider, unless its id is stale.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider> {
        self.colliders.get(id)
    }

    /// The collider that has a key.
    pub fn find_collider(&self, key: u64) -> Option<ColliderId> {
        self.colliders.find(key)
    }

    pub(crate) fn alter_body(&mut self, body: BodyId, change: BodyChange) -> Result<()> {
        let apply = |view: &mut Self| view.dynamics.change_body(&mut view.colliders, body, change);
        match change {
            BodyChange::Enabled(false) => self.edit_body(body, GroundChange::Gone(None), apply),
            BodyChange::Enabled(true) => self.edit_body(body, GroundChange::None, apply),
            BodyChange::Teleport(_) => self.edit_body(body, GroundChange::Altered(None), |view| {
                apply(view)?;
                view.machines.forget(body);
                view.reset_teleported_torso(body);
                Ok(())
            }),
            BodyChange::Type(_) => {
                self.check_unowned(body).and_then(|()| self.edit_body(body, GroundChange::None, apply))
            }
            BodyChange::Mass(_) | BodyChange::CenterOfMass(_) | BodyChange::UserData(_) => {
                self.check_unowned(body).and_then(|()| apply(self))
            }
            _ => self.check_editable(body).and_then(|()| apply(self)),
        }
    }

    /// Changes where a body is or what it is made of, and tells its riders and the sensors.
    pub(crate) fn edit_body<T>(
        &mut self,
        body: BodyId,
        ground: GroundChange,
        edit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.check_editable(body)?;
        let output = edit(self)?;
        self.tell_riders(body, ground);
        self.note_for_sensors(body);
        Ok(output)
    }

    fn edit_collider(
        &mut self,
        collider: ColliderId,
        ground: fn(Option<ColliderId>) -> GroundChange,
        edit: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let body = self.collider(collider)?.body();
        self.check_unowned_collider(body, collider)?;
        self.edit_body(body, ground(Some(collider)), edit)
    }
}
