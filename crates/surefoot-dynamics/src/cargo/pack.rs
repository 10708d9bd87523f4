use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use surefoot_collision::Colliders;
use surefoot_core::internal::Renaming;
use surefoot_core::{BodyId, ColliderId, ConstraintId, JointId};

use super::{Cargo, Packing};
use crate::Dynamics;
use crate::body::Drive;
use crate::contact::Contact;
use crate::link::Link;
use crate::sleep::IslandLink;

impl Dynamics {
    /// Copies living bodies, given in the order of their keys.
    #[doc(hidden)]
    pub fn pack<'a>(&'a self, colliders: &'a Colliders, ids: &[BodyId]) -> (Cargo, Packing<'a>) {
        let own_colliders = Vec::from_iter(
            ids.iter().flat_map(|&id| BTreeSet::from_iter(self.bodies[id].colliders.iter().copied())),
        );
        let mut names = Packing {
            dynamics: self,
            colliders,
            own_bodies: ids.iter().copied().zip((0..).map(BodyId::from_bits)).collect(),
            own_colliders: own_colliders.iter().copied().zip((0..).map(ColliderId::from_bits)).collect(),
            landmarks: BTreeMap::new(),
        };
        let mut cargo = Cargo {
            bodies: Vec::new(),
            colliders: own_colliders.iter().map(|&id| colliders[id].def().clone()).collect(),
            joints: Vec::new(),
            constraints: Vec::new(),
            contacts: Vec::new(),
            ignored: Vec::new(),
        };
        let links = self.pack_links(ids, &mut cargo, &mut names);
        let islands = self.islands_of(ids);
        for id in ids {
            let mut body = self.bodies[*id].clone();
            body.colliders.iter_mut().for_each(|id| *id = names.collider(*id));
            body.links.iter_mut().for_each(|link| *link = links[link]);
            body.island =
                islands.get(id).map(|&first| IslandLink { next: names.body(first), contacts: None });
            if let Drive::Placed { passes: Some(ground) } = &mut body.drive {
                *ground = names.body(*ground);
            }
            cargo.bodies.push(body);
        }

        let own = BTreeSet::from_iter(ids);
        let concerns_them = |pair: &[BodyId; 2]| pair.iter().any(|id| own.contains(id));
        let resting = islands.keys().flat_map(|&id| self.resting_contacts_of(id));
        let contacts = self.contacts.iter().chain(resting).filter(|contact| concerns_them(&contact.bodies));
        cargo.contacts.extend(contacts.filter_map(|contact| contact.renamed(&mut names)));
        cargo.contacts.sort_unstable_by_key(|contact| (contact.pair, contact.patch));
        let ignored = self.ignored.pairs().into_iter().filter(concerns_them);
        cargo.ignored.extend(ignored.map(|pair| pair.map(|id| names.body(id))));
        cargo.ignored.sort_unstable();
        (cargo, names)
    }

    /// Copies the bodies' joints and constraints, and returns what the cargo calls each.
    fn pack_links(&self, ids: &[BodyId], cargo: &mut Cargo, names: &mut Packing<'_>) -> BTreeMap<Link, Link> {
        let key = |link| if let Link::Joint(id) = link { self.joints[id].def.key } else { None };
        let links = ids.iter().flat_map(|&id| &self.bodies[id].links).map(|&link| (key(link), link));
        let pack = |(_, link)| match link {
            Link::Joint(id) => {
                let mut joint = self.joints[id].clone();
                let def = &mut joint.def;
                (def.body, def.other) = (names.body(def.body), def.other.map(|id| names.body(id)));
                cargo.joints.push(joint);
                (link, Link::Joint(JointId::from_bits(cargo.joints.len() as u64 - 1)))
            }
            Link::Constraint(id) => {
                let mut constraint = self.constraints[id].clone();
                let def = &mut constraint.def;
                (def.body, def.other) = (names.body(def.body), def.other.map(|id| names.body(id)));
                cargo.constraints.push(constraint);
                (link, Link::Constraint(ConstraintId::from_bits(cargo.constraints.len() as u64 - 1)))
            }
        };
        BTreeSet::from_iter(links).into_iter().map(pack).collect()
    }

    /// Every sleeper in an island with one of these, and the first of these in that island.
    fn islands_of(&self, ids: &[BodyId]) -> BTreeMap<BodyId, BodyId> {
        let mut islands = BTreeMap::new();
        for &first in ids {
            let mut id = first;
            while let Some(island) = self.bodies[id].island.filter(|_| !islands.contains_key(&id)) {
                islands.insert(id, first);
                id = island.next;
            }
        }
        islands
    }

    fn resting_contacts_of(&self, id: BodyId) -> impl Iterator<Item = &Contact> {
        let first = self.bodies[id].island.and_then(|island| island.contacts);
        successors(first, |&id| self.resting[id].next).map(|id| &self.resting[id].contact)
    }
}
