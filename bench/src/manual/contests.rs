//! The workloads that the manual compares, and their targets.

/// A workload that Muro runs against peers.
pub struct Contest {
    pub workload: &'static str,
    pub in_each_level: bool,
    /// The ratio to reach, in the first level.
    pub target: Option<f64>,
}

const fn contest(workload: &'static str, in_each_level: bool, target: Option<f64>) -> Contest {
    Contest { workload, in_each_level, target }
}

pub const CONTESTS: &[Contest] = &[
    contest("bullets", true, Some(8.0)),
    contest("bullets-with-sensor", true, Some(7.0)),
    contest("bullets-meeting", true, Some(5.0)),
    contest("sphere-cast-long", true, Some(3.5)),
    contest("capsule-cast-long", true, Some(3.0)),
    contest("capsule-cast-short", true, Some(2.5)),
    contest("box-cast-long", true, Some(2.0)),
    contest("rays", true, Some(1.2)),
    contest("build", true, Some(1.2)),
    contest("characters", true, Some(2.0)),
    contest("pairs-equal", false, Some(3.0)),
    contest("pairs-mixed", false, Some(2.0)),
    contest("pairs-few-moving", false, Some(5.0)),
    contest("pile-3d", false, Some(1.8)),
    contest("pyramid-2d", false, Some(1.2)),
    contest("boxes-on-level", false, Some(1.2)),
    contest("hulls-on-level", false, Some(1.0)),
    contest("cylinders-on-level", false, Some(1.0)),
    contest("shards", false, Some(1.0)),
    contest("junkyard-3d", false, Some(1.0)),
    contest("joint-grid-2d", false, Some(1.0)),
    contest("ragdolls-2d", false, Some(1.0)),
    contest("ragdolls-3d", false, Some(1.0)),
    contest("tumbler-2d", false, Some(1.0)),
    contest("bullets-2d", false, None),
    contest("rays-2d", false, None),
    contest("characters-2d", false, None),
];

/// The ratios to reach over the ordinary scenes: by their mean ticks, by their worst ticks, and in the slowest scene.
pub const ORDINARY_TARGETS: [f64; 3] = [1.2, 1.0, 0.6];

/// The other workloads run once, and in the first level if they need one.
pub fn runs_in_each_level(workload: &str) -> bool {
    CONTESTS.iter().any(|contest| contest.workload == workload && contest.in_each_level)
}
