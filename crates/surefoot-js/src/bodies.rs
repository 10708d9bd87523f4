//! Bodies and their colliders.

use surefoot::scene::internal;
use surefoot::{BodyChange, BodyId, Vec3};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::id::{Id, read_body};
use crate::input::{arg, read, read_with};
use crate::output::{list, object, out};
use crate::shape::Shape;
use crate::ts;
use crate::world::{View, World};

#[wasm_bindgen]
impl View {
    pub fn body(&self, id: ts::BodyId) -> Result<ts::Body> {
        let (view, id) = (self.get()?, arg!(id id));
        let it = view.body(id)?;
        out(object!(it =>
            r#type: it.body_type(),
            position: it.position(),
            rotation: it.rotation(),
            velocity: it.velocity(),
            angular_velocity: it.angular_velocity(),
            mass: it.mass(),
            center_of_mass: it.center_of_mass(),
            colliders: it.colliders(),
            sleeping: it.is_sleeping(),
            enabled: it.is_enabled(),
            character: crate::characters::kind(&view, id),
            key: it.key(),
            user_data: it.user_data(),
        ))
    }

    pub fn bodies(&self) -> Result<ts::BodyIds> {
        list(self.get()?.bodies().map(|(id, _)| id))
    }

    /// The body or the character that has a key.
    #[wasm_bindgen(js_name = findBody)]
    pub fn find_body(&self, key: ts::Bits) -> Result<ts::MaybeBodyId> {
        out(self.get()?.find_body(arg!(key)))
    }

    pub fn collider(&self, id: ts::ColliderId) -> Result<ts::Collider> {
        let view = self.get()?;
        let it = view.collider(arg!(id id))?;
        let (def, material) = (it.def(), it.def().material);
        let fluid = def.fluid.as_ref().map(|fluid| object!(fluid => density, drag, flow));
        let surface = object!(material =>
            friction, restitution, density, surface_velocity, rolling_resistance, material: material.index,
        );
        out(object!(..surface, def =>
            body: it.body(),
            position: def.local_pose.position,
            rotation: def.local_pose.rotation,
            bounds: it.bounds(),
            layers, mask, sensor, one_way, fluid: fluid, key, user_data,
        ))
    }

    #[wasm_bindgen(js_name = findCollider)]
    pub fn find_collider(&self, key: ts::Bits) -> Result<ts::MaybeColliderId> {
        out(self.get()?.find_collider(arg!(key)))
    }

    /// A collider's shape, to draw it or to use it again.
    #[wasm_bindgen(js_name = shapeOf)]
    pub fn shape_of(&self, collider: ts::ColliderId) -> Result<Shape> {
        Ok(self.get()?.collider(arg!(id collider))?.shape().clone().into())
    }

    #[wasm_bindgen(js_name = sensorVisitors)]
    pub fn sensor_visitors(&self, sensor: ts::ColliderId) -> Result<ts::BodyIds> {
        let (view, sensor) = (self.get()?, arg!(id sensor));
        view.collider(sensor)?;
        list(view.sensor_visitors(sensor))
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(js_name = createBody)]
    pub fn create_body(&self, def: ts::BodyDef) -> Result<ts::BodyId> {
        let mut world = self.edit()?;
        out(read_with("body", &def, |value| internal::create_body(&mut world, value, read_body))?)
    }

    #[wasm_bindgen(js_name = addCollider)]
    pub fn add_collider(&self, body: ts::BodyId, def: ts::ColliderDef) -> Result<ts::ColliderId> {
        let (body, mut world) = (arg!(id body), self.edit()?);
        out(read_with("collider", &def, |value| internal::add_collider(&mut world, body, value))?)
    }

    /// Sets the velocity of a body's centre of mass, or a walker's relative to its ground, for a dash or a knock.
    #[wasm_bindgen(js_name = setVelocity)]
    pub fn set_velocity(&self, body: ts::BodyId, velocity: ts::VectorLike) -> Result<()> {
        let (body, velocity, mut world) = (arg!(id body), arg!(vector velocity), self.edit()?);
        Ok(match world.character_of(body) {
            Some(walker) => world.edit_controller(walker, |controller| controller.set_velocity(velocity)),
            None => world.set_velocity(body, velocity),
        }?)
    }

    /// Adds a force for the next step, at a point in the world or at the centre of mass.
    #[wasm_bindgen(js_name = applyForce)]
    pub fn apply_force(
        &self,
        body: ts::BodyId,
        force: ts::VectorLike,
        point: Option<ts::VectorLike>,
    ) -> Result<()> {
        let change = BodyChange::Force { force: arg!(force), point: optional_point(point)? };
        Ok(self.edit()?.change_body(arg!(id body), change)?)
    }

    /// Gives a body an impulse, at a point in the world or at its centre of mass.
    #[wasm_bindgen(js_name = applyImpulse)]
    pub fn apply_impulse(
        &self,
        body: ts::BodyId,
        impulse: ts::VectorLike,
        point: Option<ts::VectorLike>,
    ) -> Result<()> {
        let change = BodyChange::Impulse { impulse: arg!(impulse), point: optional_point(point)? };
        Ok(self.edit()?.change_body(arg!(id body), change)?)
    }

    #[wasm_bindgen(js_name = setIgnored)]
    pub fn set_ignored(&self, body: ts::BodyId, others: ts::GivenBodyIds) -> Result<()> {
        let others: Vec<Id<BodyId>> = arg!(others);
        Ok(self.edit()?.set_ignored(arg!(id body), Vec::from_iter(others.into_iter().map(|Id(id)| id)))?)
    }
}

fn optional_point(point: Option<ts::VectorLike>) -> Result<Option<Vec3>> {
    point.map(|point| read("point", &point)).transpose()
}
