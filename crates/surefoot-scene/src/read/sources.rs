//! The hulls and meshes that a scene names, each kept and decomposed once however many colliders use it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use surefoot_collision::{DecomposeOptions, Shape};
use surefoot_core::{StateHash, hash};

use crate::{Level, LevelOptions, Selection};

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

/// An `OpenLevel` that reads each file once, and builds each selection of it once.
pub(crate) fn remembering<E: Display>(
    open: impl Fn(&str, LevelOptions) -> Result<Level, E>,
) -> impl Fn(&str, LevelOptions, &Selection) -> Result<Vec<Shape>, String> {
    let opened = RefCell::new(BTreeMap::new());
    move |file, options, selection| {
        let mut opened = opened.borrow_mut();
        let (level, selections) = opened
            .entry((file.to_owned(), options.up as u8, options.scale.to_bits()))
            .or_insert_with(|| (open(file, options).map_err(|error| error.to_string()), BTreeMap::new()));
        let build = || {
            let chosen = level
                .as_ref()?
                .select(selection)
                .map_err(|error| error.in_file(file.as_ref()).to_string())?;
            chosen.shapes().map_err(|error| format!("{file}: {error}"))
        };
        selections.entry(selection.clone()).or_insert_with(build).clone()
    }
}
