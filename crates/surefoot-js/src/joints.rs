//! Joints and velocity constraints.

use surefoot::ConstraintDef;
use surefoot::scene::internal;
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::id::read_body;
use crate::input::{arg, read_with};
use crate::output::{list, object, out};
use crate::ts;
use crate::world::{View, World};

#[wasm_bindgen]
impl View {
    /// A joint's bodies, where it is, and what it bore in the last step.
    pub fn joint(&self, id: ts::JointId) -> Result<ts::Joint> {
        let (view, id) = (self.get()?, arg!(id id));
        let (joint, reading) = (view.joint(id)?, view.read_joint(id)?);
        let place =
            object!(reading => anchor, other_anchor, axis, angle, total_angle, swing, translation, distance);
        out(object!(..place, joint.def() =>
            r#type: joint.def().kind,
            body, other, key, user_data,
            force: joint.force(),
            torque: joint.torque(),
            motor_force: joint.motor_force(),
        ))
    }

    /// Every joint.
    pub fn joints(&self) -> Result<ts::JointIds> {
        list(self.get()?.dynamics().joints().map(|(id, _)| id))
    }

    #[wasm_bindgen(js_name = findJoint)]
    pub fn find_joint(&self, key: ts::Bits) -> Result<ts::MaybeJointId> {
        out(self.get()?.find_joint(arg!(key)))
    }

    /// The force or the torque of a lasting constraint in the last step.
    #[wasm_bindgen(js_name = constraintForce)]
    pub fn constraint_force(&self, id: ts::ConstraintId) -> Result<f64> {
        Ok(self.get()?.constraint(arg!(id id))?.force())
    }

    #[wasm_bindgen(js_name = stepConstraintForce)]
    pub fn step_constraint_force(&self, index: ts::Number) -> Result<ts::MaybeNumber> {
        let index: u32 = arg!(index);
        out(self.get()?.step_constraint_force(index as usize))
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(js_name = createJoint)]
    pub fn create_joint(&self, def: ts::JointDef) -> Result<ts::JointId> {
        let mut world = self.edit()?;
        out(read_with("joint", &def, |value| internal::create_joint(&mut world, value, read_body))?)
    }

    #[wasm_bindgen(js_name = createConstraint)]
    pub fn create_constraint(&self, def: ts::ConstraintDef) -> Result<ts::ConstraintId> {
        out(self.edit()?.create_constraint(constraint(&def)?)?)
    }

    #[wasm_bindgen(js_name = addStepConstraint)]
    pub fn add_step_constraint(&self, def: ts::ConstraintDef) -> Result<usize> {
        Ok(self.edit()?.add_step_constraint(constraint(&def)?)?)
    }
}

fn constraint(def: &JsValue) -> Result<ConstraintDef> {
    read_with("constraint", def, |value| internal::read_constraint(value, read_body))
}
