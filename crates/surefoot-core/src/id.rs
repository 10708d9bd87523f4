use std::fmt;

use serde::{Deserialize, Serialize};

use crate::State;

/// An id that an [`Arena`](crate::internal::Arena) can hand out.
#[allow(missing_docs, reason = "reached only through `internal`")]
pub trait ArenaId: Copy + Ord + fmt::Display {
    /// What messages call the object.
    const NOUN: &'static str;
    fn from_parts(index: u32, generation: u32) -> Self;
    fn parts(self) -> (u32, u32);
}

/// Stale in every world.
pub const NO_BODY: BodyId = BodyId::from_bits(u64::MAX);
/// Stale in every world.
pub const NO_COLLIDER: ColliderId = ColliderId::from_bits(u64::MAX);

/// Turns the ids of one world into those of another.
#[allow(missing_docs, reason = "reached only through `internal`")]
pub trait Renaming {
    fn body(&mut self, id: BodyId) -> BodyId;
    fn collider(&mut self, id: ColliderId) -> ColliderId;
}

macro_rules! ids {
    ($($Id:ident $noun:literal),*) => {$(
        #[doc = concat!("Names a ", $noun, " until it is destroyed; after that the id is stale.")]
        ///
        /// An id is valid only in its own timeline. Restoring a snapshot takes back the ids that were handed
        /// out since, and the next objects get them again.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, State)]
        pub struct $Id {
            index: u32,
            generation: u32,
        }

        impl $Id {
            /// A small number that no other living object of this kind has, for indexing the host's arrays.
            #[inline]
            pub const fn index(self) -> u32 {
                self.index
            }

            /// The whole id as one number.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | self.index as u64
            }

            /// The id whose [`to_bits`](Self::to_bits) is `bits`.
            #[inline]
            pub const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        impl ArenaId for $Id {
            const NOUN: &'static str = $noun;

            #[inline]
            fn from_parts(index: u32, generation: u32) -> Self {
                Self { index, generation }
            }

            #[inline]
            fn parts(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }

        impl fmt::Display for $Id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}", $noun, self.index)
            }
        }
    )*};
}

ids!(BodyId "body", ColliderId "collider", CharacterId "character", ConstraintId "constraint", JointId "joint",
    FloatingId "floating character");
