//! Colliders.

use super::{Rotation, Shape};

table! {
    /// A further shape on a body, or a kind of tile in its grid. What it leaves out is as the body has it. See
    /// [`muro::ColliderDef`].
    Collider {
        /// Unique on its body.
        name: String;
        /// Its shape.
        shape: Option<Shape>,
        /// In place of a shape, the name of a kind of tile.
        tiles: Option<String>,
        /// In the body's frame.
        position: Option<Vec<f64>>,
        /// In the body's frame.
        rotation: Option<Rotation>,
        /// The layers that it is on.
        layers: Option<Vec<String>>,
        /// The layers that it meets.
        collides_with: Option<Vec<String>>,
        /// Zero or more.
        friction: Option<f64>,
        /// Zero or more.
        restitution: Option<f64>,
        /// Mass for each unit of volume, or in 2D of area.
        density: Option<f64>,
        /// Whether it only reports overlaps.
        sensor: Option<bool>,
    }
}
