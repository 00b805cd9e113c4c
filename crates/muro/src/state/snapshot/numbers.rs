//! Vectors and poses to and from their stored form. Loading checks them, but keeps every bit.

use super::format;
use crate::base::tolerance::STORED_UNIT_ROUNDING;
use crate::base::{Error, Twist};
use muro_geometry::raw::check;
use muro_geometry::{Aabb, Dim, Pose, Rotation, Vector};

pub fn ensure(holds: bool, complaint: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(complaint)) }
}

pub fn ensure_in_order<T, K: Ord>(list: &[T], key: impl Fn(&T) -> K) -> Result<(), Error> {
    ensure(list.is_sorted_by(|a, b| key(a) < key(b)), "a list is out of order, or names something twice")
}

pub fn load_all<S, T>(list: &[S], load: impl FnMut(&S) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    list.iter().map(load).collect()
}

pub fn store_vector<V: Vector>(vector: V) -> format::Vector {
    std::array::from_fn(|axis| if axis < V::LEN { vector.at(axis) } else { 0.0 })
}

pub fn load_vector<V: Vector>(stored: &format::Vector) -> Result<V, Error> {
    Ok(check::finite("a vector", V::from_fn(|axis| stored[axis]))?)
}

pub fn load_optional<V: Vector>(stored: &Option<format::Vector>) -> Result<Option<V>, Error> {
    stored.as_ref().map(load_vector).transpose()
}

pub fn load_direction<V: Vector>(stored: &format::Vector) -> Result<V, Error> {
    let direction: V = load_vector(stored)?;
    ensure((direction.length_squared() - 1.0).abs() < STORED_UNIT_ROUNDING, "a direction is not of unit length")
        .map(|()| direction)
}

pub fn store_twist<D: Dim>(Twist { linear, angular }: Twist<D>) -> format::Twist {
    [store_vector(linear), store_vector(angular)]
}

pub fn load_twist<D: Dim>([linear, angular]: &format::Twist) -> Result<Twist<D>, Error> {
    Ok(Twist { linear: load_vector(linear)?, angular: load_vector(angular)? })
}

pub fn store_bounds<D: Dim>(Aabb { min, max }: Aabb<D>) -> format::Bounds {
    [min, max].map(store_vector)
}

pub fn load_bounds<D: Dim>([min, max]: &format::Bounds) -> Result<Aabb<D>, Error> {
    let bounds = Aabb::<D> { min: load_vector(min)?, max: load_vector(max)? };
    ensure((bounds.max - bounds.min).min_element() >= 0.0, "a box is inside out").map(|()| bounds)
}

pub fn store_pose<D: Dim>(Pose { position, rotation }: Pose<D>) -> format::Pose {
    format::Pose { position: store_vector(position), rotation: rotation.to_numbers() }
}

pub fn load_pose<D: Dim>(format::Pose { position, rotation }: &format::Pose) -> Result<Pose<D>, Error> {
    let rotation = D::Rotation::from_numbers(*rotation);
    let square: f64 = rotation.to_numbers().iter().map(|number| number * number).sum();
    ensure((square - 1.0).abs() < STORED_UNIT_ROUNDING, "a rotation is not of unit length")?;
    Ok(Pose { position: load_vector(position)?, rotation })
}
