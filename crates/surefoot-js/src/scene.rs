//! Levels, scenes, and the runner that plays one.

use std::rc::Rc;

use js_sys::{JSON, Uint8Array};
use surefoot::Aabb;
use surefoot::scene::internal::{self, decode};
use surefoot::scene::{self, LevelOptions, LevelPart, Selection};
use wasm_bindgen::prelude::*;

use crate::characters::Input;
use crate::error::{Result, Thrown};
use crate::handle::{Shared, classes, instance};
use crate::input::{self, fill, member, options, read, text};
use crate::output::{list, object, out};
use crate::shape::Shape;
use crate::ts;
use crate::world::{Owner, World};

/// The `files` of a table of options: bytes by relative path.
struct Files(Option<JsValue>);

impl Files {
    fn of(options: Option<&JsValue>) -> Result<Self> {
        member(options, "files").map(Self)
    }

    /// Files that are dropped on a page have lost their folders, so the last part of a path is tried too.
    fn get(&self, path: &str) -> Option<Vec<u8>> {
        let exactly = |path| input::bytes("files", &member(self.0.as_ref(), path).ok()??).ok();
        exactly(path).or_else(|| exactly(path.rsplit_once('/')?.1))
    }
}

#[wasm_bindgen]
pub struct Level(scene::Level);

#[wasm_bindgen]
impl Level {
    /// Reads the content of an OBJ, glTF or GLB file, which tells its format.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: ts::BytesLike, options: Option<ts::LevelOptions>) -> Result<Self> {
        let given = options.as_deref();
        let (options, selection) =
            self::options(given, <(LevelOptions, Selection)>::default(), |table, (options, selection)| {
                table.value("files");
                *selection = internal::selection(table)?;
                fill!(table, options: scale, up)
            })?;
        let (bytes, files) = (input::bytes("bytes", &bytes)?, Files::of(given)?);
        Ok(Self(scene::Level::from_bytes_with(&bytes, options, |path| files.get(path))?.select(&selection)?))
    }

    pub fn shape(&self) -> Result<Shape> {
        Ok(self.0.shape()?.into())
    }

    pub fn shapes(&self) -> Result<Vec<Shape>> {
        Ok(self.0.shapes()?.into_iter().map(Shape::from).collect())
    }

    /// Each object or node that has a mesh. Given to `createBody`, one is a body in its place.
    pub fn parts(&self) -> Result<ts::LevelParts> {
        let part = |part: &LevelPart| {
            let (name, shape) = (JsValue::from(part.name()), JsValue::from(Shape::from(part.shape()?)));
            Ok(object!(part.pose() => name: name, position, rotation, shape: shape))
        };
        list(self.0.parts().iter().map(part).collect::<Result<Vec<_>>>()?)
    }

    pub fn bounds(&self) -> Result<ts::Bounds> {
        let (min, max) = self.0.bounds();
        out(Aabb::new(min.into(), max.into()))
    }

    #[wasm_bindgen(js_name = materialNames)]
    pub fn material_names(&self) -> Vec<String> {
        self.0.material_names().to_vec()
    }
}

/// A world and a script, as a scene file describes them.
#[wasm_bindgen]
pub struct Scene(scene::Scene);

#[wasm_bindgen]
impl Scene {
    /// Reads the text or the bytes of a scene file. Any level that it names must be among the `files`.
    pub fn parse(text: ts::SceneText, options: Option<ts::SceneOptions>) -> Result<Self> {
        let name = self::options(options.as_deref(), "scene".to_owned(), |table, name| {
            table.value("files");
            table.get::<&str>("name").map(|given| *name = given.unwrap_or(name).to_owned())
        })?;
        let text = match text.as_string() {
            Some(text) => text,
            None => decode(&input::bytes("text", &text)?),
        };
        let files = Files::of(options.as_deref())?;
        let open = |path: &str, options| {
            let bytes = files.get(path).ok_or_else(|| format!("{path}: it is not among the `files`"))?;
            let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            let beside = |name: &str| files.get(&format!("{folder}{name}"));
            scene::Level::from_bytes_with(&bytes, options, beside).map_err(|error| format!("{path}: {error}"))
        };
        Ok(Self(scene::Scene::parse_with(&text, &name, open)?))
    }

    #[wasm_bindgen(getter)]
    pub fn ticks(&self) -> f64 {
        self.0.ticks() as f64
    }

    #[wasm_bindgen(getter)]
    pub fn dt(&self) -> f64 {
        self.0.dt()
    }

    #[wasm_bindgen(getter)]
    pub fn substeps(&self) -> u32 {
        self.0.substeps()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    /// Builds the scene's world, ready for tick 0.
    pub fn runner(&self) -> Result<Runner> {
        let runner = Shared::new(scene::Runner::new(&self.0)?);
        Ok(Runner { world: World::of(Owner::Runner(runner.clone())).into(), runner })
    }
}

/// Plays a scene. It owns a world, and all that a game would keep beside one, such as held input.
#[wasm_bindgen]
pub struct Runner {
    runner: Shared<scene::Runner>,
    world: JsValue,
}

#[wasm_bindgen]
impl Runner {
    /// The world, to read and to change beside the script. To rewind it, use the runner's `restore`.
    #[wasm_bindgen(getter)]
    pub fn world(&self) -> ts::AnyWorld {
        self.world.clone().unchecked_into()
    }

    /// Whether the scene's last tick has been played.
    #[wasm_bindgen(getter)]
    pub fn finished(&self) -> Result<bool> {
        Ok(self.runner.get()?.is_finished())
    }

    /// Plays one tick, and returns its line of the trace. It can go on past the scene's end.
    pub fn tick(&self) -> Result<ts::TraceLine> {
        self.advance()?;
        Ok(JSON::parse(&self.runner.get()?.trace().to_string()).map_err(Thrown)?.unchecked_into())
    }

    /// Plays one tick without a trace. If it throws, the tick is half done, so `restore` before going on.
    pub fn advance(&self) -> Result<()> {
        Ok(self.runner.get_mut()?.tick()?)
    }

    /// The body or the character of this name, if it exists now.
    pub fn body(&self, name: ts::Text) -> Result<ts::MaybeBodyId> {
        out(self.runner.get()?.body(&text("name", &name)?))
    }

    pub fn collider(&self, name: ts::Text) -> Result<ts::MaybeColliderId> {
        out(self.runner.get()?.collider(&text("name", &name)?))
    }

    pub fn joint(&self, name: ts::Text) -> Result<ts::MaybeJointId> {
        out(self.runner.get()?.joint(&text("name", &name)?))
    }

    pub fn constraint(&self, name: ts::Text) -> Result<ts::MaybeConstraintId> {
        out(self.runner.get()?.constraint(&text("name", &name)?))
    }

    /// Drives a character by `input` in place of the script's, until a call without one hands it back.
    #[wasm_bindgen(js_name = setInput)]
    pub fn set_input(&self, name: ts::Text, input: Option<ts::Input>) -> Result<()> {
        let input = input.map(|input| read("input", &input)).transpose()?.map(|Input(held, facing)| {
            let input =
                scene::Input::default().with_walk(held.velocity).with_facing(facing.unwrap_or_default());
            input.with_jump(held.jump).with_crouch(held.crouch)
        });
        Ok(self.runner.get_mut()?.set_input(&text("name", &name)?, input)?)
    }

    pub fn save(&self) -> Result<Saved> {
        Ok(Saved(Rc::new(self.runner.get()?.save())))
    }

    pub fn restore(&self, saved: ts::AnySaved) -> Result<()> {
        Ok(self.runner.get_mut()?.restore(&instance::<Saved>("saved", &saved)?.0)?)
    }
}

/// A runner at one moment. It is cheap to take, and restores into any runner of the same scene.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Saved(Rc<scene::Saved>);

classes!(Saved);

#[wasm_bindgen]
impl Saved {
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: ts::BytesLike) -> Result<Self> {
        Ok(Self(Rc::new(scene::Saved::from_bytes(&input::bytes("bytes", &bytes)?)?)))
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn bytes(&self) -> Result<Uint8Array> {
        Ok(self.0.to_bytes()?[..].into())
    }
}
