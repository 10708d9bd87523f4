use surefoot_collision::internal::WorkspacePool;
use surefoot_core::Result;
use surefoot_core::internal::check;
use surefoot_dynamics::internal::Guests;
use surefoot_dynamics::{ContactEvent, Dynamics, JointBreak, Workspace};

use crate::characters::{ContactWorkspace, PilotWorkspace, Rank, Rider};
use crate::sensors::SensorWorkspace;
use crate::{Command, SensorEvent, View, World};

/// What moves and steps work in, and the events of the last step. None of it is state.
#[derive(Debug, Default)]
pub(crate) struct WorldWorkspace {
    pub movers: WorkspacePool,
    pub pilots: PilotWorkspace,
    motor_order: Vec<(Rank, usize)>,
    contacts: ContactWorkspace,
    solver: Workspace,
    riders: Vec<Rider>,
    sensors: SensorWorkspace,
}

impl WorldWorkspace {
    pub fn clear_events(&mut self) {
        self.pilots.clear();
        self.solver.clear_events();
        self.sensors.events.clear();
    }
}

impl World {
    /// Runs the controllers and then the motors that the world owns, each in the order of their keys. It then advances
    /// the bodies by `dt` seconds, and takes characters along with their ground.
    ///
    /// More substeps, from 1 to 64, make stacks and joints stiffer; 4 suits most games at 60 Hz.
    pub fn step(&mut self, dt: f64, substeps: u32) -> Result<()> {
        let result = check::float_mode().and_then(|()| self.view.advance(&mut self.workspace, dt, substeps));
        self.conclude(result, || Command::Step { dt, substeps })?;
        if let Some(journal) = &mut self.journal {
            journal.end_tick(&self.view);
        }
        if let Some(reel) = &mut self.reel {
            reel.end_tick(&self.view);
        }
        Ok(())
    }

    /// The contacts between bodies that began or ended in the last step, in the same order on every peer.
    pub fn contact_events(&self) -> &[ContactEvent] {
        self.workspace.solver.contact_events()
    }

    /// The joints that broke in the last step, in the same order on every peer.
    pub fn broken_joints(&self) -> &[JointBreak] {
        self.workspace.solver.broken_joints()
    }

    /// The sensors that were entered or left in the last step or the moves before it, in the same order on
    /// every peer.
    pub fn sensor_events(&self) -> &[SensorEvent] {
        &self.workspace.sensors.events
    }
}

impl View {
    fn advance(&mut self, workspace: &mut WorldWorkspace, dt: f64, substeps: u32) -> Result<()> {
        Dynamics::check_step(dt, substeps)?;
        self.dynamics.check_pairs(&self.colliders)?;
        self.drive_pilots(&mut workspace.pilots, &mut workspace.movers, dt);
        let (movers, contacts) = (workspace.movers.get_mut(), &mut workspace.contacts);
        self.drive_motors(&mut workspace.motor_order, movers, dt);
        self.prepare_floatings(movers, dt);
        self.list_contacts(contacts);
        self.note_machines(contacts.least_yielded_to);
        self.list_riders(&mut workspace.riders, dt);
        self.brace_characters(contacts, movers, dt);
        self.note_awake_for_sensors();
        let guests = Guests { burdens: &self.burdens, passing: &contacts.passing };
        self.dynamics.advance(&mut self.colliders, &mut workspace.solver, guests, dt, substeps)?;
        self.unbrace_characters(contacts);
        self.measure_machines();
        self.carry_riders(&mut workspace.riders, dt);
        self.update_sensors(&mut workspace.sensors);
        Ok(())
    }
}
