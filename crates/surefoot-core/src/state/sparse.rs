//! `#[state(sparse)]`, for Surefoot's own fields that nearly always have their default: one byte then stands for it.

use surefoot_math::{Pose, Vec3};

use super::{Malformed, Reader, State, Writer};

pub trait Sparse: State + Default {
    /// To the bit, since −0.0 must come back as it was.
    fn is_default(&self) -> bool;

    #[inline]
    fn write_sparsely(&self, out: &mut Writer) {
        let is_written = !self.is_default();
        is_written.write(out);
        if is_written {
            self.write(out);
        }
    }

    fn read_sparsely(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        if bool::read(input)? { Self::read(input) } else { Ok(Self::default()) }
    }
}

impl Sparse for Vec3 {
    #[inline]
    fn is_default(&self) -> bool {
        self.to_array().map(f64::to_bits) == [0; 3]
    }
}

impl Sparse for Pose {
    #[inline]
    fn is_default(&self) -> bool {
        self.position.is_default() && self.rotation.xyz().is_default() && self.rotation.w == 1.0
    }
}
