//! Characters of any kind

use super::prelude::*;
use super::shapes::Shape;

enums! {
    pub enum MovementMode { Ground = 0, Air = 1, Slide = 2, Wall = 3, Climb = 4, Mantle = 5, Swim = 6, }
}

mirror! {
    #[of(engine::JumpTiming = engine::JumpTiming::default())]
    pub struct JumpTiming { coyote_time: f64, jump_buffer: f64, jump_cut: f64, }

    /// What a character stands on. It is all zeros in the air.
    #[of(engine::Ground)]
    #[derive(Default)]
    pub struct Ground {
        body: BodyId,
        collider: ColliderId,
        point: Vec3,
        normal: Vec3,
        velocity: Vec3,
        part: Part,
        material: u16,
    }

    #[of(engine::CharacterStatus)]
    #[derive(Default)]
    pub struct Character {
        #[init(sf_init_character)] head: Head,
        position: Vec3,
        velocity: Vec3,
        mode: MovementMode,
        #[at(ground.is_some())] grounded: bool,
        ground: Ground,
    }

    #[of(engine::ControllerInput = engine::ControllerInput::default())]
    pub struct Input {
        #[init(sf_init_input)] head: Head,
        jump: bool,
        crouch: bool,
        velocity: Vec3,
    }
}

impl FromRust<Option<engine::Ground>> for Ground {
    fn of(rust: &Option<engine::Ground>) -> Self {
        rust.as_ref().map(Self::of).unwrap_or_default()
    }
}

/// A numbered shape in a character's frame, which only `sf_cast_shot` sees.
#[repr(C)]
pub struct HitBox {
    number: u32,
    shape: In<Shape>,
    pose: Pose,
}

impl ToRust<engine::HitBox> for HitBox {
    fn rust(&self) -> Result<engine::HitBox> {
        Ok(engine::HitBox::new(
            self.number,
            self.shape.get("a hit box's shape")?.0.clone(),
            self.pose.rust()?,
        ))
    }
}

/// The engine's id for a character that must be of one kind.
pub fn of_kind<Id>(
    view: &engine::View,
    character: CharacterId,
    kind: &str,
    find: fn(&engine::View, engine::BodyId) -> Option<Id>,
) -> Result<Id> {
    let body = character.get()?;
    view.body(body)?;
    find(view, body).ok_or_else(|| Failure::invalid(format_args!("{body} is not a {kind} character")))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_destroy_character(world: Mut<World>, character: CharacterId) -> Status {
    world.edit(|world| {
        world.character_status(character.get()?)?;
        Ok(world.destroy_object(character.get()?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_character(
    world: In<World>,
    character: CharacterId,
    state: Out<Character>,
) -> Status {
    world.ask(|view| state.update("state", |_| Ok(Character::of(&view.character_status(character.get()?)?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_characters(
    world: In<World>,
    characters: Buffer<CharacterId>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        let found = view.bodies().map(|(id, _)| id).filter(|&id| view.character_status(id).is_ok());
        characters.fill(capacity, count, || Ok(each(found)))
    })
}

/// Sets what a player holds, until it is set again: for a walker, a motor or a floating character.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_input(world: Mut<World>, character: CharacterId, input: In<Input>) -> Status {
    world.edit(|world| {
        let input: engine::ControllerInput = input.take("input")?;
        Ok(world.set_input(character.get()?, input)?)
    })
}

/// Puts its centre somewhere else at once.
#[unsafe(no_mangle)]
pub extern "C" fn sf_teleport_character(world: Mut<World>, character: CharacterId, position: Vec3) -> Status {
    world.edit(|world| {
        let (body, position) = (character.get()?, position.get());
        Ok(match (world.character_of(body), world.floating_of(body)) {
            (Some(id), _) => world.teleport_character(id, position),
            (_, Some(id)) => world.teleport_floating(id, position),
            _ => {
                let (config, rotation) = (world.motor(body)?.config, world.body(body)?.rotation());
                world.teleport_motor(body, &config, engine::Pose::new(position, rotation))
            }
        }?)
    })
}

/// Takes it out of the simulation, or puts it back.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_character_enabled(
    world: Mut<World>,
    character: CharacterId,
    enabled: bool,
) -> Status {
    world.edit(|world| {
        let body = character.get()?;
        Ok(match (world.character_of(body), world.floating_of(body)) {
            (Some(id), _) => world.set_character_enabled(id, enabled),
            (_, Some(id)) => world.change_floating(id, engine::FloatingChange::Enabled(enabled)),
            _ => world.change_body(body, engine::BodyChange::Enabled(enabled)),
        }?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_hit_boxes(
    world: Mut<World>,
    character: CharacterId,
    boxes: List<HitBox>,
    box_count: Length,
) -> Status {
    world.edit(|world| Ok(world.set_hit_boxes(character.get()?, all(boxes.get("boxes", box_count)?)?)?))
}
