//! Tells which faces that cannot yield keep their distance from each other, and so cannot crush what is between them.

use surefoot_core::BodyId;
use surefoot_math::Vec3;

use super::awake_set::AwakeSet;
use super::narrow_phase::ContactEdge;
use crate::contact::Contact;
use crate::solver::Support;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Level,
    /// All machines that make this shift without turning, such as the cars of a train.
    Convoy(Vec3),
    Body(BodyId),
}

impl Holder {
    /// Of a contact whose second body is not dynamic.
    pub fn of(edge: &ContactEdge, contacts: &[Contact], awake: &AwakeSet) -> Self {
        if edge.support != Support::Kinematic {
            return Self::Level;
        }
        let alone = Self::Body(contacts[edge.contact as usize].bodies[1]);
        match awake.at(edge.places[1]) {
            // A press that has stopped inside a body must not push it through the deck.
            _ if edge.is_deep() => alone,
            Some(machine) if machine.turn == Vec3::ZERO => Self::Convoy(machine.shift),
            None if !edge.restless => Self::Convoy(Vec3::ZERO),
            _ => alone,
        }
    }
}
