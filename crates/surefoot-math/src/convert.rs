//! Conversions for other crates' types. They copy components and never renormalise, which would change bits.

/// Converts both ways between one of our types and another crate's, by way of an array.
#[allow(unused_macros, reason = "unused when no conversion feature is on")]
macro_rules! through_array {
    ($Ours:ident, $Array:ty, $Theirs:ty, $to_array:expr, $from_array:expr) => {
        impl From<$Theirs> for crate::$Ours {
            fn from(value: $Theirs) -> Self {
                let to_array: fn($Theirs) -> $Array = $to_array;
                to_array(value).into()
            }
        }

        impl From<crate::$Ours> for $Theirs {
            fn from(value: crate::$Ours) -> Self {
                let from_array: fn($Array) -> Self = $from_array;
                from_array(value.into())
            }
        }
    };
}

#[allow(unused_macros, reason = "unused when no glam feature is on")]
macro_rules! glam {
    ($glam:ident) => {
        through_array!(Vec3, [f32; 3], $glam::Vec3, Into::into, Into::into);
        through_array!(Vec3, [f32; 3], $glam::Vec3A, Into::into, Into::into);
        through_array!(Vec3, [f64; 3], $glam::DVec3, Into::into, Into::into);
        through_array!(Quat, [f32; 4], $glam::Quat, Into::into, $glam::Quat::from_array);
        through_array!(Quat, [f64; 4], $glam::DQuat, Into::into, $glam::DQuat::from_array);
    };
}

#[cfg(feature = "glam-030")]
glam!(glam_030);
#[cfg(feature = "glam-031")]
glam!(glam_031);
#[cfg(feature = "glam-032")]
glam!(glam_032);
#[cfg(feature = "glam-033")]
glam!(glam_033);

#[cfg(feature = "mint-05")]
mod mint {
    use mint_05::{Point3, Quaternion, Vector3};

    macro_rules! for_floats {
        ($($Float:ty),*) => {$(
            through_array!(Vec3, [$Float; 3], Vector3<$Float>, Into::into, Into::into);
            through_array!(Vec3, [$Float; 3], Point3<$Float>, Into::into, Into::into);
            through_array!(Quat, [$Float; 4], Quaternion<$Float>, Into::into, Into::into);
        )*};
    }
    for_floats!(f32, f64);
}

#[cfg(feature = "nalgebra-035")]
mod nalgebra {
    use nalgebra_035::{Isometry3, Point3, UnitQuaternion, Vector3};

    macro_rules! for_floats {
        ($($Float:ty),*) => {$(
            through_array!(Vec3, [$Float; 3], Vector3<$Float>, Into::into, Into::into);
            through_array!(Vec3, [$Float; 3], Point3<$Float>, Into::into, Into::into);
            through_array!(Quat, [$Float; 4], UnitQuaternion<$Float>, |q| q.coords.into(), |array| {
                UnitQuaternion::new_unchecked(array.into())
            });

            impl From<Isometry3<$Float>> for crate::Pose {
                fn from(isometry: Isometry3<$Float>) -> Self {
                    Self::new(isometry.translation.vector, isometry.rotation)
                }
            }

            impl From<crate::Pose> for Isometry3<$Float> {
                fn from(pose: crate::Pose) -> Self {
                    Self::from_parts(Vector3::<$Float>::from(pose.position).into(), pose.rotation.into())
                }
            }
        )*};
    }
    for_floats!(f32, f64);
}
