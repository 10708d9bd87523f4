//! The controllers that the world owns: a game sets an input, and the step makes the move.

use surefoot_collision::internal::WorkspacePool;
use surefoot_core::internal::Pages;
use surefoot_core::{CharacterId, Error, Malformed, Result, State};
use surefoot_kinematic::{CharacterDef, Controller, ControllerInput, Move, MoveReport};
use surefoot_math::Vec3;

use crate::{Command, View, World};

#[derive(Clone, Debug, State)]
pub(crate) struct Pilot {
    pub controller: Controller,
    pub input: ControllerInput,
    pub options: Move,
    /// Whether the host has made this tick's move.
    pub was_moved: bool,
}

/// By the character's index. They are apart from the characters, so that one without a controller stays small.
pub(crate) type Pilots = Pages<Option<Pilot>>;

/// The moves of one step.
#[derive(Debug, Default)]
pub(crate) struct PilotWorkspace {
    order: Vec<(Rank, CharacterId)>,
    moves: Vec<(CharacterId, Move)>,
    reports: Vec<Result<MoveReport>>,
    /// Where each character's move is, by its index. An entry may be left over from an earlier step.
    places: Vec<usize>,
}

/// Sorts by key, with those that have none last.
pub(crate) type Rank = (bool, Option<u64>);

pub(crate) fn rank(key: Option<u64>) -> Rank {
    (key.is_none(), key)
}

impl PilotWorkspace {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.reports.clear();
    }
}

impl World {
    /// Adds a kinematic character with a default [`Controller`], so that [`set_input`](Self::set_input) drives it.
    pub fn create_walker(&mut self, def: CharacterDef) -> Result<CharacterId> {
        let character = self.create_character(def)?;
        self.set_controller(character, Controller::default()).map(|()| character)
    }

    /// Gives a character a [`Controller`] or a `Walker`, in place of any that it had. Its `up` follows the character's.
    ///
    /// Each [`step`](Self::step) then moves it first. A [move](Self::move_character) of the host's own stands in for
    /// that tick's, and the controller takes in its report.
    pub fn set_controller(
        &mut self,
        character: CharacterId,
        controller: impl Into<Controller>,
    ) -> Result<()> {
        let controller = controller.into();
        let result = self.edit(|view| view.put_controller(character, controller));
        self.conclude(result, || Command::SetController { character, controller })
    }

    /// Changes a character's controller: its settings, its abilities or its velocity.
    ///
    /// ```
    /// # let mut world = surefoot_world::World::new();
    /// # let hero = world.create_walker(Default::default())?;
    /// world.edit_controller(hero, |controller| controller.force_jump(9.0))?;
    /// # Ok::<(), surefoot_core::Error>(())
    /// ```
    pub fn edit_controller(
        &mut self,
        character: CharacterId,
        change: impl FnOnce(&mut Controller) -> Result<()>,
    ) -> Result<()> {
        let changed = self.controller(character).copied().and_then(|mut it| change(&mut it).map(|()| it));
        let controller = self.unless_refused(changed)?;
        self.set_controller(character, controller)
    }

    /// Leaves a character to be moved by the host alone.
    pub fn remove_controller(&mut self, character: CharacterId) -> Result<()> {
        let result =
            self.edit(|view| view.characters.get(character).map(drop).map(|()| view.drop_pilot(character)));
        self.conclude(result, || Command::RemoveController { character })
    }

    /// Gives each move of a character's controller the mask, the ignored colliders and the switches of `options`, until
    /// they are set again. Its displacement is not used.
    pub fn set_move_options(&mut self, character: CharacterId, options: Move) -> Result<()> {
        let kept = Move::by(Vec3::ZERO).with_options_of(&options);
        let result = self.edit(|view| view.pilot_mut(character).map(|pilot| pilot.options = kept));
        self.conclude(result, || Command::SetMoveOptions { character, options })
    }

    /// The report of the move that the last step made for a character's controller, if it made one. Like events,
    /// reports are not state, and a restore drops them.
    pub fn last_move(&self, character: CharacterId) -> Option<&MoveReport> {
        let PilotWorkspace { moves, reports, places, .. } = &self.workspace.pilots;
        let place = *places.get(character.index() as usize)?;
        moves.get(place).filter(|(id, _)| *id == character).and_then(|_| reports[place].as_ref().ok())
    }

    /// All those moves, in the order in which they were made. One past the edge of the world is refused, and leaves
    /// its character where it was.
    pub fn last_moves(&self) -> impl Iterator<Item = (CharacterId, &Result<MoveReport>)> {
        let PilotWorkspace { moves, reports, .. } = &self.workspace.pilots;
        moves.iter().map(|(id, _)| *id).zip(reports)
    }
}

impl View {
    /// The controller that the world runs for a character. It is an error if there is none.
    pub fn controller(&self, character: CharacterId) -> Result<&Controller> {
        self.pilot(character).map(|pilot| &pilot.controller)
    }

    #[inline]
    pub(crate) fn try_pilot(&self, id: CharacterId) -> Option<&Pilot> {
        self.pilots.get(id.index() as usize)?.as_ref()
    }

    pub(crate) fn pilot(&self, id: CharacterId) -> Result<&Pilot> {
        self.characters.get(id)?;
        self.try_pilot(id)
            .ok_or_else(|| Error::invalid("character", format_args!("{} has no controller", id.index())))
    }

    pub(crate) fn pilot_mut(&mut self, id: CharacterId) -> Result<&mut Pilot> {
        self.pilot(id)?;
        Ok(self.pilots[id.index() as usize].as_mut().expect("it has just been found"))
    }

    pub(super) fn put_controller(&mut self, id: CharacterId, controller: Controller) -> Result<()> {
        self.fitted(id, controller).map(|controller| _ = self.seat_pilot(id, controller))
    }

    /// A controller with a character's `up`, if it is sound.
    pub(super) fn fitted(&self, id: CharacterId, mut controller: Controller) -> Result<Controller> {
        let (up, walker) = (self.character(id)?.settings().up, controller.walker_mut());
        if walker.settings().up != up {
            walker.set_settings(walker.settings().with_up(up))?;
        }
        controller.check().map(|()| controller)
    }

    pub(super) fn seat_pilot(&mut self, id: CharacterId, controller: Controller) -> &mut Pilot {
        let index = id.index() as usize;
        (self.pilots.len()..=index).for_each(|_| self.pilots.push(None));
        let new = Pilot {
            controller,
            input: ControllerInput::default(),
            options: Move::by(Vec3::ZERO),
            was_moved: false,
        };
        let pilot = self.pilots[index].get_or_insert(new);
        pilot.controller = controller;
        pilot
    }

    pub(super) fn drop_pilot(&mut self, id: CharacterId) {
        if self.try_pilot(id).is_some() {
            self.pilots[id.index() as usize] = None;
        }
    }

    #[inline]
    pub(super) fn tell_pilot(&mut self, id: CharacterId, report: &MoveReport, is_the_hosts: bool) {
        if self.try_pilot(id).is_some()
            && let Some(pilot) = &mut self.pilots[id.index() as usize]
        {
            pilot.controller.absorb(report);
            pilot.was_moved = is_the_hosts;
        }
    }

    pub(crate) fn drive_pilots(
        &mut self,
        workspace: &mut PilotWorkspace,
        movers: &mut WorkspacePool,
        dt: f64,
    ) {
        workspace.clear();
        if self.pilots.is_empty() {
            return;
        }
        let PilotWorkspace { order, moves, reports, places } = workspace;
        let piloted = self.characters.iter().filter(|&(id, _)| self.try_pilot(id).is_some());
        order.extend(
            piloted.map(|(id, entry)| {
                (rank(self.dynamics.try_body(entry.body()).and_then(|body| body.key())), id)
            }),
        );
        order.sort_unstable();
        places.resize(self.pilots.len(), 0);
        for (_, id) in order.drain(..) {
            if let Some(pilot) = &mut self.pilots[id.index() as usize]
                && !std::mem::take(&mut pilot.was_moved)
                && self.characters[id].enabled
                && let Ok(request) = pilot.controller.plan(pilot.input, dt)
            {
                places[id.index() as usize] = moves.len();
                moves.push((id, request.with_options_of(&pilot.options)));
            }
        }
        self.make_moves(movers, moves, reports);
        for ((id, _), report) in moves.iter().zip(&*reports) {
            report.iter().for_each(|report| self.tell_pilot(*id, report, false));
        }
    }

    pub(crate) fn load_pilots(&self) -> Result<(), Malformed> {
        for (pilot, index) in
            self.pilots.iter().zip(0..).filter_map(|(pilot, index)| Some((pilot.as_ref()?, index)))
        {
            Malformed::unless(self.characters.at(index).is_some(), "a controller has no character")?;
            pilot.controller.check()?;
            pilot.input.checked()?;
        }
        Ok(())
    }
}
