//! From a scene's numbers to the engine's.

use muro::glam::DVec3;
use muro::{Dim, Pose, Rotation, Vector};

use crate::format::{self, Numbers};
use crate::mistake::{Locate, Mistake, Result, ensure};

/// The largest number that the engine accepts.
const LARGEST: f64 = 1e15;

pub(crate) fn number(value: &f64) -> Result<f64> {
    ensure(value.abs() <= LARGEST, "", format_args!("must be finite and at most 1e15, but is {value:e}"))?;
    Ok(*value)
}

pub(crate) fn not_negative(value: &f64) -> Result<f64> {
    ensure(number(value)? >= 0.0, "", format_args!("must not be negative, but is {value}"))?;
    Ok(*value)
}

pub(crate) fn share(value: &f64) -> Result<f64> {
    ensure((0.0..=1.0).contains(value), "", format_args!("must be from 0 to 1, but is {value}"))?;
    Ok(*value)
}

pub(crate) fn one_for_each_axis<T>(values: &[T], axes: usize) -> Result<()> {
    ensure(values.len() == axes, "", format_args!("needs {axes} numbers, but has {}", values.len()))
}

fn components<V: Vector>(values: &[f64]) -> Result<V> {
    one_for_each_axis(values, V::LEN)?;
    values.iter().try_for_each(|value| number(value).map(drop))?;
    Ok(V::from_fn(|axis| values[axis]))
}

pub(crate) fn vector<D: Dim>(values: &[f64]) -> Result<D::Vector> {
    components(values)
}

pub(crate) fn direction<D: Dim>(values: &[f64]) -> Result<D::Vector> {
    let direction = vector::<D>(values)?;
    ensure(direction.unit().is_some(), "", "must not be zero")?;
    Ok(direction)
}

pub(crate) fn points<D: Dim>(list: &[Vec<f64>]) -> Result<Vec<D::Vector>> {
    list.iter().enumerate().map(|(index, point)| vector::<D>(point).under(format_args!("[{index}]"))).collect()
}

/// Two corners, the lower first.
pub(crate) fn corners<D: Dim>(pair: &[Vec<f64>; 2]) -> Result<[D::Vector; 2]> {
    let both = points::<D>(pair)?;
    Ok([both[0].min(both[1]), both[0].max(both[1])])
}

/// One length for all axes, or one for each.
pub(crate) fn lengths<V: Vector>(values: &Numbers) -> Result<V> {
    match values {
        Numbers::One(value) => number(value).map(V::splat),
        Numbers::List(values) => components(values),
    }
}

/// A number in 2D, and a vector in 3D.
pub(crate) fn angular<D: Dim>(values: &Numbers) -> Result<D::Angular> {
    match (values, D::N) {
        (Numbers::One(_), 2) | (Numbers::List(_), 3) => lengths(values),
        (_, 2) => Err(Mistake::new("", "must be one number in 2D")),
        _ => Err(Mistake::new("", "needs 3 numbers in 3D")),
    }
}

/// From degrees a second to radians a second.
pub(crate) fn spin<D: Dim>(values: &Numbers) -> Result<D::Angular> {
    angular::<D>(values).map(|degrees| Vector::from_fn(|axis| degrees.at(axis).to_radians()))
}

pub(crate) fn rotation<D: Dim>(rotation: &format::Rotation) -> Result<D::Rotation> {
    let about = |axis: DVec3, degrees| {
        Ok(D::Rotation::from_radians(D::lower_angular(axis * (number(degrees)? % 360.0).to_radians())))
    };
    match (rotation, D::N) {
        (format::Rotation::Degrees(degrees), 2) => about(DVec3::Z, degrees),
        (format::Rotation::About { axis, degrees }, 3) => {
            about(direction::<muro::D3>(axis).under("axis")?.unit().unwrap_or_default(), degrees)
        }
        (format::Rotation::Quaternion(numbers), 3) => {
            numbers.iter().try_for_each(|value| number(value).map(drop))?;
            ensure(numbers.iter().any(|value| value.abs() > 1e-12), "", "must not be zero")?;
            Ok(D::Rotation::from_numbers(*numbers).normalized())
        }
        (_, 2) => Err(Mistake::new("", "must be a number of degrees in 2D")),
        _ => Err(Mistake::new("", "must be `{ axis, degrees }` or a quaternion `[x, y, z, w]` in 3D")),
    }
}

/// The pose that the keys `position` and `rotation` give.
pub(crate) fn pose<D: Dim>(position: &Option<Vec<f64>>, turn: &Option<format::Rotation>) -> Result<Pose<D>> {
    Ok(Pose {
        position: position.as_deref().map_or(Ok(Vector::ZERO), vector::<D>).under("position")?,
        rotation: turn.as_ref().map_or(Ok(Rotation::IDENTITY), rotation::<D>).under("rotation")?,
    })
}
