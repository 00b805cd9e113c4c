//! Shapes under a `Transform`'s scale, which may be uneven, mirrored or, down a hierarchy, sheared.

use crate::Dim;
use crate::dim::{lift_rotation, lower_rotation};
use muro::glam::{DAffine3, DMat3, DQuat, DVec3};
use muro::{Error, Pose, Primitive, Rotation, Shape, ShapeKind, Vector};

/// Scales that differ by this share count as equal. Exported models are seldom more exact.
const EVEN: f64 = 1e-4;
/// A map that changes by less than this has only been rounded to `f32`.
const ROUNDING: f64 = 1e-6;
/// Jacobi's method has three axes square to rounding after about five sweeps.
const SWEEPS: usize = 8;

/// A shape under any map, and the pose that it then needs.
pub(crate) fn placed<D: Dim>(shape: &Shape<D>, map: DAffine3) -> Result<(Shape<D>, Pose<D>), Error> {
    let (pose, stretch) = split::<D>(map)?;
    let linear = DMat3::from_quat(lift_rotation::<D>(pose.rotation)) * stretch;
    match shape.kind() {
        _ if is_identity(&pose) => Ok((stretched(shape, stretch)?, Pose::IDENTITY)),
        // As a compound's member it would lose its faster search.
        ShapeKind::Mesh => Ok((mapped_mesh(shape, linear, pose.position)?, Pose::IDENTITY)),
        // A grid cannot be turned on its body, and half a turn is a pair of mirrorings.
        ShapeKind::Tiles if scale_of(linear).is_some() => Ok((stretched(shape, linear)?, Pose::at(pose.position))),
        _ => Ok((stretched(shape, stretch)?, pose)),
    }
}

/// A shape under a linear map, such as the one that [`split`] leaves over.
pub(crate) fn stretched<D: Dim>(shape: &Shape<D>, stretch: DMat3) -> Result<Shape<D>, Error> {
    match (shape.kind(), scale_of(stretch)) {
        _ if stretch.abs_diff_eq(DMat3::IDENTITY, ROUNDING) => Ok(shape.clone()),
        (ShapeKind::Mesh, _) => mapped_mesh(shape, stretch, Vector::ZERO),
        (ShapeKind::Tiles, None) => Err(Error::Invalid("a grid of tiles cannot be sheared: scale it on its own axes")),
        (ShapeKind::Tiles, Some(scale)) => Ok(shape.scaled_by(D::lower(scale))?),
        (_, Some(scale)) if is_round(shape) => Ok(shape.scaled_by(D::lower(evened::<D>(scale)))?),
        (_, Some(scale)) => Ok(shape.scaled_by(D::lower(scale))?),
        (_, None) => {
            let (before, scale, after) = unshear::<D>(stretch);
            turned(&turned(shape, before)?.scaled_by(D::lower(scale))?, after)
        }
    }
}

/// The factors of a map that only scales.
fn scale_of(linear: DMat3) -> Option<DVec3> {
    let scale = DVec3::new(linear.x_axis.x, linear.y_axis.y, linear.z_axis.z);
    linear.abs_diff_eq(DMat3::from_diagonal(scale), EVEN * scale.abs().min_element()).then_some(scale)
}

fn is_round<D: Dim>(shape: &Shape<D>) -> bool {
    let mut is_round = false;
    shape.primitives(Pose::IDENTITY, |_, part| {
        is_round |= matches!(part, Primitive::Ball { .. } | Primitive::Capsule { .. } | Primitive::Cylinder { .. });
    });
    is_round
}

/// Factors that are nearly equal in size made equal, so that noise does not turn a ball into a hull.
fn evened<D: Dim>(mut scale: DVec3) -> DVec3 {
    let size = scale.abs();
    let slack = EVEN * D::lower(size).min_element();
    for (axis, model) in [(0, 1), (2, 1), (2, 0)] {
        if (size[axis] - size[model]).abs() <= slack {
            scale[axis] = scale[model].copysign(scale[axis]);
        }
    }
    scale
}

fn mapped_mesh<D: Dim>(mesh: &Shape<D>, linear: DMat3, shift: D::Vector) -> Result<Shape<D>, Error> {
    let corners = mesh.facets().into_iter().map(|corner| D::lower(linear * D::lift(corner)) + shift);
    let corners = corners.map(|corner| muro::geometry::raw::check::finite("scaled shape", corner));
    Ok(Shape::from_facets(corners.collect::<Result<_, _>>()?, "the mesh")?)
}

fn turned<D: Dim>(shape: &Shape<D>, turn: DMat3) -> Result<Shape<D>, Error> {
    let rotation = lower_rotation::<D>(DQuat::from_mat3(&turn).normalize());
    Ok(Shape::compound([(shape.clone(), Pose::<D> { position: Vector::ZERO, rotation })])?)
}

/// A linear map as a turn, a scale and another turn: its singular value decomposition, by the one-sided Jacobi method.
fn unshear<D: Dim>(mut linear: DMat3) -> (DMat3, DVec3, DMat3) {
    let mut basis = DMat3::IDENTITY;
    let pairs = [(0, 1), (0, 2), (1, 2)].into_iter().filter(|pair| pair.1 < D::N);
    for (one, other) in std::iter::repeat_n(pairs, SWEEPS).flatten() {
        let skew = linear.col(one).dot(linear.col(other));
        if skew == 0.0 {
            continue;
        }
        let ratio = (linear.col(other).length_squared() - linear.col(one).length_squared()) / (2.0 * skew);
        let tan = ratio.signum() / (ratio.abs() + (1.0 + ratio * ratio).sqrt());
        let cos = (1.0 + tan * tan).sqrt().recip();
        for matrix in [&mut linear, &mut basis] {
            let [first, second] = [matrix.col(one), matrix.col(other)];
            *matrix.col_mut(one) = (first - second * tan) * cos;
            *matrix.col_mut(other) = (second + first * tan) * cos;
        }
    }
    let mut scale = DVec3::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length());
    scale.x = scale.x.copysign(linear.determinant());
    (basis.transpose(), scale, linear * DMat3::from_diagonal(scale.recip()))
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
    let linear = linear_part::<D>(map);
    let DMat3 { x_axis: x, y_axis: y, .. } = linear;
    if !linear.determinant().is_normal() {
        return Err(Error::Invalid("a collider's scale must be finite and not zero, and its rotation finite"));
    }
    let up = y.normalize();
    let forward = if D::N == 2 { DVec3::Z } else { x.cross(up).normalize() };
    let turn = DMat3::from_cols(up.cross(forward), up, forward);
    let pose = Pose { position: D::lower(map.translation), rotation: lower_rotation::<D>(DQuat::from_mat3(&turn)) };
    Ok((pose, turn.transpose() * linear))
}

/// In 2D it leaves z as it is.
pub(crate) fn linear_part<D: Dim>(map: DAffine3) -> DMat3 {
    let [x, y] = [map.matrix3.x_axis, map.matrix3.y_axis].map(|axis| D::lift(D::lower(axis)));
    DMat3::from_cols(x, y, if D::N == 2 { DVec3::Z } else { map.matrix3.z_axis })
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
    pose.position == Vector::ZERO && pose.rotation.to_radians().length() <= ROUNDING
}
