//! Colliders under a `Transform`'s scale, which may be uneven, mirrored or, down a hierarchy, sheared.
//!
//! The engine's shapes only scale evenly, so a collider keeps what it was made from and is made again.

use super::collider::Placed;
use crate::Dim;
use crate::dim::lower_rotation;
use muro::glam::{DAffine3, DMat3, DQuat, DVec3};
use muro::{Error, GeometryError, Pose, Shape, Vector};
use std::sync::OnceLock;

/// Scales that differ by this share count as equal. Exported models are seldom more exact.
const EVEN: f64 = 1e-4;
/// A map that changes by less than this has only been rounded to `f32`.
const ROUNDING: f64 = 1e-6;

type Made<D> = Result<Shape<D>, GeometryError>;
/// Makes a polyline or a mesh of points and triangles.
type MakeSheet<D> = fn(Vec<<D as muro::geometry::Dim>::Vector>, &[[u32; 3]]) -> Made<D>;

pub(crate) enum Form<D: Dim> {
    Capsule([D::Vector; 2], f64),
    Cuboid(D::Vector),
    /// Radius and height.
    Cylinder([f64; 2], fn(f64, f64) -> Made<D>),
    Hull(Vec<D::Vector>),
    Sheet(Vec<D::Vector>, Vec<[u32; 3]>, MakeSheet<D>),
    Compound(Vec<Placed<D>>),
    Given(Shape<D>),
}

pub(crate) struct Recipe<D: Dim> {
    form: Form<D>,
    /// Shared by all the bodies that do not scale it.
    plain: OnceLock<Result<Shape<D>, Error>>,
}

impl<D: Dim> Recipe<D> {
    pub fn new(form: Form<D>) -> Self {
        Self { form, plain: OnceLock::new() }
    }

    pub fn plain(&self) -> Result<Shape<D>, Error> {
        self.plain.get_or_init(|| self.make(DMat3::IDENTITY)).clone()
    }

    /// The shape under the linear map that [`split`] leaves over.
    pub fn stretched(&self, stretch: DMat3) -> Result<Shape<D>, Error> {
        if stretch.abs_diff_eq(DMat3::IDENTITY, ROUNDING) { self.plain() } else { self.make(stretch) }
    }

    /// The shape under any map, and the pose that it then needs.
    pub fn placed(&self, map: DAffine3) -> Result<(Shape<D>, Pose<D>), Error> {
        let (pose, stretch) = split(map)?;
        let unmoved = is_identity(&pose);
        match &self.form {
            // As a compound's member it would lose its faster search.
            Form::Sheet(points, triangles, make) if !unmoved => {
                let moved = points.iter().map(|&point| pose.apply(D::lower(stretch * D::lift(point))));
                Ok((make(moved.collect(), triangles)?, Pose::IDENTITY))
            }
            _ => Ok((self.stretched(stretch)?, if unmoved { Pose::IDENTITY } else { pose })),
        }
    }

    fn make(&self, stretch: DMat3) -> Result<Shape<D>, Error> {
        let map = |point: &D::Vector| D::lower(stretch * D::lift(*point));
        let scale = DVec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        let (size, slack) = (scale.abs(), EVEN * scale.abs().min_element());
        let upright = stretch.abs_diff_eq(DMat3::from_diagonal(scale), slack);
        let even = upright && (0..D::N).all(|axis| (size[axis] - size.y).abs() <= slack);
        Ok(match &self.form {
            Form::Capsule([from, to], radius) if even => Shape::capsule_between(map(from), map(to), radius * size.y)?,
            Form::Capsule(..) => return Err(Error::Invalid("a ball or a capsule needs the same scale on every axis")),
            Form::Cuboid(sides) if upright => Shape::cuboid(*sides * D::lower(size))?,
            Form::Cuboid(sides) => {
                self.plain()?;
                let corner = |bits: usize| *sides * D::Vector::from_fn(|axis| (bits >> axis & 1) as f64 - 0.5);
                Shape::hull((0..1 << D::N).map(|bits| map(&corner(bits))))?
            }
            Form::Cylinder([radius, height], make) if upright && (size.x - size.z).abs() <= slack => {
                make(radius * size.x, height * size.y)?
            }
            Form::Cylinder(..) => return Err(Error::Invalid("a cylinder needs the same scale on x and z")),
            Form::Hull(points) => Shape::hull(points.iter().map(map))?,
            Form::Sheet(points, triangles, make) => make(points.iter().map(map).collect(), triangles)?,
            Form::Compound(members) => {
                let placed = members.iter().map(|(own, member)| member.0.placed(DAffine3::from_mat3(stretch) * *own));
                join(placed.collect::<Result<_, _>>()?)?
            }
            Form::Given(shape) if stretch == DMat3::IDENTITY => shape.clone(),
            Form::Given(shape) if shape.tiles().is_some() => {
                return Err(Error::Invalid("a grid of tiles cannot be scaled: give it another cell size"));
            }
            Form::Given(shape) if even && scale.min_element() > 0.0 => shape.scaled(size.y)?,
            Form::Given(_) => {
                return Err(Error::Invalid("a collider made from a Shape needs one positive scale on every axis"));
            }
        })
    }
}

/// Several placed shapes as one.
pub(crate) fn join<D: Dim>(members: Vec<(Shape<D>, Pose<D>)>) -> Result<Shape<D>, Error> {
    match &members[..] {
        [(only, pose)] if *pose == Pose::IDENTITY => Ok(only.clone()),
        _ if members.iter().any(|(shape, _)| shape.tiles().is_some()) => {
            Err(Error::Invalid("a grid of tiles must be the only collider of a moving body, and at its origin"))
        }
        _ => Ok(Shape::compound(members)?),
    }
}

/// A map as a pose and, before that, a stretch that keeps y upright. In 2D, z is left out.
pub(crate) fn split<D: Dim>(map: DAffine3) -> Result<(Pose<D>, DMat3), Error> {
    let [x, y] = [map.matrix3.x_axis, map.matrix3.y_axis].map(|axis| D::lift(D::lower(axis)));
    let linear = DMat3::from_cols(x, y, if D::N == 2 { DVec3::Z } else { map.matrix3.z_axis });
    if !linear.determinant().is_normal() {
        return Err(Error::Invalid("a collider's scale must be finite and not zero, and its rotation finite"));
    }
    let up = y.normalize();
    let forward = if D::N == 2 { DVec3::Z } else { x.cross(up).normalize() };
    let turn = DMat3::from_cols(up.cross(forward), up, forward);
    let pose = Pose { position: D::lower(map.translation), rotation: lower_rotation::<D>(DQuat::from_mat3(&turn)) };
    Ok((pose, turn.transpose() * linear))
}

/// Whether two maps differ by no more than rounding. A map that is not finite is the same as any other such.
pub(crate) fn is_same_map(a: &DAffine3, b: &DAffine3) -> bool {
    let size = a.matrix3.x_axis.length().max(a.matrix3.y_axis.length());
    let near = a.matrix3.abs_diff_eq(b.matrix3, ROUNDING * size)
        && a.translation.abs_diff_eq(b.translation, ROUNDING * (size + a.translation.length()));
    if a.is_finite() { near } else { !b.is_finite() }
}

/// Whether two stretches differ by no more than a model's own noise.
pub(crate) fn is_same_stretch(a: DMat3, b: DMat3) -> bool {
    a.abs_diff_eq(b, EVEN)
}

fn is_identity<D: Dim>(pose: &Pose<D>) -> bool {
    pose.position == Vector::ZERO && muro::Rotation::to_radians(pose.rotation).length() <= ROUNDING
}
