//! Sorts contacts into batches, and runs each pass over them.

use super::batch::{Batch, Response, Twist};
use super::lanes::{Lanes, MAX_LANES};
use super::{Outcome, SINK, StepContext, Touch, WORLD};

/// Contacts of one colour share no dynamic body. The last colour takes what fits no other, one to a batch.
const COLOURS: usize = 33;
/// A box that lands flat needs a few passes for its four corners to leave equally fast.
const BOUNCE_PASSES: usize = 8;

/// What the second body of a contact is. Contacts are solved in this order, so the world has the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    Dynamic,
    Kinematic,
    World,
}

/// A contact, by its index among the step's touches and the solver's slots of its bodies.
#[derive(Clone, Copy, Debug)]
struct Member {
    touch: u32,
    slots: [u32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Contacts<L> {
    /// For each kind of support, the members of each colour.
    colours: Vec<Vec<Member>>,
    /// For each body and kind of support, a bit for each colour that it is in.
    taken: Vec<[u32; 3]>,
    /// It never shrinks, because batches are large and are filled in place.
    batches: Vec<Batch<L>>,
    /// Where the batches of each kind of support end.
    ends: [usize; 3],
}

/// The members of each batch, with their kind of support.
fn groups(colours: &[Vec<Member>], width: usize) -> impl Iterator<Item = (usize, &[Member])> {
    colours.iter().enumerate().flat_map(move |(index, members)| {
        let width = if index % COLOURS == COLOURS - 1 { 1 } else { width };
        members.chunks(width).map(move |group| (index / COLOURS, group))
    })
}

impl<L: Lanes> Contacts<L> {
    pub fn clear(&mut self) {
        self.colours.resize_with(3 * COLOURS, Vec::new);
        self.colours.iter_mut().for_each(Vec::clear);
        self.taken.clear();
    }

    /// Gives a contact the first colour that its dynamic bodies are not in.
    #[inline]
    pub fn add(&mut self, touch: u32, slots: [u32; 2], support: Support) {
        let (first, kind) = (slots[0] as usize, support as usize);
        let second = if support == Support::Dynamic { slots[1] as usize } else { first };
        if self.taken.len() <= first.max(second) {
            self.taken.resize(first.max(second) + 1, [0; 3]);
        }
        let colour = (self.taken[first][kind] | self.taken[second][kind]).trailing_ones();
        let bit = 1_u32.checked_shl(colour).unwrap_or(0);
        self.taken[first][kind] |= bit;
        self.taken[second][kind] |= bit;
        self.colours[kind * COLOURS + colour as usize].push(Member { touch, slots });
    }

    pub fn prepare(
        &mut self,
        touches: &[Touch],
        responses: &[Response],
        velocities: &[Twist],
        context: &StepContext,
    ) {
        self.ends = [0; 3];
        for (index, (kind, members)) in groups(&self.colours, L::WIDTH).enumerate() {
            if index == self.batches.len() {
                self.batches.push(Batch::default());
            }
            let batch = &mut self.batches[index];
            // A spare lane repeats the first, and its results are thrown away.
            let lanes: [Member; MAX_LANES] =
                std::array::from_fn(|lane| *members.get(lane).unwrap_or(&members[0]));
            batch.read = [0, 1].map(|side| lanes.map(|member| member.slots[side]));
            batch.write = batch.read;
            batch.write.iter_mut().for_each(|side| side[members.len()..].fill(SINK));
            if kind != Support::Dynamic as usize {
                batch.write[1] = [SINK; MAX_LANES];
            }
            let own = lanes.map(|member| &touches[member.touch as usize]);
            if kind == Support::World as usize {
                debug_assert_eq!(batch.read[1], [WORLD; MAX_LANES]);
                batch.prepare::<false>(own, responses, velocities, context);
            } else {
                batch.prepare::<true>(own, responses, velocities, context);
            }
            self.ends[kind..].fill(index + 1);
        }
    }

    /// The batches whose second bodies move, and those on the world.
    fn split(&mut self) -> (&mut [Batch<L>], &mut [Batch<L>]) {
        self.batches[..self.ends[2]].split_at_mut(self.ends[1])
    }

    /// Order does not matter here, so it goes backward: it starts and ends where the cache is still warm.
    pub fn warm_start(&mut self, velocities: &mut [Twist]) {
        let (moving, fixed) = self.split();
        fixed.iter_mut().rev().for_each(|batch| batch.warm_start::<false>(velocities));
        moving.iter_mut().rev().for_each(|batch| batch.warm_start::<true>(velocities));
    }

    pub fn solve(&mut self, velocities: &mut [Twist], context: &StepContext) {
        let dynamic = self.ends[0];
        let (moving, fixed) = self.split();
        for (index, batch) in moving.iter_mut().enumerate() {
            batch.solve::<true>(
                velocities,
                context,
                if index < dynamic { context.contact } else { context.scenery },
            );
        }
        fixed.iter_mut().for_each(|batch| batch.solve::<false>(velocities, context, context.scenery));
    }

    pub fn relax(&mut self, velocities: &mut [Twist], drifts: &[Twist], context: &StepContext) {
        let (moving, fixed) = self.split();
        moving.iter_mut().for_each(|batch| batch.relax::<true>(velocities, drifts, context));
        fixed.iter_mut().for_each(|batch| batch.relax::<false>(velocities, drifts, context));
    }

    pub fn bounce(&mut self, velocities: &mut [Twist]) {
        let (moving, fixed) = self.split();
        if !moving.iter().chain(fixed.iter()).any(|batch| batch.bounces) {
            return;
        }
        for _ in 0..BOUNCE_PASSES {
            moving
                .iter_mut()
                .filter(|batch| batch.bounces)
                .for_each(|batch| batch.bounce::<true>(velocities));
            fixed
                .iter_mut()
                .filter(|batch| batch.bounces)
                .for_each(|batch| batch.bounce::<false>(velocities));
        }
    }

    /// Visits what each contact did, with its index among the step's touches.
    #[inline]
    pub fn for_each_outcome(&self, context: &StepContext, mut visit: impl FnMut(usize, Outcome)) {
        for ((_, members), batch) in groups(&self.colours, L::WIDTH).zip(&self.batches) {
            for (lane, member) in members.iter().enumerate() {
                visit(member.touch as usize, batch.outcome(lane, context));
            }
        }
    }
}
