//! Writes the C header, and the Rust that stands behind it. Both take every struct and signature from `layout`.

mod exports;
mod header;
mod layout;

pub use exports::exports;
pub use header::header;
