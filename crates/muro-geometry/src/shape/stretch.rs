//! Shapes scaled by axis, and mirrored.

use super::hull::Hull;
use super::tiles::Tiles;
use super::{Kind, Shape};
use crate::convex::{Core, Cuboid, Cylinder, Part};
use crate::error::check;
use crate::{Dim, GeometryError, IntoVector, Pose, Vector};
use std::f64::consts::TAU;
use std::sync::Arc;

/// Corners on a stretched circle. Its sides then lie within 0.5% of its radius.
const CIRCLE: u32 = 32;
/// Corners on the equator of a stretched sphere. More would slow every contact of it.
const EQUATOR: u32 = 20;
/// Lengths and right angles that differ by less than this share are kept as they are.
const EVEN: f64 = 1e-9;

impl<D: Dim> Shape<D> {
    /// This shape scaled about its origin by a factor for each axis. A negative one mirrors it. Parts keep their numbers, and
    /// a grid stays a grid with the same kinds.
    ///
    /// A ball, capsule or cylinder that would lose its roundness becomes a hull, whose corners lie on the true surface. Its
    /// faces are within 0.5% of the radius of that, and within 2.5% for a ball or capsule in 3D.
    ///
    /// ```
    /// use muro_geometry::{D2, Shape};
    ///
    /// let egg = Shape::<D2>::ball(1.0)?.scaled_by([1.0, 1.5])?;
    /// assert_eq!(egg.bounds().max.y, 1.5);
    /// # Ok::<(), muro_geometry::GeometryError>(())
    /// ```
    #[doc(alias("stretch"))]
    pub fn scaled_by(&self, factors: impl IntoVector<D::Vector>) -> Result<Self, GeometryError> {
        let factors = factors.into_vector();
        let bounds = self.bounds();
        check::positive("scale", factors.abs())?;
        check::finite("scaled shape", bounds.min * factors)?;
        check::finite("scaled shape", bounds.max * factors)?;
        match &self.0.kind {
            Kind::Mesh(mesh) => Self::from_facets(mesh.corners().map(|corner| corner * factors).collect(), "the mesh"),
            Kind::Tiles(tiles) => stretched_grid(tiles, factors).map(Self::from),
            _ => stretched_parts(self.parts(), factors),
        }
    }

    /// Its mirror image, with one axis reversed: 0 is x.
    #[doc(alias("flip"))]
    pub fn mirrored(&self, axis: usize) -> Result<Self, GeometryError> {
        if axis >= D::N {
            return Err(GeometryError::NO_SUCH_MIRRORED_AXIS);
        }
        self.scaled_by(D::Vector::splat(1.0) - D::Vector::axis(axis) * 2.0)
    }
}

fn stretched_parts<D: Dim>(parts: &[Part<D>], factors: D::Vector) -> Result<Shape<D>, GeometryError> {
    Shape::from_parts(parts.iter().map(|part| stretched(part, factors)).collect::<Result<_, _>>()?)
}

fn stretched_grid<D: Dim>(tiles: &Tiles<D>, factors: D::Vector) -> Result<Tiles<D>, GeometryError> {
    let mut grid = Tiles::new(tiles.cell_size() * factors.abs())?;
    // A mirrored tile is measured from what was its highest corner.
    let corner = Pose::at(-(tiles.cell_size() * factors).min(Vector::ZERO));
    for (parts, one_way) in tiles.added_kinds() {
        let shape = Shape::compound([(stretched_parts(parts, factors)?, corner)])?;
        let side = one_way.map(|side| D::Vector::from_fn(|axis| side.at(axis) / factors.at(axis)));
        grid.add(&shape, side.and_then(Vector::unit))?;
    }
    for (mut cell, kind) in tiles.cells() {
        for (axis, coordinate) in cell.as_mut().iter_mut().enumerate() {
            *coordinate = if factors.at(axis) < 0.0 { -1 - *coordinate } else { *coordinate };
        }
        grid.set(cell, kind)?;
    }
    Ok(grid)
}

fn stretched<D: Dim>(part: &Part<D>, factors: D::Vector) -> Result<Part<D>, GeometryError> {
    let most = factors.abs().max_element();
    let stays_round = part.radius == 0.0 || most - factors.abs().min_element() <= EVEN * most;
    let rounded = |core| Ok(Part { core, radius: part.radius * most });
    let hull = |points: Vec<D::Vector>| {
        let points: Vec<_> = points.into_iter().map(|point| point * factors).collect();
        Ok(Core::Hull(Arc::new(Hull::new(&points)?), Pose::IDENTITY).into())
    };
    match &part.core {
        &Core::Point(centre) if stays_round => rounded(Core::Point(centre * factors)),
        &Core::Point(centre) => hull(capsule_corners::<D>([centre; 2], part.radius)),
        &Core::Segment(ends) if stays_round => rounded(Core::Segment(ends.map(|end| end * factors))),
        &Core::Segment(ends) => hull(capsule_corners::<D>(ends, part.radius)),
        &Core::Triangle(corners) => rounded(Core::Triangle(corners.map(|corner| corner * factors))),
        Core::Hull(own, pose) => hull(own.vertices.iter().map(|&corner| pose.apply(corner)).collect()),
        Core::Cuboid(cuboid) => match stretched_frame::<D>(cuboid.axes, factors) {
            Some((axes, growth)) => {
                rounded(Core::Cuboid(Cuboid { centre: cuboid.centre * factors, axes, half: cuboid.half * growth }))
            }
            None => hull((0..1 << D::N).map(|bits| cuboid.corner(bits)).collect()),
        },
        &Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
            let frame = frame_along::<D>(axis);
            match stretched_frame::<D>(frame, factors) {
                Some(([axis, ..], growth)) if (growth.at(1) - growth.at(2)).abs() <= EVEN * most => {
                    let [half_height, radius] = [half_height * growth.at(0), radius * growth.at(1)];
                    rounded(Core::Cylinder(Cylinder { centre: centre * factors, axis, half_height, radius }))
                }
                _ => {
                    let ends = [centre - axis * half_height, centre + axis * half_height];
                    let rim = circle(CIRCLE).map(|[cos, sin]| (frame[1] * cos + frame[2] * sin) * radius);
                    hull(rim.flat_map(|arm| ends.map(|end| end + arm)).collect())
                }
            }
        }
    }
}

/// Unit axes after the stretch, right-handed again, and how much each has grown. `None` if they are no longer square.
fn stretched_frame<D: Dim>(axes: [D::Vector; 3], factors: D::Vector) -> Option<([D::Vector; 3], D::Vector)> {
    let growth = D::Vector::from_fn(|axis| (axes[axis] * factors).length());
    let [x, y, z] = axes.map(|axis| (axis * factors).unit().unwrap_or(Vector::ZERO));
    let is_square = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs() <= EVEN;
    let handedness: f64 = (0..D::N).map(|axis| factors.at(axis).signum()).product();
    is_square.then_some(([x * handedness, y, z], growth))
}

/// Square unit axes, of which the first is given. In 2D the third is zero.
fn frame_along<D: Dim>(axis: D::Vector) -> [D::Vector; 3] {
    let side = D::perpendicular(axis);
    [axis, side, D::lower(D::lift(axis).cross(D::lift(side)))]
}

/// The cosines and sines of evenly spaced angles. `count` is a multiple of four, and the right angles are exact.
fn circle(count: u32) -> impl Iterator<Item = [f64; 2]> + Clone {
    (0..count).map(move |step| {
        let (sin, cos) = libm::sincos(TAU * f64::from(step % (count / 4)) / f64::from(count));
        [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][(step / (count / 4)) as usize]
    })
}

fn capsule_corners<D: Dim>([from, to]: [D::Vector; 2], radius: f64) -> Vec<D::Vector> {
    let [along, first, second] = frame_along::<D>((to - from).unit().unwrap_or(Vector::axis(1)));
    let count = if D::N == 2 { CIRCLE } else { EQUATOR };
    let sides: Vec<_> = match D::N {
        2 => vec![first, -first],
        _ => circle(count).map(|[cos, sin]| first * cos + second * sin).collect(),
    };
    let quarter = circle(count).take(count as usize / 4 + 1);
    let arms =
        quarter.flat_map(|[cos, sin]| sides.iter().map(move |&side| (side * (cos * radius), along * (sin * radius))));
    arms.flat_map(|(out, ahead)| [from + out - ahead, to + out + ahead]).collect()
}
