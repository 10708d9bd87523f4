//! The geometry by which scenes are laid out and runs are judged. It is parry's in `f64`, so that no engine's own
//! contacts mark its own work.

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::{Ray, RayCast, intersection_test};
use parry3d_f64::shape::{Capsule, SharedShape, TriMesh};
use surefoot::Vec3;

use crate::settings::{HALF_HEIGHT, RADIUS, RAY_LENGTH, SKIN};
use crate::{Mesh, Solid};

/// A scene's mesh.
pub(crate) struct Surface(pub(crate) TriMesh);

impl Surface {
    pub(crate) fn new(mesh: &Mesh) -> Self {
        let vertices = mesh.vertices.iter().copied().map(Vector::from_array).collect();
        Self(TriMesh::new(vertices, mesh.triangles.clone()).expect("a scene's mesh has triangles"))
    }

    /// Whether a character fits with its centre there.
    pub(crate) fn has_room_at(&self, centre: Vec3) -> bool {
        let capsule = Capsule::new_y(HALF_HEIGHT, RADIUS + SKIN);
        intersection_test(&Pose::IDENTITY, &self.0, &Pose::from_translation(vector(centre)), &capsule)
            .is_ok_and(|test| !test.intersecting)
    }

    pub(crate) fn is_between(&self, from: Vec3, to: Vec3) -> bool {
        from != to && self.0.intersects_local_ray(&Ray::new(vector(from), vector(to - from)), 1.0)
    }

    /// Whether the first triangle that a ray meets faces away from it.
    pub(crate) fn shows_its_back(&self, origin: Vec3, direction: Vec3) -> bool {
        let ray = Ray::new(vector(origin), vector(direction));
        self.0
            .cast_local_ray_and_get_normal(&ray, RAY_LENGTH, true)
            .is_some_and(|hit| self.0.is_backface(hit.feature))
    }
}

pub(crate) fn shape(solid: &Solid) -> SharedShape {
    match *solid {
        Solid::Sphere { radius } => SharedShape::ball(radius),
        Solid::Capsule { half_height, radius } => SharedShape::capsule_y(half_height, radius),
        Solid::Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
        Solid::Cuboid([x, y, z]) => SharedShape::cuboid(x, y, z),
        Solid::Hull(ref points) => {
            let points: Vec<_> = points.iter().copied().map(Vector::from_array).collect();
            SharedShape::convex_hull(&points).expect("the scenes' hulls have volume")
        }
    }
}

pub(crate) fn pose(pose: surefoot::Pose) -> Pose {
    Pose::from_parts(vector(pose.position), Rotation::from_array(pose.rotation.to_array()).normalize())
}

fn vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.into())
}
