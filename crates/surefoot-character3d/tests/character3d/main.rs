//! The crate used alone. Its characters' movement is tested in a whole world, with the `surefoot` crate.

#[cfg(feature = "dynamics")]
mod floating;
mod motor;
