//! The report of a move. Built key by key, as other results are, it would cost as much as the move.

use surefoot::{Contact, Ground, MoveReport, Vec3};
use wasm_bindgen::prelude::*;

use crate::id::Numbered;
use crate::output::ToJs;

#[wasm_bindgen(raw_module = "./report.js")]
extern "C" {
    pub fn triangle(triangle: u32) -> JsValue;
    /// Adds a vector for the next of the calls below to take.
    fn stage(x: f64, y: f64, z: f64);
    fn ground(body: f64, collider: f64, part: &JsValue, material: u16, key: &JsValue) -> JsValue;
    fn contact(body: f64, collider: f64, part: &JsValue, material: u16, kind: &JsValue, push: &JsValue);
    fn report(
        ground: &JsValue,
        wall: bool,
        ceiling: bool,
        crushed: bool,
        stepped: f64,
        snapped: f64,
    ) -> JsValue;
}

fn stage_all(vectors: &[Vec3]) {
    vectors.iter().for_each(|it| stage(it.x, it.y, it.z));
}

impl ToJs for Ground {
    fn to_js(&self) -> JsValue {
        let (part, key) = (self.part.to_js(), self.body_key.to_js());
        stage_all(&[self.point, self.normal, self.velocity]);
        ground(self.body.to_number(), self.collider.to_number(), &part, self.material, &key)
    }
}

impl ToJs for MoveReport {
    fn to_js(&self) -> JsValue {
        let ground = self.ground().to_js();
        for &Contact { collider, body, part, material, point, normal, kind, velocity, push, .. } in
            self.contacts()
        {
            stage_all(&[point, normal, velocity]);
            contact(
                body.to_number(),
                collider.to_number(),
                &part.to_js(),
                material,
                &kind.to_js(),
                &push.to_js(),
            );
        }
        stage_all(&[self.state.position, self.displacement]);
        report(&ground, self.hit_wall, self.hit_ceiling, self.crushed, self.stepped, self.snapped)
    }
}
