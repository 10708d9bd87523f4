use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use surefoot_collision::Colliders;
use surefoot_collision::internal::Group;
use surefoot_core::internal::{NO_BODY, Renaming};
use surefoot_core::{BodyId, ColliderId, ConstraintId, JointId, Malformed};

use super::{Cargo, Unpacking};
use crate::Dynamics;
use crate::body::Drive;
use crate::link::{Ends, Link};
use crate::validate::{validate_body, validate_contact, validate_joint};

type Result<T = ()> = std::result::Result<T, Malformed>;

/// The items with their places, in the order in which they must be inserted for their ids to ascend.
fn in_turn<I: Ord + Copy, T>(next_ids: impl Iterator<Item = I>, items: &[T]) -> Vec<(usize, &T)> {
    let ids = Vec::from_iter(next_ids.take(items.len()));
    let mut sorted = ids.clone();
    sorted.sort_unstable();
    ids.iter().map(|id| sorted.partition_point(|it| it < id)).map(|place| (place, &items[place])).collect()
}

impl Dynamics {
    /// Adds a cargo, which may be hostile, and returns its bodies' ids. An error leaves both stores half changed.
    #[doc(hidden)]
    pub fn unpack(
        &mut self,
        colliders: &mut Colliders,
        cargo: &Cargo,
        names: &mut Unpacking,
    ) -> Result<Vec<BodyId>> {
        let ids = self.unpack_bodies(cargo, names)?;
        self.unpack_colliders(colliders, cargo, &ids, names)?;
        self.unpack_links(cargo, &ids, names)?;
        for pair in cargo.ignored.iter().map(|pair| pair.map(|id| names.body(id))) {
            if !pair.contains(&NO_BODY) && pair[0] != pair[1] {
                self.ignored.set(pair, true);
            }
        }

        let mut has_lost_a_neighbor = false;
        for contact in &cargo.contacts {
            validate_contact(contact)?;
            let renamed = contact.renamed(names);
            has_lost_a_neighbor |= renamed.is_none() && contact.touching;
            self.contacts.make_mut().extend(renamed);
        }
        self.unpack_islands(cargo, &ids);
        if has_lost_a_neighbor || self.meets_a_stranger(colliders, &ids, names) {
            ids.iter().for_each(|&id| self.disturb(colliders, id));
        }
        Ok(ids)
    }

    fn unpack_bodies(&mut self, cargo: &Cargo, names: &mut Unpacking) -> Result<Vec<BodyId>> {
        self.bodies.check_room(cargo.bodies.len())?;
        let ids = Vec::from_iter(self.bodies.next_ids().take(cargo.bodies.len()));
        names.bodies.extend((0..).map(BodyId::from_bits).zip(ids.iter().copied()));
        for (packed, &id) in cargo.bodies.iter().zip(&ids) {
            validate_body(packed)?;
            Malformed::unless(packed.key.is_some(), "a body has no key")?;
            self.body_keys.check_free(packed.key)?;
            let mut body = packed.clone();
            (body.colliders, body.links, body.island) = Default::default();
            if let Drive::Placed { passes: Some(ground) } = &mut body.drive {
                *ground = names.body(*ground);
            }
            self.awake.extend(body.is_awake().then_some(id));
            self.body_keys.insert(body.key, id);
            self.bodies.insert(body);
        }
        Ok(ids)
    }

    fn unpack_colliders(
        &mut self,
        colliders: &mut Colliders,
        cargo: &Cargo,
        ids: &[BodyId],
        names: &mut Unpacking,
    ) -> Result {
        let listed = cargo
            .bodies
            .iter()
            .zip(ids)
            .flat_map(|(body, &id)| body.colliders.iter().map(move |&it| (it, id)));
        let mut owners = Vec::from_iter(listed);
        owners.sort_unstable();
        let all = (0..cargo.colliders.len() as u64).map(ColliderId::from_bits);
        Malformed::unless(all.eq(owners.iter().map(|it| it.0)), "a collider is not on one body")?;
        for (place, def) in in_turn(colliders.next_ids(), &cargo.colliders) {
            let (name, owner) = owners[place];
            self.bodies[owner].body_type.check_shape(&def.shape)?;
            names.colliders.insert(name, self.bodies[owner].attach(owner, colliders, def.clone())?);
        }
        for (packed, &id) in cargo.bodies.iter().zip(ids) {
            let body = &mut self.bodies[id];
            body.colliders = packed.colliders.iter().map(|&name| names.collider(name)).collect();
            body.place(colliders, packed.pose);
        }
        Ok(())
    }

    fn unpack_links(&mut self, cargo: &Cargo, ids: &[BodyId], names: &mut Unpacking) -> Result {
        self.joints.check_room(cargo.joints.len())?;
        self.constraints.check_room(cargo.constraints.len())?;
        let mut find = |Ends(body, other)| {
            let ends = Ends(names.body(body), other.map(|id| names.body(id)));
            let is_whole = ends.iter().all(|id| id != NO_BODY);
            Malformed::unless(is_whole, "an object is joined to a body that this world lacks")
                .map(|()| (ends.0, ends.1))
        };
        let mut old_names = BTreeMap::new();
        for (place, packed) in in_turn(self.joints.next_ids(), &cargo.joints) {
            let mut joint = packed.clone();
            (joint.def.body, joint.def.other) = find(joint.def.ends())?;
            validate_joint(&joint)?;
            self.joint_keys.check_free(joint.def.key)?;
            self.joint_keys.insert(joint.def.key, self.joints.next_id());
            old_names.insert(
                Link::Joint(self.joints.insert(joint)),
                Link::Joint(JointId::from_bits(place as u64)),
            );
        }
        for (place, packed) in in_turn(self.constraints.next_ids(), &cargo.constraints) {
            let mut constraint = packed.clone();
            (constraint.def.body, constraint.def.other) = find(constraint.def.ends())?;
            constraint.def = constraint.def.checked()?;
            let name = Link::Constraint(ConstraintId::from_bits(place as u64));
            old_names.insert(Link::Constraint(self.constraints.insert(constraint)), name);
        }
        for &link in old_names.keys() {
            self.ends(link).iter().for_each(|id| self.bodies[id].links.push(link));
        }
        for (packed, &id) in cargo.bodies.iter().zip(ids) {
            let places = BTreeMap::from_iter(packed.links.iter().zip(0_usize..));
            self.bodies[id].links.sort_by_key(|link| places.get(&old_names[link]).copied());
        }
        Ok(())
    }

    fn unpack_islands(&mut self, cargo: &Cargo, ids: &[BodyId]) {
        let sleepers = cargo.bodies.iter().zip(ids).filter_map(|(body, &id)| Some((body.island?.next, id)));
        let mut sleepers = Vec::from_iter(sleepers);
        sleepers.sort_unstable();
        for island in sleepers.chunk_by(|a, b| a.0 == b.0) {
            for (sleeper, next) in island.iter().zip(island.iter().cycle().skip(1)) {
                self.put_to_sleep(sleeper.1, next.1);
            }
        }
        self.shelve_sleepers();
    }

    /// Whether one of these overlaps something that the cargo does not know of, and so would not look for.
    fn meets_a_stranger(&self, colliders: &Colliders, ids: &[BodyId], names: &Unpacking) -> bool {
        let known = BTreeSet::from_iter(names.bodies.values());
        let solids = ids.iter().flat_map(|&id| &self.bodies[id].colliders).map(|&id| &colliders[id]);
        solids.filter(|own| !own.def().sensor && own.is_enabled()).any(|own| {
            Group::SOLID.into_iter().any(|group| {
                let found = colliders.search(group, &own.bounds(), own.def().mask, |_, other| {
                    match !known.contains(&other.body()) && own.collides_with(other) && own.overlaps(other) {
                        true => ControlFlow::Break(()),
                        false => ControlFlow::Continue(()),
                    }
                });
                found.is_break()
            })
        })
    }
}
