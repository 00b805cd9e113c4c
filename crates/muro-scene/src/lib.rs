//! Scene files for the Muro collision engine: the format, a runner and its trace.
//!
//! ```
//! use muro::D2;
//! use muro_scene::{Runner, SceneFile};
//!
//! let text = r#"
//!     dimensions = 2
//!     ticks = 60
//!     world = { bounds = [[-5, 0], [5, 5]] }
//!     body = [{ name = "ball", kind = "dynamic", shape = { type = "ball", radius = 0.5 }, position = [0, 2] }]
//! "#;
//! let file = SceneFile::from_text("drop.toml", text)?;
//! let mut runner = Runner::<D2>::new(&file)?;
//! while !runner.is_done() {
//!     runner.step();
//! }
//! assert!((runner.trace_line().bodies["ball"].position[1] - 0.5).abs() < 0.011);
//! # Ok::<(), muro_scene::DocumentError>(())
//! ```

mod action;
mod build;
mod cast;
mod dim;
// Shared with the `muro` program, for its other files.
#[doc(hidden)]
pub mod document;
mod file;
pub mod format;
mod mistake;
mod query;
mod runner;
pub mod trace;
mod world_action;

pub use dim::SceneDim;
#[doc(inline)]
pub use document::DocumentError;
pub use file::SceneFile;
pub use runner::Runner;
