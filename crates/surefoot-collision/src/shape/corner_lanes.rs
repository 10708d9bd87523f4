//! A hull's corners four at a time, so that the search for the furthest is vectorised.

use surefoot_core::internal::each_of;
use surefoot_math::{Vec3, max};

/// The x, y and z of each four. The last repeats its first corner where there are too few.
pub(crate) struct CornerLanes(Vec<[[f64; 4]; 3]>);

impl CornerLanes {
    pub fn new(corners: &[Vec3]) -> Self {
        let lanes = |four: &[Vec3]| each_of(|axis| each_of(|lane| four.get(lane).unwrap_or(&four[0])[axis]));
        Self(corners.chunks(4).map(lanes).collect())
    }

    #[inline(always)]
    fn heights(&self, direction: Vec3) -> impl Iterator<Item = [f64; 4]> {
        self.0
            .iter()
            .map(move |[x, y, z]| each_of(|i| x[i] * direction.x + y[i] * direction.y + z[i] * direction.z))
    }

    /// The greatest dot product of a corner with `direction`.
    #[inline]
    pub fn extent(&self, direction: Vec3) -> f64 {
        let [a, b, c, d] =
            self.heights(direction).fold([f64::MIN; 4], |most, next| each_of(|i| max(most[i], next[i])));
        max(max(a, c), max(b, d))
    }

    /// The index of the first corner that has it.
    #[inline]
    pub fn furthest(&self, direction: Vec3) -> usize {
        let extent = self.extent(direction);
        let mut fours = self.heights(direction).enumerate();
        let found = fours.find_map(|(index, [a, b, c, d])| {
            let hits = u8::from(a == extent)
                | u8::from(b == extent) << 1
                | u8::from(c == extent) << 2
                | u8::from(d == extent) << 3;
            (hits != 0).then(|| 4 * index + hits.trailing_zeros() as usize)
        });
        found.unwrap_or(0)
    }
}
