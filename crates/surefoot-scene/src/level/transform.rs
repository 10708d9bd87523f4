//! The affine transforms of glTF nodes.

use nalgebra::{Matrix3, Matrix4, Rotation3, UnitQuaternion, Vector3};
use surefoot_math::{Pose, Quat, Vec3};

use super::LevelOptions;
use super::error::{LevelError, malformed};

/// Axes that are further than this from right angles are sheared. A matrix of f32 is good to about 1e-7.
const SHEAR: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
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

    /// The same transform, for points that are in the world's units and axes.
    pub(super) fn converted(&self, options: LevelOptions) -> Self {
        let turn = Matrix3::from(
            [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| options.up.turn(axis)),
        );
        Self { axes: turn * self.axes * turn.transpose(), origin: options.convert(self.origin.into()).into() }
    }

    /// Without its scale. One that shears or flattens keeps only its place.
    pub(super) fn pose(&self) -> Pose {
        let turn = self
            .split()
            .map(|(axes, _)| UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(axes)));
        let rotation = turn.and_then(|it| Quat::from_xyzw(it.i, it.j, it.k, it.w).try_normalize());
        Pose::new(<[f64; 3]>::from(self.origin), rotation.unwrap_or(Quat::IDENTITY))
    }

    /// What is left after the pose, if that is a scale. A mirror is in x.
    pub(super) fn scale(&self) -> Option<Vec3> {
        self.split().map(|(_, scale)| scale.into())
    }

    fn split(&self) -> Option<(Matrix3<f64>, [f64; 3])> {
        // A turn alone must not seem to scale by its rounding.
        let mut scale = [0, 1, 2]
            .map(|axis| self.axes.column(axis).norm())
            .map(|it| if (it - 1.0).abs() < 1e-12 { 1.0 } else { it });
        if self.mirrors() {
            scale[0] = -scale[0];
        }
        let turn = Matrix3::from_fn(|row, column| self.axes[(row, column)] / scale[column]);
        (turn.tr_mul(&turn) - Matrix3::identity()).iter().all(|it| it.abs() < SHEAR).then_some((turn, scale))
    }

    pub(super) fn mirrors(&self) -> bool {
        self.axes.determinant() < 0.0
    }
}
