use std::fs;
use std::path::{Path, PathBuf};

use surefoot::{Recording, Vec3};
use surefoot_playground::{Button, Figure, Kind, Options, Session, Source};

pub const DT: f64 = 1.0 / 60.0;
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_surefoot-playground");
pub const FLOOR: &str = "[[body]]\nname = 'floor'\nposition = [0, -0.5, 0]\nshape.box = [90, 0.5, 90]\n";

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn arena() -> Source {
    Source::open(None, Options::default()).unwrap()
}

pub fn open(name: &str, content: &str, options: Options) -> Source {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    Source::open(Some(&folder.path().join(name)), options).unwrap()
}

/// A floor and more bodies, with the player at the origin, facing −z.
pub fn yard(more: &str) -> Source {
    open("yard.toml", &format!("{FLOOR}{more}"), Options { spawn: Some(Vec3::ZERO), ..Options::default() })
}

pub fn block(centre: [f64; 3], half_extents: [f64; 3]) -> String {
    format!("[[body]]\nposition = {centre:?}\nshape.box = {half_extents:?}\n")
}

/// With a player of this kind, who has settled.
pub fn playing(source: &Source, kind: Kind) -> Session<'_> {
    let mut session = Session::new(source).unwrap();
    session.hold(&[Button::Play(kind)], 30);
    assert_eq!(session.hero().kind, kind);
    session
}

pub trait Drive {
    /// Holds buttons for some frames of one tick each, and shows `watch` each of them. No error may come of it.
    fn watch(&mut self, buttons: &[Button], ticks: u32, watch: impl FnMut(&Self));
    fn hero(&self) -> Figure;
    fn save_into(&mut self, folder: &Path) -> PathBuf;

    fn hold(&mut self, buttons: &[Button], ticks: u32) {
        self.watch(buttons, ticks, |_| {});
    }
}

impl Drive for Session<'_> {
    fn watch(&mut self, buttons: &[Button], ticks: u32, mut watch: impl FnMut(&Self)) {
        buttons.iter().for_each(|&button| self.press(button));
        for _ in 0..ticks {
            self.advance(DT);
            watch(self);
        }
        buttons.iter().for_each(|&button| self.release(button));
        self.take_news().into_iter().for_each(|news| drop(news.unwrap()));
    }

    fn hero(&self) -> Figure {
        self.player().expect("there is a player")
    }

    fn save_into(&mut self, folder: &Path) -> PathBuf {
        self.folder = folder.to_owned();
        self.hold(&[Button::Save], 0);
        self.finish_saving();
        self.take_news().remove(0).unwrap().strip_prefix("saved ").unwrap().into()
    }
}

/// The player after each tick of a recording, which must be whole and must verify.
pub fn track(path: &Path) -> Vec<Figure> {
    let recording = Recording::load(path).unwrap();
    assert!(!recording.is_cut());
    let (mut replay, mut track) = (recording.replay().unwrap(), Vec::new());
    while replay.step().unwrap().is_some() {
        track.push(Figure::player(replay.simulation()).unwrap());
    }
    track
}
