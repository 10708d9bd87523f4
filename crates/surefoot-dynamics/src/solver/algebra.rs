//! The border with nalgebra.

use nalgebra::Matrix3;
use surefoot_core::internal::Each;
use surefoot_math::{Mat3, Vec3};

#[inline]
pub(super) fn to_matrix(Mat3 { x, y, z }: Mat3) -> Matrix3<f64> {
    [x, y, z].each(Vec3::to_array).into()
}

/// The inverse, unless there is none or it is not finite.
#[inline]
pub(crate) fn inverse(matrix: Mat3) -> Option<Mat3> {
    let [x, y, z] = <[[f64; 3]; 3]>::from(to_matrix(matrix).try_inverse()?).each(Vec3::from);
    (x + y + z).is_finite().then_some(Mat3::from_columns(x, y, z))
}
