//! Game engines and audio code flush subnormal numbers to zero on their threads, which would change our bits.

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub const DEFAULT: u32 = 0x1f80;
    /// The other bits are flags that arithmetic raises.
    pub const MODE: u32 = !0x3f;

    pub fn get() -> u32 {
        let mut bits = 0;
        // SAFETY: it stores four bytes into `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    pub fn set(bits: u32) {
        // SAFETY: Rust's arithmetic needs the default mode, and runs only between the two calls in `in_default`.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub const DEFAULT: u64 = 0;
    pub const MODE: u64 = !0;

    pub fn get() -> u64 {
        let bits;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    pub fn set(bits: u64) {
        // SAFETY: Rust's arithmetic needs the default mode, and runs only between the two calls in `in_default`.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn in_default<T>(work: impl FnOnce() -> T) -> T {
    /// Apart, so that none of its arithmetic can be moved across a change of mode.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    let found = register::get();
    if found & register::MODE == register::DEFAULT {
        return apart(work);
    }
    register::set(register::DEFAULT);
    let result = apart(work);
    register::set(found);
    result
}

/// Elsewhere the engine refuses a command in another mode.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn in_default<T>(work: impl FnOnce() -> T) -> T {
    work()
}
