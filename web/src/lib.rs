//! The exhibits of Muro's playground. The page sends the controls and paints what comes back; everything that moves
//! is simulated here. See `docs/playground.md`.

mod abi;
mod engine;
mod exhibit;
mod exhibits;
#[cfg(feature = "workshop")]
mod files;
mod ink;
mod joints;
mod naive;
mod panel;
mod session;
mod sketch;
mod solids;
mod timeline;
mod walker;

/// Any error goes to the page as its text.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
