//! Restores a snapshot of one of four scenes, and steps on. The checksum is repaired first, or little would get past it.

use std::sync::LazyLock;

use muro::{Checkpoint, D2, D3};
use muro_scene::{Runner, SceneDim, SceneFile};

use crate::scenes::{open, play};

struct Stage<D: SceneDim> {
    file: SceneFile,
    level: Checkpoint<D>,
}

static FLAT: LazyLock<[Stage<D2>; 2]> = LazyLock::new(|| {
    [include_str!("../seeds/scenes/flat.toml"), include_str!("../seeds/scenes/flat-joints.toml")].map(Stage::new)
});
static SOLID: LazyLock<[Stage<D3>; 2]> = LazyLock::new(|| {
    [include_str!("../seeds/scenes/solid.toml"), include_str!("../seeds/scenes/solid-joints.toml")].map(Stage::new)
});

pub fn check(bytes: &[u8]) {
    let Some((content, _)) = bytes.split_last_chunk::<4>() else { return };
    let repaired = [content, &crc32fast::hash(content).to_le_bytes()].concat();
    FLAT.iter().for_each(|stage| stage.resume(&repaired));
    SOLID.iter().for_each(|stage| stage.resume(&repaired));
}

impl<D: SceneDim> Stage<D> {
    fn new(text: &str) -> Self {
        let file = open(text.as_bytes()).expect("the seed is a scene");
        Self { level: Runner::new(&file).expect("the seed runs").world().save(), file }
    }

    fn resume(&self, bytes: &[u8]) {
        let Ok(checkpoint) = Checkpoint::from_snapshot(bytes, &self.level) else { return };
        let mut runner = Runner::new(&self.file).expect("the seed runs");
        runner.restore(&checkpoint);
        play(&mut runner);
        drop(runner.world().save().to_snapshot(&self.level));
    }
}
