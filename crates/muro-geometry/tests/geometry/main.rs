//! The tests of muro-geometry.

mod broad;
