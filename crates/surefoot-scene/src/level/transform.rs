//! The affine transforms of glTF nodes.

use super::error::{LevelError, malformed};
use super::vector::{cross, dot};

#[derive(Clone, Copy)]
pub(super) struct Transform {
    axes: [[f64; 3]; 3],
    origin: [f64; 3],
}

impl Transform {
    pub(super) const IDENTITY: Self =
        Self { axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], origin: [0.0; 3] };

    /// Takes a 4 × 4 matrix, column by column.
    pub(super) fn from_matrix(matrix: &[f64; 16]) -> Self {
        let column = |start: usize| [matrix[start], matrix[start + 1], matrix[start + 2]];
        Self { axes: [0, 4, 8].map(column), origin: column(12) }
    }

    /// Scales, then rotates, then translates.
    pub(super) fn from_parts(
        translation: Option<[f64; 3]>,
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
    ) -> Result<Self, LevelError> {
        let [x, y, z, w] = rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        let length_squared = x * x + y * y + z * z + w * w;
        if !length_squared.is_normal() {
            return Err(malformed(format!("the rotation {:?} is not a unit quaternion", [x, y, z, w])));
        }
        // Dividing by the length keeps a quaternion that was rounded for the file from scaling the mesh.
        let s = 2.0 / length_squared;
        let turned = [
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
        ];
        let scale = scale.unwrap_or([1.0; 3]);
        let axes = [0, 1, 2].map(|axis| turned[axis].map(|value| value * scale[axis]));
        Ok(Self { axes, origin: translation.unwrap_or([0.0; 3]) })
    }

    /// The transform that applies `inner` first, then this one.
    pub(super) fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|axis| self.vector(axis)), origin: self.point(inner.origin) }
    }

    pub(super) fn point(&self, point: [f64; 3]) -> [f64; 3] {
        let turned = self.vector(point);
        [0, 1, 2].map(|axis| turned[axis] + self.origin[axis])
    }

    pub(super) fn mirrors(&self) -> bool {
        dot(cross(self.axes[0], self.axes[1]), self.axes[2]) < 0.0
    }

    fn vector(&self, vector: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|row| dot(self.axes.map(|axis| axis[row]), vector))
    }
}
