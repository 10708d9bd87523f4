//! The hulls and meshes that a scene names, each kept and decomposed once however many colliders use it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use surefoot_collision::{DecomposeOptions, Shape};
use surefoot_core::{StateHash, hash};

use super::OpenLevel;
use crate::LevelOptions;

#[derive(Default)]
pub(crate) struct Sources {
    shapes: BTreeMap<StateHash, Shape>,
    hulls: BTreeMap<(StateHash, u32, u32, u64), Vec<Shape>>,
}

impl Sources {
    /// The first shape that was equal to this one.
    pub fn shared(&mut self, shape: Shape) -> Shape {
        self.shapes.entry(hash(&shape)).or_insert(shape).clone()
    }

    pub fn decomposed(
        &mut self,
        mesh: &Shape,
        options: DecomposeOptions,
    ) -> surefoot_core::Result<Vec<Shape>> {
        let key = (hash(mesh), options.max_hulls, options.resolution, options.concavity.to_bits());
        let hulls = self.hulls.entry(key).or_default();
        if hulls.is_empty() {
            *hulls = mesh.decompose(options)?;
        }
        Ok(hulls.clone())
    }
}

/// As `open`, but it reads each file once.
pub(super) fn remembering(open: OpenLevel<'_>) -> impl Fn(&str, LevelOptions) -> Result<Shape, String> {
    let opened = RefCell::new(BTreeMap::new());
    move |file, options| {
        let key = (file.to_owned(), options.up as u8, options.scale.to_bits());
        opened.borrow_mut().entry(key).or_insert_with(|| open(file, options)).clone()
    }
}
