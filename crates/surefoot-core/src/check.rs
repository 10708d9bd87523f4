//! Checks on input, worded alike everywhere.

use std::hint::black_box;

use surefoot_math::{Pose, Quat, Vec3};

use crate::{Error, ErrorKind, FORMAT_VERSION, Reader, Result, State, Writer, limits};

/// Refuses to work on a thread whose arithmetic is not IEEE's default, since its bits would differ from a peer's.
/// Safe Rust cannot read the mode, so this tries sums that each other mode gets wrong.
#[inline]
pub fn float_mode() -> Result<()> {
    let [tiny, one, most_of_a_step] = black_box([f64::from_bits(1), 1.0, 0.75 * f64::EPSILON]);
    let keeps_subnormals = (tiny + tiny).to_bits() != 0;
    let rounds_to_nearest = one + most_of_a_step > 1.0 && one + most_of_a_step * 0.5 == 1.0;
    if keeps_subnormals && rounds_to_nearest {
        return Ok(());
    }
    Err(wrong_float_mode(keeps_subnormals))
}

#[cold]
fn wrong_float_mode(keeps_subnormals: bool) -> Error {
    let fault = match keeps_subnormals {
        true => "does not round to nearest",
        false => "flushes subnormal numbers to zero (flush-to-zero or denormals-are-zero)",
    };
    let problem = format_args!("of this thread {fault}, so its results would differ from other machines'");
    Error::new(ErrorKind::State, "floating-point mode", problem)
}

#[inline]
pub fn finite(field: &'static str, value: f64) -> Result<f64> {
    if value.is_finite() {
        return Ok(value);
    }
    Err(Error::invalid(field, format_args!("is {value}, but must be finite")))
}

/// Invalid if any number in it is not finite, so that it could not be read back from a file.
pub fn finite_state<T: State>(field: &'static str, value: &T) -> Result<()> {
    let mut out = Writer::new();
    value.write(&mut out);
    let read = Reader::new(&out.take_bytes()).with_version(FORMAT_VERSION).whole::<T>();
    read.map(drop).map_err(|problem| Error::invalid(field, format_args!("is unsound: {problem}")))
}

/// Invalid unless `holds`. `rule` goes on from "must be".
#[inline]
pub fn that(field: &'static str, value: f64, holds: bool, rule: &str) -> Result<f64> {
    finite(field, value)?;
    if holds {
        Ok(value)
    } else {
        Err(Error::invalid(field, format_args!("is {value:?}, but must be {rule}")))
    }
}

/// A Limit error outside `least..=most`.
#[inline]
pub fn within(field: &'static str, value: f64, least: f64, most: f64) -> Result<f64> {
    if (least..=most).contains(&finite(field, value)?) {
        return Ok(value);
    }
    Err(Error::limit(field, format_args!("is {value:?}, outside the limits of {least:?} to {most:?}")))
}

/// Invalid at or below zero, and a Limit error past `most`.
#[inline]
pub fn positive(field: &'static str, value: f64, most: f64) -> Result<f64> {
    within(field, that(field, value, value > 0.0, "above 0")?, 0.0, most)
}

/// Invalid below zero, and a Limit error past `most`.
#[inline]
pub fn non_negative(field: &'static str, value: f64, most: f64) -> Result<f64> {
    within(field, that(field, value, value >= 0.0, "0 or more")?, 0.0, most)
}

/// Invalid outside 0 to 1.
pub fn share(field: &'static str, value: f64) -> Result<f64> {
    that(field, value, (0.0..=1.0).contains(&value), "from 0 to 1")
}

pub fn mass(field: &'static str, value: f64) -> Result<f64> {
    within(field, positive(field, value, f64::MAX)?, limits::MIN_MASS, limits::MAX_MASS)
}

pub fn slope_angle(field: &'static str, value: f64) -> Result<f64> {
    that(field, value, value > 0.0 && value <= 1.5, "above 0 and at most 1.5 radians")
}

pub fn count(field: &'static str, count: usize, most: usize) -> Result<usize> {
    if count <= most {
        return Ok(count);
    }
    Err(Error::limit(field, format_args!("has {count} entries, past the limit of {most}")))
}

/// Invalid if not finite, and a Limit error past `most` on an axis.
#[inline]
pub fn vector(field: &'static str, value: Vec3, most: f64) -> Result<Vec3> {
    let size = value.abs();
    if size.x <= most && size.y <= most && size.z <= most {
        Ok(value)
    } else if value.is_finite() {
        Err(Error::limit(field, format_args!("is {value}, past the limit of {most:?} on an axis")))
    } else {
        Err(Error::invalid(field, format_args!("is {value}, but must be finite")))
    }
}

#[inline]
pub fn position(field: &'static str, value: Vec3) -> Result<Vec3> {
    vector(field, value, limits::MAX_POSITION)
}

/// A squared length this near to 1 is left alone, so that checking a value twice changes no bit.
const UNIT_TOLERANCE: f64 = 1e-14;

/// The unit vector along `value`.
pub fn direction(field: &'static str, value: Vec3) -> Result<Vec3> {
    if (value.length_squared() - 1.0).abs() < UNIT_TOLERANCE {
        return Ok(value);
    }
    value
        .try_normalize()
        .ok_or_else(|| Error::invalid(field, format_args!("is {value}, but must be finite and not zero")))
}

/// The unit quaternion along `value`.
pub fn rotation(field: &'static str, value: Quat) -> Result<Quat> {
    if (value.dot(value) - 1.0).abs() < UNIT_TOLERANCE {
        return Ok(value);
    }
    value.try_normalize().ok_or_else(|| {
        Error::invalid(field, format_args!("is {:?}, but must be finite and not zero", value.to_array()))
    })
}

/// The pose with a unit rotation.
pub fn pose(value: Pose) -> Result<Pose> {
    Ok(Pose::new(position("position", value.position)?, rotation("rotation", value.rotation)?))
}

/// How far from 1 a squared length may be in a value that is used as it is. It admits one that came from `f32`.
const NEARLY_UNIT: f64 = 1e-5;

/// Invalid unless `value` is a unit vector already.
pub fn unit(field: &'static str, value: Vec3) -> Result<Vec3> {
    if (value.length_squared() - 1.0).abs() < NEARLY_UNIT {
        return Ok(value);
    }
    Err(Error::invalid(field, format_args!("is {value}, but must be a unit vector")))
}

/// For a pose read from a file, whose bits must be kept: its rotation has to be a unit already.
pub fn stored_pose(value: Pose, most: f64) -> Result<()> {
    vector("position", value.position, most)?;
    let squared = value.rotation.dot(value.rotation);
    that("rotation", squared, (squared - 1.0).abs() < NEARLY_UNIT, "of squared length 1").map(drop)
}
