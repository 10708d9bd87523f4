//! The affine transforms of glTF nodes.

use nalgebra::{Matrix3, Matrix4, Vector3};

use super::error::{LevelError, malformed};

#[derive(Clone, Copy)]
pub(super) struct Transform {
    axes: Matrix3<f64>,
    origin: Vector3<f64>,
}

impl Transform {
    pub(super) const IDENTITY: Self = Self {
        axes: Matrix3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0),
        origin: Vector3::new(0.0, 0.0, 0.0),
    };

    /// Takes a 4 × 4 matrix, column by column.
    pub(super) fn from_matrix(matrix: &[f64; 16]) -> Self {
        let matrix = Matrix4::from_column_slice(matrix);
        Self { axes: matrix.fixed_view::<3, 3>(0, 0).into(), origin: matrix.column(3).xyz() }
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
        let axes = Matrix3::from_fn(|row, column| turned[column][row] * scale[column]);
        Ok(Self { axes, origin: translation.unwrap_or_default().into() })
    }

    /// The transform that applies `inner` first, then this one.
    pub(super) fn after(&self, inner: &Self) -> Self {
        Self { axes: self.axes * inner.axes, origin: self.axes * inner.origin + self.origin }
    }

    pub(super) fn point(&self, point: [f64; 3]) -> [f64; 3] {
        (self.axes * Vector3::from(point) + self.origin).into()
    }

    pub(super) fn mirrors(&self) -> bool {
        self.axes.determinant() < 0.0
    }
}
