//! All that is static in a world, as solids that the judge can measure.

use surefoot::math::min;
use surefoot::{
    Aabb, Collider, ColliderId, HeightField, Mobility, Pose, Shape, ShapeKind, Vec3, View, Voxel, VoxelGrid,
};

use super::solid::Solid;

/// The static geometry of a world. Only its voxels may change afterwards.
pub struct Geometry {
    tree: Node,
    voxels: Vec<ColliderId>,
    /// The judge measures from here, so that being far out costs it no precision.
    origin: Vec3,
    /// Against gravity.
    pub up: Vec3,
    /// Below this height there is nothing to meet.
    pub bottom: f64,
}

enum Node {
    Few(Vec<(Aabb, Solid)>),
    Many(Box<[(Aabb, Node); 2]>),
}

impl Geometry {
    pub fn of(world: &View) -> Self {
        let first = world.colliders().iter().next();
        let origin = first.map_or(Vec3::ZERO, |(_, collider)| collider.pose().position.map(f64::round));
        let (mut solids, mut voxels, up) = (Vec::new(), Vec::new(), -world.gravity().normalize_or_zero());
        for (id, collider) in world.colliders().iter() {
            if collider.owner().mobility == Mobility::Static && is_solid(collider) {
                let Pose { position, rotation } = collider.pose();
                let own = solids_of(Pose::new(position - origin, rotation), collider.shape());
                solids.extend(own.into_iter().map(|solid| (solid.bounds(), solid)));
                voxels.extend(matches!(collider.shape().kind(), ShapeKind::Voxels(_)).then_some(id));
            }
        }
        let bottom = solids.iter().map(|(_, solid)| solid.furthest(-up).dot(up)).fold(f64::MAX, min);
        Self { tree: Node::over(solids).1, voxels, origin, up, bottom }
    }

    /// A point of the world, as the judge measures it.
    pub fn point(&self, point: Vec3) -> Vec3 {
        point - self.origin
    }

    pub fn pose(&self, pose: Pose) -> Pose {
        Pose::new(self.point(pose.position), pose.rotation)
    }

    pub fn bounds(&self, collider: &Collider) -> Aabb {
        Aabb::new(self.point(collider.bounds().min), self.point(collider.bounds().max))
    }

    /// Whether any point of a segment is nearer than `limit` to anything.
    pub fn is_within(&self, world: &View, segment: [Vec3; 2], limit: f64) -> bool {
        self.any(world, Aabb::of_points(segment).grown(limit), |solid| solid.is_within(segment, limit))
    }

    /// Whether any solid in a region passes a test.
    pub fn any(&self, world: &View, region: Aabb, test: impl Fn(&Solid) -> bool) -> bool {
        self.tree.any(&region, &test)
            || self
                .voxels_in(world, region)
                .any(|(pose, grid)| cubes(pose, grid, &region).any(|cube| test(&cube)))
    }

    /// The grids whose bounds meet a region.
    pub fn voxels_in<'a>(
        &'a self,
        world: &'a View,
        region: Aabb,
    ) -> impl Iterator<Item = (Pose, &'a VoxelGrid)> {
        let colliders = self.voxels.iter().filter_map(|&id| world.collider(id).ok());
        colliders.filter_map(move |collider| match collider.shape().kind() {
            ShapeKind::Voxels(grid) if self.bounds(collider).intersects(&region) => {
                Some((self.pose(collider.pose()), &**grid))
            }
            _ => None,
        })
    }
}

impl Node {
    fn over(mut solids: Vec<(Aabb, Solid)>) -> (Aabb, Self) {
        let all = solids.iter().fold(Aabb::EMPTY, |all, (bounds, _)| all.union(bounds));
        if solids.len() <= 8 {
            return (all, Self::Few(solids));
        }
        let spread = Aabb::of_points(solids.iter().map(|(bounds, _)| bounds.center())).half_extents();
        let (axis, half) =
            ((0..3).find(|&axis| spread[axis] == spread.max_element()).unwrap_or(0), solids.len() / 2);
        solids.select_nth_unstable_by(half, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
        let upper = solids.split_off(half);
        (all, Self::Many(Box::new([solids, upper].map(Self::over))))
    }

    fn any(&self, region: &Aabb, test: &impl Fn(&Solid) -> bool) -> bool {
        match self {
            Self::Few(solids) => {
                solids.iter().any(|(bounds, solid)| bounds.intersects(region) && test(solid))
            }
            Self::Many(nodes) => {
                nodes.iter().any(|(bounds, node)| bounds.intersects(region) && node.any(region, test))
            }
        }
    }
}

pub fn is_solid(collider: &Collider) -> bool {
    !collider.def().sensor && !collider.def().one_way && collider.def().fluid.is_none()
}

pub fn solids_of(pose: Pose, shape: &Shape) -> Vec<Solid> {
    let faces = |vertices: &[Vec3], triangles: &[[u32; 3]]| -> Vec<[Vec3; 3]> {
        triangles.iter().map(|face| face.map(|corner| pose * vertices[corner as usize])).collect()
    };
    match *shape.kind() {
        ShapeKind::Sphere { radius, .. } => vec![Solid::Capsule([pose.position; 2], radius)],
        ShapeKind::Capsule { radius, half_height, .. } => {
            vec![Solid::Capsule([-half_height, half_height].map(|height| pose * (Vec3::Y * height)), radius)]
        }
        ShapeKind::Cuboid { half_extents, .. } => vec![Solid::Cuboid(pose, half_extents)],
        ShapeKind::Cylinder { radius, half_height, .. } => {
            vec![Solid::Cylinder { pose, radius, half_height }]
        }
        ShapeKind::Hull(ref hull) => vec![Solid::Hull(faces(hull.vertices(), hull.triangles()))],
        ShapeKind::Mesh(ref mesh) => {
            // One without area collides with nothing.
            let has_area = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).length() > 1e-10;
            faces(mesh.vertices(), mesh.triangles())
                .into_iter()
                .filter(has_area)
                .map(Solid::Triangle)
                .collect()
        }
        ShapeKind::HeightField(ref field) => facets(pose, field).map(Solid::Triangle).collect(),
        _ => Vec::new(),
    }
}

fn facets(pose: Pose, field: &HeightField) -> impl Iterator<Item = [Vec3; 3]> {
    let (columns, heights) = (field.columns(), field.heights());
    let point = move |index: usize| {
        let cell = Vec3::new((index % columns) as f64, 0.0, (index / columns) as f64);
        pose * (cell * field.cell_size()).with_y(heights[index])
    };
    let cells = (0..heights.len() - columns).filter(move |index| index % columns < columns - 1);
    cells.flat_map(move |i| [i, i + columns + 1].map(|corner| [corner, i + 1, i + columns].map(point)))
}

fn cubes(pose: Pose, grid: &VoxelGrid, region: &Aabb) -> impl Iterator<Item = Solid> {
    let (size, local) = (grid.cell_size(), region.transformed(pose.inverse()));
    let span =
        move |axis: usize| (local.min[axis] / size).floor() as i32..=(local.max[axis] / size).floor() as i32;
    let cells = span(0).flat_map(move |i| span(1).flat_map(move |j| span(2).map(move |k| [i, j, k])));
    cells.filter(|&cell| grid.get(cell) != Voxel::Empty).map(move |cell| {
        let center = (Vec3::from(cell.map(f64::from)) + Vec3::splat(0.5)) * size;
        Solid::Cuboid(pose * Pose::at(center), Vec3::splat(0.5 * size))
    })
}
