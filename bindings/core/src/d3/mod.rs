//! The description in three dimensions.

#[allow(clippy::duplicate_mod, reason = "it is compiled once for each dimension")]
#[path = "../each/mod.rs"]
mod each;
mod shapes;

use muro::d3 as engine;

type Dimension = muro::D3;
type Vector = muro::glam::DVec3;
type Angular = muro::glam::DVec3;
type Rotation = muro::glam::DQuat;
type Cell = [i32; 3];

include!(concat!(env!("OUT_DIR"), "/d3.rs"));
