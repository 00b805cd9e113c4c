//! What a shape is made of, for drawing and exporting.

use super::hull::Hull;
use super::{Kind, Shape};
use crate::convex::{Core, Cuboid, Cylinder, Piece};
use crate::{Dim, Pose, Rotation, Vector};
use glam::{DMat3, DQuat};

/// How a [`Shape`] is put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeKind {
    /// One convex [`Primitive`].
    Convex,
    /// Several.
    Compound,
    /// A surface without thickness: triangles in 3D, and segments in 2D.
    Mesh,
    /// A grid, which [`Shape::tiles`] gives.
    Tiles,
}

/// One convex piece of a shape, as [`Shape::primitives`] gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Primitive<'a, D: Dim> {
    /// A point.
    Point(D::Vector),
    /// A line without thickness.
    Segment([D::Vector; 2]),
    /// A triangle without thickness, in 3D.
    Triangle([D::Vector; 3]),
    /// A disc or sphere.
    #[non_exhaustive]
    Ball {
        /// Its centre.
        centre: D::Vector,
        /// Its radius.
        radius: f64,
    },
    /// All that lies within a distance of a line.
    #[non_exhaustive]
    Capsule {
        /// The ends of that line.
        ends: [D::Vector; 2],
        /// That distance.
        radius: f64,
    },
    /// A cylinder, in 3D.
    #[non_exhaustive]
    Cylinder {
        /// The centres of its flat ends.
        ends: [D::Vector; 2],
        /// Its radius.
        radius: f64,
    },
    /// A rectangle or box.
    #[non_exhaustive]
    Cuboid {
        /// Its centre, and how it is turned.
        pose: Pose<D>,
        /// The full lengths of its sides.
        size: D::Vector,
    },
    /// A convex polygon or polyhedron.
    Hull(Polytope<'a, D>),
}

/// The corners and faces of a convex polygon or polyhedron.
#[derive(Clone, Copy, Debug)]
pub struct Polytope<'a, D: Dim> {
    hull: &'a Hull<D>,
    pose: Pose<D>,
}

impl<'a, D: Dim> Polytope<'a, D> {
    /// Its corners.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = D::Vector> + use<'a, D> {
        let pose = self.pose;
        self.hull.vertices.iter().map(move |&corner| pose.apply(corner))
    }

    /// Each face as indices of [`Self::corners`], anticlockwise as seen from outside. In 2D a face is a side, and the
    /// sides follow each other anticlockwise.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = &'a [u32]> + use<'a, D> {
        self.hull.faces.iter().map(|face| &face.corners[..])
    }
}

impl<D: Dim> Shape<D> {
    /// How it is put together.
    pub fn kind(&self) -> ShapeKind {
        match self.0.kind {
            Kind::Convex(_) => ShapeKind::Convex,
            Kind::Compound(..) => ShapeKind::Compound,
            Kind::Mesh(_) => ShapeKind::Mesh,
            Kind::Tiles(_) => ShapeKind::Tiles,
        }
    }

    /// Calls `visit` with each piece of the shape at `pose`, and with the number that hits give as its `part`.
    ///
    /// ```
    /// use muro_geometry::{D2, Primitive, Shape};
    ///
    /// let mut discs = Vec::new();
    /// Shape::<D2>::ball(0.5)?.primitives([3.0, 0.0], |_part, primitive| {
    ///     if let Primitive::Ball { centre, radius, .. } = primitive {
    ///         discs.push((centre.x, radius));
    ///     }
    /// });
    /// assert_eq!(discs, [(3.0, 0.5)]);
    /// # Ok::<(), muro_geometry::GeometryError>(())
    /// ```
    pub fn primitives<'a>(&'a self, pose: impl Into<Pose<D>>, mut visit: impl FnMut(u64, Primitive<'a, D>)) {
        self.for_each_piece(&pose.into(), &mut |found| visit(found.part, primitive(&found.piece)));
    }
}

fn primitive<'a, D: Dim>(&Piece { core, radius }: &Piece<'a, D>) -> Primitive<'a, D> {
    match core {
        Core::Point(point) if radius == 0.0 => Primitive::Point(point),
        Core::Point(centre) => Primitive::Ball { centre, radius },
        Core::Segment(ends) if radius == 0.0 => Primitive::Segment(ends),
        Core::Segment(ends) => Primitive::Capsule { ends, radius },
        Core::Triangle(corners) => Primitive::Triangle(corners),
        Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
            Primitive::Cylinder { ends: [centre - axis * half_height, centre + axis * half_height], radius }
        }
        Core::Cuboid(Cuboid { centre, axes: [x, y, _], half }) => {
            let [across, up] = [x, y].map(D::lift);
            let numbers = match D::N {
                2 => [x.at(0), x.at(1), 0.0, 0.0],
                _ => DQuat::from_mat3(&DMat3::from_cols(across, up, across.cross(up))).to_array(),
            };
            let pose = Pose { position: centre, rotation: D::Rotation::from_numbers(numbers) };
            Primitive::Cuboid { pose, size: half * 2.0 }
        }
        Core::Hull(hull, pose) => Primitive::Hull(Polytope { hull, pose }),
    }
}
