//! Collision against parry, brute force and closed-form answers.
//!
//! `PROPTEST_CASES=40000` runs that many for each property.

mod bad_input;
mod broad_phase;
mod costs;
mod decomposition;
mod fixture;
mod hulls;
mod manifolds;
mod movers;
mod nearest;
mod oracle;
mod planes;
mod proximity;
mod queries;
mod scale;
mod surfaces;
mod voxels;
