//! A scene with a player in it. The same intents give the same bits, which rewinding and saving rely on.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, Result};
use surefoot::prelude::*;
use surefoot::scene::{Runner, Saved, Scene};
use surefoot::{Collider, Part, ShapeKind};

use crate::player::{Player, Stick};
use crate::{Figure, Kind, Tuning};

/// The `user_data` of a thrown ball.
pub(crate) const BALL: u64 = u64::from_be_bytes(*b"\0\0\0\0ball");
const BALL_RADIUS: f64 = 0.2;
const BALL_MASS: f64 = 6.0;
const BALL_SPEED: f64 = 14.0;
/// The oldest goes when one more is thrown.
const MOST_BALLS: usize = 32;
/// The spade takes the voxel nearest to a point this many metres along the gaze, if one is as near to that.
const REACH: f64 = 1.2;
/// A player this many metres under all the world has fallen out of it.
const ABYSS: f64 = 20.0;

/// All that the player does in one tick.
#[derive(Clone, Debug)]
pub(crate) struct Intent {
    pub stick: Stick,
    pub actions: Vec<Action>,
    pub tuning: Arc<Tuning>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    /// Enters the scene, with the feet at a point.
    Join(Kind, Vec3),
    Become(Kind),
    GoHome,
    /// Along a unit vector.
    Throw(Vec3),
    /// Along a unit vector.
    Dig(Vec3),
}

pub(crate) struct Game {
    runner: Runner,
    host: Host,
    lowest: f64,
}

/// What must be rewound with the world.
#[derive(Clone, Default)]
struct Host {
    player: Option<Player>,
    home: Vec3,
    balls: VecDeque<BodyId>,
}

/// A game between two ticks.
#[derive(Clone)]
pub(crate) struct Moment {
    pub saved: Saved,
    host: Host,
}

impl Moment {
    /// What to add to the height of a body's camera, so that stairs do not shake it.
    pub fn eye_offset(&self, body: BodyId) -> f64 {
        self.host.player.filter(|player| player.body == body).map_or(0.0, |player| player.smoother.offset())
    }
}

impl Game {
    /// Builds the scene in `world`, which may be recording, with a player if there is a `start`.
    pub fn new(scene: &Scene, start: Option<Vec3>, world: World) -> Result<Self> {
        let runner = Runner::with_world(scene, world)?;
        let depths = runner.world().colliders().iter().map(|(_, collider)| collider.bounds().min.y);
        let mut game = Self { lowest: depths.fold(f64::INFINITY, f64::min), runner, host: Host::default() };
        if let Some(feet) = start {
            game.act(Action::Join(Kind::Kinematic, feet), &Tuning::default()).context("cannot spawn")?;
        }
        Ok(game)
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.runner.world_mut()
    }

    /// After an error the tick is half done.
    pub fn tick(&mut self, intent: &Intent) -> Result<()> {
        let abyss = self.lowest.min(self.host.home.y) - ABYSS;
        let has_fallen = self.figure().is_some_and(|figure| figure.feet.y < abyss);
        for &action in intent.actions.iter().chain(has_fallen.then_some(&Action::GoHome)) {
            self.act(action, &intent.tuning)?;
        }
        let Some(player) = &mut self.host.player else { return Ok(self.runner.tick()?) };
        player.drive(self.runner.world_mut(), intent.stick, &intent.tuning)?;
        self.runner.tick()?;
        Ok(player.smooth_stairs(self.runner.world(), self.runner.scene().dt())?)
    }

    pub fn save(&self) -> Moment {
        Moment { saved: self.runner.save(), host: self.host.clone() }
    }

    pub fn restore(&mut self, moment: &Moment) -> Result<()> {
        self.host.clone_from(&moment.host);
        Ok(self.runner.restore(&moment.saved)?)
    }

    fn figure(&self) -> Option<Figure> {
        Figure::of(self.runner.world(), self.host.player?.body)
    }

    fn act(&mut self, action: Action, tuning: &Tuning) -> surefoot::Result<()> {
        match (action, self.figure()) {
            (Action::Join(kind, feet), None) => {
                self.host.home = feet;
                self.embody(kind, tuning, feet)
            }
            (Action::Join(kind, _) | Action::Become(kind), Some(figure)) => {
                self.embody(kind, tuning, figure.feet)
            }
            (Action::GoHome, Some(figure)) => self.embody(figure.kind, tuning, self.host.home),
            (Action::Throw(aim), Some(figure)) => self.throw(&figure, aim),
            (Action::Dig(gaze), Some(figure)) => match dig_site(self.runner.world(), &figure, gaze) {
                Some((grid, cell)) => self.world_mut().edit_voxels(grid, VoxelEdit::Cell(cell, Voxel::Empty)),
                None => Ok(()),
            },
            (_, None) => Ok(()),
        }
    }

    fn embody(&mut self, kind: Kind, tuning: &Tuning, feet: Vec3) -> surefoot::Result<()> {
        let world = self.runner.world_mut();
        let player = match self.host.player {
            Some(old) => old.replace(world, kind, tuning, feet)?,
            None => Player::create(world, kind, tuning, feet, false)?,
        };
        name(world, player.body, "player");
        self.host.player = Some(player);
        Ok(())
    }

    fn throw(&mut self, thrower: &Figure, aim: Vec3) -> surefoot::Result<()> {
        let world = self.runner.world_mut();
        // The hand stops short of a wall, or the ball would start behind it.
        let (head, arm) = (thrower.head(), aim * (thrower.radius + 2.0 * BALL_RADIUS));
        let others = Filter::default().without_body(thrower.body);
        let wall = world.cast_mover(Mover::new(head, 0.0, BALL_RADIUS), arm, others)?;
        let hand = head + arm * wall.map_or(1.0, |hit| hit.fraction);

        let ball = BodyDef::dynamic().at(hand).with_velocity(aim * BALL_SPEED).with_mass(BALL_MASS);
        let skin = ColliderDef::new(Shape::sphere(BALL_RADIUS)?).with_restitution(0.5);
        let ball =
            world.create_body(ball.with_angular_damping(1.0).with_user_data(BALL).with_collider(skin))?;
        name(world, ball, "ball");
        self.host.balls.push_back(ball);
        let excess = self.host.balls.len().saturating_sub(MOST_BALLS);
        self.host.balls.drain(..excess).try_for_each(|oldest| world.destroy_body(oldest))
    }
}

/// The voxel that a character would dig.
pub(crate) fn dig_site(view: &View, digger: &Figure, gaze: Vec3) -> Option<(ColliderId, [i32; 3])> {
    let is_voxels = |_, collider: &Collider| matches!(collider.shape().kind(), ShapeKind::Voxels(_));
    let spade = digger.position + gaze * REACH;
    let hit = view.nearest_point(spade, REACH, Filter::default().with_predicate(&is_voxels)).ok()??;
    if let Part::Voxel(cell) = hit.part { Some((hit.collider, cell)) } else { None }
}

/// For the traces and the diffs of a recording.
fn name(world: &mut World, body: BodyId, name: &str) {
    let generation = body.to_bits() >> 32;
    world.note(format!("{body}#{generation}"), name);
}
