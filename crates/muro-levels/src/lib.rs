//! Loads OBJ, glTF, GLB, Tiled and LDtk levels for the Muro collision engine.
//!
//! A [`Loader`] reads a file into plain data with y up: a [`Model`] of named triangles in 3D, or a [`Map`] of
//! layers in 2D. [`Model::shape`] and [`Map::colliders`] turn that into shapes for static bodies.
//! Where a file is ambiguous, [`Level::warnings`] says what was assumed. The features `draco` and `meshopt` read compressed
//! glTF. Images, textures and materials are never opened. With the `decompose` feature, a `Decomposer` cuts a closed mesh into
//! convex parts for a dynamic body.
//!
//! ```
//! use muro_levels::Loader;
//!
//! let obj = b"o floor\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n";
//! let level = Loader::new().scale(0.5).load_bytes("room.obj", obj, |_| None)?;
//! let model = level.as_model().expect("OBJ is a 3D format");
//! assert_eq!(model.triangles().len(), 2);
//! assert_eq!(model.part_of(1).unwrap().name, "floor");
//! assert_eq!(model.bounds()[1].x, 2.0);
//! # Ok::<(), muro_levels::LevelError>(())
//! ```

mod collider;
mod convention;
#[cfg(feature = "decompose")]
mod decompose;
mod error;
mod gltf;
mod json;
mod landmark;
mod ldtk;
mod loader;
mod map;
mod model;
mod obj;
mod options;
mod polygon;
mod property;
mod selection;
mod source;
mod text;
mod tiled;
mod warning;

pub use collider::{Collider, Kind};
pub use convention::Convention;
#[cfg(feature = "decompose")]
pub use decompose::Decomposer;
pub use error::{ErrorKind, LevelError};
#[doc(hidden)]
pub use json::split_json_error;
pub use landmark::Landmark;
pub use loader::Level;
pub use map::{Cell, Figure, Grid, Layer, LayerKind, Map, Object, Piece, Reason, Tile};
pub use model::{Marker, Model, Part};
pub use options::Loader;
pub use property::{Properties, Property};
#[doc(hidden)]
pub use selection::name_matches;
#[doc(hidden)]
pub use text::decode_text;
pub use warning::{Warning, WarningKind};
