//! Colliders

use engine::{CHUNK_SIZE, ShapeKind, Voxel, VoxelChunk, VoxelEdit};

use super::prelude::*;
use super::shapes::{Shape, VoxelBox, voxel};

mirror! {
    #[of(engine::Fluid = engine::Fluid::default())]
    pub struct Fluid { density: f64, drag: f64, flow: Vec3, }

    #[of(engine::ColliderDef = engine::ColliderDef::new(engine::Shape::sphere(1.0).expect("it is sound")))]
    pub struct ColliderDef {
        #[init(sf_init_collider_def)] head: Head,
        /// It is needed.
        #[own] shape: In<Shape>,
        local_pose: Pose,
        #[at(material.friction)] friction: f64,
        #[at(material.restitution)] restitution: f64,
        #[at(material.density)] density: f64,
        #[at(material.rolling_resistance)] rolling_resistance: f64,
        #[at(material.surface_velocity)] surface_velocity: Vec3,
        #[at(material.index)] material: u16,
        sensor: bool,
        one_way: bool,
        layers: u64,
        mask: u64,
        user_data: u64,
        key: Maybe<u64>,
        fluid: Maybe<Fluid>,
    }

    /// Where a collider is now.
    #[of(engine::Collider)]
    #[derive(Default)]
    pub struct Collider {
        #[init(sf_init_collider)] head: Head,
        #[at(body())] body: BodyId,
        #[at(pose())] pose: Pose,
        #[at(bounds())] bounds: Aabb,
        #[at(def().user_data)] user_data: u64,
    }
}

impl FromRust<Box<engine::Fluid>> for Fluid {
    fn of(rust: &Box<engine::Fluid>) -> Self {
        Self::of(&**rust)
    }
}

impl ToRust<Box<engine::Fluid>> for Fluid {
    fn rust(&self) -> Result<Box<engine::Fluid>> {
        self.rust().map(Box::new)
    }
}

impl ColliderDef {
    pub fn whole(&self) -> Result<engine::ColliderDef> {
        self.with_shape(self.shape.get("a collider's shape")?.0.clone())
    }

    fn with_shape(&self, shape: engine::Shape) -> Result<engine::ColliderDef> {
        let mut def: engine::ColliderDef = self.rust()?;
        def.shape = shape;
        Ok(if let Some(fluid) = def.fluid.take() { def.with_fluid(*fluid) } else { def })
    }
}

/// Adds one to a body.
#[unsafe(no_mangle)]
pub extern "C" fn sf_create_collider(
    world: Mut<World>,
    body: BodyId,
    def: In<ColliderDef>,
    collider: Out<ColliderId>,
) -> Status {
    world.edit(|world| {
        collider.fill("collider", || {
            Ok(ColliderId::of(&world.add_collider(body.get()?, def.read("def")?.whole()?)?))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_destroy_collider(world: Mut<World>, collider: ColliderId) -> Status {
    world.edit(|world| Ok(world.remove_collider(collider.get()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_collider(world: In<World>, collider: ColliderId, state: Out<Collider>) -> Status {
    world.ask(|view| state.update("state", |_| Ok(Collider::of(view.collider(collider.get()?)?))))
}

/// Its `shape` comes back null.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_collider_def(
    world: In<World>,
    collider: ColliderId,
    def: Out<ColliderDef>,
) -> Status {
    world.ask(|view| def.update("def", |_| Ok(ColliderDef::of(view.collider(collider.get()?)?.def()))))
}

/// It keeps its id, and with a null `shape` its shape.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_collider_def(
    world: Mut<World>,
    collider: ColliderId,
    def: In<ColliderDef>,
) -> Status {
    world.edit(|world| {
        let (collider, def) = (collider.get()?, def.read("def")?);
        let shape = def.shape.get("shape").map_or(world.collider(collider)?.shape(), |given| &given.0);
        Ok(world.replace_collider(collider, def.with_shape(shape.clone())?)?)
    })
}

/// The collider that has a key, or else 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_find_collider(world: In<World>, key: u64, collider: Out<ColliderId>) -> Status {
    world.ask(|view| collider.fill("collider", || Ok(ColliderId::of(&view.find_collider(key)))))
}

/// Those of one body.
#[unsafe(no_mangle)]
pub extern "C" fn sf_list_colliders(
    world: In<World>,
    body: BodyId,
    colliders: Buffer<ColliderId>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        colliders.fill(capacity, count, || Ok(each(view.body(body.get()?)?.colliders().iter().copied())))
    })
}

/// The material of a cell, or −1 if it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_voxel(world: In<World>, grid: ColliderId, cell: Cell, material: Out<i32>) -> Status {
    world.ask(|view| {
        let ShapeKind::Voxels(grid) = view.collider(grid.get()?)?.shape().kind() else {
            return Err(Failure::invalid("the collider is no voxel grid"));
        };
        material
            .fill("material", || Ok(if let Voxel::Solid(it) = grid.get(cell.get()) { it.into() } else { -1 }))
    })
}

/// Fills or clears a box of cells.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_voxels(world: Mut<World>, grid: ColliderId, cells: VoxelBox) -> Status {
    world.edit(|world| Ok(world.edit_voxels(grid.get()?, cells.edit()?)?))
}

/// Replaces a chunk. It takes 4,096 materials, with that of its cell (x, y, z) at x + 16 y + 256 z, and −1 for empty.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_voxel_chunk(
    world: Mut<World>,
    grid: ColliderId,
    chunk: Cell,
    materials: List<i32>,
    material_count: Length,
) -> Status {
    world.edit(|world| {
        let materials = materials.get("materials", material_count)?;
        if materials.len() != CHUNK_SIZE.pow(3) as usize {
            return Err(Failure::invalid(format_args!(
                "a chunk has 4096 materials, not {}",
                materials.len()
            )));
        }
        let voxels = materials.iter().copied().map(voxel).collect::<Result<Vec<_>>>()?;
        let cells = VoxelChunk::from_fn(|[x, y, z]| voxels[(x + CHUNK_SIZE * (y + CHUNK_SIZE * z)) as usize]);
        Ok(world.edit_voxels(grid.get()?, VoxelEdit::Chunk(chunk.get(), cells))?)
    })
}
