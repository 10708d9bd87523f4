//! Kinematic characters

use std::borrow::Borrow;

use super::characters::{Ground, of_kind};
use super::prelude::*;

enums! {
    pub enum CharacterShape { Capsule = 0, Cylinder = 1, Box = 2, }
    pub enum SlopeSpeed { Horizontal = 0, AlongSurface = 1, }
    pub enum SurfaceKind { Floor = 0, Wall = 1, Ceiling = 2, }
}

mirror! {
    #[of(engine::CharacterSettings = engine::CharacterSettings::default())]
    pub struct CharacterSettings {
        #[init(sf_init_character_settings)] head: Head,
        max_slope_angle: f64,
        snap_distance: f64,
        skin: f64,
        step_height: f64,
        mass: f64,
        push_max_mass_ratio: f64,
        up: Vec3,
        slope_speed: SlopeSpeed,
        snap_in_air: bool,
        layers: u64,
        mask: u64,
        user_data: u64,
    }

    #[of(engine::CharacterDef = engine::CharacterDef::default())]
    pub struct CharacterDef {
        #[init(sf_init_character_def)] head: Head,
        position: Vec3,
        half_height: f64,
        radius: f64,
        key: Maybe<u64>,
        #[at(settings.max_slope_angle)] max_slope_angle: f64,
        #[at(settings.snap_distance)] snap_distance: f64,
        #[at(settings.skin)] skin: f64,
        #[at(settings.step_height)] step_height: f64,
        #[at(settings.mass)] mass: f64,
        #[at(settings.push_max_mass_ratio)] push_max_mass_ratio: f64,
        #[at(settings.up)] up: Vec3,
        #[at(settings.slope_speed)] slope_speed: SlopeSpeed,
        #[at(settings.snap_in_air)] snap_in_air: bool,
        #[at(settings.layers)] layers: u64,
        #[at(settings.mask)] mask: u64,
        #[at(settings.user_data)] user_data: u64,
    }

    #[of(engine::ContactSettings = engine::ContactSettings::default())]
    pub struct ContactSettings {
        #[init(sf_init_contact_settings)] head: Head,
        presses_ground: bool,
        yields_to_mass: Maybe<f64>,
        separation_speed: f64,
    }

    /// What a move may do, and what it passes through.
    #[of(engine::Move = engine::Move::by(engine::Vec3::ZERO))]
    pub struct MoveOptions {
        #[init(sf_init_move_options)] head: Head,
        snap: bool,
        stairs: bool,
        push: bool,
        mask: Maybe<u64>,
        #[own] ignored_colliders: List<ColliderId>,
        #[own] ignored_collider_count: Length,
    }

    /// A character's size.
    #[of(engine::CharacterState)]
    pub struct Stance { half_height: f64, radius: f64, }

    #[of(engine::Contact)]
    pub struct Contact {
        body: BodyId,
        collider: ColliderId,
        point: Vec3,
        normal: Vec3,
        velocity: Vec3,
        push: Maybe<Vec3>,
        part: Part,
        kind: SurfaceKind,
        material: u16,
    }

    #[of(engine::MoveReport)]
    #[derive(Default)]
    pub struct MoveReport {
        #[init(sf_init_move_report)] head: Head,
        #[at(state.position)] position: Vec3,
        displacement: Vec3,
        #[at(is_grounded())] grounded: bool,
        hit_wall: bool,
        hit_ceiling: bool,
        crushed: bool,
        stepped: f64,
        snapped: f64,
        #[at(state.ground)] ground: Ground,
        /// Set this and `contact_capacity` to get the walls and ceilings that it met, in order, and the first floor that
        /// it landed on. Those that do not fit are left out, which is no error.
        #[own] contacts: Buffer<Contact>,
        #[own] contact_capacity: Length,
        /// How many there were.
        #[own] contact_count: usize,
    }
}

impl Optional<MoveOptions> {
    pub fn request(&self, displacement: engine::Vec3) -> Result<engine::Move> {
        let given = self.read("options")?;
        let mut request: engine::Move = given.rust()?;
        request.displacement = displacement;
        let ignored = given.ignored_colliders.get("ignored_colliders", given.ignored_collider_count)?;
        ignored.iter().try_fold(request, |request, id| Ok(request.without_collider(id.get()?)))
    }
}

impl Out<MoveReport> {
    pub fn report<R: Borrow<engine::MoveReport>>(self, make: impl FnOnce() -> Result<R>) -> Result<()> {
        self.update("report", |given| {
            let MoveReport { contacts, contact_capacity, .. } = given.read("report")?;
            contacts.check(contact_capacity)?;
            let made = make()?;
            let contact_count =
                contacts.write(contact_capacity, made.borrow().contacts().iter().map(Contact::of))?;
            Ok(MoveReport { contacts, contact_capacity, contact_count, ..MoveReport::of(made.borrow()) })
        })
    }
}

pub fn kinematic(view: &engine::View, character: CharacterId) -> Result<engine::CharacterId> {
    of_kind(view, character, "kinematic", engine::View::character_of)
}

/// A capsule that you move with `sf_move_character`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_create_character(
    world: Mut<World>,
    def: In<CharacterDef>,
    character: Out<CharacterId>,
) -> Status {
    world.edit(|world| {
        character.fill("character", || {
            let id = world.create_character(def.take("def")?)?;
            Ok(CharacterId::of(&world.character_body(id)?))
        })
    })
}

/// Moves it by a displacement. It recovers from overlaps, slides, climbs, snaps and pushes, and is finished when the
/// call returns. You supply gravity.
#[unsafe(no_mangle)]
pub extern "C" fn sf_move_character(
    world: Mut<World>,
    character: CharacterId,
    displacement: Vec3,
    report: Out<MoveReport>,
) -> Status {
    world.edit(|world| {
        report.report(|| Ok(world.move_character(kinematic(world, character)?, displacement.get())?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_move_character_with(
    world: Mut<World>,
    character: CharacterId,
    displacement: Vec3,
    options: Optional<MoveOptions>,
    report: Out<MoveReport>,
) -> Status {
    world.edit(|world| {
        report.report(|| {
            Ok(world.move_character(kinematic(world, character)?, options.request(displacement.get())?)?)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_character_stance(
    world: In<World>,
    character: CharacterId,
    stance: Out<Stance>,
) -> Status {
    world.ask(|view| {
        stance.fill("stance", || Ok(Stance::of(view.character(kinematic(view, character)?)?.state())))
    })
}

/// Resizes it about its feet. Without room, it returns `SF_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_character_stance(
    world: Mut<World>,
    character: CharacterId,
    stance: Stance,
) -> Status {
    world.edit(|world| {
        Ok(world.set_stance(kinematic(world, character)?, stance.half_height, stance.radius)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_character_shape(
    world: Mut<World>,
    character: CharacterId,
    shape: CharacterShape,
) -> Status {
    world.edit(|world| Ok(world.set_character_shape(kinematic(world, character)?, shape.rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_character_settings(
    world: In<World>,
    character: CharacterId,
    settings: Out<CharacterSettings>,
) -> Status {
    world.ask(|view| settings.put("settings", view.character(kinematic(view, character)?)?.settings()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_character_settings(
    world: Mut<World>,
    character: CharacterId,
    settings: In<CharacterSettings>,
) -> Status {
    world.edit(|world| {
        Ok(world.set_character_settings(kinematic(world, character)?, settings.take("settings")?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_contact_settings(
    world: In<World>,
    character: CharacterId,
    settings: Out<ContactSettings>,
) -> Status {
    world
        .ask(|view| settings.put("settings", view.character(kinematic(view, character)?)?.contact_settings()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_contact_settings(
    world: Mut<World>,
    character: CharacterId,
    settings: In<ContactSettings>,
) -> Status {
    world.edit(|world| {
        Ok(world.set_contact_settings(kinematic(world, character)?, settings.take("settings")?)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_ground_turn(world: In<World>, character: CharacterId, angle: Out<f64>) -> Status {
    world.ask(|view| angle.fill("angle", || Ok(view.ground_turn(kinematic(view, character)?)?)))
}
