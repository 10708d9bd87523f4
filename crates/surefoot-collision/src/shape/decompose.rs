//! A mesh as a few convex hulls. Parry's V-HACD chooses the cuts on a grid of voxels. The hulls are then taken from
//! the triangles between those cuts, so that they have the mesh's own faces and not the grid's.

use std::collections::BTreeSet;
use std::panic;

use parry3d_f64::bounding_volume::Aabb as ParryAabb;
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};
use parry3d_f64::transformation::voxelization::VoxelSet;
use surefoot_core::internal::check;
use surefoot_core::{Error, Result, limits};
use surefoot_math::{Aabb, Vec3};

use super::{Shape, ShapeKind, quickhull};
use crate::mass::MassProperties;
use crate::parry;

/// The most corners of a hull. More would make its contacts slow.
const MAX_CORNERS: usize = 64;
/// A corner that stands out by less than this, in voxels, is only rounding.
const LEAST_BUMP: f64 = 1e-3;
/// A piece without thickness is grown by this much each way, in voxels.
const PADDING: f64 = 0.125;

/// How finely [`Shape::decompose`] works.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DecomposeOptions {
    /// The most hulls, from 4 to 256, and 32 by default. With too few, hollows are bridged. Many make contacts slow.
    pub max_hulls: u32,
    /// Voxels along the mesh's longest side, from 8 to 128, and 64 by default. A gap of under two voxels is filled.
    /// The time grows with its cube.
    pub resolution: u32,
    /// The empty volume that a hull may cover before it is cut, as a share of the whole mesh's hull: from 0 to 1, and
    /// 0.01 by default.
    pub concavity: f64,
}

impl Default for DecomposeOptions {
    fn default() -> Self {
        Self { max_hulls: 32, resolution: 64, concavity: 0.01 }
    }
}

impl DecomposeOptions {
    surefoot_core::setters! {
        with_max_hulls => max_hulls: u32,
        with_resolution => resolution: u32,
        with_concavity => concavity: f64,
    }

    fn check(&self) -> Result<()> {
        check::within("max_hulls", self.max_hulls.into(), 4.0, 256.0)?;
        check::within("resolution", self.resolution.into(), 8.0, 128.0)?;
        check::share("concavity", self.concavity).map(drop)
    }
}

impl Shape {
    /// A mesh as a few hulls in the same frame, which keep its hollows and can go on a dynamic body as one collider
    /// each. What the mesh encloses becomes solid, and an open sheet a thin shell. Its materials are not kept.
    ///
    /// **This is a tool for baking.** It is slow, and it calls the platform's trigonometry, so another machine may find
    /// other hulls. Run it once and store or send the hulls, which are ordinary shapes with the same bits everywhere.
    ///
    /// # Errors
    ///
    /// Invalid for any other kind of shape. A Limit error for options out of range, and for a mesh that is too small,
    /// or past [`limits::MAX_DECOMPOSED_TRIANGLES`] or [`limits::MAX_DECOMPOSED_VOXELS`].
    pub fn decompose(&self, options: DecomposeOptions) -> Result<Vec<Self>> {
        let ShapeKind::Mesh(mesh) = self.kind() else {
            return Err(Error::invalid("decompose", "applies only to a mesh"));
        };
        options.check()?;
        check::count("triangles", mesh.triangles().len(), limits::MAX_DECOMPOSED_TRIANGLES)?;
        let size = 2.0 * mesh.bounds.half_extents().max_element();
        if size < limits::MIN_DECOMPOSED_SIZE {
            let least = limits::MIN_DECOMPOSED_SIZE;
            let problem = format_args!("needs a mesh of {least:?} m or more across, but has {size:?} m");
            return Err(Error::limit("decompose", problem));
        }

        // From here on lengths are in voxels, whose middles are at whole numbers.
        let (origin, voxel) = (mesh.bounds.min, size / f64::from(options.resolution - 1));
        let triangles = Vec::from_iter(mesh.solid_triangles().map(|it| it.map(|at| (at - origin) / voxel)));
        check_work(&triangles)?;
        // Parry panics where its hull builder gives up.
        let cells = panic::catch_unwind(|| cut(&triangles, options))
            .map_err(|_| Error::invalid("decompose", "failed on this mesh; try another resolution"))?;
        let mut pieces = Vec::new();
        for points in cells.iter().map(|cell| cell.points(&triangles)).filter(|points| !points.is_empty()) {
            Piece::around(&points)?.add_to(&mut pieces, options.concavity)?;
        }
        pieces.iter().map(|piece| Self::hull(piece.corners.iter().map(|&at| origin + at * voxel))).collect()
    }
}

/// Each triangle is tried against every voxel in and next to its bounds.
fn check_work(triangles: &[[Vec3; 3]]) -> Result<()> {
    let sides = triangles.iter().map(|&corners| Aabb::of_points(corners).grown(1.0).half_extents() * 2.0);
    let (voxels, most) =
        (sides.map(|it| (it.x * it.y * it.z) as u64).sum::<u64>(), limits::MAX_DECOMPOSED_VOXELS);
    if voxels <= most {
        return Ok(());
    }
    let problem = format_args!("has the triangles' bounds span {voxels} voxels, past the limit of {most}");
    Err(Error::limit("resolution", problem))
}

/// The room between some cuts, all of which are square to the axes.
struct Cell {
    bounds: Aabb,
    /// Those of its corners that are inside the mesh.
    buried: Vec<Vec3>,
}

fn cut(triangles: &[[Vec3; 3]], options: DecomposeOptions) -> Vec<Cell> {
    let parameters = VHACDParameters {
        concavity: options.concavity,
        // Parry rounds this up to a power of two, and then cuts once more.
        max_convex_hulls: 1 << (options.max_hulls.ilog2() - 1),
        ..VHACDParameters::default()
    };
    let points = Vec::from_iter(triangles.as_flattened().iter().map(|&point| parry::vector(point)));
    let indices = Vec::from_iter((0..triangles.len() as u32).map(|index| [0, 1, 2].map(|at| 3 * index + at)));
    let voxels = VoxelSet::with_voxel_size(&points, &indices, 1.0, parameters.fill_mode, false);
    let inner = voxels.voxels().iter().filter(|voxel| !voxel.is_on_surface);
    let inner = BTreeSet::from_iter(inner.map(|voxel| voxel.coords.to_array()));

    let cell = |part: &VoxelSet| {
        let middles = part.voxels().iter().map(|voxel| parry::from_vector(voxel.coords.as_dvec3()));
        let middles = Aabb::of_points(middles);
        let bounds = middles.grown(0.5);
        let is_inner = |middle: Vec3| inner.contains(&middle.to_array().map(|along| along as i64));
        let buried = corners(middles).zip(corners(bounds)).filter(|&(middle, _)| is_inner(middle));
        Cell { bounds, buried: buried.map(|(_, corner)| corner).collect() }
    };
    let parts = VHACD::from_voxels(&parameters, voxels);
    parts.voxel_parts().iter().filter(|part| !part.is_empty()).map(cell).collect()
}

impl Cell {
    /// Points whose hull is that of the solid within the cell.
    fn points(&self, triangles: &[[Vec3; 3]]) -> Vec<Vec3> {
        let clip = ParryAabb::new(parry::vector(self.bounds.min), parry::vector(self.bounds.max));
        let (mut points, mut polygon, mut workspace) = (self.buried.clone(), Vec::new(), Vec::new());
        for &corners in triangles.iter().filter(|&&it| Aabb::of_points(it).intersects(&self.bounds)) {
            polygon.extend(corners.map(parry::vector));
            clip.clip_polygon_with_workspace(&mut polygon, &mut workspace);
            points.extend(polygon.drain(..).map(parry::from_vector));
        }
        points
    }
}

fn corners(Aabb { min, max, .. }: Aabb) -> impl Iterator<Item = Vec3> {
    let along = move |bits: usize, axis: usize| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] };
    (0..8).map(move |bits| Vec3::new(along(bits, 0), along(bits, 1), along(bits, 2)))
}

/// A hull of the decomposition.
struct Piece {
    corners: Vec<Vec3>,
    bounds: Aabb,
    volume: f64,
}

impl Piece {
    fn around(points: &[Vec3]) -> Result<Self> {
        let main_corners = |points: &[Vec3]| quickhull::main_corners(points, MAX_CORNERS, LEAST_BUMP);
        let is_thick = |hull: &Shape| hull.primitive().is_some_and(|it| it.half_thickness() > PADDING / 2.0);
        let corners = match main_corners(points) {
            Ok(corners) if Shape::hull(corners.iter().copied()).is_ok_and(|hull| is_thick(&hull)) => corners,
            _ => {
                let padded = points.iter().flat_map(|&at| corners(Aabb::around(at, Vec3::splat(PADDING))));
                main_corners(&Vec::from_iter(padded))?
            }
        };
        Ok(Self { bounds: Aabb::of_points(corners.iter().copied()), volume: volume(&corners)?, corners })
    }

    /// Joins those with which it is convex, as V-HACD makes cuts that later ones render needless.
    fn add_to(mut self, pieces: &mut Vec<Self>, concavity: f64) -> Result<()> {
        let mut untried = pieces.len();
        while let Some(index) = untried.checked_sub(1) {
            let other = &pieces[index];
            untried = index;
            if other.bounds.grown(LEAST_BUMP).intersects(&self.bounds) {
                let both = [&self.corners[..], &other.corners[..]].concat();
                if volume(&both)? <= (self.volume + other.volume) * (1.0 + concavity) {
                    self = Self::around(&both)?;
                    pieces.remove(index);
                    untried = pieces.len();
                }
            }
        }
        pieces.push(self);
        Ok(())
    }
}

fn volume(points: &[Vec3]) -> Result<f64> {
    Ok(MassProperties::of(&Shape::hull(points.iter().copied())?).map_or(0.0, |solid| solid.mass))
}
