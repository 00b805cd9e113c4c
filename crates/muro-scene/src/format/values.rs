//! Values that can be written in more than one way.

use serde::{Deserialize, Serialize};

/// One number or several: an angular velocity in 2D or 3D, or a size for all axes or for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
pub enum Numbers {
    /// A bare number.
    One(f64),
    /// A list.
    List(Vec<f64>),
}

/// An orientation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected degrees in 2D, and in 3D `{ axis, degrees }` or a quaternion `[x, y, z, w]`")]
#[non_exhaustive]
pub enum Rotation {
    /// 2D: anticlockwise.
    Degrees(f64),
    /// 3D: `[x, y, z, w]`, of any length.
    Quaternion([f64; 4]),
    /// 3D: a turn about an axis.
    About {
        /// Of any length.
        axis: [f64; 3],
        /// Anticlockwise, seen from the axis's tip.
        degrees: f64,
    },
}

words! {
    /// One of the world's axes.
    Axis {
        /// To the right.
        X = "x",
        /// Up.
        Y = "y",
        /// Towards the viewer.
        Z = "z",
    }
}
