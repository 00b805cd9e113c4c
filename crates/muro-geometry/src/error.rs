//! What can be wrong with geometry, and the checks that find it.

use crate::{Dim, Pose, Rotation, Vector};

/// The largest coordinate, size or speed that is accepted. Squares of such numbers still fit an `f32`.
pub const LARGEST: f64 = 1e15;

/// Why a shape could not be made, or a query could not be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A number is NaN, infinite, or beyond 10¹⁵.
    #[error("{what} must be finite and at most 1e15, but has {value:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// The argument.
        what: &'static str,
        /// The number at fault.
        value: f64,
    },
    /// A size is zero or less, or too small to compute with.
    #[error("{what} must be greater than zero{}, but is {value:?}", if *value > 0.0 { ", and at least 1e-15" } else { "" })]
    #[non_exhaustive]
    NotPositive {
        /// The argument.
        what: &'static str,
        /// The number at fault.
        value: f64,
    },
    /// An amount is less than zero.
    #[error("{what} must not be negative, but is {value:?}")]
    #[non_exhaustive]
    Negative {
        /// The argument.
        what: &'static str,
        /// The number at fault.
        value: f64,
    },
    /// A direction or a quaternion has no length.
    #[error("{0} must not be zero")]
    Zero(&'static str),
    /// A mesh, polyline or compound has nothing in it.
    #[error("{0} is empty")]
    Empty(&'static str),
    /// The points of a hull enclose nothing.
    #[error("the hull's points enclose nothing: they lie on one line or in one plane")]
    FlatHull,
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {index}, but there are only {vertices} vertices")]
    #[non_exhaustive]
    BadIndex {
        /// The triangle's position in the list.
        triangle: usize,
        /// The index at fault.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Invalid(&'static str),
}

/// Input checks. Each returns its value, or an error that names `what`.
pub mod check {
    use super::*;

    /// No component is NaN or beyond [`LARGEST`].
    #[inline]
    pub fn finite<V: Vector>(what: &'static str, vector: V) -> Result<V, GeometryError> {
        for axis in 0..V::LEN {
            let value = vector.at(axis);
            let in_range = value.abs() <= LARGEST;
            if !in_range {
                return Err(GeometryError::OutOfRange { what, value });
            }
        }
        Ok(vector)
    }

    /// Finite, and every component above zero.
    #[inline]
    pub fn positive<V: Vector>(what: &'static str, vector: V) -> Result<V, GeometryError> {
        let value = finite(what, vector)?.min_element();
        if value >= 1.0 / LARGEST { Ok(vector) } else { Err(GeometryError::NotPositive { what, value }) }
    }

    /// Finite, and zero or more.
    #[inline]
    pub fn not_negative(what: &'static str, value: f64) -> Result<f64, GeometryError> {
        if finite(what, value)? >= 0.0 { Ok(value) } else { Err(GeometryError::Negative { what, value }) }
    }

    /// Gives the unit vector.
    #[inline]
    pub fn direction<V: Vector>(what: &'static str, vector: V) -> Result<V, GeometryError> {
        match finite(what, vector)?.unit() {
            Some(unit) => Ok(unit),
            None => Err(GeometryError::Zero(what)),
        }
    }

    /// Gives the pose with its rotation of unit length. One that has it already keeps its bits.
    #[inline]
    pub fn pose<D: Dim>(pose: Pose<D>) -> Result<Pose<D>, GeometryError> {
        finite("position", pose.position)?;
        let mut square = 0.0;
        for number in pose.rotation.to_numbers() {
            square += finite("rotation", number)? * number;
        }
        if square < 1e-30 {
            return Err(GeometryError::Zero("rotation"));
        }
        Ok(if (square - 1.0).abs() < 2e-15 { pose } else { Pose { rotation: pose.rotation.normalized(), ..pose } })
    }
}
