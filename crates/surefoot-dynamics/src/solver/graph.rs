//! The constraint graph: contacts, joints and rows in colours, of which no two members share a dynamic body.

use surefoot_core::internal::Each;

use super::Support;

/// The colours that are shared out first come, first served. A body with more neighbours goes on in new ones.
const SHARED_COLOURS: u32 = u32::BITS;

/// A contact, by its index among the step's manifolds and the slots of its bodies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub touch: u32,
    pub slots: [u32; 2],
    pub point_count: u32,
}

#[derive(Debug, Default)]
pub(super) struct Colour {
    pub joints: Vec<u32>,
    pub contacts: Vec<Member>,
}

/// The colours that a body is in.
#[derive(Clone, Copy, Debug, Default)]
struct Taken {
    shared: u32,
    /// How many of the later colours it cannot join.
    later: u32,
}

/// The constraints with one kind of support.
#[derive(Debug, Default)]
struct Stage {
    /// It never shrinks, so that each keeps its memory.
    colours: Vec<Colour>,
    in_use: usize,
    taken: Vec<Taken>,
}

#[derive(Debug, Default)]
pub(super) struct Graph([Stage; 4]);

impl Graph {
    pub fn clear(&mut self) {
        for stage in &mut self.0 {
            for colour in &mut stage.colours[..std::mem::take(&mut stage.in_use)] {
                colour.joints.clear();
                colour.contacts.clear();
            }
            stage.taken.clear();
        }
    }

    /// Gives a constraint the first colour that its dynamic bodies are not in. One that has only one names it twice.
    #[inline]
    pub fn colour_for(&mut self, dynamic: [u32; 2], support: Support) -> &mut Colour {
        let (stage, [a, b]) = (&mut self.0[support as usize], dynamic.each(|slot| slot as usize));
        if stage.taken.len() <= a.max(b) {
            stage.taken.resize(a.max(b) + 1, Taken::default());
        }
        let mut colour = (stage.taken[a].shared | stage.taken[b].shared).trailing_ones();
        if colour < SHARED_COLOURS {
            [a, b].into_iter().for_each(|body| stage.taken[body].shared |= 1 << colour);
        } else {
            let later = stage.taken[a].later.max(stage.taken[b].later);
            [a, b].into_iter().for_each(|body| stage.taken[body].later = later + 1);
            colour += later;
        }
        stage.in_use = stage.in_use.max(colour as usize + 1);
        if stage.colours.len() < stage.in_use {
            stage.colours.resize_with(stage.in_use, Colour::default);
        }
        &mut stage.colours[colour as usize]
    }

    /// Order within a colour changes no result, and a batch is quickest if its contacts have equally many points.
    pub fn sort(&mut self) {
        let colours = self.0.iter_mut().flat_map(|stage| &mut stage.colours[..stage.in_use]);
        colours.for_each(|colour| colour.contacts.sort_unstable_by_key(|member| member.point_count.min(3)));
    }

    /// In the order in which they are solved.
    pub fn colours(&self) -> impl Iterator<Item = (Support, &Colour)> {
        let stages =
            [Support::Dynamic, Support::Kinematic, Support::Static, Support::Wedge].into_iter().zip(&self.0);
        stages.flat_map(|(support, stage)| {
            stage.colours[..stage.in_use].iter().map(move |colour| (support, colour))
        })
    }
}
