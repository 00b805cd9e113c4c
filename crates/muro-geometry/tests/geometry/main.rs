//! The tests of muro-geometry.

mod mask;
mod broad;
mod casts;
mod manifolds;
mod models;
mod oracle;
mod proximity;
mod random;
mod search;
mod shapes;
mod sweeps;
