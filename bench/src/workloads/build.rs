//! Making the level ready for use, with whatever an engine needs to slide over its inner edges.

use crate::box3d::MeshData;
use crate::race::{MURO, Results, Setup};
use anyhow::Result;
use rapier3d::parry::shape::TriMeshFlags;

pub fn run(setup: &Setup) -> Result<Results> {
    let level = &setup.level;
    setup.race(
        "the level",
        1,
        &[
            (MURO, &|watch| watch.time(|| level.to_muro()).map(|_| Vec::new())),
            ("Parry", &|watch| watch.time(|| level.to_parry(TriMeshFlags::FIX_INTERNAL_EDGES)).map(|_| Vec::new())),
            ("Box3D", &|watch| watch.time(|| MeshData::new(level, true)).map(|_| Vec::new())),
            #[cfg(feature = "jolt")]
            (crate::race::JOLT, &|watch| watch.time(|| crate::jolt::JoltShape::mesh(level)).map(|_| Vec::new())),
        ],
    )
}
