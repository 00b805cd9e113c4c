//! The tests of muro-geometry.

mod broad;
mod casts;
mod manifolds;
mod mask;
mod meshes;
mod models;
mod oracle;
mod polygons;
mod proximity;
mod random;
mod search;
mod shapes;
mod stretching;
mod sweeps;
