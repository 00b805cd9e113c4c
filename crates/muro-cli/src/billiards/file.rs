//! The keys of a shot file.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShotFile {
    pub game: Option<String>,
    pub time_limit: Option<f64>,
    #[serde(default)]
    pub table: TableKeys,
    #[serde(default)]
    pub physics: PhysicsKeys,
    pub rack: Option<RackKeys>,
    #[serde(default)]
    pub ball: Vec<BallKeys>,
    pub strike: Option<StrikeKeys>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableKeys {
    pub size: Option<Vector<2>>,
    pub pockets: Option<bool>,
    pub outline: Option<Vec<Vector<2>>>,
    pub jaw_radius: Option<f64>,
    #[serde(default)]
    pub hole: Vec<HoleKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HoleKeys {
    pub position: Vector<2>,
    pub radius: f64,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhysicsKeys {
    pub radius: Option<f64>,
    pub mass: Option<f64>,
    pub gravity: Option<f64>,
    pub motion: Option<String>,
    pub sliding_friction: Option<f64>,
    pub rolling_friction: Option<f64>,
    pub spinning_friction: Option<f64>,
    pub ball_restitution: Option<f64>,
    pub ball_friction: Option<f64>,
    pub cushion: Option<String>,
    pub cushion_restitution: Option<f64>,
    pub cushion_friction: Option<f64>,
    pub cushion_height: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RackKeys {
    #[serde(default)]
    pub gap: f64,
    #[serde(default)]
    pub seed: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BallKeys {
    pub name: String,
    pub position: Vector<2>,
    pub velocity: Option<Vector<2>>,
    pub spin: Option<Vector<3>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrikeKeys {
    pub ball: Option<String>,
    pub speed: f64,
    pub direction: Option<Vector<2>>,
    pub at: Option<String>,
    pub offset: Option<Vector<2>>,
    #[serde(default)]
    pub elevation: f64,
    pub cue_mass: Option<f64>,
    pub tip_restitution: Option<f64>,
}

/// Exactly `N` numbers. Read as a plain array, TOML would drop any further ones in silence.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Vector<const N: usize>(pub [f64; N]);

impl<const N: usize> TryFrom<Vec<f64>> for Vector<N> {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        numbers.try_into().map(Self).map_err(|numbers: Vec<f64>| format!("needs {N} numbers, not {}", numbers.len()))
    }
}
