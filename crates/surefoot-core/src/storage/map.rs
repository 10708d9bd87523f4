use std::fmt;

use triomphe::Arc;

/// Each level of the trie takes this many bits of a key's scatter.
const BITS: u32 = 4;
const FAN_OUT: usize = 1 << BITS;
/// A list longer than this splits into a branch.
const MAX_LIST: usize = 8;

/// A key of a [`PagedMap`].
pub trait MapKey: Copy + Ord {
    /// Well-mixed bits. They decide only where an entry is kept.
    fn scatter(self) -> u64;
}

impl MapKey for u64 {
    #[inline]
    fn scatter(self) -> u64 {
        let mixed = self.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 32
    }
}

impl MapKey for [i32; 3] {
    #[inline]
    fn scatter(self) -> u64 {
        self.iter().fold(0_u64, |bits, &part| (bits ^ u64::from(part as u32)).scatter())
    }
}

#[derive(Clone)]
enum Node<K, V> {
    List(Vec<(K, V)>),
    Branch([Option<Arc<Self>>; FAN_OUT]),
}

/// A map whose clones share all but the way to each changed entry.
#[derive(Clone)]
pub struct PagedMap<K, V> {
    root: Option<Arc<Node<K, V>>>,
    len: usize,
}

fn fork(key: impl MapKey, shift: u32) -> usize {
    (key.scatter() >> shift) as usize % FAN_OUT
}

impl<K: MapKey, V: Clone> PagedMap<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        let (mut node, mut bits) = (self.root.as_deref()?, key.scatter());
        loop {
            match node {
                Node::List(entries) => {
                    return entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1);
                }
                Node::Branch(children) => node = children[bits as usize % FAN_OUT].as_deref()?,
            }
            bits >>= BITS;
        }
    }

    /// Sets an entry, and returns the value that it had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let entries = Self::list_mut(&mut self.root, key, 0);
        if let Some(entry) = entries.iter_mut().find(|entry| entry.0 == key) {
            return Some(std::mem::replace(&mut entry.1, value));
        }
        entries.push((key, value));
        self.len += 1;
        None
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        self.get(key)?;
        let entries = Self::list_mut(&mut self.root, key, 0);
        let place = entries.iter().position(|entry| entry.0 == key)?;
        self.len -= 1;
        Some(entries.swap_remove(place).1)
    }

    /// Visits every entry, in an order that depends on the map's past.
    pub fn for_each<'a>(&'a self, mut visit: impl FnMut(K, &'a V)) {
        fn descend<'a, K: Copy, V>(node: &'a Node<K, V>, visit: &mut impl FnMut(K, &'a V)) {
            match node {
                Node::List(entries) => entries.iter().for_each(|(key, value)| visit(*key, value)),
                Node::Branch(children) => children.iter().flatten().for_each(|child| descend(child, visit)),
            }
        }
        if let Some(root) = &self.root {
            descend(root, &mut visit);
        }
    }

    /// Every entry, in the order of the keys.
    pub fn sorted(&self) -> Vec<(K, &V)> {
        let mut entries = Vec::with_capacity(self.len);
        self.for_each(|key, value| entries.push((key, value)));
        entries.sort_unstable_by_key(|entry| entry.0);
        entries
    }

    fn list_mut(slot: &mut Option<Arc<Node<K, V>>>, key: K, shift: u32) -> &mut Vec<(K, V)> {
        let node = Arc::make_mut(slot.get_or_insert_with(|| Arc::new(Node::List(Vec::new()))));
        if let Node::List(entries) = node
            && entries.len() > MAX_LIST
            && shift < u64::BITS
        {
            let mut children: [Option<Arc<Node<K, V>>>; FAN_OUT] = Default::default();
            for (key, value) in entries.drain(..) {
                Self::list_mut(&mut children[fork(key, shift)], key, shift + BITS).push((key, value));
            }
            *node = Node::Branch(children);
        }
        match node {
            Node::List(entries) => entries,
            Node::Branch(children) => Self::list_mut(&mut children[fork(key, shift)], key, shift + BITS),
        }
    }
}

impl<K, V> Default for PagedMap<K, V> {
    fn default() -> Self {
        Self { root: None, len: 0 }
    }
}

impl<K: MapKey + fmt::Debug, V: Clone + fmt::Debug> fmt::Debug for PagedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.sorted()).finish()
    }
}
