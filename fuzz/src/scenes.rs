//! Reads a scene in TOML or JSON, builds its world and runs its first ticks.

use muro::{D2, D3};
use muro_scene::format::Scene;
use muro_scene::{Runner, SceneDim, SceneFile};

const TICKS: usize = 4;
const MOST_COPIES: usize = 8;

pub fn check(bytes: &[u8]) {
    let Some(mut file) = open(bytes) else { return };
    thin_out(file.scene_mut());
    if file.scene().dimensions == 2 { build_and_play::<D2>(&file) } else { build_and_play::<D3>(&file) }
}

pub(crate) fn open(bytes: &[u8]) -> Option<SceneFile> {
    let file = SceneFile::from_bytes("scene", bytes).ok()?;
    let file = file.with_file("hall.obj", include_str!("../../scenes/hall.obj"));
    let file = file.with_file("../levels/physics.gltf", include_str!("../seeds/levels/physics.gltf"));
    let file = file.with_file("../levels/tagged.ldtk", include_str!("../seeds/levels/tagged.ldtk"));
    Some(file.with_file("../levels/small.tmj", include_str!("../seeds/levels/small.tmj")))
}

/// A crowd is slow by right, and would pass for a hang.
fn thin_out(scene: &mut Scene) {
    for body in &mut scene.body {
        body.scatter.iter_mut().for_each(|scatter| scatter.count = scatter.count.min(MOST_COPIES));
        body.grid.iter_mut().flat_map(|grid| &mut grid.count).for_each(|count| *count = (*count).min(2));
    }
}

fn build_and_play<D: SceneDim>(file: &SceneFile) {
    if let Ok(mut runner) = Runner::<D>::new(file) {
        play(&mut runner);
    }
}

pub(crate) fn play<D: SceneDim>(runner: &mut Runner<D>) {
    for _ in 0..TICKS {
        runner.step();
        let line = runner.trace_line();
        for (name, state) in &line.bodies {
            assert!(state.position.iter().chain(state.velocity.iter()).all(|x| x.is_finite()), "{name}: {state:?}");
        }
    }
}
