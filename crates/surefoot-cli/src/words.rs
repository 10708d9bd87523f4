//! Numbers and names as people read them.

use std::fmt::Display;

/// `1 body`, `1,200 bodies`.
pub fn count(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", indicatif::HumanCount(number), if number == 1 { one } else { many })
}

pub fn ticks(number: u64) -> String {
    count(number, "tick", "ticks")
}

/// To the millimetre.
pub fn point(point: impl Into<surefoot::Vec3>) -> String {
    // Adding zero turns the -0 that rounding can leave into 0.
    let [x, y, z] = point.into().to_array().map(|metres| (metres * 1e3).round() / 1e3 + 0.0);
    format!("({x}, {y}, {z})")
}

/// Escapes what would break a line or steer a terminal. Names and paths can hold anything.
pub fn one_line(text: impl Display) -> String {
    surefoot::scene::internal::one_line(&text.to_string())
}
