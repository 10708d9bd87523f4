//! Groups the awake bodies into islands, which sleep as one and are solved apart from each other.

/// A forest over the roster's places, in which each island's root is its first place.
#[derive(Debug, Default)]
pub(super) struct Islands {
    parents: Vec<u32>,
}

impl Islands {
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    #[inline]
    pub fn join(&mut self, places: [u32; 2]) {
        let [a, b] = places.map(|place| self.root(place));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    #[inline]
    pub fn root(&mut self, place: u32) -> usize {
        let mut place = place as usize;
        while self.parents[place] as usize != place {
            self.parents[place] = self.parents[self.parents[place] as usize];
            place = self.parents[place] as usize;
        }
        place
    }
}
