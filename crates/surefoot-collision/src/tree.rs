//! The broad phase: a tree of bounding boxes in copy-on-write pages.
//!
//! It travels with a snapshot, so a restore rebuilds nothing, but it is a cache. Its shape depends on its
//! past, and so must never decide a result.

use std::ops::ControlFlow;

use smallvec::SmallVec;
use surefoot_core::internal::Pages;
use surefoot_math::Aabb;

use crate::shape::Region;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
struct Node {
    bounds: Aabb,
    /// All the layers below, so that a search skips what its mask leaves out.
    layers: u64,
    /// A leaf has `NONE` and its item.
    children: [u32; 2],
    /// In a free node, the next free one.
    parent: u32,
    leaves: u32,
}

impl Node {
    fn is_leaf(&self) -> bool {
        self.children[0] == NONE
    }
}

/// Half the surface area: how likely a search is to enter a box.
fn cost(bounds: &Aabb) -> f64 {
    let size = bounds.max - bounds.min;
    size.x * size.y + size.y * size.z + size.z * size.x
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: Pages<Node>,
    root: Option<u32>,
    first_free: Option<u32>,
}

impl Tree {
    pub fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    pub fn len(&self) -> usize {
        self.root.map_or(0, |root| self.node(root).leaves as usize)
    }

    /// All the layers that its items are on.
    #[inline]
    pub fn layers(&self) -> u64 {
        self.root.map_or(0, |root| self.node(root).layers)
    }

    /// Adds an item, and returns its leaf.
    pub fn insert(&mut self, item: u32, bounds: Aabb, layers: u64) -> u32 {
        let leaf = self.allocate(Node { bounds, layers, children: [NONE, item], parent: NONE, leaves: 1 });
        self.attach(leaf);
        leaf
    }

    pub fn remove(&mut self, leaf: u32) {
        self.detach(leaf);
        self.free(leaf);
    }

    pub fn relocate(&mut self, leaf: u32, bounds: Aabb) {
        self.detach(leaf);
        self.node_mut(leaf).bounds = bounds;
        self.attach(leaf);
    }

    #[inline]
    pub fn bounds(&self, leaf: u32) -> &Aabb {
        &self.node(leaf).bounds
    }

    /// Visits the items on any layer of `mask` whose boxes `region` reaches.
    #[inline]
    pub fn search(
        &self,
        region: &impl Region,
        mask: u64,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_met = |node: &Node| (node.layers & mask != 0) & region.reaches(&node.bounds);
        let mut waiting: SmallVec<[[u32; 2]; 48]> = SmallVec::new();
        let mut next =
            self.root.map(|root| self.node(root)).filter(|root| is_met(root)).map(|root| root.children);
        while let Some(children) = next {
            if children[0] == NONE {
                visit(children[1])?;
                next = waiting.pop();
                continue;
            }
            // Both at once, so that the two reads from memory overlap.
            let (left, right) = (self.node(children[0]), self.node(children[1]));
            next = match (is_met(left), is_met(right)) {
                (false, false) => waiting.pop(),
                (true, true) => {
                    let [first, second] = region.nearer_first([left, right], |node| node.bounds);
                    waiting.push(second.children);
                    Some(first.children)
                }
                (in_left, _) => Some(if in_left { left.children } else { right.children }),
            };
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let Some(index) = self.first_free else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        self.first_free =
            Some(std::mem::replace(self.node_mut(index), node).parent).filter(|&next| next != NONE);
        index
    }

    fn free(&mut self, index: u32) {
        self.node_mut(index).parent = self.first_free.replace(index).unwrap_or(NONE);
    }

    fn attach(&mut self, leaf: u32) {
        let Some(root) = self.root else {
            self.node_mut(leaf).parent = NONE;
            self.root = Some(leaf);
            return;
        };
        let sibling = self.best_sibling(root, &self.node(leaf).bounds);
        let above = self.node(sibling).parent;
        let joint = self.allocate(Node { children: [sibling, leaf], ..Node::default() });
        self.replace_child(above, sibling, joint);
        self.node_mut(sibling).parent = joint;
        self.node_mut(leaf).parent = joint;
        self.refit_upward(joint, true);
    }

    fn detach(&mut self, leaf: u32) {
        let joint = self.node(leaf).parent;
        if joint == NONE {
            self.root = None;
            return;
        }
        let &Node { children, parent: above, .. } = self.node(joint);
        self.replace_child(above, joint, children[usize::from(children[0] == leaf)]);
        self.free(joint);
        self.refit_upward(above, false);
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        self.node_mut(new).parent = parent;
        if parent == NONE {
            self.root = Some(new);
        } else {
            let children = &mut self.node_mut(parent).children;
            children[usize::from(children[1] == old)] = new;
        }
    }

    /// Goes down the way that adds least area, and returns the cheapest node on it to pair with.
    fn best_sibling(&self, root: u32, bounds: &Aabb) -> u32 {
        let own = cost(bounds);
        let (mut index, mut inherited) = (root, 0.0);
        let (mut best, mut best_cost) = (root, f64::MAX);
        loop {
            let node = self.node(index);
            let joined = cost(&node.bounds.union(bounds));
            // Ties go down and to the smaller side, so that equal boxes make a balanced tree.
            if joined + inherited <= best_cost {
                (best, best_cost) = (index, joined + inherited);
            }
            inherited += joined - cost(&node.bounds);
            if node.is_leaf() || inherited + own > best_cost {
                return best;
            }
            let [left, right] = node.children.map(|child| {
                let child = self.node(child);
                let joined = cost(&child.bounds.union(bounds));
                let least = if child.is_leaf() { joined } else { joined - cost(&child.bounds) + own };
                (least, (child.bounds.center() - bounds.center()).length_squared(), child.leaves)
            });
            index = node.children[usize::from(right < left)];
        }
    }

    fn refit_upward(&mut self, mut index: u32, rotate: bool) {
        while index != NONE {
            if rotate {
                self.rotate(index);
            }
            index = self.refit(index);
        }
    }

    /// Returns the parent.
    fn refit(&mut self, index: u32) -> u32 {
        let [left, right] = self.node(index).children.map(|child| self.node(child));
        let fitted =
            (left.bounds.union(&right.bounds), left.layers | right.layers, left.leaves + right.leaves);
        let node = self.node_mut(index);
        (node.bounds, node.layers, node.leaves) = fitted;
        node.parent
    }

    /// Exchanges a child with one of its sibling's children, if that saves area.
    fn rotate(&mut self, index: u32) {
        let [left, right] = self.node(index).children;
        let (mut best, mut best_saving) = (None, 0.0);
        for (sinking, host) in [(left, right), (right, left)] {
            let host_node = self.node(host);
            if host_node.is_leaf() {
                continue;
            }
            let [a, b] = host_node.children;
            for (rising, staying) in [(a, b), (b, a)] {
                let saving = cost(&host_node.bounds)
                    - cost(&self.node(sinking).bounds.union(&self.node(staying).bounds));
                if saving > best_saving {
                    (best, best_saving) = (Some((sinking, host, rising)), saving);
                }
            }
        }
        if let Some((sinking, host, rising)) = best {
            self.replace_child(index, sinking, rising);
            self.replace_child(host, rising, sinking);
            self.refit(host);
        }
    }
}

impl Clone for Tree {
    fn clone(&self) -> Self {
        Self { nodes: self.nodes.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        (self.root, self.first_free) = (source.root, source.first_free);
    }
}
