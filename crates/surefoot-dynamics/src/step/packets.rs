//! Lets colliders that are near each other share one search of a tree, which is most of what a search costs.
//!
//! How they are grouped decides no result.

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;
use surefoot_collision::internal::Group;
use surefoot_collision::{Collider, Mobility};
use surefoot_core::internal::Each;
use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Aabb, Vec3, max, min};
use wide::f32x4;

use super::awake_set::AwakeBody;
use super::scene::Scene;
use crate::tolerances::{CONTACT_MARGIN, MAX_STRAY};

const MAX_PACKET: usize = 16;
/// A packet lies in one cell, which is this many mean radii and a metre wide.
const CELL_RADII: f64 = 4.0;
/// Within a cell, colliders are in order of their place to this many bits an axis.
const FINE_BITS: u32 = 3;

/// A collider, with what the test of a pair needs first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Party {
    pub bounds: Aabb,
    pub id: ColliderId,
    pub body: BodyId,
    /// In the awake set.
    pub place: u32,
    pub is_dynamic: bool,
}

impl Party {
    #[inline]
    fn new(scene: Scene<'_>, id: ColliderId, collider: &Collider) -> Self {
        let (body, is_dynamic) = (collider.body(), collider.owner().mobility == Mobility::Dynamic);
        Self { bounds: collider.bounds(), id, body, place: scene.awake.place(body), is_dynamic }
    }
}

#[derive(Debug, Default)]
pub(super) struct Packets {
    /// Each with its mask.
    seekers: Vec<(Party, u64)>,
    /// Each seeker's place on a curve through space, and its index.
    order: Vec<(u64, u32)>,
    found: Vec<Party>,
    /// Their bounds, four at a time.
    lanes: Vec<Corners>,
}

/// Of four boxes, from a point near them, as the least x, y and z and then minus the greatest. Rounding keeps the order of
/// numbers, so two boxes that meet still do.
type Corners = [f32x4; 6];

#[inline(always)]
fn corners(bounds: &Aabb, origin: Vec3) -> [f32; 6] {
    let (low, high) = (bounds.min - origin, origin - bounds.max);
    [low.x, low.y, low.z, high.x, high.y, high.z].each(|value| value as f32)
}

/// A bit for each of four boxes that may meet one more.
#[inline(always)]
fn meeting(four: &Corners, other: &Corners) -> u32 {
    let meets = |axis: usize| four[axis].simd_le(-other[axis + 3]) & four[axis + 3].simd_le(-other[axis]);
    (meets(0) & meets(1) & meets(2)).to_bitmask()
}

impl Packets {
    /// Visits each collider of some awake bodies with each other that it may reach, in no fixed order.
    pub fn search(&mut self, scene: Scene<'_>, places: Range<usize>, mut visit: impl FnMut(&Party, &Party)) {
        meet_characters(scene, places.clone(), &mut visit);
        self.list_seekers(scene, places);
        let Self { seekers, order, found, lanes } = self;
        for packet in order
            .chunk_by(|a, b| a.0 >> (3 * FINE_BITS) == b.0 >> (3 * FINE_BITS))
            .flat_map(|cell| cell.chunks(MAX_PACKET))
        {
            for group in Group::SOLID.into_iter().filter(|&group| scene.colliders.has_any(group)) {
                let members = packet.iter().map(|&(_, index)| &seekers[index as usize]);
                let members: SmallVec<[_; MAX_PACKET]> = members
                    .filter_map(|(own, mask)| Some((own, *mask, region(scene, own, group)?)))
                    .collect();
                let (all, mask) = members.iter().fold((Aabb::EMPTY, 0), |(all, masks), (_, mask, region)| {
                    (all.union(region), masks | mask)
                });
                found.clear();
                lanes.clear();
                let _ = scene.colliders.search(group, &all, mask, |id, collider| {
                    if found.len() % 4 == 0 {
                        lanes.push([f32x4::splat(f32::INFINITY); 6]);
                    }
                    let four = lanes[found.len() / 4].iter_mut().zip(corners(&collider.bounds(), all.min));
                    four.for_each(|(lanes, value)| lanes.as_mut_array()[found.len() % 4] = value);
                    found.push(Party::new(scene, id, collider));
                    ControlFlow::Continue(())
                });
                for (own, _, region) in members.iter().take_while(|_| !found.is_empty()) {
                    let wanted = corners(region, all.min).each(f32x4::splat);
                    for (four, parties) in lanes.iter().zip(found.chunks(4)) {
                        let mut met = meeting(four, &wanted);
                        while let Some(other) = parties.get(met.trailing_zeros() as usize) {
                            met &= met - 1;
                            if other.body != own.body && region.intersects(&other.bounds) {
                                visit(own, other);
                            }
                        }
                    }
                }
            }
        }
    }

    fn list_seekers(&mut self, scene: Scene<'_>, places: Range<usize>) {
        let awake = scene.awake;
        self.seekers.clear();
        let mut radii = 0.0;
        for place in places.filter(|&place| awake.bodies[place].searches) {
            self.seekers.extend(solids(scene, place));
            radii += min(awake.bodies[place].radius, 2.0);
        }
        let cell = 1.0 + CELL_RADII * radii / max(self.seekers.len() as f64, 1.0);
        let origin = self.seekers.first().map_or(Vec3::ZERO, |(first, _)| first.bounds.min);
        self.order.clear();
        self.order.extend(self.seekers.iter().zip(0..).map(|((own, _), index)| {
            // What is large or fast would widen everyone's search, and gets a cell of its own.
            let is_alone = (own.bounds.max - own.bounds.min).max_element()
                + awake.bodies[own.place as usize].travel
                > cell;
            let code = z_order((own.bounds.min - origin) * (f64::from(1 << FINE_BITS) / cell));
            (if is_alone { 1 << 63 | u64::from(index) << (3 * FINE_BITS) } else { code }, index)
        }));
        self.order.sort_unstable_by_key(|&(code, _)| code);
    }
}

/// Characters move between steps and tell nobody, so even a body at rest must be held against them. The fewer search.
fn meet_characters(scene: Scene<'_>, places: Range<usize>, visit: &mut impl FnMut(&Party, &Party)) {
    let Scene { colliders, awake, .. } = scene;
    let is_quiet = |place: usize| places.contains(&place) && !awake.bodies[place].searches;
    let near = |group: Group, party: &Party, visit: &mut dyn FnMut(Party)| {
        let _ = colliders.search(
            group,
            &party.bounds.grown(CONTACT_MARGIN + MAX_STRAY),
            u64::MAX,
            |id, other| {
                visit(Party::new(scene, id, other));
                ControlFlow::Continue(())
            },
        );
    };
    match colliders.count(Group::Characters) {
        0 => {}
        count if count < places.len() => {
            let everywhere = Aabb::new(Vec3::splat(f64::MIN), Vec3::splat(f64::MAX));
            let _ = colliders.search(Group::Characters, &everywhere, u64::MAX, |id, character| {
                let character = Party::new(scene, id, character);
                near(Group::Moving, &character, &mut |own| {
                    if is_quiet(own.place as usize) {
                        visit(&own, &character);
                    }
                });
                ControlFlow::Continue(())
            });
        }
        _ => {
            for (own, _) in
                places.clone().filter(|&place| is_quiet(place)).flat_map(|place| solids(scene, place))
            {
                near(Group::Characters, &own, &mut |character| visit(&own, &character));
            }
        }
    }
}

/// The colliders of an awake body that block, each with its mask.
#[inline]
fn solids(scene: Scene<'_>, place: usize) -> impl Iterator<Item = (Party, u64)> {
    let all = scene.dynamics.bodies[scene.awake.ids[place]]
        .colliders
        .iter()
        .map(move |&id| (id, &scene.colliders[id]));
    all.filter(|(_, own)| !own.def().sensor)
        .map(move |(id, own)| (Party::new(scene, id, own), own.def().mask))
}

/// Where a collider looks for those of a group, if it does.
#[inline]
fn region(scene: Scene<'_>, own: &Party, group: Group) -> Option<Aabb> {
    let AwakeBody { shift, swing, travel, .. } = scene.awake.bodies[own.place as usize];
    let their_travel = match group {
        // Of two awake bodies the faster finds the other, which therefore travels no further than it does.
        Group::Moving => max(min(travel, scene.awake.greatest_travels[1]), MAX_STRAY),
        _ if own.is_dynamic => 0.0,
        _ => return None,
    };
    Some(own.bounds.grown(CONTACT_MARGIN + swing + their_travel).swept(shift))
}

/// Interleaves the low 21 bits of each coordinate.
#[inline]
fn z_order(place: Vec3) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    let spread = |value: f64| {
        STEPS.iter().fold(value as i64 as u64 & 0x1f_ffff, |bits, &(by, mask)| (bits | bits << by) & mask)
    };
    spread(place.x) | spread(place.y) << 1 | spread(place.z) << 2
}
