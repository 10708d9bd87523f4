//! Bodies of water, and the question of what water is at a point.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{ColliderId, Error, Result, State, limits};
use surefoot_math::{Aabb, Vec3};

use crate::colliders::Group;
use crate::{Collider, Colliders, Shape, ShapeKind};

/// Boxes that are less than this apart, in metres, are flush.
const FLUSH: f64 = 1e-3;

/// What a box of water is filled with. The box's own +y face is its surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fluid {
    /// In kilograms a cubic metre, 1000 by default.
    pub density: f64,
    /// The rate at which the spin of a body that is all under, and its velocity through the water, die away. 1 a second
    /// by default.
    pub drag: f64,
    /// The water's velocity in its body's frame, in metres a second. None by default.
    pub flow: Vec3,
}

impl Default for Fluid {
    fn default() -> Self {
        Self { density: 1000.0, drag: 1.0, flow: Vec3::ZERO }
    }
}

impl Fluid {
    surefoot_core::setters! {
        with_density => density: f64,
        with_drag => drag: f64,
        with_flow => flow: into Vec3,
    }

    pub(crate) fn check(&self, shape: &Shape) -> Result<()> {
        check::non_negative("fluid.density", self.density, limits::MAX_DENSITY)?;
        check::non_negative("fluid.drag", self.drag, limits::MAX_DAMPING)?;
        check::vector("fluid.flow", self.flow, limits::MAX_SPEED)?;
        match shape.kind() {
            ShapeKind::Cuboid { .. } => Ok(()),
            _ => Err(Error::invalid("fluid", "needs a box for its shape")),
        }
    }
}

/// The water at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidSample {
    /// The box that holds the point.
    pub collider: ColliderId,
    /// How far the point is under the surface, through any boxes that stand flush on that one, in metres.
    pub depth: f64,
    /// The water's velocity, in the world. A `World` adds that of a body which carries the water.
    pub flow: Vec3,
    /// In kilograms a cubic metre.
    pub density: f64,
}

impl Colliders {
    /// The water at a point, if there is any on a layer of `mask`. Of several boxes, the one whose surface is furthest counts.
    pub fn fluid_at(&self, point: impl Into<Vec3>, mask: u64) -> Result<Option<FluidSample>> {
        let point = check::position("point", point.into())?;
        let Some((id, collider, fluid, mut depth)) = self.deepest_fluid(point, mask) else { return Ok(None) };
        let up = collider.pose().rotation * Vec3::Y;
        for _ in 1..self.fluid_count() {
            let Some((.., more)) = self.deepest_fluid(point + up * (depth + FLUSH), mask) else { break };
            depth += FLUSH + more;
        }
        let flow = collider.owner().pose.rotation * fluid.flow;
        Ok(Some(FluidSample { collider: id, depth, flow, density: fluid.density }))
    }

    fn deepest_fluid(&self, point: Vec3, mask: u64) -> Option<(ColliderId, &Collider, &Fluid, f64)> {
        let mut best: Option<(ColliderId, &Collider, &Fluid, f64)> = None;
        let _ = self.search(Group::Sensors, &Aabb::new(point, point), mask, |id, collider| {
            let (half, local) = (collider.shape().bounds().max, collider.pose().to_local(point));
            let depth = half.y - local.y;
            if let Some(fluid) = collider.def().fluid.as_deref()
                && (local.abs() - half).max_element() <= 0.0
                && best.is_none_or(|(other, .., most)| {
                    depth > most || depth == most && self.rank(id) < self.rank(other)
                })
            {
                best = Some((id, collider, fluid, depth));
            }
            ControlFlow::Continue(())
        });
        best
    }
}
