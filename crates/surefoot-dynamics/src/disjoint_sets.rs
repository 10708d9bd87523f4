//! Union-find, for islands and for groups of joints.

/// A forest over the numbers from 0, in which each set's root is its least member.
#[derive(Debug, Default)]
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    #[inline]
    pub fn join(&mut self, members: [u32; 2]) {
        let [a, b] = members.map(|member| self.root(member));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    #[inline]
    pub fn root(&mut self, member: u32) -> usize {
        let mut member = member as usize;
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }
}
