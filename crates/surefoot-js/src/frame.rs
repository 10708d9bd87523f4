//! Calls for many objects at once, through typed arrays, so that a frame makes no garbage for each.

use std::cell::RefCell;

use js_sys::Float64Array;
use surefoot::{Body, BodyId, ControllerInput, Move, Snapshot, Vec3};
use wasm_bindgen::prelude::*;

use crate::characters::kinematic;
use crate::error::{Result, Thrown};
use crate::id::Numbered;
use crate::input::expected;
use crate::output::list;
use crate::ts;
use crate::world::{View, World};

const JUMP: u8 = 1;
const CROUCH: u8 = 2;

/// The states that an instance has last told a renderer of.
#[derive(Clone, Default)]
pub struct Seen {
    poses: RefCell<Option<Snapshot>>,
    shapes: RefCell<Option<Snapshot>>,
}

/// The bodies that may differ from those in an earlier state, each once. Without one, all of them.
fn suspects(now: &surefoot::View, before: Option<&Snapshot>) -> Vec<BodyId> {
    let Some(before) = before else { return now.bodies().map(|(id, _)| id).collect() };
    let bodies = now.dynamics().bodies_that_may_differ(before.dynamics());
    let mut ids: Vec<_> = bodies.chain(now.colliders().bodies_that_may_differ(before.colliders())).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// All that decides how a body is drawn, but for its pose.
fn looks(view: &surefoot::View, id: BodyId) -> Option<impl PartialEq> {
    let body = view.body(id).ok()?;
    let defs = body.colliders().iter().filter_map(|&id| Some((id, view.collider(id).ok()?.def())));
    Some((body.body_type(), body.is_enabled(), body.key(), defs.collect::<Vec<_>>()))
}

fn typed<'a>(name: &'static str, argument: &'a JsValue) -> Result<&'a Float64Array> {
    argument.dyn_ref().ok_or_else(|| expected(name, argument, "a Float64Array"))
}

/// Rows that each begin with an id.
fn rows<const N: usize>(name: &'static str, argument: &JsValue) -> Result<Vec<(BodyId, [f64; N])>> {
    let numbers = typed(name, argument)?.to_vec();
    let (rows, []) = numbers.as_chunks::<N>() else {
        return Err(expected(name, argument, &format!("rows of {N} numbers")));
    };
    let read = |(place, row): (usize, &[f64; N])| {
        let stray =
            || Thrown::new("invalid", format_args!("row {place} of `{name}` begins with no character's id"));
        Ok((BodyId::from_number(row[0]).ok_or_else(stray)?, *row))
    };
    rows.iter().enumerate().map(read).collect()
}

fn write(out: &Float64Array, numbers: &[f64]) {
    out.subarray(0, numbers.len() as u32).copy_from(numbers);
}

#[wasm_bindgen]
impl View {
    /// Writes a row for each body or character that has moved or appeared since the last call, restores included:
    /// `id, x, y, z, qx, qy, qz, qw`. The first call gives all of them.
    ///
    /// Returns the number of rows. If they do not fit, it writes and forgets nothing: call it again with a longer array.
    #[wasm_bindgen(js_name = movedPoses)]
    pub fn moved_poses(&self, out: ts::Numbers) -> Result<usize> {
        let (out, view, mut seen) = (typed("out", &out)?, self.get()?, self.seen.poses.borrow_mut());
        let row = |(id, body): (BodyId, &Body)| {
            let (Vec3 { x, y, z }, [qx, qy, qz, qw]) = (body.position(), body.rotation().to_array());
            [id.to_number(), x, y, z, qx, qy, qz, qw]
        };
        let rows: Vec<_> = match &*seen {
            Some(seen) => view.bodies_moved_since(seen).map(row).collect(),
            None => view.bodies().map(row).collect(),
        };
        if rows.as_flattened().len() <= out.length() as usize {
            write(out, rows.as_flattened());
            *seen = Some(view.snapshot());
        }
        Ok(rows.len())
    }

    /// The bodies and characters to build anew in a renderer: those that have come, gone, or changed their type or
    /// their colliders since the last call, restores included. The first call gives all of them.
    #[wasm_bindgen(js_name = reshapedBodies)]
    pub fn reshaped_bodies(&self) -> Result<ts::BodyIds> {
        let view = self.get()?;
        let before = self.seen.shapes.replace(Some(view.snapshot()));
        let differs =
            |&id: &BodyId| before.as_ref().is_none_or(|before| looks(before, id) != looks(&view, id));
        list(suspects(&view, before.as_ref()).into_iter().filter(differs))
    }
}

#[wasm_bindgen]
impl World {
    /// Sets the input of many characters, or of none if a row is refused. A row is `id, x, y, z, buttons`: the wanted
    /// velocity, and 1 for jump plus 2 for crouch.
    #[wasm_bindgen(js_name = setInputs)]
    pub fn set_inputs(&self, inputs: ts::Numbers) -> Result<()> {
        let mut world = self.edit()?;
        let read = |(id, [_, x, y, z, buttons]): (BodyId, [f64; 5])| {
            let held = (0..=JUMP | CROUCH).find(|&held| f64::from(held) == buttons);
            let held = held.ok_or_else(|| expected("buttons", &buttons.into(), "0, 1, 2 or 3"))?;
            let input =
                ControllerInput::new([x, y, z]).with_jump(held & JUMP != 0).with_crouch(held & CROUCH != 0);
            world.input(id)?;
            Ok((id, input.checked()?))
        };
        let inputs = rows("inputs", &inputs)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(inputs.into_iter().try_for_each(|(id, input)| world.set_input(id, input))?)
    }

    /// Moves many kinematic characters in order, each by a row of `id, x, y, z`. `out` gets a row of `x, y, z, flags`
    /// for each: its position, and 1 if it is grounded, plus 2 if it hit a wall, 4 a ceiling, and 8 if it is crushed.
    ///
    /// A stale id or a NaN in any row moves nobody. A move that is refused for the world's state throws, and those before
    /// it stand.
    #[wasm_bindgen(js_name = moveCharacters)]
    pub fn move_characters(&self, moves: ts::Numbers, out: ts::Numbers) -> Result<()> {
        let (moves, mut world) = (rows("moves", &moves)?, self.edit()?);
        if (typed("out", &out)?.length() as usize) < 4 * moves.len() {
            return Err(expected("out", &out, "4 numbers for each move"));
        }
        let read =
            |(id, [_, x, y, z]): (BodyId, [f64; 4])| match [x, y, z].into_iter().find(|it| !it.is_finite()) {
                Some(stray) => Err(expected("displacement", &stray.into(), "finite numbers")),
                None => Ok((kinematic(&world, id)?, Move::by([x, y, z]))),
            };
        let moves = moves.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        let make = |(id, request)| {
            let report = world.move_character(id, request)?;
            let flags = [report.is_grounded(), report.hit_wall, report.hit_ceiling, report.crushed];
            let Vec3 { x, y, z } = report.state.position;
            Ok([x, y, z, flags.iter().rev().fold(0.0, |sum, &flag| 2.0 * sum + f64::from(flag))])
        };
        let results = moves.into_iter().map(make).collect::<Result<Vec<_>>>()?;
        write(typed("out", &out)?, results.as_flattened());
        Ok(())
    }
}
