use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_surefoot::prelude::*;

/// Bevy's default fixed rate.
pub const SECOND: u32 = 64;
/// Where the centre of a default kinematic character rests, above its floor.
pub const STANDING: f32 = 0.92;

/// An app in which each frame is one tick.
pub struct Game(pub App);

impl Game {
    pub fn new() -> Self {
        Self::with(SurefootPlugin::default())
    }

    pub fn with(plugin: SurefootPlugin) -> Self {
        // Only the first test's call counts.
        let _ = log::set_logger(&ERRORS);
        log::set_max_level(log::LevelFilter::Error);
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // No time passes in the first frame.
        app.update();
        Self(app)
    }

    pub fn on_a_floor() -> Self {
        let mut game = Self::new();
        game.spawn(floor());
        game
    }

    pub fn weightless() -> Self {
        let mut game = Self::new();
        game.insert_resource(Gravity(Vec3::ZERO));
        game
    }

    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.update());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn physics(&self) -> &Physics {
        self.world().resource()
    }

    pub fn body(&self, entity: Entity) -> &surefoot::Body {
        self.physics().body(entity).unwrap()
    }

    pub fn collider(&self, entity: Entity) -> &surefoot::Collider {
        self.physics().world().collider(self.physics().collider_id(entity).unwrap()).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.body(entity).position().into()
    }

    pub fn ground(&self, entity: Entity) -> Option<Entity> {
        self.physics().ground(entity).map(|ground| ground.body)
    }

    /// How many bodies, colliders and joints the world has.
    pub fn census(&self) -> [usize; 3] {
        let world = self.physics().world();
        [world.bodies().count(), world.colliders().len(), world.dynamics().joints().count()]
    }

    /// Runs some frames, and returns the messages of one type.
    pub fn listen<M: Message>(&mut self, frames: u32) -> Vec<M> {
        let mut heard = Vec::new();
        self.world_mut().resource_mut::<Messages<M>>().clear();
        for _ in 0..frames {
            self.update();
            heard.extend(self.world_mut().resource_mut::<Messages<M>>().drain());
        }
        heard
    }
}

impl Deref for Game {
    type Target = App;

    fn deref(&self) -> &App {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut App {
        &mut self.0
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

/// Its top is at a height of 0.
pub fn floor() -> impl Bundle {
    (Collider::cuboid(100.0, 1.0, 100.0), at(0.0, -0.5, 0.0))
}

/// A dynamic cube of a metre.
pub fn cube(x: f32, y: f32, z: f32) -> impl Bundle {
    (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0), at(x, y, z))
}

#[track_caller]
pub fn assert_near(found: impl Into<Vec3>, expected: [f32; 3], tolerance: f32) {
    let found = found.into();
    assert!(
        found.distance(expected.into()) <= tolerance,
        "{found} is not within {tolerance} of {expected:?}"
    );
}

struct Errors(Mutex<Vec<String>>);
static ERRORS: Errors = Errors(Mutex::new(Vec::new()));

impl log::Log for Errors {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// The errors that mention a name. All tests share one log, so each has names of its own.
pub fn errors_about(name: &str) -> Vec<String> {
    ERRORS.0.lock().unwrap().iter().filter(|line| line.contains(name)).cloned().collect()
}
