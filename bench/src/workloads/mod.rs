//! The workloads. Each file holds one scene, and every engine's way of running it.

mod billiards;
mod build;
mod bullets;
mod casts;
mod characters;
mod flat;
mod glitches;
mod memory;
mod pairs;
mod pile;
mod pyramid;
mod rollback;
mod scaling;
mod sleeping;
mod threads;

use crate::race::{Results, Setup};
use muro::glam::DVec3;
use rapier3d::math::Vector as Vec3;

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
    ("rollback", rollback::run),
    ("threads", threads::run),
    ("scaling", scaling::run),
    ("bullets-2d", flat::bullets::run),
    ("rays-2d", flat::rays::run),
    ("characters-2d", flat::characters::run),
    ("break", billiards::run),
    ("sleeping", sleeping::run),
    ("memory", memory::run),
    ("glitches", glitches::run),
];

/// How large a world Muro is given, and how many threads.
#[derive(Clone, Copy)]
pub struct Load {
    /// How many times the scene is repeated, side by side.
    copies: usize,
    threads: usize,
}

impl Load {
    const PLAIN: Self = Self { copies: 1, threads: 1 };

    /// Where each copy of a scene of this width stands.
    fn offsets(self, width: f32) -> impl Iterator<Item = DVec3> {
        (0..self.copies).map(move |copy| DVec3::X * (copy as f64 * f64::from(width + 10.0)))
    }
}

pub fn to_muro(vector: Vec3) -> DVec3 {
    DVec3::from_array(vector.to_array().map(f64::from))
}

pub fn from_muro(vector: DVec3) -> Vec3 {
    Vec3::from_array(vector.as_vec3().to_array())
}
