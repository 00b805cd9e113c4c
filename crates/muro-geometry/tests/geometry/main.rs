//! The tests of muro-geometry.

mod mask;
mod broad;
