//! Values

use crate::failure::{Failure, Result};
use crate::mirror::{FromRust, ToRust};

/// How a call went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Status(u32);

impl Status {
    pub const OK: Self = Self(0);
    /// A value makes no sense: a NaN, a negative radius, a struct that no `sf_default_…` made.
    pub const INVALID: Self = Self(1);
    /// A value makes sense, but is past a limit.
    pub const LIMIT: Self = Self(2);
    /// The call is sound but cannot be made now, as when there is no room to stand up.
    pub const STATE: Self = Self(3);
    /// An id names an object that is gone.
    pub const STALE: Self = Self(4);
    pub const NULL_POINTER: Self = Self(5);
    /// A list does not fit its buffer.
    pub const TOO_SMALL: Self = Self(6);
    /// Another call is using the handle.
    pub const BUSY: Self = Self(7);
    /// A level, a snapshot or a recording cannot be read or written.
    pub const FILE: Self = Self(8);
    /// A scene cannot be read, or cannot go on.
    pub const SCENE: Self = Self(9);
    /// A replay differs from its recording, or lacks a tick.
    pub const REPLAY: Self = Self(10);
    /// A message cannot be made or read.
    pub const MESSAGE: Self = Self(11);
    /// A fault in Surefoot. A handle that was being changed can only be destroyed.
    pub const PANIC: Self = Self(12);
}

mirror! {
    /// A point or a direction.
    #[of(engine::Vec3 = engine::Vec3::ZERO)]
    #[derive(Clone, Copy)]
    pub struct Vec3 { x: f64, y: f64, z: f64, }

    /// A rotation, as a unit quaternion. `{0, 0, 0, 1}` is none.
    #[of(engine::Quat = engine::Quat::IDENTITY)]
    pub struct Quat { x: f64, y: f64, z: f64, w: f64, }

    /// A place and an orientation.
    #[of(engine::Pose = engine::Pose::IDENTITY)]
    pub struct Pose { position: Vec3, rotation: Quat, }

    #[of(engine::Aabb = engine::Aabb::default())]
    pub struct Aabb { min: Vec3, max: Vec3, }
}

/// An index has 24 bits, so an id has room for its kind. One that is given in place of another is refused, and none is 0.
const KIND_SHIFT: u32 = 28;
const KIND_MASK: u64 = 0xf << KIND_SHIFT;

macro_rules! ids {
    ($($(#[doc = $doc:literal])* pub const $Id:ident: u64 = $kind:literal;)*) => {$(
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $Id(u64);

        impl FromRust<engine::$Id> for $Id {
            fn of(rust: &engine::$Id) -> Self {
                Self(rust.to_bits() | $kind << KIND_SHIFT)
            }
        }

        impl FromRust<Option<engine::$Id>> for $Id {
            fn of(rust: &Option<engine::$Id>) -> Self {
                rust.as_ref().map(Self::of).unwrap_or_default()
            }
        }

        impl ToRust<engine::$Id> for $Id {
            fn rust(&self) -> Result<engine::$Id> {
                self.get()
            }
        }

        impl ToRust<Option<engine::$Id>> for $Id {
            fn rust(&self) -> Result<Option<engine::$Id>> {
                (self.0 != 0).then(|| self.get()).transpose()
            }
        }

        impl $Id {
            pub fn get(self) -> Result<engine::$Id> {
                let id = (self.0 & KIND_MASK == $kind << KIND_SHIFT).then(|| engine::$Id::from_bits(self.0 & !KIND_MASK));
                id.ok_or_else(|| Failure::invalid(format_args!("{:#x} is no {}", self.0, stringify!($Id))))
            }
        }
    )*};
}

ids! {
    /// An id names an object until that is destroyed, in its own world and timeline. 0 names nothing.
    pub const BodyId: u64 = 1;
    pub const ColliderId: u64 = 2;
    pub const JointId: u64 = 3;
    pub const ConstraintId: u64 = 4;
}

/// A character of any kind goes by the id of its body, which is what hits and events name.
pub type CharacterId = BodyId;

/// A cell of a voxel grid, or a chunk of 16 × 16 × 16 of them.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Cell {
    x: i32,
    y: i32,
    z: i32,
}

impl Cell {
    pub fn get(self) -> [i32; 3] {
        [self.x, self.y, self.z]
    }
}

/// Which part of a shape was met. It is all zeros for a convex one.
#[derive(Default)]
#[repr(C)]
pub struct Part {
    /// The triangle of a mesh, or which half of a height field's cell.
    triangle: u32,
    /// The voxel, or the height field's cell in x and z.
    cell: Cell,
}

impl FromRust<engine::Part> for Part {
    fn of(rust: &engine::Part) -> Self {
        let (triangle, [x, y, z]) = match *rust {
            engine::Part::Triangle(triangle) => (triangle, [0; 3]),
            engine::Part::Cell([x, z], half) => (half.into(), [x as i32, 0, z as i32]),
            engine::Part::Voxel(cell) => (0, cell),
            _ => (0, [0; 3]),
        };
        Self { triangle, cell: Cell { x, y, z } }
    }
}

/// Limits of an angle or a length.
#[derive(Default)]
#[repr(C)]
pub struct Range {
    least: f64,
    greatest: f64,
}

impl FromRust<[f64; 2]> for Range {
    fn of(&[least, greatest]: &[f64; 2]) -> Self {
        Self { least, greatest }
    }
}

impl ToRust<[f64; 2]> for Range {
    fn rust(&self) -> Result<[f64; 2]> {
        Ok([self.least, self.greatest])
    }
}

/// A sum of the axes along and about which something cannot move.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Locks(u32);

impl Locks {
    pub const X: Self = Self(1);
    pub const Y: Self = Self(2);
    pub const Z: Self = Self(4);
    pub const ROTATION_X: Self = Self(8);
    pub const ROTATION_Y: Self = Self(16);
    pub const ROTATION_Z: Self = Self(32);
}

const AXES: [[Locks; 3]; 2] =
    [[Locks::X, Locks::Y, Locks::Z], [Locks::ROTATION_X, Locks::ROTATION_Y, Locks::ROTATION_Z]];

impl FromRust<engine::Locks> for Locks {
    fn of(rust: &engine::Locks) -> Self {
        let locked = AXES.as_flattened().iter().zip(rust.translation.into_iter().chain(rust.rotation));
        Self(locked.map(|(axis, is_locked)| axis.0 * u32::from(is_locked)).sum())
    }
}

impl ToRust<engine::Locks> for Locks {
    fn rust(&self) -> Result<engine::Locks> {
        let [translation, rotation] = AXES.map(|axes| axes.map(|axis| self.0 & axis.0 != 0));
        let locks = Some(engine::Locks::new(translation, rotation)).filter(|it| Self::of(it).0 == self.0);
        locks.ok_or_else(|| Failure::invalid(format_args!("{} is no sum of locks", self.0)))
    }
}

impl Vec3 {
    pub fn get(self) -> engine::Vec3 {
        engine::Vec3::new(self.x, self.y, self.z)
    }
}
