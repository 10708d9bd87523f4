use std::fmt;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use surefoot_character3d::{MotorConfig, Support};
use surefoot_collision::ShapeKind;
use surefoot_core::{BodyId, ErrorKind};
use surefoot_dynamics::{Body, BodyType, Joint, JointKind, JointReading};
use surefoot_kinematic::MovementMode;
use surefoot_math::Vec3;
use surefoot_world::{SensorEvent, SensorPhase, View, World};

use crate::Names;

type Name = Arc<str>;

/// A world just after a step, as one line of a trace. It prints as JSON, whose numbers read back to the same bits.
#[derive(Clone, Debug, Serialize)]
pub struct TraceLine {
    tick: u64,
    hash: String,
    #[serde(serialize_with = "as_map")]
    characters: Vec<(Name, CharacterEntry)>,
    #[serde(serialize_with = "as_map")]
    bodies: Vec<(Name, BodyEntry)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refused: Vec<Refusal>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sensors: Vec<SensorEntry>,
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    joints: Vec<(Name, JointEntry)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    broken: Vec<BreakEntry>,
}

impl TraceLine {
    /// Describes a world that has just stepped. The first step is tick 0.
    pub fn new(world: &World, names: &Names) -> Self {
        let (mut characters, mut bodies) = (Vec::new(), Vec::new());
        for (id, body) in world.bodies().filter(|(_, body)| body.body_type() != BodyType::Static) {
            let name = names.shared_body(world, id).cloned();
            if let Some(character) = CharacterView::of(world, id, names.motor(id, world.tick())) {
                let name = name.unwrap_or_else(|| id_of_character(world, id).into());
                characters.push((name, CharacterEntry::new(world, names, (id, body), &character)));
            } else if let Some(name) = name {
                bodies.push((name, BodyEntry::new(body)));
            }
        }
        let sensors =
            world.sensor_events().iter().map(|event| SensorEntry::new(world, names, event)).collect();
        let named = world
            .dynamics()
            .joints()
            .filter_map(|(id, joint)| Some((names.get(id)?.clone(), joint, world.read_joint(id).ok()?)));
        let joints = named.map(|(name, joint, reading)| (name, JointEntry::new(joint, &reading))).collect();
        let broken = world
            .broken_joints()
            .iter()
            .map(|it| BreakEntry { joint: names.get(it.joint).cloned() })
            .collect();
        let (tick, hash) = (world.tick().saturating_sub(1), world.hash().to_string());
        Self { tick, hash, characters, bodies, refused: Vec::new(), sensors, joints, broken }
    }

    pub(crate) fn with_refusals(self, refused: Vec<Refusal>) -> Self {
        Self { refused, ..self }
    }
}

impl fmt::Display for TraceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

fn as_map<S: Serializer>(entries: &[(Name, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, entry)| (name, entry)))
}

fn id_of_character(view: &View, body: BodyId) -> String {
    match (view.character_of(body), view.floating_of(body)) {
        (Some(id), _) => id.to_string(),
        (_, Some(id)) => id.to_string(),
        _ => body.to_string(),
    }
}

/// What all kinds of character have in common.
pub(crate) struct CharacterView {
    pub position: Vec3,
    /// Its normal and its body.
    pub ground: Option<(Vec3, BodyId)>,
    half_height: f64,
    radius: f64,
}

impl CharacterView {
    /// The character whose body this is, if any. `motor` is one that the world does not own.
    pub fn of(view: &View, id: BodyId, motor: Option<&MotorConfig>) -> Option<Self> {
        let body = view.body(id).ok()?;
        let supported = |support: &Support| (support.normal(), support.body());
        let (ground, (half_height, radius)) = if let Some(character) = view.character_of(id) {
            let character = view.character(character).ok()?;
            (character.ground().map(|ground| (ground.normal, ground.body)), character.stance())
        } else if let Some(floating) = view.floating_of(id) {
            let floating = view.floating(floating).ok()?;
            let settings = floating.settings();
            (floating.ground().map(supported), (0.5 * settings.torso_spacing, settings.radius))
        } else {
            let config = view.motor(id).map(|motor| &motor.config).ok().or(motor)?;
            let ground = view.motor_ground(id, config).ok().flatten().filter(|_| body.is_enabled());
            (ground.as_ref().map(supported), round_size(view, body)?)
        };
        Some(Self { position: body.position(), ground, half_height, radius })
    }
}

fn round_size(view: &View, body: &Body) -> Option<(f64, f64)> {
    match *view.collider(*body.colliders().first()?).ok()?.shape().kind() {
        ShapeKind::Sphere { radius, .. } => Some((0.0, radius)),
        ShapeKind::Capsule { half_height, radius, .. } => Some((half_height, radius)),
        _ => None,
    }
}

#[derive(Clone, Debug, Serialize)]
struct CharacterEntry {
    position: [f64; 3],
    grounded: bool,
    ground_normal: [f64; 3],
    ground_body: Option<Name>,
    half_height: f64,
    radius: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    velocity: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<MovementMode>,
}

impl CharacterEntry {
    fn new(view: &View, names: &Names, (id, body): (BodyId, &Body), character: &CharacterView) -> Self {
        let walker = view.character_of(id).filter(|&id| view.controller(id).is_ok());
        let walker = walker.and_then(|id| view.character_status(id).ok());
        let has_mass = body.body_type() == BodyType::Dynamic;
        Self {
            position: character.position.to_array(),
            grounded: character.ground.is_some(),
            ground_normal: character.ground.map_or([0.0; 3], |(normal, _)| normal.to_array()),
            ground_body: character.ground.and_then(|(_, ground)| names.shared_body(view, ground)).cloned(),
            half_height: character.half_height,
            radius: character.radius,
            velocity: walker.map(|it| it.velocity).or(has_mass.then(|| body.velocity())).map(Vec3::to_array),
            mode: walker.map(|it| it.mode),
            rotation: has_mass.then(|| body.rotation().to_array()),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
struct BodyEntry {
    position: [f64; 3],
    rotation: [f64; 4],
    velocity: [f64; 3],
    angular_velocity: [f64; 3],
}

impl BodyEntry {
    fn new(body: &Body) -> Self {
        Self {
            position: body.position().to_array(),
            rotation: body.rotation().to_array(),
            velocity: body.velocity().to_array(),
            angular_velocity: body.angular_velocity().to_array(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
struct JointEntry {
    angle: f64,
    translation: f64,
    force: f64,
    torque: f64,
}

impl JointEntry {
    fn new(joint: &Joint, reading: &JointReading) -> Self {
        Self {
            angle: reading.total_angle,
            translation: if joint.def().kind == JointKind::Distance {
                reading.distance
            } else {
                reading.translation
            },
            force: joint.force().length(),
            torque: joint.torque().length(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
struct BreakEntry {
    joint: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub noun: &'static str,
    pub name: Option<Name>,
    pub kind: ErrorKind,
}

impl Serialize for Refusal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry(self.noun, &self.name)?;
        map.serialize_entry("error", if self.kind == ErrorKind::Stale { "stale" } else { "state" })?;
        map.end()
    }
}

#[derive(Clone, Debug, Serialize)]
struct SensorEntry {
    sensor: Option<Name>,
    visitor: Option<Name>,
    event: &'static str,
}

impl SensorEntry {
    fn new(view: &View, names: &Names, event: &SensorEvent) -> Self {
        Self {
            sensor: names.get(event.sensor).or_else(|| names.shared_body(view, event.sensor_body)).cloned(),
            visitor: names.shared_body(view, event.visitor).cloned(),
            event: if event.phase == SensorPhase::Enter { "enter" } else { "exit" },
        }
    }
}
