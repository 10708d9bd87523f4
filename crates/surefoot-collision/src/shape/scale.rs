//! Hulls and meshes at other sizes, which share their source.

use surefoot_core::{Error, Result, limits};
use surefoot_math::{Aabb, Vec3};

use super::{Shape, ShapeKind};

pub(super) const ONE: Vec3 = Vec3::splat(1.0);

impl Shape {
    /// This hull or mesh, stretched about its origin by a factor along each of its axes. A negative factor mirrors.
    ///
    /// The result shares its source's memory and its block in a file, and a mesh keeps its triangles' numbers and
    /// materials. Scaling a scaled shape multiplies the factors.
    ///
    /// ```
    /// # use surefoot_collision::Shape;
    /// let rock = Shape::hull([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?;
    /// let mirrored = rock.scaled([-2.0, 0.5, 1.0])?;
    /// assert_eq!(mirrored.bounds().min.x, -2.0);
    /// # Ok::<(), surefoot_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Invalid for any other kind of shape, and for a factor that is zero or not finite. A Limit error if the result
    /// would be too large or too thin for a shape.
    pub fn scaled(&self, scale: impl Into<Vec3>) -> Result<Self> {
        let scale = scale.into();
        if !scale.is_finite() || scale.abs().min_element() == 0.0 {
            let problem = format_args!("is {scale}, but must be finite and not zero on every axis");
            return Err(Error::invalid("scale", problem));
        }
        Ok(Self(match &self.0 {
            ShapeKind::Hull(hull) => ShapeKind::Hull(hull.at_scale(hull.scale() * scale)?),
            ShapeKind::Mesh(mesh) => ShapeKind::Mesh(mesh.at_scale(mesh.scale() * scale)?.into()),
            _ => return Err(Error::invalid("scale", "applies only to a hull or a mesh")),
        }))
    }
}

pub(super) fn points(points: &[Vec3], scale: Vec3) -> Vec<Vec3> {
    points.iter().map(|&point| point * scale).collect()
}

/// Rounding keeps the order of numbers, so this is exactly the box of the scaled points.
#[inline]
pub(crate) fn bounds(bounds: &Aabb, scale: Vec3) -> Aabb {
    let (a, b) = (bounds.min * scale, bounds.max * scale);
    Aabb::new(a.min(b), a.max(b))
}

pub(super) fn checked_bounds(source: &Aabb, scale: Vec3) -> Result<Aabb> {
    let (scaled, most) = (bounds(source, scale), limits::MAX_SHAPE_SIZE);
    if scale.is_finite() && Aabb::around(Vec3::ZERO, Vec3::splat(most)).contains(&scaled) {
        return Ok(scaled);
    }
    let problem =
        format_args!("is {scale}, which takes the shape past the limit of {most:?} from its origin");
    Err(Error::limit("scale", problem))
}
