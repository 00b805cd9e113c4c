//! Finds the holes in a 2D or 3D level, each with a route that proves it.
//!
//! ```
//! use muro::d2::Shape;
//! use muro_audit::{Audit, Wall};
//!
//! let outline = [[10.0, 4.7], [10.0, 10.0], [0.0, 10.0], [0.0, 0.0], [10.0, 0.0], [10.0, 4.0]];
//! let walls = [Wall::new("room", Shape::polyline(outline, false)?)];
//! let report = Audit::new(&walls, 0.3).run([5.0, 5.0])?;
//! assert!(report.leaks[0].position.distance([10.0, 4.35].into()) < 0.05);
//! assert!(Audit::new(&walls, 0.4).run([5.0, 5.0])?.leaks.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A flying probe is searched for exhaustively, in an octree of exact clearances. A walking one is moved by the
//! engine's character controller from place to place. y is up.

mod audit;
mod crew;
mod doubt;
mod error;
mod field;
mod fly;
mod gait;
mod gratings;
mod groups;
mod puppet;
mod report;
mod run;
mod start;
mod survey;
mod walk;
mod wall;
mod warnings;

pub use audit::Audit;
pub use crew::Progress;
pub use doubt::Doubt;
pub use error::AuditError;
pub use gait::Gait;
pub use report::{Command, Corner, Coverage, FloorSample, Leak, Limit, Report, Route, ThinWall, Trap, Unexplored};
pub use wall::Wall;
