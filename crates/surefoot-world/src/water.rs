use surefoot_collision::FluidSample;
use surefoot_core::Result;
use surefoot_math::Vec3;

use crate::View;

impl View {
    /// The depth and the flow of the water at a point, if there is any on a layer of `mask`.
    pub fn fluid_at(&self, point: impl Into<Vec3>, mask: u64) -> Result<Option<FluidSample>> {
        let point = point.into();
        let Some(mut sample) = self.colliders.fluid_at(point, mask)? else { return Ok(None) };
        sample.flow += self.body(self.collider(sample.collider)?.body())?.velocity_at(point);
        Ok(Some(sample))
    }
}
