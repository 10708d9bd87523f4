//! Characters of every kind. Each goes by the id of its body, which is also what hits and events name.

use surefoot::scene::internal::{self, Fault, FromValue, Value};
use surefoot::{BodyId, CharacterId, ControllerInput, HitBox, JumpTiming, Move, Pose, ShapeKind, Vec3};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::id::Ignored;
use crate::input::{arg, fill, options, read_with};
use crate::output::{list, object, out};
use crate::ts;
use crate::world::{View, World};

/// The `type` of the character whose body this is.
pub fn kind(view: &surefoot::View, body: BodyId) -> Option<&'static str> {
    match (view.character_of(body), view.floating_of(body)) {
        (Some(id), _) => Some(if view.controller(id).is_ok() { "walker" } else { "kinematic" }),
        (_, Some(_)) => Some("floating"),
        _ => view.motor(body).ok().map(|_| "motor"),
    }
}

pub fn kinematic(view: &surefoot::View, body: BodyId) -> Result<CharacterId> {
    view.character_of(body).ok_or_else(|| match view.body(body) {
        Ok(_) => Thrown::new("invalid", format_args!("{body} is not a kinematic character")),
        Err(stale) => stale.into(),
    })
}

/// Its half height and its radius.
fn size(view: &surefoot::View, body: BodyId) -> Result<(f64, f64)> {
    if let Some(id) = view.character_of(body) {
        return Ok(view.character(id)?.stance());
    }
    if let Some(id) = view.floating_of(body) {
        let settings = view.floating(id)?.settings();
        return Ok((0.5 * settings.torso_spacing, settings.radius));
    }
    let mut shapes = view.body(body)?.colliders().iter().filter_map(|&id| view.collider(id).ok());
    Ok(match shapes.find(|it| !it.def().sensor).map(|it| it.shape().kind()) {
        Some(&ShapeKind::Capsule { half_height, radius, .. }) => (half_height, radius),
        Some(&ShapeKind::Sphere { radius, .. }) => (0.0, radius),
        _ => (0.0, 0.0),
    })
}

/// A wanted velocity, or that with buttons and a facing.
pub struct Input(pub ControllerInput, pub Option<f64>);

impl FromValue<'_> for Input {
    fn from_value(value: Value<'_>) -> std::result::Result<Self, Fault> {
        if !value.is_table() {
            return Ok(Self(ControllerInput::new(value.read::<Vec3>()?), None));
        }
        value.table(|table| {
            let held = ControllerInput::new(table.get("walk")?.unwrap_or(Vec3::ZERO));
            let [jump, crouch] = [table.get("jump")?, table.get("crouch")?].map(Option::unwrap_or_default);
            Ok(Self(held.with_jump(jump).with_crouch(crouch), table.get("facing")?))
        })
    }
}

fn move_options(view: &surefoot::View, displacement: Vec3, given: Option<&JsValue>) -> Result<Move> {
    options(given, Move::by(displacement), |table, request| {
        let Ignored(bodies, mut colliders) = table.get("ignore")?.unwrap_or_default();
        for body in bodies {
            colliders.extend(view.body(body)?.colliders());
        }
        *request = colliders.into_iter().fold(request.clone(), Move::without_collider);
        fill!(table, request: snap, stairs, push, mask)
    })
}

#[wasm_bindgen]
impl View {
    /// Where a character of any kind is, and what it is doing.
    pub fn character(&self, id: ts::BodyId) -> Result<ts::Character> {
        let (view, id) = (self.get()?, arg!(body id));
        let (status, (half_height, radius)) = (view.character_status(id)?, size(&view, id)?);
        let ground_turn = view.character_of(id).map(|id| view.ground_turn(id)).transpose()?;
        out(object!(status =>
            r#type: kind(&view, id),
            position, velocity, grounded: status.ground.is_some(), ground, mode,
            half_height: half_height,
            radius: radius,
            ground_turn: ground_turn.unwrap_or_default(),
        ))
    }

    /// Every character, of any kind.
    pub fn characters(&self) -> Result<ts::BodyIds> {
        let view = self.get()?;
        list(view.bodies().map(|(id, _)| id).filter(|&id| kind(&view, id).is_some()))
    }

    /// A character's settings, with the keys that `change` takes for them.
    #[wasm_bindgen(js_name = characterSettings)]
    pub fn character_settings(&self, id: ts::BodyId) -> Result<ts::CharacterSettings> {
        let (view, id) = (self.get()?, arg!(body id));
        let timed = |base, timing: JumpTiming| object!(..base, timing => coyote_time, jump_buffer, jump_cut);
        if let Some(id) = view.floating_of(id) {
            let it = view.floating(id)?.settings();
            let all = object!(it =>
                radius, torso_spacing, leg_length, leg_reach, leg_gain, mass, walk_force, air_force, leg_force,
                upright_torque, turn_torque, max_slope_angle, jump_speed, jump_force, layers, mask, user_data,
            );
            return out(timed(all, it.jump_timing));
        }
        let Some(id) = view.character_of(id) else {
            let it = view.motor(id)?.config;
            return out(object!(it =>
                speed: it.speed(),
                response_time: it.response_time(),
                ground_acceleration: it.ground_acceleration(),
                ground_braking: it.ground_braking(),
                air_acceleration: it.air_acceleration(),
                air_braking: it.air_braking(),
                jump_speed: it.jump_speed(),
                max_slope_cos: it.max_slope_cos(),
                probe_distance: it.probe_distance(),
            ));
        };
        let character = view.character(id)?;
        let all = object!(character.settings() =>
            max_slope_angle, snap_distance, skin, step_height, mass, push_max_mass_ratio, up, snap_in_air,
            slope_speed, layers, mask, user_data, shape: character.shape(),
        );
        let all =
            object!(..all, character.contact_settings() => presses_ground, yields_to_mass, separation_speed);
        let Ok(controller) = view.controller(id) else { return out(all) };
        let walker = controller.walker().settings();
        let all = object!(..all, walker => ground_acceleration, air_acceleration, jump_speed, max_fall_speed);
        out(object!(..timed(all, walker.jump_timing), controller.abilities() =>
            ground_braking, air_braking, grip_friction, air_jumps, wall_slide_speed, wall_jump, crouch_half_height,
            climb_layers, climb_speed, mantle_height, mantle_speed, swim_speed,
        ))
    }
}

#[wasm_bindgen]
impl World {
    /// Adds a character of any `type`. Its id is that of its body.
    #[wasm_bindgen(js_name = createCharacter)]
    pub fn create_character(&self, def: Option<ts::CharacterDef>) -> Result<ts::BodyId> {
        let (def, mut world) =
            (def.map_or_else(|| js_sys::Object::new().into(), JsValue::from), self.edit()?);
        out(read_with("character", &def, |value| internal::create_character(&mut world, value))?)
    }

    /// Moves a kinematic character by a displacement in metres. It recovers from overlaps, slides, climbs, snaps and
    /// pushes, and is finished when the call returns. The host supplies gravity.
    #[wasm_bindgen(js_name = moveCharacter)]
    pub fn move_character(
        &self,
        character: ts::BodyId,
        displacement: ts::VectorLike,
        options: Option<ts::MoveOptions>,
    ) -> Result<ts::MoveReport> {
        let mut world = self.edit()?;
        let character = kinematic(&world, arg!(id character))?;
        let request = move_options(&world, arg!(vector displacement), options.as_deref())?;
        out(world.move_character(character, request)?)
    }

    /// Sets what a player holds, until it is set again: for a walker, a motor or a floating character.
    #[wasm_bindgen(js_name = setInput)]
    pub fn set_input(&self, character: ts::BodyId, input: ts::Input) -> Result<()> {
        let (character, Input(held, facing), mut world) = (arg!(body character), arg!(input), self.edit()?);
        Ok(match (world.floating_of(character), facing) {
            (Some(id), Some(facing)) => {
                let input = world.floating(id)?.input().with_velocity(held.velocity).with_jump(held.jump);
                world.set_floating_input(id, input.with_facing(facing))
            }
            _ => world.set_input(character, held),
        }?)
    }

    /// Gives each move of a walker these options, until they are set again.
    #[wasm_bindgen(js_name = setMoveOptions)]
    pub fn set_move_options(&self, character: ts::BodyId, options: ts::MoveOptions) -> Result<()> {
        let mut world = self.edit()?;
        let (character, options) =
            (kinematic(&world, arg!(id character))?, move_options(&world, Vec3::ZERO, Some(&options))?);
        Ok(world.set_move_options(character, options)?)
    }

    #[wasm_bindgen(js_name = lastMove)]
    pub fn last_move(&self, character: ts::BodyId) -> Result<ts::MaybeMoveReport> {
        let world = self.get()?;
        out(world.last_move(kinematic(&world, arg!(id character))?))
    }

    #[wasm_bindgen(js_name = setHitBoxes)]
    pub fn set_hit_boxes(&self, object: ts::BodyId, boxes: ts::HitBoxes) -> Result<()> {
        let hit_box = |value: Value<'_>| {
            value.table(|table| {
                let (number, shape) =
                    (table.require("number")?, internal::read_shape(table.require("shape")?)?);
                let mut pose = Pose::IDENTITY;
                fill!(table, pose: position, rotation).map(|()| HitBox::new(number, shape, pose))
            })
        };
        let boxes: Vec<_> =
            read_with("boxes", &boxes, |value| value.read::<Vec<_>>()?.into_iter().map(hit_box).collect())?;
        Ok(self.edit()?.set_hit_boxes(arg!(body object), boxes)?)
    }
}
