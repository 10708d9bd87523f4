//! Stand-ins for the methods of `f64` whose results depend on the target.

/// The lesser of two numbers, and `b` when they tie.
#[inline]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater of two numbers, and `b` when they tie.
#[inline]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// `value` kept between `low` and `high`. A NaN becomes `low`, and nothing panics.
#[inline]
pub fn clamp(value: f64, low: f64, high: f64) -> f64 {
    min(max(value, low), high)
}

/// The sine of an angle in radians.
pub fn sin(angle: f64) -> f64 {
    libm::sin(angle)
}

/// The cosine of an angle in radians.
pub fn cos(angle: f64) -> f64 {
    libm::cos(angle)
}

/// The sine and the cosine of an angle in radians.
pub fn sin_cos(angle: f64) -> (f64, f64) {
    (sin(angle), cos(angle))
}

/// The tangent of an angle in radians.
pub fn tan(angle: f64) -> f64 {
    libm::tan(angle)
}

/// The angle with this cosine, which is first kept within ±1.
pub fn acos(cosine: f64) -> f64 {
    libm::acos(clamp(cosine, -1.0, 1.0))
}

/// The angle from the x axis to the point (`x`, `y`), within ±π.
pub fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}
