//! Prints hashes of scenes that use every feature. `scripts/cross-platform` compares them with `hashes.txt` on each
//! platform, and `scripts/cross-platform --record` writes that file anew.

#[expect(dead_code, reason = "the engine's tests use the rest")]
mod playground;

use muro::{BroadPhaseKind, Checkpoint, D2, D3, Detection, GridOptions, Settings};
use muro_billiards::{DVec2, Game, Simulator, Strike};
use playground::Space;
use std::error::Error;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TICKS: u64 = 400;

fn main() -> Result<()> {
    print!("{}", report()?);
    Ok(())
}

fn report() -> Result<String> {
    let mut lines = [scenes::<D2>()?, scenes::<D3>()?].concat();
    for (name, gap) in [("tight", 0.0), ("loose", 1e-4)] {
        lines.push(format!("billiards-{name}-rack {:016x}\n", break_off(gap)?));
    }
    Ok(lines.concat())
}

/// The FNV-1a hash, which shares nothing with the engine's.
struct Fnv(u64);

impl Fnv {
    const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0 =
            bytes.as_ref().iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
}

fn scenes<D: Space>() -> Result<Vec<String>> {
    let usual = playground::settings::<D>();
    let variants = [
        ("usual", usual),
        ("substeps", usual.substeps(3).broad_phase(BroadPhaseKind::Tree)),
        ("starved", usual.budget(1).sleeping(false).broad_phase(BroadPhaseKind::Octree)),
        ("discrete", usual.detection(Detection::Discrete).broad_phase(BroadPhaseKind::Grid(GridOptions::default()))),
        ("slow-ticks", usual.tick_rate(15.0).units_per_metre(0.5)),
    ];
    let line = |((name, settings), seed)| Ok(format!("{}d-{name} {}\n", D::N, scene(settings, seed)?));
    variants.into_iter().zip(0..).map(line).collect()
}

/// Hashes every tick's state, and every tick's events and queries. The run goes through snapshots and rollbacks.
fn scene<D: Space>(settings: Settings<D>, seed: u64) -> Result<String> {
    let mut world = playground::world_of(settings, playground::cast()?)?;
    let (level, [mut states, mut outputs]) = (world.save(), [Fnv::NEW, Fnv::NEW]);
    for tick in 1..=TICKS {
        playground::play(&mut world, seed);
        states.add(world.state_hash().to_le_bytes());
        outputs.add(playground::describe(&world) + &playground::describe_tick(&world));
        if tick.is_multiple_of(50) {
            let snapshot = world.save().to_snapshot(&level);
            playground::play(&mut world, !seed);
            world.restore(&Checkpoint::from_snapshot(&snapshot, &level)?);
        }
    }
    Ok(format!("states {:016x} outputs {:016x}", states.0, outputs.0))
}

/// The break that `muro-billiards` pins in its own tests.
fn break_off(gap: f64) -> Result<u64> {
    let simulator = Simulator::new(Game::EightBall.table(), Game::EightBall.physics())?;
    let mut balls = simulator.rack(Game::EightBall, gap, 5)?;
    let strike = Strike::new(8.0, DVec2::new(0.004, 1.0)).with_offset(0.1, -0.2).with_elevation(0.05);
    balls[0] = simulator.strike(balls[0], strike)?;
    let (shot, mut hash) = (simulator.simulate(&balls)?, Fnv::NEW);
    let mut add = |numbers: &[f64]| numbers.iter().for_each(|number| hash.add(number.to_le_bytes()));
    shot.events().iter().for_each(|event| add(&[event.time, event.ball as f64]));
    for ball in [shot.balls_at(0.5), shot.final_balls()].concat() {
        add([ball.position.to_array(), ball.velocity.to_array()].as_flattened());
        add(&ball.spin.to_array());
        add(&ball.orientation.to_array());
    }
    Ok(hash.0)
}

/// Bare WebAssembly cannot print, so its host reads the report from memory: the address of a text that ends in a zero.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "no other symbol has this name")]
#[unsafe(no_mangle)]
extern "C" fn muro_golden_report() -> *const u8 {
    (report().unwrap_or_else(|error| format!("error: {error}\n")) + "\0").leak().as_ptr()
}

#[test]
fn the_scenes_have_their_recorded_hashes() -> Result<()> {
    let (report, recorded) = (report()?, include_str!("../hashes.txt"));
    let advice = "If the engine is meant to give other results now, run scripts/cross-platform --record";
    assert!(report.lines().eq(recorded.lines()), "The hashes are\n{report}but were\n{recorded}{advice}");
    Ok(())
}
