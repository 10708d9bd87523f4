//! A scene in parts that can be taken away. What is judged is the very text that is written out.
//!
//! The parts lie about the origin with +y up. The text puts them in the trial's frame.

use std::fmt::{self, Display};

use anyhow::Result;
use surefoot::scene::{CharacterKind, LevelOptions, Scene};
use surefoot::{Pose, Vec3};

use crate::site::Site;

#[derive(Clone)]
pub struct Trial<'a> {
    pub ticks: u64,
    /// Ticks in a second.
    pub rate: u32,
    pub frame: Pose,
    pub site: Option<&'a Site>,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub characters: Vec<Character>,
    pub events: Vec<Event>,
}

#[derive(Clone)]
pub struct Body {
    pub name: String,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub keys: String,
}

/// It is left out with either of its bodies.
#[derive(Clone)]
pub struct Joint {
    pub bodies: [String; 2],
    /// Points in the world, on each body.
    pub anchors: [Vec3; 2],
    pub axis: Option<Vec3>,
    pub keys: String,
}

#[derive(Clone)]
pub struct Character {
    pub name: String,
    pub kind: CharacterKind,
    pub position: Vec3,
    /// Half height and radius. A floating character has only the second.
    pub stance: (f64, f64),
    pub settings: String,
}

/// It is left out with the body or character that it names.
#[derive(Clone)]
pub struct Event {
    pub tick: u64,
    pub every: Option<u64>,
    pub target: String,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    /// A key whose value turns with the frame.
    Vector(&'static str, Vec3),
    Plain(String),
}

impl Trial<'_> {
    pub fn scene(&self) -> Result<Scene> {
        let open = |_: &str, options| self.site.expect("only a site is a file").open(options);
        Ok(Scene::parse_with(&self.to_string(), "the trial", open)?)
    }

    fn noun(&self, name: &str) -> Option<&'static str> {
        let body = || self.bodies.iter().any(|body| body.name == name).then_some("body");
        self.characters.iter().any(|character| character.name == name).then_some("character").or_else(body)
    }

    fn point(&self, key: &str, point: Vec3) -> String {
        format!("{key} = {:?}", (self.frame * point).to_array())
    }

    fn vector(&self, key: &str, vector: Vec3) -> String {
        format!("{key} = {:?}", (self.frame.rotation * vector).to_array())
    }

    fn pose(&self, pose: Pose) -> String {
        let rotation = (self.frame.rotation * pose.rotation).to_array();
        format!("{}, rotation = {rotation:?}", self.point("position", pose.position))
    }

    fn write_bodies(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(site) = self.site {
            let (file, LevelOptions { scale, up, .. }) =
                (serde_json::Value::from(site.path.as_str()), site.options);
            let pose = self.pose(Pose::IDENTITY);
            writeln!(f, "    {{ {pose}, shape = {{ file = {file}, scale = {scale:?}, up = '{up}' }} }},")?;
        }
        for Body { name, pose, velocity, spin, keys } in &self.bodies {
            write!(f, "    {{ name = '{name}', {}, ", self.pose(*pose))?;
            for (key, &vector) in [("velocity", velocity), ("angular_velocity", spin)] {
                if vector != Vec3::ZERO {
                    write!(f, "{}, ", self.vector(key, vector))?;
                }
            }
            writeln!(f, "{keys} }},")?;
        }
        Ok(())
    }

    fn write_joints(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let holds = |joint: &&Joint| joint.bodies.iter().all(|body| self.noun(body).is_some());
        for Joint { bodies: [body, other], anchors: [own, far], axis, keys } in
            self.joints.iter().filter(holds)
        {
            write!(f, "    {{ body = '{body}', other = '{other}', {}, ", self.point("anchor", *own))?;
            if own != far {
                write!(f, "{}, ", self.point("other_anchor", *far))?;
            }
            if let Some(axis) = axis {
                write!(f, "{}, ", self.vector("axis", *axis))?;
            }
            writeln!(f, "{keys} }},")?;
        }
        Ok(())
    }

    fn write_characters(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Character { name, kind, position, stance: (half_height, radius), settings } in &self.characters {
            write!(f, "    {{ name = '{name}', type = '{kind}', {}, ", self.point("position", *position))?;
            if matches!(kind, CharacterKind::Kinematic | CharacterKind::Walker) {
                write!(f, "{}, ", self.vector("up", Vec3::Y))?;
            }
            if *kind != CharacterKind::Floating {
                write!(f, "half_height = {half_height:?}, ")?;
            }
            writeln!(f, "radius = {radius:?}, {settings} }},")?;
        }
        Ok(())
    }

    fn write_events(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Event { tick, every, target, action } in
            self.events.iter().filter(|event| event.tick < self.ticks)
        {
            let Some(noun) = self.noun(target) else { continue };
            let every = every.map(|ticks| format!("every = {ticks}, ")).unwrap_or_default();
            let action = match action {
                Action::Vector(key, vector) => &self.vector(key, *vector),
                Action::Plain(keys) => keys,
            };
            writeln!(f, "    {{ tick = {tick}, {every}{noun} = '{target}', {action} }},")?;
        }
        Ok(())
    }
}

impl Display for Trial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dt, gravity) = (1.0 / f64::from(self.rate), self.vector("gravity", Vec3::Y * -9.81));
        writeln!(f, "ticks = {}\ndt = {dt:?}\n{gravity}\nbody = [", self.ticks)?;
        self.write_bodies(f)?;
        writeln!(f, "]\njoint = [")?;
        self.write_joints(f)?;
        writeln!(f, "]\ncharacter = [")?;
        self.write_characters(f)?;
        writeln!(f, "]\nevent = [")?;
        self.write_events(f)?;
        writeln!(f, "]")
    }
}
