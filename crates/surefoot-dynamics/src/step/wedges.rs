//! Finds the bodies that are caught between two faces of the level, or of machines that move as one.
//!
//! Faces that nearly meet must push very hard to move a body a little. Two passes would not get there, and the body
//! would rebound as from a spring. So the solver goes over such contacts many times.

use surefoot_math::{Vec3, max, min};

use super::awake_set::AwakeSet;
use super::holder::Holder;
use super::narrow_phase::{ContactEdge, NarrowPhase};
use crate::solver::Support;
use crate::tolerances::HEAD_ON;

/// Faces that are parallel still undo an overlap at this share of the usual speed, which finds the middle between them.
const LEAST_PUSH_OUT_SHARE: f64 = 0.02;

#[derive(Debug, Default)]
pub(super) struct Wedges {
    /// For each body, the sum of the normals of what cannot yield, and how many they are.
    sums: Vec<(Vec3, f64)>,
    /// Edges that may be in a wedge, each after its first body's place.
    suspects: Vec<(u32, usize)>,
}

impl Wedges {
    pub fn mark(&mut self, narrow: &mut NarrowPhase, awake: &AwakeSet) {
        self.find_suspects(narrow, awake.len());
        let NarrowPhase { contacts, touches, edges, .. } = narrow;
        let holder = |edge: &ContactEdge| Holder::of(edge, contacts, awake);
        for own in self.suspects.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index) in own {
                let fellows = own.iter().filter(|other| holder(&edges[other.1]) == holder(&edges[index]));
                let normal = Vec3::from(touches[index].normal);
                let normals = fellows.map(|other| Vec3::from(touches[other.1].normal));
                let cosine = normals.clone().map(|other| normal.dot(other)).fold(0.0, min);
                let (sum, count) =
                    normals.fold((Vec3::ZERO, 0.0), |(sum, count), other| (sum + other, count + 1.0));
                // They squeeze it out faster than any of them pushes, by the inverse of this.
                let share = min(max(0.5 + 0.5 * cosine, 0.0).sqrt(), sum.length() / count);
                edges[index].is_wedged = share * share < 0.5 + 0.5 * HEAD_ON;
                touches[index].push_out *= max(share, LEAST_PUSH_OUT_SHARE) as f32;
            }
        }
    }

    fn find_suspects(&mut self, narrow: &NarrowPhase, bodies: usize) {
        let walls = || narrow.edges.iter().enumerate().filter(|(_, edge)| edge.support != Support::Dynamic);
        self.sums.clear();
        self.sums.resize(bodies, (Vec3::ZERO, 0.0));
        for (index, edge) in walls() {
            let (sum, count) = &mut self.sums[edge.places[0] as usize];
            (*sum, *count) = (*sum + narrow.touches[index].normal.into(), *count + 1.0);
        }
        // Two normals that are more than 107° apart add less than 1.2 to the sum.
        let cancels =
            |&(sum, count): &(Vec3, f64)| count > 1.0 && sum.length_squared() < (count - 0.8) * (count - 0.8);
        self.suspects.clear();
        let all = walls().map(|(index, edge)| (edge.places[0], index));
        self.suspects.extend(all.filter(|&(place, _)| cancels(&self.sums[place as usize])));
        self.suspects.sort_unstable();
    }
}
