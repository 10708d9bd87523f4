use smallvec::SmallVec;
use surefoot_core::{ColliderId, State};
use surefoot_math::Vec3;

/// A displacement, with options for this call alone. Whatever converts to a [`Vec3`] converts to one.
///
/// ```
/// # use surefoot_kinematic::Move;
/// const LEVEL: u64 = 1;
/// let dash_through_enemies = Move::by([3.0, 0.0, 0.0]).with_mask(LEVEL).with_push(false);
/// ```
#[derive(Clone, Debug, PartialEq, State)]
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
