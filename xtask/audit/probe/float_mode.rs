//! Sets a thread's floating-point mode, as audio code and game engines do.

#![allow(unsafe_code, reason = "the control register has no safe interface")]

use std::hint::black_box;

/// A departure from IEEE 754's default mode.
#[derive(Clone, Copy, Debug)]
pub enum FloatMode {
    /// Both of the next two.
    NoDenormals,
    FlushToZero,
    DenormalsAreZero,
    RoundUp,
    RoundDown,
    RoundToZero,
}

impl FloatMode {
    /// Puts this thread into the mode.
    pub fn enter(self) {
        register::write(register::read() | register::bits(self));
        assert!(!is_default(), "{self:?} has no effect on this processor");
    }

    /// Puts this thread back into the default mode.
    pub fn leave(self) {
        register::write(register::read() & !register::bits(self));
        assert!(is_default(), "{self:?} cannot be left");
    }
}

/// By bits, as a comparison of floats is subject to the mode too.
#[inline(never)]
fn is_default() -> bool {
    let sum = |a: f64, b: f64| black_box(black_box(a) + black_box(b)).to_bits();
    let (one, least) = (1f64.to_bits(), f64::from_bits(1));
    sum(least, least) == 2 && sum(1.0, 1e-30) == one && sum(1.0, -1e-30) == one
}

/// MXCSR.
#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    use super::FloatMode;

    pub fn bits(mode: FloatMode) -> u32 {
        match mode {
            FloatMode::NoDenormals => 1 << 15 | 1 << 6,
            FloatMode::FlushToZero => 1 << 15,
            FloatMode::DenormalsAreZero => 1 << 6,
            FloatMode::RoundDown => 1 << 13,
            FloatMode::RoundUp => 2 << 13,
            FloatMode::RoundToZero => 3 << 13,
        }
    }

    pub fn read() -> u32 {
        let mut value = 0;
        // SAFETY: it writes the four bytes of `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut value, options(nostack)) };
        value
    }

    pub fn write(value: u32) {
        // SAFETY: Rust assumes the default mode. Breaking that as a host does is this program's purpose.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const value, options(nostack)) };
    }
}

/// FPCR, which has one bit for denormal inputs and results.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    use super::FloatMode;

    pub fn bits(mode: FloatMode) -> u64 {
        match mode {
            FloatMode::NoDenormals | FloatMode::FlushToZero | FloatMode::DenormalsAreZero => 1 << 24,
            FloatMode::RoundUp => 1 << 22,
            FloatMode::RoundDown => 2 << 22,
            FloatMode::RoundToZero => 3 << 22,
        }
    }

    pub fn read() -> u64 {
        let value;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) value, options(nostack)) };
        value
    }

    pub fn write(value: u64) {
        // SAFETY: Rust assumes the default mode. Breaking that as a host does is this program's purpose.
        unsafe { asm!("msr fpcr, {}", in(reg) value, options(nostack)) };
    }
}

/// wasm32 has only the default mode, so `enter` fails.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub fn bits(_: super::FloatMode) -> u32 {
        0
    }

    pub fn read() -> u32 {
        0
    }

    pub fn write(_: u32) {}
}
