use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use surefoot_core::internal::{Renaming, check};
use surefoot_core::{ColliderId, Result, State, limits};
use surefoot_math::Vec3;

use crate::survey::Orders;

/// A displacement, with options for this call alone. Whatever converts to a [`Vec3`] converts to one.
///
/// ```
/// # use surefoot_kinematic::Move;
/// const LEVEL: u64 = 1;
/// let dash_through_enemies = Move::by([3.0, 0.0, 0.0]).with_mask(LEVEL).with_push(false);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct Move {
    /// In metres. The host adds gravity.
    pub displacement: Vec3,
    /// Whether floor within the snap distance draws the character onto it, as by default.
    pub snap: bool,
    /// Whether it climbs steps, as by default.
    pub stairs: bool,
    /// Whether it pushes dynamic bodies, as by default.
    pub push: bool,
    /// The layers that block it, in place of its own mask.
    pub mask: Option<u64>,
    ignored: SmallVec<[ColliderId; 2]>,
    #[state(since = 2)]
    pub(crate) momentum: Option<Momentum>,
    #[state(since = 2)]
    pub(crate) orders: Option<Orders>,
}

/// The velocity of the ground that a character has, or had last. A move is made relative to that ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Momentum {
    pub velocity: Vec3,
    pub dt: f64,
    /// The part of the move's displacement that stands for it, for a host that passes on nothing but that.
    pub included: Vec3,
    /// Whether the character is thought to be on that ground.
    pub grounded: bool,
    /// The part of the displacement that only adds force to a push. Made, it would be a lurch when the body gives way.
    pub lean: Vec3,
}

impl Move {
    /// A plain move.
    #[inline]
    pub fn by(displacement: impl Into<Vec3>) -> Self {
        Self {
            displacement: displacement.into(),
            snap: true,
            stairs: true,
            push: true,
            mask: None,
            ignored: SmallVec::new(),
            momentum: None,
            orders: None,
        }
    }

    surefoot_core::setters! {
        with_snap => snap: bool,
        with_stairs => stairs: bool,
        with_push => push: bool,
        with_mask => mask: some u64,
    }

    /// Passes through a collider, as when dropping through a platform.
    #[must_use]
    pub fn without_collider(mut self, collider: ColliderId) -> Self {
        self.ignored.push(collider);
        self
    }

    /// Takes the mask and the ignored colliders of another move, and leaves out whatever either leaves out.
    #[doc(hidden)]
    #[must_use]
    pub fn with_options_of(self, other: &Self) -> Self {
        let (snap, stairs, push) =
            (self.snap && other.snap, self.stairs && other.stairs, self.push && other.push);
        Self { snap, stairs, push, mask: other.mask, ignored: other.ignored.clone(), ..self }
    }

    #[doc(hidden)]
    pub fn rename(&mut self, names: &mut dyn Renaming) {
        self.ignored.iter_mut().for_each(|id| *id = names.collider(*id));
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        check::vector("displacement", self.displacement, limits::MAX_TRANSLATION)?;
        self.orders.iter().try_for_each(Orders::check)?;
        let Some(Momentum { velocity, dt, included, lean, .. }) = self.momentum else { return Ok(()) };
        check::non_negative("dt", dt, limits::MAX_TRANSLATION)?;
        check::vector("momentum", velocity * dt, limits::MAX_TRANSLATION)?;
        check::vector("lean", lean, limits::MAX_TRANSLATION)?;
        check::vector("momentum", included, limits::MAX_TRANSLATION).map(drop)
    }

    #[inline]
    pub(crate) fn own_displacement(&self) -> Vec3 {
        self.momentum
            .map_or(self.displacement, |momentum| self.displacement - momentum.included - momentum.lean)
    }

    #[inline]
    pub(crate) fn lean(&self) -> Vec3 {
        self.momentum.map_or(Vec3::ZERO, |momentum| momentum.lean)
    }

    /// The colliders that it passes through.
    #[inline]
    pub fn ignored_colliders(&self) -> &[ColliderId] {
        &self.ignored
    }
}

impl<V: Into<Vec3>> From<V> for Move {
    #[inline]
    fn from(displacement: V) -> Self {
        Self::by(displacement)
    }
}
