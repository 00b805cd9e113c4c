//! Reads the description in `bindings/core`, and writes each language's functions, types and documentation from it.
//!
//! See `docs/bindings.md`.

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($text:expr, $($format:tt)*) => {{
        $text.push_str(&format!($($format)*));
        $text.push('\n');
    }};
}

pub mod c;
pub mod description;
pub mod dispatch;
pub mod engine;
mod model;
mod prose;
pub mod python;
mod tokens;
pub mod typescript;

pub use model::{Api, Unit};

/// A result whose error is a message for whoever edits the description.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
