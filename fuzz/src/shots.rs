//! Reads a billiards shot as the program does, and plays its beginning.

#[path = "../../crates/muro-cli/src/billiards/file.rs"]
mod file;
#[path = "../../crates/muro-cli/src/billiards/setup.rs"]
mod setup;

use muro_scene::document::Document;

/// A table without friction may rightly take a million, which would pass for a hang.
const IMPACTS: usize = 200;

pub fn check(bytes: &[u8]) {
    let Ok(setup) = setup::Setup::read(&Document::from_bytes("shot", bytes)) else { return };
    let Ok(shot) = setup.simulator.preview(&setup.balls, IMPACTS) else { return };
    assert!(shot.duration().is_finite());
    for ball in shot.balls_at(shot.duration() / 2.0).into_iter().chain(shot.final_balls()) {
        assert!(ball.position.is_finite() && ball.velocity.is_finite() && ball.spin.is_finite(), "{ball:?}");
    }
}
