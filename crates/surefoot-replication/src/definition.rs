//! All that a client needs to make something, apart from where it is.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use surefoot_character3d::FloatingSettings;
use surefoot_collision::{ColliderDef, Shape, ShapeKind, VoxelChunk, VoxelGrid};
use surefoot_core::internal::NO_BODY;
use surefoot_core::{BodyId, State};
use surefoot_dynamics::{AxisDrive, Body, BodyDef, BodyType, Joint, JointAxis, JointDef, JointKind};
use surefoot_kinematic::{CharacterDef, CharacterShape, ContactSettings};
use surefoot_math::{Pose, Vec3};
use surefoot_world::View;

use crate::error::Result;
use crate::message::Name;
use crate::patch::{Base, Patch};
use crate::{MAX_MESSAGE_SIZE, decode, encode};

/// Suits the small records that are patched here.
pub(crate) const BLOCK: usize = 8;

/// A plain box, a character, a hinge and a standing character's state, from which most records differ little. They are
/// part of the layout of messages, and so are kept as bytes.
pub(crate) static STOCK: LazyLock<Base> =
    LazyLock::new(|| Base::new(include_bytes!("stock.bin").to_vec(), BLOCK));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) enum Definition {
    /// Its voxel grids are empty: each chunk is sent by itself.
    Body(BodyDef),
    Character {
        def: CharacterDef,
        shape: CharacterShape,
        contact: ContactSettings,
        enabled: bool,
    },
    Floating {
        settings: FloatingSettings,
        added: Vec<ColliderDef>,
        enabled: bool,
    },
    Chunk(VoxelChunk),
    /// The keys stand for the ids in `def`.
    Joint {
        body: u64,
        other: Option<u64>,
        def: Box<JointDef>,
        drives: Vec<AxisDrive>,
    },
    Ignoring,
}

impl Definition {
    pub fn of_object(view: &View, id: BodyId, body: &Body) -> Self {
        let enabled = body.is_enabled();
        if let Some(character) = view.character_of(id).and_then(|id| view.character(id).ok()) {
            let mut def = CharacterDef::default();
            ((def.half_height, def.radius), def.settings) = (character.stance(), *character.settings());
            return Self::Character {
                def,
                shape: character.shape(),
                contact: *character.contact_settings(),
                enabled,
            };
        }
        if let Some(floating) = view.floating_of(id).and_then(|id| view.floating(id).ok()) {
            let added = body.colliders().iter().filter(|id| !floating.colliders().contains(id));
            let added = added.map(|&id| view.colliders()[id].def().clone()).collect();
            return Self::Floating { settings: *floating.settings(), added, enabled };
        }
        let mut def = body.def(view.colliders());
        (def.pose, def.velocity, def.angular_velocity, def.key) =
            (Pose::IDENTITY, Vec3::ZERO, Vec3::ZERO, None);
        for collider in &mut def.colliders {
            if let ShapeKind::Voxels(grid) = collider.shape.kind()
                && let Ok(empty) = VoxelGrid::new(grid.cell_size())
            {
                collider.shape = Shape::voxels(empty);
            }
        }
        Self::Body(def)
    }

    /// `None` if a client cannot know one of its bodies. A static one without a key stands for the world.
    pub fn of_joint(view: &View, joint: &Joint) -> Option<Self> {
        let (mut def, mut frames) = (*joint.def(), joint.frames());
        let (body, other) = (view.body(def.body).ok()?.key()?, def.other.and_then(|id| view.body(id).ok()));
        if let Some(other) = other.filter(|other| other.key().is_none()) {
            frames.other = (other.body_type() == BodyType::Static).then(|| other.pose() * frames.other)?;
        }
        // Only a spring cares for the angle, and only for its whole turns.
        let turns =
            if def.spring.is_some() { (frames.angle / std::f64::consts::TAU).round() + 0.0 } else { 0.0 };
        (def.body, def.other, def.frames) =
            (NO_BODY, None, Some(frames.with_angle(turns * std::f64::consts::TAU)));
        let axes = JointAxis::ALL.into_iter().filter(|_| def.kind == JointKind::General);
        let drives = axes.map(|axis| joint.drive(axis)).collect();
        Some(Self::Joint { body, other: other.and_then(Body::key), def: def.into(), drives })
    }

    pub fn suits(&self, name: Name) -> bool {
        match name {
            Name::Object(_) => matches!(self, Self::Body(_) | Self::Character { .. } | Self::Floating { .. }),
            Name::Chunk { .. } => matches!(self, Self::Chunk(_)),
            Name::Joint(_) => matches!(self, Self::Joint { .. }),
            Name::Ignoring(..) => matches!(self, Self::Ignoring),
        }
    }

    pub fn pack(&self) -> Result<Vec<u8>> {
        let bytes = encode(self)?;
        let packed = encode(&STOCK.patch_to(&bytes))?;
        if bytes.len() <= most_unpacked(&packed) { Ok(packed) } else { encode(&Patch::whole(bytes)) }
    }

    pub fn unpack(packed: &[u8]) -> Result<Self> {
        decode(&decode::<Patch>(packed)?.apply(&STOCK.bytes, most_unpacked(packed))?)
    }
}

/// So that a few bytes cannot ask for much work.
fn most_unpacked(packed: &[u8]) -> usize {
    (512 + 16 * packed.len()).min(MAX_MESSAGE_SIZE)
}
