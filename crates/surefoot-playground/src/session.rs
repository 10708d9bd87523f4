//! One sitting at the playground: buttons and frames go in, and fixed ticks run forwards or backwards.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use surefoot::scene::Names;
use surefoot::{Aabb, BodyId, BodyType, Mobility, MovementMode, Pose, Snapshot, Vec3, View, limits};

use crate::buttons::{Button, Buttons};
use crate::camera::BOOM;
use crate::game::{Action, Intent};
use crate::play::Play;
use crate::playback::Playback;
use crate::source::Content;
use crate::{Camera, Figure, Kind, Source, Tuning, floor};

/// A frame catches up on at most so much, so that a slow machine slows the game and does not freeze.
const LONGEST_FRAME: f64 = 0.25;
const TICK_BUDGET: Duration = Duration::from_millis(100);
/// A throw is aimed this many radians above the gaze, which mostly rests on the floor.
const LOB: f64 = 0.5;
/// A body that moves more metres than this in a tick was teleported, and is not drawn on the way.
const LEAP: f64 = 3.0;

/// The figures on the screen, for the character that the camera follows.
#[derive(Clone, Debug)]
pub struct Readout {
    /// The character.
    pub figure: Figure,
    /// Its name, or else its body's id.
    pub name: String,
    /// The name of what it stands on, and the slope there in radians.
    pub ground: Option<(String, f64)>,
    /// What it is doing, if the world knows it as a character.
    pub mode: Option<MovementMode>,
    /// Over the last tick.
    pub velocity: Vec3,
}

enum Mode<'a> {
    Play(Box<Play>),
    Watch(Box<Playback<'a>>, Names),
}

/// A game or a recording under way.
pub struct Session<'a> {
    /// The follow camera.
    pub camera: Camera,
    /// What the sliders say. A rewind leaves it alone, so one jump can be tried with many settings.
    pub tuning: Tuning,
    /// Where recordings go; the working folder by default.
    pub folder: PathBuf,
    mode: Mode<'a>,
    /// The state that the picture is leaving.
    before: Snapshot,
    /// The seconds since the last tick.
    lag: f64,
    buttons: Buttons,
    /// Shared by all the intents that have the same.
    last_tuning: Arc<Tuning>,
    watched: Option<BodyId>,
    is_paused: bool,
    shows_debug_lines: bool,
    tick_time: Option<Duration>,
    saving: Option<JoinHandle<Result<String>>>,
    news: Vec<Result<String>>,
}

impl<'a> Session<'a> {
    /// Starts at the beginning.
    pub fn new(source: &'a Source) -> Result<Self> {
        let (mut news, mut heading) = (Vec::new(), 0.0);
        let mode = match &source.content {
            Content::Scene(scene, start) => {
                news.extend(scene.warnings().into_iter().map(|warning| Ok(format!("warning: {warning}"))));
                heading = start.map_or(heading, |start| start.heading);
                Mode::Play(Box::new(Play::new(scene, start.map(|start| start.feet))?))
            }
            Content::Recording(recording) => {
                news.extend(
                    recording.is_cut().then(|| Ok("the recording was cut; this is what is whole".into())),
                );
                let playback = Playback::new(recording).with_context(|| source.name.clone())?;
                if !playback.is_verified() {
                    news.push(Ok(
                        "unverified: another revision made it, so it may drift between keyframes".into()
                    ));
                }
                Mode::Watch(Box::new(playback), Names::from_notes(recording.notes()))
            }
        };
        let before = mode.state().clone();
        Ok(Self {
            camera: first_camera(&before, heading),
            tuning: Tuning::default(),
            folder: PathBuf::new(),
            mode,
            before,
            lag: 0.0,
            buttons: Buttons::default(),
            last_tuning: Arc::default(),
            watched: None,
            is_paused: false,
            shows_debug_lines: false,
            tick_time: None,
            saving: None,
            news,
        })
    }

    /// A button goes down. A key's own repeats do nothing.
    pub fn press(&mut self, button: Button) {
        if !self.buttons.press(button) {
            return;
        }
        match (button, &self.mode) {
            (Button::Pause, _) | (Button::Jump, Mode::Watch(..)) => self.toggle_pause(),
            (Button::Play(_), Mode::Play(_)) => self.is_paused = false,
            (Button::DebugLines, _) => self.shows_debug_lines ^= true,
            (Button::FollowNext, _) => self.follow_next(),
            (Button::Save, Mode::Play(play)) if self.saving.is_none() => {
                let (input_log, folder) = (play.input_log(), self.folder.clone());
                self.saving =
                    Some(thread::spawn(move || Ok(format!("saved {}", input_log.save(&folder)?.display()))));
            }
            _ => {}
        }
    }

    /// A button comes up.
    pub fn release(&mut self, button: Button) {
        self.buttons.release(button);
    }

    /// Lets time pass: runs the ticks that are due, and moves the camera.
    pub fn advance(&mut self, seconds: f64) {
        let seconds = seconds.min(LONGEST_FRAME);
        let [right, down] = self.buttons.look();
        self.camera.turn(right * seconds, down * seconds);

        let (dt, began) = (self.dt(), Instant::now());
        self.lag += seconds;
        while self.lag >= dt && began.elapsed() < TICK_BUDGET {
            self.lag -= dt;
            self.before = self.mode.state().clone();
            let outcome = self.tick();
            self.stop_at(outcome);
            self.buttons.end_tick(dt);
        }
        self.lag %= dt;

        match self.followed() {
            Some(figure) => {
                let head = figure.head() - figure.position + self.drawn_pose(figure.body).position;
                let offset =
                    if let Mode::Play(play) = &self.mode { play.eye_offset(figure.body) } else { 0.0 };
                self.camera.follow(self.mode.state(), head + Vec3::Y * offset, seconds);
            }
            None => self.roam(seconds),
        }
        if self.saving.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish_saving();
        }
    }

    /// Waits for a recording that is being written.
    pub fn finish_saving(&mut self) {
        let outcome = self.saving.take().map(JoinHandle::join);
        self.news.extend(outcome.map(|joined| joined.unwrap_or_else(|_| Err(anyhow!("saving failed")))));
    }

    /// What there is to tell since the last call.
    pub fn take_news(&mut self) -> Vec<Result<String>> {
        std::mem::take(&mut self.news)
    }

    /// The world after the last tick.
    pub fn view(&self) -> &View {
        self.mode.state()
    }

    /// Where a body is drawn: between the last two ticks.
    pub fn drawn_pose(&self, body: BodyId) -> Pose {
        let now = self.view().body(body).map(|body| body.pose()).unwrap_or_default();
        let before = self.before.body(body).ok().map(|body| body.pose());
        let before = before.filter(|&before| before != now && before.position.distance(now.position) < LEAP);
        before.map_or(now, |before| before.lerp(now, self.lag / self.dt()))
    }

    /// How fast a body moved over the last tick, forwards in time even while that runs backwards.
    pub(crate) fn velocity(&self, body: BodyId) -> Vec3 {
        match (self.before.body(body), self.view().body(body)) {
            (Ok(before), Ok(now)) if self.before.tick() != self.view().tick() => {
                let sign = if self.before.tick() < self.view().tick() { 1.0 } else { -1.0 };
                (now.position() - before.position()) * (sign / self.dt())
            }
            _ => Vec3::ZERO,
        }
    }

    /// The character that the keys drive. A recording has none.
    pub fn player(&self) -> Option<Figure> {
        Figure::player(self.view()).filter(|_| matches!(self.mode, Mode::Play(_)))
    }

    /// The character that the camera follows.
    pub fn followed(&self) -> Option<Figure> {
        self.watched.and_then(|body| Figure::of(self.view(), body)).or_else(|| lead(self.view()))
    }

    /// The figures for the followed character.
    pub fn readout(&self) -> Option<Readout> {
        let (figure, view) = (self.followed()?, self.view());
        let names = match &self.mode {
            Mode::Play(play) => &play.runner().names(),
            Mode::Watch(_, names) => names,
        };
        let name = |body| match names.body(view, body) {
            Some(name) => name.to_owned(),
            None if Figure::player(view).is_some_and(|player| player.body == body) => "player".to_owned(),
            None => body.to_string(),
        };
        let ground = figure.ground.map(|(body, normal)| (name(body), normal.y.clamp(-1.0, 1.0).acos()));
        let mode = view.character_status(figure.body).ok().map(|status| status.mode);
        Some(Readout { figure, name: name(figure.body), ground, mode, velocity: self.velocity(figure.body) })
    }

    /// How long a tick of the game has lately taken.
    pub fn tick_time(&self) -> Option<Duration> {
        self.tick_time
    }

    /// A recording's place on its timeline, and the last place.
    pub fn timeline(&self) -> Option<(usize, usize)> {
        if let Mode::Watch(playback, _) = &self.mode { Some(playback.place()) } else { None }
    }

    /// Stops a recording at a place on its timeline.
    pub fn scrub(&mut self, place: usize) {
        let Mode::Watch(playback, _) = &mut self.mode else { return };
        let outcome = playback.go_to(place);
        (self.before, self.is_paused) = (playback.state().clone(), true);
        self.stop_at(outcome);
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether time runs backwards.
    pub fn is_rewinding(&self) -> bool {
        self.buttons.is_down(Button::Rewind)
    }

    /// Whether a recording is being written.
    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    pub(crate) fn shows_debug_lines(&self) -> bool {
        self.shows_debug_lines
    }

    fn dt(&self) -> f64 {
        match &self.mode {
            Mode::Play(play) => play.runner().scene().dt(),
            Mode::Watch(playback, _) => playback.dt,
        }
    }

    fn tick(&mut self) -> Result<()> {
        let is_rewinding = self.is_rewinding();
        match &mut self.mode {
            Mode::Play(play) if is_rewinding => play.back(),
            Mode::Watch(playback, _) if is_rewinding => playback.go_to(playback.place().0.saturating_sub(1)),
            _ if self.is_paused => Ok(()),
            Mode::Play(_) => self.play_tick(),
            Mode::Watch(playback, _) => {
                let (at, last) = playback.place();
                self.is_paused = at + 1 >= last;
                playback.go_to(at + 1)
            }
        }
    }

    fn play_tick(&mut self) -> Result<()> {
        let actions = self.actions();
        if *self.last_tuning != self.tuning {
            self.last_tuning = Arc::new(self.tuning);
        }
        let intent = Intent {
            stick: self.buttons.stick(self.camera.heading),
            actions,
            tuning: Arc::clone(&self.last_tuning),
        };
        let Mode::Play(play) = &mut self.mode else { return Ok(()) };
        let began = Instant::now();
        play.forward(intent)?;
        let took = began.elapsed();
        self.tick_time = Some(self.tick_time.map_or(took, |lately| (lately * 15 + took) / 16));

        let has_ended = play.runner().ticks_played() == play.runner().scene().ticks();
        if has_ended && self.player().is_none() {
            self.is_paused = true;
            self.news.push(Ok("the script has ended".into()));
        }
        Ok(())
    }

    fn stop_at(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.is_paused = true;
            self.buttons.release(Button::Rewind);
            self.news.push(Err(error));
        }
    }

    fn actions(&mut self) -> Vec<Action> {
        let mut actions = Vec::new();
        if let Some(kind) = Kind::ALL.into_iter().find(|&kind| self.buttons.was_tapped(Button::Play(kind))) {
            actions.push(if self.player().is_some() {
                Action::Become(kind)
            } else {
                Action::Join(kind, self.entrance())
            });
            self.watched = None;
        }
        actions.extend(self.buttons.was_tapped(Button::GoHome).then_some(Action::GoHome));
        actions
            .extend(self.buttons.fires(Button::Throw).then(|| Action::Throw(self.camera.raised_gaze(LOB))));
        actions.extend(self.buttons.fires(Button::Dig).then(|| Action::Dig(self.camera.gaze())));
        actions
    }

    /// Where the player joins a scene. The capsule becomes that of the character being watched, to try what it did.
    fn entrance(&mut self) -> Vec3 {
        let (view, watched) = (self.mode.state(), self.followed());
        if let Some(model) = watched.and_then(|figure| view.character(view.character_of(figure.body)?).ok()) {
            let capsule = &mut self.tuning.capsule;
            // A character can be created with a size that it could not crouch from and come back to.
            let size = |metres: f64| metres.clamp(limits::MIN_STANCE, limits::MAX_STANCE);
            (capsule.half_height, capsule.radius) = (size(model.stance().0), size(model.stance().1));
            capsule.settings = model.settings().with_up(Vec3::Y);
            self.tuning.shape = model.shape();
        }
        let near = watched.and_then(|figure| floor::beside(view, figure.feet));
        near.or_else(|| Some(floor::find(view)?.feet)).unwrap_or(self.camera.focus())
    }

    fn toggle_pause(&mut self) {
        if self.timeline().is_some_and(|(at, last)| at == last) {
            self.scrub(0);
        }
        self.is_paused ^= true;
    }

    fn follow_next(&mut self) {
        let current = self.followed().map(|figure| figure.body).or(self.watched);
        let subjects = subjects(self.view());
        let after = subjects.iter().skip_while(|&&body| Some(body) != current).skip(1);
        self.watched = after.chain(&subjects).next().copied();
    }

    /// With no character to follow, the camera stays with the watched body until the keys fly it away.
    fn roam(&mut self, seconds: f64) {
        let stick = self.buttons.stick(self.camera.heading).walk;
        self.watched = self.watched.filter(|_| stick == Vec3::ZERO);
        match self.watched.filter(|&body| self.view().body(body).is_ok()) {
            Some(body) => self.camera.follow(self.mode.state(), self.drawn_pose(body).position, seconds),
            None => self.camera.fly(stick, seconds),
        }
    }
}

impl Mode<'_> {
    fn state(&self) -> &Snapshot {
        match self {
            Self::Play(play) => play.state(),
            Self::Watch(playback, _) => playback.state(),
        }
    }
}

fn lead(view: &View) -> Option<Figure> {
    Figure::player(view).or_else(|| Figure::all(view).next())
}

/// What the camera can follow: the characters, or in a world without any the dynamic bodies.
fn subjects(view: &View) -> Vec<BodyId> {
    let characters: Vec<_> = Figure::all(view).map(|figure| figure.body).collect();
    if !characters.is_empty() {
        return characters;
    }
    view.bodies().filter(|(_, body)| body.body_type() == BodyType::Dynamic).map(|(id, _)| id).collect()
}

/// Behind a character, or else with all that can move in view.
fn first_camera(view: &View, heading: f64) -> Camera {
    if let Some(figure) = lead(view) {
        return Camera::new(figure.head(), heading, BOOM);
    }
    let bounds_of = |with_static: bool| {
        let all = view.colliders().iter().map(|(_, collider)| collider);
        let wanted = all.filter(|collider| with_static || collider.owner().mobility != Mobility::Static);
        wanted.map(|collider| collider.bounds()).reduce(|all, one| all.union(&one))
    };
    let bounds = bounds_of(false).or_else(|| bounds_of(true)).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
    Camera::new(bounds.center(), heading, (1.5 * bounds.half_extents().length()).clamp(BOOM, 100.0))
}
