//! Level files for the Muro collision engine.

mod text;

pub use text::decode_text;
