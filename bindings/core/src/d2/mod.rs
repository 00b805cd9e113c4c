//! The description in two dimensions.

#[allow(clippy::duplicate_mod, reason = "it is compiled once for each dimension")]
#[path = "../each/mod.rs"]
mod each;
mod shapes;

use muro::d2 as engine;

type Dimension = muro::D2;
type Vector = muro::glam::DVec2;
type Angular = f64;
type Rotation = muro::Rot2;
type Cell = [i32; 2];

include!(concat!(env!("OUT_DIR"), "/d2.rs"));
