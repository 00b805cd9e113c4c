//! Scene files for the Muro collision engine.

pub mod document;
