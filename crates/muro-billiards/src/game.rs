//! Ready tables and racks.

use glam::DVec2;

use crate::ball::Ball;
use crate::physics::Physics;
use crate::pockets::PocketCut;
use crate::table::Table;

const POOL_NAMES: [&str; 16] = ["cue", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"];
const SNOOKER_NAMES: [&str; 22] = [
    "cue", "yellow", "green", "brown", "blue", "pink", "black", "red1", "red2", "red3", "red4", "red5", "red6", "red7",
    "red8", "red9", "red10", "red11", "red12", "red13", "red14", "red15",
];

/// The balls' indices row by row, from the apex.
const EIGHT_BALL_ROWS: [&[usize]; 5] = [&[1], &[9, 2], &[3, 8, 10], &[11, 4, 12, 5], &[6, 13, 7, 14, 15]];
const NINE_BALL_ROWS: [&[usize]; 5] = [&[1], &[2, 3], &[4, 9, 5], &[6, 7], &[8]];
const SNOOKER_ROWS: [&[usize]; 5] = [&[7], &[8, 9], &[10, 11, 12], &[13, 14, 15, 16], &[17, 18, 19, 20, 21]];

/// A game's usual table, balls and rack. The cue ball has index 0, and a pool ball's index is its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Game {
    /// Fifteen balls in a triangle, on a 9-foot pool table of 1.27 × 2.54 m.
    EightBall,
    /// Nine balls in a diamond, on the same table.
    NineBall,
    /// Fifteen reds and six colours, on a 12-foot table of 1.778 × 3.569 m.
    Snooker,
    /// Three balls on a table of 1.42 × 2.84 m without pockets.
    Carom,
}

impl Game {
    /// The size of the cloth, which is longer along y.
    pub fn size(self) -> DVec2 {
        match self {
            Self::EightBall | Self::NineBall => DVec2::new(1.27, 2.54),
            Self::Snooker => DVec2::new(1.778, 3.569),
            Self::Carom => DVec2::new(1.42, 2.84),
        }
    }

    /// The shape of the pockets, if there are any.
    pub fn pocket_cut(self) -> Option<PocketCut> {
        match self {
            Self::EightBall | Self::NineBall => Some(PocketCut::pool()),
            Self::Snooker => Some(PocketCut::snooker()),
            Self::Carom => None,
        }
    }

    /// The table.
    pub fn table(self) -> Table {
        let table = match self.pocket_cut() {
            Some(cut) => Table::pocketed(self.size(), cut),
            None => Table::rectangle(self.size()),
        };
        table.expect("the ready tables are valid")
    }

    /// The balls, cloth and cushions.
    pub fn physics(self) -> Physics {
        match self {
            Self::EightBall | Self::NineBall => Physics::pool(),
            Self::Snooker => Physics::snooker(),
            Self::Carom => Physics::carom(),
        }
    }

    /// The balls' names, by index.
    pub fn ball_names(self) -> &'static [&'static str] {
        match self {
            Self::EightBall => &POOL_NAMES,
            Self::NineBall => &POOL_NAMES[..10],
            Self::Snooker => &SNOOKER_NAMES,
            Self::Carom => &["cue", "yellow", "red"],
        }
    }

    /// The opening position, with the cue ball at the end of the table that is nearer the origin.
    pub(crate) fn rack(self, table: &Table, radius: f64, gap: f64, seed: u64) -> Vec<Ball> {
        let (min, max) = table.bounds();
        let (middle, size) = (min.midpoint(max), max - min);
        let along = if size.y >= size.x { DVec2::Y } else { DVec2::X };
        let (length, right, pitch) = (size.max_element(), -along.perp(), 2.0 * radius + gap);
        // In fractions of the length: from the centre line, and from the near cushion.
        let spot = |across: f64, up: f64| middle + (right * across + along * (up - 0.5)) * length;

        let mut places = vec![spot(0.0, 0.25); self.ball_names().len()];
        let (rows, apex): (&[&[usize]], _) = match self {
            Self::EightBall => (&EIGHT_BALL_ROWS, spot(0.0, 0.75)),
            Self::NineBall => (&NINE_BALL_ROWS, spot(0.0, 0.75)),
            Self::Snooker => {
                let (baulk, d, black) = (0.737 / 3.569, 0.292 / 3.569, 1.0 - 0.324 / 3.569);
                let spots =
                    [(0.5 * d, baulk), (d, baulk), (-d, baulk), (0.0, baulk), (0.0, 0.5), (0.0, 0.75), (0.0, black)];
                places[..7].copy_from_slice(&spots.map(|(across, up)| spot(across, up)));
                (&SNOOKER_ROWS, spot(0.0, 0.75) + along * (pitch + 0.04 * radius))
            }
            Self::Carom => {
                places[0] = spot(0.1825 / 2.84, 0.25);
                (&[&[2]], spot(0.0, 0.75))
            }
        };
        let mut random = seed;
        for (row, balls) in rows.iter().enumerate() {
            for (column, &ball) in balls.iter().enumerate() {
                let across = column as f64 - 0.5 * (balls.len() - 1) as f64;
                // Each ball strays by less than half the gap, so neighbours never overlap.
                let stray = DVec2::new(next_signed(&mut random), next_signed(&mut random)) * (0.35 * gap);
                places[ball] = apex + (right * across + along * (row as f64 * 0.75f64.sqrt())) * pitch + stray;
            }
        }
        places.into_iter().map(Ball::at).collect()
    }
}

/// A number from -1 to 1, by Steele, Lea and Flood's SplitMix64. It is spelt out so that a seed's rack never changes.
fn next_signed(state: &mut u64) -> f64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}
