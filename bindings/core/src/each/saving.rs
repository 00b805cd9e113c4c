//! Rollback, snapshots, and the bodies of a level.

use super::prelude::*;
#[cfg(not(target_family = "wasm"))]
use crate::values::Path;
use muro::SnapshotError;

forward! {
    World;
    fn state_hash(world: &World) -> Bits;
    fn save(world: &World) -> Checkpoint;
    fn save_into(world: &World, checkpoint: &mut Checkpoint);
    fn restore(world: &mut World, checkpoint: &Checkpoint);
}

forward! {
    Checkpoint;
    fn ticks(checkpoint: &Checkpoint) -> u64;
}

/// This state as bytes that every later release can read, in any language. The last tick's events are left out. So are the
/// static bodies that are as in `level`, which is what `save` gave once the level was built.
pub fn to_snapshot(checkpoint: &Checkpoint, level: Option<&Checkpoint>) -> Bytes {
    checkpoint.to_snapshot(level.unwrap_or(&Checkpoint::default()))
}

/// The state in a snapshot, for `restore`. It needs the same `level` as the snapshot was made with.
pub fn from_snapshot(snapshot: Bytes, level: Option<&Checkpoint>) -> Result<Checkpoint, SnapshotError> {
    Checkpoint::from_snapshot(&snapshot, level.unwrap_or(&Checkpoint::default()))
}

/// Writes a snapshot to a file. A crash or a full disk leaves the old file as it was.
#[cfg(not(target_family = "wasm"))]
pub fn write_snapshot(checkpoint: &Checkpoint, path: Path, level: Option<&Checkpoint>) -> Result<(), SnapshotError> {
    checkpoint.write_snapshot(path, level.unwrap_or(&Checkpoint::default()))
}

#[cfg(not(target_family = "wasm"))]
pub fn read_snapshot(path: Path, level: Option<&Checkpoint>) -> Result<Checkpoint, SnapshotError> {
    Checkpoint::read_snapshot(path, level.unwrap_or(&Checkpoint::default()))
}

/// Adds the `bodies` of a loaded level, all of them or none, with these options on each. The ids of a map's bodies come in the
/// order of its `colliders`. A model has one body.
pub fn add_level(world: &mut World, bodies: Bytes, options: super::bodies::BodyDef) -> Result<Vec<BodyId>> {
    let mut level = World::new();
    level.restore(&from_snapshot(bodies, None)?);
    // A position and a rotation place the level as a whole, so that its bodies keep their places in it.
    let origin = super::shapes::pose_of(options.position, options.rotation);
    let before = world.save();
    let mut ids = Vec::new();
    let added = level.bodies().try_for_each(|body| {
        let pose = if origin == Pose::IDENTITY { body.pose() } else { origin.compose(&body.pose()) };
        ids.push(world.add(options.apply(body.definition())?.pose(pose))?);
        Ok(())
    });
    if added.is_err() {
        // A restore would leave a streamed body where it is.
        ids.iter().for_each(|&id| _ = world.remove(id));
        world.restore(&before);
    }
    added.map(|()| ids)
}
