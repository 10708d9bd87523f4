use surefoot::prelude::*;

use crate::settings::{DT, SUBSTEPS};
use crate::{Block, Description, Engine, Moved};

const LEVEL: u64 = 1;
const CHARACTERS: u64 = 2;
const SOUND: &str = "the scenes give Surefoot no cause to refuse";

/// Surefoot, driven through the facade's [`World`].
pub struct SurefootEngine {
    /// The world, for measurements that add to it.
    pub world: World,
    /// The characters, in the order of the description.
    pub characters: Vec<CharacterId>,
    boxes: Vec<BodyId>,
}

impl SurefootEngine {
    fn try_build(description: &Description) -> surefoot::Result<Self> {
        let mut world = World::default();
        if let Some(mesh) = &description.mesh {
            let shape = Shape::mesh(mesh.vertices.iter().copied(), mesh.triangles.iter().copied())?;
            world.create_body(BodyDef::fixed().with_shape(shape))?;
        }
        let mut boxes = Vec::new();
        for &Block { half_extents, position, yaw, dynamic } in &description.blocks {
            let body = if dynamic { BodyDef::dynamic().with_can_sleep(false) } else { BodyDef::fixed() };
            let collider = ColliderDef::new(Shape::cuboid(half_extents)?).with_density(description.density);
            let id = world.create_body(
                body.at(position).with_rotation(Quat::from_rotation_y(yaw)).with_collider(collider),
            )?;
            boxes.extend(dynamic.then_some(id));
        }
        let mut def = CharacterDef::default().with_layers(CHARACTERS);
        def.settings.mask = if description.characters_block { LEVEL | CHARACTERS } else { LEVEL };
        if !description.characters_push {
            def.settings.push_max_mass_ratio = 0.0;
        }
        let characters =
            description.characters.iter().map(|&position| world.create_character(def.at(position)));
        Ok(Self { characters: characters.collect::<Result<_, _>>()?, world, boxes })
    }
}

impl Engine for SurefootEngine {
    const NAME: &'static str = "Surefoot";
    type Snapshot = Snapshot;

    fn build(description: &Description) -> Self {
        // One thread, unless a caller installs a pool of its own. Only the first call can set this.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(1).build_global();
        Self::try_build(description).expect(SOUND)
    }

    fn position(&self, character: usize) -> [f64; 3] {
        self.world.character(self.characters[character]).expect(SOUND).position().into()
    }

    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved {
        let report = self.world.move_character(self.characters[character], displacement).expect(SOUND);
        Moved { grounded: report.is_grounded(), ceiling: report.hit_ceiling }
    }

    fn step(&mut self) {
        self.world.step(DT, SUBSTEPS).expect(SOUND);
    }

    fn save(&mut self) -> Snapshot {
        self.world.snapshot()
    }

    fn restore(&mut self, snapshot: Snapshot) {
        self.world.restore(&snapshot);
    }

    fn body_positions(&self) -> Vec<[f64; 3]> {
        self.boxes.iter().map(|&id| self.world.body(id).expect(SOUND).position().into()).collect()
    }
}
