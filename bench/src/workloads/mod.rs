//! The workloads. Each file holds one scene, and every engine's way of running it.

mod build;
mod bullets;
mod casts;
mod characters;
mod pairs;
mod pile;
mod pyramid;

use crate::race::{Results, Setup};

pub type Workload = (&'static str, fn(&Setup) -> anyhow::Result<Results>);

pub const ALL: &[Workload] = &[
    ("bullets", bullets::level_only),
    ("bullets-meeting", bullets::meeting),
    ("sphere-cast-long", casts::long_spheres),
    ("capsule-cast-long", casts::long_capsules),
    ("capsule-cast-short", casts::short_capsules),
    ("rays", casts::rays),
    ("build", build::run),
    ("pairs-equal", pairs::equal),
    ("pairs-mixed", pairs::mixed),
    ("pairs-few-moving", pairs::few_moving),
    ("characters", characters::run),
    ("pile-3d", pile::run),
    ("pyramid-2d", pyramid::run),
];
