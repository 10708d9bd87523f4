//! Spatial queries.

use js_sys::{Float32Array, Float64Array};
use surefoot::scene::Spawn;
use surefoot::scene::internal::{Fault, FromValue, Value};
use surefoot::{Aabb, CharacterDef, Collider, ColliderId, DebugOptions, Filter, Pose};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::id::Ignored;
use crate::input::{Callback, arg, fill, options, read};
use crate::output::{ToJs, list, object, out};
use crate::shape::read_shape;
use crate::ts;
use crate::world::View;

/// A pose, or a position alone.
struct Placement(Pose);

impl FromValue<'_> for Placement {
    fn from_value(value: Value<'_>) -> std::result::Result<Self, Fault> {
        if value.is_table() { value.read() } else { value.read::<surefoot::Vec3>().map(Pose::at) }.map(Self)
    }
}

struct Bounds(Aabb);

impl FromValue<'_> for Bounds {
    fn from_value(value: Value<'_>) -> std::result::Result<Self, Fault> {
        value.table(|table| Ok(Self(Aabb::new(table.require("min")?, table.require("max")?))))
    }
}

impl View {
    fn ask<T>(
        &self,
        filter: Option<ts::Filter>,
        query: impl FnOnce(&surefoot::View, Filter<'_>) -> surefoot::Result<T>,
    ) -> Result<T> {
        let (given, start) = (filter.as_deref(), (Filter::default(), Ignored::default()));
        let (filter, Ignored(bodies, colliders)) = options(given, start, |table, (filter, ignored)| {
            table.value("predicate");
            *ignored = table.get("ignore")?.unwrap_or_default();
            fill!(table, filter: mask, layers, sensors)
        })?;
        let (view, filter) = (self.get()?, filter.without_bodies(&bodies).without_colliders(&colliders));
        let Some(predicate) = Callback::of(given, "predicate")? else { return Ok(query(&view, filter)?) };
        let accepts = |id: ColliderId, collider: &Collider| {
            predicate.call(&id.to_js(), &collider.body().to_js()).is_some_and(|answer| answer.is_truthy())
        };
        let found = query(&view, filter.with_predicate(&accepts));
        predicate.finish()?;
        Ok(found?)
    }
}

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(js_name = castRay)]
    pub fn cast_ray(
        &self,
        origin: ts::VectorLike,
        translation: ts::VectorLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::MaybeHit> {
        let (origin, translation) = (arg!(vector origin), arg!(vector translation));
        out(self.ask(filter, |view, filter| view.cast_ray(origin, translation, filter))?)
    }

    #[wasm_bindgen(js_name = castRayAll)]
    pub fn cast_ray_all(
        &self,
        origin: ts::VectorLike,
        translation: ts::VectorLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::Hits> {
        let (origin, translation) = (arg!(vector origin), arg!(vector translation));
        list(self.ask(filter, |view, filter| view.cast_ray_all(origin, translation, filter))?)
    }

    #[wasm_bindgen(js_name = castShot)]
    pub fn cast_shot(
        &self,
        origin: ts::VectorLike,
        translation: ts::VectorLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::MaybeShot> {
        let (origin, translation) = (arg!(vector origin), arg!(vector translation));
        out(self.ask(filter, |view, filter| view.cast_shot(origin, translation, filter))?)
    }

    #[wasm_bindgen(js_name = castShape)]
    pub fn cast_shape(
        &self,
        shape: ts::ShapeDef,
        pose: ts::PoseLike,
        translation: ts::VectorLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::MaybeHit> {
        let (shape, Placement(pose), translation) =
            (read_shape(&shape)?, arg!(pose), arg!(vector translation));
        out(self.ask(filter, |view, filter| view.cast_shape(&shape, pose, translation, filter))?)
    }

    #[wasm_bindgen(js_name = castShapeMover)]
    pub fn cast_shape_mover(
        &self,
        shape: ts::ShapeDef,
        pose: ts::PoseLike,
        translation: ts::VectorLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::MaybeHit> {
        let (shape, Placement(pose), translation) =
            (read_shape(&shape)?, arg!(pose), arg!(vector translation));
        out(self.ask(filter, |view, filter| view.cast_shape_mover(&shape, pose, translation, filter))?)
    }

    #[wasm_bindgen(js_name = overlapShape)]
    pub fn overlap_shape(
        &self,
        shape: ts::ShapeDef,
        pose: ts::PoseLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::Overlaps> {
        let (shape, Placement(pose)) = (read_shape(&shape)?, arg!(pose));
        list(self.ask(filter, |view, filter| view.overlap_shape(&shape, pose, filter))?)
    }

    #[wasm_bindgen(js_name = overlapPoint)]
    pub fn overlap_point(&self, point: ts::VectorLike, filter: Option<ts::Filter>) -> Result<ts::Overlaps> {
        let point = arg!(vector point);
        list(self.ask(filter, |view, filter| view.overlap_point(point, filter))?)
    }

    #[wasm_bindgen(js_name = overlapBounds)]
    pub fn overlap_bounds(
        &self,
        bounds: ts::BoundsLike,
        filter: Option<ts::Filter>,
    ) -> Result<ts::ColliderIds> {
        let Bounds(bounds) = arg!(bounds);
        list(self.ask(filter, |view, filter| view.overlap_bounds(bounds, filter))?)
    }

    #[wasm_bindgen(js_name = nearestPoint)]
    pub fn nearest_point(
        &self,
        point: ts::VectorLike,
        #[wasm_bindgen(js_name = maxDistance)] max_distance: ts::Number,
        filter: Option<ts::Filter>,
    ) -> Result<ts::MaybeHit> {
        let (point, max_distance) = (arg!(vector point), arg!(max_distance));
        out(self.ask(filter, |view, filter| view.nearest_point(point, max_distance, filter))?)
    }

    #[wasm_bindgen(js_name = fluidAt)]
    pub fn fluid_at(&self, point: ts::VectorLike, mask: Option<ts::Bits>) -> Result<ts::MaybeFluid> {
        let mask = mask.map_or(Ok(u64::MAX), |mask| read("mask", &mask))?;
        out(self.get()?.fluid_at(arg!(vector point), mask)?)
    }

    /// A guess at where a player should start: on the static floor that seems to be the level's main area.
    #[wasm_bindgen(js_name = findSpawn)]
    pub fn find_spawn(&self) -> Result<ts::MaybeSpawn> {
        out(Spawn::find(self.get()?.colliders(), &CharacterDef::default()))
    }

    /// Coloured segments for shapes, contacts, constraints and ground normals. For a large level, name a region.
    #[wasm_bindgen(js_name = debugLines)]
    pub fn debug_lines(&self, options: Option<ts::DebugOptions>) -> Result<ts::DebugLines> {
        let options = self::options(options.as_deref(), DebugOptions::default(), |table, options| {
            options.region = table.get("region")?.flatten().map(|Bounds(region)| region);
            fill!(table, options: shapes, contacts, constraints, grounds)
        })?;
        let (mut positions, mut colors) = (Vec::new(), Vec::new());
        self.get()?.for_each_debug_line(options, |line| {
            positions.extend([line.from.to_array(), line.to.to_array()].as_flattened());
            colors.extend([line.color(); 2].as_flattened());
        });
        let (positions, colors) = (Float64Array::from(&positions[..]), Float32Array::from(&colors[..]));
        out(object!(() => positions: JsValue::from(positions), colors: JsValue::from(colors)))
    }
}
