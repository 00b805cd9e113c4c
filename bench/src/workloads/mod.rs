//! The workloads. Each is a scene for the stage, or else holds every engine's way of running it.

mod billiards;
mod build;
mod bullets;
mod casts;
mod characters;
mod crowd;
mod evidence;
mod flat;
mod glitches;
mod jointed;
mod junkyard;
mod memory;
pub mod ordinary;
mod pairs;
mod pile;
mod props;
mod pyramid;
mod rollback;
mod scaling;
mod shards;
mod sleeping;
mod threads;

use crate::race::{Results, Setup};

pub type Workload = (&'static str, fn(&Setup) -> anyhow::Result<Results>);

pub const ALL: &[Workload] = &[
    ("bullets", bullets::level_only),
    ("bullets-with-sensor", bullets::with_sensor),
    ("bullets-meeting", bullets::meeting),
    ("sphere-cast-long", casts::long_spheres),
    ("capsule-cast-long", casts::long_capsules),
    ("capsule-cast-short", casts::short_capsules),
    ("box-cast-long", casts::long_boxes),
    ("rays", casts::rays),
    ("build", build::run),
    ("pairs-equal", pairs::equal),
    ("pairs-mixed", pairs::mixed),
    ("pairs-few-moving", pairs::few_moving),
    ("characters", characters::run),
    ("pile-3d", pile::run),
    ("pyramid-2d", pyramid::run),
    ("boxes-on-level", props::boxes),
    ("hulls-on-level", props::hulls),
    ("cylinders-on-level", props::cylinders),
    ("shards", shards::run),
    ("junkyard-3d", junkyard::run),
    ("joint-grid-2d", jointed::grid::run),
    ("ragdolls-2d", jointed::ragdolls_2d::run),
    ("ragdolls-3d", jointed::ragdolls_3d::run),
    ("tumbler-2d", jointed::tumbler::run),
    ("rollback", rollback::run),
    ("threads", threads::run),
    ("scaling", scaling::run),
    ("bullets-2d", flat::bullets::run),
    ("rays-2d", flat::rays::run),
    ("characters-2d", flat::characters::run),
    ("crowd-2d", crowd::run),
    ("break", billiards::run),
    ("sleeping", sleeping::run),
    ("memory", memory::run),
    ("glitches", glitches::run),
];
