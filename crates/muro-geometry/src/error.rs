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
    /// Anything else, in words. [`code`](Self::code) tells these apart.
    #[error("{0}")]
    Invalid(&'static str),
}

/// A rule that a call can break: one row of a `refusals!` table.
pub struct Refusal {
    /// Its lasting name.
    pub code: &'static str,
    /// The option or argument at fault.
    pub field: Option<&'static str>,
}

/// Declares the rules behind an error type's `Invalid` variant, each as `CODE(field): "message",`.
///
/// A rule becomes a constant of the type, to return where it is broken. The constant's name is the public code, so it
/// cannot be renamed once released. The field is optional.
#[doc(hidden)]
#[macro_export]
macro_rules! refusals {
    (@field) => { None };
    (@field $field:ident) => { Some(stringify!($field)) };
    (for $error:ident; $($code:ident $(($field:ident))?: $message:literal,)+) => {
        impl $error {
            $(pub(crate) const $code: Self = Self::Invalid($message);)+

            /// Programs build and match `Invalid` with its message alone, so the message is what identifies the rule.
            fn refusal(&self) -> Option<$crate::raw::Refusal> {
                match self {
                    $(Self::Invalid($message) => Some($crate::raw::Refusal {
                        code: stringify!($code),
                        field: $crate::refusals!(@field $($field)?),
                    }),)+
                    _ => None,
                }
            }
        }

        #[test]
        fn no_two_refusals_share_a_message() {
            $(assert_eq!($error::$code.code(), stringify!($code));)+
        }
    };
}

refusals! {
    for GeometryError;

    CAPSULE_TOO_SHORT(height): "a capsule's height must be at least twice its radius",
    TOO_MANY_HULL_POINTS(points): "a hull is built from at most 20,000 points",
    TOO_MANY_POLYGON_POINTS(points): "a polygon has at most 1,000 points",
    POLYGON_NOT_SIMPLE(points): "a polygon's sides must not cross or touch each other",
    POLYGON_WITHOUT_AREA(points): "a polygon needs at least three points that do not lie on one line",
    NO_SUCH_MIRRORED_AXIS(axis): "the mirrored axis must be 0 (x), 1 (y) or, in 3D, 2 (z)",
    HEIGHT_FIELD_NOT_A_GRID(columns): "a height field needs at least two whole rows of at least two columns",
    TOO_MANY_FACETS: "a mesh has at most 100,000,000 triangles, and a polyline as many segments",

    TOO_MANY_TILE_PARTS(shape): "a tile has at most 1,024 parts",
    TOO_MANY_TILE_KINDS: "a grid has at most 65,536 kinds",
    CELL_OUT_OF_REACH(cell): "the cell lies beyond the grid's reach",
    NO_SUCH_TILE_KIND(kind): "the grid has no such kind",
    ONE_WAY_GRID_NOT_WHOLE(one_way): "a grid with one-way tiles cannot be scaled or be part of a compound",

    KEY_TOO_LARGE(key): "a key must be below 16,777,216: number the boxes from 0",
    BOUNDS_NOT_FINITE(bounds): "a box's corners must be finite, but one is NaN or infinite",
    BOUNDS_INSIDE_OUT(bounds): "a box is inside out: its min exceeds its max",
    NO_SUCH_IGNORED_AXIS(ignore_axis): "the ignored axis must be 0 (x), 1 (y) or, in 3D, 2 (z)",

    MASK_SIZE_OUT_OF_RANGE: "a mask's width and height must be from 1 to 65,536",
    WRONG_IMAGE_LENGTH: "the number of bytes does not match the image's width and height",
}

impl GeometryError {
    /// A name for what went wrong, which stays the same in later releases although the message may change.
    ///
    /// It is the variant's name in capitals, such as `NOT_POSITIVE`. [`Invalid`](Self::Invalid) gives the name of the
    /// rule that was broken, such as `CAPSULE_TOO_SHORT`, or `INVALID` for words that another crate wrote.
    pub fn code(&self) -> &'static str {
        match self {
            Self::OutOfRange { .. } => "OUT_OF_RANGE",
            Self::NotPositive { .. } => "NOT_POSITIVE",
            Self::Negative { .. } => "NEGATIVE",
            Self::Zero(_) => "ZERO",
            Self::Empty(_) => "EMPTY",
            Self::FlatHull => "FLAT_HULL",
            Self::BadIndex { .. } => "BAD_INDEX",
            Self::Invalid(_) => self.refusal().map_or("INVALID", |refusal| refusal.code),
        }
    }

    /// The option or argument at fault, such as `max_distance`, if the fault lies with one.
    pub fn field(&self) -> Option<String> {
        match self {
            Self::OutOfRange { what, .. }
            | Self::NotPositive { what, .. }
            | Self::Negative { what, .. }
            | Self::Zero(what) => field_labelled(what),
            Self::Empty(_) => None,
            Self::FlatHull => Some("points".into()),
            Self::BadIndex { .. } => Some("triangles".into()),
            Self::Invalid(_) => self.refusal()?.field.map(String::from),
        }
    }
}

/// The field that a [`check`] names by `label`, which is the field's name with spaces unless it is listed here.
fn field_labelled(label: &str) -> Option<String> {
    let field = match label {
        "one-way side" => "one_way",
        "scaled shape" => "scale",
        "the cell size" => "cell_size",
        "a key's time" => "time",
        "a window's start" => "from",
        "a window's end" => "to",
        "an animation's period" => "period",
        // With an article, a label describes a value that was computed or stored, which no caller passed.
        _ if matches!(label.split_once(' '), Some(("a" | "an" | "the", _))) => return None,
        _ => label,
    };
    Some(field.replace(' ', "_"))
}

/// Input checks. Each returns its value, or an error that names `what`: the field's name, with spaces.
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
