//! The size at which a workload is run.

use muro::glam::DVec3;

/// How large a world Muro is given, and how many threads.
#[derive(Clone, Copy)]
pub struct Load {
    /// How many times the scene is repeated, side by side.
    pub copies: usize,
    pub threads: usize,
}

impl Load {
    pub const PLAIN: Self = Self { copies: 1, threads: 1 };

    /// Where each copy of a scene of this width stands.
    pub fn offsets(self, width: f32) -> impl Iterator<Item = DVec3> {
        (0..self.copies).map(move |copy| DVec3::X * (copy as f64 * f64::from(width + 10.0)))
    }
}
