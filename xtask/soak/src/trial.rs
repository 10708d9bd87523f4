//! A scene in parts that can be taken away. What is judged is the very text that is written out.

use std::convert::Infallible;
use std::fmt::{self, Display};

use anyhow::Result;
use surefoot::Vec3;
use surefoot::scene::{CharacterKind, LevelOptions, Scene};

use crate::site::Site;

#[derive(Clone)]
pub struct Trial<'a> {
    pub ticks: u64,
    /// Ticks in a second.
    pub rate: u32,
    pub site: Option<&'a Site>,
    pub bodies: Vec<Body>,
    pub characters: Vec<Character>,
    pub events: Vec<Event>,
}

#[derive(Clone)]
pub struct Body {
    pub name: String,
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
    pub target: String,
    pub keys: String,
}

impl Trial<'_> {
    pub fn scene(&self) -> Result<Scene> {
        let open = |_: &str, _| Ok::<_, Infallible>(self.site.expect("only a site is a file").level.clone());
        Ok(Scene::parse_with(&self.to_string(), "the trial", open)?)
    }

    fn noun(&self, name: &str) -> Option<&'static str> {
        let body = || self.bodies.iter().any(|body| body.name == name).then_some("body");
        self.characters.iter().any(|character| character.name == name).then_some("character").or_else(body)
    }
}

impl Display for Trial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ticks = {}\ndt = {:?}\nbody = [", self.ticks, 1.0 / f64::from(self.rate))?;
        if let Some(site) = self.site {
            let (file, LevelOptions { scale, up, .. }) =
                (serde_json::Value::from(site.path.as_str()), site.options);
            writeln!(f, "    {{ shape = {{ file = {file}, scale = {scale:?}, up = '{up}' }} }},")?;
        }
        for Body { name, keys } in &self.bodies {
            writeln!(f, "    {{ name = '{name}', {keys} }},")?;
        }
        writeln!(f, "]\ncharacter = [")?;
        for Character { name, kind, position, stance: (half_height, radius), settings } in &self.characters {
            write!(f, "    {{ name = '{name}', type = '{kind}', position = {:?}, ", position.to_array())?;
            if *kind != CharacterKind::Floating {
                write!(f, "half_height = {half_height:?}, ")?;
            }
            writeln!(f, "radius = {radius:?}, {settings} }},")?;
        }
        writeln!(f, "]\nevent = [")?;
        for Event { tick, target, keys } in self.events.iter().filter(|event| event.tick < self.ticks) {
            if let Some(noun) = self.noun(target) {
                writeln!(f, "    {{ tick = {tick}, {noun} = '{target}', {keys} }},")?;
            }
        }
        writeln!(f, "]")
    }
}
